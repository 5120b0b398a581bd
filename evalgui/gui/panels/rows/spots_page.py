"""The Weak spots page: a sentence for each group of rows with too many errors."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.split import Split
from evalgui.analysis.spots.weak_spots import searchable_columns
from evalgui.gui.computations import Task
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.segments.segments_tab import SegmentsPanel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import (
    STRETCH,
    FixedSpace,
    Label,
    button,
    column,
    empty,
    holder,
    row,
    scrolling,
    title,
)
from evalgui.messages import N_, InputError, _, paragraph
from evalgui.report.chapters.weak_spots import SECTION
from evalgui.views.computation import Computation, result_or_problem
from evalgui.views.errors.weak_spots import SpotLine, SpotsView, spots_view
from evalgui.views.filters import Conditions, narrowed
from evalgui.views.rows.spot_rows import SpotRows


def _spots(analysis: Analysis) -> Computation[SpotsView | InputError]:
    choices = analysis.choices
    return Computation(
        partial(result_or_problem, partial(spots_view, analysis, choices.target)),
        depends_on=(
            analysis.basis,
            choices.target,
            choices.second_file,
            choices.class_names,
            choices.model_names,
        ),
        moving=(choices.for_all, choices.decisions, choices.rival_rules),
    )


class WeakSpotsPanel(Panel):
    tab_name = N_("Weak spots")

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._heading = title(objectName="spots_heading")
        self._in_reports = QCheckBox(_("Put in reports"))
        self._in_reports.setObjectName("spots_in_reports")
        self._in_reports.clicked.connect(self._put_in_reports)
        self._lines = column(spacing=8)
        self._list = scrolling(column(self._lines, STRETCH))
        heading = row(FixedSpace(self._heading), self._in_reports)
        self.setLayout(column(heading, (self._list, 1), spacing=4, margins=(12, 8)))
        self.setFocusProxy(self._in_reports)
        self.watch(_spots, self._show, self._wait)

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return bool(searchable_columns(analysis))

    @staticmethod
    def leads(analysis: Analysis) -> bool:
        return analysis.choices.report.finds_failures

    def follow(self, analysis: Analysis) -> None:
        self._in_reports.setChecked(analysis.choices.report.finds_failures)

    def forget(self) -> None:
        empty(self._lines)

    def _wait(self, task: Task[SpotsView | InputError]) -> None:
        """The spots of the threshold before stay in sight during a drag, but greyed."""
        self._heading.setText(task.note_or(_("Searching for weak spots…")))
        self._list.setEnabled(False)
        if task.earlier is None:
            empty(self._lines)

    def _show(self, view: SpotsView | InputError) -> None:
        empty(self._lines)
        self._list.setEnabled(True)
        if isinstance(view, InputError):
            self._heading.setText(_(self.tab_name))
            self._lines.addWidget(Label(str(view), "problem", wrap=True))
            return
        self._heading.setText(view.groups[0][0])
        number = 0
        for index, (heading, lines) in enumerate(view.groups):
            if index:
                self._lines.addWidget(Label(heading, bold=bool(lines), scale=1.1 if lines else 1, wrap=True))
            for line in lines:
                self._lines.addWidget(self._line(line, f"spot_{(number := number + 1)}"))
        self._lines.addWidget(Label(view.searched, "muted", 0.95, wrap=True, objectName="spots_searched"))

    def _line(self, line: SpotLine, name: str) -> QWidget:
        spot = line.spot
        rows = partial(self.view.select, SpotRows(spot.question, spot.where))
        actions = (
            ("rows", _("Rows"), rows, _("List these errors")),
            ("filter", _("Filter"), partial(self._filter, spot.where), _("Keep only the rows of this group")),
            (
                "segment",
                _("Segment"),
                partial(self._split, spot.where),
                _("Compare this group with the rest"),
            ),
        )
        buttons = (
            button(text, act, "flat", hint, objectName=f"{name}_{key}") for key, text, act, hint in actions
        )
        place = Label(line.place, bold=True, wrap=True, objectName=name)
        words = Label(paragraph([line.effect, line.remarks]), wrap=True, objectName=f"{name}_effect")
        return holder(column(row((place, 1), *buttons, spacing=2), words, spacing=0))

    def _filter(self, where: Conditions) -> None:
        self.setFocus()  # the button is about to go
        choices = self.session.choices
        self.session.commit(choices.with_filter(narrowed(choices.roles.where, where)), _("Change the filter"))

    def _split(self, where: Conditions) -> None:
        split = Split(where[0].column, where=where)
        self.session.commit(
            replace(self.session.choices, split=split, segment=None), _("Change the segments")
        )
        self.view.tab_asked.emit(SegmentsPanel.tab_name)

    def _put_in_reports(self, is_wanted: bool) -> None:
        choices = self.session.choices
        report = replace(choices.report, finds_failures=is_wanted)
        if report.sections:  # the user's own list, or a ready one, must follow too
            others = tuple(key for key in report.sections if key != SECTION)
            report = replace(
                report, sections=(*others, SECTION) if is_wanted and not report.is_one_page else others
            )
        self.session.commit(replace(choices, report=report), _("Put in reports"))
