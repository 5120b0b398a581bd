"""A K × K matrix that can be zoomed, from a handful of classes to thousands."""

import math

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from evalgui.gui.plots.figure_menu import FigureButton
from evalgui.gui.plots.heat_canvas import HeatCanvas
from evalgui.gui.plots.look import SCREEN
from evalgui.gui.theme import colour
from evalgui.gui.widgets.basics import tip
from evalgui.views.heat import Heat
from evalgui.views.plot import HeatFigure

_READABLE = 20  # classes across, after zooming to a cell
_STEPS = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}


class HeatMap(QWidget):
    picked = Signal(int, int)  # row, column

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(220, 160)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.current: tuple[int, int] | None = None
        self._canvas: HeatCanvas | None = None
        self._press: tuple[QPointF, int, int] | None = None
        self._button = FigureButton(self)

    def show_heat(self, heat: Heat) -> None:
        old = self._canvas if self._canvas and self._canvas.heat.names == heat.names else None
        self.current = self.current if old else None
        self._canvas = HeatCanvas(heat, SCREEN, self._room, old.window if old else None)
        self.update()

    def clear(self) -> None:
        self._canvas = None

    def figure(self) -> HeatFigure | None:
        canvas = self._canvas
        return HeatFigure(self.accessibleName(), canvas.heat, canvas.window) if canvas else None

    @property
    def _room(self) -> QSize:
        return self.size() - QSize(self._button.width(), 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._button.place()
        if self._canvas:
            self._canvas.size = self._room

    def _look_at(self, canvas: HeatCanvas, top: float, left: float, across: float) -> None:
        size = len(canvas.heat.names)
        canvas.across = min(max(round(across), min(size, 4)), size)
        canvas.top, canvas.left = (min(max(round(start), 0), size - canvas.across) for start in (top, left))
        self.update()

    def zoom_by(self, factor: float, around: tuple[int, int] | None = None) -> None:
        if (canvas := self._canvas) is None:
            return
        top, left = canvas.top, canvas.left
        row, column = around or self.current or (top + canvas.across // 2, left + canvas.across // 2)
        across = math.floor(canvas.across / factor) if factor > 1 else math.ceil(canvas.across / factor)
        scale = max(across, 4) / canvas.across
        self._look_at(canvas, row - (row - top) * scale, column - (column - left) * scale, across)

    def go_to(self, row: int, column: int, zoom: bool = True) -> None:
        if (canvas := self._canvas) is None:
            return
        self.current = (row, column)
        self.setAccessibleDescription(canvas.heat.describe(row, column))
        in_view = 0 <= row - canvas.top < canvas.across and 0 <= column - canvas.left < canvas.across
        across = canvas.across if canvas.across <= 2 * _READABLE or not zoom else _READABLE
        if not in_view or across != canvas.across:
            self._look_at(canvas, row - across / 2, column - across / 2, across)
        self.update()

    def cell_rect(self, row: int, column: int) -> QRectF:
        return self._canvas.cell_rect(row, column) if self._canvas else QRectF()

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        canvas = self._canvas
        if canvas is None or not (grid := canvas.grid).adjusted(0, 0, -0.01, -0.01).contains(point):
            return None
        return (
            canvas.top + int((point.y() - grid.top()) / grid.height() * canvas.across),
            canvas.left + int((point.x() - grid.left()) / grid.width() * canvas.across),
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._canvas is None:
            return
        with QPainter(self) as painter:
            self._canvas.paint(painter, "accent" if self.hasFocus() else "line")
            if self.current and self._canvas.grid.contains((cell := self.cell_rect(*self.current)).center()):
                painter.setPen(QPen(colour("ink"), 2))
                painter.drawRect(cell.adjusted(1, 1, -1, -1))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._button.show_menu_at(event.globalPos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._canvas and event.button() != Qt.MouseButton.RightButton:
            self._press = (event.position(), self._canvas.top, self._canvas.left)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (canvas := self._canvas) is None:
            return
        if self._press:
            (start, top, left), cell = self._press, canvas.cell_rect(0, 0)
            moved = event.position() - start
            self._look_at(
                canvas, top - moved.y() / cell.height(), left - moved.x() / cell.width(), canvas.across
            )
        else:
            under = self._cell_at(event.position())
            self.setToolTip(tip(canvas.heat.describe(*under)) if under else "")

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
        if self._canvas and (step := _STEPS.get(Qt.Key(event.key()))) is not None:
            start, last = self.current or (-step[0], -step[1]), len(self._canvas.heat.names) - 1
            row, column = (min(max(at + by, 0), last) for at, by in zip(start, step, strict=True))
            self.go_to(row, column)
            self.picked.emit(row, column)
        elif not self._button.copies_on(event):
            event.ignore()
