"""What a tab shows in place of results: a hint, a problem, or a question with its answers."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from evalgui.gui.widgets.basics import STRETCH, Label, button, column, empty
from evalgui.gui.widgets.flow_layout import FlowLayout

Answers = Mapping[str, Callable[[], object]]


class MessagePage(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._text = Label(wrap=True, objectName=name, alignment=Qt.AlignmentFlag.AlignCenter)
        self._answers = FlowLayout(is_centred=True)
        self.setLayout(column(STRETCH, self._text, self._answers, STRETCH, margins=(40, 0)))

    def say(self, text: str, role: str = "muted", answers: Answers | None = None) -> None:
        self._text.setText(text)
        self._text.set_role(role)
        empty(self._answers)
        for name, answer in (answers or {}).items():
            self._answers.addWidget(button(name, answer))
