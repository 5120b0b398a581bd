"""Whether a column only restates the label, the score or the prediction. It would explain every error."""

import numpy as np

from evalgui.core.arrays import Booleans, Floats, Integers
from evalgui.core.spots.terms import Feature
from evalgui.tables.name_hints import MODEL_OUTPUT, Hint, hint_of

_SUSPECT = MODEL_OUTPUT | Hint.TRUTH | Hint.LABEL | Hint.BOOKKEEPING
_FEWEST = 10  # rows of a class that say something
# The share of variance that a column must explain: any column, and one that is named like a result.
_OF_SCORE, _OF_LABEL = (0.4, 0.03), (0.5, 0.1)
_ALL, _FEW_CHANGES = 0.98, 0.15


def _explained(codes: Integers, values: Floats) -> float:
    """The share of the variance of `values` that the levels explain, less what they would by luck."""
    sizes, values = np.bincount(codes), values - values.mean()
    total, freedom = float(values @ values), len(values) - np.count_nonzero(sizes)
    if total <= 0 or freedom < 1:
        return 0.0
    within = total - float((np.bincount(codes, values) ** 2 / np.maximum(sizes, 1)).sum())
    return 1 - (within / freedom) / (total / (len(values) - 1))


def _follows(codes: Integers, order: Integers) -> bool:
    """Whether the level seldom changes along this order. A column with one level passes."""
    by_luck = len(codes) - float((np.bincount(codes) ** 2).sum()) / len(codes)
    changes = np.count_nonzero(np.diff(codes[order]))
    return int(changes) <= max(_FEW_CHANGES * by_luck, 1 if by_luck > 3 else 0)


class Results:
    """The true classes and the scores of some rows, and with many classes the true and the predicted one."""

    def __init__(self, actual: Booleans, scores: Floats, classes: list[Integers]) -> None:
        self._actual, self._classes = actual, classes
        self._sides = [rows for rows in map(np.flatnonzero, (actual, ~actual)) if len(rows) >= _FEWEST]
        self._ranks, self._orders = [], []
        for rows in self._sides:
            _values, places, counts = np.unique(scores[rows], return_inverse=True, return_counts=True)
            self._ranks.append((counts.cumsum() - counts / 2)[places])
            # Ties are shuffled, or a sorted file would seem to follow the score.
            self._orders.append(np.lexsort((np.random.default_rng(0).random(len(rows)), places)))

    def are_restated_by(self, feature: Feature, codes: Integers) -> bool:
        if feature.has_words or not self._sides or (codes == codes[0]).all():
            return False
        is_suspect = bool(hint_of(feature.column) & _SUSPECT)
        of_label = _explained(codes, self._actual.astype(float))
        # A kind of fraud, which only the frauds have, says which of them are missed.
        is_subclass = of_label > _ALL and not feature.ordered and len(np.unique(codes)) > 2
        if of_label > _OF_LABEL[is_suspect] and not is_subclass:
            return True
        if any(_agreement(codes, classes) > _OF_LABEL[0] for classes in self._classes):
            return True
        own = [codes[rows] for rows in self._sides]
        if all(map(_follows, own, self._orders)):
            return True
        # A weak spot moves the scores of one class. Another model's scores go with those of both.
        return min(map(_explained, own, self._ranks)) > _OF_SCORE[is_suspect] and (
            is_suspect or feature.ordered > 2
        )


def _agreement(codes: Integers, classes: Integers) -> float:
    """How much better than the commonest class the levels tell the class (Goodman and Kruskal's lambda)."""
    table = np.bincount(classes.astype(np.int64) * 256 + codes, minlength=256 * (int(classes.max()) + 1))
    table = table.reshape(-1, 256)
    right, usual = table.max(axis=0).sum() - np.count_nonzero(table.any(axis=0)), table.sum(axis=1).max()
    return float((right - usual) / max(len(codes) - usual, 1))
