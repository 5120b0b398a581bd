"""Every row's score as a dot, by its actual class. The threshold can be dragged up and down."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt

from evalgui.analysis.analysis import Analysis
from evalgui.core.score_axis import possible_scales
from evalgui.gui.computations import Task
from evalgui.gui.panels.dragging import Dragging
from evalgui.gui.panels.legend_plot import LegendPlot
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, Choice, column, row
from evalgui.messages import N_, _
from evalgui.views.computation import Computation
from evalgui.views.dot_plot import Dots, can_draw_dots, dot_figure, dots_of
from evalgui.views.manuscript.paper_figures import with_groups_named
from evalgui.views.plot import Axis, Figure, Marker, Plot

_SCALES = {"auto": N_("Axis: automatic"), "linear": N_("Axis: linear"), "log": N_("Axis: logarithmic")}


def _dots(analysis: Analysis) -> Computation[Dots]:
    choices = analysis.choices
    asked = analysis.outcome.target.subject, choices.figures.dot_axis, choices.class_names
    return Computation(partial(dots_of, analysis), asked)


class DotPlotPanel(Panel):
    tab_name = N_("Dot plot")
    applies = staticmethod(can_draw_dots)

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._dots: Dots | None = None
        self._plot = LegendPlot(_("Dot plot"), "dot_plot")
        Dragging(self._plot, self.session, lambda _x, y: self._dots.axis.threshold(y) if self._dots else None)
        self._plot.setCursor(Qt.CursorShape.SplitVCursor)
        self._scale = Choice(_("Score axis"), self._choose_scale, objectName="dot_axis")
        heading = row(self._plot.legend, STRETCH, self._scale)
        self.setLayout(column(heading, (self._plot, 1), spacing=0, margins=(10, 4)))
        self.watch(_dots, self._show, self._wait)

    def forget(self) -> None:
        self._dots = None
        self._plot.show_markers([])
        self._plot.show_with_legend(Plot(Axis(ticks=()), Axis(ticks=())))

    def draw(self, analysis: Analysis) -> None:
        possible = "auto", *possible_scales(analysis.outcome.target.subject.ranking)
        self._scale.offer((_(text), scale) for scale, text in _SCALES.items() if scale in possible)

    def follow(self, analysis: Analysis) -> None:
        self._scale.set_value(analysis.choices.figures.dot_axis)
        if self._scale.value is None:
            self._scale.set_value("linear")
        if self._dots and self._dots is self.result(_dots):
            self._plot.show_markers([])
            self._show_figure(dot_figure(analysis, self._dots))

    def follow_drag(self, analysis: Analysis) -> None:
        if self._dots:
            if not self._plot.markers:
                self._show_figure(dot_figure(analysis, self._dots, is_moving=True))
            height = self._dots.axis.threshold_position(analysis.outcome.threshold)
            self._plot.show_markers([Marker(0, height, "level")])

    def _show_figure(self, figure: Figure) -> None:
        self._plot.setAccessibleName(figure.title)
        self._plot.show_with_legend(with_groups_named(figure.plot, self.analysis.choices.figures))

    def _show(self, dots: Dots) -> None:
        self._dots = dots
        self.follow(self.analysis)

    def _wait(self, task: Task[Dots]) -> None:
        self.forget()
        self._plot.show_plot(replace(self._plot.plot, note=task.note))

    def _choose_scale(self, scale: str) -> None:
        choices = self.session.choices
        style = replace(choices.figures, dot_axis=scale)  # type: ignore[arg-type]
        self.session.commit(replace(choices, figures=style), _("Change the figures"))
