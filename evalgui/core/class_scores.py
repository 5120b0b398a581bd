"""One class's scores in ascending order, with running totals of weight and cost."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evalgui.core.arrays import Booleans, Floats, Integers, Numbers, select_into, sort_in_place, stable_order

# The truth and the scores of some rows. Several make a pooled (micro) ranking.
Part = tuple[Booleans, Floats]


class ClassScores:
    """The rows whose truth is `wanted`. A cut at index i flags the rows from i on.

    With `negate` the scores are stored negated, so that higher always means more positive.
    """

    def __init__(self, parts: Sequence[Part], wanted: bool, weights: Floats | None, negate: bool) -> None:
        self._parts, self._wanted, self._weights, self._negate = parts, wanted, weights, negate
        self._order: Integers | None = None
        self._order_lock = threading.Lock()
        self._weight_above: Floats | None = None
        self.scores = self._select([scores for _, scores in parts], negate)
        self.size = len(self.scores)
        if weights is not None:
            order = stable_order(self.scores)
            self._weight_above = _sums_from(self._select([weights] * len(parts))[order])
            if len(parts) == 1:
                self._order = self._as_positions(order)
        sort_in_place(self.scores)
        self.total = float(self.above(0))

    def _select(self, columns: Sequence[Floats], negate: bool = False) -> Floats:
        positives = [int(np.count_nonzero(actual)) for actual, _ in self._parts]
        sizes = positives if self._wanted else [len(c) - n for c, n in zip(columns, positives, strict=True)]
        selected = np.empty(sum(sizes))
        start = 0
        for (actual, _), column, size in zip(self._parts, columns, sizes, strict=True):
            select_into(selected[start : start + size], column, actual, self._wanted)
            start += size
        return np.negative(selected, out=selected) if negate else selected

    def _as_positions(self, order: Integers) -> Integers:
        ((actual, _),) = self._parts
        members = np.flatnonzero(actual == self._wanted)
        return members.astype(np.int32)[order] if len(actual) < 2**31 else members[order]

    @property
    def order(self) -> Integers:
        """The position in the input of each sorted score. Built on first use: only click-through needs it."""
        with self._order_lock:
            if self._order is None:
                scores = self._select([self._parts[0][1]], self._negate)
                self._order = self._as_positions(stable_order(scores))
            return self._order

    @property
    def is_weighted(self) -> bool:
        return self._weight_above is not None

    def above(self, index: Numbers) -> Numbers:
        """The weight of the rows from `index` on."""
        return float(self.size) - index if self._weight_above is None else self._weight_above[index]

    def costs(self, flagged: float | Floats, unflagged: float | Floats) -> "ClassCosts":
        """What the class costs at each cut, given the cost of a row: one number, or one an input row."""
        if not isinstance(flagged, np.ndarray) and not isinstance(unflagged, np.ndarray):
            return ClassCosts(self, flagged, unflagged)
        order = self.order
        weights = np.ones(self.size) if self._weights is None else self._weights[order]
        if_flagged, if_not = (
            weights * (cost[order] if isinstance(cost, np.ndarray) else cost) for cost in (flagged, unflagged)
        )
        return ClassCosts(self, table=_sums_from(if_flagged) + _sums_from(if_not[::-1])[::-1])


def _sums_from(values: Floats) -> Floats:
    """(n + 1,) sums of `values[i:]`."""
    sums = np.zeros(len(values) + 1)
    np.cumsum(values[::-1], out=sums[::-1][1:])
    return sums


@dataclass(frozen=True, eq=False)
class ClassCosts:
    """Constant costs of a row, or a `table` of the class's total cost at each cut."""

    rows: ClassScores
    flagged: float = 0.0
    unflagged: float = 0.0
    table: Floats | None = None

    def at(self, index: Numbers) -> Numbers:
        if self.table is not None:
            return self.table[index]
        above = self.rows.above(index)
        return self.flagged * above + self.unflagged * (self.rows.total - above)

    def extremes(self, edges: Integers) -> tuple[Floats, Floats]:
        """The least and greatest cost between each two neighbours of the ascending cuts `edges`."""
        at_edges = self.at(edges)
        least, greatest = at_edges[:-1], at_edges[:-1]
        if self.table is not None:
            covered = self.table[: edges[-1] + 1]
            least = np.minimum.reduceat(covered, edges[:-1])
            greatest = np.maximum.reduceat(covered, edges[:-1])
        return np.minimum(least, at_edges[1:]), np.maximum(greatest, at_edges[1:])
