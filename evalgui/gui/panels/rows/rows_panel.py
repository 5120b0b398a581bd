"""The rows behind the selected number, following the threshold."""

from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer
from PySide6.QtWidgets import QLineEdit

from evalgui.analysis.analysis import Analysis
from evalgui.gui.jobs import Work
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.rows.rows_table import RowsTable
from evalgui.gui.saving import export
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import RIGHT, FixedSpace, ShortLabel, button, column, row, title
from evalgui.messages import _, ngettext
from evalgui.progress import Progress, stage
from evalgui.report.saving import save_csv
from evalgui.tables.tally_table import NO_ROWS
from evalgui.views.rows.listing import Query, RowFinder, RowList, RowPage

_PAUSE_MS = 250  # between lists during a drag or while typing
_PATIENCE_MS = 500  # a list that takes longer shows its progress


def _share_of_finding(query: Query, if_slow: float) -> float:
    return if_slow if query.search.strip() or query.sort_by else 0


def _first_page(
    finder: RowFinder, analysis: Analysis, query: Query, progress: Progress
) -> tuple[RowList, RowPage]:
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
        self._listed: Hashable = None
        self._waited = QElapsedTimer()
        self._share = 0.0
        self._title = title()
        self._title.setObjectName("rows_title")
        self._status = ShortLabel(role="muted", scale=0.95)
        self._status.setObjectName("rows_status")
        self._status.setAlignment(RIGHT)
        self._search = QLineEdit()
        self._search.setObjectName("rows_search")
        self._search.setPlaceholderText(_("Search"))
        self._search.setAccessibleName(_("Search the rows"))
        self._search.setClearButtonEnabled(True)
        self._search.setFixedWidth(120)
        self._search.textChanged.connect(self._ask_anew)
        self._export = button(_("Export…"), self._export_rows)
        self._export.setObjectName("rows_export")
        self._table = RowsTable()
        self._table.sort_changed.connect(self._ask_anew)
        self._table.rows_model.more_wanted.connect(self._fetch_more)
        self._reason = ShortLabel(role="muted")
        self._reason.setObjectName("rows_reason")
        self._reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._reason.setSizePolicy(self._table.sizePolicy())
        self._reason.hide()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._list)
        heading = row(spacing=6)
        heading.addWidget(FixedSpace(self._title), 5)
        heading.addWidget(FixedSpace(self._status), 2)
        heading.addLayout(row(self._search, self._export, spacing=6))
        self.setLayout(column(heading, self._table, self._reason, spacing=5, margins=(12, 7)))
        self.setFocusProxy(self._search)
        view.selection_changed.connect(self._ask_anew)

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return True

    @property
    def _query(self) -> Query | None:
        selection = self.view.selection if self.analysis.predictions.has_rows else None
        return Query(selection, self._search.text(), *self._table.sorted_by) if selection else None

    def _state(self, query: Query) -> Hashable:
        return query, query.selection.state(self.analysis)

    def draw(self, analysis: Analysis) -> None:
        table = analysis.predictions.table
        if self._finder is None or self._finder.table is not table:
            self._finder, self._listed = RowFinder(table), None
            self._table.start_afresh()
            self._search.clear()
        has_rows = analysis.predictions.has_rows
        self._reason.setText(str(NO_ROWS))
        self._reason.setVisible(not has_rows)
        for widget in (self._table, self._search, self._export):
            widget.setVisible(has_rows)

    def forget(self) -> None:
        self._finder, self._listed = None, None
        self._table.rows_model.show_rows(None, None)

    def _ask_anew(self) -> None:
        """The user asked for other rows, so the list in the making is not waited for."""
        self.session.jobs.cancel(self)
        self.refresh()

    def follow(self, analysis: Analysis) -> None:
        query = self._query
        for control in (self._search, self._export):
            control.setEnabled(query is not None)
        if query is None:
            self._title.setText(
                _("Click a cell to list its rows") if analysis.predictions.has_rows else _("Rows")
            )
            self._status.setText("")
        elif self._state(query) != self._listed:
            self._show_title(query, query.selection.size(analysis))
            self._show_wait()
            if not self._pause.isActive():
                self._list()
        elif (rows := self._table.rows_model.rows) is not None:
            self._show_title(query, rows.before_search)
            self._status.setText(rows.summary(query))
        # Rows of another cell or another reading must not stand under this title, even briefly.
        shown = self._table.rows_model.rows
        if shown is not None and not (query and shown.selection == query.selection and shown.is_of(analysis)):
            self._table.rows_model.show_rows(None, None)
            self._listed = None
            self._pause.start()

    def _show_wait(self) -> None:
        text = _("updating… {share:.0%}") if self._share else _("updating…")
        self._status.setText(text.format(share=self._share))

    def _advance(self, share: float) -> None:
        if self._waited.hasExpired(_PATIENCE_MS):
            self._share = share
            self._show_wait()

    def _run(self, channel: QObject, work: Work, done: Callable[[Any], None], state: Hashable) -> None:
        self._share = 0.0
        self._waited.start()
        self.session.jobs.run(channel, work, done, partial(self._refuse, state), self._advance)

    def _show_title(self, query: Query, size: int | None) -> None:
        name = query.selection.title(self.analysis)
        counted = ngettext("{name}: {count:,} row", "{name}: {count:,} rows", size or 0)
        self._title.setText(name if size is None else counted.format(name=name, count=size))

    def _list(self) -> None:
        query = self._query if self.session.analysis and self.isVisible() else None
        if query is None or self._finder is None or self._state(query) == self._listed:
            return
        self._pause.start()
        # A list in the making is left to finish: its first read of the file would only start again.
        if not self.session.jobs.is_running(self):
            work = partial(_first_page, self._finder, self.analysis, query)
            state = self._state(query)
            self.session.jobs.cancel(self._table.rows_model)
            self._run(self, work, partial(self._show, query, state), state)

    def _show(self, query: Query, state: Hashable, result: tuple[RowList, RowPage]) -> None:
        rows, page = result
        if (
            self.session.analysis is None
            or query != self._query
            or rows.analysis.predictions is not self.analysis.predictions
        ):
            return
        self._listed, self._share = state, 0.0
        self._table.show_rows(rows, page)
        self.refresh()

    def _refuse(self, state: Hashable, error: BaseException) -> None:
        self._listed, self._share = state, 0.0
        self._table.rows_model.show_rows(None, None)
        self._status.setText("")
        self.session.jobs.failed.emit(error)

    def _fetch_more(self) -> None:
        model = self._table.rows_model
        rows, start = model.rows, model.rowCount()

        def append(page: RowPage) -> None:
            if model.rows is rows and model.rowCount() == start:
                model.append(page)
            self.refresh()

        if rows is not None and not self.session.jobs.is_running(model):
            self._run(model, partial(rows.page, start), append, self._listed)

    def _export_rows(self) -> None:
        if self._finder and (query := self._query):
            export(self, self.view, "rows", {".csv": partial(_save, self._finder, self.analysis, query)})
