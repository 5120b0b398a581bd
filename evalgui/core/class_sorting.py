"""Picking one class's values out of all rows, and sorting them."""

from collections.abc import Callable, Sequence

import numpy as np

from evalgui.core.arrays import Booleans, Floats, blocks_of, can_spread, in_parallel

# The true classes and the scores of some rows. A pooled (micro) ranking is made of several such pairs.
LabelsAndScores = tuple[Booleans, Floats]

_SAMPLE = 1 << 13


def class_values(parts: Sequence[LabelsAndScores], wanted: bool, negate: bool = False) -> Floats:
    """Give the values of the rows whose class is `wanted`, in the order of the rows."""
    return _fill(np.empty(_class_size(parts, wanted)), parts, wanted, negate)


def sorted_class_values(parts: Sequence[LabelsAndScores], wanted: bool, negate: bool) -> Floats:
    """Give `class_values` in ascending order. Of many rows, two cores each pick and sort about half."""
    values = np.empty(_class_size(parts, wanted))
    if not can_spread(len(values)):
        _fill(values, parts, wanted, negate).sort()
        return values
    middle = _rough_median(parts, wanted, len(values))

    def sort_half(is_low: bool) -> None:
        _fill(values, parts, wanted, negate, lambda some: (some < middle) == is_low, is_low == negate).sort()

    in_parallel(sort_half, (True, False), len(values))
    return values


def _class_size(parts: Sequence[LabelsAndScores], wanted: bool) -> int:
    positives = sum(int(np.count_nonzero(actual)) for actual, _ in parts)
    return positives if wanted else sum(len(actual) for actual, _ in parts) - positives


def _rough_median(parts: Sequence[LabelsAndScores], wanted: bool, size: int) -> float:
    """Estimate the class's median from a sample. A poor estimate only shares the work unevenly."""
    step = size // _SAMPLE | 1  # odd, since rows often come in pairs
    sample = np.concatenate([values[::step][actual[::step] == wanted] for actual, values in parts])
    return float(np.sort(sample)[len(sample) // 2]) if len(sample) else 0.0


def _fill(
    out: Floats,
    parts: Sequence[LabelsAndScores],
    wanted: bool,
    negate: bool,
    keeps: Callable[[Floats], Booleans] | None = None,
    from_end: bool = False,
) -> Floats:
    """Copy the class's values to one end of `out`, and give that stretch. Blocks need no large index."""
    filled = 0
    for actual, values in parts:
        for block in blocks_of(len(values)):
            chosen = actual[block] if wanted else ~actual[block]
            found = (chosen & keeps(values[block]) if keeps else chosen).nonzero()[0]
            start = len(out) - filled - len(found) if from_end else filled
            values[block].take(found, out=out[start : start + len(found)], mode="clip")
            filled += len(found)
    stretch = out[len(out) - filled :] if from_end else out[:filled]
    return np.negative(stretch, out=stretch) if negate else stretch
