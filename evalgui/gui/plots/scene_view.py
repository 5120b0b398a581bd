"""What every plot on screen has: a pyqtgraph view box with two axes, zoom, panning and the menu."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QSizePolicy
from shiboken6 import delete

from evalgui.core.curves import WHOLE, View
from evalgui.gui.plots.axis import AxisItem
from evalgui.gui.plots.figure_menu import FigureButton
from evalgui.gui.plots.frame import Frame
from evalgui.gui.theme import colour
from evalgui.gui.widgets.basics import tip
from evalgui.messages import _

_Type = QEvent.Type
_POINTER_EVENTS = {
    *(_Type.MouseButtonPress, _Type.MouseButtonDblClick, _Type.MouseMove, _Type.MouseButtonRelease),
    *(_Type.Wheel, _Type.ContextMenu, _Type.ToolTip),
}
_ZOOM_KEYS = {"+": (2,), "=": (2,), "-": (0.5,), "x": (2, 1), "X": (0.5, 1), "y": (1, 2), "Y": (1, 0.5)}
_CLICK_PIXELS = 4  # a pointer that moves less has clicked
_AXIS_GAP = 6  # pixels beside the data in which a press still means the data


def zoom_help() -> str:
    return _(
        "To zoom one axis, turn the wheel over it or drag along it.\n"
        "Keys: + and - zoom both axes, X and Y zoom in on one, Shift+X and Shift+Y zoom out, and 0 resets.\n"
        "Drag with the right button to move a zoomed plot."
    )


def plain_view(view: pg.GraphicsView) -> None:
    """Leave dropped files and input methods to the window."""
    view.setAcceptDrops(False)
    view.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, False)
    view.viewport().setAcceptDrops(False)
    view.setCacheMode(view.CacheModeFlag.CacheNone)
    view.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)


def discard(items: list[QGraphicsItem]) -> None:
    """Destroy items at once, since the garbage collector might do it on another thread."""
    while items:
        item = items.pop()
        item.scene().removeItem(item)
        delete(item)


class SceneView(pg.GraphicsView):
    """Keeps one picture of its scene, so that a drag repaints only the few items that move.

    pyqtgraph's own caches take a picture for each item, and outgrow Qt's store of them on a large screen.
    The mouse buttons are handled here too, since the scene drops the moves that come within 10 ms.
    """

    zoomed = Signal()
    laid_out = Signal()

    def __init__(self, name: str, zoomable: bool, x_side: str = "bottom") -> None:
        super().__init__(useOpenGL=False, background=None)
        plain_view(self)
        self.setAccessibleName(name)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        policy.setVerticalStretch(1)
        self.setSizePolicy(policy)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if zoomable else Qt.FocusPolicy.ClickFocus)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.box = pg.ViewBox(enableMenu=False, enableMouse=zoomable, invertY=x_side == "top")
        self.box.disableAutoRange()
        self._axes = AxisItem(x_side, self.box), AxisItem("left", self.box)
        for item in (self.box, *self._axes):
            self.addItem(item)
        for axis in self._axes:
            axis.setToolTip(tip(zoom_help()) if zoomable else "")
        self._button = FigureButton(self)
        self._zoomable = zoomable
        self._whole = self.view = WHOLE
        self.area = QRectF(0, 0, 1, 1)
        self._picture: QPixmap | None = None
        self._pressed: QPointF | None = None
        self._pointer = QPointF()
        self._held_axis: int | None = None
        self._has_moved = self._is_resetting = False
        self.box.sigRangeChanged.connect(self._follow_box)

    def _frame(self) -> Frame | None:
        """For subclasses: return the layout for the present size and view."""

    def _place_items(self) -> None:
        """For subclasses: update the items that depend on the size or the view."""

    def _paint_over(self, painter: QPainter) -> None:
        """For subclasses: paint what moves, over the picture of the scene."""

    def _point_of_interest(self) -> tuple[float, float] | None:
        """For subclasses: return the places that keys and buttons zoom about."""

    @property
    def zoom(self) -> View | None:
        """The places in view, or None if the whole plot is."""
        return None if self.view == self._whole else self.view

    def _set_whole(self, whole: View, narrowest: float, keep_zoom: bool) -> None:
        (left, right), (bottom, top) = whole
        zoom = self.zoom
        x, y = zoom if zoom and keep_zoom else whole
        self._whole, self._is_resetting = whole, True
        self.box.setLimits(
            xMin=left, xMax=right, yMin=bottom, yMax=top, minXRange=narrowest, minYRange=narrowest
        )
        self.box.setRange(xRange=x, yRange=y, padding=0)
        self._is_resetting = False
        self._read_view()
        if zoom and not keep_zoom:
            QTimer.singleShot(0, self, self.zoomed.emit)  # later, since a panel is drawing

    def _read_view(self) -> None:
        spans = []
        for (low, high), whole in zip(self.box.viewRange(), self._whole, strict=True):
            is_whole = high - low > (1 - 1e-6) * (whole[1] - whole[0])
            spans.append(whole if is_whole else (low, high))
        self.view = spans[0], spans[1]
        self._lay_out()

    def _follow_box(self) -> None:
        if not self._is_resetting:
            self._read_view()
            self.zoomed.emit()

    def zoom_by(self, factor: float, y_factor: float | None = None) -> None:
        """Magnify both axes by `factor`, or x by it and y by `y_factor`."""
        self.box.scaleBy((1 / factor, 1 / (y_factor or factor)), self._point_of_interest())

    def reset_zoom(self) -> None:
        if self.zoom:
            self.box.setRange(xRange=self._whole[0], yRange=self._whole[1], padding=0)

    def _lay_out(self) -> None:
        self._picture = None
        if frame := self._frame():
            self.area = frame.area
            self.box.setGeometry(frame.area)
            self.box.updateMatrix()
            for axis in self._axes:
                axis.show_frame(frame)
            self._place_items()
            self.laid_out.emit()
        self.viewport().update()

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def minimumSizeHint(self) -> QSize:
        return self.minimumSize()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:  # pyqtgraph also calls this while the view is being built
            self._button.place()
            self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        if self._picture is None or self._picture.devicePixelRatio() != ratio:
            self._picture = QPixmap(self.size() * ratio)
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(colour("card"))
            with QPainter(self._picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self.scene().render(painter, QRectF(self.rect()), QRectF(self.rect()))
        with QPainter(self.viewport()) as painter:
            painter.drawPixmap(0, 0, self._picture)
            if self._zoomable and self.hasFocus():
                painter.setPen(colour("accent", 0.5))
                painter.drawRect(self.area)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_over(painter)

    def event(self, event: QEvent) -> bool:
        # A scroll area ignores the pointer outside its viewport, but scripts address the widget by its name.
        if (kind := event.type()) in _POINTER_EVENTS:
            return self.viewportEvent(event)
        if kind in (_Type.FocusIn, _Type.FocusOut):
            self.viewport().update()
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Take hold of the view, to pan it, or of an axis, to zoom it."""
        self._pressed = self._pointer = event.position()
        self._held_axis, self._has_moved = self._axis_at(event.position()), False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _is_in_right_margin(self, point: QPointF) -> bool:
        return point.x() > self.area.right() + _AXIS_GAP

    def _axis_at(self, point: QPointF) -> int | None:
        room = self.area.adjusted(-_AXIS_GAP, -_AXIS_GAP, _AXIS_GAP, _AXIS_GAP)
        if self._zoomable and not room.contains(point):
            for index, axis in enumerate(self._axes):
                if axis.geometry().contains(point):
                    return index
        return None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            return
        point, last, in_view = event.position(), self._pointer, self.box.mapSceneToView
        self._has_moved |= (point - self._pressed).manhattanLength() >= _CLICK_PIXELS
        if not self._has_moved:
            return
        self._pointer = point
        if self._held_axis == 0:
            self.box.scaleBy(x=1.01 ** (last.x() - point.x()), center=in_view(self._pressed))
        elif self._held_axis == 1:
            self.box.scaleBy(y=1.01 ** (point.y() - last.y()), center=in_view(self._pressed))
        else:
            self.box.translateBy(in_view(last) - in_view(point))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pressed = None
        if self.zoom and event.button() == Qt.MouseButton.RightButton and not self._has_moved:
            self._button.show_menu_at(event.globalPosition().toPoint())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        # In a zoomed plot the right button pans, so the menu waits for a release without a move.
        if not (self.zoom and event.reason() == QContextMenuEvent.Reason.Mouse):
            self._pressed = None
            self._button.show_menu_at(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._zoomable:
            super().wheelEvent(event)
        event.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._zoomable and event.text() in _ZOOM_KEYS:
            self.zoom_by(*_ZOOM_KEYS[event.text()])
        elif self._zoomable and event.text() == "0":
            self.reset_zoom()
        elif not self._button.copies_on(event):
            event.ignore()
