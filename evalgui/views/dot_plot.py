"""A dot for each row's score, group beside group, with the medians and the threshold."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.figure_style import curve_key
from evalgui.analysis.number_text import comparison_parts, count_text
from evalgui.analysis.subject import Subject
from evalgui.core.arrays import Booleans, Floats
from evalgui.core.quantiles import Quantiles
from evalgui.core.score_axis import ScoreAxis, suitable_scale
from evalgui.messages import _
from evalgui.predictions.segments.grouping import segments_of_table
from evalgui.progress import Progress, in_stages, stage, unwatched
from evalgui.views.manuscript.marker_figures import written_for_all_sets
from evalgui.views.plot import Axis, Colour, Figure, LegendEntry, Plot, Series
from evalgui.views.score_plots import score_axis
from evalgui.views.sides import sides_of
from evalgui.views.wording import comparison_text

MOST_DOTS = 300  # in a group
MOST_GROUPS = 8  # with more, the two sides are drawn
_LEVELS = 60  # dots within one such part of the height stand side by side
_SWARM_WIDTH, _MEDIAN_WIDTH = 0.84, 0.6  # of a group's room
_DOTS_ACROSS = 60  # that fit side by side in the whole width
_DIAMETER = 3.6


class _Group(NamedTuple):
    value: str
    name: str
    members: Booleans


@dataclass(frozen=True, eq=False)
class Dots:
    """The slow part of the plot, which no threshold changes."""

    plot: Plot
    axis: ScoreAxis
    score_at: dict[float, float]  # by height, since the axis itself would round them and lose a zero


def can_draw_dots(analysis: Analysis) -> bool:
    """A coarsened tally knows only the ranges that its scores lie in."""
    target = analysis.target
    if target is None or not (target.has_scores and target.subject.predictions.size):
        return False
    return target.subject.predictions.groups_of(target.name) is None


def dots_of(analysis: Analysis, progress: Progress = unwatched) -> Dots:
    """The rows are the file's own, and are not rescaled to any prevalence."""
    subject, wanted = analysis.outcome.target.subject, analysis.choices.figures.dot_axis
    rows, groups = subject.predictions, _groups(analysis, stage(progress, 0, 0.5))
    axis = ScoreAxis(subject.ranking, suitable_scale(subject.ranking) if wanted == "auto" else wanted)
    label = subject.name if rows.task == "multilabel" else next(iter(rows.roles.labels), None)
    swarms, medians, entries, is_thinned = [], [], [], False
    score_at: dict[float, float] = {}
    for (place, group), step in in_stages([*enumerate(groups)], stage(progress, 0.5, 1)):
        step(0)
        members = group.members
        size = int(np.count_nonzero(members) if rows.counts is None else rows.counts[members].sum())
        weights = None if rows.weights is None else rows.weights[members]
        scores, median = spaced_scores(subject.scores[members], weights, min(size, MOST_DOTS))
        is_thinned |= size > MOST_DOTS
        heights, middle = axis.position(scores), float(axis.position(median))
        score_at |= {middle: median, **dict(zip(heights.tolist(), scores.tolist(), strict=True))}
        colour: Colour = "positive" if subject.actual[members.argmax()] else "negative"
        across = place + _spread(heights, len(groups))
        swarms.append(Series(across, heights, colour, "dots", meaning=group.name, width=_DIAMETER))
        medians += [(place + side * _MEDIAN_WIDTH / 2, middle) for side in (-1, 1, math.nan)]
        entries.append(LegendEntry(group.name, curve_key(label, group.value), rows=count_text(size)))
    x, y = np.array(medians, float).T
    lines = Series(x, np.where(np.isnan(x), np.nan, y), "ink", "line", _("Median"))
    if remark := _remark(subject, is_thinned):
        swarms.append(Series(np.empty(0), np.empty(0), "guide", "dots", remark, width=_DIAMETER))
    ticks = tuple((float(place), group.name) for place, group in enumerate(groups))
    across_axis = Axis(span=(-0.5, len(groups) - 0.5), ticks=ticks, groups=tuple(entries))
    return Dots(Plot(across_axis, score_axis(axis), (lines, *swarms)), axis, score_at)


