"""The analyst's reasons, which projects keep and reports print."""

from dataclasses import replace

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from evalgui.gui.session import Session
from evalgui.gui.widgets.basics import STRETCH, Label, button, column, row
from evalgui.gui.widgets.dialog import Dialog
from evalgui.messages import _


def edit_note(parent: QWidget, session: Session) -> None:
    dialog = Dialog(parent, "note_dialog", _("Note"), "projects")
    page = QPlainTextEdit(plainText=session.choices.note, tabChangesFocus=True)
    page.setObjectName("note_edit")
    page.setAccessibleName(_("Note"))
    page.moveCursor(QTextCursor.MoveOperation.End)
    hint = _("Why this threshold? The note is saved with the project and printed in reports.")
    keep, cancel = button(_("Keep the note"), dialog.accept, "primary"), button(_("Cancel"), dialog.reject)
    buttons = row(STRETCH, keep, cancel)
    dialog.setLayout(column(Label(hint, "muted", wrap=True), page, buttons, margins=(12, 12)))

    def commit() -> None:
        session.commit(replace(session.choices, note=page.toPlainText().strip()), _("Change the note"))

    dialog.accepted.connect(commit)
    dialog.resize(520, 280)
    dialog.open()
