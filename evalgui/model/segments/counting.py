"""The four cells of every segment at a threshold, in one pass over the rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evalgui.core.arrays import Floats, Integers, blocks_of
from evalgui.core.counts import CELLS, Counts
from evalgui.core.uncertainty.cells import Cells
from evalgui.model.target import Target
from evalgui.progress import Progress


@dataclass(frozen=True, eq=False)
class Counted:
    counts: Counts
    cells: Cells  # rescaled like the counts: within a segment the mix is estimated, not given


def count_segments(
    target: Target, threshold: float, codes: Integers, size: int, progress: Progress
) -> Iterator[Counted]:
    subject, design = target.subject, target.subject.design
    actual, scores = subject.actual, subject.scores
    flags = np.less_equal if subject.lower_is_positive else np.greater_equal
    totals, squares, costs = np.zeros((3, 4 * size))
    pairs = _Pairs(codes, design.clusters) if design.clusters is not None else None
    for block in blocks_of(len(codes)):
        progress(block.start / len(codes))
        cell = 2 * (~flags(scores[block], threshold)).view(np.uint8) + (~actual[block]).view(np.uint8)
        places = 4 * codes[block].astype(np.intp) + cell
        weights = None if design.weights is None else design.weights[block]
        totals += np.bincount(places, weights, 4 * size)
        if design.is_weighted:
            squares += np.bincount(places, design.squares(block), 4 * size)
        if target.costs:
            prices = (target.costs.get(name, 0.0) for name in CELLS)
            paid = np.choose(
                cell, [price[block] if isinstance(price, np.ndarray) else price for price in prices]
            )
            costs += np.bincount(places, paid if weights is None else paid * weights, 4 * size)
        if pairs:
            pairs.add(block, cell, weights)
    scale = np.tile(target.ranking.scale, 2)
    sums = (totals.reshape(size, 4) * scale).tolist()
    squared = ((squares if design.is_weighted else totals).reshape(size, 4) * scale**2).tolist()
    paid_in = (costs.reshape(size, 4) @ scale).tolist() if target.costs else [math.nan] * size
    products = (pairs.products(size) * np.outer(scale, scale)).tolist() if pairs else [None] * size
    is_weighted = design.is_weighted or target.is_rescaled
    for own, square, cost, product in zip(sums, squared, paid_in, products, strict=True):
        yield Counted(Counts(*own, cost=cost), Cells(own, square, product, is_weighted))  # type: ignore[misc]


class _Pairs:
    """The cells of each cluster within each segment."""

    def __init__(self, codes: Integers, clusters: Integers) -> None:
        self._codes, self._clusters, self._width = codes, clusters, int(clusters.max()) + 1
        self._keys = np.unique(
            np.concatenate([np.unique(self._keys_of(block)) for block in blocks_of(len(codes))])
        )
        self._totals = np.zeros(4 * len(self._keys))

    def _keys_of(self, block: slice) -> Integers:
        return self._codes[block].astype(np.int64) * self._width + self._clusters[block]

    def add(self, block: slice, cell: Integers, weights: Floats | None) -> None:
        places = 4 * self._keys.searchsorted(self._keys_of(block)) + cell
        np.add.at(self._totals, places, 1.0 if weights is None else weights)

    def products(self, size: int) -> Floats:
        """(segments, 4, 4): over a segment's clusters, the summed products of their totals in two cells."""
        cells, segments = self._totals.reshape(-1, 4).T, self._keys // self._width
        return np.array(
            [[np.bincount(segments, a * b, size) for b in cells] for a in cells], float
        ).transpose(2, 0, 1)
