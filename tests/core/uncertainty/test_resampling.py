"""The binned bootstrap, against one that draws rows and sorts them again."""

import numpy as np
import pytest
from scipy import stats

from evalgui.core.areas import areas
from evalgui.core.goals import Goal, GoalSearch, Requirement
from evalgui.core.metrics import METRICS, Parameters
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty import bootstrap
from evalgui.core.uncertainty.bands import curve_bands
from evalgui.core.uncertainty.optimism import optimism
from evalgui.core.uncertainty.partial import PartialRange, partial_auc
from evalgui.core.uncertainty.sample import Design, Sample
from evalgui.core.uncertainty.whole_draws import Plan, draw_counted
from evalgui.progress import Cancelled

PLAN, SPAN = Plan(1000), PartialRange("specificity", 0.8, 1.0)


def draw(size, seed=0):
    random = np.random.default_rng(seed)
    actual = random.random(size) < 0.3
    return actual, random.normal(size=size) + 1.5 * actual


def plain_sample(size, seed=0):
    return Sample(Ranking.build(*draw(size, seed)), Design())


@pytest.mark.parametrize("left_out", [False, True])
def test_draws_for_a_bin_are_those_of_its_rows(left_out):
    sizes = np.array([0.0, 1, 2, 15, 16, 400])
    drawn, *left = draw_counted(np.random.default_rng(0), sizes, 40_000, left_out)
    np.testing.assert_allclose(drawn.mean(axis=0), sizes, rtol=0.02)
    np.testing.assert_allclose(drawn.var(axis=0), sizes, rtol=0.04)
    if left_out:
        np.testing.assert_allclose(left[0].mean(axis=0), sizes / np.e, rtol=0.02)


@pytest.mark.parametrize("design", ["plain", "ties", "weights", "clusters", "prevalence"])
def test_intervals_agree_with_drawing_rows(design):
    size, random = 1200, np.random.default_rng(1)
    actual, scores = draw(size)
    units = np.arange(size) // (4 if design == "clusters" else 1)
    actual, scores = actual[units], scores[units].round(0 if design == "ties" else 9)
    weights = random.lognormal(0, 0.6, size) if design == "weights" else None
    prevalence = 0.05 if design == "prevalence" else None
    costs = {"fp": 2.0, "fn": 7.0}

    def figures(row_weights):
        ranking = Ranking.build(actual, scores, row_weights).with_costs(costs)
        ranking = ranking.with_prevalence(prevalence) if prevalence else ranking
        found = {key: METRICS[key](ranking.counts(1.0)) for key in ("f1", "mcc", "cost")}
        found |= {"average_precision": areas(ranking).average_precision}
        return ranking, found | {"partial_auc": partial_auc(ranking, SPAN)}

    ranking, seen = figures(weights)
    drawn = Design(weights, None, units if design == "clusters" else None, weights is not None)
    sample = Sample(Ranking.build(actual, scores, weights), drawn)
    found = bootstrap.area_intervals(sample, seen, prevalence, SPAN, PLAN)
    found |= bootstrap.threshold_intervals(sample, ranking, 1.0, prevalence, costs, Parameters(), PLAN)
    own, count = np.ones(size) if weights is None else weights, units.max() + 1
    times = random.multinomial(count, np.full(count, 1 / count), 300)[:, units] * own
    resampled = [figures(row * own.sum() / row.sum())[1] for row in times]
    for key, value in seen.items():
        spread = np.std([one[key] for one in resampled])
        assert found[key].low < value < found[key].high
        assert found[key].high - value == pytest.approx(1.96 * spread, rel=0.25), key
        if (design, key) != ("prevalence", "average_precision"):
            assert value - found[key].low == pytest.approx(1.96 * spread, rel=0.25), key


def test_average_precision_at_a_far_lower_prevalence_admits_that_it_flatters():
    scores = np.linspace(-6, 9, 30_001)
    recall, fpr = stats.norm.sf(scores - 1.5), stats.norm.sf(scores)
    truth = -np.diff(recall) @ (0.002 * recall / (0.002 * recall + 0.998 * fpr))[1:]
    seen, held = [], []
    for seed in range(40):
        sample = plain_sample(300, seed)
        values = {"average_precision": areas(sample.ranking.with_prevalence(0.002)).average_precision}
        found = bootstrap.area_intervals(sample, values, 0.002, None, Plan(100))["average_precision"]
        seen.append(values["average_precision"])
        held.append(found.low < truth < found.high)
    assert np.mean(seen) > 2 * truth
    assert sum(held) >= 36


