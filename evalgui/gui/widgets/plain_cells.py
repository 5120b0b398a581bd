"""Paints a table's texts as Qt would, in a fraction of the time, so that it can follow a drag."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter
from PySide6.QtWidgets import QHeaderView, QTableView

from evalgui.gui.theme import DIGITS_AS_ZERO, colour

Span = tuple[int, int, int]  # a row or a column, where it starts, and its size


def spans(header: QHeaderView, first: int, last: int) -> list[Span]:
    """The rows or columns that show between two pixels."""
    found = []
    while first <= last and (index := header.logicalIndexAt(first)) >= 0:
        start, size = header.sectionViewportPosition(index), header.sectionSize(index)
        found.append((index, start, size))
        first = start + size
    return found


@lru_cache(maxsize=8)
def _widths_in(font: QFont) -> Callable[[str], float]:
    return lru_cache(maxsize=1000)(QFontMetricsF(font).horizontalAdvance)


def paint_cells(
    table: QTableView, area: QRect, cell: Callable[[int, int], tuple[str, bool]], margin: int
) -> None:
    """`cell` gives the text at a row and a column, and whether it stands on the right. None has the focus."""
    rows = spans(table.verticalHeader(), area.top(), area.bottom())
    columns = spans(table.horizontalHeader(), area.left(), area.right())
    if not (rows and columns):
        return
    line, selection = int(table.showGrid()), table.selectionModel().selection()
    font = QFont(table.font())
    metrics, width_of = QFontMetricsF(font), _widths_in(font)
    baseline = (rows[0][2] - line) // 2 - table.fontMetrics().height() // 2 + metrics.ascent()
    with QPainter(table.viewport()) as painter:
        for part in map(selection.at, range(selection.count())):
            first, last = (table.visualRect(corner) for corner in (part.topLeft(), part.bottomRight()))
            painter.fillRect(first.united(last), colour("selected"))
        painter.setPen(colour("ink" if table.isEnabled() else "faint"))
        for column, left, width in columns:
            room = width - line - 2 * margin
            for row, top, _height in rows:
                text, is_right = cell(row, column)
                text = text if text.isprintable() else " ".join(text.split())
                if (spare := room - width_of(text.translate(DIGITS_AS_ZERO))) < 0:
                    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
                    spare = room - width_of(text)
                painter.drawText(QPointF(left + margin + spare * is_right, top + baseline), text)
        if line:
            right, bottom, ink = sum(columns[-1][1:]), sum(rows[-1][1:]), colour("line")
            for _row, top, height in rows:
                painter.fillRect(0, top + height - 1, right, 1, ink)
            for _column, left, width in columns:
                painter.fillRect(left + width - 1, 0, 1, bottom, ink)