def dot_figure(analysis: Analysis, dots: Dots, is_moving: bool = False) -> Figure:
    """While the threshold `is_moving`, the legend only names its line, and a marker has to show it."""
    target, axis = analysis.outcome.target, dots.axis
    name = analysis.title_of(target.name)
    scales = {"log": _("{axis}, log scale"), "log_odds": _("{axis}, log-odds scale")}
    up = replace(dots.plot.y, label=scales.get(axis.scale, "{axis}").format(axis=name))
    medians, *swarms = dots.plot.series
    series, score_at = [*swarms, medians], dict(dots.score_at)
    if (outcome := analysis.outcome_of(target.name)) and not math.isnan(outcome.threshold):
        height = np.full(2, axis.threshold_position(outcome.threshold))
        score_at.setdefault(float(height[0]), outcome.threshold)
        title = _("Common threshold") if outcome.segment_rule else _("Threshold")
        rule = comparison_text(target, outcome.threshold)
        if analysis.is_held_out and not is_moving:  # it is no score of these rows, so it has all its digits
            rule = " ".join(comparison_parts(written_for_all_sets(analysis, target.name), target.ranking))
        text = f"{title} {rule}"
        line = Series(np.array(dots.plot.x.span), height, "ink", "dashed", text)
        series.append(replace(line, y=height * np.nan, name=title) if is_moving else line)
    up = replace(up, value_at=lambda heights: np.array([score_at[height] for height in heights.tolist()]))
    return Figure(_("{name} by actual class").format(name=name), replace(dots.plot, y=up, series=series))


def spaced_scores(scores: Floats, weights: Floats | None, count: int) -> tuple[Floats, float]:
    """Return `count` of the scores, evenly spaced by rank from the lowest to the highest, and the median."""
    quantiles = Quantiles(scores, weights)
    spaced = quantiles.at((np.arange(count) + 0.5) / count)
    spaced[[0, -1]] = quantiles.ordered[[0, -1]]
    return spaced, quantiles.median


def _remark(subject: Subject, is_thinned: bool) -> str:
    if subject.design.is_weighted:
        return _("Dots stand for equal shares of a group's weight")
    template = _("At most {count} dots a group, evenly spaced by rank")
    return template.format(count=MOST_DOTS) if is_thinned else ""


def _groups(analysis: Analysis, progress: Progress) -> list[_Group]:
    """The label's own classes where it has a few more than two, with the negative ones first."""
    subject = analysis.outcome.target.subject
    rows, actual = subject.predictions, subject.actual
    sides = sides_of(subject, analysis.choices)[::-1]
    groups = [_Group(side.value, side.title, actual == side.is_positive) for side in sides]
    count = len(rows.negative_classes) + len(rows.roles.positives)
    if rows.task == "multiclass" and len(rows.classes) <= MOST_GROUPS:
        groups = [_Group(name, name, rows.actual == code) for code, name in enumerate(rows.classes)]
    elif rows.task == "binary" and rows.has_rows and 2 < count <= MOST_GROUPS:
        segments = segments_of_table(rows, rows.roles.labels[0], "values", None, None, progress)
        codes = segments.of(rows)
        groups = [
            _Group(name, name, (codes == code) & side.members)
            for side in groups
            for code, name in enumerate(segments.names)
        ]
    if rows.weights is not None:
        groups = [group._replace(members=group.members & (rows.weights > 0)) for group in groups]
    return [group for group in groups if group.members.any()]


def _spread(heights: Floats, groups: int) -> Floats:
    """Move dots of nearly the same height apart, to the right and left by turns. The heights ascend."""
    levels = np.floor(heights * _LEVELS)
    first = levels.searchsorted(levels)
    rank, crowd = np.arange(len(levels)) - first, levels.searchsorted(levels, "right") - first
    steps = np.where(rank % 2, (rank + 1) // 2, -(rank // 2)) - (crowd % 2 == 0) / 2
    # Where ties are too many to stand apart, the width still shows which score has more of them.
    widest = _SWARM_WIDTH * np.maximum(crowd / crowd.max(), 0.4)
    return steps * np.minimum(groups / _DOTS_ACROSS, widest / crowd)
