"""Rows that a sheet hides. They are judged like the others, until a filter on their mark leaves them out."""

from collections.abc import Sequence

from evalgui.core.arrays import positions_of
from evalgui.messages import Message, quoted
from evalgui.predictions.conditions import Condition
from evalgui.predictions.reading import Reading
from evalgui.tables.column_marks import HIDDEN, Mark, marks_of
from evalgui.tables.table import Table


def _missing_filters(table: Table, where: Sequence[Condition]) -> list[Condition]:
    """They keep a blank too, which is what a row has that comes from another file."""
    names = (name for name, mark in marks_of(table.head).items() if mark is Mark.VISIBILITY)
    return [Condition(name, "!=", (HIDDEN,)) for name in names if all(one.column != name for one in where)]


def note_hidden_rows(reading: Reading) -> None:
    columns, where = reading.columns, reading.roles.where
    for condition in _missing_filters(columns.table, where):
        rows = positions_of(columns.classes(condition.column).rows_of([HIDDEN]))
        if len(rows):
            message = Message(
                "hidden_rows",
                "Rows that are hidden in the sheet, by a filter or by hand, are judged too: {count:,}.",
                count=len(rows),
            )
            button = Message("only_visible_rows", "Judge only the visible rows")
            reading.note(message, button, rows=rows, counts_rows_used=True, where=(*where, condition))


def hidden_row_doubts(head: Table, where: Sequence[Condition]) -> list[Message]:
    """Warn of rows to be filtered out of a tally, whose first rows cannot say how many there are."""
    return [
        Message(
            "hidden_rows",
            "The sheet hides some rows; to tally only the visible ones, add the filter {filter}.",
            filter=quoted(condition),
        )
        for condition in _missing_filters(head, where)
    ]
