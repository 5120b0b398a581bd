"""The decision: flag which class, at which threshold, by which goal."""

from evalgui.analysis.analysis import Analysis
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.rule_editor import RuleEditor
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import button, column
from evalgui.messages import _
from evalgui.views import wording
from evalgui.views.notices import reverse_direction


class ThresholdPanel(Panel):
    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._sign = button("≥", self._reverse, "flat", _("Reverse the direction"))
        self._sign.setObjectName("direction_button")
        self._editor = RuleEditor(view, review=False, sign=self._sign)
        self.setLayout(column(self._editor, margins=(12, 8)))

    def draw(self, analysis: Analysis) -> None:
        target = analysis.outcome.target
        self._editor.lead.setText(wording.rule_lead_in(analysis))
        self._sign.setText(wording.sign(target))
        self._sign.setEnabled(target.has_scores)

    def follow(self, analysis: Analysis) -> None:
        self._editor.show_outcome(analysis.outcome)

    def _reverse(self) -> None:
        choices = reverse_direction(self.session.choices, self.analysis.outcome.target.name)
        self.session.commit(choices, _("Reverse the direction"))
