"""Table views that copy into a spreadsheet."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from evalgui.analysis.number_text import doubt_mark
from evalgui.gui.exporting import export_grid, file_word, view_of
from evalgui.gui.theme import DIGITS_AS_ZERO, font
from evalgui.gui.widgets.clipboard import copy_grid, copy_rows
from evalgui.gui.widgets.grid_model import GridModel, Index
from evalgui.gui.widgets.plain_cells import paint_cells, spans
from evalgui.gui.widgets.save_button import SaveButton
from evalgui.gui.widgets.short_names import shortened_among
from evalgui.messages import _
from evalgui.views.grid import Entry, Grid

PICKING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
_FOLLOWS_A_DRAG = 12  # larger tables are shown anew only when the data changes
_PADDING, _LEAST_PADDING, _MARGIN = 18, 14, 6
_NARROWEST_TEXT, _WIDEST = 90, 170


def fitted_widths(widths: list[int], room: int, text_columns: Sequence[int]) -> list[int]:
    """Fit the columns into `room`. To avoid a scroll bar, names may be cut short, but never numbers."""
    if sum(widths) <= room:
        return [width + (room - sum(widths)) // len(widths) for width in widths]
    tight = [width - _PADDING + _LEAST_PADDING for width in widths]
    for index in sorted(text_columns, key=widths.__getitem__, reverse=True):
        tight[index] -= max(min(sum(tight) - room, tight[index] - _NARROWEST_TEXT), 0)
    return tight if sum(tight) <= room else widths


class CopyingTable(QTableView):
    def __init__(self, name: str, **properties: Any) -> None:
        super().__init__(wordWrap=False, **properties)
        self.setAccessibleName(name)
        self.setFont(font())
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)

    def height_of(self, rows: int) -> int:
        return rows * self.verticalHeader().defaultSectionSize()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        event.accept()

    def copy(self) -> None:
        """Copy the selected cells, or else the whole table, with headers unless it is a single cell."""
        model, selection = self.model(), self.selectionModel().selection()
        ranges = [selection.at(index) for index in range(selection.count())]
        rows = sorted({row for part in ranges for row in range(part.top(), part.bottom() + 1)})
        columns = sorted({column for part in ranges for column in range(part.left(), part.right() + 1)})
        if not ranges:
            rows, columns = list(range(model.rowCount())), list(range(model.columnCount()))
        lines = [[self.copied_text(model.index(row, column)) for column in columns] for row in rows]
        shown = (str(model.headerData(column, Qt.Orientation.Horizontal)) for column in columns)
        headers = [text.replace("\n", " ") for text in shown]
        copy_rows(lines if len(rows) == len(columns) == 1 else [headers, *lines])

    def copied_text(self, index: QModelIndex) -> str:
        raise NotImplementedError


class PickingTable(CopyingTable):
    """Calls `pick` with the row that is clicked, or on which Enter or Space is pressed."""

    def __init__(self, name: str, **properties: Any) -> None:
        super().__init__(name, showGrid=False, **properties)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.clicked.connect(lambda index: self.pick(index.row()))

    def pick(self, row: int) -> None:
        raise NotImplementedError

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in PICKING_KEYS and self.currentIndex().isValid():
            self.pick(self.currentIndex().row())
        else:
            super().keyPressEvent(event)


class GridButton(SaveButton):
    """Copies or saves the grid that its owner shows, as a table or in a form of its own."""

    def __init__(self, owner: QWidget, name: str, grid: Callable[[], Grid]) -> None:
        super().__init__(owner)
        self._name, self._grid = name, grid

    def fill(self, menu: QMenu) -> None:
        grid, owner = self._grid, self.parentWidget()
        menu.addAction(_("Copy the table"), lambda: copy_grid(grid()))
        if isinstance(owner, CopyingTable):
            selected = menu.addAction(_("Copy the selected rows"), owner.copy)
            selected.setEnabled(owner.selectionModel().hasSelection())
        subject = file_word(self._name)
        menu.addAction(_("Save the table…"), lambda: export_grid(self, view_of(self), subject, grid()))


class _NameCells(QStyledItemDelegate):
    """Where cutting off its end would make a name look like another in its column, it is cut elsewhere."""

    def __init__(self, table: QTableView) -> None:
        super().__init__(table)
        self._table = table
        self._names: dict[int, set[str]] = {}

    def serve(self, names: dict[int, set[str]]) -> None:
        """Take over the columns, given by index, whose names are too long for them."""
        table, before = self._table, self._names
        self._names = {
            index: texts for index, texts in names.items() if self._is_cut(max(texts, key=len), index)
        }
        for index in before.keys() ^ self._names.keys():
            table.setItemDelegateForColumn(index, self if index in self._names else table.itemDelegate())

    def _room(self, column: int) -> int:
        return self._table.columnWidth(column) - _LEAST_PADDING

    def _is_cut(self, name: str, column: int) -> bool:
        return self._table.fontMetrics().horizontalAdvance(name) > self._room(column)

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text = self.shown(option.text, index.column())

    def shown(self, name: str, column: int) -> str:
        if (names := self._names.get(column)) is None:
            return name
        metrics, room = self._table.fontMetrics(), self._room(column)
        start = metrics.elidedText(name, Qt.TextElideMode.ElideRight, room).removesuffix("…")
        if start != name and any(other != name and other.startswith(start) for other in names):
            return shortened_among(metrics, name, names, room)
        return name


class GridView(PickingTable):
    """Shows a `Grid`. Rows are told by their place in the grid, however the view is sorted."""

    picked = Signal(int)  # clicked, or Enter pressed
    cell_picked = Signal(int, int)  # the same, with the column

    def __init__(self, name: str, sortable: bool = False, **properties: Any) -> None:
        super().__init__(name, **properties)
        self._model = GridModel(self)
        self._footer: GridView | None = None
        self._body: GridView | None = None
        self.setModel(self._model)
        self._name_cells = _NameCells(self)
        self.verticalHeader().hide()
        self.horizontalHeader().setSectionsClickable(sortable)
        self.setSortingEnabled(sortable)
        self.save_button = GridButton(self, name, lambda: self.shown_grid)

    @property
    def shown_grid(self) -> Grid:
        """The grid as it is sorted on screen, followed by the rows of the footer."""
        model = self._model
        footer = self._footer._model.entries if self._footer and self._footer.headers == self.headers else []
        return Grid(model.headers, [*(model.entries[row] for row in model.order), *footer])

    @property
    def headers(self) -> list[str]:
        return self._model.headers

    @property
    def rows_in_view(self) -> list[int]:
        rows = spans(self.verticalHeader(), 0, self.viewport().height() - 1)
        return [self._model.order[row] for row, _top, _height in rows]

    def wrap_headers(self) -> None:
        """Give long headers two lines, in a table of many short numbers."""
        self._model.wraps_headers = True
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.hasFocus():
            super().paintEvent(event)
        else:
            paint_cells(self, event.rect(), self._cell, _MARGIN)

    def _cell(self, row: int, column: int) -> tuple[str, bool]:
        entry = self._model.entries[self._model.order[row]][column]
        return self._name_cells.shown(entry.text, column), entry.value is not None

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.save_button.show_menu_at(event.globalPos())

    def pick(self, row: int) -> None:
        line, column = self._model.order[row], self.currentIndex().column()
        self.picked.emit(line)
        self.cell_picked.emit(line, column)

    def selected_rows(self) -> list[int]:
        return sorted(self._model.order[index.row()] for index in self.selectionModel().selectedRows())

    def copied_text(self, index: QModelIndex) -> str:
        entry = self._model.entry(index)
        return entry.exported + doubt_mark(entry.is_doubtful and entry.value is not None)

    def show_grid(self, grid: Grid | None) -> None:
        """Show a grid, or with None nothing. Only what differs is repainted, so it can follow a drag."""
        grid = grid or Grid([], [])
        is_new, is_large = not self._model.has_shape_of(grid), len(grid.rows) > _FOLLOWS_A_DRAG
        if is_new:
            self._model.start_with(grid)
        elif is_large:
            self._model.entries = list(grid.rows)
        else:
            for index, entries in enumerate(grid.rows):
                self.update_row(index, entries)
        if is_new or is_large or self.isSortingEnabled():
            header = self.horizontalHeader()
            if self.isSortingEnabled() and header.sortIndicatorSection() >= 0:
                self._model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
            self.fit_columns()
            self.viewport().update()

    def update_row(self, row: int, entries: Sequence[Entry]) -> None:
        before = self._model.entries[row]
        self._model.update_row(row, entries)
        if any(
            entry.text != old.text
            and entry.text.translate(DIGITS_AS_ZERO) != old.text.translate(DIGITS_AS_ZERO)
            and self._width_of(entry.text) + _LEAST_PADDING > self.columnWidth(column)
            for column, (entry, old) in enumerate(zip(entries, before, strict=True))
        ):
            (self._body or self).fit_columns()

    def _width_of(self, text: str) -> int:
        """A long name is cut short, but not a value with its interval."""
        width = self.fontMetrics().horizontalAdvance(text)
        return min(width, _WIDEST) if any(map(str.isalpha, text)) else width

    def natural_widths(self) -> list[int]:
        header_metrics, widths = self.horizontalHeader().fontMetrics(), []
        for index in range(len(self.headers)):
            longest = sorted((row[index].text for row in self._model.entries), key=len)[-3:]
            header = max(map(header_metrics.horizontalAdvance, self._model.header_lines(index)))
            of_header = 0 if self._body else min(header, _WIDEST)
            widths.append(max([of_header, *map(self._width_of, longest)]) + _PADDING)
        return widths

    def line_up_under(self, body: "GridView") -> None:
        body._footer, self._body = self, body
        self.save_button.hide()

    def fit_columns(self) -> None:
        """Give each column what it needs, and share out what is left."""
        if self._body:
            return
        views = [view for view in (self, self._footer) if view and view.headers == self.headers]
        widths = [max(column) for column in zip(*(view.natural_widths() for view in views), strict=True)]
        room = min(self.viewport().width(), self.save_button.x())
        names = self._model.text_columns
        widths = fitted_widths(widths, room, names)
        for view in views:
            for index, width in enumerate(widths):
                view.setColumnWidth(index, width)
        self._name_cells.serve({index: {row[index].text for row in self._model.entries} for index in names})

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.save_button.place(self.viewport().geometry().right() + 1)
        self.fit_columns()
