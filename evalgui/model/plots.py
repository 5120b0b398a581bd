"""A plot as a plain value. The window's one renderer draws it."""

from dataclasses import dataclass
from typing import Literal

from evalgui.core.arrays import Floats

# A named role, or the number of a colour in the palette of series.
Colour = Literal["positive", "negative", "guide", "allowed", "near_best", "ink", "review"] | int


@dataclass(frozen=True, eq=False)
class Series:
    x: Floats
    y: Floats
    colour: Colour = 0
    style: Literal["line", "thin", "dashed", "faint", "filled", "halo"] = "line"
    name: str = ""  # in the legend, if given


@dataclass(frozen=True)
class Axis:
    label: str = ""
    span: tuple[float, float] = (0.0, 1.0)
    ticks: tuple[tuple[float, str], ...] | None = None  # None leaves them to the renderer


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
