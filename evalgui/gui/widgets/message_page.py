"""What a tab shows in place of results: a hint, a problem, or a question with its answers."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from evalgui.gui.widgets.basics import STRETCH, Label, button, column, empty
from evalgui.gui.widgets.flow_layout import FlowLayout
from evalgui.messages import _, quoted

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


class ResultPages(QStackedWidget):
    """Shows one of the `results`, or a message in their place. `name` is the message's object name."""

    def __init__(self, name: str, *results: QWidget) -> None:
        super().__init__()
        self.message = MessagePage(name)
        for page in (self.message, *results):
            self.addWidget(page)

    def say(self, text: str, role: str = "muted", answers: Answers | None = None) -> None:
        self.message.say(text, role, answers)
        self.setCurrentWidget(self.message)


def by_column_answers(names: Iterable[str], choose: Callable[[str], object]) -> Answers:
    """Offer a button for each of these columns."""
    return {_("By {column}").format(column=quoted(name)): partial(choose, name) for name in names}
