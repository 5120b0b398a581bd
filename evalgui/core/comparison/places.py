"""Finds where unsorted scores stand among one class's sorted scores, without sorting them.

A paired test needs every model's placement of the same row, so the rows stay in the input's order.
"""

import numpy as np

from evalgui.core.arrays import CACHE_BLOCK, Floats, Integers, blocks_of, index_type
from evalgui.core.class_scores import ClassScores

_PAGE_BITS = 48  # the other 16 bits of a float (sign, exponent and four more) are its page number
_PAGES = 1 << (64 - _PAGE_BITS)
_STEPS = 3
_FITS_THE_CACHE = 1 << 18


def _keys(values: Floats) -> Integers:
    """Integers that sort in the same order as `values`, which must hold no -0.0."""
    bits = values.view(np.int64)
    return bits ^ ((bits >> 63) & np.iinfo(np.int64).max)


class _Index:
    """A `searchsorted` by table look-up. Each page of floats has at least as many cells as values."""

    def __init__(self, distinct: Floats) -> None:
        self._values = distinct
        pages = np.arange(-_PAGES // 2, _PAGES // 2)
        keys = _keys(distinct + 0.0)
        sizes = np.diff(keys.searchsorted(pages << _PAGE_BITS), append=len(keys))
        spare = 4 if len(keys) < _FITS_THE_CACHE else 1
        bits = np.ceil(np.log2(np.maximum(sizes * spare, 1))).astype(np.int64)
        ends = np.cumsum(1 << bits)
        # Rolled, so that the negative pages are found at negative indexes.
        self._shifts = np.roll(_PAGE_BITS - bits, _PAGES // 2)
        self._offsets = np.roll(ends - (1 << bits) - (pages << bits), _PAGES // 2)
        self._firsts = np.zeros(ends[-1] + 1, index_type(len(keys)))
        for block in blocks_of(len(keys)):
            cells = self._cells(keys[block])
            self._firsts[cells[0] + 1 : cells[-1] + 2] += np.bincount(cells - cells[0])
        np.cumsum(self._firsts, out=self._firsts)

    def _cells(self, keys: Integers) -> Integers:
        pages = keys >> _PAGE_BITS
        return (keys >> self._shifts.take(pages)) + self._offsets.take(pages)

    def count_below(self, scores: Floats) -> Integers:
        values = self._values
        below = self._firsts.take(self._cells(_keys(scores))).astype(np.intp)
        short = (values.take(below, mode="clip") < scores).nonzero()[0]
        for _ in range(_STEPS):
            below[short] += 1
            short = short[values.take(below[short], mode="clip") < scores[short]]
        below[short] = values.searchsorted(scores[short])
        return below


class Places:
    """Ranks scores among `others`. `lookups` is about how many will come; many are worth an index."""

    def __init__(self, others: ClassScores, lookups: int) -> None:
        self._others, self._values = others, others.scores
        self._starts: Integers | None = None  # where there are ties: each distinct value's first row
        self._index = None
        if lookups > max(CACHE_BLOCK, others.size // 8):
            is_new = np.concatenate([[True], others.scores[1:] != others.scores[:-1], [True]])
            if not is_new.all():
                self._starts = is_new.nonzero()[0]
                self._values = others.scores[self._starts[:-1]]
            self._index = _Index(self._values)

    def outranked(self, levels: Floats) -> Floats:
        """The share of the others above each level, ties counting half. `levels` must hold no -0.0."""
        if self._index is None:
            return self._by_search(levels)
        below = self._index.count_below(levels)
        is_tied = self._values.take(below, mode="clip") == levels
        if not is_tied.any():
            return self._above(below) / self._others.total
        return (self._above(below) + self._above(below + is_tied)) / (2 * self._others.total)

    def _above(self, index: Integers) -> Floats:
        return self._others.above(index if self._starts is None else self._starts.take(index))

    def _by_search(self, levels: Floats) -> Floats:
        order, shares = levels.argsort(), np.empty(len(levels))
        ascending = levels[order]  # searched in order, they stay in the cache
        left, right = (self._above(self._values.searchsorted(ascending, side)) for side in ("left", "right"))
        shares[order] = (left + right) / (2 * self._others.total)
        return shares
