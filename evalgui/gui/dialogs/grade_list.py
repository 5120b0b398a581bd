"""Puts words in order: a column's grades, or the classes that a vector scores."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QListWidget, QWidget

from evalgui.gui.widgets.basics import STRETCH, Label, button, column, row
from evalgui.gui.widgets.dialog import Dialog
from evalgui.messages import _, quoted
from evalgui.predictions.grade_order import GradeOrder


def ask_order(parent: QWidget, start: GradeOrder, use: Callable[[GradeOrder], None]) -> None:
    dialog = Dialog(parent, "order_dialog", _("Order of grades"), "columns#grades")
    hint = _("Put the lowest grade of {column} at the top, and the highest at the bottom.")
    hint = hint.format(column=quoted(start.column))
    _ask(dialog, hint, start.grades, lambda grades: use(GradeOrder(start.column, grades)), can_remove=True)


def ask_class_order(parent: QWidget, classes: Sequence[str], use: Callable[[tuple[str, ...]], None]) -> None:
    dialog = Dialog(parent, "order_dialog", _("Order of classes"), "columns#the-order-of-class-scores")
    hint = _("Put the classes in the order of their scores, with the first at the top.")
    _ask(dialog, hint, classes, use, can_remove=False)


def _ask(
    dialog: Dialog, hint: str, words: Sequence[str], use: Callable[[tuple[str, ...]], None], can_remove: bool
) -> None:
    grades = QListWidget()
    grades.setObjectName("grade_list")
    grades.setDragDropMode(QListWidget.DragDropMode.InternalMove)
    grades.setAccessibleName(dialog.windowTitle())
    grades.addItems(words)
    grades.setCurrentRow(0)

    def move(step: int) -> None:
        line = grades.currentRow()
        if line >= 0 and 0 <= line + step < grades.count():
            grades.insertItem(line + step, grades.takeItem(line))
            grades.setCurrentRow(line + step)

    def remove() -> None:
        if grades.count() > 2:
            grades.takeItem(grades.currentRow())

    def finish() -> None:
        use(tuple(grades.item(line).text() for line in range(grades.count())))

    moves = column(
        button(_("Move up"), partial(move, -1), objectName="grade_up"),
        button(_("Move down"), partial(move, 1), objectName="grade_down"),
        *([button(_("Not a grade"), remove, objectName="grade_remove")] if can_remove else []),
        STRETCH,
    )
    apply = button(_("Apply"), dialog.accept, "primary", default=True, objectName="order_apply")
    dialog.setLayout(
        column(
            Label(hint, wrap=True),
            (row((grades, 1), moves), 1),
            row(STRETCH, apply, button(_("Cancel"), dialog.reject)),
            margins=(12, 12),
        )
    )
    dialog.accepted.connect(finish)
    dialog.setMinimumWidth(380)
    dialog.open()
