"""Segments as dots with intervals, and periods as lines over time."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evalgui.analysis.quantities import AREAS, QUANTITIES
from evalgui.analysis.segments.judged_subset import JudgedSubset
from evalgui.analysis.subsets.shift import MODERATE
from evalgui.core.arrays import Booleans, Floats
from evalgui.messages import N_, _
from evalgui.views.grid import brief_doubt_legend
from evalgui.views.plot import (
    Axis,
    Colour,
    Marker,
    Plot,
    Region,
    Series,
    Style,
    band,
    doubtful_whiskers,
    whiskers,
)
from evalgui.views.segments.segment_figures import figure_name, size_note

MOST_DOTS = 100
_MOST_NAMED = 12  # more names than this do not fit one above another
_MOST_MARKED = 40  # more periods than this are a line without dots
_LONGEST_HINT = 32  # letters: a longer line would not fit into one of four plots
_COLOURS: dict[str, Colour] = {
    "prevalence": "positive",
    "flagged_share": 7,
    "precision": 3,
    "fixed_precision": 0,
    "recall": 1,
    "amount_recall": 2,
    "roc_auc": 1,
    "average_precision": 3,
    "fixed_average_precision": 0,
}
_OVER_TIME = {
    N_("Class mix and flags"): ("prevalence", "flagged_share"),
    N_("Ranking"): (*AREAS, "fixed_average_precision", "macro_roc_auc", "macro_average_precision"),
    N_("At the threshold"): ("recall", "amount_recall", "precision", "fixed_precision"),
    N_("All classes"): ("accuracy", "exact_match", "macro_f1"),
    N_("Shift in scores"): ("psi",),
}
_TOLD_WITH_FLAGS = ("flagged", "flagged_per_day", "cost")


@dataclass(frozen=True, eq=False)
class Chart:
    """A plot whose places along one axis are groups."""

    title: str
    plot: Plot
    groups: Sequence[JudgedSubset]
    places: Floats
    keys: Sequence[str]
    fixed: float | None
    is_upright: bool = True  # whether the groups run from left to right

    def nearest(self, x: float, y: float) -> JudgedSubset | None:
        distances = abs(self.places - (x if self.is_upright else y))
        return self.groups[int(distances.argmin())] if len(distances) else None

    def with_focus(self, name: str | None) -> Plot:
        """The plot, with the segment of this name shaded."""
        places = self.places[[group.name == name for group in self.groups]]
        spans = [(place - 0.5, place + 0.5) for place in places]
        sides = [(span, None) if self.is_upright else (None, span) for span in spans]
        return replace(self.plot, regions=[Region(x, y, "near_best") for x, y in sides])

    def hover(self, group: JudgedSubset) -> tuple[Marker, str]:
        place = float(self.places[self.groups.index(group)])
        low, high = (self.plot.y if self.is_upright else self.plot.x).span
        defined = (value for value in map(group.value, self.keys) if not math.isnan(value))
        value = next(defined, (low + high) / 2)
        note = size_note(group)
        lines = [f"{group.title} ({note})" if note else group.title]
        has_doubts = False
        for estimate in map(group.estimate, self.keys):
            name = figure_name(estimate.key, self.fixed)
            line = _("{figure}: {value}").format(figure=name, value=estimate.text)
            if estimate.limits and len(line + estimate.interval_text) <= _LONGEST_HINT:
                line += f" ({estimate.interval_text})"
                has_doubts |= estimate.doubt is not None
            lines.append(line)
        if has_doubts:
            lines.append(brief_doubt_legend())
        return Marker(place, value) if self.is_upright else Marker(value, place), "\n".join(lines)


def _figures(groups: Sequence[JudgedSubset], key: str) -> Floats:
    """Return an array of shape (3, n): the groups' values, their lower limits and their upper limits."""
    estimates = (group.estimate(key) for group in groups)
    rows = [(one.value, *(one.limits or (math.nan, math.nan))) for one in estimates]
    return np.array(rows, float).reshape(-1, 3).T


def _in_doubt(groups: Sequence[JudgedSubset], key: str) -> Booleans:
    return np.array([group.estimate(key).doubt is not None for group in groups], bool)


def _ticks(places: Floats, groups: Sequence[JudgedSubset]) -> tuple[tuple[float, str], ...]:
    return tuple(zip(places.tolist(), (group.title for group in groups), strict=True))


def _axis(shown: Floats, label: str, name: str, keys: Sequence[str], from_zero: bool) -> Axis:
    shown = shown[np.isfinite(shown)]
    low, high = (float(shown.min()), float(shown.max())) if len(shown) else (0.0, 1.0)
    low = min(low, 0.0) if from_zero else low
    room = 0.06 * (high - low) or 0.05
    are_rates = all(QUANTITIES[key].kind == "share" for key in keys)
    return Axis(label, (low - room if low else 0.0, high + room), name=name, is_rate=are_rates)


