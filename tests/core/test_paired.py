"""The paired tests against their textbook forms, written out row by row."""

import math
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from evalgui.core.areas import areas
from evalgui.core.arrays import CACHE_BLOCK
from evalgui.core.comparison.auc_test import ScoredModel, compare_aucs
from evalgui.core.comparison.differences import (
    ALIKE,
    NO_SPREAD,
    TOO_LITTLE,
    Difference,
    with_holm,
)
from evalgui.core.comparison.mcnemar import discords
from evalgui.core.comparison.places import Places
from evalgui.core.comparison.precision_test import compare_precisions
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty.distributions import student_tails
from evalgui.core.uncertainty.sample import Design, Sample
from evalgui.core.uncertainty.whole_draws import Plan

PLAIN = Design()


def markers(seed, rows=60, models=3):
    """Related scores with many ties."""
    random = np.random.default_rng(seed)
    actual = np.arange(rows) % 3 == 0
    shared = random.normal(size=rows)
    return actual, [
        (shared + actual * (1 + k) / 2 + random.normal(size=rows)).round(1) for k in range(models)
    ]


def delong(actual, columns, design=PLAIN, lower=()):
    rankings = [Ranking.build(actual, one, design.weights, k in lower) for k, one in enumerate(columns)]
    models = [ScoredModel(one, r, areas(r).roc_auc) for one, r in zip(columns, rankings, strict=True)]
    return compare_aucs(actual, models, Sample(rankings[0], design), 0.95)


def wins(actual, scores):
    positives, negatives = scores[actual, None], scores[None, ~actual]
    return (positives > negatives) + (positives == negatives) / 2


def numbers(tests):
    return np.array([[test.value, test.low, test.high, test.z, test.p, test.p_holm] for test in tests])


@pytest.mark.parametrize("seed", range(8))
def test_delong_equals_the_comparison_of_every_pair_of_rows(seed):
    actual, columns = markers(seed)
    columns[2][:4] = [np.inf, -np.inf, -0.0, 0.0]
    for test, (a, b) in zip(delong(actual, columns), combinations(columns, 2), strict=True):
        lead = wins(actual, a) - wins(actual, b)
        error = math.sqrt(sum(lead.mean(axis).var(ddof=1) / lead.shape[1 - axis] for axis in (0, 1)))
        z = lead.mean() / error
        assert (test.value, test.z, test.p) == pytest.approx((lead.mean(), z, 2 * stats.norm.sf(abs(z))))
        assert (test.low, test.high) == pytest.approx(stats.norm.interval(0.95, lead.mean(), error))


def test_a_reversed_model_equals_its_negated_scores():
    actual, (a, b, c) = markers(1)
    assert numbers(delong(actual, [a, -b, c], lower={1})) == pytest.approx(numbers(delong(actual, [a, b, c])))


def test_counts_are_repeats_and_weights_add_no_evidence():
    actual, columns = markers(2)
    counts = np.random.default_rng(0).integers(0, 5, len(actual))
    repeated = delong(actual.repeat(counts), [one.repeat(counts) for one in columns])
    counted = delong(actual, columns, Design(counts.astype(float), counts.astype(float)))
    assert numbers(counted) == pytest.approx(numbers(repeated))
    by_class = Design(np.where(actual, 1000.0, 0.01), is_weighted=True)
    assert numbers(delong(actual, columns, by_class)) == pytest.approx(numbers(delong(actual, columns)))


def test_the_weighted_error_is_close_to_the_jackknife():
    actual, (a, b) = markers(3, 300, 2)
    weights = np.random.default_rng(1).uniform(0.5, 4, 300)
    lead, up, down = wins(actual, a) - wins(actual, b), weights[actual], weights[~actual]
    total = up @ lead @ down
    without_one = [
        (total - own * sums) / ((own.sum() - own) * other.sum())
        for own, other, sums in ((up, down, lead @ down), (down, up, up @ lead))
    ]
    error = math.sqrt(sum(values.var() * (len(values) - 1) for values in without_one))
    (test,) = delong(actual, [a, b], Design(weights, is_weighted=True))
    assert test.value == pytest.approx(total / up.sum() / down.sum())
    assert test.value / test.z == pytest.approx(error, rel=0.02)


def test_copies_within_a_cluster_add_no_evidence():
    actual, columns = markers(4)
    design = Design(clusters=np.arange(len(actual)).repeat(5))
    clustered = delong(actual.repeat(5), [one.repeat(5) for one in columns], design)
    for test, plain in zip(clustered, delong(actual, columns), strict=True):
        assert (test.z, test.p) == pytest.approx((plain.z, 2 * stats.t.sf(abs(plain.z), actual.sum() - 1)))


