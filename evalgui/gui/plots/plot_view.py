"""Shows a `Plot` with its markers, and tells where the pointer presses, drags and hovers."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFontMetrics, QMouseEvent, QPainter, QPen, QPixmap, QTransform
from PySide6.QtWidgets import QGraphicsItem

from evalgui.core.arrays import Numbers
from evalgui.core.curves import WHOLE, Polyline, View
from evalgui.gui.plots.frame import Frame, pin_name, plot_frame
from evalgui.gui.plots.items import dot_item, marker_item, marks_item, region_item, series_item
from evalgui.gui.plots.look import SCREEN
from evalgui.gui.plots.patterns import marks_along, pattern_of
from evalgui.gui.plots.scene_view import SceneView, discard
from evalgui.gui.theme import colour, font
from evalgui.gui.widgets.basics import Label
from evalgui.views.plot import Axis, Figure, Marker, Plot, Series

_NARROWEST = 1e-7
_NOTE_GAP = 12
_REACH = 10  # pixels from a marker's middle that it may paint


def _pins(markers: Sequence[Marker]) -> list[Marker]:
    return [marker for marker in markers if marker.kind == "pin"]


def _beside(point: int, length: int, room: int) -> int:
    """Return where a note of this length starts: after the point if it fits there, or else before it."""
    return point + _NOTE_GAP if point + _NOTE_GAP + length < room else max(point - _NOTE_GAP - length, 1)


class PlotView(SceneView):
    dragged = Signal(float, float, bool)  # the values at the pointer, and whether this is the press
    dropped = Signal()
    hovered = Signal(float, float)

    def __init__(self, name: str, zoomable: bool = False) -> None:
        super().__init__(name, zoomable)
        self.setMinimumSize(160, 64)
        self.plot = Plot(Axis(), Axis())
        self.markers: Sequence[Marker] = ()
        self.hover: tuple[Marker, str] | None = None
        self.corner_width = 0  # of a control in the bottom right corner
        self._items: list[QGraphicsItem] = []
        self._placed_items: list[QGraphicsItem] = []  # pins and marks, which depend on the size and the view
        self._moving_items: dict[str, pg.GraphicsObject] = {}
        self._dot_pictures: dict[str, QPixmap] = {}
        self._painted: list[QRect] = []  # where the moving markers are
        self._transform = QTransform()  # from places to pixels
        self._is_dragging = False
        self._ratio = self.devicePixelRatioF()
        self._note = Label(role="muted", scale=0.95, wrap=True)
        self._note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._hover_note = Label(role="hover_note", scale=0.95)
        for label in (self._note, self._hover_note):
            label.setParent(self.viewport())
            label.hide()

    def show_plot(self, plot: Plot) -> None:
        keep_zoom = plot.x.log == self.plot.x.log
        self.plot, self._ratio = plot, self.devicePixelRatioF()
        discard([*self._items, *self._moving_items.values()])
        self._moving_items, self._dot_pictures = {}, {}
        self._items = [region_item(plot, region) for region in plot.regions]
        for series in sorted(plot.series, key=lambda one: one.style != "band"):
            self._items.append(series_item(plot, series, self._ratio))
        for item in self._items:
            self.box.addItem(item, ignoreBounds=True)
        self._note.setText(plot.note)
        self._note.setVisible(bool(plot.note))
        self._set_whole(plot.whole, _NARROWEST if self._zoomable else 0, keep_zoom)

    def show_markers(self, markers: Sequence[Marker]) -> None:
        before, self.markers = self.markers, markers
        if _pins(markers) != _pins(before):
            self._lay_out()
        elif markers != before:
            old, self._painted = self._painted, self._moving_rects()
            for rect in old + self._painted:
                self.viewport().update(rect)

    def show_hover(self, hover: tuple[Marker, str] | None) -> None:
        """Ring a point and show a note beside it, or with None show neither."""
        if hover == self.hover:
            return
        self.hover, note = hover, self._hover_note
        self.setAccessibleDescription(hover[1] if hover else "")
        if hover:
            note.setText(hover[1])
            note.adjustSize()
            point = self.to_pixel(hover[0].x, hover[0].y or 0).toPoint()
            left = _beside(point.x(), note.width(), self.width())
            note.move(left, _beside(point.y(), note.height(), self.height()))
        note.setVisible(hover is not None)
        self.viewport().update()

    def figure(self) -> Figure | None:
        """Return what is shown, for a file or the clipboard."""
        figure = Figure(self.accessibleName(), self.plot, tuple(self.markers), self.zoom)
        return figure if self.plot.series else None

    @property
    def values_in_view(self) -> View:
        """The part of the unit square that a curve must be traced for."""
        if self.zoom is None:
            return WHOLE
        left, right = (float(self.plot.x.value(place)) for place in self.zoom[0])
        return (left, right), self.zoom[1]

    def to_pixels(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        """Return where values, or arrays of them, lie in the widget."""
        to = self._transform
        return self.plot.x.place(x) * to.m11() + to.dx(), y * to.m22() + to.dy()

    def pixels_of(self, series: Series) -> Polyline:
        """Return the corners of a series as it is drawn in the widget."""
        (x, y), to = self.plot.places(series), self._transform
        return x * to.m11() + to.dx(), y * to.m22() + to.dy()

    def to_pixel(self, x: float, y: float) -> QPointF:
        return QPointF(*self.to_pixels(x, y))

    def _values_at(self, event: QMouseEvent) -> tuple[float, float]:
        place = self.box.mapSceneToView(event.position())
        return float(self.plot.x.value(place.x())), place.y()

    def _frame(self) -> Frame:
        return plot_frame(
            self.plot, self.view, self.size(), SCREEN, self._button.width() + 3, self.corner_width
        )

    def _follow_box(self) -> None:
        self.show_hover(None)
        super()._follow_box()

    def _point_of_interest(self) -> tuple[float, float] | None:
        marker = next((marker for marker in self.markers if marker.kind == "threshold"), None)
        return (float(self.plot.x.place(marker.x)), marker.y or 0.0) if marker else None

    def _place_items(self) -> None:
        self._note.setGeometry(self.area.toRect().adjusted(20, -7, -20, 7))
        self._transform = self.box.childGroup.sceneTransform()
        self._painted = self._moving_rects()
        discard(self._placed_items)
        for series in self.plot.series:
            if pattern_of(series.pattern).corners:
                marks = marks_item(series, marks_along(series.pattern, *self.pixels_of(series), self.area))
                self.addItem(marks)
                self._placed_items.append(marks)
        for pin in filter(self._is_in_view, _pins(self.markers)):
            item = marker_item(pin, self._ratio)
            item.setPos(QPointF(self.plot.x.place(pin.x), pin.y or 0))
            self.box.addItem(item, ignoreBounds=True)
            name, corner = pin_name(pin, self.to_pixel(pin.x, pin.y or 0), self.area, QFontMetrics(font(0.9)))
            text = pg.TextItem(name, colour("muted"))
            text.textItem.document().setDocumentMargin(0)
            text.setFont(font(0.9))
            text.setPos(corner)
            self.addItem(text)
            self._placed_items += [item, text]

    def _is_in_view(self, marker: Marker) -> bool:
        (left, right), (bottom, top) = self.view
        place = self.plot.x.place(marker.x)
        return marker.y is None or (left <= place <= right and bottom <= marker.y <= top)

    def _moving_rects(self) -> list[QRect]:
        rects = []
        for marker in self.markers:
            if marker.kind != "pin" and self._is_in_view(marker):
                x, y = map(int, self.to_pixels(marker.x, marker.y or 0))
                if marker.y is None:
                    rects.append(QRect(x - 3, 0, 7, self.height()))
                elif marker.kind == "level":
                    rects.append(QRect(0, y - 3, self.width(), 7))
                else:
                    rects.append(QRect(x - _REACH, y - _REACH, 2 * _REACH + 1, 2 * _REACH + 1))
        return rects

    def _paint_over(self, painter: QPainter) -> None:
        if self._ratio != self.devicePixelRatioF():  # the window has moved to another screen
            self.show_plot(self.plot)
        shown: dict[str, Marker] = {marker.kind: marker for marker in self.markers if marker.kind != "pin"}
        if self.hover:
            shown["hover"] = self.hover[0]
        for kind, marker in shown.items():
            if not self._is_in_view(marker):
                continue
            # The item stays at the origin and the painter moves, which is much quicker.
            item = self._moving_items.get(kind) or self._new_moving_item(kind, marker)
            if isinstance(item, pg.InfiniteLine):
                painter.setTransform(self._transform)
                painter.translate(self.plot.x.place(marker.x), marker.y or 0)
                painter.rotate(item.angle)
                item.boundingRect()  # pyqtgraph works out a line's ends here
                item.paint(painter)
                painter.resetTransform()
            else:
                x, y = self.to_pixels(marker.x, marker.y or 0)
                painter.drawPixmap(QPointF(x - _REACH, y - _REACH), self._picture_of(kind, item))

    def _picture_of(self, kind: str, dot: pg.GraphicsObject) -> QPixmap:
        """A dot is painted once, and then only copied."""
        if kind not in self._dot_pictures:
            picture = self._dot_pictures[kind] = QPixmap(QSize(2 * _REACH, 2 * _REACH) * self._ratio)
            picture.setDevicePixelRatio(self._ratio)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.translate(_REACH, _REACH)
                painter.scale(self._transform.m11(), self._transform.m22())
                dot.paint(painter)
        return self._dot_pictures[kind]

    def _new_moving_item(self, kind: str, marker: Marker) -> pg.GraphicsObject:
        if kind == "hover":
            item = dot_item(9, QPen(colour("accent"), 2), colour("card"), self._ratio)
        else:
            item = marker_item(marker, self._ratio)
        item.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)  # keeps it out of the picture
        self.box.addItem(item, ignoreBounds=True)
        self._moving_items[kind] = item
        return item

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # A press in the right margin is a near miss of the button for saving.
        is_beside = self._is_in_right_margin(event.position()) or self._axis_at(event.position()) is not None
        if event.button() == Qt.MouseButton.LeftButton and not is_beside:
            self._is_dragging = True
            self.show_hover(None)
            self.dragged.emit(*self._values_at(event), True)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging:
            self.dragged.emit(*self._values_at(event), False)
        elif self._pressed is not None:
            super().mouseMoveEvent(event)
        else:
            self.hovered.emit(*self._values_at(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging:
            self._is_dragging, self._pressed = False, None
            self.dropped.emit()
        else:
            super().mouseReleaseEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self._is_dragging:
            super().contextMenuEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.show_hover(None)
