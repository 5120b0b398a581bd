"""What every dialog starts from."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QWidget

HELP_KEY = "F1"


def outermost(widget: QWidget) -> QWidget:
    """Return the main window, even from inside a dialog."""
    parent = widget.parentWidget()
    return outermost(parent) if parent else widget


class Dialog(QDialog):
    """The dialog belongs to the window of `parent`, and is deleted when it closes.

    F1 opens the manual at `manual_page`, such as "tally" or "reports#the-rule-as-code".
    """

    def __init__(self, parent: QWidget, object_name: str, title: str, manual_page: str = "") -> None:
        super().__init__(parent.window())
        self.setObjectName(object_name)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setProperty("manual_page", manual_page)
        # A menu's keys work only in the windows that hold its action.
        commands = outermost(parent).findChildren(QAction)
        self.addActions([action for action in commands if action.shortcut() == QKeySequence(HELP_KEY)])
