"""The one renderer: draws a `Plot` with pyqtgraph onto any painter."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QWidget

from evalgui.core.curves import Span, View
from evalgui.core.score_axis import round_values
from evalgui.gui.theme import colour, font
from evalgui.model.plots import Axis, Plot, Series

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
_RIGHT, _TOP = 10, 5


def pen_of(series: Series) -> QPen:
    pen = pg.mkPen(colour(series.colour, _OPACITIES.get(series.style, 1.0)), width=_WIDTHS[series.style])
    pen.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
    if series.style == "dashed":
        pen.setDashPattern([5, 4])
    return pen


def _ticks(axis: Axis, span: Span, room: float) -> list[tuple[float, str]]:
    """The axis's own ticks, or about `room` round ones."""
    if axis.ticks is not None:
        return list(axis.ticks)
    values = round_values(*span, min(max(room, 2.2), 6.5))
    places = max((len(f"{value:.12f}".rstrip("0").partition(".")[2]) for value in values), default=0)
    return [(value, f"{value:,.{places}f}" if value else "0") for value in values]


class Canvas:
    """Its scene is never shown directly, so that a drag repaints a finished picture and not the curves."""

    def __init__(self, owner: QWidget) -> None:
        self._view = pg.GraphicsView(owner, background=None)
        self._view.hide()
        self._box = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
        self._box.disableAutoRange()
        self._axes = pg.AxisItem("bottom"), pg.AxisItem("left")
        self._ticks: list[list[tuple[float, str]]] = [[], []]
        for item in (*self._axes, self._box):
            self._view.scene().addItem(item)
        self._curves: list[pg.PlotCurveItem] = []
        self.plot = Plot(Axis(), Axis())
        self.view: View = ((0, 1), (0, 1))
        self.area = QRectF(0, 0, 1, 1)

    def set_plot(self, plot: Plot) -> None:
        self.plot = plot
        # Items are kept and reused: dropped ones would wait for the garbage collector.
        while len(self._curves) < len(plot.series):
            self._curves.append(pg.PlotCurveItem(antialias=True))
            self._curves[-1].setSegmentedLineMode("off")  # segments leave a ragged edge
            self._box.addItem(self._curves[-1], ignoreBounds=True)
        for index, item in enumerate(self._curves):
            if index >= len(plot.series) or plot.series[index].style in ("band", "dots"):
                item.setData([], [])
                continue
            series = plot.series[index]
            filled = series.style == "filled"
            item.setData(series.x, series.y, pen=pen_of(series), connect="finite", antialias=True)
            item.setFillLevel(0 if filled else None)
            item.setBrush(colour(series.colour, 0.35) if filled else None)

    def lay_out(self, size: QSize, view: View) -> None:
        self.view, plot = view, self.plot
        metrics = QFontMetrics(font(0.95))
        line = metrics.height()
        height = max(size.height() - _TOP - line - 5 - (line + 1 if plot.x.label else 0), 1)
        upright = _ticks(plot.y, view[1], height / (2 * line))
        widest = max((metrics.horizontalAdvance(text) for _value, text in upright), default=0)
        left = widest + 10 + (line + 2 if plot.y.label else 0)
        self.area = QRectF(left, _TOP, max(size.width() - left - _RIGHT, 1), height)
        level = _ticks(plot.x, view[0], self.area.width() / (4 * line))
        self._ticks = [self._apart(level, metrics), upright]

    def _apart(self, ticks: list[tuple[float, str]], metrics: QFontMetrics) -> list[tuple[float, str]]:
        """Drop the labels that would touch their neighbour or be cut off."""
        kept, taken = [], -4.0
        for value, text in ticks:
            middle, half = self.to_pixel(value, 0).x(), metrics.horizontalAdvance(text) / 2
            if middle - half > taken + 4 and middle + half <= self.area.right() + _RIGHT:
                kept.append((value, text))
                taken = middle + half
        return kept

    def to_pixel(self, x: float, y: float) -> QPointF:
        (left, right), (bottom, top) = self.view
        return QPointF(
            self.area.left() + (x - left) / (right - left) * self.area.width(),
            self.area.bottom() - (y - bottom) / (top - bottom) * self.area.height(),
        )

    def to_data(self, point: QPointF) -> tuple[float, float]:
        (left, right), (bottom, top) = self.view
        return (
            left + (point.x() - self.area.left()) / self.area.width() * (right - left),
            bottom + (self.area.bottom() - point.y()) / self.area.height() * (top - bottom),
        )

    def paint(self, painter: QPainter, size: QSize) -> None:
        area, plot = self.area, self.plot
        for region in plot.regions:
            (left, right), (bottom, top) = region.x or self.view[0], region.y or self.view[1]
            shaded = QRectF(self.to_pixel(left, top), self.to_pixel(right, bottom)).intersected(area)
            painter.fillRect(shaded, colour(region.colour, 0.1 if region.colour == "allowed" else 0.3))
        self._arrange(size)
        whole = QRectF(0, 0, size.width(), size.height())
        self._view.scene().prepareForPaint()
        self._view.scene().render(painter, whole, whole)
        self._paint_shapes(painter)
        painter.setFont(font(0.95))
        painter.setPen(colour("muted"))
        centre, line = Qt.AlignmentFlag.AlignCenter, painter.fontMetrics().height()
        painter.drawText(QRectF(area.left(), size.height() - line, area.width(), line), centre, plot.x.label)
        painter.drawText(area.adjusted(20, 0, -20, 0), centre | Qt.TextFlag.TextWordWrap, plot.note)
        painter.save()
        painter.rotate(-90)
        painter.drawText(QRectF(-area.center().y() - 200, 0, 400, line), centre, plot.y.label)
        painter.restore()

    def _paint_shapes(self, painter: QPainter) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(self.area.adjusted(-4, -4, 4, 4))
        painter.setPen(Qt.PenStyle.NoPen)
        for series in (one for one in self.plot.series if one.style in ("band", "dots")):
            known = np.isfinite(series.x) & np.isfinite(series.y)
            points = list(map(self.to_pixel, series.x[known], series.y[known]))
            painter.setBrush(pen_of(series).color())
            if series.style == "band":
                painter.drawPolygon(points)
            else:
                for point in points:
                    painter.drawEllipse(point, _WIDTHS["dots"] / 2, _WIDTHS["dots"] / 2)
        painter.restore()

    def _arrange(self, size: QSize) -> None:
        area = self.area
        self._view.resize(size)
        self._view.setRange(QRectF(0, 0, size.width(), size.height()), padding=0, lockAspect=False)
        self._box.setGeometry(area.adjusted(0, 0, -0.5, -0.5))
        self._box.setRange(xRange=self.view[0], yRange=self.view[1], padding=0)
        places = (
            QRectF(area.left(), area.bottom(), area.width(), 30),
            QRectF(0, area.top(), area.left(), area.height()),
        )
        lengths = (area.height(), area.width())
        has_grid = self.plot.y.ticks != () and not self.plot.note
        for item, axis, span, place, length in zip(
            self._axes, (self.plot.x, self.plot.y), self.view, places, lengths, strict=True
        ):
            item.setVisible(axis.ticks != ())
            item.setStyle(
                tickFont=font(0.95),
                tickLength=-int(length) if has_grid else 3,
                tickAlpha=255,
                hideOverlappingLabels=False,
                autoExpandTextSpace=False,
                textFillLimits=[(0, 1.0)],
            )
            item.setPen(colour("guide"))
            item.setTickPen(colour("line" if has_grid else "guide"))
            item.setTextPen(colour("muted"))
            item.setHeight(place.height()) if axis is self.plot.x else item.setWidth(place.width())
            item.setGeometry(place)
            item.setRange(*span)
            item.setTicks([self._ticks[axis is self.plot.y]])
            item.setZValue(-200)
