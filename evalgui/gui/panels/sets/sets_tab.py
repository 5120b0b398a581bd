"""The Sets page. What it holds is imported when it is first opened."""

from evalgui.analysis.analysis import Analysis
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.messages import N_


class SetsPanel(Panel):
    tab_name = N_("Sets")
    needs_labels = False

    def __init__(self, view: ViewState) -> None:
        from evalgui.gui.panels.sets.sets_page import SetsPage

        super().__init__(view)
        self.hold(SetsPage(view))

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return True

    @staticmethod
    def leads(analysis: Analysis) -> bool:
        choices = analysis.choices
        return choices.has_sets and choices.split is None and choices.sets.shown is None
