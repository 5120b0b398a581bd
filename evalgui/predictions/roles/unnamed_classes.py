"""Class scores whose names match no class, such as `manatee` and `other` beside a truth of 0 and 1."""

from collections.abc import Iterator, Sequence

import numpy as np

from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import evidence
from evalgui.predictions.roles.class_order import positions_shown
from evalgui.predictions.roles.predicted_column import predicted_candidates
from evalgui.tables.column_use import Use

_FAR_FROM_ONE = 0.1  # separate outputs for the classes add up only roughly


def runs_of_shares(reading: Reading, names: Sequence[str], size: int) -> Iterator[list[str]]:
    """Yield each `size` neighbouring columns of probabilities whose first rows add up to about one."""
    sketches = {name: reading.columns.sketch(name) for name in names}
    units = {name: head.numbers for name, head in sketches.items() if head.is_unit and head.is_fractional}
    ordered = list(units)
    for start in range(len(ordered) - size + 1) if size > 1 else ():
        run = ordered[start : start + size]
        sums = np.sum([numbers for name in run if (numbers := units[name]) is not None], axis=0)
        gaps = abs(sums[~np.isnan(sums)] - 1)
        if len(gaps) and np.median(gaps) <= _FAR_FROM_ONE:
            yield run


def classes_by_prediction(reading: Reading, names: Sequence[str], known: Sequence[str]) -> tuple[str, ...]:
    """Return each column's class, if the prediction follows which column is the highest."""
    columns = reading.columns
    if len(names) != len(known) or not any(runs_of_shares(reading, names, len(names))):
        return ()
    for source in predicted_candidates(reading, known)[:1]:
        predicted = columns.sketch(source).classes
        scores = [numbers for name in names if (numbers := columns.sketch(name).numbers) is not None]
        if predicted and len(predicted.names) < len(known):  # the rows may be sorted
            predicted, scores = columns.classes(source, Use.PREDICTED), list(map(columns.numbers, names))
        if predicted and evidence.is_beyond_chance(predicted.counts):
            at = positions_shown(scores, predicted, known)
            if set(at.values()) == set(known):
                return tuple(at[position] for position in range(len(names)))
    return ()
