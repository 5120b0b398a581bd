"""The Segments tab's controls, and its pages: over time, a table and a plot."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.uncertainty_settings import USUAL_SAMPLES
from evalgui.analysis.choices import Choices
from evalgui.analysis.number_text import percent_text, share_text
from evalgui.analysis.parsing import parse_prevalence
from evalgui.analysis.segments.results import partition_of
from evalgui.gui.computations import Task
from evalgui.gui.exporting import export_grid
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.segments.charts import Charts
from evalgui.gui.panels.segments.notes import NotesLine
from evalgui.gui.panels.segments.segments_table import SegmentsTable
from evalgui.gui.panels.segments.split_controls import (
    AGAINST_ALL,
    DATE_ORDERS,
    SplitControls,
    split_name,
    suggested_columns,
)
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, Choice, Label, button, column, holder, row, tip
from evalgui.gui.widgets.grid_view import GridView
from evalgui.gui.widgets.message_page import Answers, ResultPages, by_column_answers
from evalgui.gui.widgets.number_box import NumberBox
from evalgui.messages import InputError, _, quoted
from evalgui.predictions.segments.grouping import splittable_columns
from evalgui.progress import Progress, stage
from evalgui.tables.dates import DateQuestion
from evalgui.views.computation import Computation, result_or_problem
from evalgui.views.grid import brief_doubt_legend, doubt_legend, doubt_note
from evalgui.views.rows.left_out_rows import left_out_rows
from evalgui.views.segments.ratio_views import RatiosView, ratios_view
from evalgui.views.segments.segment_figures import figure_name
from evalgui.views.segments.segment_views import SegmentsView, segments_view
from evalgui.views.wording import rows_chosen_on

Shown = SegmentsView | InputError
Form = Literal["time", "table", "plot", "tests", "ratios", "ratio_plot"]
_OF_RATIOS = ("ratios", "ratio_plot")
_NARROWEST_NOTES = 330  # pixels
_BESIDE, _BENEATH = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
_SEARCHED_FROM = 30  # segments


def _finished_view(analysis: Analysis, progress: Progress) -> SegmentsView:
    name, split = analysis.choices.target, analysis.choices.split
    if name is not None and not analysis.whole.predictions.has_labels:
        ratios = ratios_view(analysis, name, progress)
        return SegmentsView(partition_of(analysis.whole).segments, ratios.groups, [], {}, [], ratios=ratios)
    view = segments_view(analysis, name, stage(progress, 0, 0.9))
    if name is not None and split and split.reference is not None:
        ratios = ratios_view(analysis, name, stage(progress, 0.9, 1))
        view = replace(view, ratios=ratios, findings=[*ratios.findings, *view.findings])
    _unused = view.over_time, view.has_doubts  # made here, off the window's thread
    return view


class SegmentPages(Panel):
    def __init__(self, view: ViewState) -> None:
        super().__init__(view, is_card=False)
        self._shown: SegmentsView | None = None
        self._choices: Choices | None = None
        self._subject: object = None  # what the numbers on show are about
        self._focused: str | None = None
        self._wanted_form: Form | None = None
        self._wanted_key = "recall"
        self._updating = Label(role="muted", scale=0.95, objectName="segments_status")
        self._checked = Label(role="muted", scale=0.95, objectName="segments_checked")
        self._split = SplitControls(self.session)
        self._form = Choice(_("Show as"), self._choose_form, objectName="segments_form")
        self._key = Choice(_("Figure"), self._choose_key, widest=150, objectName="segments_figure")
        self._reference = Choice(
            _("Reference group"), self._choose_reference, widest=170, objectName="segments_reference"
        )
        self._export = button(_("Export…"), self._export_table, objectName="segments_export")
        self._table, self._charts = SegmentsTable(), Charts()
        self._tests = GridView(_("Tests of the AUC between segments"), objectName="segments_tests")
        self._ratios = GridView(_("Ratios against a reference group"), objectName="segments_ratios")
        self._pages = ResultPages("segments_message", self._table, self._charts, self._tests, self._ratios)
        self._table.picked.connect(self._focus_on)
        self._table.left_out_picked.connect(self._list_left_out)
        self._table.columns_fitted.connect(self._offer_more)
        self._more = button("", self._table.switch_figures, "flat", objectName="segments_more_figures")
        self._more.hide()
        self._charts.picked.connect(self._focus_on)
        self._notes = NotesLine()
        self._search = QLineEdit(placeholderText=_("Search"), clearButtonEnabled=True)
        self._search.setObjectName("segments_search")
        self._search.setAccessibleName(_("Search the segments"))
        self._search.setFixedWidth(120)
        self._search.textChanged.connect(self._table.search)
        self._resample = button(_("AP intervals"), self._start_bootstrap, "flat", _("Turn the bootstrap on"))
        self._share = button("", self._share_the_class, "flat", objectName="segments_against_all")
        self._fixed = NumberBox(_("Fixed prevalence"), self._fix_prevalence, 68)
        self._fixed.setObjectName("segments_fixed_prevalence")
        self._fixed.complained.connect(self._complain)
        self._fixed_row = holder(row(Label(_("Fixed prevalence"), "muted", 0.95), self._fixed, spacing=5))
        hint = _("Precision and AP are also given as if every segment had this share of positives.")
        self._fixed_row.setToolTip(tip(hint))
        rest = row(
            self._form,
            self._key,
            self._reference,
            self._search,
            self._checked,
            STRETCH,
            self._updating,
            self._more,
            self._export,
            spacing=6,
        )
        self._heading = row(row(self._split, STRETCH, spacing=0), (rest, 1), spacing=6)
        self._doubt = Label(brief_doubt_legend(), "muted", 0.9, objectName="segments_doubt")
        self._doubt.setContentsMargins(8, 0, 12, 0)
        self._doubt.setToolTip(tip(doubt_legend()))
        beside_notes = row(STRETCH, self._share, self._doubt, self._resample, self._fixed_row, spacing=4)
        self._footing = row((self._notes, 1), beside_notes, spacing=2)
        self.setLayout(column(self._heading, (self._pages, 1), self._footing, spacing=3))
        self.setFocusProxy(self._split)
        self.watch(self._computation, self._show_result, self._wait)

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return True

    def follow(self, analysis: Analysis) -> None:
        choices, seen, self._choices = analysis.choices, self._choices, analysis.choices
        if seen and split_name(choices.split) != split_name(seen.split):
            self._wanted_form = None
        rows = choices.split.of_rows if choices.split else None
        subject = (analysis.whole.predictions, choices.target, rows)
        if subject != self._subject:
            self._subject, self._shown = subject, None
            self._split.offer_columns(analysis)
            self._search.clear()
            if self._computation(analysis) is None:
                self._invite(analysis)
        if choices.segment != self._focused:
            self._focused = choices.segment
            self._show_segments()

    def _computation(self, analysis: Analysis) -> Computation[Shown] | None:
        choices = analysis.choices
        if choices.split is None:
            return None
        targets = tuple(analysis.whole.targets.values())
        return Computation(
            partial(result_or_problem, partial(_finished_view, analysis)),
            depends_on=(targets, self._subject, choices.split, choices.uncertainty, choices.parameters),
            moving=(choices.for_all, choices.decisions),
            resamples=True,
        )

    def _wait(self, task: Task[Shown]) -> None:
        """Figures of the same rows stay in sight while they are updated."""
        if task.is_stopped or (self._shown is None and task.earlier is None):
            self._say(task.note)
        self._updating.setText("" if task.is_stopped else _("updating…"))

    def _invite(self, analysis: Analysis) -> None:
        self._updating.clear()
        text = _("Choose a column, to see whether the model works for every group and over time.")
        if not splittable_columns(analysis.predictions):
            text = _("This tally was made without segments; make it again with a column to split by.")
        self._say(text, answers=by_column_answers(suggested_columns(analysis), self._split.choose_column))

    def forget(self) -> None:
        self._shown = self._choices = self._subject = self._wanted_form = None
        self._table.show_view(None)
        self._charts.show_charts([], None)

    def _arrange(self, page: QWidget) -> None:
        """Show the controls that go with the page."""
        assert self._choices is not None
        choices, shown, form = self._choices, self._shown, self._current_form()
        forms = [(_("Over time"), "time")] if shown and shown.over_time else []
        forms += [(_("Table"), "table"), (_("Plot"), "plot")] if self._has_labels() else []
        forms += [(_("Tests"), "tests")] if shown and shown.pairs else []
        if self._can_have_ratios():
            forms += [(_("Ratios"), "ratios"), (_("Plot of ratios"), "ratio_plot")]
        self._form.offer(forms, form)
        self._reference.setVisible(shown is not None and form in _OF_RATIOS)
        self._form.setVisible(shown is not None)
        self._split.show_split(choices.split, shown.segments if shown else None)
        self._key.setVisible(shown is not None and form == "plot")
        self._search.setVisible(shown is not None and form == "table" and len(shown.groups) >= _SEARCHED_FROM)
        has_ap = shown is not None and "average_precision" in shown.keys
        is_in_view = form == "table" or (form == "plot" and "average_precision" in self._wanted_key)
        could_share = shown and shown.could_share
        self._share.setText(_(AGAINST_ALL[could_share]) if could_share else "")
        self._share.setVisible(bool(could_share))
        self._resample.setVisible(
            has_ap and is_in_view and not (could_share or choices.uncertainty.bootstrap)
        )
        has_doubts = page is self._table and shown is not None and shown.has_doubts
        self._doubt.setVisible(
            has_doubts or (page is self._ratios and bool(doubt_note(self._ratios.shown_grid.rows)))
        )
        self._export.setVisible(shown is not None and form not in _OF_RATIOS)  # those have their own button
        checked = _("One threshold, chosen on {rows}.").format(rows=rows_chosen_on(self.analysis))
        if self.analysis.target and (rule := self.analysis.outcome.segment_rule):
            checked = _("Thresholds differ by {column}.").format(column=quoted(rule.column))
        has_threshold = shown and self.analysis.target and self.analysis.target.has_scores
        self._checked.setText(checked if has_threshold else "")
        self._fixed_row.setVisible(
            shown is not None and choices.target is not None and form not in _OF_RATIOS
        )
        self._pages.setCurrentWidget(page)
        self._offer_more()
        self._place_notes()

    def _offer_more(self) -> None:
        """Offer the figures that the table has no room for."""
        self._more.setText(_("Fewer figures") if self._table.shows_all else _("More figures"))
        self._more.setVisible(self._pages.currentWidget() is self._table and bool(self._table.without_room))
        self._place_controls()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_controls()
        self._place_notes()

    def _place_controls(self) -> None:
        """The controls take two lines if they must. A caption that has no room goes to the notes."""
        first = self._split.sizeHint().width()
        others = (self._form, self._key, self._reference, self._search, self._more, self._export)
        rest = sum(part.sizeHint().width() + 6 for part in others if not part.isHidden())
        is_one_line = first + rest <= self.width()
        self._heading.setDirection(_BESIDE if is_one_line else _BENEATH)
        has_room = first * is_one_line + rest + self._checked.sizeHint().width() + 12 <= self.width()
        self._checked.setVisible(has_room)
        self._notes.lead_with("" if has_room else self._checked.text())

    def _place_notes(self) -> None:
        """The notes take a line of their own where the controls would leave them only a few words."""
        taken = sum(
            part.sizeHint().width()
            for part in (self._share, self._doubt, self._resample, self._fixed_row)
            if not part.isHidden()
        )
        has_room = self.width() - taken >= _NARROWEST_NOTES
        self._footing.setDirection(_BESIDE if has_room else _BENEATH)

    def _has_labels(self) -> bool:
        return self.analysis.whole.predictions.has_labels

    def _current_form(self) -> Form:
        if not self._has_labels():
            return "ratio_plot" if self._wanted_form == "ratio_plot" else "ratios"
        has_time = bool(self._shown and self._shown.over_time)
        is_offered = {"time": has_time, "tests": bool(self._shown and self._shown.pairs)}
        split = self._choices.split if self._choices else None
        has_ratios = self._can_have_ratios() and split is not None and split.reference is not None
        is_offered |= dict.fromkeys(_OF_RATIOS, has_ratios)
        if self._wanted_form and is_offered.get(self._wanted_form, True):
            return self._wanted_form
        return "ratios" if has_ratios else "time" if has_time else "table"

    def _can_have_ratios(self) -> bool:
        choices = self._choices
        return bool(
            choices and choices.target is not None and choices.split and not choices.split.against_all
        )

    def _say(self, text: str, role: str = "muted", answers: Answers | None = None) -> None:
        self._shown = None
        if self._pages.message.isAncestorOf(self.window().focusWidget()):
            self._split.setFocus()  # the button that was pressed is about to go
        self._pages.say(text, role, answers)
        self._notes.say([])
        self._arrange(self._pages.message)

    def _show_notes(self, view: SegmentsView, first: Sequence[object] = ()) -> None:
        self._notes.say([*first, *view.findings, *view.notes], "" if view.findings else "muted")

    def _show_result(self, result: Shown) -> None:
        self._updating.clear()
        if isinstance(result, InputError):
            answers = self._answers_to(result)
            self._say(str(result), "" if answers else "problem", answers)
        else:
            self._shown = result
            self._show_segments()

    def _show_segments(self) -> None:
        shown, form = self._shown, self._current_form()
        if shown is None or self._choices is None or self._choices.split is None:
            return
        if form in _OF_RATIOS:
            self._show_ratios(shown, as_plot=form == "ratio_plot")
            return
        if form == "table":
            self._table.show_view(shown)
            self._table.show_focus(self._focused)
        elif form == "tests" and shown.pairs:
            self._tests.show_grid(shown.pairs)
        elif form == "time":
            self._charts.show_charts(shown.over_time, self._focused)
        else:
            key = self._wanted_key if self._wanted_key in shown.keys else shown.keys[0]
            self._key.offer(((figure_name(one, shown.fixed), one) for one in shown.keys), key)
            self._charts.show_charts([shown.dots(key)], self._focused)
        chosen = self._choices.split.fixed_prevalence
        self._fixed.show_text(percent_text(chosen) if chosen else "")
        self._fixed.setPlaceholderText(share_text(shown.fixed) if shown.fixed else "")
        of_page: dict[Form, Sequence[object]] = {"plot": shown.left_off_the_plot, "tests": [shown.method]}
        self._show_notes(shown, [*shown.cautions, *of_page.get(form, ())])
        pages: dict[Form, QWidget] = {"table": self._table, "tests": self._tests}
        self._arrange(pages.get(form, self._charts))

    def _show_ratios(self, shown: SegmentsView, as_plot: bool) -> None:
        ratios = shown.ratios or RatiosView([])  # they are on their way
        against = _("against {name}")
        groups = [(against.format(name=group.title), group.name) for group in shown.groups]
        self._reference.offer([(_("(nothing)"), None), *groups], ratios.reference)
        if as_plot:
            self._charts.show_charts(ratios.charts, self._focused)
        else:
            self._ratios.show_grid(ratios.grid)
        self._notes.say(ratios.notes)
        self._arrange(self._charts if as_plot else self._ratios)

    def _choose_reference(self, name: str | None) -> None:
        self._split.change(reference=name)

    def _answers_to(self, error: InputError) -> Answers:
        orders = error.orders if isinstance(error, DateQuestion) else ()
        return {_(DATE_ORDERS[one]): partial(self._split.change, date_order=one) for one in orders}

    def _complain(self, text: str) -> None:
        if text:
            self._notes.say([text], "problem")
        elif self._shown:
            self._show_notes(self._shown, self._shown.cautions)

    def _choose_form(self, form: Form) -> None:
        self._wanted_form, split = form, self.session.choices.split
        if form in _OF_RATIOS and self._shown and split and split.reference is None and self._has_labels():
            self._choose_reference(max(self._shown.groups, key=lambda group: group.rows).name)
        self.refresh()
        self._show_segments()

    def _choose_key(self, key: str) -> None:
        self._wanted_key = key
        self._show_segments()

    def _fix_prevalence(self, text: str) -> None:
        prevalence = parse_prevalence(text, "--fixed-prevalence") if text.strip() else None
        self._split.change(fixed_prevalence=prevalence)

    def _start_bootstrap(self) -> None:
        self.session.change_uncertainty(_("Turn the bootstrap on"), bootstrap=USUAL_SAMPLES)

    def _focus_on(self, name: str) -> None:
        if self._shown and any(group.name == name and not group.rows for group in self._shown.groups):
            self._list_left_out(name)
        else:
            self.view.focus_on(None if name == self._focused else name)

    def _list_left_out(self, name: str) -> None:
        self.view.select(left_out_rows(self.analysis, name))

    def _share_the_class(self) -> None:
        if self._shown:
            self._split.setFocus()  # the button is about to go
            self._split.change(against_all=self._shown.could_share)

    def _export_table(self) -> None:
        if self._shown and self._shown.pairs and self._current_form() == "tests":
            export_grid(self, self.view, "segment_tests", self._shown.pairs)
        elif shown := self._shown:
            save = partial(export_grid, self, self.view, "segments")
            self.session.errand_asked.emit(_("Calculating…"), lambda _progress: shown.exported(), "", save)
