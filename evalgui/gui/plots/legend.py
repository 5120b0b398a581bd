"""Names the series of a plot. It is a widget of its own, so that it never covers the data."""

import html
from collections.abc import Iterable

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from evalgui.gui.plots.frame import legend_lines
from evalgui.gui.plots.look import SCREEN, elided
from evalgui.gui.plots.scene_view import discard, plain_view
from evalgui.gui.theme import colour, font
from evalgui.gui.widgets.basics import tip
from evalgui.views.plot import Series

_SWATCH, _GAP = 16, 9
_BESIDE_A_NAME = _SWATCH + _GAP
_NARROWEST, _UNLIMITED = 100, 1 << 20


class _Swatch(pg.ItemSample):
    def paint(self, painter: QPainter, *_unused: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        SCREEN.paint_swatch(painter, self.item, QPointF(6, self.height() / 2), 12)


class Legend(pg.GraphicsView):
    """Where the names do not fit, it shortens the longest, or with `wraps` takes more lines."""

    def __init__(self, wraps: bool = False) -> None:
        super().__init__(useOpenGL=False, background=None)
        plain_view(self)
        self.setInteractive(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        if not wraps:
            policy.setVerticalPolicy(QSizePolicy.Policy.Fixed)
        policy.setHeightForWidth(wraps)
        self.setSizePolicy(policy)
        self._wraps, self._metrics = wraps, QFontMetrics(font(0.95))
        self._series: list[Series] = []
        self._shown: object = None  # what the items were made for
        self._lines: list[pg.LegendItem] = []

    def show_series(self, series: Iterable[Series]) -> None:
        self._series = [one for one in series if one.name]
        self.setAccessibleName(", ".join(one.name for one in self._series))
        self.setBackground(colour("card"))
        self.updateGeometry()
        self._fill()

    def _widths(self, room: int) -> list[int]:
        longest = min(room - _BESIDE_A_NAME, 320) if self._wraps else 190
        widths = [
            min(self._metrics.horizontalAdvance(one.name) + 1, longest) + _BESIDE_A_NAME
            for one in self._series
        ]
        while not self._wraps and widths and sum(widths) > room:
            widest = max(widths)
            widths = [min(width, widest - 1) for width in widths]
        return widths

    def heightForWidth(self, width: int) -> int:
        return len(legend_lines(self._widths(width), width)) * (self._metrics.height() + 1)

    def sizeHint(self) -> QSize:
        width = sum(self._widths(_UNLIMITED))
        return QSize(width, self.heightForWidth(width))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(_NARROWEST, _UNLIMITED))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:  # pyqtgraph also calls this while the view is being built
            self._fill()

    def _fill(self) -> None:
        widths, height = self._widths(self.width()), self._metrics.height() + 1
        lines = legend_lines(widths, self.width())
        shown = widths, lines, [(one.name, one.style, colour(one.colour)) for one in self._series]
        if shown == self._shown or not self.isVisible():
            return
        self._shown = shown
        discard(self._lines)
        for index, entries in enumerate(lines):
            size = f"{font(0.95).pointSizeF()}pt"
            line = pg.LegendItem(
                horSpacing=0,
                frame=False,
                colCount=len(entries),
                sampleType=_Swatch,
                labelTextColor=colour("ink"),
                labelTextSize=size,
            )
            line.layout.setContentsMargins(3, 0, 0, 0)
            for entry in entries:
                self._add(line, self._series[entry], widths[entry], height)
            self.addItem(line)
            line.setGeometry(0, index * height, 0, height)
            self._lines.append(line)

    def _add(self, line: pg.LegendItem, series: Series, width: int, height: int) -> None:
        line.addItem(series, "")
        swatch, label = line.items[-1]
        swatch.setFixedWidth(_SWATCH)
        swatch.setFixedHeight(height)
        label.item.document().setDocumentMargin(0)
        label.setText(html.escape(elided(self._metrics, series.name, width - _BESIDE_A_NAME)))
        line.layout.setColumnFixedWidth(2 * len(line.items) - 1, width - _SWATCH)
        label.setToolTip(tip(series.name))

    def showEvent(self, event: object) -> None:
        self._fill()
