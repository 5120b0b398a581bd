"""Thresholds, goals, costs, prevalence, weights and the review band, on a table worked out by hand."""

import math
from dataclasses import astuple

import pytest

from evalgui.messages import InputError
from evalgui.views import threshold_tables, wording
from evalgui.views.curve_plots import curve_plot
from tests.examples import PAYMENTS
from tests.running import analysed, cells


@pytest.fixture
def outcome(write):
    return lambda text=PAYMENTS, **options: analysed(write(text), **options).outcome


def bands(outcome):
    return [(band.name, band.positives, band.negatives) for band in outcome.bands]


def test_scores_that_are_no_probabilities_start_at_the_best_youden(outcome):
    found = outcome("label,score\n0,40\n1,42\n0,41\n1,43\n")
    assert (found.threshold, found.main.origin) == (42, "youden")
    assert "Youden" in wording.origin_text(found.main)


def test_a_score_at_the_threshold_is_flagged_in_either_direction(outcome):
    assert cells(outcome(threshold=0.65).counts) == (3, 1, 1, 5)
    assert cells(outcome(threshold=0.65, lower_is_positive=True).counts) == (2, 5, 2, 1)


@pytest.mark.parametrize(
    ("options", "threshold"),
    [
        ({"maximize": "f1"}, 0.65),
        ({"maximize": "precision"}, 0.85),
        ({"maximize": "precision", "require": "recall>=0.9"}, 0.35),
        ({"minimize": "fpr", "require": ["recall>=0.7", "flagged<=4"]}, 0.65),
        ({"maximize": "f_beta", "beta": 3}, 0.35),
        ({"maximize": "recall", "require": "flagged_per_day<=300", "volume": 1000}, 0.85),
        ({"minimize": "cost", "cost": "fp=20,fn=amount"}, 0.65),
    ],
)
def test_goals(outcome, options, threshold):
    found = outcome(**options)
    assert (found.threshold, found.main.origin, found.main.fails) == (threshold, "goal", False)


def test_a_goal_out_of_reach_says_how_near_one_gets(outcome):
    found = outcome(maximize="f1", require=["recall>=1", "precision>=0.9"])
    assert (found.main.origin, found.main.fails) == ("unreachable", True)
    assert "57.1" in wording.shortfall_text(found.main, found).replace("0.571", "57.1")


def test_with_a_threshold_a_requirement_is_only_checked(outcome):
    found = outcome(threshold=0.8, require=["recall>=0.9", "precision>=0.9"])
    assert (found.threshold, [unmet.metric for unmet in found.main.unmet]) == (0.8, ["recall"])


def test_the_cost_its_savings_and_the_daily_figures(outcome):
    found = outcome(cost="fp=5,fn=amount,tp=-1", volume=1000)
    total = 2 * 5 + 4 - 3
    assert astuple(found.cost) == pytest.approx((total, total / 10, total * 100, 26 - total, 534 - total))
    daily = {name: entry.value for name, entry in threshold_tables.consequences(found)}
    assert [daily[f"{name} a day"] for name in ("Flags", "Catches", "Misses")] == [500, 300, 100]


def test_a_prevalence_moves_precision_ap_and_cost_and_leaves_the_roc(write):
    own, rare = (analysed(write(PAYMENTS), cost="fp=1,fn=amount", prevalence=share) for share in (None, 0.1))
    assert cells(rare.outcome.counts) == pytest.approx((0.75, 3, 0.25, 6))
    assert (rare.outcome.value("precision"), rare.outcome.cost.total) == pytest.approx((0.2, 3 + 1))
    assert rare.target.areas.roc_auc == own.target.areas.roc_auc
    assert rare.target.areas.average_precision == pytest.approx((2 + 0.75 / 2.25 + 1 / 5.5) / 4)
    faint = [[one for one in curve_plot(a, "pr")[0].series if one.style == "faint"] for a in (own, rare)]
    assert list(map(len, faint)) == [0, 1]


def test_a_goal_is_solved_at_the_prevalence(outcome):
    assert outcome(maximize="f1", prevalence=0.1).threshold == 0.85


def test_totals_past_32_bits_stay_exact(outcome):
    found = outcome("label,score,n\n1,0.9,5000000001\n0,0.8,3\n1,0.2,1\n0,0.1,9000000000007\n", count="n")
    assert cells(found.counts) == (5_000_000_001, 3, 1, 9_000_000_000_007)
    assert found.value("mcc") == pytest.approx(1)


def test_weights_reach_the_counts_and_the_costs(outcome):
    found = outcome(weight="amount", cost="fp=1,fn=amount")
    assert (cells(found.counts), found.cost.total) == ((530, 80, 4, 144), 80 + 4 * 4)


@pytest.mark.parametrize("weight", ["-1", "inf", "", "heavy"])
def test_a_bad_weight_names_its_place(outcome, weight):
    with pytest.raises(InputError, match=r"(line|row) [23]"):
        outcome(f"label,score,w\n1,0.9,1\n0,0.2,{weight}\n", weight="w")


def test_the_three_bands_hold_every_row(outcome):
    found = outcome(threshold=0.8, review_threshold=0.3, volume=1000)
    assert bands(found) == [("flag", 2, 0), ("review", 2, 3), ("pass", 0, 3)]
    assert [(band.share, band.per_day) for band in found.bands] == [(0.2, 200), (0.5, 500), (0.3, 300)]


def test_each_threshold_of_the_band_has_its_own_goal(outcome):
    found = outcome(maximize="precision", review_maximize="specificity", review_require="recall>=1")
    assert [point.threshold for point in found.points] == [0.85, 0.35]


@pytest.mark.parametrize(("capacity", "reviews"), [(300, 300), (399, 300), (50, 0), (5000, 800)])
def test_the_review_band_fills_a_capacity_without_passing_it(outcome, capacity, reviews):
    assert outcome(threshold=0.8, review_capacity=capacity, volume=1000).bands[1].per_day == reviews


def test_a_stricter_review_threshold_leaves_the_band_empty(outcome):
    assert bands(outcome(threshold=0.5, review_threshold=0.9))[1] == ("review", 0, 0)


def test_where_lower_is_positive_the_band_lies_above(outcome):
    found = outcome(positive="no", lower_is_positive=True, threshold=0.3, review_threshold=0.6)
    assert bands(found) == [("flag", 3, 0), ("review", 2, 1), ("pass", 1, 3)]


def test_a_metric_is_explained_with_todays_counts_or_why_it_is_undefined(write):
    analysis = analysed(write(PAYMENTS))
    assert "= 3 / (3 + 2)\n= 0.6000" in wording.explanation(
        analysis.outcome.estimate("precision"), analysis.outcome
    )
    nothing = analysis.with_thresholds(analysis.choices.with_threshold(2)).outcome
    assert math.isnan(nothing.value("precision"))
    assert wording.explanation(nothing.estimate("precision"), nothing).endswith("— Nothing is flagged.")


def test_the_table_of_thresholds_runs_from_flagging_nothing_to_flagging_all(write):
    analysis = analysed(write(PAYMENTS))
    thresholds, grid = threshold_tables.threshold_table(analysis, threshold_tables.compared_metrics(analysis))
    assert [row[1].value + row[2].value for row in grid.rows] == list(range(11))
    assert [float(row[0]) for row in grid.exported()] == thresholds


def test_the_thresholds_that_requirements_allow(write):
    analysis = analysed(write(PAYMENTS), require="precision>=0.7")
    goal = analysis.choices.rule().goal
    assert analysis.target.allowed(goal, analysis.choices.parameters).tolist() == [[0.65, 0.65], [0.85, 0.95]]
