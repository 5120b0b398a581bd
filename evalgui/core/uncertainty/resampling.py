"""Bootstrap samples as running totals at chosen cuts. Nothing is sorted again.

Each row, or cluster, is drawn a Poisson(1) number of times. The draws of the rows between two cuts
then add up to one Poisson number, so independent rows cost one draw a bin however many they are.
"""

from __future__ import annotations  # naming np.random at import would load it on every start

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import Floats, Integers, Numbers, ratio
from evalgui.core.counts import CELLS, Cell, Costs, Counts
from evalgui.core.ranking import Cut, Ranking
from evalgui.core.uncertainty.sample import Sample
from evalgui.core.uncertainty.whole_draws import Plan, Price, draw_counted, resampled_sums
from evalgui.progress import Progress

# Past this many positives, neighbours share a bin. The estimate still comes from all rows.
MOST_STEPS = 1024


class Resamples(NamedTuple):
    """The weight flagged in each sample at each cut, from flagging nothing to all, in the file's own mix."""

    tp: Floats
    fp: Floats
    costs: tuple[Floats, Floats] | None = None  # each class's, where a cost is a column
    amounts: Resamples | None = None  # the money flagged

    def rates(self) -> tuple[Floats, Floats]:
        """Give each sample's recall and false positive rate at each cut."""
        return ratio(self.tp, self.tp[:, -1:]), ratio(self.fp, self.fp[:, -1:])

    def scales(self, prevalence: float | None, total: float) -> tuple[Numbers, Numbers]:
        """Give each class's factor that brings a sample to the file's `total`, and to any prevalence."""
        positives, negatives = self.tp[:, -1:], self.fp[:, -1:]
        if prevalence:
            return ratio(prevalence * total, positives), ratio((1 - prevalence) * total, negatives)
        return (ratio(total, positives + negatives),) * 2

    def counts(self, prevalence: float | None, total: float, costs: Costs | None = None) -> Counts:
        up, down = self.scales(prevalence, total)
        counts = self._scaled(up, down)
        if self.amounts:
            counts = replace(counts, amounts=self.amounts._scaled(up, down))
        if self.costs:
            return replace(counts, cost=self.costs[0] * up + self.costs[1] * down)
        return replace(counts, cost=sum(costs.get(c, 0.0) * counts[c] for c in CELLS)) if costs else counts

    def _scaled(self, up: Numbers, down: Numbers) -> Counts:
        tp, fp = self.tp * up, self.fp * down
        return Counts(tp, fp, tp[:, -1:] - tp, fp[:, -1:] - fp)


def cuts_at(ranking: Ranking, levels: Floats) -> Cut:
    """The cuts of ascending `levels`, strictest first, between flagging nothing and flagging all."""
    inner = zip(ranking.classes, ranking.cut(levels[::-1]), strict=True)
    return Cut(*(np.concatenate([[rows.size], cuts, [0]]) for rows, cuts in inner))


