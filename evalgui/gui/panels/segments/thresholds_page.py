"""The page on which each segment gets its own threshold, and is set against one common threshold."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox

from evalgui.analysis.analysis import Analysis, has_threshold
from evalgui.analysis.choice_parts.threshold_by import SegmentThreshold, ThresholdBy
from evalgui.analysis.number_text import score_text
from evalgui.analysis.parsing import parse_threshold
from evalgui.analysis.subsets.own_thresholds import has_budget, must_share
from evalgui.gui.computations import Task
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.segments.notes import NotesLine
from evalgui.gui.panels.segments.split_controls import suggested_columns
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, Choice, Label, column, holder, row, tip
from evalgui.gui.widgets.grid_view import GridView
from evalgui.gui.widgets.message_page import ResultPages, by_column_answers
from evalgui.gui.widgets.number_box import NumberBox
from evalgui.messages import N_, InputError, _, paragraph
from evalgui.predictions.segments.grouping import MISSING_NAME, splittable_columns
from evalgui.tables.name_hints import Hint, hint_of
from evalgui.tables.values import class_key
from evalgui.views.computation import Computation, result_or_problem
from evalgui.views.segments.threshold_notices import LEGAL_CAUTION
from evalgui.views.segments.threshold_view import ThresholdsView, thresholds_view


def _suggested(analysis: Analysis) -> list[str]:
    """The column that is split by, or else likely ones. A trait such as sex is never put forward unasked."""
    if split := analysis.choices.split:
        return [split.column]
    likely = suggested_columns(analysis, with_dates=False) if analysis.predictions.has_rows else []
    return [name for name in likely if not hint_of(name) & Hint.TRAIT]


def _view(analysis: Analysis) -> Computation[ThresholdsView | InputError] | None:
    choices = analysis.choices
    if not (choices.threshold_by.column and choices.target):
        return None
    return Computation(
        partial(result_or_problem, partial(thresholds_view, analysis, choices.target)),
        depends_on=(analysis.basis, choices.target, choices.uncertainty.seed, choices.second_file),
        moving=(choices.decision,),
    )


class SegmentThresholdsPanel(Panel):
    tab_name = N_("Own thresholds")
    needs_labels = False

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._segments: list[str] = []
        self._picked: str | None = None
        self._column = Choice(_("A threshold for each"), self._choose, widest=130, objectName="threshold_by")
        self._share = QCheckBox(_("Share the budget"))
        self._share.setObjectName("share_budget")
        hint = _("The goal's one limit, as on flags or false alarms, holds for all segments together.")
        self._share.setToolTip(tip(hint))
        self._share.clicked.connect(self._set_sharing)
        self._box = NumberBox(
            _("The segment's threshold"), self._set_by_hand, 80, objectName="segment_threshold"
        )
        self._box.setPlaceholderText(_("by hand"))
        self._box.setToolTip(tip(_("Pick a segment and type its threshold. Empty the box to take it back.")))
        self._table = GridView(_("Each segment's threshold"), objectName="segment_thresholds_table")
        self._table.picked.connect(self._pick)
        self._gains = GridView(_("Against one common threshold"), objectName="threshold_gains_table")
        self._notes = NotesLine("thresholds")
        self._box.complained.connect(self._notes.lead_with)
        self._results = holder(column((self._table, 1), (self._gains, 1), spacing=4))
        self._pages = ResultPages("thresholds_message", self._results)
        lead = Label(_("A threshold for each"), "muted")
        heading = row(lead, self._column, self._share, STRETCH, self._box, spacing=8)
        self.setLayout(column(heading, (self._pages, 1), self._notes, spacing=3, margins=(10, 6)))
        self.setFocusProxy(self._column)
        self.watch(_view, self._show, self._wait)

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        choices, is_binary = analysis.choices, analysis.predictions.task == "binary"
        if not (is_binary and has_threshold(analysis)):
            return False
        return bool(choices.split or choices.threshold_by.column or _suggested(analysis))

    @staticmethod
    def leads(analysis: Analysis) -> bool:
        return analysis.choices.threshold_by.column is not None

    def draw(self, analysis: Analysis) -> None:
        chosen = analysis.choices.threshold_by.column
        names = dict.fromkeys(filter(None, [chosen, *splittable_columns(analysis.predictions)]))
        self._column.offer_names(names, chosen, _("(nothing)") if chosen else _("Choose…"))
        if not chosen:
            text = _("Give each segment its own threshold: by the goal, within one budget, or by hand.")
            use = by_column_answers(_suggested(analysis), self._choose)
            self._say("")
            self._pages.say(paragraph([text, LEGAL_CAUTION]), answers=use)

    def follow(self, analysis: Analysis) -> None:
        by, decision = analysis.choices.threshold_by, analysis.choices.decision
        goal, is_free = decision.rule.goal, bool(by.column) and not decision.is_locked
        self._column.set_value(by.column)
        self._column.setEnabled(not decision.is_locked)
        is_forced = bool(goal and must_share(goal))
        self._share.setChecked(by.shares_budget or (is_forced and bool(by.column)))
        self._share.setEnabled(
            is_free and not is_forced and (by.shares_budget or bool(goal and has_budget(goal)))
        )
        self._box.setEnabled(is_free and self._picked in self._segments and self._picked != MISSING_NAME)
        typed = (
            one for one in decision.rule.segments if class_key(one.segment) == class_key(self._picked or "")
        )
        self._box.show_text(
            next((score_text(one.threshold, analysis.outcome.target.ranking) for one in typed), "")
        )

    def _choose(self, name: str | None) -> None:
        self._column.setFocus()  # a button that was pressed is about to go
        choices = self.session.choices
        by = replace(choices.threshold_by, column=name) if name else ThresholdBy()
        self.session.commit(choices.with_threshold_by(by), _("A threshold for each segment"))

    def _set_sharing(self, is_on: bool) -> None:
        choices = self.session.choices
        by = replace(choices.threshold_by, shares_budget=is_on)
        self.session.commit(choices.with_threshold_by(by), _("Share the budget"))

    def _pick(self, line: int) -> None:
        self._picked = self._segments[line]
        self.refresh()

    def _set_by_hand(self, text: str) -> None:
        choices, segment = self.session.choices, self._picked
        if segment is None:
            return
        own = [one for one in choices.rule().segments if class_key(one.segment) != class_key(segment)]
        if text.strip():
            terms = self.analysis.outcome.target.subject.terms
            own.append(SegmentThreshold(segment, parse_threshold(text, terms=terms)))
        rule = replace(choices.rule(), segments=tuple(own))
        self.session.commit(choices.with_rule(rule), _("Move the threshold"))

    def _say(self, text: str, role: str = "muted") -> None:
        self._segments = []
        self._pages.say(text, role)
        self._notes.say([])

    def _wait(self, task: Task[ThresholdsView | InputError]) -> None:
        self._say(task.note)

    def _show(self, view: ThresholdsView | InputError) -> None:
        if isinstance(view, InputError) or not view.segments:
            self._say(str(view) if isinstance(view, InputError) else paragraph(view.notes), "problem")
            return
        self._segments = view.segments
        self._table.show_grid(view.thresholds)
        if self._picked in view.segments:
            self._table.selectRow(view.segments.index(self._picked))
        self._gains.show_grid(view.gains)
        self._gains.setVisible(bool(view.gains.rows))
        self._notes.say(view.notes)
        self._pages.setCurrentWidget(self._results)
        self.follow(self.analysis)
