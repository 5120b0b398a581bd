"""The pages of a row list that have been fetched, as a Qt model."""

from bisect import bisect_right

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QIcon

from evalgui.gui.widgets.basics import tip
from evalgui.gui.widgets.grid_model import ROOT, Index
from evalgui.tables.buffers import Column
from evalgui.tables.multiples import columns_of
from evalgui.views.rows.listing import RowList, RowPage

_LONGEST_CELL, _LONGEST_TIP, _SHORTEST_TIP = 400, 1500, 20
_MARK, _FIRST_ORDER = Qt.ItemDataRole.DecorationRole.value, Qt.ItemDataRole.InitialSortOrderRole.value
_DISPLAY, _TIP = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ToolTipRole.value


class RowsModel(QAbstractTableModel):
    more_wanted = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: RowList | None = None
        self.names: list[str] = []
        self._pages: list[RowPage] = []
        self._starts: list[int] = []  # the position in the list of each page's first row
        self._fetched = 0
        self._marks: dict[str, QIcon] = {}
        self._signs: dict[int, str] = {}  # of the marks on labels, by the table's row

    def show_signs(self, signs: dict[int, str]) -> None:
        self._signs = signs
        if self._fetched:
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, self._fetched - 1)

    def mark_sorted(self, marks: dict[str, QIcon]) -> None:
        self._marks = marks
        if self.names:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.names) - 1)

    def show_rows(self, rows: RowList | None, first: RowPage | None) -> None:
        self.beginResetModel()
        self.rows, self._pages = rows, [first] if first else []
        self._starts = [0] if first else []
        self.names = rows.names if rows is not None else []
        self._fetched = len(first.numbers) if first else 0
        self.endResetModel()

    def replace_rows(self, rows: RowList, first: RowPage) -> None:
        """Show other rows under the same columns, as a drag does. A reset would lay all out again."""
        count, is_same = len(first.numbers), first.is_like(self._pages[0])
        if count < self._fetched:
            self.beginRemoveRows(ROOT, count, self._fetched - 1)
            self._fetched = count
            self.endRemoveRows()
        self.rows, self._pages, self._starts = rows, [first], [0]
        if count > self._fetched:
            self.beginInsertRows(ROOT, self._fetched, count - 1)
            self._fetched = count
            self.endInsertRows()
        if not is_same:
            self.dataChanged.emit(self.index(0, 0), self.index(count - 1, len(self.names) - 1))

    def append(self, page: RowPage) -> None:
        self.beginInsertRows(ROOT, self._fetched, self._fetched + len(page.numbers) - 1)
        self._pages.append(page)
        self._starts.append(self._fetched)
        self._fetched += len(page.numbers)
        self.endInsertRows()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._fetched

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.names)

    def canFetchMore(self, parent: Index = ROOT) -> bool:
        return self.rows is not None and self._fetched < len(self.rows)

    def fetchMore(self, parent: Index = ROOT) -> None:
        self.more_wanted.emit()

    def _page_of(self, row: int) -> tuple[RowPage, int]:
        index = bisect_right(self._starts, row) - 1
        return self._pages[index], row - self._starts[index]

    def text(self, row: int, column: int) -> str:
        page, within = self._page_of(row)
        return page.text(within, column)

    def line(self, row: int, column: int) -> str:
        """The text as the table shows it."""
        return " ".join(self.text(row, column)[:_LONGEST_CELL].splitlines())

    def row_title(self, row: int) -> str:
        number = self.number(row)
        return f"{self._signs.get(number, '')} {number + 1}".lstrip()

    def cell(self, row: int, name: str) -> Column:
        page, within = self._page_of(row)
        return page.cells[name].slice(within, 1)

    def number(self, row: int) -> int:
        """Return the number of a listed row in the file's table, counted from 0."""
        page, within = self._page_of(row)
        return int(page.numbers[within])

    def row_of(self, number: int) -> int | None:
        """Return where the file's row `number` is listed, if it is among those fetched."""
        for start, page in zip(self._starts, self._pages, strict=True):
            if len(found := np.flatnonzero(page.numbers == number)):
                return start + int(found[0])
        return None

    def data(self, index: Index, role: int = _DISPLAY) -> str | None:
        if role == _DISPLAY:
            return self.line(index.row(), index.column())
        if role == _TIP and len(text := self.text(index.row(), index.column())) > _SHORTEST_TIP:
            return tip(text[:_LONGEST_TIP])
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if orientation == Qt.Orientation.Horizontal:
            return self._heading(self.names[section], role) if section < len(self.names) else None
        return self.row_title(section) if role == _DISPLAY and section < self._fetched else None

    def _heading(self, name: str, role: int) -> object:
        choices = self.rows.analysis.choices if role == _FIRST_ORDER and self.rows is not None else None
        if choices and name in (choices.amount, *columns_of(choices.costs.values(), [name])):
            return Qt.SortOrder.DescendingOrder.value  # the costliest rows are the ones to read
        if role == _TIP:
            return tip(name)
        return name if role == _DISPLAY else self._marks.get(name) if role == _MARK else None
