"""Paints a figure's legend as a small table, in a corner of the plot or below it."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPen

from evalgui.gui.plots.look import FROM_LEFT, Look
from evalgui.gui.widgets.short_names import shortened
from evalgui.messages import _
from evalgui.report.paper import Corner
from evalgui.report.parts import printable
from evalgui.views.plot import Legend

_GAP, _PADDING, _SHORTEST_NAME = 9, 4, 70


class LegendPainting:
    def __init__(self, painter: QPainter, legend: Legend, look: Look) -> None:
        self._painter, self._legend, self._look = painter, legend, look
        self._metrics = QFontMetrics(look.font())
        self._line = self._metrics.height() + 1
        self._sample = max(look.swatch_length(series) for series, _cells in legend.rows) + 5
        self._names = [printable(series.name) for series, _cells in legend.rows]
        *self._starts, self._width = legend.widths(self._metrics.horizontalAdvance, _GAP)

    @property
    def _whole_width(self) -> float:
        return self._sample + self._width

    def inside(self, area: QRectF, corner: Corner) -> None:
        self._fit(area.width() - 4 * _PADDING)
        legend, (is_right, is_top) = self._legend, corner
        width = self._whole_width + 2 * _PADDING
        height = (len(legend.rows) + legend.further_lines) * self._line + _PADDING
        left = area.right() - width - _PADDING if is_right else area.left() + _PADDING
        top = area.top() + _PADDING if is_top else area.bottom() - height - _PADDING
        self._painter.setPen(QPen(self._look.colour("guide"), 0.6))
        self._painter.setBrush(self._look.colour("card", 0.92))
        self._painter.drawRect(QRectF(left, top, width, height))
        self._column(range(len(legend.rows)), left + _PADDING, top + _PADDING / 2)
        self._notes(legend.notes, left + _PADDING, top + height - _PADDING / 2)

    def below(self, size: QSize) -> int:
        """Paint along the bottom, on one line or else in columns, and return the height that this takes."""
        legend, line, count, room = self._legend, self._line, len(self._names), size.width() + _GAP
        widths = [self._sample + self._metrics.horizontalAdvance(name) + _GAP for name in self._names]
        if not legend.headers and sum(widths) <= room:
            for entry in range(count):
                self._column([entry], (room - sum(widths)) / 2 + sum(widths[:entry]), size.height() - line)
            return line + 3
        # Names are cut to make more columns only where the lines would take over half of the figure.
        most_lines = max(size.height() // (2 * line) - legend.further_lines, 1)
        narrowest = self._whole_width - self._name_room + min(self._name_room, _SHORTEST_NAME) + _GAP
        needed = min(math.ceil(count / most_lines), room // narrowest)
        columns = int(min(max(room // (self._whole_width + _GAP), needed, 1), count))
        self._fit(room / columns - _GAP)
        lines, notes = math.ceil(count / columns), [*legend.notes]
        if lines > most_lines:
            lines = max(most_lines - 1, 1)
            notes.insert(0, _("and {count} more").format(count=count - lines * columns))
        columns = min(columns, math.ceil(count / lines))
        height = (lines + bool(legend.headers) + len(notes)) * line
        step = self._whole_width + _GAP
        left = (room - columns * step) / 2
        for column in range(columns):
            entries = range(column * lines, min((column + 1) * lines, count))
            self._column(entries, left + column * step, size.height() - height)
        self._notes(notes, left, size.height())
        return height + 3

    @property
    def _name_room(self) -> float:
        return self._starts[0] - _GAP if self._starts else self._width

    def _fit(self, room: float) -> None:
        """Cut the names, and never the numbers, until an entry is no wider than `room`."""
        if (excess := min(self._whole_width - room, self._name_room)) > 0:
            self._names = shortened(self._metrics, self._names, self._name_room - excess)
            self._starts, self._width = [start - excess for start in self._starts], self._width - excess

    def _column(self, entries: Sequence[int], left: float, top: float) -> None:
        if self._legend.headers:
            self._cells(self._legend.headers, left, top)
            top += self._line
        for entry in entries:
            series, cells = self._legend.rows[entry]
            start = left + (self._sample - 5 - self._look.swatch_length(series)) / 2
            self._look.paint_swatch(self._painter, series, QPointF(start, top + self._line / 2))
            self._text(self._names[entry], left + self._sample, top)
            self._cells(cells, left, top)
            top += self._line

    def _notes(self, notes: Sequence[str], left: float, bottom: float) -> None:
        for index, note in enumerate(shortened(self._metrics, notes, self._width + 1)):
            self._text(note, left + self._sample, bottom - (len(notes) - index) * self._line)

    def _cells(self, texts: Sequence[str], left: float, top: float) -> None:
        for start, text in zip(self._starts, texts, strict=True):
            self._text(text, left + self._sample + start, top)

    def _text(self, text: str, left: float, top: float) -> None:
        self._painter.setPen(self._look.colour("ink"))
        self._painter.setBrush(Qt.BrushStyle.NoBrush)
        self._painter.drawText(QRectF(left, top, 1, self._line), FROM_LEFT, text)
