"""How well probabilities match what happened: their losses, and bins of predicted against observed.

Every function takes a ranking whose scores lie in [0, 1]. Where lower is positive, a score is read as
the probability of the negative class, so that the positive one's is 1 minus it.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import Floats, Numbers, blocks_of
from evalgui.core.class_scores import ClassScores
from evalgui.core.ranking import Cut, Ranking
from evalgui.progress import Progress, unwatched

BIN_COUNT = 10


def probability(ranking: Ranking, level: Numbers) -> Numbers:
    """Give the probability of the positive class at a level."""
    return level + float(ranking.lower_is_positive)


def level_of_fraction(ranking: Ranking, numerator: Numbers, denominator: int) -> Numbers:
    """The level of a round probability. One division lands on the very float that a file's 0.3 is."""
    return (numerator - denominator * ranking.lower_is_positive) / denominator


def uncertain_span(ranking: Ranking, rows: ClassScores) -> tuple[int, int]:
    """The start and stop of a class's rows whose probability is neither 0 nor 1."""
    never, always = (level_of_fraction(ranking, end, 1) for end in (0, 1))
    return int(rows.scores.searchsorted(never, "right")), int(rows.scores.searchsorted(always))


class ScoreBatch(NamedTuple):
    start: int
    scores: Floats  # in the file's units
    weights: Floats | None

    def total(self, values: Floats) -> float:
        return float((values if self.weights is None else values * self.weights).sum())


def batches(rows: ClassScores, start: int, stop: int, progress: Progress = unwatched) -> Iterator[ScoreBatch]:
    """A class's sorted rows in pieces that fit the processor's cache."""
    for block in blocks_of(stop - start, progress=progress):
        span = slice(start + block.start, start + block.stop)
        weights = rows.weights_in(span) if rows.is_weighted else None
        yield ScoreBatch(span.start, np.abs(rows.scores[span], dtype=float), weights)


def class_progress(ranking: Ranking, side: int, progress: Progress) -> Progress:
    """The progress of a pass over one class, as part of a pass over both."""
    done, size = side * ranking.positives.size, ranking.classes[side].size
    return lambda share: progress((done + share * size) / ranking.size)


class Certainties(NamedTuple):
    """The weight of the rows with a probability of exactly 0 or 1, in the file's own mix."""

    right: float
    wrong: float


def _certain_ends(ranking: Ranking, side: int) -> Certainties:
    rows = ranking.classes[side]
    start, stop = uncertain_span(ranking, rows)
    never, always = float(rows.total - rows.above(start)), float(rows.above(stop))
    return Certainties(never, always) if side else Certainties(always, never)


def certainties(ranking: Ranking) -> Certainties:
    return Certainties(*map(sum, zip(_certain_ends(ranking, 0), _certain_ends(ranking, 1), strict=True)))


class Losses(NamedTuple):
    brier: float
    log_loss: float  # infinite where a certainty was wrong: nothing is clipped


def losses(ranking: Ranking, progress: Progress = unwatched) -> Losses:
    squares = logs = 0.0
    for side, (rows, scale) in enumerate(zip(ranking.classes, ranking.scale, strict=True)):
        if wrong := _certain_ends(ranking, side).wrong:
            squares, logs = squares + scale * wrong, math.inf
        scores_own_class = bool(side) == ranking.lower_is_positive
        for batch in batches(rows, *uncertain_span(ranking, rows), class_progress(ranking, side, progress)):
            rest = 1 - batch.scores
            hit, miss = (batch.scores, rest) if scores_own_class else (rest, batch.scores)
            squares += scale * batch.total(miss * miss)
            logs -= scale * batch.total(np.log(hit))
    return Losses(squares / ranking.total, logs / ranking.total)


def base_rate_losses(prevalence: float) -> Losses:
    """Give the losses of a model that gives every row the share of positives."""
    entropy = -sum(share * math.log(share) for share in (prevalence, 1 - prevalence) if share > 0)
    return Losses(prevalence * (1 - prevalence), entropy + 0.0)


@dataclass(frozen=True)
class Bin:
    """The rows with a level above `low`, up to and including `high`. The first bin's `low` is -inf."""

    low: float
    high: float
    start: Cut
    stop: Cut
    positives: float
    negatives: float
    predicted: float  # the mean probability

    @property
    def total(self) -> float:
        return self.positives + self.negatives

    @property
    def observed(self) -> float:
        return self.positives / self.total


def equal_widths(ranking: Ranking) -> list[float]:
    """Give the level at the top of each of the bins of equal width."""
    tops = [level_of_fraction(ranking, index + 1, BIN_COUNT) for index in range(BIN_COUNT)]
    return [*tops[:-1], max(tops[-1], ranking.highest_level)]  # which may be a rounding error past the end


def equal_counts(ranking: Ranking) -> list[float]:
    """Give the top levels of bins of about equal weight. Ties stay together, so there may be fewer."""
    thresholds = ranking.loosest_within(0), *ranking.quantiles(BIN_COUNT)
    tops = (ranking.last_level_before(ranking.cut_at(threshold)) for threshold in thresholds)
    return sorted({ranking.highest_level, *(top for top in tops if top is not None)})


def bins(ranking: Ranking, tops: list[float], progress: Progress = unwatched) -> list[Bin]:
    """List the bins that hold any weight, in ascending order."""
    found = []
    for index, (low, high) in enumerate(pairwise([-math.inf, *tops])):
        start, stop = ranking.cut_above(low), ranking.cut_above(high)
        totals, score_sum = [], 0.0
        for rows, scale, first, last in zip(ranking.classes, ranking.scale, start, stop, strict=True):
            progress(index / len(tops))
            totals.append(scale * float(rows.above(first) - rows.above(last)))
            score_sum += scale * sum(batch.total(batch.scores) for batch in batches(rows, first, last))
        if sum(totals) > 0:
            mean = probability(ranking, ranking.turn(min(score_sum / sum(totals), 1.0)))
            found.append(Bin(low, high, start, stop, totals[0], totals[1], mean))
    return found
