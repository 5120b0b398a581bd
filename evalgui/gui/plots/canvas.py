"""The one renderer: draws a `Plot` onto any painter. It owns no QObject, so a job may use it too."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPen

from evalgui.core.arrays import Numbers
from evalgui.core.curves import Span, View
from evalgui.core.score_axis import round_values
from evalgui.gui.plots.look import SCREEN, Look
from evalgui.report.parts import printable
from evalgui.views.plot import Axis, Marker, Plot, Series

_WIDTHS = {
    "line": 2.0,
    "thin": 1.2,
    "dashed": 1.0,
    "faint": 1.5,
    "filled": 1.0,
    "halo": 9.0,
    "band": 0.5,
    "dots": 7.0,
}
_OPACITIES = {"faint": 0.35, "halo": 0.3, "band": 0.18}
_MARKER_COLOURS = {"threshold": "ink", "review": "review", "pin": "muted"}
_TOP = 7
_PADDING = 0.015
_NAME_WIDTH = 120
_TICK_GAP = 11.0
_CENTRE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
Ticks = list[tuple[float, str]]


def pen_of(series: Series, look: Look = SCREEN) -> QPen:
    pen = QPen(look.colour(series.colour, _OPACITIES.get(series.style, 1.0)), _WIDTHS[series.style])
    pen.setCapStyle(Qt.PenCapStyle.RoundCap if series.style == "halo" else Qt.PenCapStyle.FlatCap)
    if series.style == "dashed":
        pen.setDashPattern([5, 4])
    return pen


def elided(metrics: QFontMetrics, text: str, room: float) -> str:
    text = printable(text)
    fits = metrics.horizontalAdvance(text) <= room
    return text if fits else metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(room))


def whole_view(plot: Plot) -> View:
    x, y = (
        (low - padding, high + padding) if high != low else (low - 0.5, high + 0.5)
        for axis in (plot.x, plot.y)
        for low, high in [axis.span]
        for padding in [_PADDING * (high - low) * (axis.ticks is None)]
    )
    return x, y


def _ticks(axis: Axis, span: Span, room: float) -> Ticks:
    """The axis's own ticks, or about `room` round ones."""
    if axis.ticks is not None:
        return sorted(tick for tick in axis.ticks if min(span) <= tick[0] <= max(span))
    values = round_values(*span, min(max(room, 2.2), 6.5))
    places = max((len(f"{value:.12f}".rstrip("0").partition(".")[2]) for value in values), default=0)
    return [(value, f"{value:,.{places}f}" if value else "0") for value in values]


