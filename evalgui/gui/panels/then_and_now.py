"""The approved thresholds on new data, beside where the goals would put them."""

from functools import partial

from PySide6.QtGui import QResizeEvent

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.projects.refresh import (
    ThenAndNow,
    in_all_sets,
    keeping,
    moves,
    moving,
    open_moves,
    then_and_now,
)
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, ShortLabel, button, column, row
from evalgui.gui.widgets.grid_view import GridView
from evalgui.messages import N_, _
from evalgui.views.computation import Computation
from evalgui.views.grid import Grid
from evalgui.views.then_and_now import chance_text, comparison_table, rows_compared, upright

_TYPICAL_COLUMN = "0.00000000"  # the layout must not depend on the numbers, or it would jump in a drag


def _only(analysis: Analysis) -> str | None:
    return analysis.choices.target if analysis.basis.classes else None  # classes can be too many for a drag


def _all_sets(analysis: Analysis) -> Computation[dict[str, ThenAndNow]] | None:
    choices, only = analysis.choices, _only(analysis)
    if not (choices.approval and any(one.other_sets for one in choices.approval.targets.values())):
        return None
    # The comparison holds the thresholds, and a drag changes none of those.
    asked = analysis.basis, choices.threshold_by, repr(then_and_now(analysis, only))
    return Computation(partial(in_all_sets, analysis, only), asked)


class ThenAndNowPanel(Panel):
    tab_name = N_("Then and now")
    needs_labels = False

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self.setProperty("is_of_other_sets", True)
        self._keep = button(
            _("Keep the approved threshold"), self._commit_keeping, objectName="keep_threshold"
        )
        self._move = button(_("Move it to the goal"), self._commit_moving, objectName="move_threshold")
        self._state = ShortLabel(role="muted", objectName="refresh_state")
        self._rows = ShortLabel(role="muted", scale=0.95, objectName="refresh_rows")
        self._chance = ShortLabel(objectName="refresh_chance")
        self._table = GridView(_("Then and now"), objectName="then_and_now_table")
        self._compared = Grid([], [])
        heading = row(self._keep, self._move, self._state, STRETCH, spacing=5)
        self.setLayout(column(heading, self._chance, self._table, self._rows, margins=(10, 8)))

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        approval = analysis.choices.approval
        return approval is not None and approval.is_of_earlier_data and bool(approval.targets)

    leads = applies

    def follow(self, analysis: Analysis) -> None:
        choices = analysis.choices
        compared = self.result(_all_sets) or then_and_now(analysis, _only(analysis))
        self._compared = comparison_table(analysis, compared, has_segments_apart=True)
        is_waiting = any(one.then.other_sets for one in compared.values()) and not self.result(_all_sets)
        self._chance.setText(_("Calculating…") if is_waiting else chance_text(analysis, compared))
        self._show_table()
        self._rows.setText(rows_compared(analysis))
        has_moved = bool(moves(analysis)) or _differ(keeping(choices, over_typed=True), keeping(choices))
        is_open = bool(open_moves(analysis))
        self._keep.setEnabled(has_moved)
        self._move.setEnabled(is_open or _differ(moving(choices), choices))
        if is_open:
            self._state.setText(_("It has moved; choose one."))
        elif choices.decision.is_locked:
            self._state.setText(_("It is locked."))
        else:
            self._state.setText(_("It has been moved.") if has_moved else _("It is kept."))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_table()

    def _show_table(self) -> None:
        width_of = self._table.fontMetrics().horizontalAdvance
        needed = sum(max(width_of(_TYPICAL_COLUMN), width_of(f" {one} ")) for one in self._compared.headers)
        self._table.show_grid(self._compared if needed <= self._table.width() else upright(self._compared))

    def _commit_keeping(self) -> None:
        self.session.commit(keeping(self.session.choices, over_typed=True), _("Keep the approved threshold"))

    def _commit_moving(self) -> None:
        self.session.commit(moving(self.session.choices), _("Move it to the goal"))


def _differ(one: Choices, other: Choices) -> bool:
    names = {None, *one.decisions, *other.decisions}
    return any(one.decision_for(name).thresholds != other.decision_for(name).thresholds for name in names)
