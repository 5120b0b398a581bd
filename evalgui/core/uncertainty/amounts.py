"""Intervals of sums of a per-row amount, such as a cost from a column, which is often very skewed."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from evalgui.core.arrays import Booleans, Floats, Integers, blocks_of, ratio, weights_or_ones
from evalgui.core.uncertainty import interval
from evalgui.core.uncertainty.distributions import normal_quantile
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.rates import wilson
from evalgui.core.uncertainty.sample import Design
from evalgui.core.uncertainty.whole_draws import Plan, resampled_sums
from evalgui.messages import Message
from evalgui.progress import Progress, stage, unwatched

# Lyapunov's ratio says how far a sum is from normal; it is 1/√n for n equal rows. Coverage falls from here.
_DOMINATED = 0.3
_FEW_ON_A_SIDE = 2  # equal rows that the smaller side of a share is worth
_MOST_SKEW = 0.45  # beyond it Hall's transformation gives a needlessly long side
_LONGEST_REACH = 6  # times z: samples without the few large rows have hardly any spread, and a t without end


def total_interval(
    amounts: Floats,
    design: Design,
    plan: Plan,
    progress: Progress = unwatched,
    mix: tuple[Booleans, float] | None = None,
) -> Interval:
    """Give the interval of the weighted sum of `amounts`, for as many rows as these.

    `amounts` has a value for each input row, and 0 for a row that does not count. With `mix`, the true
    classes and a prevalence, the sum is rescaled to that prevalence.
    """
    found = studentised_interval(*_total_of(amounts, design, mix), design, plan, progress)
    if found.exists and amounts.min() >= 0:
        return found._replace(low=max(found.low, 0.0))
    return found._replace(high=min(found.high, 0.0)) if found.exists and amounts.max() <= 0 else found


def share_interval(
    part: Floats,
    whole: Floats,
    design: Design,
    plan: Plan,
    progress: Progress = unwatched,
    mix: tuple[Booleans, float] | None = None,
) -> Interval:
    """Give the interval of one sum of amounts as a share of another. The arguments are as for a total.

    Samples cannot show a large row that the file lacks on one side, but Wilson's limits allow for it, with
    as many equal rows as the amounts are worth. So the interval takes the outer limits of both.
    """
    (top, moves_top), (bottom, moves_bottom) = _total_of(part, design, mix), _total_of(whole, design, mix)
    if not bottom > 0:
        return interval.UNDEFINED
    value = top / bottom
    found = studentised_interval(value, (moves_top - value * moves_bottom) / bottom, design, plan, progress)
    if whole.min() < 0:  # then it is no share between 0 and 1
        return found
    rows = _effective_rows(whole, design, mix)
    return _with_wilson(found, value, rows, plan.confidence, interval.STUDENTISED_WILSON)


def _with_wilson(found: Interval, value: float, rows: float, confidence: float, method: Message) -> Interval:
    low, high = wilson(min(value, 1.0), rows, normal_quantile(confidence))
    if found.exists:
        low, high = min(low, found.low), max(high, found.high)
    caveat = interval.FEW_DOMINATE if rows * min(value, 1 - value) < _FEW_ON_A_SIDE else None
    return Interval(max(min(low, value), 0.0), min(max(high, value), 1.0), method, caveat)


def closed_share_interval(
    cell: Integers,
    amounts: Floats,
    in_part: Booleans,
    in_whole: Booleans,
    design: Design,
    confidence: float,
    progress: Progress = unwatched,
    prevalence: float | None = None,
) -> Interval:
    """`share_interval` with no samples, and a block of rows at a time, so that it suits a file of any size.

    `cell` has each row's place in `CELLS`, and the two marks say which of those cells each sum takes in.
    """

    def weights(block: slice) -> Floats | float:
        return 1.0 if design.weights is None else design.weights[block]

    sizes, money, has_negative = np.zeros(4), np.zeros(4), False
    for block in blocks_of(len(cell), progress=stage(progress, 0, 0.3)):
        own = cell[block]
        sizes += np.bincount(own, None if design.weights is None else design.weights[block], 4)
        money += np.bincount(own, amounts[block] * weights(block), 4)
        has_negative = has_negative or bool(in_whole[own[amounts[block] < 0]].any())
    scales = np.ones(4) if prevalence is None else np.tile([prevalence, 1 - prevalence], 2) / _by_class(sizes)
    if not (bottom := float(scales * in_whole @ money)) > 0:
        return interval.UNDEFINED
    value = float(scales * in_part @ money) / bottom
    slopes = scales * (in_part - value * in_whole) / bottom
    # A stated prevalence fixes each class's size, so a row moves the share only by its gap from its class.
    means = np.zeros(4) if prevalence is None else _by_class(slopes * money) / _by_class(sizes)

    def influence(block: slice) -> Floats:
        return (slopes[cell[block]] * amounts[block] - means[cell[block]]) * weights(block)

    def held(block: slice) -> Floats:
        return (scales * in_whole)[cell[block]] * amounts[block] * weights(block)

    found = _skewed_interval(
        value, _moments(influence, len(cell), design, stage(progress, 0.3, 0.7)), confidence
    )
    if has_negative:  # then it is no share between 0 and 1
        return found
    rows = bottom**2 / float(_moments(held, len(cell), design, stage(progress, 0.7, 1))[0])
    return _with_wilson(found, value, rows, confidence, interval.SKEWED_WILSON)


def _by_class(cells: Floats) -> Floats:
    """For each cell, the sum over its true class."""
    return np.tile(cells[:2] + cells[2:], 2)


def _moments(values: Callable[[slice], Floats], size: int, design: Design, progress: Progress) -> Floats:
    """The sums of the squares, the cubes and the cubes' sizes, over clusters or else over cases."""

    def of(units: Floats, copies: Floats | float = 1.0) -> Floats:
        each, squares = units / copies, units * units / copies
        return np.array([squares.sum(), (squares * each).sum(), (squares * abs(each)).sum()])

    blocks, counts = blocks_of(size, progress=progress), design.counts
    if design.clusters is None:
        parts = (of(values(one), 1.0 if counts is None else np.maximum(counts[one], 1)) for one in blocks)
        return sum(parts, np.zeros(3))
    totals = np.zeros(int(design.clusters.max()) + 1)
    for block in blocks:
        np.add.at(totals, design.clusters[block], values(block))
    return of(totals)


