import json
import os
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import accuracy_score, average_precision_score, confusion_matrix, f1_score, roc_auc_score

import evalgui
from evalgui.analysis.analysing import analyse
from evalgui.analysis.options import Options
from evalgui.analysis.samples import SAMPLES
from evalgui.analysis.segments import judged_sets, results
from evalgui.analysis.segments.segment_cells import count_segments
from evalgui.cli import run
from evalgui.messages import InputError
from evalgui.report.json_report import as_text, json_report
from tests.notice_cases import ANIMALS, animals
from tests.running import analysed
from tests.tallying.reports import assert_same

ROLES = {"label": "label", "score": "score"}
pytestmark = pytest.mark.filterwarnings("ignore:Every row counts once")


def payments(size=3000, seed=0):
    random = np.random.default_rng(seed)
    month = random.integers(1, 5, size)
    label = random.random(size) < 0.1 * month
    signal = random.normal(size=size) + 1.5 * label
    return pd.DataFrame(
        {
            "label": label.astype(int),
            "score": (1 / (1 + np.exp(1 - signal))).round(2),
            "other": (signal + random.normal(size=size)).round(1),
            "month": [f"2025-{number:02}" for number in month],
            "shop": random.choice(["north", "south", "东", None], size),
            "w": random.gamma(2, size=size),
            "n": random.integers(1, 4, size),
            "amount": random.gamma(2, 50, size).round(2),
            "card": random.integers(0, size // 5, size),
        }
    )


def report_on(path, **options):
    return json.loads(as_text(json_report(analysed(path, **options))), parse_constant=pytest.fail)


@pytest.fixture
def saved(tmp_path):
    def save(frame, name="first.csv"):
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


@pytest.fixture
def report(saved):
    return lambda frame, **options: report_on(saved(frame), **ROLES | options)


def models(found, name="score"):
    return {segment: entry["models"][name] for segment, entry in found["segments"].items()}


def codes(found):
    return [finding["code"] for finding in found["split"]["findings"]["score"]]


def assert_like_sklearn(model, rows, weights, flagged, scores):
    tn, fp, fn, tp = confusion_matrix(rows.label, flagged, sample_weight=weights).ravel()
    assert model["counts"] == pytest.approx({"tp": tp, "fp": fp, "fn": fn, "tn": tn})
    assert model["prevalence"] == pytest.approx(np.average(rows.label, weights=weights))
    for key, peer in (("roc_auc", roc_auc_score), ("average_precision", average_precision_score)):
        assert model[key] == pytest.approx(peer(rows.label, scores, sample_weight=weights))


def rescaled(frame, weights, share):
    own = np.average(frame.label, weights=weights)
    return weights * np.where(frame.label, share / own, (1 - share) / (1 - own))


@pytest.mark.parametrize("options", [{}, {"weight": "w"}, {"count": "n"}, {"weight": "w", "count": "n"}])
@pytest.mark.parametrize("prevalence", [None, 0.01])
def test_every_segment_equals_pandas_and_sklearn_at_the_overall_threshold(report, options, prevalence):
    frame = payments()
    frame.loc[::17, "score"] = np.nan
    found = report(frame, by="shop", maximize="f1", cost="fp=2,fn=amount", prevalence=prevalence, **options)
    frame = frame.dropna(subset="score").fillna({"shop": "(missing)"})
    frame["all"] = frame[list(options.values())].prod(axis=1)
    frame["used"] = rescaled(frame, frame["all"], prevalence) if prevalence else frame["all"]
    threshold = found["models"]["score"]["threshold"]
    assert list(found["segments"]) == ["north", "south", "东", "(missing)"]
    for name, rows in frame.groupby("shop"):
        entry, model, flagged = found["segments"][name], models(found)[name], rows.score >= threshold
        assert (entry["rows"], entry["positives"]) == pytest.approx((len(rows), rows["all"] @ rows.label))
        assert_like_sklearn(model, rows, rows.used, flagged, rows.score)
        paid = np.where(rows.label, rows.amount * ~flagged, 2 * flagged)
        assert (model["metrics"]["cost"], model["threshold"]) == (pytest.approx(paid @ rows.used), threshold)


@pytest.mark.parametrize("scanned", [0, 32])
@pytest.mark.parametrize("more", [{}, {"where": ["score>0.2"], "against_all": "negatives"}])
def test_a_file_too_long_for_a_grouped_copy_gives_the_same(report, monkeypatch, scanned, more):
    expected = report(payments(), by="shop", **more)["segments"]
    monkeypatch.setattr("evalgui.analysis.subsets.partition._MOST_COPIED", 0)
    monkeypatch.setattr("evalgui.analysis.subsets.partition._MOST_SCANNED", scanned)
    assert report(payments(), by="shop", **more)["segments"] == expected


def test_each_model_keeps_its_own_threshold_and_direction(report):
    frame = payments().assign(other=lambda rows: -rows.other)
    options = {"score": ["score", "other"], "lower_is_positive_for": "other", "threshold": {"other": -0.5}}
    found = report(frame, by="month", **options)
    for name, rows in frame.groupby("month"):
        assert_like_sklearn(models(found)[name], rows, None, rows.score >= 0.5, rows.score)
        assert_like_sklearn(models(found, "other")[name], rows, None, rows.other <= -0.5, -rows.other)


@pytest.mark.parametrize("options", [{}, {"weight": "w"}, {"count": "n"}, {"cluster": "card", "weight": "w"}])
def test_a_segment_has_the_intervals_of_a_file_that_holds_it_alone(report, options):
    frame, options = payments(), options | {"bootstrap": 100}
    model = models(report(frame, by="month", **options))["2025-02"]
    alone = report(frame[frame.month == "2025-02"], **options)["models"]["score"]["intervals"]
    resampled = [] if "cluster" in options else ["average_precision"]  # clusters are numbered differently
    for key in ("roc_auc", "precision", "recall", "specificity", "npv", "flagged_share", *resampled):
        assert model["intervals"][key] == pytest.approx(alone[key]), key


@pytest.mark.parametrize("prevalence", [None, 0.002])
def test_the_real_rows_are_the_evidence_whatever_the_prevalence(report, prevalence):
    frame = payments()
    intervals = models(report(frame, by="month", prevalence=prevalence))["2025-01"]["intervals"]
    own, rows = frame.label.mean(), frame[frame.month == "2025-01"]
    odds = prevalence / (1 - prevalence) * (1 - own) / own if prevalence else 1
    for key, labels in (("prevalence", rows.label), ("precision", rows.label[rows.score >= 0.5])):
        wilson = np.array(binomtest(labels.sum(), len(labels)).proportion_ci(method="wilson"))
        assert intervals[key] == pytest.approx(wilson * odds / (wilson * odds + 1 - wilson))


@pytest.mark.parametrize("fixed", [None, 0.02])
def test_periods_have_precision_and_ap_at_a_fixed_prevalence(report, fixed):
    frame = payments()
    found, share = report(frame, by="month", weight="w", fixed_prevalence=fixed), fixed
    share = share or np.average(frame.label, weights=frame.w)
    for name, rows in frame.groupby("month"):
        weights, own = rescaled(rows, rows.w, share), models(found)[name]["at_fixed_prevalence"]
        assert (own["prevalence"], own["average_precision"], own["precision"]) == pytest.approx(
            (
                share,
                average_precision_score(rows.label, rows.score, sample_weight=weights),
                np.average(rows.label, weights=weights * (rows.score >= 0.5)),
            )
        )


def test_psi_compares_the_deciles_of_the_first_period(report):
    random = np.random.default_rng(0)
    scores = [random.normal(shift, 1, 1000) for shift in (0, 0.2, 1)]
    months = np.repeat(["2025-01", "2025-02", "2025-03"], 1000)
    frame = pd.DataFrame({"label": np.arange(3000) % 2, "score": np.concatenate(scores), "month": months})
    found, edges = report(frame, by="month"), np.sort(scores[0])[100::100]
    shares = [np.bincount(np.digitize(own, edges), minlength=10) / 1000 for own in scores]
    expected = [((own - 0.1) * np.log(own / 0.1)).sum() for own in shares]
    assert [model["psi"] for model in models(found).values()] == pytest.approx(expected)
    assert (found["split"]["psi_baseline"], codes(found)[-1]) == ("2025-01", "scores_shift")


def test_small_and_one_class_segments_are_marked_and_undefined_is_null(report):
    frame = payments()
    frame.loc[frame.index[frame.label == 0][:5], "shop"] = "kiosk"
    frame.loc[frame.index[:3], ["shop", "w"]] = "closed", 0
    found = report(frame, by="shop", weight="w")
    kiosk = models(found)["kiosk"]
    assert (kiosk["small"], kiosk["roc_auc"], kiosk["metrics"]["recall"]) == (True, None, None)
    assert (models(found)["north"]["small"], models(found)["closed"]["prevalence"]) == (False, None)
    assert "small_segments" in [notice["code"] for notice in found["notices"]]


def test_many_rows_of_a_few_clusters_are_a_small_segment(report):
    frame = payments().assign(card=lambda rows: rows.index % 20)
    assert all(model["small"] for model in models(report(frame, by="month", cluster="card")).values())


def test_a_goal_out_of_reach_gives_segments_no_counts(report):
    found = report(payments(), by="month", maximize="recall", require=["precision>=0.99", "recall>=0.99"])
    model = models(found)["2025-01"]
    assert (model["threshold"], model["counts"], model["roc_auc"] > 0.7) == (None, None, True)


def test_the_fraud_sample_tells_a_changed_mix_from_a_worse_model():
    found = json_report(analyse(SAMPLES["fraud"].choices(Options(by="month"))).compute())
    told = {finding["code"]: finding["message"] for finding in found["split"]["findings"]["score"]}
    assert list(told) == ["ranks_worse", "mix_changes", "scores_shift"]
    assert "in 2025-10 to 2025-12:" in told["ranks_worse"] and "in 2025-05, 2025-06," in told["mix_changes"]


def test_noise_is_seldom_called_a_finding(report):
    frames = (payments(2400, seed).assign(month=lambda rows: 202501 + rows.index % 12) for seed in range(10))
    assert sum(codes(report(frame, by="month")) != ["ranks_alike"] for frame in frames) <= 2


def test_luck_among_many_segments_of_a_strong_model_is_no_finding(report):
    label, random = np.arange(80_000) % 5 == 0, np.random.default_rng(0)
    frame = pd.DataFrame(
        {"label": label, "score": random.normal(2.8 * label), "id": np.arange(80_000) // 200}
    )
    assert codes(report(frame, by="id", by_each="values", threshold=1.4)) == ["ranks_alike"]


def test_a_model_that_is_worse_for_most_of_the_time_is_not_called_steady(report):
    frame = payments(8000)
    frame["score"] = frame.score.where(
        frame.month == "2025-01", frame.score.sample(frac=1, random_state=0).values
    )
    assert codes(report(frame, by="month"))[0] == "ranks_better"


def test_the_category_where_a_requirement_fails_is_named(report):
    frame = payments(6000).assign(shop=lambda rows: np.where(rows.index % 5, "town", "port"))
    frame["score"] *= np.where(frame.shop == "port", 0.5, 1)
    found = report(frame, by="shop", maximize="specificity", require="recall>=0.8")
    assert codes(found) == [
        "ranks_alike",
        "segment_requirement_not_met",
        "recall_lower",
        "ratio_differs",
    ]
    assert all("“port”" in finding["message"] for finding in found["split"]["findings"]["score"][1:])


def test_one_segment_is_judged_at_the_threshold_of_all_rows(report):
    frame, options = payments(), {"by": "month", "maximize": "f1", "prevalence": 0.05, "cost": "fn=amount"}
    whole, alone = report(frame, **options), report(frame, segment="2025-04", **options)
    assert alone["rows"] == (frame.month == "2025-04").sum() and alone["segments"] == whole["segments"]
    for key in ("threshold", "roc_auc", "average_precision", "counts", "metrics"):
        assert alone["models"]["score"][key] == pytest.approx(models(whole)["2025-04"][key])
    with pytest.raises(InputError, match="2025-01"):
        report(frame, by="month", segment="May")


@pytest.mark.parametrize("options", [{}, {"weight": "w", "cost": "fn=amount"}, {"count": "n"}])
def test_a_tally_gives_the_segments_of_its_rows(saved, tmp_path, options):
    path, options = (
        saved(payments()),
        options | {"label": "label", "score": ["score", "other"], "by": "month"},
    )
    tally = report_on(evalgui.tally(path, tmp_path / "tally.parquet", **options), by="month")
    assert_same(tally["segments"], report_on(path, **options)["segments"])


@pytest.mark.parametrize("options", [{}, {"weight": "w", "prevalence": 0.01}])
def test_a_second_file_is_judged_at_the_frozen_threshold(report, saved, options):
    second = payments(seed=1).assign(score=lambda rows: rows.score * 0.7)
    goal = {"maximize": "precision", "require": "recall>=0.8"}
    found = report(payments(), try_on=saved(second, "second.csv"), **goal, **options)
    model, threshold = found["second_file"]["models"]["score"], found["models"]["score"]["threshold"]
    weights = rescaled(second, second.w, 0.01) if options else None
    assert_like_sklearn(model, second, weights, second.score >= threshold, second.score)
    assert (model["threshold"], model["requirements_met"]) == (threshold, False)
    assert {"trial_requirement_not_met", "trial_shift"} <= {notice["code"] for notice in found["notices"]}


def test_a_second_file_that_is_written_anew_is_read_anew(saved):
    second = saved(payments(100), "second.csv")
    analysis = analysed(saved(payments()), try_on=second, **ROLES)
    assert json_report(analysis)["second_file"]["rows"] == 100
    os.utime(saved(payments(200), "second.csv"), (0, 0))
    assert json_report(analysis)["second_file"]["rows"] == 200


def test_a_second_file_is_read_like_the_first(report, saved):
    first = payments().assign(label=lambda rows: rows.label.map({0: "kept", 1: "returned"}))
    second = first.rename(columns=str.upper).drop(columns="W").iloc[::-1, ::-1]
    options = {"positive": "kept", "lower_is_positive": True, "threshold": 0.3}
    found = report(first, try_on=saved(second, "second.csv"), weight="w", **options)
    counts = report(first, **options)["models"]["score"]["counts"]
    assert found["second_file"]["models"]["score"]["counts"] == counts
    assert "trial_lacks_columns" in [notice["code"] for notice in found["notices"]]


def test_a_second_file_may_hold_one_class_or_be_a_tally(report, saved, tmp_path):
    frame = payments()
    found = report(frame, try_on=saved(frame[frame.label == 0], "second.csv"))["second_file"]
    assert (found["positives"], found["models"]["score"]["roc_auc"]) == (0, None)
    found = report(frame, try_on=evalgui.tally(saved(frame), tmp_path / "tally.parquet", **ROLES))
    assert found["second_file"]["models"]["score"]["counts"] == found["models"]["score"]["counts"]


@pytest.mark.parametrize("spoil", [lambda rows: rows.drop(columns="score"), lambda rows: rows[:0]])
def test_a_problem_in_the_second_file_says_which_file(report, saved, spoil):
    with pytest.raises(InputError, match="In the second file"):
        report(payments(), try_on=saved(spoil(payments()), "second.csv"))


def test_many_classes_by_segment_and_on_a_second_file(saved):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.dirichlet([1, 1, 1], 300), columns=["p_a", "p_b", "p_c"])
    frame = frame.assign(label=random.choice(list("abc"), 300), shop=random.choice(list("xy"), 300))
    guess, second = frame.iloc[:, :3].idxmax(axis=1).str[2:], saved(frame[frame.shop == "x"], "second.csv")
    found = report_on(saved(frame), label="label", by="shop", try_on=second, threshold={"a": 0.3})
    rows = frame[frame.shop == "x"]
    for entry in (found["segments"]["x"], found["second_file"]):
        assert (entry["overall"]["accuracy"], entry["averages"]["macro"]["f1"]) == pytest.approx(
            (
                accuracy_score(rows.label, guess[rows.index]),
                f1_score(rows.label, guess[rows.index], average="macro"),
            )
        )
        assert (
            entry["per_class"]["a"]["one_vs_rest"]["counts"]["tp"]
            == (rows.p_a[rows.label == "a"] >= 0.3).sum()
        )


def test_labels_keep_their_overall_thresholds_in_a_segment_and_on_a_second_file(saved):
    spam, scam = payments(600), payments(600, 1)
    frame = pd.DataFrame(
        {"spam": spam.label, "scam": scam.label, "spam_score": spam.score, "scam_score": scam.score}
    )
    frame["month"] = spam.month
    rows = frame[frame.month == "2025-03"]
    found = report_on(saved(frame), by="month", maximize="f1", try_on=saved(rows, "second.csv"))
    flagged = [rows[f"{name}_score"] >= found["per_class"][name]["threshold"] for name in ("spam", "scam")]
    expected = f1_score(rows[["spam", "scam"]], np.transpose(flagged), average="macro")
    for entry in (found["segments"]["2025-03"], found["second_file"]):
        assert entry["averages"]["macro"]["f1"] == pytest.approx(expected)


def test_hard_predictions_have_counts_but_no_areas(saved):
    frame = (
        payments().assign(guess=lambda rows: (rows.score > 0.5).astype(int)).drop(columns=["score", "other"])
    )
    found = report_on(
        saved(frame), label="label", predicted="guess", by="month", try_on=saved(frame, "b.csv")
    )
    model, rows = models(found, "guess")["2025-01"], frame[frame.month == "2025-01"]
    assert (model["roc_auc"], model["threshold"], model["counts"]["tp"]) == (
        None,
        None,
        rows.label @ rows.guess,
    )


def test_a_page_lists_the_largest_of_many_segments_and_a_workbook_all(saved, tmp_path):
    frame = payments(600).assign(shop=lambda rows: [f"shop{min(row, 149)}" for row in rows.index])
    for name in ("report.txt", "report.xlsx"):
        assert (
            run(["report", str(saved(frame)), "--score", "score", "--by", "shop", "-o", str(tmp_path / name)])
            == 0
        )
    listed = re.findall(r"^shop\d+", (tmp_path / "report.txt").read_text("utf-8"), re.MULTILINE)
    assert (listed[0], len(set(listed))) == ("shop149", 100)
    sheet = pd.read_excel(tmp_path / "report.xlsx", "Segments", header=None, index_col=0, engine="calamine")
    assert set(frame.shop) <= set(sheet.index) and sheet.loc["shop149", 1] == 451


def test_the_flags_give_readable_tables_and_ask_for_the_order_of_dates(saved, capsys):
    frame = payments().assign(month=lambda rows: "01/" + rows.month.str[5:] + "/2025")
    words = ["report", str(saved(frame)), "--score", "score", "--by", "month"]
    assert run(words) == 2 and "--date-order" in capsys.readouterr().err
    assert run([*words, "--date-order", "dmy", "--try-on", str(saved(frame[:900], "later.csv"))]) == 0
    out, rows = capsys.readouterr().out, frame[frame.month == "01/03/2025"]
    line = next(line for line in out.splitlines() if line.startswith("2025-03"))
    assert {f"{len(rows):,}", f"{roc_auc_score(rows.label, rows.score):.4f}"} <= set(line.split())
    assert "later.csv" in out.partition("score in each set")[2]


@pytest.mark.parametrize("output", [["--format", "json"], ["--format", "text"], ["--output", "out.xlsx"]])
def test_one_report_counts_the_segments_and_each_file_once(saved, monkeypatch, tmp_path, output):
    passes = []

    def counting(target, threshold, codes, size, progress):
        passes.append(len(codes))
        return count_segments(target, threshold, codes, size, progress)

    for module in (results, judged_sets):
        monkeypatch.setattr(module, "count_segments", counting)
    monkeypatch.chdir(tmp_path)
    first, second = str(saved(payments(400))), str(saved(payments(300, 1), "second.csv"))
    roles = ["--label", "label", "--score", "score"]
    assert run(["report", first, *roles, "--by", "shop", "--try-on", second, *output]) == 0
    assert sorted(passes) == [300, 400, 400]


@pytest.mark.parametrize("worse", ["first", "second"])
def test_only_a_worse_second_file_is_said_to_rank_worse(report, saved, worse):
    frames = {"first": payments(), "second": payments(seed=1)}
    frames[worse]["score"] = np.random.default_rng(0).permutation(frames[worse].score)
    found = report(frames["first"], try_on=str(saved(frames["second"], "second.csv")))
    assert ("trial_ranks_worse" in {notice["code"] for notice in found["notices"]}) == (worse == "second")


@pytest.mark.parametrize(("west", "is_small"), [(animals(5, 5, 5), True), (ANIMALS, False)])
def test_small_segments_of_a_multiclass_file_raise_the_notice(saved, west, is_small):
    frame = pd.concat([ANIMALS.assign(site="east"), west.assign(site="west")])
    found = report_on(saved(frame), by="site")
    said = [one["message"] for one in found["notices"] if one["code"] == "small_segments"]
    assert found["segments"]["west"]["small"] == is_small
    assert [text.partition(" have")[0] for text in said] == (["Small segments (1 of 2)"] if is_small else [])


def test_the_segments_of_all_classes_are_titled_with_their_column(saved, capsys):
    assert run(["report", str(saved(ANIMALS.assign(site="east"))), "--by", "site"]) == 0
    assert "All classes by site\n" in capsys.readouterr().out
