"""Questions and problems, in boxes that do not block the event loop."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from evalgui.messages import _


def _message_box(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(parent, icon=icon, textFormat=Qt.TextFormat.PlainText, text=text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle("evalgui")
    return box


def show_problem(parent: QWidget, text: str) -> None:
    if not any(box.isVisible() and box.text() == text for box in parent.findChildren(QMessageBox)):
        _message_box(parent, QMessageBox.Icon.Warning, text).open()


def ask(parent: QWidget, name: str, text: str, answers: Mapping[str, Callable[[], object]]) -> None:
    """The first answer is the default. Cancel is added, and does nothing."""
    if any(box.isVisible() for box in parent.findChildren(QMessageBox, name)):
        return
    box = _message_box(parent, QMessageBox.Icon.Question, text)
    box.setObjectName(name)
    for index, (caption, act) in enumerate(answers.items()):
        role = QMessageBox.ButtonRole.DestructiveRole if index else QMessageBox.ButtonRole.AcceptRole
        answer = box.addButton(caption, role)
        # Queued, so that the box has gone before the answer opens another dialog or closes the window.
        answer.clicked.connect(lambda _checked=False, act=act: QTimer.singleShot(0, parent, act))
        if not index:
            box.setDefaultButton(answer)
    box.addButton(QMessageBox.StandardButton.Cancel).setText(_("Cancel"))
    box.open()
