"""Names for the two classes, such as Cancer for 1."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QWidget

from evalgui.analysis.class_names import ClassName
from evalgui.gui.session import Session
from evalgui.gui.widgets.basics import STRETCH, Label, button, column, form, row
from evalgui.gui.widgets.dialog import Dialog
from evalgui.messages import _


def name_classes(parent: QWidget, session: Session) -> None:
    """Ask for the names, and make them one undo step. The session must hold a task of two classes."""
    assert session.analysis is not None
    negative, positive = session.analysis.predictions.classes
    given = {one.value: one.name for one in session.choices.class_names}
    dialog = Dialog(parent, "class_names_dialog", _("Name the classes"))
    sides = (positive, "positive_name", _("Positive class")), (negative, "negative_name", _("Negative class"))
    boxes = {}
    for value, object_name, side in sides:
        box = QLineEdit(given.get(value, ""), placeholderText=value)
        box.setObjectName(object_name)
        box.setAccessibleName(side)
        boxes[value] = box
    hint = _("The names are shown in the window and in reports. Exported data keeps the file's own values.")
    apply = button(_("Apply"), dialog.accept, "primary", default=True)
    buttons = row(STRETCH, apply, button(_("Cancel"), dialog.reject))
    dialog.setLayout(
        column(Label(hint, "muted", wrap=True), form(*boxes.values()), buttons, margins=(12, 12))
    )

    def commit() -> None:
        typed = {value: box.text().strip() for value, box in boxes.items() if box.text().strip()}
        if typed != given:
            names = tuple(ClassName(value, name) for value, name in typed.items())
            session.commit(replace(session.choices, class_names=names), _("Name the classes"))

    dialog.accepted.connect(commit)
    dialog.setMinimumWidth(400)
    dialog.open()
