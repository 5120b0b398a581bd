import numpy as np
import pytest

from evalgui.core.areas import areas
from evalgui.core.curves import area_up_to, exact_outlines, mean_curve, trace
from evalgui.core.metrics import METRICS
from evalgui.core.ranking import Ranking
from evalgui.core.score_axis import ScoreAxis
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


@pytest.mark.parametrize("scale", ["linear", "log_odds", "rank"])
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