class Canvas:
    def __init__(self, look: Look = SCREEN, right_margin: int = 12) -> None:
        self._look, self._right = look, right_margin
        self._ticks: tuple[Ticks, Ticks] = ([], [])
        self._size = QSize(1, 1)
        self.plot = Plot(Axis(), Axis())
        self.view: View = ((0, 1), (0, 1))
        self.area = QRectF(0, 0, 1, 1)

    def _label(self, axis: Axis) -> str:
        return axis.title if self._look.is_paper else axis.label

    def lay_out(self, size: QSize, view: View) -> None:
        self.view, self._size, plot = view, size, self.plot
        metrics = QFontMetrics(self._look.font(0.95))
        line = metrics.height()
        height = max(size.height() - _TOP - line - 4 - (line + 1 if self._label(plot.x) else 0), 1)
        upright = [
            (value, elided(metrics, text, max(size.width() / 3, 70)))
            for value, text in _ticks(plot.y, view[1], height / (2 * line))
        ]
        widest = max((metrics.horizontalAdvance(text) for _value, text in upright), default=0)
        left = widest + 10 + (line + 2 if self._label(plot.y) else 0)
        self.area = QRectF(left, _TOP, max(size.width() - left - self._right, 1), height)
        level = _ticks(plot.x, view[0], self.area.width() / (4 * line))
        self._ticks = self._apart(level, metrics), self._above_each_other(upright, metrics)

    def _apart(self, ticks: Ticks, metrics: QFontMetrics) -> Ticks:
        """Drop the labels that would touch their neighbour or be cut off."""
        kept, taken = [], -_TICK_GAP
        for value, text in ticks:
            middle, half = self.to_pixel(value, 0).x(), metrics.horizontalAdvance(text) / 2
            if middle - half > taken + _TICK_GAP and middle + half <= self._size.width():
                kept.append((value, printable(text)))
                taken = middle + half
        return kept

    def _above_each_other(self, ticks: Ticks, metrics: QFontMetrics) -> Ticks:
        kept, taken = [], -1e9
        for value, text in ticks:
            if abs((middle := self.to_pixel(0, value).y()) - taken) > 1.15 * metrics.capHeight():
                kept.append((value, text))
                taken = middle
        return kept

    def _pixels(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        (left, right), (bottom, top) = self.view
        return (
            self.area.left() + (x - left) / (right - left) * self.area.width(),
            self.area.bottom() - (y - bottom) / (top - bottom) * self.area.height(),
        )

    def to_pixel(self, x: float, y: float) -> QPointF:
        return QPointF(*self._pixels(x, y))

    def to_data(self, point: QPointF) -> tuple[float, float]:
        (left, right), (bottom, top) = self.view
        return (
            left + (point.x() - self.area.left()) / self.area.width() * (right - left),
            bottom + (self.area.bottom() - point.y()) / self.area.height() * (top - bottom),
        )

    def paint(self, painter: QPainter) -> None:
        area, plot, colour = self.area, self.plot, self._look.colour
        painter.setFont(self._look.font(0.95))
        for region in plot.regions:
            (left, right), (bottom, top) = region.x or self.view[0], region.y or self.view[1]
            shaded = QRectF(self.to_pixel(left, top), self.to_pixel(right, bottom)).intersected(area)
            painter.fillRect(shaded, colour(region.colour, 0.1 if region.colour == "allowed" else 0.3))
        self._paint_lines(painter)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for series in sorted(plot.series, key=lambda one: one.style != "band"):
            self._paint_series(painter, series)
        painter.restore()
        self._paint_words(painter)

    def _paint_lines(self, painter: QPainter) -> None:
        area, plot = self.area, self.plot
        has_grid = plot.y.ticks != () and not plot.note
        painter.setPen(self._look.colour("line" if has_grid else "guide"))
        for value, _text in self._ticks[0]:
            x = self.to_pixel(value, 0).x()
            painter.drawLine(QLineF(x, area.bottom(), x, area.top() if has_grid else area.bottom() + 3))
        for value, _text in self._ticks[1]:
            y = self.to_pixel(0, value).y()
            painter.drawLine(QLineF(area.left(), y, area.right() if has_grid else area.left() - 3, y))
        painter.setPen(self._look.colour("guide"))
        for axis, end in ((plot.x, area.bottomRight()), (plot.y, area.topLeft())):
            if axis.ticks != ():
                painter.drawLine(area.bottomLeft(), end)

    def _paint_series(self, painter: QPainter, series: Series) -> None:
        x, y = self._pixels(np.asarray(series.x, float), np.asarray(series.y, float))
        known = np.isfinite(x) & np.isfinite(y)
        if not known.any():
            return
        # Not every program that opens an SVG honours a clip, so there is one only where it is needed.
        room = self.area.adjusted(-1, -1, 1, 1)
        corners = QPointF(x[known].min(), y[known].min()), QPointF(x[known].max(), y[known].max())
        painter.save()
        if not all(map(room.contains, corners)):
            painter.setClipRect(room)
        pen = pen_of(series, self._look)
        if series.style == "dots":
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(pen.color())
            for point in map(QPointF, x[known], y[known]):
                painter.drawEllipse(point, pen.widthF() / 2, pen.widthF() / 2)
        elif series.style == "band":
            painter.fillPath(pg.arrayToQPath(x[known], y[known]), pen.color())
        else:
            if series.style == "filled":
                under = pg.arrayToQPath(x[known], y[known])
                for end in x[known][[-1, 0]]:
                    under.lineTo(end, self.to_pixel(0, 0).y())
                painter.fillPath(under, self._look.colour(series.colour, 0.35))
            painter.strokePath(pg.arrayToQPath(x, y, connect="finite"), pen)
        painter.restore()

    def _paint_words(self, painter: QPainter) -> None:
        area, plot, metrics = self.area, self.plot, painter.fontMetrics()
        line, width, height = metrics.height(), self._size.width(), self._size.height()
        painter.setPen(self._look.colour("muted"))
        for value, text in self._ticks[0]:
            painter.drawText(
                QRectF(self.to_pixel(value, 0).x() - 1, area.bottom() + 4, 2, line), _CENTRE, text
            )
        for value, text in self._ticks[1]:
            middle = self.to_pixel(0, value).y()
            painter.drawText(QRectF(0, middle - line / 2, area.left() - 5, line), _RIGHT, text)
        note = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextDontClip
        painter.drawText(area.adjusted(20, 0, -20, 0), note, printable(plot.note))

        def paint_label(axis: Axis, start: float, end: float, middle: float, top: float) -> None:
            text = elided(metrics, self._label(axis), end - start)
            length = metrics.horizontalAdvance(text)
            left = min(max(middle - length / 2, start), end - length)
            painter.drawText(QRectF(left, top, length, line), _CENTRE, text)

        paint_label(plot.x, 0, width, area.center().x(), height - line)
        painter.save()
        painter.rotate(-90)
        paint_label(plot.y, -height, 0, -area.center().y(), 0)
        painter.restore()

    def paint_marker(self, painter: QPainter, marker: Marker) -> None:
        area, ink = self.area, self._look.colour(_MARKER_COLOURS[marker.kind])
        point = self.to_pixel(marker.x, marker.y or 0)
        if marker.y is None:
            point.setY(area.top())
            is_pin = marker.kind == "pin"
            painter.setPen(
                QPen(ink, 1 if is_pin else 2, Qt.PenStyle.DashLine if is_pin else Qt.PenStyle.SolidLine)
            )
            painter.drawLine(point, QPointF(point.x(), area.bottom()))
        elif area.adjusted(-1, -1, 1, 1).contains(point):
            painter.setPen(QPen(self._look.colour("card"), 1.5))
            painter.setBrush(ink)
            radius = 4.5 if marker.kind == "pin" else 5.5 if self._look.is_paper else 6.5
            painter.drawEllipse(point, radius, radius)
        else:
            return
        if marker.name:
            painter.setFont(self._look.font(0.9))
            metrics = painter.fontMetrics()
            name = elided(metrics, marker.name, _NAME_WIDTH)
            width = metrics.horizontalAdvance(name)
            left = point.x() + 6 if point.x() + 6 + width < area.right() else point.x() - 6 - width
            painter.setPen(ink)
            painter.drawText(QPointF(left, min(point.y() + metrics.ascent() + 2, area.bottom() - 2)), name)
