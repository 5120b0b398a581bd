"""The K × K matrix as shades and words."""

import math
from typing import Literal

import numpy as np

from evalgui.analysis.number_text import count_text, share_text
from evalgui.core.arrays import Floats, ratio
from evalgui.core.curves import View
from evalgui.messages import _


class Heat:
    def __init__(
        self, names: list[str], matrix: Floats, shown_as: Literal["counts", "row", "column"]
    ) -> None:
        self.names, self._matrix, self._is_counts = names, matrix, shown_as == "counts"
        self._rows, self._columns = matrix.sum(axis=1), matrix.sum(axis=0)
        self._totals = {"counts": matrix.max(), "row": self._rows[:, None], "column": self._columns}[shown_as]
        self.strength: Floats = np.nan_to_num(ratio(matrix, self._totals))

    @property
    def whole(self) -> View:
        """Every column and row. The cell at index n covers the places from n to n + 1."""
        return (0, len(self.names)), (0, len(self.names))

    def cells_in(self, view: View) -> tuple[range, range]:
        """Return the columns and the rows of which any part is in view."""
        columns, rows = (
            range(max(math.floor(low + 1e-6), 0), min(math.ceil(high - 1e-6), len(self.names)))
            for low, high in view
        )
        return columns, rows

    @property
    def values(self) -> Floats:
        return self._matrix if self._is_counts else ratio(self._matrix, self._totals)

    def text(self, actual: int, predicted: int) -> str:
        if self._is_counts:
            return count_text(self._matrix[actual, predicted])
        share = self.strength[actual, predicted]
        return "<1%" if share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"

    def describe(self, actual: int, predicted: int) -> str:
        count = float(self._matrix[actual, predicted])
        return _(
            "“{actual}” predicted as “{predicted}”: {count}\n{row} of the row, {column} of the column"
        ).format(
            actual=self.names[actual],
            predicted=self.names[predicted],
            count=count_text(count),
            row=share_text(ratio(count, float(self._rows[actual]))),
            column=share_text(ratio(count, float(self._columns[predicted]))),
        )
