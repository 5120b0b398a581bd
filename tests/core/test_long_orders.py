"""Ordering works a block at a time; the blocks here are tiny, so that ties span many."""

import numpy as np
import pytest

from evalgui.core import arrays, class_scores
from evalgui.core.ranking import Ranking

RANDOM = np.random.default_rng(0)
SCORES = {
    "continuous": RANDOM.normal(size=400),
    "tied": RANDOM.choice([-np.inf, -0.0, 0.0, 0.5, np.inf], 400),
    "nearly tied": 0.3 + RANDOM.integers(0, 900, 400) * 2.0**-54,
    "constant": np.ones(400),
}
ACTUAL = RANDOM.random(400) < 0.4
each_kind = pytest.mark.parametrize("scores", SCORES.values(), ids=SCORES)


@pytest.fixture(autouse=True)
def tiny_blocks(monkeypatch):
    monkeypatch.setattr(arrays, "CACHE_BLOCK", 7)
    monkeypatch.setattr(arrays.blocks_of, "__defaults__", (7,))
    monkeypatch.setattr(class_scores, "ALWAYS_ORDERED", 0)


@each_kind
def test_the_order_is_stable_with_missing_keys_last(scores):
    assert np.array_equal(arrays.stable_order(scores), scores.argsort(kind="stable"))
    keys, rows = np.where(ACTUAL, np.nan, scores), np.arange(399, 0, -2)
    assert np.array_equal(arrays.sorted_by(rows, keys.__getitem__), rows[keys[rows].argsort(kind="stable")])


@each_kind
@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("cell", ["tp", "fp", "fn", "tn"])
def test_any_page_of_a_cell_is_found_without_the_whole_order(scores, lower, cell):
    threshold, levels = np.sort(scores)[200], -scores if lower else scores
    flagged = levels >= (-threshold if lower else threshold)
    members = np.flatnonzero(((cell in ("tp", "fn")) == ACTUAL) & (flagged == (cell[1] == "p")))
    expected = members[levels[members].argsort(kind="stable")][:: 1 if cell[1] == "p" else -1]
    ranking = Ranking.build(ACTUAL, scores, lower_is_positive=lower)
    pages = [ranking.rows(cell, threshold, slice(start, start + 30)) for start in range(0, 300, 30)]
    assert np.array_equal(np.concatenate(pages), expected)
    assert np.array_equal(ranking.rows(cell, threshold), expected)


@each_kind
def test_weights_and_costs_add_up_across_blocks(scores):
    weights, amounts = np.random.default_rng(1).random((2, 400))
    ranking = Ranking.build(ACTUAL, scores, weights).with_costs({"fn": amounts, "tp": 2.0, "fp": amounts})
    for threshold in scores[:20]:
        flagged, counts = scores >= threshold, ranking.counts(threshold)
        assert counts.fp == pytest.approx(weights[flagged & ~ACTUAL].sum())
        assert counts.cost == pytest.approx(weights @ np.where(flagged != ACTUAL, amounts, 2.0 * ACTUAL))
