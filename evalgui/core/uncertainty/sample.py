"""How the rows were drawn, and so how much evidence they hold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evalgui.core.arrays import CACHE_BLOCK, Booleans, Floats, Integers, Numbers, blocks_of, ratio
from evalgui.core.class_scores import ClassScores, sums_from
from evalgui.core.ranking import Cut, Ranking
from evalgui.core.uncertainty.interval import FEW_CLUSTERS, FEW_ROWS, UNEVEN_WEIGHTS
from evalgui.messages import Message
from evalgui.progress import Progress, unwatched

# Under this many independent cases of a class, the large-sample methods fall short in simulation.
FEW_CASES = 50
_VERY_FEW_CASES = 10
_STRIDE = 8
_COMPARED = 64  # scores of each class, at which the weights of the classes are compared


@dataclass(frozen=True, eq=False)
class Design:
    """The weights, counts and clusters of the rows. Each array is in the order of the input."""

    weights: Floats | None = None  # count times weight, as the ranking has them
    counts: Floats | None = None
    clusters: Integers | None = None  # numbered from 0
    is_weighted: bool = False  # whether `weights` hold more than the counts
    squared: Floats | None = None  # the sums of squared weights, where a count is of rows that differ
    # To draw the same samples as other parts of some rows: the design of them all, and which these are.
    part_of: "tuple[Design, Booleans] | None" = None

    def squares(self, rows: Integers | slice) -> Floats:
        """The sum of squared weights over the identical rows that each of these stands for."""
        if self.squared is not None:
            return self.squared[rows]
        assert self.weights is not None
        squared = self.weights[rows] ** 2
        return squared if self.counts is None else squared / np.maximum(self.counts[rows], 1)


def effective_size(total: float, squares: float) -> float:
    """Give Kish's size: how many units of equal weight hold as much evidence, at most all of them."""
    return total * total / squares if squares > 0 else 0.0


