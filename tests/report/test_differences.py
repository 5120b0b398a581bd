"""Differences between models at their thresholds, and between segments and sets, against plain arithmetic."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from evalgui.analysis.analysing import analyse
from evalgui.analysis.comparison import choosing
from evalgui.analysis.comparison.at_thresholds import rate_tests
from evalgui.analysis.segments.group_tests import pair_tests
from evalgui.analysis.segments.results import segment_results
from evalgui.report.json_report import json_report
from evalgui.report.writers.text_report import text_report
from evalgui.views.comparison.model_pages import findings
from evalgui.views.notices import data_notices
from tests.notice_cases import scored
from tests.running import analysed

BOTH = {"score": ["a", "b"]}
AT_RECALL = {"require": ["recall>=0.8"], "maximize": "specificity"}


@pytest.fixture
def opened(tmp_path):
    def open_frame(frame, **options):
        frame.to_csv(tmp_path / "in.csv", index=False)
        return analysed(tmp_path / "in.csv", label="label", **options)

    return open_frame


def twins(size=400, seed=1):
    random, label = np.random.default_rng(seed), (np.arange(size) % 4 == 0).astype(int)
    a, b = 1.5 * label + random.normal(size=(2, size))
    site = np.where(np.arange(size) < size / 2, "x", "y")
    return pd.DataFrame({"label": label, "a": a, "b": b, "site": site})


def error_of(test, freedom):
    return (test.high - test.low) / 2 / stats.t.ppf(0.975, freedom)


def brute_specificity(rows, name, judged):
    """At the strictest threshold that catches 80%."""
    positives = np.sort(rows[name][rows["label"] == 1])[::-1]
    threshold = positives[int(np.ceil(0.8 * len(positives) - 1e-9)) - 1]
    return (rows[name][(rows["label"] == 0) & judged] < threshold).mean()


@pytest.mark.parametrize("case", ["plain", "segment", "own_rows", "lower"])
def test_the_bootstrap_chooses_both_thresholds_afresh(opened, case):
    frame, options = twins(), {}
    frame["judged"] = True
    if case == "segment":
        frame["judged"], options = frame.site == "x", {"by": "site", "segment": "x"}
    if case == "own_rows":
        frame.loc[200:, "b"] = np.nan
        frame["judged"], options = frame.b.notna(), {"own_rows": True}
    written = frame.assign(b=-frame.b) if case == "lower" else frame
    options |= {"lower_is_positive_for": ["b"]} if case == "lower" else {}
    analysis = opened(written.drop(columns="judged"), **BOTH, **AT_RECALL, bootstrap=1000, **options)
    test = rate_tests(analysis)["negatives"]["a", "b"].test

    def difference(picked):
        rows = {name: frame[name].to_numpy()[picked] for name in ("label", "a", "b", "judged")}
        of_b = {name: values[~np.isnan(rows["b"])] for name, values in rows.items()}
        return brute_specificity(rows, "a", rows["judged"]) - brute_specificity(of_b, "b", of_b["judged"])

    assert test.value == pytest.approx(difference(slice(None)))
    drawn = np.array([difference(one) for one in np.random.default_rng(0).integers(0, 400, (600, 400))])
    assert error_of(test, test.freedom) == pytest.approx(drawn.std(), rel=0.12)


def test_the_samples_are_paired(opened):
    frame = twins().assign(b=lambda rows: 2 * rows.a + 5, id=np.arange(400) // 2)
    for options in ({}, {"cluster": "id"}, {"weight": "id"}, {"count": "id"}, {"by": "site", "segment": "y"}):
        test = rate_tests(opened(frame, **BOTH, bootstrap=100, **options))["negatives"]["a", "b"].test
        assert (test.p, test.reason.code) == (1, "alike")


@pytest.mark.parametrize(
    "options",
    [
        {"minimize": "cost", "cost": ["fp=1", "fn=amount"]},
        {"minimize": "cost", "cost": ["fp=1", "fn=amount"], "by": "site", "segment": "x"},
        {**AT_RECALL, "guarantee": True},
        {"maximize": "f1", "prevalence": 0.05},
        {"threshold": ["a=1"]},
    ],
)
def test_any_goal_has_an_interval_that_agrees_with_its_p(opened, options):
    analysis = opened(twins().assign(amount=1 + np.arange(400) % 7), **BOTH, bootstrap=100, **options)
    for tests in rate_tests(analysis).values():
        test = tests["a", "b"].test
        assert test.low < test.value < test.high and (test.p < 0.05) != (test.low < 0 < test.high)


def test_a_matched_model_is_matched_in_every_sample(opened):
    """Two copies of one model cannot differ, though only one of them has a goal."""
    analysis = opened(twins().assign(b=lambda rows: rows.a + 5), **BOTH, threshold=1, bootstrap=100)
    matched = analyse(choosing.with_others_matched(analysis, choosing.same_recall(analysis)), analysis)
    assert rate_tests(matched)["positives"]["a", "b"].test.reason.code == "alike"


def test_mcnemar_names_a_winner_only_at_thresholds_fixed_beforehand(opened):
    frame = twins(800, seed=2)
    tuned = opened(frame, **BOTH, **AT_RECALL, bootstrap=200)
    (pair,) = json_report(tuned)["comparisons"]
    assert pair["mcnemar"]["negatives"]["p"] < 0.05 and pair["at_thresholds"]["specificity"]["p"] > 0.05
    assert findings(tuned, "negatives").table.grid.rows[0][-1].text == "too close to tell"
    by_hand = [f"{name}={float(tuned.nearest_outcome(name).threshold)!r}" for name in "ab"]
    fixed = opened(frame, **BOTH, threshold=by_hand)
    (same,) = json_report(fixed)["comparisons"]
    assert same["mcnemar"] == pair["mcnemar"]
    assert same["at_thresholds"]["specificity"]["p"] == pair["mcnemar"]["negatives"]["p"]
    assert findings(fixed, "negatives").table.grid.rows[0][-1].text in ("a", "b")
    won, lost = (pair["mcnemar"]["negatives"][f"only_{name}_right"] + 1 for name in "ab")
    reach = 1.959964 * (won + lost - (won - lost) ** 2 / 602) ** 0.5
    limits = [(won - lost - reach) / 602, (won - lost + reach) / 602]
    assert same["at_thresholds"]["specificity"]["interval"] == pytest.approx(limits)


def test_tuned_thresholds_wait_for_the_bootstrap_unless_they_come_from_another_set(opened):
    waiting = opened(twins(), **BOTH)
    assert findings(waiting, "positives").table.needs_bootstrap
    recall = json_report(waiting)["comparisons"][0]["at_thresholds"]["recall"]
    assert (recall["p"], recall["reason"]["code"]) == (None, "needs_bootstrap")
    held_out = opened(twins(), **BOTH, sets="site", choose_on="x", show_set="y")
    assert any("McNemar's exact test" in note for note in findings(held_out, "positives").table.notes)


def test_a_t_is_called_a_t(opened):
    frame = twins().assign(id=np.arange(400) // 10)
    assert "z" in findings(opened(frame, **BOTH), "auc").table.grid.headers
    assert "t" in findings(opened(frame, **BOTH, cluster="id"), "auc").table.grid.headers


def test_a_useless_marker_keeps_the_verdict_and_is_offered_no_reversal(opened):
    analysis = opened(scored(60, 60).assign(noise=scored(60, 60, gap=-0.25).score), score=["score", "noise"])
    (notice,) = (one for one in data_notices(analysis) if one.message.code == "worse_than_chance")
    assert "no better than chance" in str(notice.message) and notice.repair is None
    assert findings(analysis, None).verdict.startswith("“score” ranks better than “noise”")


def test_a_lead_on_few_errors_is_only_perhaps(opened):
    analysis = opened(scored(gap=3.4).assign(a=scored(gap=9).score), score=["a", "score"])
    found = findings(analysis, "auc")
    assert "may be luck" in found.verdict and found.table.grid.rows[0][-1].text == "perhaps a"


def influences(rows):
    """The AUC, and each row's part in its error, so that their squares add up to DeLong's variance."""
    positives, negatives = rows[rows.label == 1].score, rows[rows.label == 0].score
    wins = (np.sign(np.subtract.outer(positives.to_numpy(), negatives.to_numpy())) + 1) / 2
    parts = [
        pd.Series((wins.mean(axis) - wins.mean()) / (len(own) * (len(own) - 1)) ** 0.5, own.index)
        for axis, own in ((1, positives), (0, negatives))
    ]
    return wins.mean(), pd.concat(parts)


def sites(*gaps, size=240):
    random, label = np.random.default_rng(3), (np.arange(size) % 3 == 0).astype(int)
    shared, ids = random.normal(size=size), np.arange(size)
    scores = [gap * label + shared + random.normal(size=size) / 2 for gap in gaps]
    parts = [{"label": label, "score": one, "site": f"s{n}", "id": ids} for n, one in enumerate(scores)]
    return pd.concat(map(pd.DataFrame, parts), ignore_index=True)


def split_of(opened, frame, **options):
    split = json_report(opened(frame, score="score", by="site", **options))["split"]
    return {key: split[key]["score"] for key in ("homogeneity", "comparisons", "findings")}


def test_segments_are_tested_by_cochran_and_welch(opened):
    frame = sites(2, 2, 1, 1)
    aucs, variances = np.array(
        [(a, b @ b) for a, b in (influences(one) for _, one in frame.groupby("site"))]
    ).T
    weights = (aucs * (1 - aucs) * stats.norm.ppf(0.975) / stats.t.ppf(0.975, 79)) ** 2 / variances
    q = weights @ (special.logit(aucs) - np.average(special.logit(aucs), weights=weights)) ** 2
    split = split_of(opened, frame)
    assert split["homogeneity"] == pytest.approx(stats.chi2.sf(q, 3))
    assert split["findings"][0]["code"] == "ranks_differ"
    pair, spreads = split["comparisons"][1], (240 * variances) ** 0.5
    welch = stats.ttest_ind_from_stats(aucs[0], spreads[0], 240, aucs[2], spreads[2], 240, equal_var=False)
    assert (pair["a"], pair["b"], pair["p"]) == ("s0", "s2", pytest.approx(welch.pvalue))
    text = " ".join(text_report(opened(frame, score="score", by="site")).split())
    assert "Cochran's Q" in text and "AUC, A − B" in text


def test_clusters_that_span_segments_make_the_test_paired(opened):
    frame = sites(1.3, 1)
    (first, up), (second, down) = (influences(one) for _, one in frame.groupby("site"))
    by_patient = pd.concat([up, -down]).groupby(frame.id).sum()
    split = split_of(opened, frame, cluster="id")
    assert split["comparisons"][0]["z"] == pytest.approx((first - second) / (by_patient @ by_patient) ** 0.5)
    assert split["homogeneity"] < 0.05 < split_of(opened, frame)["homogeneity"]


def test_shared_negatives_are_counted_once(opened):
    frame = sites(1.5, 1)
    (first, up), (second, down) = (
        influences(frame[(frame.site == name) | (frame.label == 0)]) for name in ("s0", "s1")
    )
    by_row = up.sub(down, fill_value=0)
    (pair,) = split_of(opened, frame, against_all="negatives")["comparisons"]
    assert pair["z"] == pytest.approx((first - second) / (by_row @ by_row) ** 0.5)


def test_perfect_constant_and_one_class_segments(opened):
    assert split_of(opened, sites(20, 1))["homogeneity"] < 0.001
    assert split_of(opened, sites(20, 20))["homogeneity"] == pytest.approx(1)
    frame = sites(2, 2)
    assert (
        split_of(opened, frame.assign(score=frame.score.where(frame.site == "s0", 0)))["homogeneity"] < 1e-6
    )
    split = split_of(opened, frame[(frame.site == "s0") | (frame.label == 0)])
    assert (split["homogeneity"], split["comparisons"][0]["p"]) == (None, None)
    assert not any(one["code"].startswith("ranks") for one in split["findings"])


def test_many_segments_are_tested_together_only(opened):
    split = split_of(opened, sites(*[1] * 11, size=60))
    assert split["homogeneity"] > 0.05 and split["comparisons"] == []


def test_sets_and_files_are_tested_as_segments_are(opened, tmp_path):
    frame = sites(2, 1)
    (wanted,) = split_of(opened, frame)["comparisons"]
    report = json_report(opened(frame, score="score", sets="site", choose_on="s0"))
    assert report["set_comparisons"] == {"score": [wanted]}
    assert "trial_ranks_worse" in {notice["code"] for notice in report["notices"]}
    frame[frame.site == "s1"].to_csv(tmp_path / "later.csv", index=False)
    report = json_report(opened(frame[frame.site == "s0"], score="score", try_on=tmp_path / "later.csv"))
    assert report["set_comparisons"]["score"][0]["p"] == wanted["p"]


def test_few_clusters_are_not_taken_for_few_errors(opened):
    frame = sites(1.3, 1, size=2400).assign(id=np.arange(4800) // 100)
    groups = segment_results(opened(frame, score="score", by="site", cluster="id"), "score").groups
    (pair,) = pair_tests(groups).values()
    assert pair.p < 0.05 and pair.doubt is None


@pytest.mark.parametrize(
    ("size", "gap", "codes"),
    [
        (100, 0.1, ["no_better_than_chance"]),
        (100, -0.1, ["worse_than_chance"]),
        (2000, 0.2, []),
        (10, 0.2, []),
    ],
)
def test_a_useless_marker_is_called_so_on_both_sides_of_a_half(opened, size, gap, codes):
    notices = [one.message for one in data_notices(opened(scored(size, size, gap)))]
    assert [one.code for one in notices if "no better than chance" in str(one)] == codes


def test_plain_text_gives_the_note_on_a_claim_once(opened):
    text = text_report(opened(scored(), maximize="specificity", require="recall>=0.9"))
    assert text.count("is too narrow for this claim") == 1
