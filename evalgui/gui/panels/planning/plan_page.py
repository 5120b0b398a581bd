"""The planner as a page, with the rows in view as its pilot, and as a dialog with none."""

from functools import partial

from PySide6.QtWidgets import QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.planning.pilot import Pilot, pairable_models, pilot_of
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.planning.planner import Planner
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, Choice, Label, button, column, holder, row
from evalgui.gui.widgets.dialog import Dialog
from evalgui.messages import N_, _
from evalgui.views.computation import Computation


class SampleSizePanel(Panel):
    tab_name = N_("Sample size")

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        name = _("Compared with")
        self._rival = Choice(name, lambda _name: self.refresh(), 180, objectName="plan_rival")
        self._rivals: list[tuple[str, str]] = []
        self._planner = Planner(holder(row(Label(name), self._rival, spacing=4, margins=(3, 0))))
        self.setLayout(column(self._planner, margins=(10, 5)))
        self.watch(self._pilot, self._planner.set_pilot, lambda _task: self._planner.wait_for_pilot())

    def follow(self, analysis: Analysis) -> None:
        names = pairable_models(analysis)
        if (rivals := [(analysis.title_of(name), name) for name in names]) != self._rivals:
            self._rivals, chosen = rivals, self._rival.value
            self._rival.offer(rivals, chosen if chosen in names else next(iter(names), None))

    def _pilot(self, analysis: Analysis) -> Computation[Pilot]:
        rival, choices = self._rival.value, analysis.choices
        asked = analysis.basis, analysis.target, rival, choices.class_names
        moving = analysis.outcome.threshold, choices.rule(), choices.parameters
        return Computation(partial(pilot_of, analysis, rival), asked, moving)


def plan_without_pilot(parent: QWidget) -> None:
    dialog = Dialog(parent, "plan_dialog", _("Sample size"), "planning")
    close = row(STRETCH, button(_("Close"), dialog.reject))
    dialog.setLayout(column((Planner(), 1), close, margins=(14, 12)))
    dialog.resize(880, 450)
    dialog.open()


def plan_next_study(parent: QWidget, view: ViewState) -> None:
    analysis = view.session.analysis
    if analysis and SampleSizePanel.applies(analysis) and analysis.rows_in_view.has_labels:
        view.tab_asked.emit(SampleSizePanel.tab_name)
    else:
        plan_without_pilot(parent)
