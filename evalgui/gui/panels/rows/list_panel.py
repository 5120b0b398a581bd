"""A table that finds its rows in the background, follows the threshold, and keeps the reader's place."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal

from evalgui.analysis.analysis import Analysis
from evalgui.gui.computations import Task
from evalgui.gui.exporting import export
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.rows.rows_table import RowsTable
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import column
from evalgui.messages import _
from evalgui.progress import Progress, stage
from evalgui.report.saving import save_csv
from evalgui.views.computation import Computation
from evalgui.views.errors.corrections import row_signs
from evalgui.views.rows.blind_rows import BlindRows
from evalgui.views.rows.bookmark import Bookmark
from evalgui.views.rows.listing import PAGE_ROWS, Query, RowFinder, RowList, RowPage
from evalgui.views.rows.selections import Selection

Listed = tuple[RowList, RowPage]
_COLUMNS_IN_VIEW = 12


def _share_of_finding(query: Query, if_slow: float) -> float:
    return if_slow if query.search.strip() or query.sort_by else 0


def _first_page(finder: RowFinder, analysis: Analysis, query: Query, progress: Progress) -> Listed:
    share = _share_of_finding(query, 0.7)
    rows = finder.find(analysis, query, stage(progress, 0, share))
    page = rows.page(0, stage(progress, share, 1))
    for index in rows.columns.of(len(rows.names))[:_COLUMNS_IN_VIEW] if len(rows) else ():
        page.text(0, index)  # the page keeps its texts, so a drag need not wait for them
    return rows, page


def _save(finder: RowFinder, analysis: Analysis, query: Query, path: Path, progress: Progress) -> None:
    share = _share_of_finding(query, 0.2)
    rows = finder.find(analysis, query, stage(progress, 0, share))
    save_csv(path, analysis.choices, rows.names, rows.texts(stage(progress, share, 1)))


class ListPanel(Panel):
    """Lists whatever `selection` returns, with the search, order and place of `bookmark`."""

    status_changed = Signal()

    def __init__(
        self, view: ViewState, table: RowsTable, selection: Callable[[], Selection | None], bookmark: Bookmark
    ) -> None:
        super().__init__(view, is_card=False)
        self._table, self._selection, self._bookmark = table, selection, bookmark
        self._finder: RowFinder | None = None
        self._query: Query | None = None
        self._more: tuple[RowList, int] | None = None  # a list, and where its next page starts
        self._signed: object = None  # what the signs of the marks were last found for
        self.status = ""
        self.count: int | None = None  # of the selection's rows before any search, once they are found
        self.setLayout(column(table))
        table.rows_model.more_wanted.connect(self._fetch_more)
        table.place_changed.connect(self._note_place)
        self.watch(self._listed, self._show, self._wait)
        self.watch(self._next_page, table.append)

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return analysis.predictions.has_rows

    def draw(self, analysis: Analysis) -> None:
        table, self._signed = analysis.predictions.table, None
        if self._finder is None or self._finder.table is not table:
            self._finder = RowFinder(table)
            self._table.forget_widths()

    def forget(self) -> None:
        self._finder = self._more = None
        self._table.show_nothing()

    def follow_drag(self, analysis: Analysis) -> None:
        self.deliver_results()

    def follow(self, analysis: Analysis) -> None:
        selection, shown = self._selection(), self._table.rows_model.rows
        self._query = self._bookmark.turn_to(selection, analysis) if selection else None
        is_blind = isinstance(selection, BlindRows)
        if self._signed != (signed := (analysis.choices.new_corrections, is_blind)):
            self._signed = signed
            self._table.rows_model.show_signs(row_signs(analysis, is_blind))
        # Rows of another cell or another reading must not stand under this title, even briefly.
        if shown is not None and not (shown.query.selection == selection and shown.is_of(analysis)):
            self._table.show_nothing()
            self._say("")
        elif self._shows_query and self._table.place != self._bookmark.place:
            self._table.go_to(self._bookmark.place)

    def export_rows(self) -> None:
        if self._finder and self._query:
            save = partial(_save, self._finder, self.analysis, self._query)
            export(self, self.view, "rows", {".csv": save})

    @property
    def _shows_query(self) -> bool:
        shown = self._table.rows_model.rows
        return shown is not None and shown.query == self._bookmark.query

    def _note_place(self) -> None:
        if self._shows_query:
            self._bookmark.place = self._table.place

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
        self._show_rows(listed)
        rows = listed[0]
        found = _("{count:,} found").format(count=len(rows)) if rows.query.search.strip() else ""
        self._say(found, rows.before_search)

    def _wait(self, task: Task[Listed]) -> None:
        shown = self._table.rows_model.rows
        is_refused = task.is_stopped and task.has_failed
        if is_refused and shown is not None and self._bookmark.take_back_sort(shown.query, self._table.place):
            self._table.show_order(shown)
            QTimer.singleShot(0, self, self.refresh)
        elif task.is_stopped:
            self._table.show_nothing()
        elif task.earlier:
            self._show_rows(task.earlier)
        self._say(task.note_or(_("updating…")))

    def _say(self, status: str, count: int | None = None) -> None:
        if (status, count) != (self.status, self.count):
            self.status, self.count = status, count
            self.status_changed.emit()

    def _show_rows(self, listed: Listed) -> None:
        if listed[0] is not self._table.rows_model.rows:
            self._table.show_rows(*listed, self._bookmark.place)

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
        size = max(self._table.place.last - start, 0) + PAGE_ROWS
        return Computation(partial(rows.page, start, size=size), self._more)
