"""The paper that a figure is drawn on, and where its legend goes. Text is only roughly measured here."""

import math
import unicodedata
from dataclasses import dataclass, replace

import numpy as np

from evalgui.views.plot import Figure, FlowFigure, HeatFigure, Legend

Drawing = Figure | HeatFigure | FlowFigure
Corner = tuple[bool, bool]  # whether it is on the right, and whether at the top

TEXT_WIDTH = 174  # millimetres: a report's page, and the two columns of most journals
TEXT_HEIGHT = 261
COLUMN_WIDTH = 85
MOST_TITLE_LINES = 3
_EM = 25.4 / 72  # millimetres for each point of the text's size
# These are in ems.
_LINE, _SAMPLE, _GAP = 1.3, 3.2, 0.8
_BESIDE_PLOT, _ABOVE_AND_BELOW = 6.0, 4.0
_TALLEST = 230
_MOST_IN_A_COLUMN = 12  # curves; more need the width of the page to be told apart
_CORNERS = (True, False), (False, False), (True, True), (False, True)
_PROBES = 40  # places that are tried along each straight piece of a curve


@dataclass(frozen=True)
class Paper:
    width: float  # millimetres
    height: float
    text_points: int = 8
    resolution: int = 300  # dots an inch, for an image
    has_title: bool = True
    legend_corner: Corner | None = None  # None puts the legend below the plot

    @property
    def pixels(self) -> tuple[int, int]:
        return round(self.width / 25.4 * self.resolution), round(self.height / 25.4 * self.resolution)


@dataclass(frozen=True)
class Piece:
    """A part of a PDF: a block of rich text or a figure, or two of them side by side."""

    blocks: tuple[str | tuple[Drawing, Paper], ...]
    is_in_columns: bool = False
    is_heading: bool = False
    introduces: bool = False  # it stays on the page of what follows


def saved_paper(figure: Drawing) -> Paper:
    """The paper of a figure that is saved or copied on its own, at any size that the user has chosen."""
    return suitable_paper(figure, figure.style.width, figure.style.height, figure.style.title)


def suitable_paper(figure: Drawing, width: float = 0, height: float = 0, has_title: bool = True) -> Paper:
    """Square for a curve; wide where an axis has ticks of its own, such as scores, dates or names."""
    style, width = figure.style, width or _suitable_width(figure)
    paper, em = Paper(width, height, style.text_size, style.dpi, has_title), style.text_size * _EM
    title_lines = min(math.ceil(1.1 * _ems(figure.title) * em / (width - em)), MOST_TITLE_LINES)
    title = _LINE * em * title_lines * has_title
    if isinstance(figure, FlowFigure):
        return replace(paper, height=height or math.ceil(min(title + figure.lines * 1.4 * em, _TALLEST)))
    if isinstance(figure, HeatFigure):
        return replace(paper, height=height or round(0.9 * width))
    plot = figure.plot
    across = width - _BESIDE_PLOT * em
    if plot.x.groups:
        bare = min(0.9 * width, 110)
    elif plot.x.ticks or plot.y.ticks:
        bare = max(52 if plot.x.ticks else 31, 17 + 1.6 * em * len(plot.y.ticks or ()))
    else:
        bare = min(across, 125) + _ABOVE_AND_BELOW * em
    up = (height - title if height else bare) - _ABOVE_AND_BELOW * em
    if plot.is_square:
        across = up = min(across, up)
    corner = _legend_corner(figure, across / em, up / em)
    below = _lines_below(figure.legend, width / em) * _LINE * em if figure.legend and not corner else 0
    return replace(
        paper, height=height or math.ceil(min(title + bare + below, _TALLEST)), legend_corner=corner
    )


def _suitable_width(figure: Drawing) -> float:
    if isinstance(figure, FlowFigure):
        return TEXT_WIDTH
    if isinstance(figure, HeatFigure):
        across = max(map(len, figure.heat.cells_in(figure.view or figure.heat.whole)))
        return min(max(COLUMN_WIDTH, 35 + 10 * across), TEXT_WIDTH)
    plot = figure.plot
    if plot.x.groups:
        return COLUMN_WIDTH if len(plot.x.groups) <= 4 else TEXT_WIDTH
    is_crowded = sum(bool(series.name) for series in plot.series) > _MOST_IN_A_COLUMN
    return TEXT_WIDTH if plot.x.ticks or plot.y.ticks or is_crowded else COLUMN_WIDTH


def _ems(text: str) -> float:
    def width(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF":
            return 1.0
        return 0.31 if letter in " .,()*-ijlft" else 0.7 if letter.isupper() else 0.56

    return sum(map(width, text))


def _entry_width(legend: Legend) -> float:
    return _SAMPLE + legend.widths(_ems, _GAP)[-1]


def _lines_below(legend: Legend, room: float) -> float:
    """One line if that is enough, and otherwise even columns."""
    lines = math.ceil(len(legend.rows) / max(room // (_entry_width(legend) + _GAP), 1))
    if not legend.headers and sum(_SAMPLE + _ems(one.name) + _GAP for one, _cells in legend.rows) <= room:
        lines = 1
    return lines + legend.further_lines + 0.4


def _legend_corner(figure: Figure, across: float, up: float) -> Corner | None:
    """Find a corner of a plot of this size where the legend fits and, unless it must, hides no data."""
    legend, plot, wanted = figure.legend, figure.plot, figure.style.legend
    if legend is None or wanted == "below" or min(across, up) <= 0:
        return None
    width = (_entry_width(legend) + 2 * _GAP) / across
    height = ((len(legend.rows) + legend.further_lines) * _LINE + _GAP) / up
    if max(width, height) > 1 or (wanted == "auto" and (plot.x.ticks or plot.y.ticks)):
        return None
    x, y = _data_places(figure)
    hidden = {
        (is_right, is_top): np.count_nonzero(
            ((1 - x if is_right else x) < width) & ((1 - y if is_top else y) < height)
        )
        for is_right, is_top in _CORNERS
    }
    best = min(hidden, key=hidden.__getitem__)
    return best if wanted == "inside" or not hidden[best] else None


def _data_places(figure: Figure) -> np.ndarray:
    """Places along everything but the reference lines, as shares of the plot's width and height."""
    plot, shares = figure.plot, np.linspace(0, 1, _PROBES)[:, None, None]
    found = [np.empty((2, 0)), *(np.array([[plot.x.place(m.x)], [m.y or 0]]) for m in figure.markers)]
    for series in plot.series:
        if series.name or series.style != "dashed":
            points = np.array(plot.places(series))
            found += [points, *([] if series.style == "dots" else points[:, :-1] + shares * np.diff(points))]
    low, high = np.array(figure.view or plot.whole).T[:, :, None]
    places = (np.hstack(found) - low) / (high - low)
    return places[:, ((places >= 0) & (places <= 1)).all(axis=0)]
