"""Bootstrap sums over whole rows or whole clusters, for what one draw a bin cannot give.

The draws depend on the design and the plan alone, so that several calls see the same samples.
"""

from __future__ import annotations  # naming np.random at import would load it on every start

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from evalgui.core.arrays import Floats, Integers, Numbers, blocks_of
from evalgui.core.uncertainty.sample import Design
from evalgui.progress import Progress, in_stages, stage

Price = Callable[[slice], Numbers]  # a value for each row of a block

# More units than this are dealt at random into this many groups, which are then drawn whole. That
# keeps the variance, and adds about as much noise to a limit as 1,000 samples do.
MOST_GROUPS = 2048
_SAMPLES_A_PASS = 1000
_BATCH_VALUES = 1 << 16
_TABLED, _QUANTILES = 16, 1 << 16
_LEFT_OUT = math.exp(-1)
# Mean and variance of the draws of a row beyond its first, given that it is drawn at all.
_EXTRA = 1 / (1 - _LEFT_OUT) - 1
_EXTRA_VARIANCE = (1 + _EXTRA) * (1 - _EXTRA)


@dataclass(frozen=True)
class Plan:
    samples: int
    seed: int = 0
    confidence: float = 0.95
    left_out: bool = False  # whether each batch also sums the rows that its samples did not draw

    def batches(self, width: int, progress: Progress) -> Iterator[int]:
        """How many samples of `width` values to take at a time, so that they stay in the cache."""
        step = max(_BATCH_VALUES // width, 1)
        for done in range(0, self.samples, step):
            progress(done / self.samples)
            yield min(step, self.samples - done)


@cache
def _poisson_table() -> Integers:
    """Poisson(0), Poisson(1) and so on at even quantiles: a look-up is many times as fast as numpy's draw."""
    values, rows = np.arange(4 * _TABLED), []
    for mean in range(_TABLED):
        mass = math.exp(-mean) * np.cumprod(np.append(1, mean / values[1:]))
        edges = (np.cumsum(mass) * _QUANTILES).round().astype(int)
        rows.append(values.astype(np.uint8).repeat(np.diff(edges, prepend=0)))
    return np.array(rows)


def _quantiles(random: np.random.Generator, samples: int, units: int) -> Integers:
    return random.integers(0, _QUANTILES, (samples, units), np.uint16)


def _draw_poisson(random: np.random.Generator, means: Floats, samples: int) -> Numbers:
    is_tabled = (means < _TABLED) & (means % 1 == 0)
    rows = np.where(is_tabled, means, 0).astype(np.intp)
    drawn = _poisson_table().take(rows * _QUANTILES + _quantiles(random, samples, len(means))).astype(float)
    others = np.flatnonzero(~is_tabled)
    drawn[:, others] = random.poisson(means[others], (samples, len(others)))
    return drawn


def draw_counted(random: np.random.Generator, sizes: Numbers, samples: int, left_out: bool) -> list[Numbers]:
    """Count the draws in each set of `sizes` like rows and, if asked, the rows that get none."""
    if not left_out:
        return [_draw_poisson(random, sizes, samples)]
    left = random.binomial(sizes.astype(np.int64), _LEFT_OUT, (samples, len(sizes)))
    scale = _EXTRA_VARIANCE / _EXTRA - 1
    # The repeats of the rows that are drawn, with their exact mean and variance.
    repeats = random.poisson(random.gamma((sizes - left) * _EXTRA / scale, scale))
    return [sizes - left + repeats, left]


def resampled_sums(
    design: Design, bins: Integers, width: int, plan: Plan, progress: Progress, prices: Sequence[Price] = ()
) -> Iterator[list[Floats]]:
    """Batches of (layers, samples, width): each bin's weight, then its weighted sum of each price.

    `bins` holds each input row's bin. With `plan.left_out`, the same follows for the rows not drawn.
    """
    if design.part_of:
        assert not prices
        whole, places = design.part_of
        all_bins = np.full(len(places), width, bins.dtype)  # the other rows go into a further bin
        all_bins[places] = bins
        for batch in resampled_sums(whole, all_bins, width + 1, plan, progress):
            yield [sums[..., :width] for sums in batch]
        return
    random, layers, left_out = np.random.default_rng(plan.seed), 1 + len(prices), plan.left_out

    def add(table: Floats, block: slice, groups: Integers, weights: Numbers) -> None:
        cells = groups.astype(np.intp) * width + bins[block]
        np.add.at(table[0].ravel(), cells, weights)
        for layer, price in zip(table[1:], prices, strict=True):
            np.add.at(layer.ravel(), cells, weights * price(block))

    passes = [min(_SAMPLES_A_PASS, plan.samples - done) for done in range(0, plan.samples, _SAMPLES_A_PASS)]
    if design.counts is not None and design.clusters is None:
        # A counted row is many rows, each drawn on its own, so it cannot go whole into a group.
        assert design.weights is not None
        for samples, part in in_stages(passes, progress):
            sums = np.zeros((1 + left_out, layers, samples, width))
            for block in blocks_of(len(bins), 256, progress=part):
                counts = design.counts[block]
                table = np.zeros((layers, len(counts), width))
                add(table, block, np.arange(len(counts)), design.weights[block] / np.maximum(counts, 1))
                for total, drawn in zip(sums, draw_counted(random, counts, samples, left_out), strict=True):
                    total += drawn.astype(float) @ table
            yield list(sums)
        return
    units = len(bins) if design.clusters is None else int(design.clusters.max(initial=0)) + 1
    group_of = random.integers(0, MOST_GROUPS, units, np.uint16) if units > MOST_GROUPS else np.arange(units)
    table = np.zeros((layers, min(units, MOST_GROUPS), width))
    for block in blocks_of(len(bins), progress=stage(progress, 0, 0.5)):
        groups = group_of[block if design.clusters is None else design.clusters[block]]
        add(table, block, groups, 1.0 if design.weights is None else design.weights[block])
    for samples in plan.batches(256, stage(progress, 0.5, 1)):
        drawn = _poisson_table()[1].take(_quantiles(random, samples, table.shape[1]))
        yield [times.astype(float) @ table for times in ([drawn, drawn == 0] if left_out else [drawn])]
