"""The pages of a row list that have been fetched, as a Qt model."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal

from evalgui.gui.widgets.basics import tip
from evalgui.model.rows import PAGE_ROWS, Page, RowList

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_LONGEST_CELL, _LONGEST_TIP, _SHORTEST_TIP = 400, 1500, 20
_DISPLAY, _TIP = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ToolTipRole.value


class RowsModel(QAbstractTableModel):
    more_wanted = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: RowList | None = None
        self.names: list[str] = []
        self._pages: list[Page] = []
        self._fetched = 0

    def show_rows(self, rows: RowList | None, first: Page | None) -> None:
        self.beginResetModel()
        self.rows, self._pages = rows, [first] if first else []
        self.names = rows.names if rows is not None else []
        self._fetched = len(first.numbers) if first else 0
        self.endResetModel()

    def append(self, page: Page) -> None:
        self.beginInsertRows(_ROOT, self._fetched, self._fetched + len(page.numbers) - 1)
        self._pages.append(page)
        self._fetched += len(page.numbers)
        self.endInsertRows()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._fetched

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.names)

    def canFetchMore(self, parent: Index = _ROOT) -> bool:
        return self.rows is not None and self._fetched < len(self.rows)

    def fetchMore(self, parent: Index = _ROOT) -> None:
        self.more_wanted.emit()

    def text(self, row: int, column: int) -> str:
        return self._pages[row // PAGE_ROWS].text(row % PAGE_ROWS, column)

    def data(self, index: Index, role: int = _DISPLAY) -> str | None:
        if role == _DISPLAY:
            return self.text(index.row(), index.column())[:_LONGEST_CELL]
        if role == _TIP and len(text := self.text(index.row(), index.column())) > _SHORTEST_TIP:
            return tip(text[:_LONGEST_TIP])
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> str | None:
        if role != _DISPLAY:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.names[section] if section < len(self.names) else None
        if section >= self._fetched:
            return None
        return str(self._pages[section // PAGE_ROWS].numbers[section % PAGE_ROWS] + 1)
