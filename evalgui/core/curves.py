"""The points at which curves are drawn. Reported areas never come from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evalgui.core.areas import placements, precision_at
from evalgui.core.arrays import Floats, Numbers
from evalgui.core.bounds import corner_values
from evalgui.core.metrics import Metric, Parameters
from evalgui.core.ranking import Cut, Ranking

Span = tuple[float, float]
View = tuple[Span, Span]
WHOLE: View = ((0.0, 1.0), (0.0, 1.0))
Polyline = tuple[Floats, Floats]

_DETAIL = 700  # points across a view: about one a pixel
_AVERAGE_BINS = 1000
_ROOM_FOR_ZERO = 0.7  # in powers of ten


@dataclass(frozen=True)
class LogScale:
    """Places values on an axis: by their logarithm from `floor` up, and evenly below, so that 0 is at 0."""

    floor: float

    def place(self, value: Numbers) -> Numbers:
        times = value / self.floor
        return np.log10(np.maximum(times, 1)) + _ROOM_FOR_ZERO * np.minimum(times, 1)

    def value(self, place: Numbers) -> Numbers:
        powers = np.clip(place - _ROOM_FOR_ZERO, 0, 100)
        return self.floor * 10**powers * np.minimum(place / _ROOM_FOR_ZERO, 1)


def log_fpr_scale(ranking: Ranking) -> LogScale:
    """Return a scale that reaches down to the rate of the first false positive. Needs negatives."""
    negatives = ranking.negatives
    first = float(negatives.above(negatives.size - 1) / negatives.total)
    return LogScale(min(max(first, 1e-7), 0.01))


@dataclass(frozen=True, eq=False)
class Curve:
    """Candidate thresholds from flagging nothing to flagging all, and two metrics at each."""

    thresholds: Floats
    x: Floats
    y: Floats

    def steps(self) -> Polyline:
        """Trace steps that hold each point's height back to the previous x, as average precision does."""
        y = self.y[1:]
        x = np.column_stack([self.x[:-1], self.x[1:]])[~np.isnan(y)]
        return x.ravel(), y[~np.isnan(y)].repeat(2)


def trace(
    ranking: Ranking,
    x: Metric,
    y: Metric,
    view: View = WHOLE,
    detail: int = _DETAIL,
    log: LogScale | None = None,
) -> Curve:
    """Enough candidates that no part of the true curve in `view` strays more than 1/`detail` of it.

    A stretch is halved until the box that bounds it is that small or out of view, so ends and
    extremes survive however unevenly the points are spread. With `log`, there are also enough points to
    draw x on that scale.
    """
    found = [ranking.spaced_levels(max(ranking.size // 64, 1))]
    low, high = found[0][:-1], found[0][1:]
    while len(low):
        first, last = ranking.cut_above(low), ranking.cut(high)
        outer = ranking.cut(low)
        visible, large = np.ones(len(low), bool), np.zeros(len(low), bool)
        for metric, (start, stop) in zip((x, y), view, strict=True):
            corners = corner_values(ranking, metric, Parameters(), outer, last)
            least, greatest = np.fmin.reduce(corners), np.fmax.reduce(corners)
            visible &= (greatest >= start) & (least <= stop)
            large |= greatest - least > (stop - start) / detail
            if log and metric is x:
                width = log.place(stop) - log.place(start)
                large |= log.place(greatest) - log.place(least) > 2 * width / detail
        split = visible & large & (sum(last) > sum(first))
        middle = _middle_levels(ranking, Cut(*(c[split] for c in first)), Cut(*(c[split] for c in last)))
        found.append(middle)
        low = np.column_stack([low[split], middle]).ravel()
        high = np.column_stack([middle, high[split]]).ravel()
    levels = np.sort(np.concatenate(found))[::-1]
    counts = ranking.counts_at(ranking.cut(levels))
    return Curve(ranking.turn(levels), x(counts), y(counts))


def _middle_levels(ranking: Ranking, first: Cut, last: Cut) -> Floats:
    """The median score of whichever class has more rows in each stretch."""
    by_positives = last.positives - first.positives > last.negatives - first.negatives
    middle = np.empty(len(by_positives))
    for side, chosen in enumerate((by_positives, ~by_positives)):
        middle[chosen] = ranking.classes[side].scores[(first[side][chosen] + last[side][chosen]) // 2]
    return middle


def exact_outlines(ranking: Ranking) -> tuple[Polyline, Polyline]:
    """Every corner of the ROC curve, and of the stepped PR curve. Needs positives."""
    placed = placements(ranking, 0, ranking.positives.size)

    distinct = np.append(True, ranking.positives.scores[1:] != ranking.positives.scores[:-1])
    recall = placed.tp[distinct][::-1] / ranking.positives.total
    rise = np.column_stack([np.append(0, recall[:-1]), recall]).ravel()
    run = np.column_stack([placed.fp_above[distinct][::-1], placed.fp[distinct][::-1]]).ravel()
    fpr = np.concatenate([[0], run / (ranking.negatives.total or np.nan), [1]])
    precision = precision_at(ranking, placed)[distinct][::-1].repeat(2)
    return (fpr, np.concatenate([[0], rise, [1]])), (rise, precision)


def area_up_to(line: Polyline, stops: Floats) -> Floats:
    """The exact area under a line whose x never falls, from its start to each of `stops`."""
    x, y = line
    areas = np.append(0, np.cumsum(np.diff(x) * (y[1:] + y[:-1]) / 2))
    before = np.clip(x.searchsorted(stops, "right") - 1, 0, len(x) - 2)
    run, width = stops - x[before], x[before + 1] - x[before]
    climb = (y[before + 1] - y[before]) * np.divide(run, width, out=np.zeros(len(run)), where=width > 0)
    return areas[before] + run * (y[before] + climb / 2)


def mean_curve(lines: Sequence[Polyline], log: LogScale | None = None) -> Polyline:
    """Return the lines' mean height in each of many bins of x, so that its area is the mean of theirs.

    The bins are of equal width, or look so on the scale `log`.
    """
    edges = np.linspace(0, 1, _AVERAGE_BINS + 1)
    if log:
        edges = log.value(edges * log.place(1.0))
    heights = np.diff(sum(area_up_to(line, edges) for line in lines)) / np.diff(edges) / len(lines)
    x = np.concatenate([[0], (edges[1:] + edges[:-1]) / 2, [1]])
    return x, np.pad(heights, 1, mode="edge")
