"""A confusion matrix as shades and words."""

import math
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evalgui.analysis.number_text import are_percentages, count_text, exact_rate_text, rate_text
from evalgui.core.arrays import Booleans, Floats, Numbers, ratio
from evalgui.core.curves import View
from evalgui.messages import _


class Inks(NamedTuple):
    """The colours of a matrix, each as #rrggbb."""

    ground: str
    right: str
    wrong: str


ON_WHITE = Inks("#ffffff", "#0072b2", "#d55e00")
_STEPS = 127


def cell_colours(shares: Numbers, is_right: bool | Booleans, inks: Inks = ON_WHITE) -> NDArray[np.uint8]:
    """Return each cell's red, green and blue, along a last axis."""
    step = np.ceil(np.sqrt(np.fmin(np.fmax(shares, 0), 1)) * _STEPS).astype(int)
    return _ramps(inks)[np.asarray(is_right, int), step]


def cell_colour(share: float, is_right: bool, inks: Inks) -> list[int]:
    """`cell_colours` for one share from 0 to 1, without the cost of arrays, which would slow a drag."""
    return _ramps(inks)[int(is_right), math.ceil(math.sqrt(share) * _STEPS)].tolist()


@cache
def _ramps(inks: Inks) -> NDArray[np.uint8]:
    """Give every matrix its colours: orange for wrong and blue for right, at each step of depth.

    A larger share is deeper, and an empty cell keeps the ground.
    """
    ground, right, wrong = np.array([list(bytes.fromhex(ink[1:])) for ink in inks])
    depths = np.append(0, np.linspace(0.05, 0.5, _STEPS))[:, None]
    return np.rint([ground + depths * (ink - ground) for ink in (wrong, right)]).astype(np.uint8)


class Heat:
    """Counts are shaded by their share of the row, so that the errors of a small class show too."""

    def __init__(
        self, names: list[str], matrix: Floats, shown_as: Literal["counts", "row", "column"]
    ) -> None:
        self.names, self._matrix, self._is_counts = names, matrix, shown_as == "counts"
        self._rows, self._columns = matrix.sum(axis=1), matrix.sum(axis=0)
        self._totals = self._columns if shown_as == "column" else self._rows[:, None]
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
        if share < 0.005:
            return f"<{exact_rate_text(0.01)}"
        if 0.995 <= share < 1:
            return f">{exact_rate_text(0.99)}"
        return f"{share:.0%}" if are_percentages() else f"{share:.2f}"

    def describe(self, actual: int, predicted: int) -> str:
        count = float(self._matrix[actual, predicted])
        return _(
            "“{actual}” predicted as “{predicted}”: {count}\n{row} of the row, {column} of the column"
        ).format(
            actual=self.names[actual],
            predicted=self.names[predicted],
            count=count_text(count),
            row=rate_text(ratio(count, float(self._rows[actual]))),
            column=rate_text(ratio(count, float(self._columns[predicted]))),
        )
