"""The ranking of one class among many hard predictions, in memory that does not grow with the rows."""

import threading
from collections.abc import Sequence
from weakref import WeakValueDictionary

import numpy as np

from evalgui.core.arrays import Floats, Integers, Numbers
from evalgui.core.class_scores import ClassScores, sums_from
from evalgui.core.class_sorting import LabelsAndScores
from evalgui.core.ranking import Ranking

_steps: WeakValueDictionary[int, Floats] = WeakValueDictionary()


def hard_ranking(actual: Integers, predicted: Integers, index: int, weights: Floats | None) -> Ranking:
    """The same as `Ranking.build` on `actual == index`, with a score of 1 where that class is predicted."""
    rows = _Rows(actual, predicted, index)
    return Ranking(_HardScores(rows, True, weights), _HardScores(rows, False, weights))


def _step(size: int) -> Floats:
    """`size` zeros and then as many ones. The sorted scores of every class are a stretch of it."""
    step = _steps.get(size)
    if step is None:
        step = _steps[size] = np.repeat([0.0, 1.0], size)
        step.flags.writeable = False
    return step


class _Rows:
    """The arrays of one class against the rest are made only for work on single rows."""

    def __init__(self, actual: Integers, predicted: Integers, index: int) -> None:
        self.actual, self.predicted, self.index = actual, predicted, index
        self._parts: Sequence[LabelsAndScores] = ()

    def parts(self) -> Sequence[LabelsAndScores]:
        if not self._parts:
            self._parts = [(self.actual == self.index, (self.predicted == self.index).astype(float))]
        return self._parts


class _HardScores(ClassScores):
    def __init__(self, rows: _Rows, wanted: bool, weights: Floats | None) -> None:
        self._rows, self._wanted, self._weights, self._negate = rows, wanted, weights, False
        self._order, self._order_lock, self._weight_above = None, threading.Lock(), None
        members = (rows.actual == rows.index) == wanted
        flagged = members & (rows.predicted == rows.index)
        self.size, ones = int(np.count_nonzero(members)), int(np.count_nonzero(flagged))
        self._zeros, middle = self.size - ones, len(members)
        self.scores = _step(middle)[middle - self._zeros : middle + ones]
        if weights is None:
            self.total = float(self.size)
        else:
            self._flagged_weight = float(weights[flagged].sum())
            self.total = self._flagged_weight + float(weights[members & ~flagged].sum())

    @property
    def _parts(self) -> Sequence[LabelsAndScores]:  # type: ignore[override]
        return self._rows.parts()

    @property
    def is_weighted(self) -> bool:
        return self._weights is not None

    def above(self, index: Numbers) -> Numbers:
        weights = self._weights
        if weights is not None and np.isin(index, (0, self._zeros, self.size)).all():  # a threshold's cuts
            flagged = np.where(index == self.size, 0.0, self._flagged_weight)
            return np.where(index == 0, self.total, flagged)[()]
        if weights is not None and self._weight_above is None:
            order = self.order
            self._weight_above = sums_from(self.size, lambda block: weights[order[block]])
        return super().above(index)
