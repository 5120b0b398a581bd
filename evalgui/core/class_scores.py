"""One class's scores in ascending order, with running totals of weight, cost and amount."""

import threading
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass

import numpy as np

from evalgui.core import arrays
from evalgui.core.arrays import Booleans, Floats, Integers, Numbers, blocks_of, sorted_by
from evalgui.core.class_sorting import LabelsAndScores, class_values, sorted_class_values
from evalgui.progress import Progress, unwatched

# With more rows than this, a page of them is found by a pass over the scores, not by ordering them all.
ALWAYS_ORDERED = 1 << 24


class ClassScores:
    """The sorted scores of the rows whose true class is `wanted`. A cut at index i flags those from i on.

    With `negate` the scores are stored negated, so that higher always means more positive.
    """

    def __init__(
        self, parts: Sequence[LabelsAndScores], wanted: bool, weights: Floats | None, negate: bool
    ) -> None:
        self._parts, self._wanted, self._weights, self._negate = parts, wanted, weights, negate
        self._order: Integers | None = None
        self._order_lock = threading.Lock()
        self._weight_above: Floats | None = None
        if weights is not None and len(parts) == 1:
            # First, so that the scratch memory of ordering is free again before the scores are copied.
            order = self.order
            self._weight_above = sums_from(len(order), lambda block: weights[order[block]])
        elif weights is not None:
            order = arrays.stable_order(class_values(parts, wanted, negate))
            ordered = class_values([(actual, weights) for actual, _ in parts], wanted)[order]
            self._weight_above = sums_from(len(order), ordered.__getitem__)
        self.scores = sorted_class_values(parts, wanted, negate)
        self.size = len(self.scores)
        self.total = float(self.above(0))

    def with_ends_tied(self, low: float, high: float) -> "ClassScores":
        """The same rows, in which the scores up to `low` are all −∞, and those from `high` on are `high`."""
        tied = copy(self)
        tied.scores = np.minimum(self.scores, high)
        tied.scores[: self.scores.searchsorted(low, "right")] = -np.inf
        return tied

    def levels_of(self, rows: Integers | slice) -> Floats:
        """The scores of these input rows, of either class, negated where lower is positive."""
        scores = self._parts[0][1][rows]
        return -scores if self._negate else scores

    @property
    def order(self) -> Integers:
        """The position in the input of each sorted score. It is slow, so it is built on first use."""
        return self.ordered()

    def ordered(self, progress: Progress = unwatched) -> Integers:
        """The same as `order`, but it reports its progress and can be cancelled."""
        with self._order_lock:
            if self._order is None:
                members = arrays.positions_of(self._parts[0][0], self._wanted)
                self._order = sorted_by(members, self.levels_of, progress)
            return self._order

    def order_between(self, start: int, stop: int, progress: Progress = unwatched) -> Integers:
        """The same as `order[start:stop]`, but for a huge class it avoids building all of `order`."""
        if start >= stop:
            return np.empty(0, np.int32)
        if self._order is not None or self.size <= ALWAYS_ORDERED or stop - start > self.size // 2:
            return self.ordered(progress)[start:stop]
        actual = self._parts[0][0]
        low, high = self.scores[start], self.scores[stop - 1]
        # Ties go by position, so of those at either end only a known run is wanted.
        passed = start - int(self.scores.searchsorted(low))
        wanted_low = min(int(self.scores.searchsorted(low, "right")), stop) - start
        wanted_high = stop - int(self.scores.searchsorted(high)) if high > low else 0
        found = []
        for block in blocks_of(len(actual), progress=progress):
            levels = self.levels_of(block)
            rows = ((levels >= low) & (levels <= high) & (actual[block] == self._wanted)).nonzero()[0]
            if len(rows):
                levels, rows = levels[rows], rows + block.start
                tied = rows[levels == low]
                lowest, highest = tied[passed:][:wanted_low], rows[levels == high][:wanted_high]
                found.append(np.concatenate([lowest, rows[(levels > low) & (levels < high)], highest]))
                passed = max(passed - len(tied), 0)
                wanted_low, wanted_high = wanted_low - len(lowest), wanted_high - len(highest)
        return sorted_by(np.concatenate(found), self.levels_of)

    def is_between(self, start: int, stop: int, block: slice) -> Booleans:
        """Mark a block's rows that are in `order[start:stop]`, which is not empty and splits no tie."""
        levels, is_own = self.levels_of(block), self._parts[0][0][block] == self._wanted
        return (levels >= self.scores[start]) & (levels <= self.scores[stop - 1]) & is_own

    @property
    def is_weighted(self) -> bool:
        return self._weight_above is not None

    def above(self, index: Numbers) -> Numbers:
        """The weight of the rows from `index` on."""
        return np.float64(self.size) - index if self._weight_above is None else self._weight_above[index]

    def weights_in(self, span: slice) -> Floats:
        """Give the weight of each sorted row in `span`."""
        running = self.above(np.arange(span.start, span.stop + 1))
        return running[:-1] - running[1:]

    def outranking(self, scores: Floats) -> tuple[Floats, Floats]:
        """Give the weight strictly above each of the sorted `scores`, and the weight at or above it."""
        # Searching only the stretch that these scores span keeps the search in the cache.
        offset = self.scores.searchsorted(scores[0])
        nearby = self.scores[offset : self.scores.searchsorted(scores[-1], "right")]
        below = _count_below(nearby, scores)
        above = at_or_above = self.above(offset + below)
        if len(nearby) and (nearby.take(below, mode="clip") == scores).any():
            above = self.above(offset + nearby.searchsorted(scores, "right"))
        return above, at_or_above

    def amounts_above(self, amounts: Floats) -> Floats:
        """The weighted sum of an amount from each cut on. `amounts` has a value for every input row."""
        order, weights = self.order, self._weights
        if weights is None:
            return sums_from(self.size, lambda block: amounts[order[block]])
        return sums_from(self.size, lambda block: amounts[order[block]] * weights[order[block]])

    def costs(self, flagged: float | Floats, unflagged: float | Floats) -> "ClassCosts":
        """What the class costs at each cut. Each cost is one number, or an array over all input rows."""
        if not isinstance(flagged, np.ndarray) and not isinstance(unflagged, np.ndarray):
            return ClassCosts(self, flagged, unflagged)
        order = self.order

        def costs_of(cost: float | Floats, rows: Integers) -> Floats:
            each = cost[rows] if isinstance(cost, np.ndarray) else np.full(len(rows), float(cost))
            return each if self._weights is None else each * self._weights[rows]

        table = sums_from(self.size, lambda block: costs_of(flagged, order[block]))
        below = 0.0
        for block in blocks_of(self.size):
            sums = _running(costs_of(unflagged, order[block]), below)
            table[1:][block] += sums
            below = sums[-1]
        return ClassCosts(self, table=table)


