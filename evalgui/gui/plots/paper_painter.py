"""Paints a figure for paper.

Reports are written in background jobs, where no pyqtgraph scene may live. A scene would also put bitmaps
and unscaled lines into an SVG file.
"""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from evalgui.core.arrays import Numbers
from evalgui.core.curves import View
from evalgui.gui.plots.flow_painter import paint_flow
from evalgui.gui.plots.frame import Frame, heat_frame, pin_name, plot_frame
from evalgui.gui.plots.heat_cells import paint_numbers, shades
from evalgui.gui.plots.look import (
    CENTRED,
    FROM_LEFT,
    PAPER_TEXT_PIXELS,
    PIXELS_PER_INCH,
    PIXELS_PER_MM,
    Look,
    paper_look,
    wrapped,
)
from evalgui.gui.plots.paper_legend import LegendPainting
from evalgui.gui.plots.patterns import marks_along
from evalgui.report.paper import MOST_TITLE_LINES, Corner, Drawing, Paper
from evalgui.report.parts import printable
from evalgui.views.plot import Figure, FlowFigure, HeatFigure, Marker, Series

_EDGE = 4
_MOST_DRAWN_CELLS = 60  # across; larger matrices become an image


def paint_figure(painter: QPainter, figure: Drawing, paper: Paper) -> None:
    """Paint at the painter's origin, in pixels of 1/96 inch."""
    scale = paper.text_points * PIXELS_PER_INCH / 72 / PAPER_TEXT_PIXELS
    width, height = (side * PIXELS_PER_MM / scale for side in (paper.width, paper.height))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.scale(scale, scale)
    painter.fillRect(QRectF(0, 0, width, height), Qt.GlobalColor.white)
    painter.translate(_EDGE, _EDGE)
    size = QSize(int(width) - 2 * _EDGE, int(height) - 2 * _EDGE)
    look = paper_look(figure.style)
    if paper.has_title:
        painter.setFont(look.font(bold=True))
        painter.setPen(look.colour("ink"))
        line = painter.fontMetrics().height() + 1
        for text in wrapped(painter.fontMetrics(), printable(figure.title), size.width(), MOST_TITLE_LINES):
            painter.drawText(QRectF(0, 0, size.width(), line), FROM_LEFT, text)
            painter.translate(0, line)
            size -= QSize(0, line)
    painter.setFont(look.font())
    if isinstance(figure, FlowFigure):
        paint_flow(painter, figure, size, look)
    elif isinstance(figure, HeatFigure):
        view = figure.view or figure.heat.whole
        _Painting(painter, heat_frame(figure.heat, view, size, look), view, look).matrix(figure)
    else:
        _paint_plot(painter, figure, size, paper.legend_corner, look)
    painter.restore()


def _paint_plot(painter: QPainter, figure: Figure, size: QSize, corner: Corner | None, look: Look) -> None:
    plot, view = figure.plot, figure.view or figure.plot.whole
    legend = figure.legend and LegendPainting(painter, figure.legend, look)
    if legend and not corner:
        size -= QSize(0, legend.below(size))
    frame = plot_frame(plot, view, size, look)
    if plot.is_square:
        excess = round(frame.area.width() - frame.area.height())
        frame = plot_frame(plot, view, size - QSize(max(excess, 0), max(-excess, 0)), look)
        painter.translate(max(excess, 0) / 2, max(-excess, 0) / 2)
    _Painting(painter, replace(frame, has_grid=frame.has_grid and figure.style.grid), view, look).plot(figure)
    if legend and corner:
        legend.inside(frame.area, corner)


