import numpy as np
import pytest

from evalgui.analysis.subject import trace_curve
from evalgui.core.areas import areas
from evalgui.core.curves import LogScale, area_up_to, exact_outlines, log_fpr_scale, mean_curve, trace
from evalgui.core.metrics import METRICS
from evalgui.core.ranking import Ranking
from evalgui.core.score_axis import ScoreAxis, suitable_scale
from tests.brute_force import random_case

FPR, RECALL, PRECISION = METRICS["fpr"], METRICS["recall"], METRICS["precision"]


def area(line):
    return np.trapezoid(line[1], line[0])


@pytest.mark.parametrize("seed", range(80))
def test_drawn_and_exact_curves_enclose_the_reported_areas(seed):
    ranking = random_case(seed).ranking()
    roc, pr = trace(ranking, FPR, RECALL, detail=10**9), trace(ranking, RECALL, PRECISION, detail=10**9)
    assert (ranking.counts(roc.thresholds[0]).flagged, ranking.counts(roc.thresholds[-1]).unflagged) == (0, 0)
    if ranking.has_both_classes:
        expected = pytest.approx([areas(ranking).roc_auc, areas(ranking).average_precision])
        assert [area((roc.x, roc.y)), area(pr.steps())] == expected
        assert [area(line) for line in exact_outlines(ranking)] == expected
        assert [area(mean_curve([line])) for line in exact_outlines(ranking)] == expected


@pytest.mark.parametrize("view", [((0, 1), (0, 1)), ((0.5, 0.52), (0, 1))])
def test_thinning_keeps_every_point_within_a_pixel(view):
    random = np.random.default_rng(0)
    actual = random.random(200_000) < 0.02
    scores = random.normal(size=len(actual)) + 2 * actual
    ranking = Ranking.build(actual, scores)
    drawn = trace(ranking, RECALL, PRECISION, view, detail=500)
    assert len(drawn.x) < 4000
    counts = ranking.counts(scores)
    nearest = len(drawn.x) - 1 - drawn.thresholds[::-1].searchsorted(scores)
    (left, right), _ = view
    shown = (RECALL(counts) >= left) & (RECALL(counts) <= right)
    assert np.abs(RECALL(counts) - drawn.x[nearest])[shown].max() <= (right - left) / 500
    assert np.abs(PRECISION(counts) - drawn.y[nearest])[shown].max() <= 1 / 500


def test_area_up_to_follows_slopes_and_jumps():
    line = (np.array([0, 0, 0.5, 0.5, 1]), np.array([0, 0.2, 0.6, 1, 1]))
    assert area_up_to(line, np.array([0, 0.25, 0.5, 1])) == pytest.approx([0, 0.075, 0.2, 0.7])


@pytest.mark.parametrize("scale", ["linear", "log", "log_odds", "rank"])
@pytest.mark.parametrize("seed", range(60))
def test_an_axis_runs_from_flagging_all_to_nothing_and_bins_every_row(seed, scale):
    case = random_case(seed)
    ranking = case.ranking()
    axis = ScoreAxis(ranking, scale)
    unflagged = [sum(ranking.cut(ranking.turn(axis.threshold(place)))) for place in np.linspace(0, 1, 41)]
    assert unflagged == sorted(unflagged, reverse=case.lower)
    assert {unflagged[0], unflagged[-1]} == {0, ranking.size}
    places = [axis.threshold_position(threshold) for threshold in case.candidates()]
    assert places == sorted(places, reverse=not case.lower)
    _, positives, negatives = axis.histogram(20)
    counts = ranking.counts(0.0)
    assert (positives.sum(), negatives.sum()) == pytest.approx((counts.positives, counts.negatives))
    assert all(0 <= axis.position(score) <= 1 for score in axis.tick_scores())


@pytest.mark.parametrize("scale", ["log_odds", "rank"])
def test_piled_up_scores_can_be_told_apart(scale):
    scores = np.array([0, 1e-9, 1e-7, 1e-5, 0.5, 1 - 1e-5, 1 - 1e-7, 1])
    axis = ScoreAxis(Ranking.build(scores > 0.4, scores), scale)
    assert np.diff(axis.position(scores)).min() > 0.015
    assert [axis.threshold(float(place)) for place in axis.position(scores[:-1])] == list(scores[:-1])


def marker(scores, lower_is_positive=False):
    return Ranking.build(np.arange(len(scores)) % 3 == 0, scores, None, lower_is_positive)


@pytest.mark.parametrize("lower_is_positive", [False, True])
def test_only_a_skewed_marker_without_negative_values_gets_a_log_axis(lower_is_positive):
    random = np.random.default_rng(0)
    skewed = random.lognormal(2, 1.2, 500)
    cases = {
        "log": [skewed, np.append(skewed, np.zeros(100)), np.append(skewed, np.inf)],
        "linear": [
            np.append(skewed, -1),
            random.normal(600, 50, 500),
            random.uniform(0, 100, 500),
            random.geometric(0.6, 500).astype(float),
        ],
    }
    for scale, samples in cases.items():
        assert {suitable_scale(marker(scores, lower_is_positive)) for scores in samples} == {scale}


def test_a_log_axis_spaces_powers_of_ten_evenly_and_has_zeros_at_its_end():
    axis = ScoreAxis(marker(np.array([0, 0, 1, 10, 100, 1000.0])), "log")
    assert axis.position(np.array([0, 1, 10, 100, 1000.0])) == pytest.approx([0, 0.02, 0.34, 0.66, 0.98])
    assert [axis.threshold(place) for place in (0, 0.02, 0.35, 0.97)] == [0, 1, 10, 1000]
    assert {0, 10, 100, 1000} <= set(axis.tick_scores())


def test_a_roc_curve_has_enough_points_for_a_log_axis():
    random = np.random.default_rng(0)
    actual = random.random(400_000) < 0.001
    scores = random.normal(size=len(actual)) + actual
    ranking = Ranking.build(actual, scores)
    scale, drawn = log_fpr_scale(ranking), trace_curve(ranking, "roc")
    assert scale.floor == pytest.approx(1 / (~actual).sum())
    places = scale.place(drawn.x)
    assert places[0] == 0 and scale.value(places) == pytest.approx(drawn.x)
    skips_rows = np.diff(drawn.x) > 1.5 * scale.floor
    assert np.diff(places)[skips_rows].max() < places[-1] / 300


def test_the_mean_curve_follows_a_rise_at_a_small_rate_on_a_log_axis():
    line = (np.array([0, 1e-4, 1e-4, 1]), np.array([0.0, 0, 1, 1]))
    x, y = mean_curve([line], LogScale(1e-6))
    assert np.interp([5e-5, 2e-4], x, y) == pytest.approx([0, 1])
