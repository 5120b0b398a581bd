"""A list of names to tick. A click anywhere on a line ticks it, and Shift ticks a run."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QListWidget

_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class CheckList(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumHeight(70)
        self.setMaximumHeight(132)

    def offer(self, names: Sequence[str], checked: Iterable[str]) -> None:
        self.clear()
        self.addItems(names)
        ticked = set(checked)
        for index, name in enumerate(names):
            self.item(index).setCheckState(_ON if name in ticked else _OFF)
        self.setCurrentRow(next((index for index, name in enumerate(names) if name in ticked), -1))

    @property
    def checked(self) -> tuple[str, ...]:
        items = (self.item(index) for index in range(self.count()))
        return tuple(item.text() for item in items if item.checkState() == _ON)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        line = self.indexAt(event.position().toPoint()).row()
        if line < 0:
            return
        extends = event.modifiers() & Qt.KeyboardModifier.ShiftModifier and self.currentRow() >= 0
        first, last = sorted((line, self.currentRow() if extends else line))
        state = _OFF if self.item(line).checkState() == _ON else _ON
        self.setCurrentRow(line)
        self._tick_run(range(first, last + 1), state)

    def _tick_run(self, lines: Iterable[int], state: Qt.CheckState) -> None:
        for index in lines:
            if not self.isRowHidden(index):
                self.item(index).setCheckState(state)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()
