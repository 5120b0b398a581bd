"""Puts a column's words in order, from the lowest grade to the highest."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QListWidget, QWidget

from evalgui.gui.widgets.basics import STRETCH, Label, button, column, row
from evalgui.gui.widgets.dialog import Dialog
from evalgui.messages import _, quoted
from evalgui.predictions.grade_order import GradeOrder


def ask_order(parent: QWidget, start: GradeOrder, use: Callable[[GradeOrder], None]) -> None:
    dialog = Dialog(parent, "order_dialog", _("Order of grades"), "columns#grades")
    grades = QListWidget()
    grades.setObjectName("grade_list")
    grades.setDragDropMode(QListWidget.DragDropMode.InternalMove)
    grades.setAccessibleName(_("Order of grades"))
    grades.addItems(start.grades)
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
        use(GradeOrder(start.column, tuple(grades.item(line).text() for line in range(grades.count()))))

    hint = _("Put the lowest grade of {column} at the top, and the highest at the bottom.")
    moves = column(
        button(_("Move up"), partial(move, -1), objectName="grade_up"),
        button(_("Move down"), partial(move, 1), objectName="grade_down"),
        button(_("Not a grade"), remove, objectName="grade_remove"),
        STRETCH,
    )
    apply = button(_("Apply"), dialog.accept, "primary", default=True, objectName="order_apply")
    dialog.setLayout(
        column(
            Label(hint.format(column=quoted(start.column)), wrap=True),
            (row((grades, 1), moves), 1),
            row(STRETCH, apply, button(_("Cancel"), dialog.reject)),
            margins=(12, 12),
        )
    )
    dialog.accepted.connect(finish)
    dialog.setMinimumWidth(380)
    dialog.open()
