"""The shades and the numbers in the cells of a K × K matrix, on screen and on paper."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from evalgui.core.arrays import Numbers
from evalgui.gui.plots.look import CENTRED, Look
from evalgui.gui.theme import inks
from evalgui.views.heat import ON_WHITE, Heat, cell_colours


def shades(heat: Heat, columns: range, rows: range, area: QRectF, look: Look) -> Numbers:
    """Return (rows, columns, 3) bytes of colour, or fewer where the cells are too small for `area`.

    Of the cells that then share a place the strongest shows, so that no confusion vanishes.
    """

    def pooled(cells: Numbers) -> Numbers:
        for axis, length in enumerate((area.height(), area.width())):
            count = cells.shape[axis]
            places = min(count, math.ceil(length / 2))
            cells = np.maximum.reduceat(cells, np.arange(places) * count // places, axis)
        return cells

    strength = pooled(heat.strength[rows.start : rows.stop, columns.start : columns.stop])
    is_right = pooled(np.array(rows)[:, None] == np.array(columns))
    colours = cell_colours(strength, is_right, ON_WHITE if look.is_paper else inks())
    return colours.mean(axis=2, keepdims=True).astype(np.uint8).repeat(3, 2) if look.is_grey else colours


def paint_numbers(
    painter: QPainter,
    heat: Heat,
    columns: range,
    rows: range,
    cell_rect: Callable[[int, int], QRectF],
    look: Look,
) -> None:
    """Write each cell's number where it fits. `cell_rect` gives the pixels of a row and a column."""
    painter.setFont(look.font(0.9))
    painter.setPen(look.colour("ink"))
    metrics = painter.fontMetrics()
    if cell_rect(0, 0).height() < metrics.capHeight() + 2 or cell_rect(0, 0).width() < 5:
        return
    for down, across in np.argwhere(heat.strength[rows.start : rows.stop, columns.start : columns.stop]):
        cell, text = cell_rect(rows[down], columns[across]), heat.text(rows[down], columns[across])
        if metrics.horizontalAdvance(text) <= cell.width():
            painter.drawText(cell, CENTRED, text)
