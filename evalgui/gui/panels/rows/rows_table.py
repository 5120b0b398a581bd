"""The table of rows: sorted by its headers, with long text opened by a double click."""

import re
from functools import partial

from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QIcon, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QMenu

from evalgui.gui.dialogs.text_dialog import show_text
from evalgui.gui.panels.rows.rows_model import RowsModel
from evalgui.gui.widgets.basics import LEFT, RIGHT
from evalgui.gui.widgets.grid_view import CopyingTable
from evalgui.messages import _
from evalgui.views.rows.listing import RowList, RowPage

_MEASURED_ROWS, _MEASURED_COLUMNS, _WIDEST = 12, 60, 520
_LONG_DECIMAL = re.compile(r"-?\d\.\d{7,}")


def _measured(text: str) -> str:
    """A long decimal leaves room for an exponent in other rows: cut off, 1.9e-05 would read as 1.9."""
    return f"{text}e-00" if _LONG_DECIMAL.fullmatch(text) else text[:200]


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


class RowsTable(CopyingTable):
    sort_changed = Signal()

    def __init__(self) -> None:
        super().__init__(_("Rows"), objectName="rows_table")
        self.rows_model = RowsModel(self)
        self.setModel(self.rows_model)
        self.setMinimumHeight(self.height_of(3))
        self.verticalHeader().setDefaultAlignment(RIGHT)
        header = self.horizontalHeader()
        header.setDefaultAlignment(LEFT)
        # Qt's own arrow stands against the next column's name, and points down for ascending.
        header.setSortIndicatorShown(False)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._sort)
        header.sectionResized.connect(self._note_width)
        self.activated.connect(self._read_whole)
        self.sorted_by: tuple[str | None, bool] = (None, False)
        self._widths: list[int] = []
        self._is_fitting = False

    def start_afresh(self) -> None:
        self.rows_model.show_rows(None, None)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._widths = []

    def show_rows(self, rows: RowList, page: RowPage) -> None:
        self.rows_model.show_rows(rows, page)
        metrics = self.fontMetrics()
        if not self._widths and len(page.numbers):
            shown = range(min(len(page.numbers), _MEASURED_ROWS))
            for column, name in enumerate(rows.names[:_MEASURED_COLUMNS]):
                texts = [f"{name}   ", *(_measured(page.text(row, column)) for row in shown)]
                self._widths.append(min(max(map(metrics.horizontalAdvance, texts)) + 22, _WIDEST))
        # A fixed width spares Qt from measuring a thousand row numbers.
        digits = len(str(rows.analysis.predictions.size + len(rows.analysis.predictions.skipped)))
        self.verticalHeader().setFixedWidth(metrics.horizontalAdvance("0" * digits) + 18)
        self._fit()

    def _fit(self) -> None:
        self._is_fitting = True
        self.spread_columns(self._widths)
        self._is_fitting = False

    def _note_width(self, column: int, _old: int, _new: int) -> None:
        if not self._is_fitting and QGuiApplication.mouseButtons() and column < len(self._widths):
            self._widths = [self.columnWidth(index) for index in range(len(self._widths))]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        names = self.rows_model.names
        name = names[column] if 0 <= column < len(names) else None
        descending = order == Qt.SortOrder.DescendingOrder
        self.sorted_by = name, descending
        self.rows_model.mark_sorted({name: _arrow(descending)} if name else {})
        self.sort_changed.emit()

    def copied_text(self, index: QModelIndex) -> str:
        return self.rows_model.text(index.row(), index.column())

    def _read_whole(self, index: QModelIndex) -> None:
        model = self.rows_model
        fields = (f"{name}\n{model.text(index.row(), column)}" for column, name in enumerate(model.names))
        number = model.headerData(index.row(), Qt.Orientation.Vertical)
        show_text(self, _("Row {number}").format(number=number), "\n\n".join(fields))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not (index := self.currentIndex()).isValid():
            return
        menu, sort = QMenu(self), partial(self.horizontalHeader().setSortIndicator, index.column())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(_("Copy"), self.copy)
        menu.addAction(_("Read the whole row"), lambda: self._read_whole(self.currentIndex()))
        menu.addAction(_("Sort ascending"), partial(sort, Qt.SortOrder.AscendingOrder))
        menu.addAction(_("Sort descending"), partial(sort, Qt.SortOrder.DescendingOrder))
        menu.popup(event.globalPos())
