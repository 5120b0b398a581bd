"""The four cells of every segment at a threshold, in one pass over the rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from evalgui.analysis.subsets.partition import Members
from evalgui.analysis.target import Target
from evalgui.core.arrays import Floats, Integers, Numbers, blocks_of, ratio
from evalgui.core.counts import CELLS, Counts
from evalgui.core.uncertainty.cell_sums import CellSums, cell_numbers
from evalgui.predictions.segments.grouping import Segments, count_codes
from evalgui.progress import Progress, in_stages


@dataclass(frozen=True, eq=False)
class SegmentCells:
    cells: CellSums  # in the file's own mix
    scale: tuple[float, float]  # what a prevalence multiplies the positives and the negatives by
    cost: float
    amounts: Counts | None = None  # after any rescaling, as the cost is
    unlabelled: tuple[Numbers, float] = field(default=(0.0, 0.0), kw_only=True)  # as in `Counts`

    @property
    def counts(self) -> Counts:
        (tp, fp, fn, tn), (up, down) = self.cells.totals, self.scale
        return Counts(
            tp * up, fp * down, fn * up, tn * down, self.cost, self.amounts, unlabelled=self.unlabelled
        )

    @property
    def rescaled(self) -> CellSums:
        """The cells with the prevalence as a weight, since a segment's mix is estimated and not given."""
        cells, scale = self.cells, np.tile(self.scale, 2)
        products = cells.products and (cells.products * np.outer(scale, scale)).tolist()
        totals, squares = (cells.totals * scale).tolist(), (cells.squares * scale**2).tolist()
        (positive, negative), factor = cells.weight_ratios, float(ratio(*self.scale))
        return CellSums(totals, squares, products, True, (positive * factor, float(ratio(negative, factor))))


def count_segments(
    target: Target, threshold: float, codes: Integers, size: int, progress: Progress
) -> Iterator[SegmentCells]:
    subject, design = target.subject, target.subject.design
    actual, scores = subject.actual, subject.scores
    totals, squares, costs, amounts = np.zeros((4, 4 * size))
    by_cluster = _ClusterCells(codes, design.clusters) if design.clusters is not None else None
    for block in blocks_of(len(codes), progress=progress):
        cell = cell_numbers(actual[block], target.ranking.flags(scores[block], threshold))
        places = 4 * codes[block].astype(np.intp) + cell
        weights = None if design.weights is None else design.weights[block]
        totals += np.bincount(places, weights, 4 * size)
        if design.is_weighted:
            squares += np.bincount(places, design.squares(block), 4 * size)
        if target.costs:
            prices = (target.costs.get(name, 0.0) for name in CELLS)
            paid = np.choose(cell, [one[block] if isinstance(one, np.ndarray) else one for one in prices])
            costs += np.bincount(places, paid if weights is None else paid * weights, 4 * size)
        if target.amounts is not None:
            money = target.amounts[block]
            amounts += np.bincount(places, money if weights is None else money * weights, 4 * size)
        if by_cluster:
            by_cluster.add(block, cell, weights)
    scale = target.ranking.scale
    sums = totals.reshape(size, 4).tolist()
    squared = (squares if design.is_weighted else totals).reshape(size, 4).tolist()
    paid_in = (costs.reshape(size, 4) @ np.tile(scale, 2)).tolist() if target.costs else [math.nan] * size
    products = by_cluster.products(size).tolist() if by_cluster else [None] * size
    ratios = subject.sample.weight_ratios if design.is_weighted else (0.0, 0.0)
    held = (amounts.reshape(size, 4) * np.tile(scale, 2)).tolist()
    for own, square, cost, product, four in zip(sums, squared, paid_in, products, held, strict=True):
        cells = CellSums(own, square, product, design.is_weighted, ratios)
        yield SegmentCells(cells, scale, cost, None if target.amounts is None else Counts(*four))


def count_sharing(
    target: Target, threshold: float, members: Members, progress: Progress
) -> Iterator[SegmentCells]:
    """Segments that share rows are counted one at a time, each as one half of a split in two."""
    for segment, part in in_stages(range(len(members.sizes)), progress):
        is_outside = np.ones(len(members.codes), np.uint8)
        is_outside[members[segment]] = 0
        yield next(count_segments(target, threshold, is_outside, 2, part))


def with_unlabelled(
    counted: Iterator[SegmentCells], target: Target, threshold: float, segments: Segments
) -> Iterator[SegmentCells]:
    """Add each segment's rows with no label, which its approval rate counts."""
    rows, size = target.subject.predictions.unlabelled, len(segments.names) + 1
    assert rows is not None
    codes, passes = segments.of(rows), ~target.ranking.flags(target.subject.on(rows).scores, threshold)
    passed = count_codes(codes[passes], size, None if rows.weights is None else rows.weights[passes])
    totals = count_codes(codes, size, rows.weights)
    for index, cells in enumerate(counted):
        yield replace(cells, unlabelled=(float(passed[index]), float(totals[index])))


class _ClusterCells:
    """The cells of each cluster within each segment."""

    def __init__(self, codes: Integers, clusters: Integers) -> None:
        self._codes, self._clusters, self._width = codes, clusters, int(clusters.max(initial=0)) + 1
        keys = [np.unique(self._keys_of(block)) for block in blocks_of(len(codes))]
        self._keys = np.unique(np.concatenate(keys)) if keys else np.empty(0, np.int64)
        self._totals = np.zeros(4 * len(self._keys))

    def _keys_of(self, block: slice) -> Integers:
        return self._codes[block].astype(np.int64) * self._width + self._clusters[block]

    def add(self, block: slice, cell: Integers, weights: Floats | None) -> None:
        places = 4 * self._keys.searchsorted(self._keys_of(block)) + cell
        np.add.at(self._totals, places, 1.0 if weights is None else weights)

    def products(self, size: int) -> Floats:
        """(segments, 4, 4): over a segment's clusters, the summed products of their totals in two cells."""
        cells, segments = self._totals.reshape(-1, 4).T, self._keys // self._width
        sums = [[np.bincount(segments, a * b, size) for b in cells] for a in cells]
        return np.array(sums, float).transpose(2, 0, 1)
