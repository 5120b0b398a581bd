"""Text to read: a whole row, or notes that do not fit in the window."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from evalgui.gui.widgets.basics import STRETCH, button, column, row
from evalgui.gui.widgets.dialog import Dialog
from evalgui.messages import _


def show_text(parent: QWidget, title: str, text: str) -> None:
    dialog = Dialog(parent, "text_dialog", title)
    page = QPlainTextEdit(plainText=text, readOnly=True)
    page.setAccessibleName(title)
    dialog.setLayout(column(page, row(STRETCH, button(_("Close"), dialog.accept)), margins=(12, 12)))
    dialog.resize(620, 440)
    dialog.show()
