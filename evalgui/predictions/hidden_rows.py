"""Rows that a sheet hides. They are judged like the others, until a filter on their mark leaves them out."""

from evalgui.core.arrays import positions_of
from evalgui.messages import Message
from evalgui.predictions.conditions import Condition
from evalgui.predictions.reading import Reading
from evalgui.tables.column_marks import HIDDEN, VISIBLE, Mark


def note_hidden_rows(reading: Reading) -> None:
    columns, where = reading.columns, reading.roles.where
    for name, mark in columns.marks.items():
        if mark is not Mark.VISIBILITY or any(condition.column == name for condition in where):
            continue
        rows = positions_of(columns.classes(name).rows_of([HIDDEN]))
        if len(rows):
            message = Message(
                "hidden_rows",
                "Rows that are hidden in the sheet, by a filter or by hand, are judged too: {count:,}.",
                count=len(rows),
            )
            button = Message("only_visible_rows", "Judge only the visible rows")
            only_visible = (*where, Condition(name, "=", (VISIBLE,)))
            reading.note(message, button, rows=rows, counts_rows_used=True, where=only_visible)
