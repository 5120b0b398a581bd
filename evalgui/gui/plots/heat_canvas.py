"""Draws a square part of a K × K matrix onto any painter."""

import math

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter

from evalgui.core.arrays import Integers, Numbers
from evalgui.gui.plots.canvas import elided
from evalgui.gui.plots.look import Look
from evalgui.messages import _
from evalgui.views.heat import Heat

_MOST_DRAWN_CELLS = 60  # across; on paper, larger matrices become an image
_CENTRE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip


def _pooled(cells: Numbers, starts: Integers) -> Numbers:
    return np.maximum.reduceat(np.maximum.reduceat(cells, starts, 0), starts, 1)


class HeatCanvas:
    """It shows `across` classes each way, from the row `top` and the column `left`."""

    def __init__(
        self, heat: Heat, look: Look, size: QSize, window: tuple[int, int, int] | None = None
    ) -> None:
        self.heat, self.size, self._look = heat, size, look
        self.top, self.left, self.across = window or (0, 0, len(heat.names))
        self._metrics = QFontMetrics(look.font(0.9))
        self._name_width = min(max(map(self._metrics.horizontalAdvance, heat.names)), 96) + 8

    @property
    def window(self) -> tuple[int, int, int]:
        return self.top, self.left, self.across

    @property
    def _is_upright(self) -> bool:
        """Whether the column names must stand upright."""
        room = self.size.width() - self._metrics.height() - self._name_width
        return room / self.across < self._name_width - 4

    @property
    def grid(self) -> QRectF:
        line = self._metrics.height()
        left = line + self._name_width
        tallest = self._name_width if self._look.is_paper else min(self._name_width, 64)
        top = line + (tallest if self._is_upright else line + 2)
        return QRectF(left, top, max(self.size.width() - left - 1, 1), max(self.size.height() - top - 1, 1))

    def cell_rect(self, row: int, column: int) -> QRectF:
        grid = self.grid
        width, height = grid.width() / self.across, grid.height() / self.across
        return QRectF(
            grid.left() + (column - self.left) * width, grid.top() + (row - self.top) * height, width, height
        )

    @property
    def _shown(self) -> Numbers:
        return self.heat.strength[self.top : self.top + self.across, self.left : self.left + self.across]

    def paint(self, painter: QPainter, frame: str = "line") -> None:
        painter.setFont(self._look.font(0.9))
        self._paint_cells(painter)
        painter.setPen(self._look.colour(frame))
        painter.drawRect(self.grid)
        self._paint_names(painter)
        self._paint_numbers(painter)

    def _paint_cells(self, painter: QPainter) -> None:
        grid = self.grid
        rows, columns = (np.arange(start, start + self.across) for start in (self.top, self.left))
        # Where cells share a pixel the strongest shows, so that no confusion vanishes.
        starts = np.arange(
            0, self.across, math.ceil(self.across / max(min(grid.width(), grid.height()) / 2, 1))
        )
        shown, right = _pooled(self._shown, starts), _pooled(rows[:, None] == columns, starts)
        paper, good, bad = (
            np.array([c.red(), c.green(), c.blue()])
            for c in map(self._look.colour, ("card", "negative", "positive"))
        )
        shade = np.where(shown > 0, 0.08 + 0.6 * np.sqrt(shown), 0)[..., None]
        pixels = (paper + shade * (np.where(right[..., None], good, bad) - paper)).astype(np.uint8)
        if self._look.is_paper and len(starts) == self.across <= _MOST_DRAWN_CELLS:
            for row, column in np.argwhere(shown).tolist():
                cell = self.cell_rect(self.top + row, self.left + column)
                painter.fillRect(cell, QColor(*pixels[row, column].tolist()))
            return
        if self._look.is_paper:  # viewers blur an image that they enlarge
            pixels = pixels.repeat(6, 0).repeat(6, 1)
        side, data = len(pixels), pixels.tobytes()
        painter.drawImage(grid, QImage(data, side, side, 3 * side, QImage.Format.Format_RGB888).copy())

    def _paint_names(self, painter: QPainter) -> None:
        grid, metrics, upright = self.grid, self._metrics, self._is_upright
        line = metrics.height()

        def name(index: int, room: float) -> str:
            return elided(metrics, self.heat.names[index], room)

        def offsets(length: float) -> range:
            apart = line if self._look.is_paper else metrics.capHeight() * 1.15
            return range(0, self.across, math.ceil(apart * self.across / length))

        painter.setPen(self._look.colour("muted"))
        painter.drawText(QRectF(grid.left(), 0, grid.width(), line), _CENTRE, _("Predicted"))
        for offset in offsets(grid.height()):
            middle = self.cell_rect(self.top + offset, self.left).center().y()
            place = QRectF(line, middle - line / 2, self._name_width - 4, line)
            painter.drawText(place, _RIGHT, name(self.top + offset, self._name_width - 4))
        columns = [(self.left + o, self.cell_rect(self.top, self.left + o)) for o in offsets(grid.width())]
        for index, cell in () if upright else columns:
            painter.drawText(
                QRectF(cell.left(), line, cell.width(), line), _CENTRE, name(index, cell.width())
            )
        painter.save()
        painter.rotate(-90)
        painter.drawText(QRectF(-grid.bottom(), 0, grid.height(), line), _CENTRE, _("Actual"))
        for index, cell in columns if upright else ():
            room = grid.top() - line - 4
            place = QRectF(4 - grid.top(), cell.center().x() - line / 2, room, line)
            painter.drawText(place, Qt.TextFlag.TextDontClip, name(index, room))
        painter.restore()

    def _paint_numbers(self, painter: QPainter) -> None:
        if self.grid.height() / self.across < self._metrics.capHeight() + 2:
            return
        painter.setPen(self._look.colour("ink"))
        for row, column in (np.argwhere(self._shown) + np.array([self.top, self.left])).tolist():
            cell, text = self.cell_rect(row, column), self.heat.text(row, column)
            if self._metrics.horizontalAdvance(text) <= cell.width():
                painter.drawText(cell, _CENTRE, text)
