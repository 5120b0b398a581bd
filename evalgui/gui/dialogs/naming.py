"""Names for the two classes, such as Cancer for 1, and for the models."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QWidget

from evalgui.analysis.choice_parts.class_names import ClassName
from evalgui.analysis.choice_parts.model_names import distinct_names
from evalgui.analysis.choices import Choices
from evalgui.gui.session import Session
from evalgui.gui.widgets.basics import STRETCH, Label, button, column, form, problem_label, row, scrolling
from evalgui.gui.widgets.dialog import Dialog
from evalgui.gui.widgets.name_boxes import name_box, typed_names
from evalgui.messages import InputError, _

_MOST_UNSCROLLED = 10


def name_classes(parent: QWidget, session: Session) -> None:
    """The session must hold a task of two classes."""
    assert session.analysis is not None
    negative, positive = session.analysis.predictions.classes
    given = {one.value: one.name for one in session.choices.class_names}
    sides = (positive, "positive_name", _("Positive class")), (negative, "negative_name", _("Negative class"))
    boxes = {value: name_box(value, given.get(value, ""), *words) for value, *words in sides}

    def named(typed: dict[str, str]) -> Choices:
        return replace(session.choices, class_names=tuple(ClassName(*pair) for pair in typed.items()))

    _ask(Dialog(parent, "class_names_dialog", _("Name the classes")), session, boxes, named)


def name_models(parent: QWidget, session: Session) -> None:
    assert session.analysis is not None
    models = session.analysis.predictions.class_models or [*session.analysis.targets]
    given = {one.model: one.name for one in session.choices.model_names}
    boxes = {
        model: name_box(model, given.get(model, ""), f"model_name_{index}", model)
        for index, model in enumerate(models)
    }

    def named(typed: dict[str, str]) -> Choices:
        return replace(session.choices, model_names=distinct_names(typed, models))

    _ask(Dialog(parent, "model_names_dialog", _("Name the models")), session, boxes, named)


def _ask(
    dialog: Dialog, session: Session, boxes: dict[str, QLineEdit], named: Callable[[dict[str, str]], Choices]
) -> None:
    """Ask for the names, and make them one undo step."""
    before, problem = typed_names(boxes), problem_label(objectName="names_problem")

    def commit() -> None:
        try:
            if (typed := typed_names(boxes)) != before:
                session.commit(named(typed), dialog.windowTitle())
        except InputError as error:
            problem.say(str(error.message))
        else:
            dialog.accept()

    hint = _("The names are shown in the window and in reports. Exported data keeps the file's own values.")
    apply = button(_("Apply"), commit, "primary", default=True)
    buttons = row(STRETCH, apply, button(_("Cancel"), dialog.reject))
    fields = form(*boxes.values())
    shown = scrolling(fields) if len(boxes) > _MOST_UNSCROLLED else fields
    dialog.setLayout(column(Label(hint, "muted", wrap=True), shown, problem, buttons, margins=(12, 12)))
    dialog.setMinimumWidth(400)
    dialog.open()
