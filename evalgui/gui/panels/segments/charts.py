"""Plots of segments side by side. Pointing at a segment gives its figures, and a click picks it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from evalgui.gui.plots.legend import Legend
from evalgui.gui.plots.plot_view import PlotView
from evalgui.gui.widgets.grid_view import PICKING_KEYS
from evalgui.views.segments.segment_plots import Chart

_STEPS = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Down: 1,
    Qt.Key.Key_Home: -(1 << 30),
    Qt.Key.Key_End: 1 << 30,
}
_NARROWEST = 170


class _ChartView(PlotView):
    picked = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__("")
        self.setObjectName(name)
        self.setMinimumWidth(120)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._at: int | None = None  # the segment that the keys are on
        self.chart: Chart | None = None
        self.hovered.connect(self._point_at)
        self.dragged.connect(self._press)

    def _point_at(self, x: float, y: float) -> None:
        if self.chart and (group := self.chart.nearest(x, y)):
            self.show_hover(self.chart.hover(group))

    def _press(self, x: float, y: float, is_press: bool) -> None:
        if is_press and self.chart and (group := self.chart.nearest(x, y)):
            self.picked.emit(group.name)

    def show_chart(self, chart: Chart, focused: str | None) -> None:
        self.chart = chart
        self.setAccessibleName(chart.title)
        self.show_plot(chart.with_focus(focused))
        self._go_to(self._at)

    def _go_to(self, index: int | None) -> None:
        if self.chart and self.chart.groups and index is not None:
            self._at = min(max(index, 0), len(self.chart.groups) - 1)
            self.show_hover(self.chart.hover(self.chart.groups[self._at]))
        else:
            self._at = None
            self.show_hover(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        # After a click the arrow keys stay with the threshold.
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._go_to(0)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._go_to(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if self.chart and self._at is not None and key in _STEPS:
            self._go_to(self._at + _STEPS[key])
        elif self.chart and self._at is not None and key in PICKING_KEYS:
            self.picked.emit(self.chart.groups[self._at].name)
        else:
            super().keyPressEvent(event)


class Charts(QWidget):
    picked = Signal(str)  # a segment's name

    def __init__(self) -> None:
        super().__init__()
        self._views: list[tuple[Legend, _ChartView]] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._grid.setRowStretch(1, 1)

    def show_charts(self, charts: Sequence[Chart], focused: str | None) -> None:
        for index in range(len(self._views), len(charts)):
            legend, view = Legend(wraps=True), _ChartView(f"segments_plot_{index}")
            view.picked.connect(self.picked)
            self._grid.addWidget(legend, 0, index)
            self._grid.addWidget(view, 1, index)
            self._views.append((legend, view))
        for index, (legend, view) in enumerate(self._views):
            view.chart = chart = charts[index] if index < len(charts) else None
            for part in (legend, view):
                part.setVisible(chart is not None)
            if chart:
                view.show_chart(chart, focused)
                legend.show_series(chart.plot.series)
            # A chart's width follows its legend's, which then keeps to one line.
            self._grid.setColumnStretch(index, max(legend.sizeHint().width(), _NARROWEST) if chart else 0)
