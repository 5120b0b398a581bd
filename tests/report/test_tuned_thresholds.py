import numpy as np
import pytest

from evalgui.analysis.analysing import analyse
from evalgui.analysis.options import Options
from evalgui.analysis.uncertainty.tuning import optimism_of, tuned_by
from evalgui.analysis.uncertainty.unasked import is_bootstrap_quick
from evalgui.core.goals import Goal
from evalgui.report.chapters.decision import metric_parts
from evalgui.report.json_report import json_report
from evalgui.tables.arrays_table import table_of_arrays
from evalgui.views.manuscript.paper_table import paper_table

RANDOM = np.random.default_rng(5)
ILL = np.arange(400) % 10 < 3
MARKER = RANDOM.normal(size=400) + 1.5 * ILL
AT_90 = {"maximize": "specificity", "require": "recall>=0.9"}


def analysed(scores=MARKER, ill=ILL, **options):
    columns = {"label": ill, "score": scores, "part": np.where(np.arange(len(ill)) < 200, "a", "b")}
    return analyse(Options(label="label", score="score", **options).choices(table_of_arrays(columns)[0]))


def result(**options):
    return json_report(analysed(**options))["models"]["score"]


def test_only_a_threshold_that_these_rows_chose_is_tuned():
    assert tuned_by(analysed(), "score") == Goal("youden")
    assert tuned_by(analysed(maximize="f1"), "score") == Goal("f1")
    assert tuned_by(analysed(threshold=1), "score") is None
    assert tuned_by(analysed(1 / (1 + np.exp(-MARKER))), "score") is None
    assert tuned_by(analysed(sets="part", choose_on="a", show_set="b"), "score") is None


def test_the_default_threshold_has_the_optimism_of_the_same_goal():
    assert result(bootstrap=100)["optimism"] == result(bootstrap=100, maximize="youden")["optimism"]


@pytest.mark.parametrize("sign", [1, -1])
def test_the_interval_on_the_curve_is_that_of_a_plain_bootstrap(sign):
    random, values = np.random.default_rng(0), []
    for _ in range(2000):
        positives, negatives = (random.choice(MARKER[side], side.sum()) for side in (ILL, ~ILL))
        values.append(np.mean(negatives < np.sort(positives)[len(positives) // 10]))
    found = result(scores=sign * MARKER, lower_is_positive=sign < 0, bootstrap=2000, **AT_90)
    assert found["on_curve"]["metric"] == "specificity"
    assert found["on_curve"]["interval"] == pytest.approx(np.quantile(values, [0.025, 0.975]), abs=0.03)
    assert np.ptp(found["on_curve"]["interval"]) > 1.3 * np.ptp(found["intervals"]["specificity"])


def test_a_figure_to_be_lowered_has_the_mirrored_interval():
    low, high = result(bootstrap=200, **AT_90)["on_curve"]["interval"]
    mirrored = result(bootstrap=200, minimize="fpr", require="recall>=0.9")["on_curve"]["interval"]
    assert mirrored == pytest.approx([1 - high, 1 - low])


def test_only_a_goal_under_a_requirement_on_these_rows_makes_the_claim():
    assert "on_curve" not in result(**AT_90)
    assert "on_curve" not in result(bootstrap=100, maximize="f1")
    assert "on_curve" not in result(bootstrap=100, sets="part", choose_on="a", show_set="b", **AT_90)
    band = result(bootstrap=100, threshold=2, review_maximize="specificity", review_require="recall>=0.9")
    assert "on_curve" not in band
    assert band["review"]["on_curve"] == result(bootstrap=100, **AT_90)["on_curve"]


def test_the_table_for_a_paper_has_the_interval_of_the_claim_or_says_that_it_has_not():
    low, high = result(bootstrap=200, **AT_90)["on_curve"]["interval"]
    grid, notes = paper_table(analysed(bootstrap=200, **AT_90))
    assert any(f"{low:.3f}–{high:.3f}" in entry.text for entry in grid.rows[0])
    assert not any("too narrow for this claim" in note for note in notes)
    assert any("too narrow for this claim" in note for note in paper_table(analysed(**AT_90))[1])


def test_expected_precision_under_a_floor_is_called_rough_with_few_false_positives():
    def found(floor):
        return optimism_of(analysed(bootstrap=200, maximize="recall", require=f"precision>={floor}"), "score")

    assert found(0.9).is_rough
    assert not found(0.6).is_rough
    assert 0.58 < found(0.6).expected["precision"] < found(0.6).seen["precision"]


@pytest.mark.parametrize(
    ("options", "is_cautioned"),
    [({}, True), ({"prevalence": 0.1}, False), ({"confirm_prevalence": True}, False)],
)
def test_predictive_values_have_a_caution_until_the_prevalence_is_settled(options, is_cautioned):
    analysis = analysed(**options)
    for parts in (metric_parts(analysis, analysis.outcome), paper_table(analysis)[1]):
        assert any("only where 30" in part for part in parts if isinstance(part, str)) == is_cautioned


def test_the_size_decides_whether_the_bootstrap_is_quick():
    scores, ill = np.tile(MARKER, 250), np.tile(ILL, 250)
    assert is_bootstrap_quick(analysed(scores, ill))
    assert not is_bootstrap_quick(analysed(scores, ill, cluster="part"))
