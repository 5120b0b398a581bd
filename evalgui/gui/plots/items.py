"""Makes the pyqtgraph items that show the parts of a `Plot`."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsPathItem

from evalgui.gui.plots.look import SCREEN
from evalgui.gui.theme import colour
from evalgui.views.plot import Marker, Plot, Region, Series


def in_pixels(pen: QPen, ratio: float) -> QPen:
    """Make a pen keep its width at any zoom. Qt then counts in the device's pixels, `ratio` to ours."""
    pen.setCosmetic(True)
    pen.setWidthF(pen.widthF() * ratio)
    return pen


def series_item(plot: Plot, series: Series, ratio: float) -> pg.GraphicsObject:
    (x, y), pen, fill = plot.places(series), SCREEN.pen(series), SCREEN.fill(series)
    if series.style == "dots":
        known = np.isfinite(x) & np.isfinite(y)
        return pg.ScatterPlotItem(
            x[known], y[known], size=pen.widthF(), pen=None, brush=pen.color(), antialias=True, useCache=False
        )
    # A band is a closed outline. pyqtgraph fills to a level in strips, whose seams would show.
    if series.style == "filled" and len(x):
        x, y = np.pad(x, 1, "edge"), np.pad(y, 1)
    level = "enclosed" if fill else None
    return pg.PlotCurveItem(
        x, y, pen=in_pixels(pen, ratio), brush=fill, fillLevel=level, connect="finite", antialias=True
    )


def marks_item(series: Series, marks: QPainterPath) -> QGraphicsPathItem:
    """The marks are in pixels, so the item belongs to the scene and not to the view box."""
    item, (pen, filling) = QGraphicsPathItem(marks), SCREEN.mark_style(series)
    item.setPen(pen)
    item.setBrush(filling)
    return item


def region_item(plot: Plot, region: Region) -> pg.GraphicsObject:
    (left, right), (bottom, top) = plot.corners(region)
    return pg.BarGraphItem(
        x0=[left], x1=[right], y0=[bottom], y1=[top], pen=pg.mkPen(None), brush=SCREEN.shade(region)
    )


def dot_item(diameter: float, rim: QPen, fill: QColor, ratio: float) -> pg.TargetItem:
    return pg.TargetItem(size=diameter, symbol="o", pen=in_pixels(rim, ratio), brush=fill, movable=False)


def marker_item(marker: Marker, ratio: float) -> pg.InfiniteLine | pg.TargetItem:
    pen = SCREEN.marker_pen(marker)
    if marker.y is None or marker.kind == "level":
        return pg.InfiniteLine(angle=90 if marker.y is None else 0, pen=in_pixels(pen, ratio))
    return dot_item(pen.widthF(), QPen(colour("card"), 1.5), pen.color(), ratio)
