"""Columns of counts, weights and amounts, where every row that is used needs a valid number."""

import numpy as np

from evalgui.core.arrays import Booleans, Floats, Integers, picked
from evalgui.messages import N_, InputError, Message, quoted
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.columns import Columns
from evalgui.tables.buffers import decoded, index_array, is_number
from evalgui.tables.class_columns import spelling
from evalgui.tables.column_use import Use
from evalgui.tables.values import CellSource, to_numbers

_WIDEST_SCALE = 1e30  # beyond it, products of totals leave the range of a float
_FAULTS = {
    "missing_number": N_("Column {column} has no number in {place}; fill it in or choose another column."),
    "infinite_number": N_("{value} in column {column}, {place}, is not a finite number; correct it."),
    "negative_weight": N_(
        "{value} in column {column}, {place}, is negative; counts and weights must be zero or more."
    ),
    "fractional_count": N_(
        "{value} in column {column}, {place}, is not a whole number; use the column as weights."
    ),
}


class _CheckedNumbers:
    def __init__(
        self, columns: Columns, name: str, use: Use, rows: Integers | None, may_be_blank: bool = False
    ) -> None:
        counting = use is Use.COUNT
        self._origin = columns.origin(name, use)
        self._rows = rows
        columns.summed.add(name)
        self._cells = decoded(columns.cells(name, numeric=not counting))
        self._cell_rows = rows
        if rows is not None and not is_number(self._cells.type):
            # Whatever the rows that are left out hold must not matter.
            self._cells, self._cell_rows = self._cells.take(index_array(rows)), None
        self.values = to_numbers(self._cells, CellSource(name, self._place, use), counting=counting)
        if self._cell_rows is not None:
            self.values = picked(self.values, self._cell_rows)
        if not may_be_blank:
            self.refuse(np.isnan(self.values), "missing_number")
        self.refuse(np.isinf(self.values), "infinite_number")

    def refuse(self, faulty: Booleans, code: str) -> None:
        if faulty.any():
            position = int(faulty.argmax())
            cell = position if self._cell_rows is None else int(self._cell_rows[position])
            raise InputError(
                code,
                _FAULTS[code],
                option=self._origin.option,
                value=quoted(spelling(self._cells[cell].as_py())),
                column=quoted(self._origin.column),
                place=self._place(position),
            )

    def _place(self, position: int) -> Message:
        return self._origin.place(position if self._rows is None else int(self._rows[position]))


def amounts(columns: Columns, name: str, rows: Integers | None, use: Use = Use.COST) -> Floats:
    """A cost is needed in every row. An amount may be blank, and is then NaN."""
    return _CheckedNumbers(columns, name, use, rows, may_be_blank=use is Use.AMOUNT).values


def no_weight(column: str | None, use: Use) -> InputError:
    return InputError(
        "no_weight",
        "Column {column} gives every row a weight of zero; choose another column.",
        option=use.flag,
        column=quoted(column),
    )


def row_weights(columns: Columns, roles: Roles, rows: Integers | None) -> tuple[Floats | None, Floats | None]:
    """Return each row's count times its weight, and its count alone. Either is None if not in use."""
    weights = counts = None
    for name, use in ((roles.count, Use.COUNT), (roles.weight, Use.WEIGHT)):
        if name is None:
            continue
        numbers = _CheckedNumbers(columns, name, use, rows)
        numbers.refuse(numbers.values < 0, "negative_weight")
        if use is Use.COUNT:
            counts = numbers.values
            numbers.refuse(counts != np.floor(counts), "fractional_count")
        weights = numbers.values if weights is None else weights * numbers.values
        if not weights.any():
            raise no_weight(name, use)
        if not 1 / _WIDEST_SCALE <= weights.max() <= _WIDEST_SCALE:
            raise InputError(
                "extreme_weights",
                "The numbers in column {column} are too large or too small to work with; "
                "rescale them so that the largest is near 1.",
                option=use.flag,
                column=quoted(name),
            )
    return weights, counts
