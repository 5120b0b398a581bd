"""Table views that copy into a spreadsheet."""

import io
import math
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import (
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QResizeEvent,
    QStandardItem,
    QStandardItemModel,
)
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from evalgui.gui.theme import font
from evalgui.gui.widgets.basics import RIGHT, tip
from evalgui.model.tables import Entry, Grid
from evalgui.report.saving import write_rows

_SORT_ROLE, _ROW_ROLE = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
_FOLLOWS_A_DRAG = 12  # larger tables are shown anew only when the data changes


def copy_rows(rows: Iterable[Sequence[str]]) -> None:
    text = io.StringIO()
    write_rows(text, rows, "excel-tab")
    QGuiApplication.clipboard().setText(text.getvalue().replace("\r\n", "\n"))


class CopyingTable(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFont(font())
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.copy() if event.matches(QKeySequence.StandardKey.Copy) else super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        event.accept()

    def copy(self) -> None:
        """The selected cells, or the whole table; with headers unless it is a single cell."""
        model, selection = self.model(), self.selectionModel().selection()
        ranges = [selection.at(index) for index in range(selection.count())]
        rows = sorted({row for part in ranges for row in range(part.top(), part.bottom() + 1)})
        columns = sorted({column for part in ranges for column in range(part.left(), part.right() + 1)})
        if not ranges:
            rows, columns = list(range(model.rowCount())), list(range(model.columnCount()))
        lines = [[self.copied_text(model.index(row, column)) for column in columns] for row in rows]
        headers = [str(model.headerData(column, Qt.Orientation.Horizontal)) for column in columns]
        copy_rows(lines if len(rows) == len(columns) == 1 else [headers, *lines])

    def copied_text(self, index: QModelIndex) -> str:
        return str(index.data())


class GridView(CopyingTable):
    """Shows a `Grid`. Rows are told by their place in the grid, however the view is sorted."""

    picked = Signal(int)  # clicked, or Enter pressed

    def __init__(self, name: str, sortable: bool = False) -> None:
        super().__init__(name)
        self._model = QStandardItemModel(self)
        self._model.setSortRole(_SORT_ROLE)
        self._items: list[list[QStandardItem]] = []
        self._entries: list[Sequence[Entry]] = []
        self._headers: list[str] = []
        self._footer: GridView | None = None
        self._is_footer = False
        self.setModel(self._model)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.horizontalHeader().setSectionsClickable(sortable)
        self.setSortingEnabled(sortable)
        self.clicked.connect(lambda index: self.picked.emit(self.grid_row(index)))

    def grid_row(self, index: QModelIndex) -> int:
        return int(index.siblingAtColumn(0).data(_ROW_ROLE))

    def selected_rows(self) -> list[int]:
        return sorted(self.grid_row(index) for index in self.selectionModel().selectedRows())

    def show_row(self, row: int) -> None:
        index = self._items[row][0].index()
        self.setCurrentIndex(index)
        self.scrollTo(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
            and self.currentIndex().isValid()
        ):
            self.picked.emit(self.grid_row(self.currentIndex()))
        else:
            super().keyPressEvent(event)

    def copied_text(self, index: QModelIndex) -> str:
        return self._entries[self.grid_row(index)][index.column()].exported

    def show_grid(self, grid: Grid) -> None:
        """Only what differs is repainted, so a table can follow a drag."""
        is_new = list(grid.headers) != self._headers or len(grid.rows) != len(self._items)
        if is_new:
            self._lay_out(grid)
        for index, entries in enumerate(grid.rows):
            self.update_row(index, entries)
        if is_new or len(grid.rows) > _FOLLOWS_A_DRAG:
            self.fit_columns()
            if self.isSortingEnabled() and self.horizontalHeader().sortIndicatorSection() >= 0:
                header = self.horizontalHeader()
                self._model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())

    def _lay_out(self, grid: Grid) -> None:
        self._model.clear()
        self._headers = list(grid.headers)
        self._model.setHorizontalHeaderLabels(self._headers)
        self._items = [[QStandardItem() for _entry in entries] for entries in grid.rows]
        self._entries = [[Entry("")] * len(entries) for entries in grid.rows]
        for index, items in enumerate(self._items):
            items[0].setData(index, _ROW_ROLE)
            self._model.appendRow(items)
        for index, entry in enumerate(grid.rows[-1] if grid.rows else ()):
            left = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
            self._model.horizontalHeaderItem(index).setTextAlignment(left if entry.value is None else RIGHT)

    def update_row(self, index: int, entries: Sequence[Entry]) -> None:
        for item, old, new in zip(self._items[index], self._entries[index], entries, strict=True):
            if (old.text, old.tip) != (new.text, new.tip):
                item.setText(new.text)
                item.setToolTip(tip(new.tip or (new.text if len(new.text) > 14 else "")))
                if new.value is None:
                    item.setData(new.text.casefold(), _SORT_ROLE)
                else:
                    item.setData(-math.inf if math.isnan(new.value) else float(new.value), _SORT_ROLE)
                    item.setTextAlignment(RIGHT)
        self._entries[index] = entries

    def natural_widths(self) -> list[int]:
        metrics = self.fontMetrics()
        columns = zip(self._headers, *([entry.text for entry in row] for row in self._entries), strict=True)
        longest = (sorted(texts, key=len)[-3:] for texts in columns)
        return [min(max(map(metrics.horizontalAdvance, texts)), 170) + 18 for texts in longest]

    def line_up_under(self, body: "GridView") -> None:
        body._footer, self._is_footer = self, True

    def fit_columns(self) -> None:
        """Give each column what it needs, and share out what is left."""
        if self._is_footer:
            return
        views = [view for view in (self, self._footer) if view and view._headers == self._headers]
        widths = [max(column) for column in zip(*(view.natural_widths() for view in views), strict=True)]
        spare = max(self.viewport().width() - sum(widths), 0) // max(len(widths), 1)
        for view in views:
            for index, width in enumerate(widths):
                view.setColumnWidth(index, width + spare)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()
