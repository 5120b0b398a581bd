"""A column's values to tick, each with its number of rows, under a search box."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLineEdit, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from evalgui.gui.theme import colour
from evalgui.gui.widgets.basics import RIGHT, column, tip
from evalgui.gui.widgets.check_list import CheckList
from evalgui.gui.widgets.grid_model import Index
from evalgui.messages import _
from evalgui.predictions.conditions import BLANK
from evalgui.tables.values import class_key

_VALUE, _ROWS = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_HEIGHT, _GAP = 170, 6


class _WithCounts(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rows, left = index.data(_ROWS), QStyleOptionViewItem(option)
        left.rect = option.rect.adjusted(0, 0, -option.fontMetrics.horizontalAdvance(rows) - 2 * _GAP, 0)
        super().paint(painter, left, index)
        painter.setPen(colour("muted"))
        painter.drawText(option.rect.adjusted(0, 0, -_GAP, 0), RIGHT, rows)


class ValueList(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._takes_any = False  # whether what is typed is a value, since there are too many to list
        self._search = QLineEdit(clearButtonEnabled=True)
        self._search.setObjectName("filter_search")
        self._search.setAccessibleName(_("Search"))
        self._search.textChanged.connect(self._narrow)
        self._list = CheckList(_("Values"))
        self._list.setObjectName("filter_values")
        self._list.setFixedHeight(_HEIGHT)
        self._list.setUniformItemSizes(True)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setItemDelegate(_WithCounts(self._list))
        self.setLayout(column(self._search, self._list))

    def offer(self, rows_of: dict[str, int] | None, ticked: Sequence[str]) -> None:
        """List the values, and before them any `ticked` ones that are not among them."""
        self._takes_any = rows_of is None
        self._search.clear()
        self._search.setPlaceholderText(
            _("Too many values to list; type one") if self._takes_any else _("Search")
        )
        listed = [BLANK] if rows_of is None else list(rows_of)
        keys, ticked_keys = set(map(class_key, listed)), set(map(class_key, ticked))
        self._list.clear()
        for value in [*(value for value in ticked if class_key(value) not in keys), *listed]:
            item = QListWidgetItem(" ".join(value.splitlines()) or _("(missing)"), self._list)
            item.setData(_VALUE, value)
            item.setData(_ROWS, f"{rows_of[value]:,}" if rows_of and value in rows_of else "")
            item.setToolTip(tip(value))
            item.setCheckState(_ON if class_key(value) in ticked_keys else _OFF)

    @property
    def _items(self) -> list[QListWidgetItem]:
        return [self._list.item(index) for index in range(self._list.count())]

    @property
    def ticked(self) -> tuple[str, ...]:
        values = [item.data(_VALUE) for item in self._items if item.checkState() == _ON]
        typed = self._search.text().strip()
        return tuple(dict.fromkeys([*values, typed] if typed and self._takes_any else values))

    def _narrow(self, search: str) -> None:
        for item in [] if self._takes_any else self._items:
            item.setHidden(search.strip().casefold() not in item.text().casefold())
