import math

import numpy as np
import pytest
from sklearn import metrics as sk

from evalgui.core.areas import areas
from evalgui.core.arrays import stable_order
from evalgui.core.counts import CELLS
from evalgui.core.ranking import Ranking
from tests.brute_force import AWKWARD_SCORES, random_case


def close(value):
    return pytest.approx(value, rel=1e-11, abs=1e-11, nan_ok=True)


@pytest.mark.parametrize("seed", range(150))
def test_counts_rows_and_areas_equal_brute_force(seed):
    case = random_case(seed)
    ranking = case.ranking()
    assert areas(ranking).roc_auc == close(case.roc_auc())
    assert areas(ranking).average_precision == close(case.average_precision())
    for threshold in [*case.candidates(), 0.3]:
        counts, expected = ranking.counts(threshold), case.counts(threshold)
        assert counts.cost == close(float(expected["cost"]))
        for cell in CELLS:
            assert counts[cell] == close(float(expected[cell]))
            assert (counts[cell] == 0) == (expected[cell] == 0)
            rows = ranking.rows(cell, threshold)
            assert sorted(rows) == list(np.flatnonzero(case.cells(threshold) == cell))
            away = list(case.scores[rows])
            assert away == sorted(away, reverse=(cell in ("fn", "tn")) != case.lower)


@pytest.mark.parametrize("seed", range(60))
def test_stepping_visits_every_candidate_and_stops_at_the_ends(seed):
    case = random_case(seed)
    ranking, candidates = case.ranking(), case.candidates()
    looser = [ranking.step(threshold, up=case.lower) for threshold in candidates]
    stricter = [ranking.step(threshold, up=not case.lower) for threshold in candidates]
    np.testing.assert_array_equal(looser, [*candidates[1:], candidates[-1]])
    np.testing.assert_array_equal(stricter, [candidates[0], *candidates[:-1]])
    assert ranking.distinct_scores(100) == len(candidates) - 1


@pytest.mark.parametrize("seed", range(60))
def test_the_loosest_threshold_within_a_budget(seed):
    case = random_case(seed)
    budget = 0.37 * float(sum(case.row_weights())) + 1e-6
    fitting = [t for t in case.candidates() if case.counts(t)["tp"] + case.counts(t)["fp"] <= budget]
    np.testing.assert_equal(case.ranking().loosest_within(budget), fitting[-1])


@pytest.mark.parametrize("share", [0.01, 0.5])
@pytest.mark.parametrize("digits", [2, 6, 17])
@pytest.mark.parametrize("weighted", [False, True])
def test_large_inputs_equal_scikit_learn(share, digits, weighted):
    random = np.random.default_rng(digits)
    size = 1_200_000 if digits == 6 else 150_000
    actual = random.random(size) < share
    scores = (random.normal(size=size) + actual).round(digits)
    weights = random.random(size) if weighted else None
    result = areas(Ranking.build(actual, scores, weights))
    assert result.roc_auc == close(sk.roc_auc_score(actual, scores, sample_weight=weights))
    assert result.average_precision == close(
        sk.average_precision_score(actual, scores, sample_weight=weights)
    )


def test_totals_past_32_bits_stay_exact():
    weights = np.array([2.0**40 + 1, 3, 2.0**45 + 1, 7])
    ranking = Ranking.build(np.array([True, True, False, False]), np.array([0.9, 0.1, 0.1, 0.9]), weights)
    assert [ranking.counts(0.5)[cell] for cell in CELLS] == [2**40 + 1, 7, 3, 2**45 + 1]


def test_the_input_is_left_as_it_was():
    scores = np.array([3.0, 1.0, 2.0])
    Ranking.build(np.ones(3, bool), scores, lower_is_positive=True).rows("tp", math.inf)
    assert list(scores) == [3, 1, 2]


@pytest.mark.parametrize("seed", range(5))
def test_stable_order_equals_a_stable_argsort(seed):
    random = np.random.default_rng(seed)
    values = np.concatenate(
        [random.choice(AWKWARD_SCORES, 500), 1 - random.random(70_000) * 1e-13, random.normal(size=500)]
    )
    random.shuffle(values)
    np.testing.assert_array_equal(stable_order(values), values.argsort(kind="stable"))
