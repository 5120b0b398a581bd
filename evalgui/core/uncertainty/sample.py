"""How the rows were drawn, and so how much evidence they hold."""

from dataclasses import dataclass

import numpy as np

from evalgui.core.arrays import CACHE_BLOCK, Floats, Integers, Numbers
from evalgui.core.class_scores import ClassScores
from evalgui.core.ranking import Cut, Ranking
from evalgui.core.uncertainty.interval import FEW_CLUSTERS, FEW_ROWS, UNEVEN_WEIGHTS
from evalgui.messages import Message

# Under this many independent cases of a class, the large-sample methods fall short in simulation.
FEW_CASES = 50


@dataclass(frozen=True, eq=False)
class Design:
    """Arrays in the order of the input rows."""

    weights: Floats | None = None  # count times weight, as the ranking has them
    counts: Floats | None = None
    clusters: Integers | None = None  # numbered from 0
    is_weighted: bool = False  # whether `weights` hold more than the counts
    squared: Floats | None = None  # the sums of squared weights, where a count is of rows that differ

    def squares(self, rows: Integers | slice) -> Floats:
        """The sum of squared weights over the identical rows that each of these stands for."""
        if self.squared is not None:
            return self.squared[rows]
        assert self.weights is not None
        squared = self.weights[rows] ** 2
        return squared if self.counts is None else squared / np.maximum(self.counts[rows], 1)


def effective_size(total: float, squares: float) -> float:
    """Kish's: how many units of equal weight hold as much evidence. Never more than there are."""
    return total * total / squares if squares > 0 else 0.0


class Sample:
    """A ranking in the file's own mix, with its design."""

    def __init__(self, ranking: Ranking, design: Design) -> None:
        self.ranking, self.design = ranking, design
        self._squares_above = [self._running_squares(rows) for rows in ranking.classes if design.is_weighted]
        self.clusters: list[Integers] = []  # of each class's sorted rows
        self.cluster_count = 0
        squares = self.squares_above(Cut(0, 0))
        if design.clusters is not None:
            self.cluster_count = int(design.clusters.max()) + 1
            self.clusters = [design.clusters[rows.order] for rows in ranking.classes]
            totals = (self.by_cluster(side, slice(None)) for side in (0, 1))
            squares = [float(total @ total) for total in totals]
        # The effective number of independent rows, or clusters, of each class.
        self.cases = [
            effective_size(rows.total, float(square))
            for rows, square in zip(ranking.classes, squares, strict=True)
        ]

    def _running_squares(self, rows: ClassScores) -> Floats:
        squares = np.zeros(rows.size + 1)
        for start in range(0, rows.size, CACHE_BLOCK):
            order = rows.order[start : start + CACHE_BLOCK]
            squares[start : start + len(order)] = self.design.squares(order)
        np.cumsum(squares[::-1], out=squares[::-1])
        return squares

    def squares_above(self, cut: Cut) -> list[Numbers]:
        """Each class's sum of squared weights over the flagged rows."""
        if self._squares_above:
            return [squares[index] for squares, index in zip(self._squares_above, cut, strict=True)]
        return [rows.above(index) for rows, index in zip(self.ranking.classes, cut, strict=True)]

    def by_cluster(self, side: int, span: slice, values: Floats | None = None) -> Floats:
        """Each cluster's weighted sum of `values` over a span of one class's sorted rows."""
        totals = np.zeros(self.cluster_count)
        self.add_by_cluster(totals, side, span, values)
        return totals

    def add_by_cluster(self, totals: Floats, side: int, span: slice, values: Floats | None = None) -> None:
        order, clusters = self.ranking.classes[side].order[span], self.clusters[side][span]
        for start in range(0, len(order), CACHE_BLOCK):
            block = slice(start, start + CACHE_BLOCK)
            weights = 1.0 if self.design.weights is None else self.design.weights[order[block]]
            np.add.at(totals, clusters[block], weights if values is None else weights * values[block])

    @property
    def fewest_cases(self) -> float:
        """In the smaller of the classes that have rows."""
        return min((cases for cases in self.cases if cases), default=0.0)

    @property
    def caveat(self) -> Message | None:
        """Why methods that assume a large sample are in doubt here."""
        if self.fewest_cases >= FEW_CASES - 1e-6:
            return None
        if self.clusters:
            return FEW_CLUSTERS
        has_rows = min(rows.size for rows in self.ranking.classes) >= FEW_CASES
        return UNEVEN_WEIGHTS if self.design.is_weighted and has_rows else FEW_ROWS
