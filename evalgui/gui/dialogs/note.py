"""The analyst's reasons, which projects keep and reports print."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from evalgui.gui.session import Session
from evalgui.gui.widgets.basics import STRETCH, Label, button, column, row
from evalgui.messages import _


def edit_note(parent: QWidget, session: Session) -> None:
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(_("Note"))
    page = QPlainTextEdit()
    page.setObjectName("note_edit")
    page.setAccessibleName(_("Note"))
    page.setPlainText(session.choices.note)
    page.moveCursor(QTextCursor.MoveOperation.End)
    page.setTabChangesFocus(True)
    hint = Label(
        _("Why this threshold? The note is saved with the project and printed in reports."),
        "muted",
        wrap=True,
    )
    buttons = row(
        STRETCH, button(_("Keep the note"), dialog.accept, "primary"), button(_("Cancel"), dialog.reject)
    )
    dialog.setLayout(column(hint, page, buttons, margins=(12, 12)))
    dialog.accepted.connect(
        lambda: session.commit(
            replace(session.choices, note=page.toPlainText().strip()), _("Change the note")
        )
    )
    dialog.resize(520, 280)
    dialog.open()
