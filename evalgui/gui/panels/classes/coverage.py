"""How sure the model must be to answer, and what that does to accuracy and coverage."""

from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.class_set import ClassSet
from evalgui.analysis.number_text import threshold_text
from evalgui.analysis.parsing import parse_threshold
from evalgui.core.score_axis import ScoreAxis
from evalgui.gui.computations import Task
from evalgui.gui.panels.panel import Panel
from evalgui.gui.plots.plot_view import PlotView
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, FixedSpace, Label, ShortLabel, button, column, row
from evalgui.gui.widgets.number_box import NumberBox
from evalgui.gui.widgets.slider import Slider
from evalgui.messages import N_, _
from evalgui.views.computation import Computation
from evalgui.views.plot import Axis, Marker, Plot
from evalgui.views.rows.selections import WrongAnswers
from evalgui.views.score_plots import coverage_plot
from evalgui.views.wording import coverage_sentence


class CoveragePanel(Panel):
    tab_name = N_("Confidence")

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._axis: ScoreAxis | None = None
        self._lead = Label(role="muted")
        self._box = NumberBox(_("Minimum confidence"), lambda text: self._move(parse_threshold(text)), 110)
        self._box.setObjectName("confidence_edit")
        self._slider = Slider(_("Minimum confidence"), objectName="confidence_slider")
        self._slider.moved.connect(self._slide)
        self._sentence = ShortLabel(objectName="coverage_sentence")
        self._box.complained.connect(self._complain)
        self._plot = PlotView(_("Accuracy against coverage"))
        self._plot.dragged.connect(self._drag)
        self._plot.dropped.connect(lambda: self.session.end_drag(_("Change the minimum confidence")))
        wrong = button(_("Wrong answers"), lambda: view.select(WrongAnswers()))
        heading = row(self._lead, self._box, STRETCH, wrong)
        sentence = FixedSpace(self._sentence)
        self.setLayout(column(heading, self._slider, sentence, self._plot, spacing=2, margins=(10, 7)))
        self.watch(self._curve, self._show, self._wait)

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return WrongAnswers().applies(analysis)

    @property
    def _classes(self) -> ClassSet:
        assert self.analysis.basis.classes is not None
        return self.analysis.basis.classes

    def forget(self) -> None:
        self._axis = None

    def draw(self, analysis: Analysis) -> None:
        self._axis = None

    def _curve(self, analysis: Analysis) -> Computation[tuple[Plot, ScoreAxis]]:
        classes = self._classes
        return Computation(
            lambda _progress: (coverage_plot(classes.sureness), ScoreAxis(classes.sureness, "rank")),
            (classes,),
        )

    def _wait(self, task: Task[tuple[Plot, ScoreAxis]]) -> None:
        self._plot.show_plot(Plot(Axis(), Axis(), note=task.note))
        self._plot.show_markers([])
        self._sentence.setText("")

    def _show(self, result: tuple[Plot, ScoreAxis]) -> None:
        plot, self._axis = result
        lower = self._axis.ranking.lower_is_positive
        self._lead.setText(_("Answer only when the confidence is {sign}").format(sign="≤" if lower else "≥"))
        self._slider.set_track((), fills_right=not lower)
        self._plot.show_plot(plot)
        self.follow(self.analysis)

    def follow(self, analysis: Analysis) -> None:
        if self._axis is None:
            return
        chosen = analysis.choices.min_confidence
        figures = self._classes.coverage(chosen)
        self._box.show_text(threshold_text(figures["min_confidence"], self._axis.ranking))
        self._slider.show_share(*self._axis.slider_place(figures["min_confidence"]))
        self._sentence.setText(coverage_sentence(self._classes, chosen))
        markers = [Marker(figures["coverage"], figures["accuracy"])] if figures["answered"] else []
        self._plot.show_markers(markers)

    def _complain(self, text: str) -> None:
        if text:
            self._sentence.setText(text)
        else:
            self.refresh()

    def _slide(self, share: float, is_final: bool) -> None:
        if self._axis:
            self._move(self._axis.threshold(share), is_final)

    def _drag(self, coverage: float, _accuracy: float, _is_press: bool) -> None:
        if self._axis:
            self._move(self._classes.confidence_for(coverage), is_final=False)

    def _move(self, least: float, is_final: bool = True) -> None:
        choices = replace(self.session.choices, min_confidence=least)
        self.session.move(choices, _("Change the minimum confidence"), is_final)
