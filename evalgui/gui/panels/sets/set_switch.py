"""The two lists that say which set thresholds are chosen on, and which set the window shows."""

from PySide6.QtWidgets import QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.subsets.partition import shown_name
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import Choice, Label, row, tip
from evalgui.messages import _

_WIDEST = 120


class SetSwitch(Panel):
    shows_threshold = False

    def __init__(self, view: ViewState) -> None:
        super().__init__(view, is_card=False)
        self.setProperty("manual_page", "rows-in-use#sets")
        self._chosen = Choice(_("Chosen on"), self._choose_on, _WIDEST, objectName="chosen_set")
        self._shown = Choice(_("Shown"), self._show, _WIDEST, objectName="shown_set")
        self._parts: list[QWidget] = []
        for box in (self._chosen, self._shown):
            self._parts += [Label(box.accessibleName(), "muted"), box]
        self.setLayout(row(*self._parts, spacing=4))
        self._offered: object = None

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return True

    def follow(self, analysis: Analysis) -> None:
        choices = analysis.choices
        if self.session.is_pending:  # a choice that is then refused must not stay on show
            self._offered = None
        elif (offered := (choices.sets, choices.second_file)) != self._offered:
            self._offered = offered
            self._offer(analysis)

    def draw(self, analysis: Analysis) -> None:
        self._offer(analysis)

    def _offer(self, analysis: Analysis) -> None:
        for part in self._parts:
            part.setVisible(analysis.choices.has_sets)
        if not analysis.choices.has_sets:
            return
        sets = analysis.sets
        self._chosen.offer(((shown_name(one), one) for one in sets.names if one != sets.second), sets.chosen)
        self._chosen.setEnabled(self._chosen.count() > 1)
        self._shown.offer(((shown_name(one), one) for one in sets.names), sets.in_view)
        for box in (self._chosen, self._shown):
            box.setToolTip(tip(box.currentText()))
            box.view().setMinimumWidth(box.sizeHint().width())

    def _choose_on(self, name: str) -> None:
        self.session.commit(self.session.choices.with_sets(chosen=name), _("Choose on another set"))

    def _show(self, name: str) -> None:
        self.session.commit(self.session.choices.with_sets(shown=name), _("Show another set"))
