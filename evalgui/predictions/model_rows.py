"""Where each model's score for a case is, in a file that has one block of rows for each model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalgui.core.arrays import Integers


@dataclass(frozen=True, eq=False)
class ModelRows:
    """A case has a row for each model. In `Predictions.rows`, the first of these stands for it."""

    first: Integers  # of each case, ascending
    by_model: Mapping[str, Integers]  # the model's own row for each case, or -1

    def own(self, model: str, first: Integers) -> Integers:
        """Give the model's rows for the cases that these rows stand for."""
        return self.by_model[model][self.first.searchsorted(first)]

    def renumbered(self, numbers: Integers) -> "ModelRows":
        by_model = {name: np.where(rows < 0, -1, numbers[rows]) for name, rows in self.by_model.items()}
        return ModelRows(numbers[self.first], by_model)

    def first_difference(self, values: NDArray[Any], first: Integers) -> tuple[int, int] | None:
        """Find two rows that are about one of these cases, and differ in a column's `values`."""
        for model in self.by_model:
            own = self.own(model, first)
            if (differs := (own >= 0) & (values[own] != values[first])).any():
                return int(first[differs.argmax()]), int(own[differs.argmax()])
        return None

    def first_of(self, row: int) -> int | None:
        """Give the row that stands for the case of any model's `row`."""
        for rows in self.by_model.values():
            if len(found := np.flatnonzero(rows == row)):
                return int(self.first[found[0]])
        return None
