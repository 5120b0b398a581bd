"""A plot as a plain value. pyqtgraph draws it on screen, and a painter on paper."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from evalgui.analysis.choice_parts.figure_style import PLAIN, FigureStyle
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import are_percentages, percent_text
from evalgui.core.arrays import Floats, Numbers, ratio
from evalgui.core.curves import LogScale, Polyline, Span, View
from evalgui.core.score_axis import round_log_values, round_values
from evalgui.messages import _
from evalgui.views.heat import Heat

# A named role, or the number of a colour in the palette of series.
Colour = Literal["positive", "negative", "guide", "allowed", "near_best", "ink", "review"] | int
# A line breaks at NaN. "band" fills the closed outline that the points draw; "dots" joins none.
Style = Literal["line", "thin", "dashed", "faint", "filled", "halo", "band", "dots"]
Ticks = list[tuple[float, str]]

_PADDING = 0.015
_LONGEST_LOG_STEP = 0.02  # in powers of ten


@dataclass(frozen=True)
class LegendEntry:
    """What paper says of a curve or a group. Its name stands apart from its numbers, and can be changed."""

    name: str
    key: str  # of a given name, from `curve_key`; empty for a model
    area: Estimate | None = None
    target: str | None = None  # of the analysis in view, if the area's interval is still to be found
    rows: str = ""  # how many, where that is worth saying
    validated: tuple[Estimate, ...] = ()  # what must stand beside the AUC of a fit on its own rows


@dataclass(frozen=True, eq=False)
class Series:
    x: Floats
    y: Floats
    colour: Colour = 0
    style: Style = "line"
    name: str = ""  # in the legend, if given
    meaning: str = ""  # among exported points, where it has no name
    thresholds: Floats | None = None  # of each point, for export; NaN at a corner that no threshold gives
    pattern: int | None = None  # of one curve among several: the number of its dashes and marks; 0 is plain
    width: float | None = None  # in pixels, where it is not that of its style
    entry: LegendEntry | None = None  # on paper, in place of `name`


def band(x: Floats, low: Floats, high: Floats, colour: Colour = 0, name: str = "") -> Series:
    known = np.isfinite(low) & np.isfinite(high)
    x, low, high = x[known], low[known], high[known]
    return Series(np.append(x, x[::-1]), np.append(low, high[::-1]), colour, "band", name)


def whiskers(at: Floats, low: Floats, high: Floats, colour: Colour = 0, upright: bool = True) -> Series:
    """One stroke from `low` to `high` at each place."""
    across, along = np.repeat(at, 3).astype(float), np.column_stack([low, high, low * np.nan]).ravel()
    x, y = (across, along) if upright else (along, across)
    return Series(x, y, colour, "thin", meaning=_("Interval"))


def doubtful_whiskers(at: Floats, low: Floats, high: Floats, upright: bool = True) -> list[Series]:
    """The strokes of intervals that are in doubt, if any: they are dashed, and named in the legend."""
    dashed = replace(whiskers(at, low, high, "guide", upright), style="dashed", name=_("Interval in doubt"))
    return [dashed] if len(at) else []


@dataclass(frozen=True)
class Axis:
    """Series, regions and markers hold values. Views hold places, which are the same unless `log` is set."""

    label: str = ""
    span: tuple[float, float] = (0.0, 1.0)
    ticks: tuple[tuple[float, str], ...] | None = None  # None leaves them to the renderer
    name: str = ""  # the label in a file or a report, where the window has no room for one
    value_at: Callable[[Floats], Floats] | None = None  # what places stand for, on a bent or a date axis
    log: LogScale | None = None
    is_rate: bool = False  # its ticks are percentages when rates are
    metric: str = ""  # the key of what it shows, on a ROC or precision–recall plot
    groups: tuple[LegendEntry, ...] = ()  # those that its ticks name, in a dot plot

    @property
    def title(self) -> str:
        return self.label or self.name

    def place(self, value: Numbers) -> Numbers:
        return self.log.place(value) if self.log else value

    def value(self, place: Numbers) -> Numbers:
        return self.log.value(place) if self.log else place

    @property
    def whole(self) -> Span:
        """The places that are in view before any zoom."""
        low, high = (float(self.place(value)) for value in self.span)
        padding = _PADDING * (high - low) if self.ticks is None else 0
        return (low - padding, high + padding) if high != low else (low - 0.5, high + 0.5)

    def ticks_in(self, span: Span, room: float) -> Ticks:
        """Return the places and texts of the axis's own ticks in `span`, or of about `room` round ones."""
        if self.ticks is not None:
            return sorted(tick for tick in self.ticks if span[0] <= tick[0] <= span[1])
        low, high = (float(self.value(place)) for place in span)
        are_percent = self.is_rate and are_percentages()
        if self.log and high > 10 * (lowest := max(low, self.log.floor)):
            values = sorted(round_log_values(lowest, high, (1,) if high > 300 * lowest else (1, 3)))
            values = [0.0, *values] if low <= 0 else values
            write = percent_text if are_percent else partial(np.format_float_positional, trim="-")
            return [(float(self.place(value)), write(value)) for value in values]
        values = round_values(low, high, min(max(room, 2.2), 6.5))
        digits = max((len(f"{value:.12f}".rstrip("0").partition(".")[2]) for value in values), default=0)
        style, zero = (f",.{max(digits - 2, 0)}%", "0%") if are_percent else (f",.{digits}f", "0")
        return [(float(self.place(value)), format(value, style) if value else zero) for value in values]