class _RunningSquares:
    """One class's sums of squared weights from any cut on. Keeping each would cost as much as the scores."""

    def __init__(self, rows: ClassScores, design: Design) -> None:
        self._order, self._design = rows.order, design

        def of_strides(block: slice) -> Floats:
            squares = design.squares(self._order[block.start * _STRIDE : block.stop * _STRIDE])
            return np.add.reduceat(squares, np.arange(0, len(squares), _STRIDE))

        self._kept = sums_from(-(-rows.size // _STRIDE), of_strides)

    def above(self, index: Numbers) -> Numbers:
        following = -(-index // _STRIDE)
        if not len(self._order):
            return self._kept[following]
        places = np.add.outer(index, np.arange(_STRIDE))
        between = places < np.minimum(following * _STRIDE, len(self._order))[..., None]
        squares = self._design.squares(self._order.take(places, mode="clip"))
        return self._kept[following] + (squares * between).sum(axis=-1)


class Sample:
    """A ranking in the file's own mix, with its design."""

    def __init__(self, ranking: Ranking, design: Design) -> None:
        self.ranking, self.design = ranking, design
        self._running = [_RunningSquares(rows, design) for rows in ranking.classes if design.is_weighted]
        self.clusters: list[Integers] = []  # of each class's sorted rows
        self.cluster_count = 0
        squares = self.squares = self.squares_above(Cut(0, 0))
        if design.clusters is not None:
            self.cluster_count = int(design.clusters.max(initial=0)) + 1
            self.clusters = [design.clusters[rows.order] for rows in ranking.classes]
            totals = (self.by_cluster(side, slice(None)) for side in (0, 1))
            squares = [float(total @ total) for total in totals]
        # The effective number of independent rows, or clusters, of each class.
        self.cases = [effective_size(ranking.classes[side].total, float(squares[side])) for side in (0, 1)]

    def squares_above(self, cut: Cut) -> list[Numbers]:
        """Sum each class's squared weights over the flagged rows."""
        return [self.squares_from(side, index) for side, index in enumerate(cut)]

    def squares_from(self, side: int, index: Numbers) -> Numbers:
        return (self._running or self.ranking.classes)[side].above(index)

    def by_cluster(self, side: int, span: slice, progress: Progress = unwatched) -> Floats:
        """Sum each cluster's weight within a span of one class's sorted rows."""
        totals = np.zeros(self.cluster_count)
        first, stop, _ = span.indices(self.ranking.classes[side].size)
        for block in blocks_of(stop - first, CACHE_BLOCK, progress=progress):
            self.add_by_cluster(totals, side, slice(first + block.start, first + block.stop))
        return totals

    def add_by_cluster(self, totals: Floats, side: int, block: slice, values: Numbers = 1.0) -> None:
        """Add the weighted `values` of a block of one class's sorted rows to their clusters."""
        weights, order = self.design.weights, self.ranking.classes[side].order[block]
        np.add.at(totals, self.clusters[side][block], values if weights is None else values * weights[order])

    @cached_property
    def weight_ratios(self) -> tuple[float, float]:
        """What a positive weighs against a negative of the same score, and the reverse; 0 if unknown.

        Each is a lower quartile, so weights that only vary at random give no large ratio.
        """
        if not (self.design.is_weighted and self.ranking.has_both_classes):
            return 0.0, 0.0
        positives, negatives = (rows.scores for rows in self.ranking.classes)
        overlap = (
            positives[: max(positives.searchsorted(negatives[-1], "right"), 1)],
            negatives[min(negatives.searchsorted(positives[0]), len(negatives) - 1) :],
        )
        scores = np.concatenate([own[np.arange(_COMPARED) * len(own) // _COMPARED] for own in overlap])
        ratios = ratio(self._weight_near(0, scores), self._weight_near(1, scores))
        if not len(ratios := ratios[ratios > 0]):
            return 0.0, 0.0
        return float(np.quantile(ratios, 0.25)), float(np.quantile(1 / ratios, 0.25))

    def _weight_near(self, side: int, scores: Floats) -> Floats:
        """The weight of one class's row at each score: else the next positive up, or negative down."""
        rows = self.ranking.classes[side]
        near = rows.scores.searchsorted(scores, "right") - 1 if side else rows.scores.searchsorted(scores)
        tied = rows.scores.take(near, mode="clip")
        start, stop = rows.scores.searchsorted(tied), rows.scores.searchsorted(tied, "right")
        squares = self.squares_from(side, start) - self.squares_from(side, stop)
        return ratio(squares, rows.above(start) - rows.above(stop))

    @property
    def fewest_cases(self) -> float:
        """The number of independent cases in the smaller of the classes that have rows."""
        return min((cases for cases in self.cases if cases), default=0.0)

    @property
    def row_cases(self) -> list[float]:
        """The number of independent cases that each class would have if there were no clusters."""
        classes = zip(self.ranking.classes, self.squares, strict=True)
        return [effective_size(rows.total, float(squares)) for rows, squares in classes]

    @property
    def caveat(self) -> Message | None:
        """Why methods that assume a large sample are in doubt here."""
        if self.fewest_cases >= FEW_CASES - 1e-6:
            return None
        if self.clusters:
            return FEW_CLUSTERS
        return UNEVEN_WEIGHTS if self.has_uneven_weights and min(self._row_counts) >= FEW_CASES else FEW_ROWS

    @property
    def grave_caveat(self) -> Message | None:
        """Why even the methods that are made for small samples are in doubt here."""
        is_plain = not (self.clusters or self.has_uneven_weights)
        return None if is_plain and self.fewest_cases >= _VERY_FEW_CASES - 1e-6 else self.caveat

    @property
    def has_uneven_weights(self) -> bool:
        """Whether the weights leave a class with few independent cases, and fewer than it has rows."""
        if self.clusters or not self.design.is_weighted:
            return False
        sizes = zip(self.cases, self._row_counts, strict=True)
        return any(0 < cases < min(rows, FEW_CASES) - 1e-6 for cases, rows in sizes)

    @cached_property
    def _row_counts(self) -> list[float]:
        counts = self.design.counts
        return [rows.size if counts is None else counts[rows.order].sum() for rows in self.ranking.classes]
