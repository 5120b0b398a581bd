"""The line beneath the slider that says what a tuned threshold will do on new data."""

from functools import partial

from PySide6.QtWidgets import QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.uncertainty_settings import USUAL_SAMPLES
from evalgui.analysis.uncertainty.tuning import repeatable_tuning, tuned_by
from evalgui.core.uncertainty.optimism import Optimism
from evalgui.gui.session import Session
from evalgui.gui.widgets.basics import STRETCH, ShortLabel, button, row, tip
from evalgui.messages import _
from evalgui.views.uncertainty import interval_wording


class Outlook(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._shown: object = None
        self._expectation = ShortLabel(scale=0.95, objectName="expectation")
        self._wander = ShortLabel(role="muted", scale=0.95, objectName="wander")
        start = partial(session.change_uncertainty, _("Turn the bootstrap on"), bootstrap=USUAL_SAMPLES)
        hint = _("Choose the threshold again on resampled rows, and test it on the rows left out.")
        self._ask = button(_("Show what to expect"), start, "flat", hint, objectName="expectation_button")
        self.setLayout(row(self._expectation, self._ask, STRETCH, self._wander))
        self.hide()

    def set_lines(self, lines: int) -> None:
        self._expectation.setWordWrap(lines > 1)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 4)

    def show_optimism(self, analysis: Analysis, found: Optimism | None) -> None:
        outcome, settings = analysis.outcome, analysis.choices.uncertainty
        shown = analysis.basis, settings, outcome.main.origin, found
        if shown == self._shown:
            return
        self._shown = shown
        is_about_this_threshold = bool(tuned_by(analysis, outcome.target.name))
        can_repeat = bool(repeatable_tuning(analysis, outcome.target.name))
        self.setVisible(can_repeat and (is_about_this_threshold or bool(found)))
        self._ask.setVisible(not settings.bootstrap)
        self._expectation.set_role("" if found and is_about_this_threshold else "muted")
        if found is None:
            self._expectation.setText(_("A threshold tuned on these rows tends to do worse on new ones."))
            self._wander.setText("")
            return
        ranking = outcome.target.ranking
        self._expectation.setText(interval_wording.expectation_text(found, outcome.main))
        self._wander.setText(interval_wording.brief_wander_text(found, ranking))
        self._wander.setToolTip(tip(interval_wording.wander_text(found, ranking, settings.confidence)))

    def forget(self) -> None:
        self._shown = None
