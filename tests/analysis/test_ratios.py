"""Ratios against a reference group, against pandas and the equation that defines their limits."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import evalgui
from evalgui.analysis.choice_parts.split import Split
from evalgui.analysis.segments.ratios import reference_ratios
from evalgui.cli import run
from evalgui.core.comparison.group_shares import ratio_limits
from evalgui.core.uncertainty.interval import Interval
from evalgui.messages import InputError
from evalgui.progress import unwatched
from evalgui.report.chapters.ratios import sections
from evalgui.report.json_report import json_report
from evalgui.views.segments.ratio_views import ratio_charts, ratio_findings, ratio_table
from tests.running import analysed

RANDOM, SIZE = np.random.default_rng(5), 900
ROWS = pd.DataFrame(
    {"label": RANDOM.integers(0, 2, SIZE).astype(float), "sex": RANDOM.choice(list("FMX"), SIZE)}
)
ROWS["score"] = (RANDOM.normal(size=SIZE) + ROWS.label + 0.9 * (ROWS.sex == "M")).round(1)
ROWS["w"], ROWS["home"] = RANDOM.integers(1, 4, SIZE), RANDOM.integers(0, 200, SIZE)
ROWS.loc[::6, "label"] = np.nan
ASKED = {"label": "label", "score": "score", "threshold": 0.5, "by": "sex", "reference": "f"}


def ratios_of(frame, **options):
    return reference_ratios(analysed(frame, **ASKED | options), "score")


def test_python_takes_a_reference():
    report = evalgui.evaluate(ROWS.label, ROWS.score, threshold=0.5, by=ROWS.sex, reference="F").report()
    assert report["segments"]["M"]["models"]["score"]["ratios"] == json_of(ROWS)
    assert (
        report["split"]["reference"] == "F"
        and report["split"]["findings"]["score"][0]["code"] == "ratio_differs"
    )


@pytest.fixture
def saved(write):
    return lambda frame: write(frame.to_csv(index=False))


def json_of(frame, segment="M", **options):
    report = json_report(analysed(frame, **ASKED | options))
    return report["segments"][segment]["models"]["score"]["ratios"]


@pytest.mark.parametrize(
    "options", [{}, {"weight": "w"}, {"count": "w"}, {"lower_is_positive": True}, {"prevalence": 0.1}]
)
def test_the_ratios_are_those_of_the_rows(options):
    rows = ROWS.assign(passed=ROWS.score > 0.5 if "lower_is_positive" in options else ROWS.score < 0.5)
    weights = rows.w * 1.0 if {"weight", "count"} & options.keys() else pd.Series(1.0, rows.index)
    if "prevalence" in options:
        share = rows.label.mean()
        weights = rows.label.map({1: 0.1 / share, 0: 0.9 / (1 - share)}).fillna(1)

    def ratio(counted, among):
        rates = (counted * weights)[among].groupby(rows.sex).sum() / weights[among].groupby(rows.sex).sum()
        return pytest.approx(rates.M / rates.F)

    found = json_of(ROWS, **options)
    assert found["approval_rate"] == ratio(rows.passed, rows.sex.notna())
    assert found["passed_share"] == ratio(rows.passed, rows.label.notna())
    assert found["fpr"] == ratio(~rows.passed, rows.label == 0)
    assert found["fnr"] == ratio(rows.passed, rows.label == 1)


@pytest.mark.parametrize("correlation", [0, 0.6, -0.4])
@pytest.mark.parametrize(("top", "bottom"), [(12, 30), (3, 6), (40, 1), (40, 40)])
def test_at_each_limit_the_difference_just_reaches_zero(top, bottom, correlation):
    a, b = top / 40, bottom / 40
    of_a, of_b = (stats.binomtest(k, 40).proportion_ci(method="wilson") for k in (top, bottom))
    low, high = ratio_limits(a, Interval(*of_a), b, Interval(*of_b), correlation)
    for limit, x, y in ((low, a - of_a.low, of_b.high - b), (high, of_a.high - a, b - of_b.low)):
        variance = x**2 + (limit * y) ** 2 - 2 * correlation * x * y * limit
        assert (a - limit * b) ** 2 == pytest.approx(variance)
    assert low < a / b < high


def test_clusters_that_span_groups_are_paired():
    """Each home has one man and one woman with nearly the same score, so the ratio is known well."""
    women = ROWS.assign(sex="F", home=ROWS.index)
    both = pd.concat([women, women.assign(sex="M", score=women.score + 0.2)], ignore_index=True)
    alone, paired = json_of(both), json_of(both, cluster="home")
    passed = np.array([women.score + 0.2 < 0.5, women.score < 0.5], float)
    error = np.std(passed[0] / passed[0].mean() - passed[1] / passed[1].mean()) / SIZE**0.5
    assert np.diff(np.log(paired["intervals"]["approval_rate"]))[0] == pytest.approx(3.92 * error, rel=0.05)
    for key in ("fpr", "fnr"):
        assert np.ptp(paired["intervals"][key]) < 0.6 * np.ptp(alone["intervals"][key])


def test_copies_within_a_cluster_add_no_evidence():
    rows = ROWS.assign(home=ROWS.index)
    once, copied = json_of(rows), json_of(pd.concat([rows] * 4, ignore_index=True), cluster="home")
    for key, limits in once["intervals"].items():
        assert copied["intervals"][key] == pytest.approx(limits, rel=0.01)


def test_a_row_with_no_label_needs_no_cluster():
    rows = ROWS.assign(home=ROWS.index.where(ROWS.label.notna()))
    wanted = json_of(ROWS)["intervals"]["approval_rate"]
    assert json_of(rows, cluster="home")["intervals"]["approval_rate"] == pytest.approx(wanted, rel=0.01)


def test_a_zero_cell(saved):
    rows = saved(ROWS[~((ROWS.sex == "F") & (ROWS.label == 0) & (ROWS.score >= 0.5))])
    ratios = ratios_of(rows)
    ratio = ratios.others[0].estimate("fpr_ratio")
    assert math.isnan(ratio.value) and ratio.reason.code == "zero_in_reference"
    assert any("against 0.0% in “F”, which is beyond chance" in str(one) for one in ratio_findings(ratios))
    turned = ratios_of(rows, reference="M").others[0].estimate("fpr_ratio")
    assert turned.value == turned.limits[0] == 0 < turned.limits[1] < 0.2


def test_only_the_group_that_differs_is_a_finding(saved):
    ratios = ratios_of(saved(ROWS))
    assert [one.beyond_chance for one in ratios.others] == [["approval_rate", "fpr", "fnr"], []]
    first = [entry.text for entry in ratio_table(ratios).rows[0]]
    assert (first[:2], first[-1]) == (["Share passed", "M"], "beyond chance, under 4/5")
    for chart in ratio_charts(ratios):
        assert {0.8, 1.25} == set(next(one.x for one in chart.plot.series if one.style == "dashed"))


def test_more_groups_ask_for_more_evidence(saved):
    def table(groups):
        rows = [("F", 1, 0, 80), ("F", 1, 1, 20), ("M", 1, 0, 60), ("M", 1, 1, 40)]
        rows += [(f"Z{group}", 1, score, n) for group in range(groups) for score, n in ((0, 80), (1, 20))]
        return saved(pd.DataFrame([*rows, ("F", 0, 0, 1)], columns=["sex", "label", "score", "n"]))

    assert ratios_of(table(0), count="n").others[0].beyond_chance
    assert not ratios_of(table(30), count="n").others[0].beyond_chance


def test_rows_with_no_label_at_all_have_a_share_passed():
    found = json_of(ROWS.drop(columns="label"), label=None, no_labels=True)
    assert found["approval_rate"] == json_of(ROWS)["approval_rate"] and "fpr" not in found


def test_a_tally_gives_the_same(saved, tmp_path):
    path, tally = saved(ROWS.dropna()), tmp_path / "a.tally.parquet"
    assert (
        run(["tally", str(path), "--label", "label", "--score", "score", "--by", "sex", "-o", str(tally)])
        == 0
    )
    assert json_of(tally, label=None, score=None) == json_of(path)


def test_a_reference_that_cannot_apply_is_refused():
    with pytest.raises(InputError, match="no segment “Q” to be the reference"):
        json_of(ROWS, reference="Q")
    with pytest.raises(InputError, match="share a class"):
        json_of(ROWS, against_all="negatives")
    with pytest.raises(InputError, match="Name the column"):
        json_of(ROWS, by=None)
    assert Split("age", reference="a").revised(bins=3).reference is None


def test_the_report_says_that_it_is_no_verdict(saved, capsys):
    flags = "--label label --score score --threshold 0.5 --by sex --reference F --sections ratios"
    run(["report", str(saved(ROWS)), *flags.split()])
    said = capsys.readouterr().out
    assert all(
        text in said for text in ("no legal verdict", "may be unlawful", "no label (150)", "a ratio of")
    )


def test_the_ratios_follow_the_thresholds_of_segments():
    analysis = analysed(ROWS, **ASKED | {"threshold": None, "threshold_by": "sex", "maximize": "youden"})
    own = {one.segment: one.threshold for one in analysis.outcome.segment_rule.thresholds}
    rates = (ROWS.score < ROWS.sex.map(own)).groupby(ROWS.sex).mean()
    assert own["M"] > own["F"]
    assert reference_ratios(analysis, "score").others[0].value("approval_ratio") == pytest.approx(
        rates.M / rates.F
    )


def test_a_single_page_has_a_line_for_each_segment():
    analysis = analysed(ROWS, **ASKED, sections=["committee"])
    (section,) = sections(analysis, unwatched)
    table, notes = section.parts
    assert table.headers[:2] == ["sex against “F”", "Share passed"] and "no legal verdict" in notes
    ratio = reference_ratios(analysis, "score").others[0].estimate("approval_ratio")
    assert table.rows[0][1].text == f"{ratio.text_with_interval}, beyond chance, under 4/5"
    assert [row[0].text for row in table.rows] == ["M", "X"]


def test_limits_that_say_nothing_give_a_ratio_that_says_nothing():
    low, high = ratio_limits(0.5, Interval(1e-200, 1), 0.1, Interval(1e-200, 1), 0.9)
    assert low < 1e-6 and high > 1e6


def test_classes_with_no_threshold_say_why_they_have_no_ratios():
    scores = pd.DataFrame(np.random.default_rng(0).dirichlet([1, 1, 1], SIZE), columns=list("abc"))
    rows = scores.assign(label=scores.idxmax(axis=1), sex=ROWS.sex)
    without, given = (
        json_report(analysed(rows, **ASKED | {"score": list("abc"), "threshold": t})) for t in (None, 0.4)
    )
    assert "no_ratios" in [one["code"] for one in without["notices"]]
    assert given["segments"]["F"]["per_class"]["a"]["one_vs_rest"]["ratios"]["approval_rate"] == 1
