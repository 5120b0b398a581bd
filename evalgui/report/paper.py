"""The paper that a figure is drawn on."""

import math
from dataclasses import dataclass

from evalgui.views.plot import Figure, HeatFigure

Drawing = Figure | HeatFigure

TEXT_WIDTH = 174  # millimetres: a report's page, and the two columns of most journals
COLUMN_WIDTH = 85
_LINE = 3.8
_LETTERS_A_MM = 0.6
_TALLEST = 230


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
    height = max(height, 20 + 1.2 * _LINE * len(plot.y.ticks or ()))
    letters = sum(len(series.name) + 8 for series in plot.series if series.name)
    return Paper(width, round(min(height + _LINE * math.ceil(letters / (width * _LETTERS_A_MM)), _TALLEST)))
