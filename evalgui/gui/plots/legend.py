"""Names the series of a plot."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget

from evalgui.gui.plots.canvas import pen_of
from evalgui.gui.widgets.basics import ShortLabel, empty, holder, row
from evalgui.gui.widgets.flow_layout import FlowLayout
from evalgui.views.plot import Series

_LINE, _AREA = [(0, 4.5, 12, 3)], [(0, 1, 10, 10)]
_SHAPES: dict[str, Sequence[tuple[float, float, float, float]]] = {
    "filled": _AREA,
    "band": _AREA,
    "dots": [(2, 2, 8, 8)],
    "dashed": [(0, 5, 4.5, 2), (7.5, 5, 4.5, 2)],
}


class _Swatch(QWidget):
    def __init__(self, series: Series) -> None:
        super().__init__()
        self._colour, self._style = pen_of(series).color(), series.style
        self.setFixedSize(QSize(12, 12))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._colour)
            rounding = 4 if self._style == "dots" else 1
            for shape in _SHAPES.get(self._style, _LINE):
                painter.drawRoundedRect(QRectF(*shape), rounding, rounding)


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
            self._entries.addWidget(holder(row(_Swatch(one), name, spacing=4, margins=(3, 0))))
        if isinstance(self._entries, QBoxLayout):
            self._entries.addStretch(1)
