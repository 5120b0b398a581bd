"""Where money, rows with no label, sets and thresholds by segment meet."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, fisher_exact

from evalgui.analysis.renaming import renamed, without
from evalgui.cli import run
from evalgui.messages import UnknownName
from evalgui.report.chapters.lead import rows_sentence
from evalgui.report.json_report import json_report
from evalgui.views.comparison.model_tables import model_table
from evalgui.views.notice_order import window_notices
from evalgui.views.notices import all_notices
from evalgui.views.segments.segment_views import segments_view
from evalgui.views.segments.threshold_view import thresholds_view
from evalgui.views.threshold_tables import pin_table
from evalgui.views.unlabelled import unlabelled_table
from tests.running import analysed, chosen

_RANDOM, _SIZE = np.random.default_rng(8), 2400
LOANS = pd.DataFrame(
    {
        "part": _RANDOM.choice(["test", "recent"], _SIZE),
        "sex": _RANDOM.choice(["F", "M"], _SIZE, p=[0.55, 0.45]),
        "channel": _RANDOM.choice(["web", "shop"], _SIZE),
        "loan": _RANDOM.lognormal(6, 1, _SIZE).round(2),
        "w": _RANDOM.integers(1, 4, _SIZE),
        "label": (_RANDOM.random(_SIZE) < 0.25) * 1.0,
    }
)
LOANS["points"] = (_RANDOM.normal(650, 40, _SIZE) - 50 * LOANS.label - 12 * (LOANS.sex == "M")).round()
LOANS.loc[(LOANS.part == "recent") | (LOANS.index % 9 == 0), "label"] = np.nan
ROLES = {"label": "label", "score": "points", "lower_is_positive": True}
SETS = {"sets": "part", "choose_on": "test"}
GAINS = "fn=0.45*loan,tn=-0.08*loan"


@pytest.fixture
def loans(write):
    return write(LOANS.to_csv(index=False))


def money(rows):
    return pytest.approx((rows.loan * rows.w).sum())


def test_rows_with_no_label_have_their_money_in_each_set_and_band(loans):
    asked = {
        "amount": "loan",
        "weight": "w",
        "threshold": 620,
        "review_threshold": 640,
        "band_edges": "600,650",
    }
    report = json_report(analysed(loans, **ROLES, **SETS, **asked))
    for name, rows in LOANS.groupby("part"):
        result, unknown = report["sets"][name]["models"]["points"], rows[rows.label.isna()]
        assert result["unlabelled"]["amounts"] == {
            "flag": money(unknown[unknown.points <= 620]),
            "review": money(unknown[unknown.points.between(621, 640)]),
            "pass": money(unknown[unknown.points > 640]),
        }
        for band, (low, high) in zip(result["score_bands"], [(0, 600), (601, 650), (651, 999)], strict=True):
            assert band["amounts"]["unlabelled"] == money(unknown[unknown.points.between(low, high)])
            assert band["amounts"]["passed"] == money(rows[rows.points > high])


def test_the_approved_amount_follows_each_segments_threshold(loans, capsys):
    flags = "--label label --score points --lower-is-positive --field credit --amount loan --sets part"
    flags += " --choose-on test --threshold 620 --threshold-by channel --segment-threshold web=660"
    assert run(["report", str(loans), *flags.split(), "--sections", "summary"]) == 0
    text, approved = capsys.readouterr().out, LOANS[LOANS.points > np.where(LOANS.channel == "web", 660, 620)]
    assert "Amount approved" in text
    for name, rows in approved.groupby("part"):
        assert f"{rows.loan.sum():,.2f}" in next(line for line in text.splitlines() if line.startswith(name))


def test_odd_amounts_of_rows_with_no_label_are_told_and_stop_nothing(write):
    rows = "label,score,loan\n1,0.9,5\n0,0.1,7\n,0.2,{}\n,0.3,4\n"
    blank = analysed(write(rows.format("")), amount="loan")
    assert blank.unlabelled_outcome("score").money == {"flag": 0, "pass": 4}
    assert "blank_amounts" in [notice.message.code for notice in all_notices(blank)]
    text = analysed(write(rows.format("pending")), amount="loan")
    entry = unlabelled_table(text.unlabelled_outcome("score")).rows[-1][-1]
    assert (entry.text, entry.tip) == ("—", "Some amounts of these rows are not numbers.")


def test_a_report_does_not_open_by_calling_applicants_left_out(loans):
    in_test, in_file = LOANS.label[LOANS.part == "test"], LOANS.label.isna().sum()
    assert rows_sentence(analysed(loans, **ROLES, **SETS)) == [
        f"Rows used: {in_test.count():,}. Rows left out: 0.",
        f"Rows with a decision but no label: {in_test.isna().sum()}.",
        f"In the whole file, {in_file:,} of 2,400 rows have a decision but no label.",
    ]


@pytest.mark.parametrize("threshold", [500, 660])
def test_with_gains_a_table_has_profits_and_a_loss_is_negative(loans, threshold):
    analysis = analysed(loans, **ROLES, cost=GAINS, threshold=threshold)
    passed = LOANS[LOANS.points > threshold]
    profit = 0.08 * passed.loan[passed.label == 0].sum() - 0.45 * passed.loan[passed.label == 1].sum()
    assert (profit < 0) == (threshold == 500)
    for grid in (pin_table(analysis), model_table(analysis)):
        entry = grid.rows[0][grid.headers.index("Profit")]
        assert (entry.text, entry.value) == (f"{profit:,.2f}", pytest.approx(profit))


def test_the_segments_thresholds_are_shown_with_their_profits(loans):
    view = thresholds_view(
        analysed(loans, **ROLES, cost=GAINS, maximize="profit", threshold_by="sex"), "points"
    )
    for grid in (view.thresholds, view.gains):
        assert all(row[grid.headers.index("Profit")].value > 0 for row in grid.rows)


def test_a_gap_in_the_share_passed_is_told_before_a_reference_is_chosen(loans):
    def told(**split):
        found = json_report(analysed(loans, **ROLES, threshold=620, **split))["split"]["findings"]["points"]
        return [one["message"] for one in found if one["code"] == "ratio_differs"]

    men, women = ((LOANS.points[LOANS.sex == sex] > 620).mean() for sex in "MF")
    assert told(by="sex") == told(by="sex", reference="F")[:1]
    assert told(by="sex")[0].startswith(f"Share passed is {men:.1%} in “M”, against {women:.1%} in “F”")
    assert not told(by="channel")


@pytest.mark.parametrize(("column", "is_told"), [("loan", True), ("channel", False)])
def test_thresholds_by_a_column_of_numbers_say_that_it_has_no_ranges(write, column, is_told):
    analysis = analysed(write(LOANS[:200].to_csv(index=False)), **ROLES, threshold_by=column)
    notes = " ".join(thresholds_view(analysis, "points").notes)
    assert "Too small" in notes and ("is a segment by itself" in notes) == is_told


@pytest.mark.parametrize(
    ("rest", "option", "meant"), [({}, "threshold_by", "channel"), ({"by": "sex"}, "reference", "F")]
)
def test_a_name_that_new_data_lacks_can_be_replaced_or_given_up(loans, rest, option, meant):
    with pytest.raises(UnknownName) as refusal:
        json_report(analysed(loans, **ROLES, **rest, **{option: "gone"}))
    choices = chosen(loans, **ROLES, **rest, **{option: "gone"})
    assert renamed(choices, refusal.value, meant) == chosen(loans, **ROLES, **rest, **{option: meant})
    assert without(choices, refusal.value) == chosen(loans, **ROLES, **rest)


@pytest.mark.parametrize(("size", "is_found"), [(500, False), (900, True)])
def test_29_against_24_percent_declined_is_found_where_fishers_test_finds_it(write, size, is_found):
    declined = {"M": size * 29 // 100, "F": size * 24 // 100}
    rows = [
        f"{row % 2},{0.9 if row < count else 0.1},{sex}"
        for sex, count in declined.items()
        for row in range(size)
    ]
    report = json_report(analysed(write("\n".join(["label,score,sex", *rows])), by="sex"))
    assert (fisher_exact([[count, size - count] for count in declined.values()]).pvalue < 0.05) == is_found
    assert ("ratio_differs" in [one["code"] for one in report["split"]["findings"]["score"]]) == is_found


@pytest.mark.parametrize("rows", [LOANS, LOANS.dropna()], ids=["partly labelled", "labelled"])
def test_the_approval_rate_has_the_interval_of_all_its_rows(write, rows):
    path = write(rows.to_csv(index=False))
    report = json_report(analysed(path, **ROLES, threshold=620))
    wanted = binomtest((rows.points > 620).sum(), len(rows)).proportion_ci(method="wilson")
    assert report["models"]["points"]["intervals"]["approval_rate"] == pytest.approx(list(wanted))
    weighted = json_report(analysed(path, **ROLES, threshold=620, weight="w"))["models"]["points"]
    assert (weighted["intervals"]["approval_rate"] is None) == rows.label.hasnans


def test_a_reader_is_not_told_that_decided_rows_are_left_out(loans):
    analysis, count = analysed(loans, **ROLES, threshold=620, by="sex"), LOANS.label.isna().sum()
    shown = {one.message.code: str(one.message) for one in window_notices(analysis)}
    assert shown["rows_skipped"].startswith(f"Rows with a decision but no label: {count:,} of 2,400")
    assert segments_view(analysis, "points").exported().headers[2] == "No label"
    assert f"Rows left out: {count:,} of 2,400" in str(json_report(analysis)["notices"])
