"""Amounts beside the counts, costs as multiples, profit, the cost of reviews and the equal error rate."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_curve

import evalgui
from evalgui.analysis.renaming import with_column_renamed
from evalgui.analysis.uncertainty.tuning import optimism_of
from evalgui.cli import run
from evalgui.core.equal_error import equal_error_rate
from evalgui.messages import InputError
from evalgui.report.json_report import json_report
from evalgui.tables.multiples import multiple_of
from evalgui.views.notices import all_notices
from evalgui.views.uncertainty import topics
from tests.brute_force import random_case
from tests.running import analysed, chosen

_RANDOM = np.random.default_rng(3)
LOANS = pd.DataFrame({"label": (_RANDOM.random(400) < 0.25) * 1, "w": _RANDOM.integers(1, 4, 400)})
LOANS["score"] = (_RANDOM.random(400) * 0.7 + 0.3 * LOANS.label).round(2)
LOANS["loan"] = _RANDOM.lognormal(6, 1, 400).round(2)
LOANS["shop"] = _RANDOM.choice(["north", "south"], 400)
LENDING = "fn=0.45*loan,tn=-0.08*loan"


@pytest.fixture
def loans(write):
    return write(LOANS.to_csv(index=False))


def result(path, **options):
    return json_report(analysed(path, label="label", score="score", **options))


def sums(rows, values, threshold=0.5):
    flagged, actual = rows.score >= threshold, rows.label == 1
    cells = {
        "tp": flagged & actual,
        "fp": flagged & ~actual,
        "fn": ~flagged & actual,
        "tn": ~flagged & ~actual,
    }
    return {cell: values[inside].sum() for cell, inside in cells.items()}


def test_amounts_follow_weights_and_a_prevalence_into_segments_and_change_no_count(loans):
    options = {"weight": "w", "prevalence": 0.1, "by": "shop"}
    report, plain = result(loans, amount="LOAN", **options), result(loans, **options)
    share = np.where(LOANS.label, 0.1, 0.9) * LOANS.w.sum() / LOANS.groupby("label").w.transform("sum")
    money, north = LOANS.loan * LOANS.w * share, LOANS.shop == "north"
    assert report["models"]["score"]["amounts"] == pytest.approx(sums(LOANS, money))
    assert report["models"]["score"]["counts"] == plain["models"]["score"]["counts"]
    expected = sums(LOANS[north], money[north])
    assert report["segments"]["north"]["models"]["score"]["amounts"] == pytest.approx(expected)
    focused = result(loans, amount="loan", segment="north", **options)["models"]["score"]
    assert focused["amounts"] == pytest.approx(expected)
    assert focused["metrics"]["amount_recall"] == pytest.approx(
        expected["tp"] / money[north & (LOANS.label == 1)].sum()
    )


@pytest.mark.parametrize(
    "design", [{}, {"weight": "w"}, {"count": "w"}, {"cluster": "g"}, {"prevalence": 0.02}]
)
@pytest.mark.parametrize("refunds", [0, 300])
def test_shares_of_the_money_have_much_the_same_intervals_with_no_bootstrap(design, refunds, write):
    path = write(
        LOANS.assign(loan=LOANS.loan - refunds, g=LOANS.loan.rank().astype(int) // 3).to_csv(index=False)
    )
    closed, sampled = (
        result(path, amount="loan", threshold=0.5, **design, **more)["models"]["score"]["intervals"]
        for more in ({}, {"bootstrap": 1000})
    )
    for key in ("amount_recall", "amount_precision", "amount_flagged_share"):
        low, high = sampled[key]
        assert closed[key] == pytest.approx([low, high], abs=0.2 * (high - low)), key


def test_a_few_large_amounts_put_the_interval_in_doubt_with_no_bootstrap(loans, write):
    def notes(path):
        return result(path, amount="loan", threshold=0.5)["models"]["score"]["interval_notes"]

    assert "amount_recall" not in notes(loans)
    huge = LOANS.assign(loan=LOANS.loan.mask(LOANS.index == LOANS.label.idxmax(), 1e6))
    assert notes(write(huge.to_csv(index=False), "huge.csv"))["amount_recall"] == "few_dominate"


def test_each_set_and_a_second_file_have_their_own_amounts(loans, write):
    south = LOANS[LOANS.shop == "south"]
    second = write(south.to_csv(index=False), "later.csv")
    options = {"amount": "loan", "cost": LENDING, "sets": "shop", "choose_on": "north", "try_on": second}
    analysis = analysed(loans, label="label", score="score", **options)
    for name in ("south", analysis.sets.second):
        counts, expected = (
            analysis.sets.basis_of(name).targets["score"].ranking.counts(0.5),
            sums(south, south.loan),
        )
        assert counts.amounts.fp == pytest.approx(expected["fp"])
        assert counts.cost == pytest.approx(0.45 * expected["fn"] - 0.08 * expected["tn"])


def test_a_tally_gives_the_same_money_and_says_why_it_has_no_interval(loans, tmp_path):
    tally = evalgui.tally(
        loans, tmp_path / "t.parquet", label="label", score="score", weight="w", cost=LENDING
    )
    options = {"amount": "loan", "maximize": "amount_recall", "require": "fpr<=0.2", "bootstrap": 100}
    counted = json_report(analysed(tally, **options))["models"]["score"]
    whole = result(loans, cost=LENDING, weight="w", **options)["models"]["score"]
    assert counted["threshold"] == whole["threshold"]
    assert counted["amounts"] == pytest.approx(whole["amounts"])
    assert counted["cost"]["total"] == pytest.approx(whole["cost"]["total"])
    assert counted["interval_notes"]["amount_recall"] == "tally_no_cost_interval"
    with pytest.raises(InputError, match="holds no sums"):
        analysed(tally, amount="w")


def test_a_goal_on_money_is_repeated_on_resamples_and_needs_the_column(loans):
    options = {"label": "label", "score": "score", "maximize": "amount_recall", "require": "fpr<=0.3"}
    found = optimism_of(analysed(loans, amount="loan", bootstrap=200, **options), "score")
    assert found.reached == 200
    assert found.expected["amount_recall"] == pytest.approx(found.seen["amount_recall"], abs=0.06)
    assert found.expected["amount_recall"] != found.expected["recall"]
    with pytest.raises(InputError, match="column of amounts"):
        analysed(loans, **options)


def test_equal_amounts_give_about_the_interval_of_recall_and_skewed_ones_a_wider_one():
    def intervals(amount):
        found = evalgui.evaluate(LOANS.label, LOANS.score, amount=amount, bootstrap=500).report()
        return next(iter(found["models"].values()))["intervals"]

    equal, skewed = intervals(np.full(400, 7)), intervals(LOANS.loan)
    assert equal["amount_recall"] == pytest.approx(equal["recall"], abs=0.03)
    assert np.ptp(skewed["amount_recall"]) > 1.2 * np.ptp(equal["amount_recall"])


def test_blank_zero_and_text_amounts(write):
    rows = "label,score,loan\n1,.9,{}\n1,.2,{}\n0,.7,\n0,.1,4\n"
    assert (
        result(write(rows.format(30, "")), amount="loan")["models"]["score"]["metrics"]["amount_recall"] == 1
    )
    empty = analysed(write(rows.format(0, 0)), label="label", score="score", amount="loan")
    assert empty.outcome.estimate("amount_recall").reason.code == "no_money"
    with pytest.raises(InputError, match="lots") as raised:
        result(write(rows.format(30, "lots")), amount="loan")
    assert raised.value.option == "--amount"


@pytest.mark.parametrize(
    ("text", "factor"),
    [("0.45*loan", 0.45), ("loan × -8%", -0.08), ("−loan", -1), ("0,5 * loan", 0.5), ("loan", 1)],
)
def test_the_ways_to_write_a_multiple(text, factor):
    multiple = multiple_of(text)
    assert (multiple.column, multiple.factor, str(multiple)) == ("loan", factor, text)


def test_a_column_with_the_very_name_wins_and_a_multiple_survives_a_renaming(write):
    path = write("label,score,loan,2*loan\n1,.2,10,7\n1,.9,1,1\n0,.1,1,1\n")
    totals = [result(path, cost=f"fn={k}*loan")["models"]["score"]["cost"]["total"] for k in (2, 3)]
    assert totals == [7, 30]
    choices = with_column_renamed(chosen(path, cost="fn=3*debt", amount="debt"), "debt", "loan")
    assert (choices.costs, choices.amount) == ({"fn": "3*loan"}, "loan")


def test_a_negative_total_reads_as_profit_and_json_keeps_its_sign(loans, capsys):
    totals = {}
    for threshold in LOANS.score.unique():
        money = sums(LOANS, LOANS.loan, threshold)
        totals[threshold] = 0.45 * money["fn"] - 0.08 * money["tn"]
    best = min(totals, key=totals.get)
    found = result(loans, cost=LENDING, maximize="profit", require="profit>=100")["models"]["score"]
    assert (found["threshold"], found["cost"]["total"]) == (best, pytest.approx(totals[best]))
    assert found["goal"] == {"minimize": "cost", "require": ["cost<=-100"]}
    flags = ["--label", "label", "--score", "score", "--cost", LENDING, "--minimize", "cost", "--by", "shop"]
    run(["report", str(loans), *flags, "--require", "cost<=-100", "--bootstrap", "100"])
    text = " ".join(capsys.readouterr().out.split())
    assert "Highest profit with profit ≥ 100" in text
    assert f"Profit {-totals[best]:,.2f}" in text
    assert "Total cost" not in text


def test_a_loss_never_reads_as_profit_on_the_committees_page(write, capsys):
    rows = "label,score,part\n1,.9,a\n0,.1,a\n1,.2,b\n0,.1,b\n"
    flags = "--sets part --choose-on a --cost fn=50,tn=-8 --field credit --sections summary"
    run(["report", str(write(rows)), *flags.split()])
    text = capsys.readouterr().out
    assert "-42" in text
    assert "42 profit" not in text


@pytest.mark.parametrize("main", [0.7, 0.33, 0.2])
def test_the_review_threshold_of_least_cost_counts_the_reviews(loans, main):
    def total(review):
        in_band = LOANS.score.between(review, main, "left")
        alarms = ((LOANS.score >= main) & (LOANS.label == 0)).sum()
        return 0.45 * sums(LOANS, LOANS.loan, review)["fn"] + 20 * alarms + 40 * in_band.sum()

    options = {"cost": "fn=0.45*loan,fp=20", "threshold": main, "review_minimize": "cost", "review_cost": 40}
    review = result(loans, **options)["models"]["score"]["review"]
    least = min(total(one) for one in [main, *LOANS.score.unique()] if one <= main)
    assert review["cost"]["total"] == pytest.approx(least) == total(review["threshold"])
    assert review["cost"]["reviews"] == pytest.approx(40 * 400 * review["bands"]["review"]["share"])


def test_the_repair_of_a_squared_column_takes_the_weight_away(loans):
    analysis = analysed(loans, label="label", score="score", weight="loan", cost=LENDING)
    (notice,) = (one for one in all_notices(analysis) if one.message.code == "weight_is_money")
    repaired = notice.repair(analysis.choices)
    assert (repaired.roles.weight, repaired.costs) == (None, analysis.choices.costs)


def test_python_gives_the_amounts_the_equal_error_rate_and_its_threshold():
    found = evalgui.evaluate([1, 1, 0, 0], [4, 2, 3, 1], amount=[10, 30, 5, 2], minimize="eer")
    assert (found.equal_error_rate, found.at().larger_error_rate) == (0.5, 0.5)
    assert (found.at(3).amounts, found.at(3).amount_recall) == ({"tp": 10, "fp": 5, "fn": 30, "tn": 2}, 0.25)


@pytest.mark.parametrize("seed", range(60))
def test_the_equal_error_rate_is_where_the_roc_curve_crosses_the_other_diagonal(seed):
    case = random_case(seed)
    found = equal_error_rate(case.ranking())
    if not case.ranking().has_both_classes:
        assert np.isnan(found)
        return
    ranks = np.unique(case.scores, return_inverse=True)[1] * (-1 if case.lower else 1)
    fpr, recall, _ = roc_curve(case.actual, ranks, sample_weight=case.weights)
    assert found == pytest.approx(np.interp(1, fpr + recall, fpr))


def test_the_interval_of_the_money_waits_until_a_drag_rests(loans):
    analysis = analysed(loans, label="label", score="score", amount="loan", threshold=0.5)
    dragged = analysis.with_thresholds(analysis.choices.with_threshold(0.6))
    before, after = map(topics.resampled_rates, (analysis, dragged))
    assert before.depends_on == after.depends_on and before.moving != after.moving
    assert not (after.is_quick or after.follows_drag or after.resamples)