def _count_below(others: Floats, scores: Floats) -> Integers:
    """Give `others.searchsorted(scores)` for sorted `scores`. Where both are dense, one merge is faster."""
    if len(others) > 2 * len(scores):
        return others.searchsorted(scores)
    merged = np.concatenate((scores, others)).argsort(kind="stable")
    return (merged < len(scores)).nonzero()[0] - np.arange(len(scores))


def _running(values: Floats, carried: float) -> Floats:
    return np.cumsum(np.append(carried, values))[1:]


def sums_from(size: int, values_in: Callable[[slice], Floats]) -> Floats:
    """The sum of the values from each index on, with a last entry of zero."""
    sums = np.zeros(size + 1)
    for block in reversed(list(blocks_of(size))):
        sums[block] = _running(values_in(block)[::-1], sums[block.stop])[::-1]
    return sums


@dataclass(frozen=True, eq=False)
class ClassCosts:
    """One class's total cost at any cut: from `table` if there is one, else from two costs for a row."""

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
        least = greatest = at_edges[:-1]
        if self.table is not None:
            covered = self.table[: edges[-1] + 1]
            least = np.minimum.reduceat(covered, edges[:-1])
            greatest = np.maximum.reduceat(covered, edges[:-1])
        return np.minimum(least, at_edges[1:]), np.maximum(greatest, at_edges[1:])
