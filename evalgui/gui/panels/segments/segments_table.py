"""The table of segments. Only the cells on screen are worked out, so thousands of rows cost nothing."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QMenu, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from evalgui.analysis.segments.judged_subset import JudgedSubset
from evalgui.gui.exporting import view_of
from evalgui.gui.panels.filters.filter_menu import add_filter_actions
from evalgui.gui.theme import colour, font
from evalgui.gui.widgets.basics import RIGHT, tip
from evalgui.gui.widgets.grid_model import ROOT, Index
from evalgui.gui.widgets.grid_view import PickingTable, fitted_widths
from evalgui.messages import _
from evalgui.views.filters import of_segment
from evalgui.views.grid import Entry, count_entry, value_entry
from evalgui.views.segments.segment_figures import (
    figure_meaning,
    figure_name,
    left_out_name,
    minor_keys,
    size_note,
)
from evalgui.views.segments.segment_views import SegmentsView

_Role = Qt.ItemDataRole
_MEASURED_ROWS, _WIDEST, _PADDING = 30, 170, 6


class _SegmentsModel(QAbstractTableModel):
    def __init__(self, parent: PickingTable) -> None:
        super().__init__(parent)
        self.view: SegmentsView | None = None
        self.groups: list[JudgedSubset] = []
        self.keys: list[str] = []
        self.search = ""
        self.focused: str | None = None
        self._sorting = (-1, Qt.SortOrder.AscendingOrder)

    def show_view(self, view: SegmentsView | None) -> bool:
        """Show `view`, and return whether it has other rows or columns than the one before."""
        counts = ["rows", "left_out"] if view and any(one.left_out for one in view.groups) else ["rows"]
        keys, old = ["name", *counts, *view.keys] if view else [], self.view
        is_same = view and old and view.segments is old.segments and view.fixed == old.fixed
        is_new = not is_same or keys != self.keys
        if is_new:
            self.beginResetModel()
        self.view, self.keys = view, keys
        self._arrange()
        if is_new:
            self.endResetModel()
        return is_new

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self._sorting = column, order
        self._arrange()
        self.endResetModel()

    def narrow(self, search: str) -> None:
        self.search = search
        self.sort(*self._sorting)

    def _arrange(self) -> None:
        column, order = self._sorting
        key = self.keys[column] if 0 < column < len(self.keys) else None
        is_descending = order == Qt.SortOrder.DescendingOrder
        self.groups = self.view.listed(key, is_descending, self.search) if self.view else []

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.groups)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.keys)

    def cell(self, row: int, column: int) -> tuple[Entry, str]:
        """Return the entry, and the smaller line beneath it."""
        group, key = self.groups[row], self.keys[column]
        if key == "name":
            return Entry(group.title), ""
        if key == "rows":
            why = _("Too few cases of a class: its figures can differ just by chance.")
            return count_entry(group.rows)._replace(
                tip=why if group.is_small and group.rows else ""
            ), size_note(group)
        if key == "left_out":
            return count_entry(group.left_out)._replace(
                tip=_("Click to list these rows.") if group.left_out else ""
            ), ""
        estimate = group.estimate(key)
        return value_entry(estimate), estimate.interval_text

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole, _Role.AccessibleTextRole):
            return None
        entry, beneath = self.cell(index.row(), index.column())
        if role == _Role.ToolTipRole:
            return tip(entry.tip)
        return entry.text if role == _Role.DisplayRole else f"{entry.text} {beneath}".strip()

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return self._name_data(self.groups[section], role) if section < len(self.groups) else None
        if self.view is None or section >= len(self.keys):
            return None
        key, fixed = self.keys[section], self.view.fixed
        titles = {"name": self.view.segments.title, "rows": _("Rows")}
        titles["left_out"] = left_out_name(self.view.groups)
        if role == _Role.DisplayRole:
            return titles.get(key) or figure_name(key, fixed)
        if role == _Role.ToolTipRole:
            return None if key in titles else tip(figure_meaning(key, fixed))
        return RIGHT if role == _Role.TextAlignmentRole else None

    def _name_data(self, group: JudgedSubset, role: int) -> Any:
        if role == _Role.DisplayRole:
            return group.title
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop
        if role == _Role.ToolTipRole:
            return tip(f"{group.title}\n{_('Click to see only this segment.')}")
        return font(bold=True) if role == _Role.FontRole and group.name == self.focused else None


class _TwoLineCells(QStyledItemDelegate):
    def __init__(self, parent: PickingTable, model: _SegmentsModel) -> None:
        super().__init__(parent)
        self._model = model
        self._fonts = font(), font(0.82)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        group = self._model.groups[index.row()]
        entry, beneath = self._model.cell(index.row(), index.column())
        is_focused, state, whole = group.name == self._model.focused, option.state, option.rect
        if is_focused or state & QStyle.StateFlag.State_Selected:
            painter.fillRect(whole, colour("notice" if is_focused else "selected"))
        room = whole.adjusted(0, 1, -_PADDING, -1)
        painter.setFont(self._fonts[0])
        key = self._model.keys[index.column()]
        if key == "left_out" and group.left_out:
            painter.setPen(colour("accent"))
        else:
            painter.setPen(colour("muted" if group.is_small_for(key) else "ink"))
        line = painter.fontMetrics().height()
        text = painter.fontMetrics().elidedText(entry.text, Qt.TextElideMode.ElideRight, room.width())
        painter.drawText(QRect(room.left(), room.top(), room.width(), line), RIGHT, text)
        if state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(whole.adjusted(0, whole.height() - 1, 0, 0), colour("accent"))
        painter.setFont(self._fonts[1])
        painter.setPen(colour("problem" if key == "rows" and group.is_small else "muted"))
        painter.drawText(room.adjusted(0, line - 3, 0, 0), RIGHT, beneath)


class SegmentsTable(PickingTable):
    picked = Signal(str)  # a segment's name
    left_out_picked = Signal(str)
    columns_fitted = Signal()

    def __init__(self) -> None:
        super().__init__(_("Segments"), objectName="segments_table", cornerButtonEnabled=False)
        self._model = _SegmentsModel(self)
        self._delegate = _TwoLineCells(self, self._model)
        self._widths: list[int] = []
        self.shows_all = False
        self.without_room: list[str] = []  # the figures that are hidden, unless it shows all
        self.setModel(self._model)
        self.setItemDelegate(self._delegate)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().sectionClicked.connect(self._pick_segment)
        self.verticalHeader().setDefaultSectionSize(round(1.8 * self.fontMetrics().height()) + 2)
        self.horizontalHeader().setStyleSheet("QHeaderView::section { padding-left: 0; }")  # saves room
        self.setSortingEnabled(True)
        self.horizontalHeader().setSortIndicatorClearable(True)
        self.verticalHeader().setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.verticalHeader().customContextMenuRequested.connect(self._offer_filters_at_name)

    def show_view(self, view: SegmentsView | None) -> None:
        if self._model.show_view(view):
            self._widths = []
        widths = [self._width_of(column) for column in range(self._model.columnCount())]
        self._widths = list(map(max, widths, self._widths or widths))  # a column never narrows under the eye
        if view:
            # Names are copied from the first column, but shown in the row header, which stays in view.
            self.setColumnHidden(0, True)
        self._fit_columns()
        self._repaint()

    def _fit_columns(self) -> None:
        if not (self._widths and (view := self._model.view)):
            return
        bar = self.verticalScrollBar()
        room = self.contentsRect().width() - (bar.width() if bar.isVisible() else 0)
        widths = dict(zip(self._model.keys, self._widths, strict=True))
        widths["name"] += 2 * _PADDING
        needed, self.without_room = sum(widths.values()), []
        for key in minor_keys(view.keys):
            if needed > room and key not in view.limits:
                needed -= widths[key]
                self.without_room.append(key)
        shown = [key for key in widths if self.shows_all or key not in self.without_room]
        fitted = dict(zip(shown, fitted_widths([widths[key] for key in shown], room, [0]), strict=True))
        self.verticalHeader().setFixedWidth(fitted["name"])
        for column, key in enumerate(self._model.keys[1:], 1):
            self.setColumnHidden(column, key not in fitted)
            if key in fitted:
                self.setColumnWidth(column, fitted[key])
        self.columns_fitted.emit()

    def switch_figures(self) -> None:
        self.shows_all = not self.shows_all
        self._fit_columns()

    def search(self, text: str) -> None:
        self._model.narrow(text)
        self.show_view(self._model.view)

    def _repaint(self) -> None:
        self.viewport().update()
        self.verticalHeader().viewport().update()

    def show_focus(self, name: str | None) -> None:
        if name != self._model.focused:
            self._model.focused = name
            self.clearSelection()
            self._repaint()

    def _width_of(self, column: int) -> int:
        model, metrics = self._model, self.fontMetrics()
        rows = range(0, len(model.groups), len(model.groups) // _MEASURED_ROWS + 1)
        texts = (model.cell(row, column) for row in rows)
        widths = [
            max(1.1 * metrics.horizontalAdvance(entry.text), 0.86 * metrics.horizontalAdvance(beneath))
            for entry, beneath in texts
        ]
        name = model.headerData(column, Qt.Orientation.Horizontal)
        title = self.horizontalHeader().fontMetrics().horizontalAdvance(name)
        return min(round(max([title + 2, *widths])), _WIDEST) + 2 * _PADDING

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def pick(self, row: int) -> None:
        group = self._model.groups[row]
        if group.left_out and self._model.keys[self.currentIndex().column()] == "left_out":
            self.left_out_picked.emit(group.name)
        else:
            self._pick_segment(row)

    def _pick_segment(self, row: int) -> None:
        self.picked.emit(self._model.groups[row].name)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        is_by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        self._offer_filters(
            self.currentIndex().row() if is_by_key else self.rowAt(event.y()), event.globalPos()
        )

    def _offer_filters_at_name(self, place: QPoint) -> None:
        self._offer_filters(self.rowAt(place.y()), self.verticalHeader().mapToGlobal(place))

    def _offer_filters(self, row: int, place: QPoint) -> None:
        if (view := self._model.view) and row >= 0:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            add_filter_actions(
                menu, view_of(self).session, of_segment(view.segments, self._model.groups[row].name)
            )
            menu.popup(place)

    def copied_text(self, index: QModelIndex) -> str:
        return self._model.cell(index.row(), index.column())[0].exported
