"""The four cells at a threshold, with the sums of squares that their variances come from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from evalgui.core.arrays import Booleans, Floats, Integers
from evalgui.core.ranking import Cut
from evalgui.core.uncertainty.sample import Design, Sample, effective_size
from evalgui.progress import Progress, stage, unwatched

TP, FP, FN, TN = range(4)


@dataclass(frozen=True)
class CellSums:
    """The sums that intervals need, in the order tp, fp, fn, tn, and before any prevalence."""

    totals: Sequence[float]
    squares: Sequence[float]  # of the rows' weights
    products: Sequence[Sequence[float]] | None = None  # of each cluster's totals in two cells, summed
    is_weighted: bool = False
    weight_ratios: tuple[float, float] = (0.0, 0.0)  # those of the `Sample`

    def covariance(self, first: dict[int, float], second: dict[int, float]) -> float:
        """Give the covariance of two sums of cells, each given as its coefficients."""
        if self.products is None:
            return sum(value * second.get(cell, 0) * self.squares[cell] for cell, value in first.items())
        products = self.products
        return sum(a * b * products[i][j] for i, a in first.items() for j, b in second.items())

    def cases(self, *cells: int) -> float:
        """The effective number of independent rows, or clusters, in these cells."""
        if self.products is None and len(cells) == 1:
            return effective_size(self.totals[cells[0]], self.squares[cells[0]])
        ones = dict.fromkeys(cells, 1.0)
        return effective_size(sum(self.totals[cell] for cell in cells), self.covariance(ones, ones))

    @property
    def is_even(self) -> bool:
        """Whether a row weighs the same in every cell."""
        means = [square / total for square, total in zip(self.squares, self.totals, strict=True) if total > 0]
        return max(means, default=0) <= min(means, default=0) * (1 + 1e-6)


def cells_at(sample: Sample, threshold: float, progress: Progress = unwatched) -> CellSums:
    """Sum the cells at a threshold. It takes two binary searches, or with clusters a pass over the rows."""
    cut = sample.ranking.cut_at(threshold)
    products = None
    if sample.clusters:
        spans = [*(slice(index, None) for index in cut), *map(slice, cut)]
        sums = [
            sample.by_cluster(cell % 2, span, stage(progress, cell / 4, (cell + 1) / 4))
            for cell, span in enumerate(spans)
        ]
        products = [[float(a @ b) for b in sums] for a in sums]
    return _with_products(sample, cut, products)


def _with_products(sample: Sample, cut: Cut, products: list[list[float]] | None) -> CellSums:
    counts = sample.ranking.counts_at(cut)
    flagged, whole = sample.squares_above(cut), sample.squares
    squares = [*flagged, whole[0] - flagged[0], whole[1] - flagged[1]]
    totals = [float(total) for total in (counts.tp, counts.fp, counts.fn, counts.tn)]
    return CellSums(totals, [*map(float, squares)], products, sample.design.is_weighted, sample.weight_ratios)


def cells_along(sample: Sample, levels: Floats, progress: Progress = unwatched) -> Iterator[CellSums]:
    """Sum the cells at each of some ascending levels. Clusters take one pass over the rows for all."""
    ranking = sample.ranking
    if not sample.clusters:
        yield from (cells_at(sample, ranking.turn(level)) for level in levels)
        return
    sums = np.zeros((4, sample.cluster_count))
    sums[:2] = [sample.by_cluster(side, slice(None)) for side in (0, 1)]
    whole, passed = sums[:2].copy(), (0, 0)
    for index, level in enumerate(levels):
        progress(index / len(levels))
        cut = ranking.cut(level)
        for side in (0, 1):
            sample.add_by_cluster(sums[FN + side], side, slice(passed[side], cut[side]))
        np.subtract(whole, sums[2:], out=sums[:2])
        for side in (0, 1):  # what is left by rounding is no case
            sums[side] *= sums[side] > 1e-12 * whole[side]
        passed = cut
        yield _with_products(sample, cut, (sums @ sums.T).tolist())


def cells_between(
    sample: Sample, spans: Sequence[tuple[Cut, Cut]], progress: Progress = unwatched
) -> Iterator[CellSums]:
    """Sum the cells of rules that each flag only the rows from one cut up to another."""
    classes = sample.ranking.classes
    by_cluster = [sample.by_cluster(side, slice(None)) for side in (0, 1) if sample.clusters]
    for index, (start, stop) in enumerate(spans):
        progress(index / len(spans))
        parts = [slice(first, last) for first, last in zip(start, stop, strict=True)]
        inside = [rows.above(s.start) - rows.above(s.stop) for rows, s in zip(classes, parts, strict=True)]
        squared = np.subtract(sample.squares_above(start), sample.squares_above(stop))
        products = None
        if by_cluster:
            sums = [sample.by_cluster(side, part) for side, part in enumerate(parts)]
            sums += [whole - part for whole, part in zip(by_cluster, sums, strict=True)]
            products = [[float(a @ b) for b in sums] for a in sums]
        totals = [*map(float, inside), *np.subtract([rows.total for rows in classes], inside).tolist()]
        squares = [*squared.tolist(), *np.subtract(sample.squares, squared).tolist()]
        yield CellSums(totals, squares, products, sample.design.is_weighted, sample.weight_ratios)


def cell_numbers(actual: Booleans, flagged: Booleans) -> Integers:
    return np.int8(2) * ~flagged + ~actual


def cells_of(actual: Booleans, flagged: Booleans, design: Design) -> CellSums:
    """Sum the cells of a decision that no threshold makes, such as the class with the highest score."""
    cell = cell_numbers(actual, flagged)
    totals = squares = np.bincount(cell, design.weights, 4).astype(float)
    if design.is_weighted:
        squares = np.bincount(cell, design.squares(slice(None)), 4).astype(float)
    products = None
    if design.clusters is not None:
        size = 4 * (int(design.clusters.max(initial=0)) + 1)
        table = np.bincount(4 * design.clusters.astype(np.int64) + cell, design.weights, size).reshape(-1, 4)
        products = (table.T @ table.astype(float)).tolist()
    return CellSums(totals.tolist(), squares.tolist(), products, design.is_weighted)
