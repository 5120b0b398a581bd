"""A list of names to tick, each with a quiet note at its right, that can be searched."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFocusEvent, QPainter
from PySide6.QtWidgets import QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem

from evalgui.gui.theme import colour
from evalgui.gui.widgets.basics import RIGHT, tip
from evalgui.gui.widgets.check_list import CheckList

_GLIMPSE = Qt.ItemDataRole.AccessibleDescriptionRole
_BOX_AND_GAP, _MARGIN = 38, 5


class _GlimpseDelegate(QStyledItemDelegate):
    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        """The glimpse takes the room that the name leaves."""
        super().paint(painter, option, index)
        metrics = option.fontMetrics
        room = option.rect.adjusted(metrics.horizontalAdvance(index.data()) + _BOX_AND_GAP, 0, -_MARGIN, 0)
        text = metrics.elidedText(index.data(_GLIMPSE), Qt.TextElideMode.ElideRight, room.width())
        painter.save()
        painter.setPen(colour("muted"))
        painter.drawText(room, RIGHT, text)
        painter.restore()


class GlimpseList(CheckList):
    picked = Signal()  # the user has changed a tick

    def __init__(self, name: str, object_name: str) -> None:
        super().__init__(name)
        self.setObjectName(object_name)
        self.setMinimumHeight(44)
        self.setMaximumHeight(self.maximumWidth())  # no limit
        self.setUniformItemSizes(True)
        self.setSpacing(1)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_GlimpseDelegate(self))
        self._items: dict[str, QListWidgetItem] = {}
        self._takes_one = False
        self.itemChanged.connect(self._note_pick)

    def set_takes_one(self, takes_one: bool) -> None:
        """Say whether a new tick takes the place of the others. Such a list has round boxes."""
        if takes_one != self._takes_one:
            self._takes_one = takes_one
            self.setStyleSheet("QListView::indicator { border-radius: 7px; }" if takes_one else "")

    def offer_glimpses(self, glimpses: Mapping[str, str], checked: Iterable[str]) -> None:
        with QSignalBlocker(self):
            self.offer(list(glimpses), checked)
            self._items = {name: self.item(index) for index, name in enumerate(glimpses)}
            for name, item in self._items.items():
                item.setData(_GLIMPSE, glimpses[name])
                item.setToolTip(tip(f"{name}\n{glimpses[name]}"))

    def set_checked(self, names: Iterable[str]) -> None:
        """Tick these names and no others. This is no pick of the user's."""
        wanted = set(names)
        with QSignalBlocker(self):
            for name in wanted.symmetric_difference(self.checked).intersection(self._items):
                state = Qt.CheckState.Checked if name in wanted else Qt.CheckState.Unchecked
                self._items[name].setCheckState(state)

    def show_only(self, text: str, without: Iterable[str] = ()) -> None:
        """Show the names that hold every word of `text`, whatever their letter case."""
        words, gone = text.casefold().split(), set(without)
        for name, item in self._items.items():
            is_hidden = name in gone or not all(word in name.casefold() for word in words)
            if is_hidden != item.isHidden():
                item.setHidden(is_hidden)

    @property
    def in_view(self) -> list[str]:
        """The names that `show_only` has left."""
        return [name for name, item in self._items.items() if not item.isHidden()]

    def focusInEvent(self, event: QFocusEvent) -> None:
        """The space bar must have a line to tick."""
        lacks_line = self.currentRow() < 0 or self.currentItem().isHidden()
        is_click = event.reason() == Qt.FocusReason.MouseFocusReason  # the list must not scroll under it
        if lacks_line and not is_click and (names := self.in_view):
            self.setCurrentItem(self._items[names[0]])
        super().focusInEvent(event)

    def _tick_run(self, lines: Iterable[int], state: Qt.CheckState) -> None:
        """A run of ticks is one pick."""
        if self._takes_one:
            super()._tick_run([self.currentRow()], Qt.CheckState.Checked)  # a round box is not unticked
            return
        with QSignalBlocker(self):
            super()._tick_run(lines, state)
        self.picked.emit()

    def _note_pick(self, item: QListWidgetItem) -> None:
        if self._takes_one and item.checkState() == Qt.CheckState.Checked:
            self.set_checked([item.text()])
        self.picked.emit()