def _skewed_interval(value: float, moments: Floats, confidence: float) -> Interval:
    """Hall's (1992) transformation of t takes out its skew, as the bootstrap-t does by sampling."""
    squares, cubes, sizes = map(float, moments)
    if not (error := math.sqrt(squares)) > 1e-13 * abs(value):
        return interval.NO_SPREAD
    skew, z = min(max(cubes / error**3, -_MOST_SKEW), _MOST_SKEW), normal_quantile(confidence)
    ends = np.array([z, -z]) - skew / 6
    roots = np.cbrt(1 + skew * ends)
    most, least = (3 * ends / (roots**2 + roots + 1)).tolist()
    caveat = interval.FEW_DOMINATE if sizes / error**3 > _DOMINATED else None
    return Interval(value - max(most, 0) * error, value - min(least, 0) * error, interval.SKEWED, caveat)


def _effective_rows(amounts: Floats, design: Design, mix: tuple[Booleans, float] | None) -> float:
    """Kish's number of equal rows, or clusters, that these amounts are worth."""
    weights = weights_or_ones(design.weights, len(amounts))
    held = amounts * weights
    if mix:
        held *= np.where(mix[0], mix[1] / (weights @ mix[0]), (1 - mix[1]) / (weights @ ~mix[0]))
    if design.clusters is not None:
        squares = np.asarray(np.bincount(design.clusters, held), float) ** 2
    else:
        squares = held**2 if design.counts is None else held**2 / np.maximum(design.counts, 1)
    return float(held.sum() ** 2 / squares.sum())


def _total_of(amounts: Floats, design: Design, mix: tuple[Booleans, float] | None) -> tuple[float, Floats]:
    """The weighted sum, and how far each row moves it."""
    weights = weights_or_ones(design.weights, len(amounts))
    parts = [(mix[0], mix[1]), (~mix[0], 1 - mix[1])] if mix else [(slice(None), 1.0)]
    total, value, influence = float(weights.sum()), 0.0, np.empty(len(amounts))
    for rows, share in parts:
        own, own_weights = amounts[rows], weights[rows]
        mean = float(ratio(own @ own_weights, float(own_weights.sum())))
        value += share * total * mean
        influence[rows] = (own - mean) * own_weights * ratio(share * total, float(own_weights.sum()))
    return value, influence


def studentised_interval(
    value: float, influence: Floats, design: Design, plan: Plan, progress: Progress = unwatched
) -> Interval:
    """Give the bootstrap-t interval of any figure, from how far each input row moves it.

    `influence` includes the rows' weights, and sums to 0. For a ratio of two sums it is
    weight × (top − value × bottom) / the weighted sum of bottom.
    """
    if not math.isfinite(value):
        return interval.UNDEFINED
    units, counts = Design(), design.counts
    if design.clusters is not None:
        influence, counts = np.asarray(np.bincount(design.clusters, influence), float), None
    elif counts is not None:
        influence, units = influence / np.maximum(counts, 1), replace(units, weights=counts, counts=counts)
    sizes = abs(influence)
    if not sizes.max(initial=0) > 1e-13 * abs(value) / len(sizes):
        return interval.NO_SPREAD if len(sizes) > 1 else interval.TOO_LITTLE
    spread = sizes * sizes if counts is None else sizes * sizes * counts
    error = math.sqrt(spread.sum())
    layers = [influence.__getitem__, lambda block: influence[block] ** 2]
    batches = resampled_sums(units, np.zeros(len(sizes), np.int8), 1, plan, progress, layers)
    drawn, shift, squares = np.concatenate([sums[..., 0] for (sums,) in batches], axis=1)
    errors = np.sqrt(np.maximum(squares - shift**2 / np.maximum(drawn, 1), 1e-24 * error**2))
    tail, longest = (1 - plan.confidence) / 2, _LONGEST_REACH * normal_quantile(plan.confidence)
    least, most = np.quantile(shift / errors, [tail, 1 - tail], method="weibull").clip(-longest, longest)
    caveat = interval.FEW_DOMINATE if spread @ sizes / error**3 > _DOMINATED else None
    low, high = value - max(float(most), 0) * error, value - min(float(least), 0) * error
    return Interval(low, high, interval.STUDENTISED, caveat)