def test_what_cannot_be_tested_says_why():
    actual, (a, _b) = markers(5, models=2)
    (twins,) = delong(actual, [a, 2 * a])
    assert (twins.reason, twins.value, twins.p) == (ALIKE, 0, 1)
    (certain,) = delong(actual, [actual * 1.0, np.zeros(len(a))])
    assert certain.reason is NO_SPREAD and certain.value == 0.5 and math.isnan(certain.p)
    assert delong(np.arange(len(a)) == 0, [a, -a])[0].reason is TOO_LITTLE


@pytest.mark.parametrize("kind", ["spread", "tied", "crowded"])
def test_places_by_table_equal_places_by_search(kind):
    random, size = np.random.default_rng(0), 3 * CACHE_BLOCK
    values = {
        "spread": random.normal(size=size) * 10.0 ** random.integers(-300, 300, size),
        "tied": random.normal(size=size).round(1),
        "crowded": 1 - random.integers(0, 5000, size) * 2.0**-53,
    }[kind]
    values[:6] = [np.inf, -np.inf, 0.0, 5e-324, np.inf, -np.inf]
    others = Ranking.build(np.arange(size) % 4 == 0, values, None, False).positives
    below = sum(others.scores.searchsorted(values, side) for side in ("left", "right")) / 2
    assert np.abs(Places(others, size).outranked(values + 0.0) - (1 - below / others.size)).max() < 1e-12


def test_holm_steps_down_and_leaves_the_untested_out():
    adjusted = with_holm([Difference(p=p) for p in (0.04, math.nan, 0.01, 0.03, 0.6)])
    assert [test.p_holm for test in adjusted] == pytest.approx([0.09, math.nan, 0.04, 0.09, 0.6], nan_ok=True)


@pytest.mark.parametrize("freedom", [1, 2.5, 30, 1e6])
def test_student_tails(freedom):
    for t in (0, 0.01, 1, -2.5, 12):
        assert student_tails(t, freedom) == pytest.approx(2 * stats.t.sf(abs(t), freedom), rel=1e-7)


def mcnemar(actual, first, second, design=PLAIN):
    weights = np.ones(len(actual)) if design.weights is None else design.weights
    return discords(actual, first, second, design, (weights[actual].sum(), weights[~actual].sum()), 0.95)


@pytest.mark.parametrize("seed", range(6))
def test_mcnemar_equals_the_sum_of_binomial_terms(seed):
    actual, (a, _b, c) = markers(seed, 90)
    first, second = a >= 0.3, c >= 0.5
    found = mcnemar(actual, first, second)
    for among, rows in (("all", actual | True), ("positives", actual), ("negatives", ~actual)):
        won, lost = (int((rows & (first != second) & (one == actual)).sum()) for one in (first, second))
        tail = sum(Fraction(math.comb(won + lost, k), 2 ** (won + lost)) for k in range(min(won, lost) + 1))
        assert found[among][:2] == (won, lost)
        test = found[among].test
        assert (test.value, test.p) == pytest.approx(((won - lost) / rows.sum(), min(2 * tail, 1)))


def test_mcnemar_respects_counts_weights_and_clusters():
    actual, (a, _b, c) = markers(0, 90)
    rows = actual, a >= 0.3, c >= 0.5
    plain, copies = mcnemar(*rows)["all"], [one.repeat(4) for one in rows]
    fours = np.full(90, 4.0)
    assert (
        mcnemar(*rows, Design(fours, fours))["all"].test.p == mcnemar(*copies)["all"].test.p != plain.test.p
    )
    weighted = mcnemar(*rows, Design(fours, is_weighted=True))["all"]
    clustered = mcnemar(*copies, Design(clusters=np.arange(90).repeat(4)))["all"]
    p = 2 * stats.t.sf(abs(plain.test.z), plain.first_only + plain.second_only - 1)
    for found in (weighted, clustered):
        assert (found.first_only, found.test.z, found.test.p) == pytest.approx(
            (4 * plain.first_only, plain.test.z, p)
        )


@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_the_bootstrap_of_ap_is_paired_like_a_plain_one(prevalence):
    actual, (a, _b) = markers(6, 450, 2)
    random = np.random.default_rng(0)
    b = a + random.normal(scale=0.4, size=len(a))  # so close that unpaired samples would spread far more

    def lead(rows):
        own = actual[rows]
        weights = prevalence and np.where(own, prevalence / own.sum(), (1 - prevalence) / (~own).sum())
        first, second = (areas(Ranking.build(own, one[rows], weights, False)) for one in (a, b))
        return first.average_precision - second.average_precision

    error = np.std([lead(random.integers(0, len(a), len(a))) for _sample in range(200)])
    samples = [Sample(Ranking.build(actual, one, None, False), PLAIN) for one in (a, b)]
    (test,) = compare_precisions(samples, [lead(slice(None)), 0], prevalence, Plan(1000, 0, 0.95))
    assert test.value / test.z == pytest.approx(error, rel=0.2)
