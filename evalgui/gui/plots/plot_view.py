"""A plot on screen: a finished picture, with markers, a hover note and zoom on top."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from evalgui.core.curves import Span, View
from evalgui.gui.plots.canvas import Canvas, whole_view
from evalgui.gui.plots.figure_menu import FigureButton
from evalgui.gui.theme import colour, font
from evalgui.views.plot import Figure, Marker, Plot

_NARROWEST = 1e-7


class PlotView(QWidget):
    dragged = Signal(float, float, bool)  # data coordinates, and whether this is the press
    dropped = Signal()
    hovered = Signal(float, float)
    zoomed = Signal()
    laid_out = Signal()

    def __init__(self, name: str, zoomable: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(160, 64)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        policy.setVerticalStretch(1)
        self.setSizePolicy(policy)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if zoomable else Qt.FocusPolicy.ClickFocus)
        self._button = FigureButton(self)
        self.canvas = Canvas(right_margin=self._button.width() + 3)
        self.markers: Sequence[Marker] = ()
        self.hover: tuple[Marker, str] | None = None
        self.zoom: View | None = None
        self._zoomable = zoomable
        self._picture: QPixmap | None = None
        self._pan_from: tuple[float, float] | None = None
        self._is_dragging = self._has_panned = False

    def show_plot(self, plot: Plot) -> None:
        self.canvas.plot = plot
        self._lay_out()

    def show_markers(self, markers: Sequence[Marker]) -> None:
        for marker in set(self.markers) ^ set(markers):
            self.update(self._bounds(marker))
        self.markers = markers

    def show_hover(self, hover: tuple[Marker, str] | None) -> None:
        if hover != self.hover:
            self.hover = hover
            self.setAccessibleDescription(hover[1] if hover else "")
            self.update()

    @property
    def pixels_per_unit(self) -> tuple[float, float]:
        (left, right), (bottom, top) = self.canvas.view
        return self.canvas.area.width() / (right - left), self.canvas.area.height() / (top - bottom)

    @property
    def _whole(self) -> View:
        return whole_view(self.canvas.plot)

    def figure(self) -> Figure | None:
        """What is shown, for a file or the clipboard."""
        plot = self.canvas.plot
        return Figure(self.accessibleName(), plot, tuple(self.markers), self.zoom) if plot.series else None

    def set_zoom(self, view: View | None) -> None:
        if view is not None:
            x, y = map(_within, view, self._whole)
            view = None if x[1] - x[0] >= 1 else (x, y)
        if view != self.zoom:
            self.zoom, self.hover = view, None
            self._lay_out()
            self.zoomed.emit()

    def zoom_by(self, factor: float, around: tuple[float, float] | None = None) -> None:
        """About the given point, or else the threshold's."""
        (left, right), (bottom, top) = self.canvas.view
        if (right - left) / factor < _NARROWEST:
            return
        point = next(((m.x, m.y or 0.0) for m in self.markers if m.kind == "threshold"), None)
        x, y = around or point or ((left + right) / 2, (bottom + top) / 2)
        self.set_zoom(
            (
                (x + (left - x) / factor, x + (right - x) / factor),
                (y + (bottom - y) / factor, y + (top - y) / factor),
            )
        )

    def _lay_out(self) -> None:
        self._picture = None
        self.canvas.lay_out(self.size(), self.zoom or self._whole)
        self.laid_out.emit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._button.place()
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        if self._picture is None or self._picture.devicePixelRatio() != ratio:
            self._picture = QPixmap(self.size() * ratio)
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(colour("card"))
            with QPainter(self._picture) as painter:
                self.canvas.paint(painter)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for marker in self.markers:
                self.canvas.paint_marker(painter, marker)
            if self.hover:
                self._paint_hover(painter, *self.hover)
            if self.hasFocus() and self._zoomable:
                painter.setPen(colour("accent", 0.4))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.canvas.area)

    def _bounds(self, marker: Marker) -> QRect:
        point = self.canvas.to_pixel(marker.x, marker.y or 0)
        if marker.name or abs(point.x()) + abs(point.y()) > 1e6:
            return self.rect()
        if marker.y is None:
            return QRect(int(point.x()) - 4, 0, 9, self.height())
        return QRect(int(point.x()) - 10, int(point.y()) - 10, 21, 21)

    def _paint_hover(self, painter: QPainter, marker: Marker, text: str) -> None:
        point = self.canvas.to_pixel(marker.x, marker.y or 0)
        painter.setPen(QPen(colour("accent"), 2))
        painter.setBrush(colour("card"))
        painter.drawEllipse(point, 4.5, 4.5)
        painter.setFont(font(0.95))
        box = QRectF(painter.fontMetrics().boundingRect(self.rect(), 0, text)).adjusted(0, 0, 14, 10)
        left = point.x() + 12 if point.x() + 12 + box.width() < self.width() else point.x() - 12 - box.width()
        top = (
            point.y() + 12 if point.y() + 12 + box.height() < self.height() else point.y() - 12 - box.height()
        )
        box.moveTo(max(left, 1), max(top, 1))
        painter.setPen(colour("edge"))
        painter.drawRoundedRect(box, 5, 5)
        painter.setPen(colour("ink"))
        painter.drawText(box.adjusted(7, 5, 0, 0), 0, text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self.canvas.to_data(event.position())
        if event.button() == Qt.MouseButton.LeftButton:
            self._is_dragging = True
            self.show_hover(None)
            self.dragged.emit(*place, True)
        elif self.zoom:
            self._pan_from, self._has_panned = place, False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, y = self.canvas.to_data(event.position())
        if self._is_dragging:
            self.dragged.emit(x, y, False)
        elif self._pan_from and self.zoom:
            (left, right), (bottom, top) = self.zoom
            across, up = self._pan_from[0] - x, self._pan_from[1] - y
            self._has_panned = True
            self.set_zoom(((left + across, right + across), (bottom + up, top + up)))
        else:
            self.hovered.emit(x, y)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_dragging, self._is_dragging, self._pan_from = self._is_dragging, False, None
        if was_dragging:
            self.dropped.emit()
        elif self.zoom and event.button() == Qt.MouseButton.RightButton and not self._has_panned:
            self._button.show_menu_at(event.globalPosition().toPoint())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        # In a zoomed plot the right button pans, so the menu waits for a release without a move.
        if not (self._is_dragging or (self.zoom and event.reason() == QContextMenuEvent.Reason.Mouse)):
            self._button.show_menu_at(event.globalPos())

    def leaveEvent(self, event: QEvent) -> None:
        self.show_hover(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._zoomable:
            self.zoom_by(1.0025 ** event.angleDelta().y(), self.canvas.to_data(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        factor = {"+": 2.0, "=": 2.0, "-": 0.5, "0": 1e-9}.get(event.text())
        if factor and self._zoomable:
            self.zoom_by(factor)
        elif not self._button.copies_on(event):
            event.ignore()


def _within(span: Span, limits: Span) -> Span:
    width = min(span[1] - span[0], limits[1] - limits[0])
    start = min(max(span[0], limits[0]), limits[1] - width)
    return start, start + width
