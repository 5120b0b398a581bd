"""A pyqtgraph axis in the window's look."""

import html
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from evalgui.gui.plots.frame import Frame
from evalgui.gui.theme import colour

_OVERHANG = 200  # pixels by which a text may pass the axis's ends; the frame has seen that it fits


class AxisItem(pg.AxisItem):
    def __init__(self, orientation: str, box: pg.ViewBox) -> None:
        super().__init__(orientation)
        self.enableAutoSIPrefix(False)
        self.linkToView(box)
        self.setZValue(box.zValue() - 1)  # the grid lies beneath the data
        self.label.document().setDocumentMargin(0)
        self._look: object = None
        self._is_upright = False

    def show_frame(self, frame: Frame) -> None:
        is_left, area, size = self.orientation == "left", frame.area, frame.size
        side = frame.y if is_left else frame.x
        self._is_upright = frame.has_upright_names and not is_left
        # Each of these calls lays the label out again, which a zoom should be spared.
        if (look := (frame.font, frame.has_grid, side.has_line, side.label, colour("line"))) != self._look:
            self._look = look
            self.setStyle(
                tickFont=frame.font,
                tickLength=0 if frame.has_grid or frame.is_matrix else 3,
                tickAlpha=0 if frame.is_matrix else 255,
                tickTextOffset=5 if is_left else 4 if frame.has_grid or frame.is_matrix else 1,
                autoExpandTextSpace=False,
            )
            self.setPen(QPen(colour("guide"), 1) if side.has_line else None)
            self.setTickPen(QPen(colour("line" if frame.has_grid else "guide"), 1))
            self.setTextPen(colour("muted"))
            self.label.setFont(frame.font)
            self.setLabel(html.escape(side.label))
        self.setTicks([side.ticks])
        # pyqtgraph draws an axis's line one pixel outside it, so each axis overlaps the data by a pixel.
        if is_left:
            self.setWidth(area.left() + 1)
            self.setGeometry(0, area.top(), area.left() + 1, area.height())
            self.label.setPos(0, size.height() - side.label_start - area.top())
        else:
            top = 0 if frame.is_matrix else area.bottom() - 1
            height = area.top() if frame.is_matrix else size.height() - top
            self.setHeight(height)
            self.setGeometry(area.left(), top, area.width(), height)
            down = 0 if frame.is_matrix else height - self.label.boundingRect().height()
            self.label.setPos(side.label_start - area.left(), down)
        self.setGrid(255 if frame.has_grid else False)

    def resizeEvent(self, event: object = None) -> None:
        """Leave the label where `show_frame` puts it."""
        self.picture = None

    def boundingRect(self) -> QRectF:
        # With a grid, pyqtgraph would drop the texts at the ends.
        return super().boundingRect().adjusted(-_OVERHANG, -_OVERHANG, _OVERHANG, _OVERHANG)

    def drawPicture(
        self, painter: QPainter, line: Any, ticks: Any, texts: list[tuple[QRectF, Any, str]]
    ) -> None:
        super().drawPicture(painter, line, ticks, [] if self._is_upright else texts)
        if self._is_upright:
            painter.rotate(-90)
            for box, _flags, text in texts:
                place = QRectF(4 - self.height(), box.center().x() - 20, self.height(), 40)
                painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, text)