@dataclass(frozen=True)
class Region:
    """A shaded rectangle; a side of None runs the whole way."""

    x: tuple[float, float] | None
    y: tuple[float, float] | None = None
    colour: Colour = "allowed"


@dataclass(frozen=True, eq=False)
class Plot:
    x: Axis
    y: Axis
    series: Sequence[Series] = ()
    regions: Sequence[Region] = ()
    note: str = ""  # shown in the middle, where there is nothing to draw

    @property
    def whole(self) -> View:
        return self.x.whole, self.y.whole

    @property
    def is_square(self) -> bool:
        return bool(self.x.metric and self.y.metric)

    def places(self, series: Series) -> Polyline:
        """Return where to draw a series. A logarithmic x axis bends sloping lines, which get more points."""
        x, y = np.asarray(series.x, float), np.asarray(series.y, float)
        places = self.x.place(x)
        if self.x.log is None or series.style == "dots" or len(x) < 2:
            return places, y
        run, rise = np.diff(places), np.diff(y)
        bends = (abs(run) > 0) & (abs(rise) > 0)
        steps = np.where(bends, np.ceil(abs(run) / _LONGEST_LOG_STEP), 1).astype(int)
        line = np.arange(len(steps)).repeat(steps)
        share = (np.arange(len(line)) - (steps.cumsum() - steps)[line]) / steps[line]
        across = places[line] + np.where(share > 0, share * run[line], 0)
        climbed = ratio(self.x.value(across) - x[line], np.diff(x)[line]) * rise[line]
        return np.append(across, places[-1]), np.append(y[line] + np.where(share > 0, climbed, 0), y[-1])

    def corners(self, region: Region) -> View:
        """Return the places that a region covers."""
        left, right = self.x.place(np.array(region.x)) if region.x else self.x.whole
        return (left, right), region.y or self.y.whole


class Marker(NamedTuple):
    """What moves with a threshold: a point, with no `y` an upright line, or on screen a `level` line."""

    x: float
    y: float | None = None
    kind: Literal["threshold", "review", "pin", "level"] = "threshold"
    name: str = ""


@dataclass(frozen=True, eq=False)
class Legend:
    """A legend on paper: each series, with a text under each header."""

    headers: tuple[str, ...]
    rows: Sequence[tuple[Series, tuple[str, ...]]]
    notes: tuple[str, ...] = ()

    @property
    def further_lines(self) -> int:
        return bool(self.headers) + len(self.notes)

    def widths(self, measure: Callable[[str], float], gap: float) -> list[float]:
        """Return where each column starts, counted from the start of the names, and then the whole width."""
        lines = [("", *self.headers), *((series.name, *cells) for series, cells in self.rows if any(cells))]
        *starts, end = accumulate(max(map(measure, column)) + gap for column in zip(*lines, strict=True))
        # A name with no numbers may run on beneath the headers.
        return [
            *starts,
            max(end - gap, *map(measure, self.notes), *(measure(one.name) for one, _cells in self.rows)),
        ]


@dataclass(frozen=True, eq=False)
class Figure:
    """A plot as it stands in a report or a file."""

    title: str
    plot: Plot
    markers: Sequence[Marker] = ()
    view: View | None = None  # the places of a zoomed part
    style: FigureStyle = PLAIN
    legend: Legend | None = None  # `styled` gives it, with the style


@dataclass(frozen=True, eq=False)
class HeatFigure:
    """A K × K matrix as it stands in a report or a file."""

    title: str
    heat: Heat
    view: View | None = None  # the columns and the rows of a zoomed part
    style: FigureStyle = PLAIN


@dataclass(frozen=True, eq=False)
class FlowFigure:
    """A diagram of boxes and arrows. Its heights are in lines of text."""

    BOX: ClassVar[float] = 2.3
    title: str
    steps: Sequence[tuple[str, str]]  # each with a line for every reason to leave after it
    branches: Sequence[Sequence[str]]  # levels, each with two boxes for one of the level above
    style: FigureStyle = PLAIN

    @staticmethod
    def gap(gone: str) -> float:
        """The room under a box. Each reason to leave may take two lines."""
        return 1.3 + 2 * len(gone.splitlines())

    @property
    def lines(self) -> float:
        levels = [*(gone for _kept, gone in self.steps), *[""] * len(self.branches)]
        return sum(self.BOX + self.gap(gone) for gone in levels) - 1
