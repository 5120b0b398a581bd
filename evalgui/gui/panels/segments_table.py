"""The table of segments. Only the cells on screen are worked out, so thousands of rows cost nothing."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from evalgui.gui.theme import colour, font
from evalgui.gui.widgets.basics import RIGHT, tip
from evalgui.gui.widgets.tables import CopyingTable
from evalgui.messages import _
from evalgui.model.segments.figures import SMALL, Judged, meaning_of, name_of, range_text, value_entry
from evalgui.model.segments.views import SegmentsView
from evalgui.model.tables import Entry

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_NO_PARENT = QModelIndex()
_MEASURED_ROWS, _WIDEST, _PADDING = 30, 170, 6


class _Model(QAbstractTableModel):
    def __init__(self, parent: CopyingTable) -> None:
        super().__init__(parent)
        self.view: SegmentsView | None = None
        self.groups: list[Judged] = []
        self.keys: list[str] = []
        self._sorting = (-1, Qt.SortOrder.AscendingOrder)

    def show_view(self, view: SegmentsView | None) -> bool:
        """Whether the rows or the columns are other ones than before."""
        keys, old = ["name", "rows", *view.keys] if view else [], self.view
        is_new = not (
            view and old and view.segments is old.segments and keys == self.keys and view.fixed == old.fixed
        )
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

    def _arrange(self) -> None:
        column, order = self._sorting
        key = self.keys[column] if 0 <= column < len(self.keys) else None
        self.groups = self.view.sorted_by(key, order == Qt.SortOrder.DescendingOrder) if self.view else []

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.groups)

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.keys)

    def cell(self, row: int, column: int) -> tuple[Entry, str]:
        """The entry, and the smaller line beneath it."""
        group, key = self.groups[row], self.keys[column]
        if key == "name":
            return Entry(group.title, tip=f"{group.title}\n{_('Click to see this segment alone.')}"), ""
        if key == "rows":
            why = _("Too few cases of a class: its figures can differ by chance alone.") * group.is_small
            return Entry(f"{group.rows:,}", group.rows, why), _(SMALL) * group.is_small
        return value_entry(group, key), range_text(key, group.interval(key))

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole, _Role.AccessibleTextRole):
            return None
        entry, beneath = self.cell(index.row(), index.column())
        if role == _Role.ToolTipRole:
            return tip(entry.tip)
        return entry.text if role == _Role.DisplayRole else f"{entry.text} {beneath}".strip()

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if self.view is None or orientation != Qt.Orientation.Horizontal or section >= len(self.keys):
            return None
        key, fixed = self.keys[section], self.view.fixed
        if role == _Role.DisplayRole:
            return {"name": self.view.segments.column, "rows": _("Rows")}.get(key) or name_of(key, fixed)
        if role == _Role.ToolTipRole:
            return tip(meaning_of(key, fixed))
        return (RIGHT if section else _LEFT) if role == _Role.TextAlignmentRole else None


class _TwoLines(QStyledItemDelegate):
    def __init__(self, parent: CopyingTable, model: _Model) -> None:
        super().__init__(parent)
        self._model = model
        self.focused: str | None = None
        self.fonts = font(), font(bold=True), font(0.82)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        group, (entry, beneath) = (
            self._model.groups[index.row()],
            self._model.cell(index.row(), index.column()),
        )
        is_focused, state, whole = group.name == self.focused, option.state, option.rect
        if is_focused or state & QStyle.StateFlag.State_Selected:
            painter.fillRect(whole, colour("notice" if is_focused else "selected"))
        room, side = whole.adjusted(_PADDING, 1, -_PADDING, -1), RIGHT if index.column() else _LEFT
        painter.setFont(self.fonts[is_focused])
        painter.setPen(colour("muted" if group.is_small else "ink"))
        line = painter.fontMetrics().height()
        text = painter.fontMetrics().elidedText(entry.text, Qt.TextElideMode.ElideRight, room.width())
        painter.drawText(QRect(room.left(), room.top(), room.width(), line), side, text)
        painter.setFont(self.fonts[2])
        painter.setPen(colour("problem" if index.column() == 1 else "muted"))
        painter.drawText(room.adjusted(0, line - 3, 0, 0), side, beneath)


class SegmentsTable(CopyingTable):
    picked = Signal(str)  # a segment's name

    def __init__(self) -> None:
        super().__init__(_("Segments"))
        self.setObjectName("segments_table")
        self._model = _Model(self)
        self._delegate = _TwoLines(self, self._model)
        self._widths: list[int] = []
        self.setModel(self._model)
        self.setItemDelegate(self._delegate)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(round(1.8 * self.fontMetrics().height()) + 2)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.clicked.connect(self._pick)

    def show_view(self, view: SegmentsView | None) -> None:
        if self._model.show_view(view):
            self._widths = []
        widths = [self._width_of(column) for column in range(self._model.columnCount())]
        self._widths = list(map(max, widths, self._widths or widths))  # a column never narrows under the eye
        self._share_out()
        self.viewport().update()

    def show_focus(self, name: str | None) -> None:
        if name != self._delegate.focused:
            self._delegate.focused = name
            self.clearSelection()
            self.viewport().update()

    def _width_of(self, column: int) -> int:
        model, metrics = self._model, self.fontMetrics()
        rows = range(0, len(model.groups), len(model.groups) // _MEASURED_ROWS + 1)
        texts = (model.cell(row, column) for row in rows)
        widths = [
            max(1.1 * metrics.horizontalAdvance(entry.text), 0.86 * metrics.horizontalAdvance(beneath))
            for entry, beneath in texts
        ]
        title = (
            self.horizontalHeader()
            .fontMetrics()
            .horizontalAdvance(model.headerData(column, Qt.Orientation.Horizontal))
        )
        return min(round(max(title + 4, *widths)), _WIDEST) + 2 * _PADDING

    def _share_out(self) -> None:
        spare = max(self.viewport().width() - sum(self._widths), 0) // max(len(self._widths), 1)
        for column, width in enumerate(self._widths):
            self.setColumnWidth(column, width + spare)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_out()

    def _pick(self, index: QModelIndex) -> None:
        self.picked.emit(self._model.groups[index.row()].name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
            and self.currentIndex().isValid()
        ):
            self._pick(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def copied_text(self, index: QModelIndex) -> str:
        return self._model.cell(index.row(), index.column())[0].exported