def spread_scores(scores: Floats, most: int) -> Floats:
    """The distinct ones of sorted `scores`; where they are many, even steps and finer ones at both ends."""
    if len(scores) <= most:
        return np.unique(scores)
    ends = np.geomspace(1, len(scores), most // 8).astype(np.int64)
    steps = np.linspace(0, len(scores) - 1, most - 2 * len(ends)).astype(np.int64)
    picked = np.unique(scores[np.concatenate([steps, ends - 1, len(scores) - ends])])
    changes = scores[1:] != scores[:-1]
    return np.append(scores[:1], scores[1:][changes]) if np.count_nonzero(changes) < most else picked


def tie_levels(scores: Floats, most: int) -> Floats:
    """Give levels that put the rows at each of up to `most` of the sorted `scores` in a bin of their own."""
    picked = spread_scores(scores, most)
    with np.errstate(over="ignore", under="ignore"):
        return np.unique(np.concatenate([picked, np.nextafter(picked, np.inf)]))


def curve_cuts(ranking: Ranking) -> Cut:
    """Cut a bin for each score of a positive, and one for the negatives between two of them."""
    return cuts_at(ranking, tie_levels(ranking.positives.scores, MOST_STEPS))


def as_one_sample(ranking: Ranking, cuts: Cut) -> Resamples:
    """Give the file's own totals at the cuts, in the shape of a single resample."""
    return Resamples(*(rows.above(cut)[None] for rows, cut in zip(ranking.classes, cuts, strict=True)))


def _running(bins: Numbers, filled: Integers, width: int) -> Floats:
    """Totals at each of `width` cuts, from the `bins` that follow the cuts numbered `filled`."""
    totals = np.zeros((len(bins), len(filled) + 1))
    np.cumsum(bins, axis=1, out=totals[:, 1:])
    return totals.take(filled.searchsorted(np.arange(width)), axis=1)


class _Bins:
    """One class's independent rows between cuts. Rows of unequal weight keep their mean and variance."""

    def __init__(self, totals: Floats, squares: Floats) -> None:
        self._width = len(totals)
        totals, squares = np.diff(totals), np.diff(squares)
        self._filled = np.flatnonzero(totals > 0)
        self._totals, squares = totals[self._filled], squares[self._filled]
        self._sizes = np.maximum(self._totals**2 / np.where(squares > 0, squares, np.inf), 1).round(6)

    def draw(self, random: np.random.Generator, samples: int, left_out: bool) -> list[Floats]:
        sizes = self._sizes.round() if left_out else self._sizes
        draws = draw_counted(random, sizes, samples, left_out)
        return [_running(drawn * (self._totals / sizes), self._filled, self._width) for drawn in draws]


def resample_whole(
    sample: Sample,
    cuts: Cut,
    plan: Plan,
    progress: Progress,
    costs: Costs | None = None,
    amounts: Floats | None = None,
) -> Iterator[list[Resamples]]:
    """As `resample`, drawing whole rows or clusters: rankings of the same rows get the same samples."""
    ranking, width = sample.ranking, len(cuts.positives)
    filled = [np.flatnonzero(cut[:-1] > cut[1:]) for cut in cuts]
    split, bins = len(filled[0]), np.empty(ranking.size, np.int16)
    for rows, cut, steps, first in zip(ranking.classes, cuts, filled, (0, split), strict=True):
        numbers = np.arange(len(steps), dtype=np.int16) + first
        bins[rows.order] = numbers.repeat(-np.diff(cut)[steps])[::-1]

    def price(cells: tuple[Cell, ...]) -> Price:
        both = [np.broadcast_to((costs or {}).get(cell, 0.0), ranking.size) for cell in cells]
        return lambda block: np.where(bins[block] < split, both[0][block], both[1][block])

    def running_totals(sums: Floats) -> Resamples:
        positives, negatives = (
            [_running(layer, steps, width) for layer in layers]
            for layers, steps in zip(np.split(sums, [split], axis=2), filled, strict=True)
        )
        money = None if amounts is None else Resamples(positives.pop(), negatives.pop())
        if not costs:
            return Resamples(positives[0], negatives[0], None, money)
        spent = [flagged + passed[:, -1:] - passed for _, flagged, passed in (positives, negatives)]
        return Resamples(positives[0], negatives[0], (spent[0], spent[1]), money)

    prices = [price(CELLS[:2]), price(CELLS[2:])] if costs else []
    prices += [] if amounts is None else [amounts.__getitem__]
    for batch in resampled_sums(sample.design, bins, split + len(filled[1]), plan, progress, prices):
        yield [running_totals(sums) for sums in batch]


def resample(
    sample: Sample,
    cuts: Cut,
    plan: Plan,
    progress: Progress,
    costs: Costs | None = None,
    amounts: Floats | None = None,
) -> Iterator[list[Resamples]]:
    """Yield batches of samples and, if the plan asks for them, of the rows that each left out."""
    ranking, random = sample.ranking, np.random.default_rng(plan.seed)
    by_row = costs if any(isinstance(cost, np.ndarray) for cost in (costs or {}).values()) else None
    if sample.clusters or by_row or amounts is not None:
        yield from resample_whole(sample, cuts, plan, progress, by_row, amounts)
        return
    seen, squares = as_one_sample(ranking, cuts), sample.squares_above(cuts)
    classes = _Bins(seen.tp[0], squares[0]), _Bins(seen.fp[0], squares[1])
    for samples in plan.batches(len(cuts.positives), progress):
        positives, negatives = (bins.draw(random, samples, plan.left_out) for bins in classes)
        yield [Resamples(tp, fp) for tp, fp in zip(positives, negatives, strict=True)]
