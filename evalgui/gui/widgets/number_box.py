"""A box for a typed value. The model owns the number; showing one never writes back."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from evalgui.gui.theme import font
from evalgui.messages import InputError


class NumberBox(QLineEdit):
    """`apply` gets the text on Enter or on leaving the box, and raises InputError to refuse it."""

    complained = Signal(str)  # empty once the text is accepted or taken back

    def __init__(
        self, name: str, apply: Callable[[str], object], width: int, scale: float = 1.0, **properties: Any
    ) -> None:
        super().__init__(**properties)
        self.setFixedWidth(width)
        self._apply, self._scale, self._shown = apply, scale, ""
        self.setAccessibleName(name)
        self.setFont(font(scale, bold=scale > 1))
        self.editingFinished.connect(self.finish)

    def show_text(self, text: str) -> None:
        """Text that is being typed stays, unless the value itself has changed."""
        if text != self._shown or not self.isModified():
            self._shown = text
            if text != self.text():
                self._fit(text)
                self.setText(text)
                self.setCursorPosition(0)

    def _fit(self, text: str) -> None:
        scale = self._scale if len(text) <= 11 else 1.0
        if scale != self.property("scale") and self._scale > 1:
            self.setProperty("scale", scale)
            self.setFont(font(scale, bold=scale > 1))

    def finish(self) -> None:
        # The shown text may be a shortened form, and must not replace the number that it stands for.
        if self.text() != self._shown:
            self.setModified(False)
            try:
                self._apply(self.text())
            except InputError as error:
                self.setModified(True)
                self.complained.emit(str(error))
                return
        self.complained.emit("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text() != self._shown:
            self.setText(self._shown)
            self.complained.emit("")
        else:
            super().keyPressEvent(event)
