"""A `Grid` as a Qt model. Not a QStandardItemModel, on whose deleted items PySide can crash."""

import math
import re
from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from evalgui.gui.widgets.basics import LEFT, RIGHT, tip
from evalgui.views.grid import Entry, Grid

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_DISPLAY, _TIP, _ALIGNMENT = _Role.DisplayRole.value, _Role.ToolTipRole.value, _Role.TextAlignmentRole.value
_LONGEST_WITHOUT_TIP, _LONGEST_UNBROKEN = 14, 8


def _sort_key(entry: Entry) -> tuple[float, str]:
    """Names sort with their numbers in order: class 2 before class 10."""
    if entry.value is None:
        return -math.inf, re.sub(r"\d+", lambda digits: digits[0].zfill(20), entry.text.casefold())
    return -math.inf if math.isnan(entry.value) else float(entry.value), ""


def _are_names(entries: Sequence[Entry]) -> bool:
    """Tell whether a column holds words. Intervals have no value either, but they have no letters."""
    longest = max((entry.text for entry in entries), key=len)
    return all(entry.value is None for entry in entries) and any(map(str.isalpha, longest))


class GridModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.headers: list[str] = []
        self.wraps_headers = False
        self.entries: list[Sequence[Entry]] = []
        self.order: list[int] = []  # the grid's rows as they stand on screen

    @property
    def text_columns(self) -> list[int]:
        """The columns that hold names. These may be cut short, since a tooltip shows a long name whole."""
        columns = enumerate(zip(*self.entries, strict=True))
        return [index for index, entries in columns if _are_names(entries)]

    def header_lines(self, column: int) -> list[str]:
        """Where headers wrap, a long one is broken at the space that is nearest to its middle."""
        text = self.headers[column]
        spaces = [place for place, letter in enumerate(text) if letter == " "]
        if not (self.wraps_headers and spaces and len(text) > _LONGEST_UNBROKEN):
            return [text]
        middle = min(spaces, key=lambda place: abs(2 * place - len(text)))
        return [text[:middle], text[middle + 1 :]]

    def has_shape_of(self, grid: Grid) -> bool:
        return list(grid.headers) == self.headers and len(grid.rows) == len(self.entries)

    def start_with(self, grid: Grid) -> None:
        self.beginResetModel()
        self.headers, self.entries = list(grid.headers), list(grid.rows)
        self.order = list(range(len(self.entries)))
        self.endResetModel()

    def update_row(self, row: int, entries: Sequence[Entry]) -> None:
        before, self.entries[row] = self.entries[row], entries
        changed = [column for column, entry in enumerate(entries) if entry.text != before[column].text]
        if changed:
            place = self.order.index(row)
            self.dataChanged.emit(self.index(place, changed[0]), self.index(place, changed[-1]))

    def entry(self, index: Index) -> Entry:
        return self.entries[self.order[index.row()]][index.column()]

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if not 0 <= column < len(self.headers):
            return
        wanted = sorted(
            self.order,
            key=lambda row: _sort_key(self.entries[row][column]),
            reverse=order == Qt.SortOrder.DescendingOrder,
        )
        if wanted == self.order:
            return
        # The selection follows its rows.
        self.layoutAboutToBeChanged.emit()
        places = {row: place for place, row in enumerate(wanted)}
        held = self.persistentIndexList()
        moved = [self.index(places[self.order[index.row()]], index.column()) for index in held]
        self.order = wanted
        self.changePersistentIndexList(held, moved)
        self.layoutChanged.emit()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headers)

    def data(self, index: Index, role: int = _DISPLAY) -> str | Qt.AlignmentFlag | None:
        if role == _DISPLAY:
            return self.entry(index).text
        if role == _ALIGNMENT:
            return LEFT if self.entry(index).value is None else RIGHT
        if role == _TIP and ((entry := self.entry(index)).tip or len(entry.text) > _LONGEST_WITHOUT_TIP):
            return tip(entry.tip or entry.text)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headers):
            return None
        if role == _DISPLAY:
            return "\n".join(self.header_lines(section))
        if role == _ALIGNMENT:
            return RIGHT if self.entries and self.entries[-1][section].value is not None else LEFT
        if role == _TIP and len(self.headers[section]) > _LONGEST_WITHOUT_TIP:
            return tip(self.headers[section])
        return None
