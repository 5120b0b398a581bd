"""Plots of segments side by side. Pointing at a segment gives its figures, and a click picks it."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from evalgui.gui.plots.legend import Legend
from evalgui.gui.plots.plot_view import PlotView
from evalgui.model.segments.plots import Chart


class _ChartView(PlotView):
    picked = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__("")
        self.setObjectName(name)
        self.setMinimumWidth(120)
        self.chart: Chart | None = None
        self.hovered.connect(self._point_at)
        self.dragged.connect(self._press)

    def _point_at(self, x: float, y: float) -> None:
        if self.chart and (group := self.chart.nearest(x, y)):
            self.show_hover(self.chart.hover(group))

    def _press(self, x: float, y: float, is_press: bool) -> None:
        if is_press and self.chart and (group := self.chart.nearest(x, y)):
            self.picked.emit(group.name)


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
            self._grid.setColumnStretch(index, chart is not None)
            for part in (legend, view):
                part.setVisible(chart is not None)
            if chart:
                view.setAccessibleName(chart.title)
                view.show_hover(None)
                view.show_plot(chart.with_focus(focused))
                legend.show_series(chart.plot.series)
