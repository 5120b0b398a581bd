"""Figures of all K classes together: the K × K confusion matrix, its summaries and the averages."""

import math
from collections.abc import Sequence

import numpy as np

from evalgui.core.arrays import (
    Booleans,
    Floats,
    Integers,
    blocks_of,
    in_parallel,
    ratio,
    stable_order,
    weights_or_ones,
)
from evalgui.core.counts import Counts
from evalgui.core.ranking import Ranking
from evalgui.progress import Progress, unwatched


def highest_scores(scores: Sequence[Floats], lower_wins: bool = False) -> tuple[Integers, Floats]:
    """Find each row's winning class and its score. Ties go to the first class."""
    winners, best = np.zeros(len(scores[0]), np.int32), scores[0].copy()
    beats, keep = (np.less, np.minimum) if lower_wins else (np.greater, np.maximum)

    def settle(block: slice) -> None:
        for index, column in enumerate(scores[1:], 1):
            np.putmask(winners[block], beats(column[block], best[block]), index)
            keep(best[block], column[block], out=best[block])

    in_parallel(settle, blocks_of(len(best)), len(best))
    return winners, best


def confusion_matrix(actual: Integers, predicted: Integers, weights: Floats | None, classes: int) -> Floats:
    """The weighted totals, with a row for each actual class and a column for each predicted one."""
    cells = np.bincount(actual.astype(np.int64) * classes + predicted, weights, classes * classes)
    return cells.astype(np.float64).reshape(classes, classes)


def class_counts(matrix: Floats) -> Counts:
    """The counts of each class against the rest. Each cell is an array with an entry for each class."""
    errors = matrix.copy()
    np.fill_diagonal(errors, 0)
    fp, support = errors.sum(axis=0), matrix.sum(axis=1)
    return Counts(matrix.diagonal(), fp, errors.sum(axis=1), np.maximum(support.sum() - support - fp, 0))


def agreement(matrix: Floats) -> dict[str, float]:
    """Accuracy, Matthews correlation and Cohen's kappa of a K × K matrix."""
    actual, predicted = matrix.sum(axis=1), matrix.sum(axis=0)
    total, right = float(actual.sum()), float(matrix.trace())
    beyond_chance = right * total - float(actual @ predicted)
    # Summed this way, a spread is exactly zero where there is one class.
    actual_spread, predicted_spread = (float(side @ (side.sum() - side)) for side in (actual, predicted))
    return {
        "accuracy": ratio(right, total),
        "mcc": float(np.clip(ratio(beyond_chance, math.sqrt(actual_spread * predicted_spread)), -1, 1)),
        "kappa": ratio(beyond_chance, float(actual @ (predicted.sum() - predicted))),
    }


def hand_till(
    actual: Integers,
    scores: Sequence[Floats],
    rankings: Sequence[Ranking],
    weights: Floats | None,
    progress: Progress = unwatched,
) -> float:
    """The mean AUC over ordered pairs of the classes that have rows (Hand and Till, 2001)."""
    support = np.bincount(actual, weights, len(scores))
    present: list[int] = np.flatnonzero(support).tolist()
    # Weighting each row by its share of its class makes classes count equally, so one AUC a class is enough.
    voice = np.nan_to_num(ratio(1.0 if weights is None else weights, support[actual]))

    def against_others(index: int) -> float:
        progress(index / len(scores))
        own, levels = rankings[index].positives, rankings[index].turn(scores[index])
        rivals = np.flatnonzero((levels >= own.scores[0]) & (actual != index))
        if own.size > 1000:  # searching in sorted order spares a cache miss a row
            rivals = rivals[stable_order(levels[rivals])]
        ends = own.scores.searchsorted(levels[rivals]), own.scores.searchsorted(levels[rivals], "right")
        beaten = 2 * own.total - own.above(ends[0]) - own.above(ends[1])
        return 1 - float((beaten * voice[rivals]).sum()) / (2 * own.total * (len(present) - 1))

    if len(present) < 2:
        return math.nan
    return math.fsum(in_parallel(against_others, present, len(actual) * len(scores))) / len(present)


def average(values: Floats, weights: Floats | None = None) -> float:
    """The mean of the defined values; NaN if there are none."""
    defined = ~np.isnan(values)
    shares = weights_or_ones(weights, len(values))
    return ratio(float((values[defined] * shares[defined]).sum()), float(shares[defined].sum()))


def exact_match(wrong: Booleans, weights: Floats | None) -> float:
    """Give the share of the rows that have no wrong label."""
    if weights is None:
        return float(ratio(len(wrong) - np.count_nonzero(wrong), len(wrong)))
    return float(ratio(weights[~wrong].sum(), weights.sum()))
