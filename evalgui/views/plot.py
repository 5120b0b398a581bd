"""A plot as a plain value. The window's one renderer draws it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from evalgui.core.arrays import Floats
from evalgui.core.curves import View
from evalgui.messages import _
from evalgui.views.heat import Heat

# A named role, or the number of a colour in the palette of series.
Colour = Literal["positive", "negative", "guide", "allowed", "near_best", "ink", "review"] | int
# A line breaks at NaN. "band" fills the closed outline that the points draw; "dots" joins none.
Style = Literal["line", "thin", "dashed", "faint", "filled", "halo", "band", "dots"]


@dataclass(frozen=True, eq=False)
class Series:
    x: Floats
    y: Floats
    colour: Colour = 0
    style: Style = "line"
    name: str = ""  # in the legend, if given
    meaning: str = ""  # among exported points, where it has no name
    thresholds: Floats | None = None  # of each point, for export; NaN at a corner that no threshold gives


def band(x: Floats, low: Floats, high: Floats, colour: Colour = 0, name: str = "") -> Series:
    known = np.isfinite(low) & np.isfinite(high)
    x, low, high = x[known], low[known], high[known]
    return Series(np.append(x, x[::-1]), np.append(low, high[::-1]), colour, "band", name)


def whiskers(at: Floats, low: Floats, high: Floats, colour: Colour = 0, upright: bool = True) -> Series:
    """One stroke from `low` to `high` at each place."""
    across, along = np.repeat(at, 3).astype(float), np.column_stack([low, high, low * np.nan]).ravel()
    x, y = (across, along) if upright else (along, across)
    return Series(x, y, colour, "thin", meaning=_("Interval"))


@dataclass(frozen=True)
class Axis:
    label: str = ""
    span: tuple[float, float] = (0.0, 1.0)
    ticks: tuple[tuple[float, str], ...] | None = None  # None leaves them to the renderer
    name: str = ""  # the label in a file or a report, where the window has no room for one
    value_at: Callable[[Floats], Floats] | None = None  # what places stand for, on a bent or a date axis

    @property
    def title(self) -> str:
        return self.label or self.name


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
    series: tuple[Series, ...] = ()
    regions: tuple[Region, ...] = ()
    note: str = ""  # shown in the middle, where there is nothing to draw


@dataclass(frozen=True)
class Marker:
    """What moves with a threshold: a point, or with no `y` an upright line."""

    x: float
    y: float | None = None
    kind: Literal["threshold", "review", "pin"] = "threshold"
    name: str = ""


@dataclass(frozen=True, eq=False)
class Figure:
    """A plot as it stands in a report or a file."""

    title: str
    plot: Plot
    markers: tuple[Marker, ...] = ()
    view: View | None = None  # a zoomed part


@dataclass(frozen=True, eq=False)
class HeatFigure:
    """A K × K matrix as it stands in a report or a file."""

    title: str
    heat: Heat
    window: tuple[int, int, int] | None = None  # a zoomed part: its first row and column, and its side
