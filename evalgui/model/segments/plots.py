"""Segments as dots with intervals, and periods as lines over time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evalgui.core.arrays import Floats
from evalgui.core.score_axis import round_values
from evalgui.messages import _
from evalgui.model.plots import Axis, Colour, Marker, Plot, Region, Series, band, whiskers
from evalgui.model.segments.figures import SMALL, Judged, name_of, range_text, value_text
from evalgui.model.segments.shift import MODERATE

MOST_DOTS = 100
_MOST_NAMED = 12  # more names than this do not fit one above another
_MOST_MARKED = 40  # more periods than this are a line without dots
_COLOURS: dict[str, Colour] = {
    "prevalence": "positive",
    "flagged_share": 7,
    "precision": 3,
    "fixed_precision": 0,
    "recall": 1,
    "roc_auc": 1,
    "average_precision": 3,
    "fixed_average_precision": 0,
}


@dataclass(frozen=True, eq=False)
class Chart:
    """A plot whose places along one axis are groups."""

    title: str
    plot: Plot
    groups: Sequence[Judged]
    places: Floats
    keys: Sequence[str]
    fixed: float | None
    is_upright: bool = True  # whether the groups run from left to right

    def nearest(self, x: float, y: float) -> Judged | None:
        distances = abs(self.places - (x if self.is_upright else y))
        return self.groups[int(distances.argmin())] if len(distances) else None

    def with_focus(self, name: str | None) -> Plot:
        """The plot, with the segment of this name shaded."""
        spans = [
            (at - 0.5, at + 0.5)
            for at, group in zip(self.places, self.groups, strict=True)
            if group.name == name
        ]
        regions = (
            Region(span, None, "near_best") if self.is_upright else Region(None, span, "near_best")
            for span in spans
        )
        return replace(self.plot, regions=tuple(regions))

    def hover(self, group: Judged) -> tuple[Marker, str]:
        place = float(self.places[self.groups.index(group)])
        low, high = (self.plot.y if self.is_upright else self.plot.x).span
        value = next(
            (value for key in self.keys if not math.isnan(value := group.value(key))), (low + high) / 2
        )
        lines = [f"{group.title} ({_(SMALL)})" if group.is_small else group.title]
        for key in self.keys:
            limits = range_text(key, group.interval(key))
            lines.append(
                f"{name_of(key, self.fixed)} {value_text(key, group.value(key))}"
                + f" ({limits})" * bool(limits)
            )
        return Marker(place, value) if self.is_upright else Marker(value, place), "\n".join(lines)


def _figures(groups: Sequence[Judged], key: str) -> Floats:
    """(3, n): the values, and their lower and upper limits."""
    found = ((group.value(key), group.interval(key)) for group in groups)
    rows = [
        (value, *((math.nan,) * 2 if limits is None else (limits.low, limits.high)))
        for value, limits in found
    ]
    return np.array(rows, float).reshape(-1, 3).T


def _axis(keys: Sequence[str], shown: Floats, label: str, name: str, from_zero: bool) -> Axis:
    shown = shown[np.isfinite(shown)]
    low, high = (float(shown.min()), float(shown.max())) if len(shown) else (0.0, 1.0)
    low = min(low, 0.0) if from_zero else low
    room = 0.06 * (high - low) or 0.05
    span = (low - room * (low != 0), high + room)
    if not {"prevalence", "flagged_share"} & set(keys):
        return Axis(label, span, name=name)
    ticks = tuple((value, f"{100 * value:g}%") for value in round_values(*span, 4))
    return Axis(label, (span[0] - room / 3, span[1]), ticks, name, np.asarray)


def dot_chart(column: str, groups: Sequence[Judged], key: str, fixed: float | None, overall: float) -> Chart:
    """Of many groups it shows the largest, in the order of their values."""
    if len(groups) > MOST_DOTS:
        groups = sorted(groups, key=lambda group: -group.rows)[:MOST_DOTS]
        groups = sorted(groups, key=lambda group: np.nan_to_num(group.value(key), nan=np.inf))
    is_upright, name = len(groups) > _MOST_NAMED, name_of(key, fixed)
    places = np.arange(len(groups), dtype=float)[:: 1 if is_upright else -1]
    figures, is_small = _figures(groups, key), np.array([group.is_small for group in groups], bool)
    ends = np.array([-0.6, len(groups) - 0.4])

    def series(at: Floats, values: Floats, colour: Colour, style: str, title: str) -> Series:
        return Series(*((at, values) if is_upright else (values, at)), colour, style, title)  # type: ignore[arg-type]

    drawn = [] if math.isnan(overall) else [series(ends, np.full(2, overall), "ink", "dashed", _("All rows"))]
    kinds: tuple[tuple[Colour, str, bool], ...] = ((0, name, False), ("guide", _("Small segment"), True))
    for colour, title, wanted in kinds:
        if (chosen := is_small == wanted).any():
            values, low, high = figures[:, chosen]
            drawn += [
                whiskers(places[chosen], low, high, colour, is_upright),
                series(places[chosen], values, colour, "dots", title),
            ]
    across = Axis(
        "",
        (ends[0], ends[1]),
        tuple(zip(places.tolist(), (group.title for group in groups), strict=True)),
        column,
    )
    along = _axis([key], np.append(figures, overall), name, name, from_zero=False)
    note = str(groups[0].why_undefined(key)) if groups and np.isnan(figures[0]).all() else ""
    plot = Plot(*((across, along) if is_upright else (along, across)), tuple(drawn), note=note)
    title = _("{figure} by {column}").format(figure=name, column=column)
    return Chart(title, plot, groups, places, [key], fixed, is_upright)


def time_charts(
    column: str, periods: Sequence[Judged], times: Sequence[int], keys: Sequence[str], fixed: float | None
) -> list[Chart]:
    """Those of `keys` that share a scale share a plot."""
    panels = {
        _("Class mix and flags"): ("prevalence", "flagged_share"),
        _("Ranking"): (
            "roc_auc",
            "average_precision",
            "fixed_average_precision",
            "macro_roc_auc",
            "macro_average_precision",
        ),
        _("At the threshold"): ("recall", "precision", "fixed_precision"),
        _("All classes"): ("accuracy", "exact_match", "macro_f1"),
        _("Shift in scores"): ("psi",),
    }
    shown = {title: [key for key in own if key in keys] for title, own in panels.items()}
    places = np.array(times, float) - times[0]
    return [_time_chart(title, column, periods, places, own, fixed) for title, own in shown.items() if own]


def _time_chart(
    title: str, column: str, periods: Sequence[Judged], places: Floats, keys: list[str], fixed: float | None
) -> Chart:
    is_small = np.array([period.is_small for period in periods])
    room = max(0.5, places[-1] / 40)
    ends = np.array([-room, places[-1] + room])
    drawn, extent = [], []
    for index, key in enumerate(keys):
        values, low, high = _figures(periods, key)
        colour = _COLOURS.get(key, index)
        drawn += [
            band(places, low, high, colour),
            Series(places, values, colour, "line", name_of(key, fixed)),
        ]
        if len(periods) <= _MOST_MARKED:
            drawn.append(Series(places[is_small], values[is_small], "guide", "dots"))
            drawn += [Series(places[~is_small], values[~is_small], colour, "dots")] * (len(periods) < 3)
        extent += [values, high]
    if keys == ["psi"]:
        drawn.append(Series(ends, np.full(2, MODERATE), "guide", "dashed", _("Worth a look")))
        extent.append(np.array([MODERATE]))
    ticks = tuple(zip(places.tolist(), (period.title for period in periods), strict=True))
    along = _axis(keys, np.concatenate(extent), "", title, from_zero=True)
    plot = Plot(Axis("", (ends[0], ends[1]), ticks, column), along, tuple(one for one in drawn if len(one.x)))
    return Chart(title, plot, periods, places, keys, fixed)
