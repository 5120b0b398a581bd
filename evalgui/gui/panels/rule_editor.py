"""Edits the main or the review threshold: its number and its goal. It also says how that came about."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from evalgui.analysis.choices import Rule
from evalgui.analysis.number_text import threshold_text
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.parsing import parse_threshold
from evalgui.analysis.subsets.applied import AppliedTarget
from evalgui.analysis.target import Target
from evalgui.core.goals import Goal
from evalgui.core.uncertainty.optimism import Optimism
from evalgui.gui.panels.goal_sentence import GoalSentence
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import RIGHT, STRETCH, FixedSpace, ShortLabel, button, column, row, tip
from evalgui.gui.widgets.number_box import NumberBox
from evalgui.messages import _, quoted
from evalgui.views import wording
from evalgui.views.then_and_now import origin_in_project
from evalgui.views.uncertainty.interval_wording import brief_guarantee_text, guarantee_text
from evalgui.views.uncertainty.on_curve import claim_text

_STEPPING_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_FROM_THE_ROWS = ("goal", "unreachable", "capacity", "youden", "middle")


def _box_text(threshold: float, target: Target) -> str:
    """A threshold from other rows keeps the short form that it has there, if that gives these counts too."""
    text = threshold_text(threshold, target.ranking)
    if isinstance(target, AppliedTarget):
        return min(text, threshold_text(threshold, target.chosen.ranking, [target.ranking]), key=len)
    return text


class RuleEditor(QWidget):
    def __init__(self, view: ViewState, review: bool, sign: QWidget, *buttons: QWidget) -> None:
        super().__init__()
        self._view, self._session, self._review = view, view.session, review
        prefix = "review_" if review else ""
        self.lead = ShortLabel(role="muted")
        name = _("Review threshold") if review else _("Threshold")
        width = self.fontMetrics().horizontalAdvance("0" * 16) + 14
        self._box = NumberBox(name, self._apply, width, scale=1.1 if review else 1.3, alignment=RIGHT)
        self._box.setObjectName(f"{prefix}threshold_edit")
        self._box.setFixedHeight(self._box.sizeHint().height())
        self._box.installEventFilter(self)
        self._box.complained.connect(self._complain)
        self._goal = GoalSentence(view, _("Choose it for me"), f"{prefix}goal")
        self._goal.chosen.connect(self._set_goal)
        self._back = button(_("Back to goal"), self._return_to_goal, "flat")
        self._back.setObjectName(f"{prefix}back_to_goal")
        self._verdict = ShortLabel(scale=0.95, wrap=True, objectName=f"{prefix}threshold_verdict")
        # The verdict has whatever room the goal leaves, so that nothing moves when its words change.
        verdict = FixedSpace(self._verdict, lines=2, grows=True)
        top = row(self.lead, sign, STRETCH, self._box, spacing=2)
        bottom = row(*buttons, STRETCH, self._back, spacing=2)
        self.setLayout(column(top, self._goal, (verdict, 1), bottom, spacing=3))
        self._complaint = ""
        self.claim: Optimism | None = None  # the goal on resampled rows, if it has a requirement

    def show_outcome(self, outcome: Outcome) -> None:
        point, has_scores = outcome.points[-1 if self._review else 0], outcome.target.has_scores
        is_locked = outcome.decision.is_locked
        self._box.setEnabled(has_scores)
        self._box.setReadOnly(is_locked)
        self._goal.setEnabled(not is_locked)
        self._goal.setVisible(has_scores)
        self._goal.show_goal(point.rule.goal, point.is_about_profit)
        has_goal = bool(point.rule.goal or point.rule.capacity)
        self._back.setVisible(point.origin == "hand" and has_goal and not is_locked)
        self.show_threshold(outcome)

    def show_threshold(self, outcome: Outcome) -> None:
        """Show the number and the verdict, which is all that a drag changes."""
        point, has_scores = outcome.points[-1 if self._review else 0], outcome.target.has_scores
        self._box.show_text(_box_text(point.threshold, outcome.target) if has_scores else "")
        analysis = self._session.analysis
        if not self._box.isModified():
            self._complaint = ""
        if point.fails:
            text = wording.shortfall_text(point, outcome)
        elif outcome.decision.is_locked:
            text = _("Locked. Nothing moves it until you unlock it.")
        elif point.guarantee and point.guarantee.is_about(outcome.target.ranking):
            text = brief_guarantee_text(point.guarantee.confidence)
        elif self.claim:
            text = claim_text(self.claim, outcome.parameters.confidence, is_brief=True)
        elif rule := outcome.segment_rule:
            text = _("The common threshold. The figures follow the thresholds by {column}.").format(
                column=quoted(rule.column)
            )
        elif point.origin == "goal":
            text = _("The best threshold for this goal.")
        elif analysis and point is outcome.main:
            text = origin_in_project(analysis, outcome)
        else:
            text = wording.origin_text(point)
        if (
            analysis
            and analysis.chosen is not analysis
            and point.origin in _FROM_THE_ROWS
            and not outcome.segment_rule
        ):
            checked = _("Chosen on {rows}, and only checked here.").format(
                rows=wording.rows_chosen_on(analysis)
            )
            text = f"{text} {checked}" if point.fails else checked
        self._verdict.setText(self._complaint or text)
        if point.guarantee and not self._complaint:
            self._verdict.setToolTip(tip(guarantee_text(point, outcome)))
        self._verdict.set_role("problem" if self._complaint or point.fails else "muted")

    def _complain(self, text: str) -> None:
        self._complaint = text
        analysis = self._session.analysis
        if analysis and analysis.target:
            self.show_outcome(analysis.outcome)

    def _apply(self, text: str) -> None:
        assert self._session.analysis is not None
        terms = self._session.analysis.outcome.target.subject.terms
        self._session.move_threshold(parse_threshold(text, terms=terms), self._review)

    def _set_goal(self, goal: Goal | None) -> None:
        assert self._session.analysis is not None
        here = self._session.analysis.outcome.points[-1 if self._review else 0]
        rule = Rule(goal=goal) if goal else Rule(here.threshold, segments=here.fixed_rule.segments)
        self._session.commit(self._session.choices.with_rule(rule, self._review), _("Change the goal"))

    def _return_to_goal(self) -> None:
        self._session.commit(self._session.choices.with_threshold(None, self._review), _("Back to goal"))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_step = isinstance(event, QKeyEvent) and event.key() in _STEPPING_KEYS
        return is_step and self._view.move_by_key(event, self._review)
