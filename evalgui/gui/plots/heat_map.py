"""A K × K matrix that can be zoomed, from a handful of classes to thousands."""

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from evalgui.gui.plots.frame import Frame, heat_frame
from evalgui.gui.plots.heat_cells import paint_numbers, shades
from evalgui.gui.plots.look import SCREEN
from evalgui.gui.plots.scene_view import SceneView
from evalgui.gui.theme import colour
from evalgui.gui.widgets.basics import tip
from evalgui.views.heat import Heat
from evalgui.views.plot import HeatFigure

_READABLE = 20  # classes across, after zooming to a cell
_FEWEST = 4
_STEPS = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}


class HeatMap(SceneView):
    picked = Signal(int, int)  # row, column

    def __init__(self, name: str) -> None:
        super().__init__(name, zoomable=True, x_side="top")
        self.setMinimumSize(220, 160)
        self.current: tuple[int, int] | None = None
        self._heat: Heat | None = None
        self._image = pg.ImageItem(axisOrder="row-major", autoDownsample=False)
        self.box.addItem(self._image, ignoreBounds=True)

    def show_heat(self, heat: Heat) -> None:
        has_same_classes = self._heat is not None and self._heat.names == heat.names
        self._heat = heat
        if not has_same_classes:
            self.current = None
        self.box.setBorder(colour("line"))
        self._set_whole(heat.whole, min(_FEWEST, len(heat.names)), keep_zoom=has_same_classes)

    def clear(self) -> None:
        self._heat = None

    def figure(self) -> HeatFigure | None:
        """Return what is shown, with whole cells at the edges, for a file or the clipboard."""
        if self._heat is None:
            return None
        columns, rows = self._heat.cells_in(self.view)
        view = (columns.start, columns.stop), (rows.start, rows.stop)
        return HeatFigure(self.accessibleName(), self._heat, view)

    def go_to(self, row: int, column: int, zoom: bool = True) -> None:
        """Mark a cell and bring it into view. With `zoom`, come near enough to read it."""
        if self._heat is None:
            return
        self.current = (row, column)
        self.setAccessibleDescription(self._heat.describe(row, column))
        spans = []
        for index, (low, high) in zip((column, row), self.view, strict=True):
            across = _READABLE if zoom and high - low > 2 * _READABLE else high - low
            if across != high - low or not low <= index <= high - 1:
                low = index - across // 2
            spans.append((low, low + across))
        self.box.setRange(xRange=spans[0], yRange=spans[1], padding=0)
        self.viewport().update()

    def cell_rect(self, row: int, column: int) -> QRectF:
        return self.box.childGroup.mapRectToScene(column, row, 1, 1)

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        if self._heat is None or not self.area.adjusted(0, 0, -0.01, -0.01).contains(point):
            return None
        place = self.box.mapSceneToView(point)
        return int(place.y()), int(place.x())

    def _frame(self) -> Frame | None:
        margin = self._button.width() + 1
        return heat_frame(self._heat, self.view, self.size(), SCREEN, margin) if self._heat else None

    def _point_of_interest(self) -> tuple[float, float] | None:
        return (self.current[1] + 0.5, self.current[0] + 0.5) if self.current else None

    def _place_items(self) -> None:
        assert self._heat is not None
        columns, rows = self._heat.cells_in(self.view)
        self._image.setImage(shades(self._heat, columns, rows, self.area, SCREEN), autoLevels=False)
        self._image.setRect(columns.start, rows.start, len(columns), len(rows))

    def _paint_over(self, painter: QPainter) -> None:
        if self._heat is None:
            return
        painter.setClipRect(self.area)
        paint_numbers(painter, self._heat, *self._heat.cells_in(self.view), self.cell_rect, SCREEN)
        if self.current:
            painter.setPen(QPen(colour("ink"), 2))
            painter.drawRect(self.cell_rect(*self.current).toRect().adjusted(1, 1, -1, -1))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        cell = self._cell_at(event.position())
        self._image.setToolTip(tip(self._heat.describe(*cell)) if self._heat and cell else "")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_click = (
            self._pressed is not None and not self._has_moved and event.button() != Qt.MouseButton.RightButton
        )
        super().mouseReleaseEvent(event)
        if is_click and (cell := self._cell_at(event.position())):
            self.go_to(*cell)
            self.picked.emit(*cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._heat and (step := _STEPS.get(Qt.Key(event.key()))) is not None:
            start, last = self.current or (-step[0], -step[1]), len(self._heat.names) - 1
            row, column = (min(max(at + by, 0), last) for at, by in zip(start, step, strict=True))
            self.go_to(row, column)
            self.picked.emit(row, column)
        else:
            super().keyPressEvent(event)
