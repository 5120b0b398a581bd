"""The paper that a figure is drawn on."""

import math
from dataclasses import dataclass

from evalgui.views.plot import Figure, HeatFigure

Drawing = Figure | HeatFigure

TEXT_WIDTH = 174  # millimetres: a report's page, and the two columns of most journals
TEXT_HEIGHT = 261
COLUMN_WIDTH = 85
_LINE = 3.8
_LETTERS_A_MM = 0.6
_TALLEST = 230
_MOST_IN_A_COLUMN = 10  # curves; more need the width of the page to be told apart


@dataclass(frozen=True)
class Paper:
    width: float  # millimetres
    height: float
    text_points: int = 8
    resolution: int = 300  # dots an inch, for an image
    has_title: bool = True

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


def suitable_paper(figure: Drawing) -> Paper:
    """Nearly square for a curve; wide where an axis has ticks of its own, such as scores, dates or names."""
    if isinstance(figure, HeatFigure):
        across = max(map(len, figure.heat.cells_in(figure.view or figure.heat.whole)))
        side = min(max(COLUMN_WIDTH, 35 + 10 * across), TEXT_WIDTH)
        return Paper(side, round(0.9 * side))
    plot = figure.plot
    is_wide = bool(plot.x.ticks or plot.y.ticks)
    width, height = (TEXT_WIDTH, 55.0 if plot.x.ticks else 34.0) if is_wide else (COLUMN_WIDTH, 78.0)
    names = [series.name for series in plot.series if series.name]
    if len(names) > _MOST_IN_A_COLUMN and not is_wide:
        width, height = TEXT_WIDTH, 130.0
    height = max(height, 20 + 1.2 * _LINE * len(plot.y.ticks or ()))
    return Paper(width, round(min(height + _LINE * _legend_lines(names, width), _TALLEST)))


def _legend_lines(names: list[str], width: float) -> int:
    """About how many lines a legend takes: one if that is enough, and otherwise even columns."""
    lengths, room = [len(name) + 8 for name in names], width * _LETTERS_A_MM
    if sum(lengths) <= room:
        return min(len(names), 1)
    return math.ceil(len(names) / max(room // max(lengths), 1))
