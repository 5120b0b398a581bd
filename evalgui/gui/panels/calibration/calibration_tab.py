"""The Calibration page: can the probabilities be believed, and what is using the model worth?"""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from evalgui.analysis.analysis import Analysis, has_threshold
from evalgui.analysis.assessment import Assessment, mix_note, why_no_probabilities
from evalgui.analysis.comparison.choosing import can_recalibrate, recalibrated
from evalgui.analysis.number_text import DOUBT, PENDING
from evalgui.analysis.quantities import short_name_of
from evalgui.analysis.uncertainty.interval_sample import is_quick
from evalgui.gui.panels.calibration.probability_panels import DecisionCurvePanel, ReliabilityView
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import (
    STRETCH,
    FixedSpace,
    Label,
    ShortLabel,
    button,
    column,
    holder,
    row,
    tip,
)
from evalgui.messages import N_, _, paragraph
from evalgui.views.calibration.calibration_figures import (
    FIGURES,
    calibration_estimates,
    findings,
    meaning_for,
)
from evalgui.views.calibration.calibration_plots import benefit_text
from evalgui.views.computation import Computation
from evalgui.views.grid import brief_doubt_legend
from evalgui.views.uncertainty.interval_wording import interval_sentence
from evalgui.views.wording import about_common

_WIDTH_FOR_LIMITS = 700


class CalibrationPanel(Panel):
    tab_name = N_("Calibration")
    applies = staticmethod(has_threshold)

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._assessment: Assessment | None = None
        self._bins_have_doubts = False
        self._values = {key: Label(role="accent", bold=True, objectName=f"{key}_readout") for key in FIGURES}
        self._limits = {key: Label(role="muted", scale=0.9) for key in FIGURES}
        self._readouts = {}
        for key, value in self._values.items():
            name = "Brier" if key == "brier" else short_name_of(key)  # five figures share a narrow line
            readout = row(ShortLabel(name), value, STRETCH, spacing=5)
            self._readouts[key] = holder(column(readout, self._limits[key], spacing=0))
        self._doubt = ShortLabel(role="muted", scale=0.9, objectName="calibration_doubt")
        self._figures = holder(row(*self._readouts.values(), STRETCH, self._doubt, spacing=18))
        self._note = Label(role="muted", scale=0.95, wrap=True, objectName="calibration_note")
        self._note.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._effect = ShortLabel(role="muted", scale=0.95, objectName="calibration_effect")
        self._reliability = ReliabilityView(view)
        self._reliability.binning_changed.connect(self.refresh)
        self._reliability.table_toggled.connect(self._arrange)
        self._decision = DecisionCurvePanel(view)
        plots = holder(row((self._reliability, 6), (self._decision, 5), spacing=10))
        for part in (self._reliability, self._decision):
            part.hide()
        hint = _(
            "Turn the scores into probabilities by a logistic regression. It adds one more model, in "
            "place of any combined one."
        )
        self._recalibrate = button(_("Recalibrate"), self._fit_again, "flat", hint, objectName="recalibrate")
        effect = row((FixedSpace(self._effect), 1), self._recalibrate)
        self.setLayout(column(self._figures, self._note, (plots, 1), effect, spacing=3, margins=(10, 6)))
        self.watch(self._assess, self._show, lambda task: self._reliability.show_pending(task.note))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        is_wide = self.width() >= _WIDTH_FOR_LIMITS
        for limits in self._limits.values():
            limits.setVisible(is_wide)
        if figures := self._figures.layout():
            figures.setSpacing(18 if is_wide else 8)

    def forget(self) -> None:
        self._assessment, self._bins_have_doubts = None, False
        self._reliability.show_pending("")
        self._decision.show_band(None)

    def _fit_again(self) -> None:
        self.session.commit(recalibrated(self.analysis), _("Recalibrate"))

    def draw(self, analysis: Analysis) -> None:
        self._recalibrate.setVisible(can_recalibrate(analysis))
        if self._assessment and self._assessment.is_of(analysis):
            return
        self.forget()
        target = analysis.outcome.target
        reason = why_no_probabilities(analysis, target)
        self._show_notes([reason, mix_note(target)])
        if reason is None:
            self._assessment = Assessment(analysis, target)
            for key, value in self._values.items():
                value.setText(PENDING)
                self._limits[key].clear()
                self._readouts[key].setToolTip("")
        self._arrange()

    def follow(self, analysis: Analysis) -> None:
        outcome, assessment = analysis.outcome, self._assessment
        if assessment is None:
            self._effect.setText("")
            return
        interval = assessment.benefit_interval_at(outcome.threshold) if is_quick(outcome.target) else None
        self._effect.setText(
            about_common(benefit_text(outcome.target.ranking, outcome.threshold, interval), outcome)
        )
        self._explain_doubt()

    def _arrange(self) -> None:
        has_probabilities = self._assessment is not None
        self._figures.setVisible(has_probabilities)
        self._reliability.setVisible(has_probabilities)
        self._decision.setVisible(has_probabilities and not self._reliability.shows_table)
        self._explain_doubt()

    def _explain_doubt(self) -> None:
        """Say what the mark of doubt means, while the readouts or the table of bins show one."""
        is_in_table = self._reliability.shows_table and self._bins_have_doubts
        is_marked = is_in_table or any(DOUBT in one.text() for one in (self._effect, *self._limits.values()))
        self._doubt.setText(brief_doubt_legend() if is_marked else "")

    def _assess(self, analysis: Analysis) -> Computation[Assessment] | None:
        assessment, binning = self._assessment, self._reliability.binning
        if assessment is None:
            return None
        return Computation(partial(assessment.compute, binning), (assessment, binning))

    def _show(self, assessment: Assessment) -> None:
        for estimate in calibration_estimates(assessment):
            key = estimate.key
            self._values[key].setText(estimate.text)
            self._limits[key].setText(estimate.interval_text)
            about = estimate.reason or interval_sentence(estimate, assessment.confidence)
            for part in (self._readouts[key], *self._readouts[key].findChildren(Label)):
                part.setToolTip(tip(f"{meaning_for(assessment, key)}\n{about}".strip()))
        self._show_notes([*findings(assessment), *assessment.notes])
        self._reliability.show_bins(assessment)
        self._decision.show_band(assessment)
        self.follow(self.analysis)
        self._bins_have_doubts = any(one.caveat for _bin, one in assessment.bins(self._reliability.binning))
        self._explain_doubt()

    def _show_notes(self, notes: list[object]) -> None:
        self._note.say(paragraph(notes))
