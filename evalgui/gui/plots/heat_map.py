"""A K × K matrix that can be zoomed, from a handful of classes to thousands."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from evalgui.core.arrays import Floats, Integers, Numbers
from evalgui.gui.theme import colour, font
from evalgui.gui.widgets.basics import RIGHT, tip
from evalgui.messages import _

_READABLE = 20  # classes across, after zooming to a cell
_STEPS = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}
CellText = Callable[[int, int], str]


def _pooled(cells: Numbers, starts: Integers) -> Numbers:
    return np.maximum.reduceat(np.maximum.reduceat(cells, starts, 0), starts, 1)


class HeatMap(QWidget):
    picked = Signal(int, int)  # row, column

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(220, 160)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setFont(font(0.9))
        self.current: tuple[int, int] | None = None
        self._names: Sequence[str]
        self._text: CellText
        self._describe: CellText
        self.clear()
        self._top, self._left, self._across = 0, 0, 0
        self._press: tuple[QPointF, int, int] | None = None

    def show_matrix(self, names: Sequence[str], strength: Floats, text: CellText, describe: CellText) -> None:
        """`strength` is each cell's shade, from 0 to 1."""
        if list(names) != list(self._names):
            self._top, self._left, self._across, self.current = 0, 0, len(names), None
            self._name_width = min(max(map(self.fontMetrics().horizontalAdvance, names)), 96) + 8
        self._names, self._strength, self._text, self._describe = names, strength, text, describe
        self.update()

    def clear(self) -> None:
        self._names, self._strength = (), np.zeros((0, 0))
        self._text = self._describe = lambda _row, _column: ""

    def _look_at(self, top: float, left: float, across: float) -> None:
        size = len(self._names)
        self._across = min(max(round(across), min(size, 4)), size)
        self._top, self._left = (min(max(round(start), 0), size - self._across) for start in (top, left))
        self.update()

    def zoom_by(self, factor: float, around: tuple[int, int] | None = None) -> None:
        middle = (self._top + self._across // 2, self._left + self._across // 2)
        row, column = around or self.current or middle
        across = math.floor(self._across / factor) if factor > 1 else math.ceil(self._across / factor)
        scale = max(across, 4) / self._across
        self._look_at(row - (row - self._top) * scale, column - (column - self._left) * scale, across)

    def go_to(self, row: int, column: int, zoom: bool = True) -> None:
        self.current = (row, column)
        self.setAccessibleDescription(self._describe(row, column))
        in_view = 0 <= row - self._top < self._across and 0 <= column - self._left < self._across
        across = self._across if self._across <= 2 * _READABLE or not zoom else _READABLE
        if not in_view or across != self._across:
            self._look_at(row - across / 2, column - across / 2, across)
        self.update()

    def _grid(self) -> tuple[QRectF, bool]:
        """Where the cells go, and whether the column names must stand upright."""
        line = self.fontMetrics().height()
        left = line + self._name_width
        upright = (self.width() - left) / self._across < self._name_width - 4
        top = line + (min(self._name_width, 64) if upright else line + 2)
        return QRectF(left, top, self.width() - left - 1, self.height() - top - 1), upright

    def cell_rect(self, row: int, column: int) -> QRectF:
        grid = self._grid()[0]
        width, height = grid.width() / self._across, grid.height() / self._across
        return QRectF(
            grid.left() + (column - self._left) * width,
            grid.top() + (row - self._top) * height,
            width,
            height,
        )

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        if not self._names or not (grid := self._grid()[0]).adjusted(0, 0, -0.01, -0.01).contains(point):
            return None
        return (
            self._top + int((point.y() - grid.top()) / grid.height() * self._across),
            self._left + int((point.x() - grid.left()) / grid.width() * self._across),
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._names:
            return
        grid, upright = self._grid()
        with QPainter(self) as painter:
            painter.drawImage(grid, self._image(grid))
            painter.setPen(colour("accent" if self.hasFocus() else "line"))
            painter.drawRect(grid)
            self._paint_names(painter, grid, upright)
            self._paint_numbers(painter, grid)
            if self.current and grid.contains((cell := self.cell_rect(*self.current)).center()):
                painter.setPen(QPen(colour("ink"), 2))
                painter.drawRect(cell.adjusted(1, 1, -1, -1))

    def _image(self, grid: QRectF) -> QImage:
        rows, columns = (np.arange(start, start + self._across) for start in (self._top, self._left))
        shown = self._strength[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        # Where cells share a pixel the strongest shows, so that no confusion vanishes.
        starts = np.arange(
            0, self._across, math.ceil(self._across / max(min(grid.width(), grid.height()) / 2, 1))
        )
        shown, right = _pooled(shown, starts), _pooled(rows[:, None] == columns, starts)
        paper, good, bad = (
            np.array([c.red(), c.green(), c.blue()]) for c in map(colour, ("card", "negative", "positive"))
        )
        shade = np.where(shown > 0, 0.08 + 0.6 * np.sqrt(shown), 0)[..., None]
        pixels = (paper + shade * (np.where(right[..., None], good, bad) - paper)).astype(np.uint8)
        return QImage(
            pixels.tobytes(), len(starts), len(starts), 3 * len(starts), QImage.Format.Format_RGB888
        ).copy()

    def _paint_names(self, painter: QPainter, grid: QRectF, upright: bool) -> None:
        metrics, centre = painter.fontMetrics(), Qt.AlignmentFlag.AlignCenter
        line = metrics.height()

        def name(index: int, room: float) -> str:
            return metrics.elidedText(self._names[index], Qt.TextElideMode.ElideRight, int(room))

        def offsets(length: float) -> range:
            return range(0, self._across, math.ceil(metrics.capHeight() * 1.15 * self._across / length))

        painter.setPen(colour("muted"))
        painter.drawText(QRectF(grid.left(), 0, grid.width(), line), centre, _("Predicted"))
        for offset in offsets(grid.height()):
            middle = self.cell_rect(self._top + offset, self._left).center().y()
            place = QRectF(line, middle - line / 2, self._name_width - 4, line)
            painter.drawText(place, RIGHT, name(self._top + offset, self._name_width - 4))
        columns = [(self._left + o, self.cell_rect(self._top, self._left + o)) for o in offsets(grid.width())]
        for index, cell in () if upright else columns:
            painter.drawText(QRectF(cell.left(), line, cell.width(), line), centre, name(index, cell.width()))
        painter.save()
        painter.rotate(-90)
        painter.drawText(QRectF(-grid.bottom(), 0, grid.height(), line), centre, _("Actual"))
        for index, cell in columns if upright else ():
            room = grid.top() - line - 4
            painter.drawText(
                QRectF(4 - grid.top(), cell.center().x() - line / 2, room, line), 0, name(index, room)
            )
        painter.restore()

    def _paint_numbers(self, painter: QPainter, grid: QRectF) -> None:
        if grid.height() / self._across < painter.fontMetrics().capHeight() + 2:
            return
        painter.setPen(colour("ink"))
        shown = self._strength[self._top : self._top + self._across, self._left : self._left + self._across]
        for row, column in (np.argwhere(shown) + np.array([self._top, self._left])).tolist():
            cell, text = self.cell_rect(row, column), self._text(row, column)
            if painter.fontMetrics().horizontalAdvance(text) <= cell.width():
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._press = (event.position(), self._top, self._left)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press:
            (start, top, left), cell = self._press, self.cell_rect(0, 0)
            moved = event.position() - start
            self._look_at(top - moved.y() / cell.height(), left - moved.x() / cell.width(), self._across)
        else:
            under = self._cell_at(event.position())
            self.setToolTip(tip(self._describe(*under)) if under else "")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press, self._press = self._press, None
        if (
            press
            and (event.position() - press[0]).manhattanLength() < 4
            and (cell := self._cell_at(press[0]))
        ):
            self.go_to(*cell)
            self.picked.emit(*cell)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.angleDelta().y():
            self.zoom_by(1.003 ** event.angleDelta().y(), self._cell_at(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (step := _STEPS.get(Qt.Key(event.key()))) is not None:
            start = self.current or (-step[0], -step[1])
            row, column = (
                min(max(at + by, 0), len(self._names) - 1) for at, by in zip(start, step, strict=True)
            )
            self.go_to(row, column)
            self.picked.emit(row, column)
        else:
            event.ignore()
