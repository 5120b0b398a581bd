"""A question with a few answers, which does not block the event loop."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from evalgui.messages import _


def ask(parent: QWidget, name: str, text: str, answers: Mapping[str, Callable[[], object]]) -> None:
    """The first answer is the default. Cancel is added, and does nothing."""
    if any(box.isVisible() for box in parent.findChildren(QMessageBox, name)):
        return
    box = QMessageBox(parent)
    box.setObjectName(name)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setIcon(QMessageBox.Icon.Question)
    box.setWindowTitle("evalgui")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    for index, (caption, act) in enumerate(answers.items()):
        role = QMessageBox.ButtonRole.DestructiveRole if index else QMessageBox.ButtonRole.AcceptRole
        answer = box.addButton(caption, role)
        # Queued, so that the box has gone before the answer opens another dialog or closes the window.
        answer.clicked.connect(lambda _checked=False, act=act: QTimer.singleShot(0, parent, act))
        if not index:
            box.setDefaultButton(answer)
    box.addButton(QMessageBox.StandardButton.Cancel).setText(_("Cancel"))
    box.open()