def dot_chart(
    column: str, groups: Sequence[JudgedSubset], key: str, fixed: float | None, overall: float
) -> Chart:
    """Plot one figure as a dot for each group. Of many groups it shows the largest, ordered by value."""
    if len(groups) > MOST_DOTS:
        groups = sorted(groups, key=lambda group: -group.rows)[:MOST_DOTS]
        groups = sorted(groups, key=lambda group: np.nan_to_num(group.value(key), nan=np.inf))
    is_upright, name = len(groups) > _MOST_NAMED, figure_name(key, fixed)
    places = np.arange(len(groups), dtype=float)[:: 1 if is_upright else -1]
    figures, is_small = _figures(groups, key), np.array([group.is_small_for(key) for group in groups], bool)
    ends = np.array([-0.6, len(groups) - 0.4])

    def series(at: Floats, values: Floats, colour: Colour, style: Style, title: str) -> Series:
        x, y = (at, values) if is_upright else (values, at)
        return Series(x, y, colour, style, title)

    drawn = [] if math.isnan(overall) else [series(ends, np.full(2, overall), "ink", "dashed", _("All rows"))]
    in_doubt = _in_doubt(groups, key)
    drawn += doubtful_whiskers(places[in_doubt], figures[1, in_doubt], figures[2, in_doubt], is_upright)
    kinds: tuple[tuple[Colour, str, bool], ...] = ((0, name, False), ("guide", _("Small segment"), True))
    for colour, title, wanted in kinds:
        if (chosen := is_small == wanted).any():
            sound = chosen & ~in_doubt
            drawn.append(whiskers(places[sound], figures[1, sound], figures[2, sound], colour, is_upright))
            drawn.append(series(places[chosen], figures[0, chosen], colour, "dots", title))
    across = Axis("", (ends[0], ends[1]), _ticks(places, groups), column)
    along = _axis(np.append(figures, overall), name, name, [key], from_zero=False)
    note = groups[0].estimate(key).note if groups and np.isnan(figures[0]).all() else ""
    plot = Plot(*((across, along) if is_upright else (along, across)), drawn, note=note)
    title = _("{figure} by {column}").format(figure=name, column=column)
    return Chart(title, plot, groups, places, [key], fixed, is_upright)


def time_charts(
    column: str,
    periods: Sequence[JudgedSubset],
    times: Sequence[int],
    keys: Sequence[str],
    fixed: float | None,
    limits: Mapping[str, float],
) -> list[Chart]:
    """Plot the figures over time, those of one scale together. `limits` are drawn as dashed lines."""
    places = np.array(times, float) - times[0]
    room = max(0.5, places[-1] / 40)
    across, charts = Axis("", (-room, places[-1] + room), _ticks(places, periods), column), []
    for title, offered in _OVER_TIME.items():
        if not (own := [key for key in offered if key in keys]):
            continue
        drawn: list[Series] = []
        for index, key in enumerate(own):
            colour = _COLOURS.get(key, index)
            drawn += _course(periods, places, key, colour, index, figure_name(key, fixed))
            if key == "psi":
                drawn += _chance_of_shift(periods, places)
            if key in limits:
                drawn.append(Series(np.array(across.span), np.full(2, limits[key]), colour, "dashed"))
        doubts = [np.vstack([places, _figures(periods, key)[1:]])[:, _in_doubt(periods, key)] for key in own]
        at, low, high = np.hstack(doubts)
        drawn = [*doubtful_whiskers(at, low, high), *drawn]
        along = _axis(np.concatenate([series.y for series in drawn]), "", _(title), own, from_zero=True)
        plot = Plot(across, along, tuple(series for series in drawn if len(series.x)))
        told = [key for key in _TOLD_WITH_FLAGS if key in keys and "flagged_share" in own]
        told += ["psi_floor"] if "psi" in own else []
        charts.append(Chart(_(title), plot, periods, places, [*own, *told], fixed))
    return charts


def _chance_of_shift(periods: Sequence[JudgedSubset], places: Floats) -> list[Series]:
    """Shade what chance gives. The line of a moderate shift never runs inside that."""
    floors = _figures(periods, "psi_floor")[0]
    known = ~np.isnan(floors)
    shade = band(places, np.zeros(len(places)), floors, "guide", figure_name("psi_floor", None))
    return [shade, Series(places[known], np.maximum(floors[known], MODERATE), "guide", "dashed")]


def _course(
    periods: Sequence[JudgedSubset], places: Floats, key: str, colour: Colour, pattern: int, name: str
) -> list[Series]:
    """The line is faint through small periods. A period with no neighbour on the line is a dot."""
    values, low, high = _figures(periods, key)
    is_small = np.array([period.is_small_for(key) for period in periods])
    solid = np.where(is_small, np.nan, values)

    def alone(line: Floats) -> Booleans:
        is_known = np.pad(~np.isnan(line), 1)
        return is_known[1:-1] & ~is_known[:-2] & ~is_known[2:]

    marked = is_small if len(periods) <= _MOST_MARKED else is_small & alone(values)
    faint = [Series(places, values, colour, "faint")] if is_small.any() else []
    return [
        band(places, low, high, colour),
        *faint,
        Series(places, solid, colour, "line", name, pattern=pattern),
        Series(places[alone(solid)], values[alone(solid)], colour, "dots"),
        Series(places[marked], values[marked], "guide", "dots"),
    ]
