"""Chosen metrics and the cost against the threshold, and a table of thresholds."""

from functools import partial

from PySide6.QtWidgets import QMenu

from evalgui.analysis.analysis import Analysis, has_threshold
from evalgui.analysis.quantities import name_of
from evalgui.core.arrays import Floats
from evalgui.core.goals import Goal
from evalgui.core.metrics import METRICS, Metric
from evalgui.gui.exporting import export_grid
from evalgui.gui.panels.dragging import Dragging
from evalgui.gui.panels.legend_plot import LegendPlot
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import (
    LEFT,
    Choice,
    FixedSpace,
    ShortLabel,
    button,
    column,
    holder,
    row,
    stacked,
)
from evalgui.gui.widgets.grid_view import GridView
from evalgui.gui.widgets.menus import add_tick, menu_button
from evalgui.messages import N_, _
from evalgui.views.computation import Computation
from evalgui.views.score_plots import near_best, near_best_text, score_markers, tradeoff_plot
from evalgui.views.threshold_tables import compared_metrics, threshold_table


def _near_best(analysis: Analysis) -> Computation[tuple[Goal, Floats]]:
    return Computation(partial(near_best, analysis), (analysis.basis,))


class TradeOffsPanel(Panel):
    tab_name = N_("Trade-offs")
    applies = staticmethod(has_threshold)
    needs_labels = False

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._chosen = {"precision", "recall", "f1", "cost", "amount_recall"}
        self._thresholds: list[float] = []
        # Rates share one plot. Costs, counts and ratios have scales of their own, so they share another.
        self._plots = [
            LegendPlot(_("Rates against the threshold"), "tradeoff_plot", wraps=True),
            LegendPlot(_("Amounts against the threshold"), "cost_plot", wraps=True),
        ]
        self._halves = [holder(column(plot.legend, plot, spacing=0)) for plot in self._plots]
        for plot in self._plots:
            Dragging(plot, self.session, lambda x, _y: view.axis.threshold(x))
        self._table = GridView(_("Thresholds"), sortable=True, objectName="threshold_table")
        self._table.picked.connect(lambda index: self.session.move_threshold(self._thresholds[index]))
        self._pages = stacked(holder(row(*((half, 1) for half in self._halves))), self._table)
        self._form = Choice(_("Show as"), self._show_page, objectName="tradeoff_form")
        self._form.offer([(_("Plot"), 0), (_("Table"), 1)], 0)
        metrics = menu_button(_("Metrics"), self._fill_menu)
        self._near_best = ShortLabel(role="muted", scale=0.95, wrap=True, objectName="near_best")
        export = button(_("Export…"), self._export, objectName="thresholds_export")
        heading = row(self._form, metrics, FixedSpace(self._near_best, lines=2), export)
        self._near_best.setAlignment(LEFT)
        self.setLayout(column(heading, self._pages, spacing=4, margins=(10, 7)))
        self.watch(_near_best, self._mark_near_best)
        view.scale_changed.connect(self.redraw)

    def _metrics(self) -> list[Metric]:
        chosen = [metric for metric in self.analysis.choices.metrics if metric.key in self._chosen]
        if self.analysis.rows_in_view.has_labels:
            return chosen
        return [metric for metric in chosen if not metric.needs_labels] or [METRICS["flagged_share"]]

    def draw(self, analysis: Analysis) -> None:
        self._near_best.setText("")
        self._draw_plots(None)
        if self._form.value:
            metrics = list(dict.fromkeys([*compared_metrics(analysis), *self._metrics()]))
            self._thresholds, grid = threshold_table(analysis, metrics)
            self._table.show_grid(grid)

    def follow(self, analysis: Analysis) -> None:
        markers = score_markers(analysis.outcome, self.view.axis)
        for plot in self._plots:
            plot.show_markers(markers)

    def _mark_near_best(self, result: tuple[Goal, Floats]) -> None:
        is_checked_only = self.analysis.chosen is not self.analysis
        self._near_best.setText(
            near_best_text(*result, self.analysis.outcome.target.ranking, is_checked_only)
        )
        self._draw_plots(result[1])

    def _draw_plots(self, near_best_runs: Floats | None) -> None:
        metrics = self._metrics()
        rates = [metric for metric in metrics if metric.limits[1] < 2]
        groups = rates, [metric for metric in metrics if metric not in rates]
        for group, half, plot in zip(groups, self._halves, self._plots, strict=True):
            half.setVisible(bool(group))
            plot.show_with_legend(tradeoff_plot(self.analysis, self.view.axis, group, near_best_runs))

    def _show_page(self, index: int) -> None:
        self._pages.setCurrentIndex(index)
        self.redraw()

    def _fill_menu(self, menu: QMenu) -> None:
        for metric in self.analysis.choices.metrics:
            add_tick(menu, name_of(metric.key), metric.key in self._chosen, partial(self._toggle, metric.key))

    def _toggle(self, key: str) -> None:
        self._chosen ^= {key}
        self.redraw()

    def _export(self) -> None:
        metrics = self.analysis.choices.metrics
        export_grid(self, self.view, "thresholds", threshold_table(self.analysis, metrics)[1])
