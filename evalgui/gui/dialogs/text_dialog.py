"""Text to read: a whole row, a licence, or what went wrong."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMessageBox, QPlainTextEdit, QWidget

from evalgui.gui.widgets.basics import STRETCH, button, column, row
from evalgui.messages import _


def show_text(parent: QWidget, title: str, text: str) -> QDialog:
    dialog = QDialog(parent.window())
    dialog.setObjectName("text_dialog")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    page = QPlainTextEdit()
    page.setPlainText(text)
    page.setReadOnly(True)
    page.setAccessibleName(title)
    dialog.setLayout(column(page, row(STRETCH, button(_("Close"), dialog.accept)), margins=(12, 12)))
    dialog.resize(620, 440)
    dialog.show()
    return dialog


def show_problem(parent: QWidget, text: str) -> None:
    if any(box.isVisible() and box.text() == text for box in parent.findChildren(QMessageBox)):
        return
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setIcon(QMessageBox.Icon.Warning)
    box.setWindowTitle("evalgui")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.open()
