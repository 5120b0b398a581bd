import itertools
import math

import numpy as np
import pytest
from sklearn import metrics as sk

from evalgui.core import all_classes
from evalgui.core.areas import areas
from evalgui.core.ranking import Ranking


@pytest.mark.parametrize("seed", range(12))
def test_summaries_equal_scikit_learn(seed):
    random = np.random.default_rng(seed)
    size, count = (6000, 3) if seed < 2 else (200, 5)
    actual = random.integers(0, count, size)
    scores = (random.random((count, size)) + 0.4 * (actual == np.arange(count)[:, None])).round(1)
    weights = random.random(size) if seed % 2 else None
    predicted, best = all_classes.highest_scores(list(scores))
    np.testing.assert_array_equal(predicted, scores.argmax(axis=0))
    np.testing.assert_array_equal(best, scores.max(axis=0))

    matrix = all_classes.confusion_matrix(actual, predicted, weights, count)
    np.testing.assert_allclose(matrix, sk.confusion_matrix(actual, predicted, sample_weight=weights))
    c = all_classes.class_counts(matrix)
    expected = sk.multilabel_confusion_matrix(actual, predicted, sample_weight=weights).reshape(-1, 4)
    np.testing.assert_allclose(np.column_stack([c.tn, c.fp, c.fn, c.tp]), expected)
    peers = {"accuracy": sk.accuracy_score, "mcc": sk.matthews_corrcoef, "kappa": sk.cohen_kappa_score}
    assert all_classes.agreement(matrix) == pytest.approx(
        {key: peer(actual, predicted, sample_weight=weights) for key, peer in peers.items()}
    )

    pairs = []
    for own, other in itertools.permutations(range(count), 2):
        rows = (actual == own) | (actual == other)
        pair_weights = None if weights is None else weights[rows]
        pairs.append(sk.roc_auc_score(actual[rows] == own, scores[own, rows], sample_weight=pair_weights))
    parts = [(actual == index, scores[index]) for index in range(count)]
    rankings = [Ranking.build(*part, weights) for part in parts]
    assert all_classes.hand_till(actual, list(scores), rankings, weights) == pytest.approx(np.mean(pairs))

    truth = np.array([part[0] for part in parts]).T
    micro = sk.average_precision_score(truth, scores.T, average="micro", sample_weight=weights)
    assert areas(Ranking.pooled(parts, weights)).average_precision == pytest.approx(micro)


def test_agreement_is_undefined_with_one_class():
    result = all_classes.agreement(np.array([[0.3, 0], [0, 0]]))
    assert result["accuracy"] == 1
    assert math.isnan(result["mcc"])
    assert math.isnan(result["kappa"])


def test_an_average_leaves_out_undefined_values():
    assert all_classes.average(np.array([1, math.nan, 0.5])) == 0.75
    assert all_classes.average(np.array([1, math.nan, 0.5]), np.array([1.0, 5, 3])) == 0.625
    assert math.isnan(all_classes.average(np.array([math.nan])))
