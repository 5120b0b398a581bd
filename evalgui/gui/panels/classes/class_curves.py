"""Each class's curve with the micro and macro averages."""

from functools import partial

from PySide6.QtWidgets import QMenu

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.overview import Overview
from evalgui.analysis.subject import CurveKind
from evalgui.gui.computations import Task
from evalgui.gui.panels.legend_plot import LegendPlot
from evalgui.gui.panels.panel import Panel
from evalgui.gui.plots.controls import add_log_switch, zoom_buttons
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, ShortLabel, column, row
from evalgui.gui.widgets.menus import add_tick, menu_button
from evalgui.messages import N_, _
from evalgui.views.computation import Computation
from evalgui.views.curve_plots import CURVE_NAMES, MOST_CLASS_CURVES, class_plot, largest_classes
from evalgui.views.plot import Plot


class _ClassCurvesPanel(Panel):
    kind: CurveKind
    about: str

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._shown: list[str] = []
        name = _(CURVE_NAMES[self.kind])
        self._plot = LegendPlot(name, f"class_{self.kind}_plot", zoomable=True, wraps=True)
        hint = _("Up to {count} are drawn.").format(count=MOST_CLASS_CURVES)
        classes = menu_button(_("Curves shown"), self._fill_menu, hint=hint)
        heading = row(classes, ShortLabel(_(self.about), "muted", 0.95), STRETCH, zoom_buttons(self._plot))
        self.setLayout(column(heading, self._plot, self._plot.legend, spacing=2, margins=(10, 7)))
        if self.kind == "roc":
            add_log_switch(self._plot, view)
            view.log_fpr_changed.connect(self.redraw)
        self.watch(self._curves, self._plot.show_with_legend, self._wait)

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return analysis.target is None and bool(analysis.predictions.scores)

    def draw(self, analysis: Analysis) -> None:
        overview = Overview(analysis)
        self._shown = [name for name in self._shown if name in analysis.targets] or largest_classes(overview)

    def _curves(self, analysis: Analysis) -> Computation[Plot]:
        kind, shown = self.kind, tuple(self._shown)
        log_fpr = kind == "roc" and self.view.log_fpr
        return Computation(
            lambda progress: class_plot(Overview(analysis), kind, shown, progress, log_fpr),
            (analysis.basis, shown, log_fpr),
        )

    def _wait(self, task: Task[Plot]) -> None:
        self._plot.show_with_legend(Plot(self._plot.plot.x, self._plot.plot.y, note=task.note))

    def _fill_menu(self, menu: QMenu) -> None:
        for name in self.analysis.targets:
            add_tick(menu, name, name in self._shown, partial(self._toggle, name))

    def _toggle(self, name: str) -> None:
        others = [other for other in self._shown if other != name]
        self._shown = others if name in self._shown else [*others, name][-MOST_CLASS_CURVES:]
        self.redraw()


class ClassRocPanel(_ClassCurvesPanel):
    tab_name = N_("ROC")
    kind = "roc"
    about = N_("Each against the rest, with its AUC.")


class ClassPrPanel(_ClassCurvesPanel):
    tab_name = N_("Precision–recall")
    kind = "pr"
    about = N_("Each against the rest, with its AP.")
