"""Names the series of a plot."""

from collections.abc import Iterable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget

from evalgui.gui.plots.canvas import pen_of
from evalgui.gui.widgets.basics import ShortLabel, empty, holder, row
from evalgui.gui.widgets.flow_layout import FlowLayout
from evalgui.model.plots import Series


class _Swatch(QWidget):
    def __init__(self, colour: QColor, is_area: bool) -> None:
        super().__init__()
        self._colour, self._shape = colour, QRectF(0, 1, 10, 10) if is_area else QRectF(0, 4.5, 12, 3)
        self.setFixedSize(QSize(12, 12))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._colour)
            painter.drawRoundedRect(self._shape, 1.5, 1.5)


class Legend(QWidget):
    def __init__(self, wraps: bool = False) -> None:
        super().__init__()
        self._entries: QLayout = FlowLayout() if wraps else row(spacing=4)
        self._shown: list[tuple[str, object, str]] = []
        self.setLayout(self._entries)

    def show_series(self, series: Iterable[Series]) -> None:
        named = [one for one in series if one.name]
        shown: list[tuple[str, object, str]] = [(one.name, pen_of(one).color(), one.style) for one in named]
        if shown == self._shown:
            return
        self._shown = shown
        empty(self._entries)
        for one in named:
            name = ShortLabel(one.name, scale=0.95)
            name.setMaximumWidth(190 if isinstance(self._entries, QBoxLayout) else 320)
            swatch = _Swatch(pen_of(one).color(), one.style in ("filled", "band"))
            self._entries.addWidget(holder(row(swatch, name, spacing=4, margins=(3, 0))))
