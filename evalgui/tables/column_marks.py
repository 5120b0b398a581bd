"""What a reader knows of a column beyond its name. A mark is part of the schema, so it follows the head."""

from enum import Enum

import pyarrow as pa

_KEY = b"evalgui"

# The column that a sheet with hidden rows gets, and its values. Saved filters name them.
SHEET_ROW, VISIBLE, HIDDEN = "sheet row", "visible", "hidden"


class Mark(Enum):
    TRUTH = b"truth"  # the file declares it to be the true class
    RECORD = b"record"  # holds nested fields, and is itself neither classes nor scores
    FIELD = b"field"  # is taken from a record
    PART = b"part"  # is taken from a cell that is read whole, such as a list of scores
    VISIBILITY = b"visibility"  # says whether a sheet hides the row


def marked(field: pa.Field, mark: Mark | None) -> pa.Field:
    return field.with_metadata({_KEY: mark.value}) if mark else field


def with_marks(cells: pa.Table, marks: dict[str, Mark]) -> pa.Table:
    if not marks:
        return cells
    schema = pa.schema(marked(field, marks.get(field.name)) for field in cells.schema)
    return pa.Table.from_arrays(cells.columns, schema=schema)


def marks_of(cells: pa.Table) -> dict[str, Mark]:
    return {one.name: Mark(one.metadata[_KEY]) for one in cells.schema if _KEY in (one.metadata or ())}


def stored_names(cells: pa.Table) -> list[str]:
    """The columns that stand in the file, without those that the reader has added."""
    marks = marks_of(cells)
    return [n for n in cells.column_names if marks.get(n) not in (Mark.FIELD, Mark.PART, Mark.VISIBILITY)]
