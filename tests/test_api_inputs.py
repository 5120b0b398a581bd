"""Series, sparse matrices and two lists of scores in Python. All data here is synthetic."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score

import evalgui

LABELS = pd.Series([1, 0, 1, 0, 1, 0], index=list("abcdef"))
SCORES = pd.Series([0.9, 0.2, 0.6, 0.7, 0.8, 0.1], index=list("abcdef"))


def codes(result):
    return [notice["code"] for notice in result.report()["notices"]]


@pytest.mark.parametrize("wrap", [lambda one: one, lambda one: one.to_frame("m"), lambda one: {"m": one}])
def test_one_index_in_two_orders_is_matched_by_position_with_a_warning(wrap):
    shuffled = SCORES.sort_values()
    with pytest.warns(UserWarning, match="reindex"):
        result = evalgui.evaluate(LABELS, wrap(shuffled))
    assert result.roc_auc == pytest.approx(roc_auc_score(LABELS, shuffled))
    assert "index_order" in codes(result)
    assert evalgui.evaluate(LABELS, wrap(shuffled.reindex(LABELS.index))).roc_auc == pytest.approx(8 / 9)


def test_a_weight_in_another_order_is_named():
    with pytest.warns(UserWarning, match="“score” and “weight”"):
        evalgui.evaluate(LABELS, SCORES, weight=SCORES[::-1])


@pytest.mark.parametrize("scores", [SCORES, SCORES.reset_index(drop=True), SCORES.to_numpy()])
def test_the_same_index_or_another_is_no_cause_for_doubt(scores):
    assert "index_order" not in codes(evalgui.evaluate(LABELS, scores))


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array, sparse.coo_matrix, sparse.dok_array])
@pytest.mark.parametrize("dtype", [bool, np.int8, float])
def test_sparse_matrices(kind, dtype):
    random = np.random.default_rng(3)
    truth = random.random((80, 4)) < 0.3
    scores = np.where(random.random((80, 4)) < 0.5, (random.random((80, 4)) + truth) / 2, 0)
    result = evalgui.evaluate(kind(truth.astype(dtype)), kind(scores))
    assert [result[name].roc_auc for name in result] == pytest.approx(
        roc_auc_score(truth, scores, average=None)
    )


def test_a_sparse_matrix_that_would_not_fit_is_refused():
    huge = sparse.coo_array(([1], ([0], [0])), shape=(10**8, 10**5))
    with pytest.raises(evalgui.InputError, match="zeros written out"):
        evalgui.evaluate(huge, huge)


def test_the_negatives_scores_apart():
    assert evalgui.evaluate(scores=[9, 5.5, 7], negatives=[2, 6, 1, 4, 3]).roc_auc == pytest.approx(14 / 15)
    result = evalgui.evaluate(scores={"a": [3, 4], "b": [1, 2]}, negatives={"b": [3, 0, 5], "a": [1, 2, 0]})
    assert (result["a"].roc_auc, result["b"].roc_auc) == pytest.approx((1, 1 / 3))
    with pytest.raises(TypeError, match="negatives"):
        evalgui.evaluate([1, 0], [0.2, 0.4], negatives=[0.1])
