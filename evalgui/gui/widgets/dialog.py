"""What every dialog starts from."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget


class Dialog(QDialog):
    """The dialog belongs to the window of `parent`, and is deleted when it closes."""

    def __init__(self, parent: QWidget, object_name: str, title: str) -> None:
        super().__init__(parent.window())
        self.setObjectName(object_name)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
