"""What the values show of how columns relate. None of it looks at how good the model is."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from evalgui.core.arrays import ROUNDING_PAST_AN_END, Booleans, Floats
from evalgui.predictions.roles.conventions import counterparts
from evalgui.tables.class_columns import Classes

_ROUNDING = 0.021  # of a sum of probabilities that were saved with two decimals
_EXACT = 1e-6
_FAILURES = 0.01  # of the rows, at most
_UNLIKELY = 1000  # to one
RELATED = 0.3  # the kappa above which two columns look like a truth and its prediction


def sum_to_one(parts: Iterable[Floats | None]) -> bool:
    """Whether each row's numbers are shares of one whole, as fractions or as percentages."""
    total: Floats | float = 0.0
    for part in parts:
        if part is None or (part < -ROUNDING_PAST_AN_END).any():
            return False
        total = total + part
    sums = np.asarray(total)[~np.isnan(total)]
    return len(sums) > 0 and any(np.mean(abs(sums / whole - 1) <= _ROUNDING) >= 0.99 for whole in (1, 100))


def _ranges(scores: Floats, flagged: Booleans, others: Booleans) -> list[tuple[float, float]]:
    present = ~np.isnan(scores)
    sides = (scores[rows & present] for rows in (flagged, others))
    return [(float(side.min()), float(side.max())) for side in sides if len(side)]


def is_cut(scores: Floats, flagged: Booleans, others: Booleans) -> bool:
    """Whether one threshold puts `flagged` on one side and `others` on the other.

    Rounding can put a score at the threshold on both sides, so the two ranges may touch.
    """
    ranges = sorted(_ranges(scores, flagged, others))
    return (
        len(ranges) < 2
        or ranges[0][1] < ranges[1][0]
        or ranges[0][0] < ranges[0][1] == ranges[1][0] < ranges[1][1]
    )


def is_beyond_chance(sizes: Sequence[int]) -> bool:
    """Whether classes of these sizes are too large to be separated exactly by accident."""
    orders = math.lgamma(sum(sizes) + 1) - sum(math.lgamma(size + 1) for size in sizes)
    return sum(size > 1 for size in sizes) > 1 and orders >= math.log(_UNLIKELY)


def certainty(scores: Floats) -> float:
    """The score that stands for being sure: 1, or 100 for percentages."""
    highest = np.fmax.reduce(scores, initial=0, where=np.isfinite(scores))
    return 100.0 if highest > 1 + ROUNDING_PAST_AN_END else 1.0


def _most(sure: float) -> float:
    return sure * (1 + ROUNDING_PAST_AN_END)


def _answered(scores: Floats) -> Booleans:
    """Mark the scores that count as evidence. A model that fails on a row may write `inf` or 0."""
    finite, zeros = np.isfinite(scores), scores == 0
    return finite & ~zeros if np.count_nonzero(zeros) <= _FAILURES * len(scores) else finite


def fits_confidence(scores: Floats, flagged: Booleans, others: Booleans) -> bool:
    """Whether a threshold on the positive class's probability explains these as confidences.

    With threshold t, flagged rows are at least t sure and the others at least 1 - t.
    """
    answered = _answered(scores)
    ranges = _ranges(scores, flagged & answered, others & answered)
    sure = certainty(scores)
    if not ranges or min(low for low, _ in ranges) <= 0 or max(high for _, high in ranges) > _most(sure):
        return False
    if sure > 1 and min(low for low, _ in ranges) < sure / 2:
        return False
    return sum(low for low, _ in ranges) / len(ranges) >= sure * (0.5 - _EXACT)


def fits_top_score(scores: Floats, class_count: int) -> bool:
    """Whether these could be the highest of `class_count` probabilities."""
    present = scores[_answered(scores)]
    sure = certainty(scores)
    least = sure * (1 / max(class_count, 2) - 0.005)
    return len(present) > 0 and bool(present.min() >= least and present.max() <= _most(sure))


def agreement(one: Classes, other: Classes) -> float:
    """Cohen's kappa between two columns of classes: 1 if they are copies, near 0 if unrelated."""
    matched = [-1 if index is None else index for index in counterparts(other.names, one.names)]
    rows = (one.codes >= 0) & (other.codes >= 0)
    if not rows.any():
        return 0.0
    first, second = one.codes[rows].astype(np.intp), other.recoded(matched)[rows]
    shares = [np.bincount(codes + 1, minlength=len(one.names) + 1) / len(codes) for codes in (first, second)]
    chance = float(shares[0] @ shares[1])
    return 1.0 if chance == 1 else (float(np.mean(first == second)) - chance) / (1 - chance)


def are_relabelled(one: Classes, other: Classes) -> bool:
    """Whether two columns sort the rows into the same classes, under whatever names."""
    if len(one.names) != len(other.names):
        return False
    renamed = np.zeros(len(one.names) + 1, np.intp)
    renamed[one.codes] = other.codes
    return bool((renamed[one.codes] == other.codes).all())


def rank_alike(one: Floats | None, other: Floats | None) -> bool:
    """Whether one rises with the other, as a probability does with its logit."""
    if one is None or other is None:
        return False
    rows = ~(np.isnan(one) | np.isnan(other))
    ordered = other[rows][np.lexsort((other[rows], one[rows]))]
    return len(np.unique(ordered)) > 2 and bool((ordered[1:] >= ordered[:-1]).all())
