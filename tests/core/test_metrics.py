import math

import numpy as np
import pytest
from sklearn import metrics as sk

from evalgui.core.bounds import bounds
from evalgui.core.counts import CELLS, Counts
from evalgui.core.metrics import METRICS, Parameters
from tests import brute_force
from tests.brute_force import Case, random_case

PARAMETERS = Parameters(beta=2, volume=1000)


def table_of(case):
    counts = case.ranking().counts(np.array(case.candidates()))
    return {key: metric(counts, PARAMETERS) for key, metric in METRICS.items()}


def assert_same_table(first, second):
    for key in METRICS:
        np.testing.assert_allclose(first[key], second[key], rtol=1e-9, atol=1e-11, err_msg=key)


@pytest.mark.parametrize("seed", range(80))
def test_every_metric_equals_its_definition_on_arrays_and_numbers(seed):
    case = random_case(seed)
    expected = [brute_force.metrics(case.counts(threshold)) for threshold in case.candidates()]
    assert_same_table(table_of(case), {key: [row[key] for row in expected] for key in METRICS})
    for threshold, row in zip(case.candidates(), expected, strict=True):
        counts = case.ranking().counts(threshold)
        for key, metric in METRICS.items():
            assert metric(counts, PARAMETERS) == pytest.approx(row[key], abs=1e-9, nan_ok=True)
            assert not math.isnan(row[key]) or metric.why_undefined(counts)
            if metric.setting != "amount" or case.amounts.min() >= 0:
                assert not (row[key] < metric.limits[0] or row[key] > metric.limits[1])


@pytest.mark.parametrize("seed", range(30))
def test_row_order_does_not_matter_and_weights_are_repeats(seed):
    case, random = random_case(seed), np.random.default_rng(seed)
    repeats = random.integers(1, 4, len(case.actual))
    rows = random.permutation(np.arange(len(repeats)).repeat(repeats))
    costs = {"fp": 1.0, "fn": 3.0}
    weighted = Case(case.actual, case.scores, repeats * 1.0, case.lower, None, costs)
    repeated = Case(case.actual[rows], case.scores[rows], None, case.lower, None, costs)
    assert_same_table(table_of(weighted), table_of(repeated))


@pytest.mark.parametrize("seed", range(80))
def test_bounds_hold_every_value_between_two_thresholds(seed):
    ranking = random_case(seed, largest=200).ranking()
    edges = ranking.spaced_levels(7)
    for metric in METRICS.values():
        least, greatest = bounds(ranking, metric, PARAMETERS, ranking.cut(edges))
        for block in range(len(edges) - 1):
            levels = ranking.levels_between(edges[block], edges[block + 1])
            values = metric(ranking.counts_at(ranking.cut(levels)), PARAMETERS)
            assert not (values < least[block] - 1e-9).any(), metric.key
            assert not (values > greatest[block] + 1e-9).any(), metric.key


@pytest.mark.parametrize("key", [key for key in METRICS if key != "cost"])
def test_the_formula_shown_is_the_one_computed(key):
    counts = Counts(26.0, 14.0, 15.0, 58.0)
    counts = Counts(1.0, 2.0, 3.0, 4.0, amounts=counts) if METRICS[key].setting == "amount" else counts
    shown = METRICS[key].formula.format(
        beta=2, volume=1000, **{c: (counts.amounts or counts)[c] for c in CELLS}
    )
    python = shown.translate(str.maketrans({"×": "*", "−": "-", "²": "**2", "√": "sqrt"}))
    assert eval(python, {"sqrt": math.sqrt}) == pytest.approx(METRICS[key](counts, PARAMETERS))


def test_metrics_equal_scikit_learn():
    random = np.random.default_rng(0)
    actual = random.random(300_000) < 0.4
    scores = random.normal(size=len(actual)) + actual
    counts, flagged = Case(actual, scores).ranking().counts(0.5), scores >= 0.5
    expected = {
        "precision": sk.precision_score(actual, flagged),
        "recall": sk.recall_score(actual, flagged),
        "balanced_accuracy": sk.balanced_accuracy_score(actual, flagged),
        "f_beta": sk.fbeta_score(actual, flagged, beta=2),
        "mcc": sk.matthews_corrcoef(actual, flagged),
        "kappa": sk.cohen_kappa_score(actual, flagged),
        "lr_positive": sk.class_likelihood_ratios(actual, flagged)[0],
        "lr_negative": sk.class_likelihood_ratios(actual, flagged)[1],
    }
    assert {key: METRICS[key](counts, PARAMETERS) for key in expected} == pytest.approx(expected)
