"""The rows behind the selected number, following the threshold."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLineEdit

from evalgui.analysis.analysis import Analysis
from evalgui.gui.computations import Task
from evalgui.gui.exporting import export
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.rows.rows_table import RowsTable
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import RIGHT, FixedSpace, ShortLabel, button, column, row, title
from evalgui.messages import _, ngettext
from evalgui.progress import Progress, stage
from evalgui.report.saving import save_csv
from evalgui.tables.tally_table import NO_ROWS
from evalgui.views.computation import Computation
from evalgui.views.rows.listing import Query, RowFinder, RowList, RowPage

Listed = tuple[RowList, RowPage]


def _share_of_finding(query: Query, if_slow: float) -> float:
    return if_slow if query.search.strip() or query.sort_by else 0


def _first_page(finder: RowFinder, analysis: Analysis, query: Query, progress: Progress) -> Listed:
    share = _share_of_finding(query, 0.7)
    rows = finder.find(analysis, query, stage(progress, 0, share))
    return rows, rows.page(0, stage(progress, share, 1))


def _save(finder: RowFinder, analysis: Analysis, query: Query, path: Path, progress: Progress) -> None:
    share = _share_of_finding(query, 0.2)
    rows = finder.find(analysis, query, stage(progress, 0, share))
    save_csv(path, analysis.choices, rows.names, rows.texts(stage(progress, share, 1)))


class RowsPanel(Panel):
    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._finder: RowFinder | None = None
        self._more: tuple[RowList, int] | None = None  # a list, and where its next page starts
        self._title = title(objectName="rows_title")
        self._status = ShortLabel(role="muted", scale=0.95, objectName="rows_status", alignment=RIGHT)
        self._search = QLineEdit(placeholderText=_("Search"), clearButtonEnabled=True)
        self._search.setObjectName("rows_search")
        self._search.setAccessibleName(_("Search the rows"))
        self._search.setFixedWidth(120)
        self._search.textChanged.connect(self.refresh)
        self._export = button(_("Export…"), self._export_rows, objectName="rows_export")
        self._table = RowsTable()
        self._table.sort_changed.connect(self.refresh)
        self._table.rows_model.more_wanted.connect(self._fetch_more)
        self._reason = ShortLabel(role="muted", objectName="rows_reason", visible=False)
        self._reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._reason.setSizePolicy(self._table.sizePolicy())
        controls = row(self._search, self._export, spacing=6)
        heading = row((FixedSpace(self._title), 5), (FixedSpace(self._status), 2), controls, spacing=6)
        self.setLayout(column(heading, self._table, self._reason, spacing=5, margins=(12, 7)))
        self.setFocusProxy(self._search)
        view.selection_changed.connect(self.refresh)
        self.watch(self._listed, self._show, self._wait)
        self.watch(self._next_page, self._table.rows_model.append)

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return True

    @property
    def _query(self) -> Query | None:
        selection = self.view.selection if self.analysis.predictions.has_rows else None
        return Query(selection, self._search.text(), *self._table.sorted_by) if selection else None

    def draw(self, analysis: Analysis) -> None:
        table = analysis.predictions.table
        if self._finder is None or self._finder.table is not table:
            self._finder = RowFinder(table)
            self._table.start_afresh()
            self._search.clear()
        has_rows = analysis.predictions.has_rows
        self._reason.say("" if has_rows else str(NO_ROWS))
        for widget in (self._table, self._search, self._export):
            widget.setVisible(has_rows)

    def forget(self) -> None:
        self._finder = self._more = None
        self._table.rows_model.show_rows(None, None)

    def follow(self, analysis: Analysis) -> None:
        query, shown = self._query, self._table.rows_model.rows
        for control in (self._search, self._export):
            control.setEnabled(query is not None)
        # Rows of another cell or another reading must not stand under this title, even briefly.
        if shown is not None and not (query and shown.selection == query.selection and shown.is_of(analysis)):
            self._table.rows_model.show_rows(None, None)
        if query is None:
            has_rows = analysis.predictions.has_rows
            self._title.setText(_("Click a cell to list its rows") if has_rows else _("Rows"))
            self._status.setText("")
            return
        name, size = query.selection.title(analysis), query.selection.size(analysis)
        if size is None and (listed := self.result(self._listed)):
            size = listed[0].before_search
        counted = ngettext("{name}: {count:,} row", "{name}: {count:,} rows", size or 0)
        self._title.setText(name if size is None else counted.format(name=name, count=size))

    def _listed(self, analysis: Analysis) -> Computation[Listed] | None:
        if (query := self._query) is None or self._finder is None:
            return None
        subject = analysis.target and analysis.target.subject
        return Computation(
            partial(_first_page, self._finder, analysis, query),
            depends_on=(query, self._finder, analysis.predictions, subject),
            moving=(query.selection.state(analysis),),
            follows_drag=True,
        )

    def _show(self, listed: Listed) -> None:
        assert self._query is not None
        self._show_rows(listed)
        self._status.setText(listed[0].summary(self._query))

    def _wait(self, task: Task[Listed]) -> None:
        if task.is_stopped:
            self._table.rows_model.show_rows(None, None)
        elif task.earlier:
            self._show_rows(task.earlier)
        self._status.setText(task.note if task.is_stopped else _("updating…"))

    def _show_rows(self, listed: Listed) -> None:
        if listed[0] is not self._table.rows_model.rows:
            self._table.show_rows(*listed)

    def _fetch_more(self) -> None:
        model = self._table.rows_model
        if model.rows is not None:
            self._more = model.rows, model.rowCount()
            QTimer.singleShot(0, self, self.refresh)  # Qt asks for more in the middle of showing a list

    def _next_page(self, _analysis: Analysis) -> Computation[RowPage] | None:
        model = self._table.rows_model
        if self._more is None or self._more != (model.rows, model.rowCount()):
            return None
        rows, start = self._more
        return Computation(partial(rows.page, start), self._more)

    def _export_rows(self) -> None:
        if self._finder and (query := self._query):
            export(self, self.view, "rows", {".csv": partial(_save, self._finder, self.analysis, query)})