def test_a_cost_allows_for_misses_where_none_was_seen():
    sample = Sample(Ranking.build(np.arange(200) < 20, -np.arange(200.0)), Design())
    ranking = sample.ranking.with_costs({"fn": 100.0})
    found = bootstrap.threshold_intervals(sample, ranking, -50, None, {"fn": 100.0}, Parameters(), PLAN)
    most_missed = stats.binomtest(0, 20).proportion_ci(method="wilson").high
    assert found["cost"][:2] == pytest.approx((0, 100 * 20 * most_missed))


def test_the_seed_settles_the_samples():
    sample = plain_sample(300)
    values = {"average_precision": areas(sample.ranking).average_precision}
    first, again, other = (
        bootstrap.area_intervals(sample, values, None, None, Plan(200, seed)) for seed in (1, 1, 2)
    )
    assert first == again != other


def test_the_bootstrap_reports_its_progress_and_stops_when_told():
    told = []

    def progress(share):
        told.append(share)
        if share > 0.1:
            raise Cancelled

    with pytest.raises(Cancelled):
        curve_bands(plain_sample(3000), None, PLAN, progress)
    assert told == sorted(told)
    assert told[-1] < 0.3


@pytest.mark.parametrize("size", [1000, 1_000_000])
def test_bands_hold_the_true_curves_at_most_points(size):
    held = {"roc": [], "pr": []}
    for seed in range(6):
        bands = curve_bands(plain_sample(size, seed), None, Plan(100))
        roc, pr = bands["roc"], bands["pr"]
        fpr = stats.norm.sf(stats.norm.isf(pr.x) + 1.5)
        truths = {"roc": stats.norm.sf(stats.norm.isf(roc.x) - 1.5), "pr": 3 * pr.x / (3 * pr.x + 7 * fpr)}
        for kind, band in bands.items():
            held[kind].append(np.mean((band.low <= truths[kind]) & (truths[kind] <= band.high)))
            assert np.median(band.high - band.low) < 6 / np.sqrt(size)
    assert min(map(np.mean, held.values())) > 0.85


def tuned(ranking, goal):
    threshold = GoalSearch(ranking, Parameters()).solve(goal)
    return threshold, optimism(
        Sample(ranking, Design()), ranking, goal, threshold, None, {}, Parameters(), PLAN
    )


@pytest.mark.parametrize(
    "goal", [Goal("youden"), Goal("specificity", True, (Requirement("recall", True, 0.9),))]
)
def test_optimism_agrees_with_choosing_again_on_drawn_rows(goal):
    (actual, scores), random = draw(150), np.random.default_rng(2)
    threshold, found = tuned(Ranking.build(actual, scores), goal)
    chosen, judged = [], []
    for _ in range(300):
        drawn = random.integers(0, 150, 150)
        left = np.setdiff1d(np.arange(150), drawn)
        chosen.append(GoalSearch(Ranking.build(actual[drawn], scores[drawn]), Parameters()).solve(goal))
        judged.append(Ranking.build(actual[left], scores[left]).counts(chosen[-1]))
    for key in (goal.metric, "recall"):
        assert found.expected[key] == pytest.approx(np.mean([METRICS[key](c) for c in judged]), abs=0.02)
    low, high = found.wander
    assert low <= threshold <= high
    assert 0.9 < np.mean([low <= one <= high for one in chosen]) < 1
    assert tuned(Ranking.build(actual, -scores, None, True), goal)[1].wander == (-high, -low)


def test_a_threshold_tuned_on_noise_is_expected_to_do_no_better_than_chance():
    found = [
        tuned(Ranking.build(draw(100, seed)[0], draw(100, seed + 50)[1]), Goal("youden"))[1]
        for seed in range(12)
    ]
    assert np.mean([one.seen["youden"] for one in found]) > 0.1
    assert abs(np.mean([one.expected["youden"] for one in found])) < 0.06
