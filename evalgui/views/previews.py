"""A table's first rows, for the user to recognise its columns by."""

from evalgui.tables.cell_text import cell_text
from evalgui.tables.table import Table
from evalgui.views.grid import Entry, Grid

_ROWS, _COLUMNS, _CHARACTERS = 20, 200, 200


def preview_grid(table: Table) -> Grid:
    cells = table.preview
    head = cells.slice(0, _ROWS).select(cells.column_names[:_COLUMNS])
    columns = (
        [Entry(cell_text(value)[:_CHARACTERS]) for value in column.to_pylist()] for column in head.columns
    )
    return Grid(head.column_names, list(zip(*columns, strict=True)))