class _Painting:
    def __init__(self, painter: QPainter, frame: Frame, view: View, look: Look) -> None:
        self._look = look
        self._painter, self._frame, self._area, self._view = painter, frame, frame.area, view

    def _pixels(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        area, ((left, right), (low, high)) = self._area, self._view
        down = (y - low if self._frame.is_matrix else high - y) / (high - low)
        return area.left() + (x - left) / (right - left) * area.width(), area.top() + down * area.height()

    def _point(self, x: float, y: float) -> QPointF:
        return QPointF(*self._pixels(x, y))

    def plot(self, figure: Figure) -> None:
        plot = figure.plot
        for region in plot.regions:
            (left, right), (bottom, top) = plot.corners(region)
            shaded = QRectF(self._point(left, top), self._point(right, bottom))
            self._painter.fillRect(shaded.intersected(self._area), self._look.shade(region))
        self._lines()
        for series in sorted(plot.series, key=lambda one: one.style != "band"):
            self._series(series, *self._pixels(*plot.places(series)))
        for series in plot.series:  # over all lines, which would hide them
            marks = marks_along(series.pattern, *self._pixels(*plot.places(series)), self._area)
            self._look.paint_marks(self._painter, series, marks)
        self._painter.setBrush(Qt.BrushStyle.NoBrush)
        self._texts()
        flags = CENTRED | Qt.TextFlag.TextWordWrap
        self._painter.drawText(self._area.adjusted(20, 0, -20, 0), flags, printable(plot.note))
        for marker in figure.markers:
            self._marker(marker, self._point(plot.x.place(marker.x), marker.y or 0))

    def matrix(self, figure: HeatFigure) -> None:
        painter, (columns, rows) = self._painter, figure.heat.cells_in(self._view)

        def cell_rect(row: int, column: int) -> QRectF:
            return QRectF(self._point(column, row), self._point(column + 1, row + 1))

        pixels = shades(figure.heat, columns, rows, self._area, self._look)
        if pixels.shape[:2] == (len(rows), len(columns)) and max(pixels.shape) <= _MOST_DRAWN_CELLS:
            for down, across in np.argwhere((pixels < 255).any(axis=2)).tolist():
                shade = QColor(*pixels[down, across].tolist())
                painter.fillRect(cell_rect(rows[down], columns[across]), shade)
        else:
            pixels = pixels.repeat(6, 0).repeat(6, 1)  # viewers blur an image that they enlarge
            (height, width, _colours), data = pixels.shape, pixels.tobytes()
            image = QImage(data, width, height, 3 * width, QImage.Format.Format_RGB888)
            painter.drawImage(self._area, image.copy())
        painter.setPen(self._look.colour("guide"))
        painter.drawRect(self._area)
        self._texts()
        paint_numbers(painter, figure.heat, columns, rows, cell_rect, self._look)

    def _lines(self) -> None:
        painter, frame, area = self._painter, self._frame, self._area
        painter.setPen(self._look.colour("line" if frame.has_grid else "ink"))
        for place, _text in frame.x.ticks:
            x = self._point(place, 0).x()
            painter.drawLine(QLineF(x, area.bottom(), x, area.top() if frame.has_grid else area.bottom() + 3))
        for place, _text in frame.y.ticks:
            y = self._point(0, place).y()
            painter.drawLine(QLineF(area.left(), y, area.right() if frame.has_grid else area.left() - 3, y))
        painter.setPen(self._look.colour("ink"))
        for side, end in ((frame.x, area.bottomRight()), (frame.y, area.topLeft())):
            if side.has_line:
                painter.drawLine(area.bottomLeft(), end)

    def _texts(self) -> None:
        painter, frame, area = self._painter, self._frame, self._area
        line, height = painter.fontMetrics().height(), frame.size.height()
        painter.setPen(self._look.colour("muted"))
        for place, text in frame.y.ticks:
            box = QRectF(0, self._point(0, place).y() - line / 2, area.left() - 5, line)
            painter.drawText(box, FROM_LEFT | Qt.AlignmentFlag.AlignRight, text)
        x_ticks = [(self._point(place, 0).x(), text) for place, text in frame.x.ticks]
        label_top, ticks_top = (0, line) if frame.is_matrix else (height - line, area.bottom() + 4)
        if not frame.has_upright_names:
            for x, text in x_ticks:
                for index, part in enumerate(text.split("\n")):
                    painter.drawText(QRectF(x - 1, ticks_top + index * line, 2, line), CENTRED, part)
        painter.drawText(QRectF(frame.x.label_start, label_top, 1, line), FROM_LEFT, frame.x.label)
        painter.save()
        painter.rotate(-90)
        painter.drawText(QRectF(frame.y.label_start - height, 0, 1, line), FROM_LEFT, frame.y.label)
        if frame.has_upright_names:
            for x, text in x_ticks:
                painter.drawText(QRectF(4 - area.top(), x - line / 2, 1, line), FROM_LEFT, text)
        painter.restore()

    def _series(self, series: Series, x: Numbers, y: Numbers) -> None:
        painter, pen, known = self._painter, self._look.pen(series), np.isfinite(x) & np.isfinite(y)
        if not known.any():
            return
        # Not every program that opens an SVG honours a clip, so there is one only where it is needed.
        room = self._area.adjusted(-1, -1, 1, 1)
        corners = QPointF(x[known].min(), y[known].min()), QPointF(x[known].max(), y[known].max())
        painter.save()
        if not all(map(room.contains, corners)):
            painter.setClipRect(room)
        if fill := self._look.fill(series):
            outline = pg.arrayToQPath(x[known], y[known])
            if series.style == "filled":
                for end in x[known][[-1, 0]]:
                    outline.lineTo(end, self._point(0, 0).y())
            painter.fillPath(outline, fill)
        if series.style == "dots":
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(pen.color())
            for point in map(QPointF, x[known], y[known]):
                painter.drawEllipse(point, pen.widthF() / 2, pen.widthF() / 2)
        elif series.style != "band":
            painter.strokePath(pg.arrayToQPath(x, y, connect="finite"), pen)
        painter.restore()

    def _marker(self, marker: Marker, point: QPointF) -> None:
        painter, area, pen = self._painter, self._area, self._look.marker_pen(marker)
        if marker.y is None:
            painter.setPen(pen)
            painter.drawLine(QLineF(point.x(), area.top(), point.x(), area.bottom()))
        elif area.adjusted(-1, -1, 1, 1).contains(point):
            painter.setPen(QPen(self._look.colour("card"), 1.5))
            painter.setBrush(pen.color())
            painter.drawEllipse(point, pen.widthF() / 2, pen.widthF() / 2)
        else:
            return
        if marker.name:
            name, corner = pin_name(marker, point, area, painter.fontMetrics())
            painter.setPen(pen.color())
            painter.drawText(corner + QPointF(0, painter.fontMetrics().ascent()), name)
