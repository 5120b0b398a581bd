"""The table of rows. Its model has the file's order of columns; its header puts the main ones first."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QPoint, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QGuiApplication,
    QIcon,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QHeaderView, QMenu

from evalgui.gui.exporting import view_of
from evalgui.gui.panels.filters.filter_menu import add_filter_actions
from evalgui.gui.panels.rows.column_widths import ColumnWidths
from evalgui.gui.panels.rows.rows_model import RowsModel
from evalgui.gui.theme import colour
from evalgui.gui.view_state import THRESHOLD_KEYS
from evalgui.gui.widgets.basics import LEFT, RIGHT
from evalgui.gui.widgets.grid_view import CopyingTable
from evalgui.gui.widgets.plain_cells import paint_cells, spans
from evalgui.messages import _
from evalgui.predictions.column_contents import filterable_columns
from evalgui.views.filters import of_cell
from evalgui.views.rows.bookmark import Place
from evalgui.views.rows.listing import RowList, RowPage

_STEPS = {Qt.Key.Key_Down: 1, Qt.Key.Key_J: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_K: -1}
_MARGIN, _NUMBER_MARGIN = 3, 6  # as Qt and the style sheet have them
_WHOLE_ROW = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows


def step_of(event: QKeyEvent) -> int:
    """Return 1 for a key that asks for the next row, -1 for the previous row, and otherwise 0."""
    is_plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
    return _STEPS.get(Qt.Key(event.key()), 0) if is_plain else 0


def _arrow(points_down: bool) -> QIcon:
    picture = QPixmap(64, 64)
    picture.fill(Qt.GlobalColor.transparent)
    base, tip = (22, 46) if points_down else (44, 20)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.GlobalColor.darkGray)  # clear in either theme
        painter.drawPolygon([QPoint(12, base), QPoint(52, base), QPoint(32, tip)])
    return QIcon(picture)


class _RowNumbers(QHeaderView):
    def sizeHint(self) -> QSize:
        """Its width is fixed, which spares Qt from measuring hundreds of row numbers."""
        return self.minimumSize()

    def show_anew(self) -> None:
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        model = self.model()
        if self.selectionModel().hasSelection() or not isinstance(model, RowsModel):
            super().paintEvent(event)
            return
        with QPainter(self.viewport()) as painter:
            painter.setPen(colour("muted"))
            for row, top, height in spans(self, 0, self.height()):
                painter.fillRect(0, top, self.width(), height, colour("window"))
                painter.drawText(
                    0, top, self.width() - _NUMBER_MARGIN, height, RIGHT.value, model.row_title(row)
                )


class RowsTable(CopyingTable):
    sort_asked = Signal(object, bool)  # a column's name or None, and whether descending
    reading_asked = Signal()  # of the current row
    place_changed = Signal()

    def __init__(self, name: str, object_name: str) -> None:
        super().__init__(name, objectName=object_name)
        self.place = Place()  # it can lie beyond the rows that have been fetched
        self._is_in_place = self._is_read = False
        self._widths: ColumnWidths | None = None
        self._dragged_widths: dict[int, int] = {}
        self._is_fitting = False
        numbers = _RowNumbers(Qt.Orientation.Vertical, self, sectionsClickable=True, highlightSections=True)
        numbers.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        numbers.setDefaultSectionSize(self.height_of(1))
        self.setVerticalHeader(numbers)
        self.rows_model = RowsModel(self)
        self.setModel(self.rows_model)
        # The model's own signal for new row numbers would have Qt lay the table out, and paint it twice.
        self.rows_model.dataChanged.connect(numbers.show_anew)
        self.setMinimumHeight(self.height_of(3))
        self.verticalHeader().setDefaultAlignment(RIGHT)
        header = self.horizontalHeader()
        header.setDefaultAlignment(LEFT)
        # Qt's own arrow stands against the next column's name, and points down for ascending.
        header.setSortIndicatorShown(False)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._ask_sort)
        header.sectionResized.connect(self._note_width)
        self.doubleClicked.connect(self.reading_asked)
        self.selectionModel().currentRowChanged.connect(self._note_place)
        self.verticalScrollBar().valueChanged.connect(self._note_place)

    def forget_widths(self) -> None:
        self._widths, self._dragged_widths = None, {}

    def set_read(self, is_read: bool) -> None:
        """Say whether a pane shows the current row. If it does, some row is always current."""
        self._is_read = is_read
        if is_read and self._is_in_place and self.place.current is None:
            self.go_to(self.place)

    def show_nothing(self) -> None:
        self._is_in_place = False
        self.rows_model.show_rows(None, None)
        self.place_changed.emit()

    def show_rows(self, rows: RowList, page: RowPage, place: Place) -> None:
        before, is_at_top = self.rows_model.rows, self._is_in_place and place == self.place == Place()
        if is_at_top and before and rows and before.differs_only_in_rows(rows):
            self.clearSelection()
            self.rows_model.replace_rows(rows, page)
            self.executeDelayedItemsLayout()  # or the new row numbers would be painted before their cells
            self.place_changed.emit()
            return
        self._is_in_place = False
        self.rows_model.show_rows(rows, page)
        header, metrics = self.horizontalHeader(), self.fontMetrics()
        for visual, column in enumerate(rows.columns.of(len(rows.names))):
            header.moveSection(header.visualIndex(column), visual)
            header.setSectionHidden(column, column in rows.columns.hidden)
        self.show_order(rows)
        if len(page.numbers) and (self._widths is None or self._widths.columns != rows.columns):
            self._widths = ColumnWidths(rows, page, metrics)
            self.horizontalScrollBar().setValue(0)
        predictions = rows.analysis.file_in_view.predictions
        digits = len(str(predictions.rows_in_file))
        self.verticalHeader().setFixedWidth(metrics.horizontalAdvance("0" * digits) + 28)
        self._fit()
        self.go_to(place)

    def show_order(self, rows: RowList) -> None:
        header, query = self.horizontalHeader(), rows.query
        order = Qt.SortOrder.DescendingOrder if query.descending else Qt.SortOrder.AscendingOrder
        with QSignalBlocker(self):
            header.setSortIndicator(rows.names.index(query.sort_by) if query.sort_by else -1, order)
        self.rows_model.mark_sorted({query.sort_by: _arrow(query.descending)} if query.sort_by else {})

    def append(self, page: RowPage) -> None:
        self.rows_model.append(page)
        if not self._is_in_place:
            self.go_to(self.place)

    def go_to(self, place: Place) -> None:
        """Go to the place, or as near to it as the list allows. Rows are fetched first if need be."""
        model, self.place, self._is_in_place = self.rows_model, place, False
        found = None if place.number is None else model.row_of(place.number)
        if found is not None and place.current is not None:
            place = replace(place, top=max(place.top + found - place.current, 0), current=found)
        if place.last >= model.rowCount() and model.canFetchMore():
            model.fetchMore()
        else:
            self.updateGeometries()  # or the scroll bar would have the range of the earlier list
            current = place.top if place.current is None and self._is_read else place.current
            if current is not None and model.rowCount():
                self._make_current(min(current, model.rowCount() - 1))
            elif self.currentIndex().isValid():
                self.selectionModel().clear()
            self.verticalScrollBar().setValue(place.top)
            self._is_in_place = True
            self.place = self._place_in_view()
        self.place_changed.emit()

    def step(self, rows: int) -> None:
        """Make a later or an earlier row current, or the first in view if none is."""
        listed, place = self.rows_model.rows, self.place
        if listed:
            wanted = place.top if place.current is None else place.current + rows
            wanted = min(max(wanted, 0), len(listed) - 1)
            in_view = max(self.viewport().height() // self.height_of(1), 1)
            self.go_to(Place(min(max(place.top, wanted - in_view + 1), wanted), wanted))

    def _make_current(self, row: int) -> None:
        current, sideways = self.currentIndex(), self.horizontalScrollBar().value()
        column = current.column() if current.isValid() else self.horizontalHeader().logicalIndex(0)
        self.selectionModel().setCurrentIndex(self.rows_model.index(row, column), _WHOLE_ROW)
        self.horizontalScrollBar().setValue(sideways)

    def _place_in_view(self) -> Place:
        top, row = self.verticalScrollBar().value(), self.currentIndex().row()
        return Place(top) if row < 0 else Place(top, row, self.rows_model.number(row))

    def _note_place(self) -> None:
        if self._is_in_place:
            self.place = self._place_in_view()
            self.place_changed.emit()

    def _fit(self) -> None:
        self._is_fitting = True
        widths = self._widths.fitted(self.viewport().width()) if self._widths else {}
        for column, width in (widths | self._dragged_widths).items():
            self.setColumnWidth(column, width)
        self._is_fitting = False

    def _note_width(self, column: int, _old: int, new: int) -> None:
        if not self._is_fitting and QGuiApplication.mouseButtons() and self.horizontalHeader().underMouse():
            self._dragged_widths[column] = new

    def resizeEvent(self, event: QResizeEvent) -> None:
        place, rows_before = self.place, event.oldSize().height() // self.height_of(1)
        super().resizeEvent(event)
        self._fit()
        was_in_view = place.current is not None and 0 <= place.current - place.top < rows_before
        if was_in_view and self._is_in_place and event.size().height() < event.oldSize().height():
            self.step(0)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.hasFocus() or self.selectionModel().hasSelection():
            super().paintEvent(event)
        else:
            line = self.rows_model.line
            paint_cells(self, event.rect(), lambda row, column: (line(row, column), False), _MARGIN)

    def _ask_sort(self, column: int, order: Qt.SortOrder) -> None:
        names = self.rows_model.names
        name = names[column] if 0 <= column < len(names) else None
        self.sort_asked.emit(name, order == Qt.SortOrder.DescendingOrder)

    def copied_text(self, index: QModelIndex) -> str:
        return self.rows_model.text(index.row(), index.column())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if rows := step_of(event):
            self.step(rows)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.reading_asked.emit()
        else:
            super().keyPressEvent(event)
            if event.key() in THRESHOLD_KEYS:
                event.accept()  # at the edge of the table Qt passes the key on

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not (index := self.currentIndex()).isValid():
            return
        menu, header = QMenu(self), self.horizontalHeader()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(_("Copy"), self.copy)
        menu.addAction(_("Read the whole row"), self.reading_asked.emit)
        if header.sectionsClickable():
            sort = partial(header.setSortIndicator, index.column())
            menu.addAction(_("Sort ascending"), partial(sort, Qt.SortOrder.AscendingOrder))
            menu.addAction(_("Sort descending"), partial(sort, Qt.SortOrder.DescendingOrder))
        name, rows = self.rows_model.names[index.column()], self.rows_model.rows
        if rows is not None and name in filterable_columns(rows.analysis.first_file.predictions):
            menu.addSeparator()
            add_filter_actions(menu, view_of(self).session, of_cell(name, self.copied_text(index)))
        menu.popup(event.globalPos())
