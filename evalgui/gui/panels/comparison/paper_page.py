"""The page for a paper: its table, its methods and results in words, and the flow of its counts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QPlainTextEdit

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.report_choices import TABLE_COLUMNS, TABLE_PLACES
from evalgui.analysis.comparison.paper_groups import reference_of, suits_a_paper
from evalgui.analysis.number_text import are_percentages
from evalgui.gui.computations import Task
from evalgui.gui.dialogs.naming import name_models
from evalgui.gui.panels.panel import Panel
from evalgui.gui.plots.figure_files import as_image
from evalgui.gui.theme import font
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import Choice, ShortLabel, caption, column, row, stacked
from evalgui.gui.widgets.clipboard import copy_grid
from evalgui.gui.widgets.grid_view import GridView
from evalgui.gui.widgets.menus import add_tick, menu_button
from evalgui.messages import _, paragraph
from evalgui.progress import Progress, stage
from evalgui.report.paper import saved_paper
from evalgui.views.computation import Computation
from evalgui.views.grid import Entry, Grid
from evalgui.views.manuscript.flow import Flow, flows
from evalgui.views.manuscript.paper_numbers import PaperNumbers
from evalgui.views.manuscript.paper_table import column_names, paper_table
from evalgui.views.manuscript.results_text import results_paragraphs
from evalgui.views.uncertainty.methods import paper_methods


class _Manuscript(NamedTuple):
    table: Grid
    notes: list[str]
    methods: str
    results: str
    flows: list[Flow]

    @property
    def counts(self) -> Grid:
        rows: list[Sequence[Entry]] = []
        for flow in self.flows:
            rows += [[Entry(flow.title, is_heading=True), Entry("")], *flow.grid().rows]
        return Grid([_("Flow of the counts"), "n"], rows)


def _written(analysis: Analysis, progress: Progress) -> _Manuscript:
    table, notes = paper_table(analysis, stage(progress, 0, 0.7))
    results = "\n\n".join(results_paragraphs(analysis, stage(progress, 0.7, 1)))
    return _Manuscript(table, notes, paragraph(paper_methods(analysis)), results, flows(analysis))


def _manuscript(analysis: Analysis) -> Computation[_Manuscript]:
    choices = analysis.choices
    return Computation(partial(_written, analysis), (analysis.basis, are_percentages()), (repr(choices),))


class PaperPage(Panel):
    applies = staticmethod(suits_a_paper)

    def __init__(self, view: ViewState) -> None:
        super().__init__(view, is_card=False)
        self._table = GridView(_("Models with intervals"), objectName="models_paper")
        self._table.setFont(font(0.88))
        self._text = QPlainTextEdit(readOnly=True)
        self._text.setObjectName("paper_text")
        self._text.setAccessibleName(_("Methods and results"))
        self._text.setTabChangesFocus(True)
        self._counts = GridView(_("Flow of the counts"), objectName="paper_flow")
        self._pages = stacked(self._table, self._text, self._counts)
        shown = Choice(_("What to show"), self._pages.setCurrentIndex, objectName="paper_part")
        shown.offer(
            zip((_("Table"), _("Methods and results"), _("Flow of the counts")), range(3), strict=True), 0
        )
        self._note = ShortLabel(role="muted", scale=0.95, objectName="paper_notes")
        options = menu_button(_("Options"), self._fill_options, objectName="paper_options")
        self._copy = menu_button(_("Copy"), self._fill_copies, objectName="paper_copy")
        self.setLayout(column(row(shown, options, self._copy, (self._note, 1)), (self._pages, 1), spacing=4))
        self.watch(_manuscript, self._show, self._wait)

    def _show(self, found: _Manuscript) -> None:
        self._table.show_grid(found.table)
        self._counts.show_grid(found.counts)
        notes = paragraph(found.notes)
        parts = (
            _("Methods"),
            found.methods,
            _("Results in words"),
            found.results,
            _("Notes to the table"),
            notes,
        )
        self._text.setPlainText("\n\n".join(parts))
        self._note.setText(notes)
        self._pages.setEnabled(True)
        self._copy.setEnabled(True)

    def _wait(self, task: Task[_Manuscript]) -> None:
        self._note.setText(task.note_or(_("updating…")))
        self._pages.setEnabled(False)
        self._copy.setEnabled(False)

    def _fill_copies(self, menu: QMenu) -> None:
        if (found := self.result(_manuscript)) is None:
            return
        clipboard = QGuiApplication.clipboard()
        menu.addAction(_("Copy the table"), lambda: copy_grid(found.table, found.notes))
        menu.addAction(_("Copy the methods"), lambda: clipboard.setText(found.methods))
        menu.addAction(_("Copy the results"), lambda: clipboard.setText(found.results))
        menu.addAction(_("Copy the flow as a table"), lambda: copy_grid(found.counts))
        diagrams = menu.addMenu(_("Copy the flow as a diagram"))
        for flow in found.flows:
            diagrams.addAction(caption(flow.title), partial(self._copy_diagram, flow))

    def _copy_diagram(self, flow: Flow) -> None:
        figure = replace(flow.figure(), style=self.session.choices.figures)
        QGuiApplication.clipboard().setImage(as_image(figure, saved_paper(figure)))

    def _fill_options(self, menu: QMenu) -> None:
        analysis, chosen = self.analysis, self.session.choices.report
        columns = menu.addMenu(_("Columns"))
        for key, name in column_names().items():
            toggled = tuple(one for one in TABLE_COLUMNS if (one in chosen.columns) != (one == key))
            change = partial(self._change, table_columns=() if toggled == TABLE_COLUMNS else toggled)
            add_tick(columns, name, key in chosen.columns, change)
            columns.actions()[-1].setEnabled(bool(toggled))
        places = menu.addMenu(_("Decimal places"))
        for count in TABLE_PLACES:
            add_tick(
                places, str(count), count == chosen.table_places, partial(self._change, table_places=count)
            )
        is_percent = PaperNumbers(analysis.choices).are_percentages
        switch = partial(self._change, table_rates="decimal" if is_percent else "percent")
        add_tick(menu, _("Rates as percentages"), is_percent, switch)
        references = menu.addMenu(_("Compare each with"))
        references.setEnabled(len(analysis.targets) > 1)
        for model in (None, *analysis.targets):
            title = _("No reference") if model is None else analysis.title_of(model)
            add_tick(
                references, title, model == reference_of(analysis), partial(self._change, compare_with=model)
            )
        menu.addAction(_("Name the models…"), partial(name_models, self, self.session))

    def _change(self, **changes: Any) -> None:
        choices = self.session.choices
        self.session.commit(
            replace(choices, report=replace(choices.report, **changes)), _("Change the table")
        )
