"""One share in each of several groups of rows, and the interval of the ratio of two shares."""

import math
from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import Booleans, Floats, Integers, blocks_of, ratio, weights_or_ones
from evalgui.core.metrics import Parameters
from evalgui.core.uncertainty.cell_sums import FN, TP, CellSums
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.rates import RateIntervals
from evalgui.core.uncertainty.sample import Design


class GroupShare(NamedTuple):
    """A share with the sums behind it. The rows that it counts stand as `tp`, and the others as `fn`."""

    cells: CellSums

    @property
    def counted(self) -> float:
        return self.cells.totals[TP]

    @property
    def others(self) -> float:
        return self.cells.totals[FN]

    @property
    def value(self) -> float:
        return float(ratio(self.counted, self.counted + self.others))

    def interval(self, parameters: Parameters) -> Interval:
        return RateIntervals(self.cells, None, parameters).of("recall")


def group_shares(is_counted: Booleans, groups: Integers, size: int, design: Design) -> list[GroupShare]:
    """Give the share of each group's rows that are counted. The groups are numbered below `size`."""
    totals, squares = np.zeros((2, size, 4))
    for block in blocks_of(len(groups)):
        places = 4 * groups[block].astype(np.intp) + np.int8(FN) * ~is_counted[block]
        weights = None if design.weights is None else design.weights[block]
        totals += np.bincount(places, weights, 4 * size).reshape(size, 4)
        if design.is_weighted:
            squares += np.bincount(places, design.squares(block), 4 * size).reshape(size, 4)
    products = [None] * size if design.clusters is None else _products(is_counted, groups, size, design)
    sums = zip(totals.tolist(), (squares if design.is_weighted else totals).tolist(), products, strict=True)
    return [GroupShare(CellSums(*one, design.is_weighted)) for one in sums]


def _products(is_counted: Booleans, groups: Integers, size: int, design: Design) -> list[list[list[float]]]:
    assert design.clusters is not None
    keys, units = np.unique(design.clusters.astype(np.int64) * size + groups, return_inverse=True)
    weights = 1.0 if design.weights is None else design.weights
    sums = {TP: np.bincount(units, is_counted * weights), FN: np.bincount(units, ~is_counted * weights)}
    products = np.zeros((size, 4, 4))
    for i, first in sums.items():
        for j, second in sums.items():
            products[:, i, j] = np.bincount(keys % size, first * second, size)
    return products.tolist()


def correlations_with(
    reference: int, is_counted: Booleans, groups: Integers, size: int, design: Design
) -> Floats:
    """How each group's share goes with that of the reference, through the clusters that lie in both."""
    if design.clusters is None or not len(groups):
        return np.zeros(size)
    weights = weights_or_ones(design.weights, len(groups))
    shares = ratio(np.bincount(groups, is_counted * weights, size), np.bincount(groups, weights, size))
    keys, units = np.unique(design.clusters.astype(np.int64) * size + groups, return_inverse=True)
    residuals = np.bincount(units, (is_counted - np.nan_to_num(shares)[groups]) * weights)
    cluster, group = np.divmod(keys, size)
    of_reference = np.bincount(cluster, residuals * (group == reference))
    spreads = np.sqrt(np.bincount(group, residuals**2, size))
    together = np.bincount(group, residuals * of_reference[cluster], size)
    return np.clip(np.nan_to_num(ratio(together, spreads * spreads[reference])), -1, 1)


def ratio_limits(
    top: float, of_top: Interval, bottom: float, of_bottom: Interval, correlation: float = 0.0
) -> tuple[float, float]:
    """Combine the limits of two shares into those of their ratio, by Donner and Zou's MOVER-R.

    It needs no logarithm, so a share may be 0. The upper limit is infinite where `bottom` is.
    """
    inverse = _lower_limit(bottom, of_bottom.low, top, of_top.high, correlation)
    low = _lower_limit(top, of_top.low, bottom, of_bottom.high, correlation)
    return low, 1 / inverse if inverse else math.inf


def _lower_limit(top: float, low: float, bottom: float, high: float, correlation: float) -> float:
    """Give the smaller root of Fieller's quadratic."""
    constant = max(low * (2 * top - low), 0.0)
    # Limits that say little must not seem to cancel each other through their correlation.
    middle = max(top * bottom - correlation * (top - low) * (high - bottom), 0.0)
    divisor = middle + math.sqrt(max(middle**2 - constant * high * (2 * bottom - high), 0.0))
    return constant / divisor if divisor > 0 else 0.0
