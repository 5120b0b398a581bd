"""Rows drawn at random within strata, to be read blind, and what they say of all the rows.

Each row of the file has a fixed random key, and a stratum is read in the order of the keys. The first rows
in that order are a simple random sample of the stratum, wherever the reader stops and whatever filter, set
or segment is in view. So only the rows before the first unmarked one are counted.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.checking.marking import as_read, can_correct, label_in_view, marks_of
from evalgui.analysis.subject import Subject
from evalgui.core.arrays import Booleans, Floats, Integers
from evalgui.core.uncertainty.strata import Bounded, share_of, stratum_total, summed
from evalgui.predictions.corrections.correction import NO_LABEL, Correction
from evalgui.predictions.corrections.placing import LabelCell, class_index
from evalgui.predictions.corrections.row_identity import positions_among
from evalgui.predictions.predictions import Predictions

_LONGEST = 5000  # rows of one stratum
_SHUFFLED = 3  # rows of each stratum are mixed at a time, so that a row's turn does not tell its stratum
_FLAGGED_CUTS = (0.5,)  # shares of the flagged rows, from the threshold outwards
_PASSED_CUTS = (0.1, 0.4)  # likewise: most positives that are missed lie near the threshold


class Draw(NamedTuple):
    """Which queue. Its threshold stays as it was at the first mark, so that the strata do too."""

    is_unlabelled: bool
    model: str | None  # None where the strata are the right and the wrong answers among many classes
    threshold: float | None


@dataclass(frozen=True, eq=False)
class Stratum:
    members: Integers  # as positions among the rows in view
    total: float  # their weight
    first: Integers  # those that can be drawn, in the order of their keys
    rows: Integers  # the table's rows at `first`
    weights: Floats


@dataclass(frozen=True, eq=False)
class Queue:
    draw: Draw
    label: str | None  # which of several
    strata: list[Stratum]  # the model's errors and then the rest; or from the likeliest positives down
    cuts: dict[object, list[tuple["_StratumPart", ...]]] = field(default_factory=dict)

    def _is_read(self, marks: Mapping[LabelCell, Correction], row: int) -> bool:
        mark = marks.get(LabelCell(row, self.label))
        return mark is not None and mark.is_blind

    def unread(self, marks: Mapping[LabelCell, Correction]) -> Integers:
        """The table's rows that are still to be read, with the strata mixed in equal parts."""
        random, turns = np.random.default_rng(0), []
        for one in self.strata:
            turns.append(np.sort(np.arange(len(one.rows)) // _SHUFFLED + random.random(len(one.rows))))
        rows = np.concatenate([one.rows for one in self.strata])[np.concatenate(turns).argsort()]
        return rows[[not self._is_read(marks, row) for row in rows.tolist()]]

    def sample(self, stratum: Stratum, marks: Mapping[LabelCell, Correction]) -> list[Correction]:
        rows = takewhile(lambda row: self._is_read(marks, row), stratum.rows.tolist())
        return [marks[LabelCell(row, self.label)] for row in rows]


def draw_of(analysis: Analysis, is_unlabelled: bool) -> Draw | None:
    """The queue of the rows in view, or None where they can have none."""
    rows, target = analysis.rows_in_view, analysis.target
    if not can_correct(analysis) or not (rows.unlabelled if is_unlabelled else rows.size):
        return None
    if rows.task == "multiclass" and not is_unlabelled:
        return Draw(False, None, None)
    if target is None:
        return None
    for one in analysis.choices.all_corrections:
        if one.is_blind and one.model == target.name and (one.was == NO_LABEL) == is_unlabelled:
            return Draw(is_unlabelled, target.name, one.threshold)
    threshold = analysis.outcome.threshold
    return Draw(is_unlabelled, target.name, None if math.isnan(threshold) else threshold)


def queue_of(analysis: Analysis, draw: Draw) -> Queue:
    """The first call visits every row."""
    subject = (analysis.target or next(iter(analysis.targets.values()))).subject
    return subject.memo(draw, lambda: _queue(analysis, subject, draw))


def _queue(analysis: Analysis, subject: Subject, draw: Draw) -> Queue:
    rows = subject.predictions.unlabelled if draw.is_unlabelled else subject.predictions
    assert rows is not None
    scores, threshold = subject.on(rows).scores, math.nan if draw.threshold is None else draw.threshold
    if draw.is_unlabelled:
        groups = _by_score(subject.ranking.turn(scores), subject.ranking.flags(scores, threshold))
    else:
        file = as_read(analysis)
        file = file.of(subject.name) if draw.model else file
        places = positions_among(file, rows.all_rows)
        if draw.model is None:
            assert analysis.basis.classes is not None
            is_error = analysis.basis.classes.answers[0] != file.actual[places]
        else:
            is_error = subject.ranking.flags(scores, threshold) != subject.on(file).actual[places]
        groups = [np.flatnonzero(is_error), np.flatnonzero(~is_error)]
    return Queue(draw, label_in_view(analysis), [_stratum(rows, group) for group in groups])


def _by_score(levels: Floats, flagged: Booleans) -> list[Integers]:
    """Cut the rows into ranges of scores, from the highest down. Tied scores stay together."""
    above, below = levels[flagged], levels[~flagged]
    edges = [above.min(), *np.quantile(above, _FLAGGED_CUTS, method="higher")] if len(above) else []
    if len(below):
        edges += [*np.quantile(below, [1 - share for share in _PASSED_CUTS], method="higher")]
    codes = np.unique(edges).searchsorted(levels, side="right")
    groups = (np.flatnonzero(codes == code) for code in range(len(edges), -1, -1))
    return [group for group in groups if len(group)]


def random_keys(rows: Integers) -> Integers:
    """A fixed number for each row, which shows no pattern (the finaliser of SplitMix64)."""
    keys = (rows.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        keys = (keys ^ (keys >> np.uint64(shift))) * np.uint64(factor)
    return (keys ^ (keys >> np.uint64(31))).view(np.int64)


def _stratum(rows: Predictions, members: Integers) -> Stratum:
    numbers = members if rows.rows is None else rows.rows[members]
    keys = random_keys(numbers)
    lowest = np.argpartition(keys, _LONGEST)[:_LONGEST] if len(keys) > _LONGEST else np.arange(len(keys))
    lowest = lowest[keys[lowest].argsort()]
    first = members[lowest]
    weights = np.ones(len(first)) if rows.weights is None else rows.weights[first]
    return Stratum(members, _weight(rows, members), first, numbers[lowest], weights)


def _weight(rows: Predictions, positions: Integers) -> float:
    return float(len(positions) if rows.weights is None else rows.weights[positions].sum())


class Sampled(NamedTuple):
    """What a queue has shown so far. A figure is NaN until every stratum that it needs has an answer."""

    read: int
    unsure: int  # of those read; they are taken to be like the others of their stratum
    figures: dict[str, Bounded]
    is_about_common: bool = False  # its errors are the common threshold's, though segments have their own


def estimates(analysis: Analysis, queue: Queue) -> Sampled:
    marks = marks_of(analysis)
    samples = [queue.sample(one, marks) for one in queue.strata]
    figures = (_of_unlabelled if queue.draw.is_unlabelled else _of_wrong_labels)(analysis, queue, samples)
    read = [mark for sample in samples for mark in sample]
    is_about_common = not queue.draw.is_unlabelled and bool(analysis.target and analysis.outcome.segment_rule)
    return Sampled(len(read), sum(mark.verdict == "unsure" for mark in read), figures, is_about_common)


def _sure(sample: list[Correction]) -> Integers:
    return np.flatnonzero([mark.verdict != "unsure" for mark in sample])


def _share(found: Bounded, total: float) -> Bounded:
    if not total > 0 or math.isnan(found.value):
        return Bounded(math.nan, math.nan, math.nan)
    return Bounded(*(min(one / total, 1.0) for one in found))


def _of_wrong_labels(analysis: Analysis, queue: Queue, samples: list[list[Correction]]) -> dict[str, Bounded]:
    found, confidence = [], analysis.choices.uncertainty.confidence
    for one, sample in zip(queue.strata, samples, strict=True):
        sure, is_wrong = _sure(sample), np.array([mark.verdict == "wrong" for mark in sample], np.bool_)
        found.append(
            stratum_total(one.total, len(one.members), one.weights[sure], is_wrong[sure], confidence)
        )
    errors, others = queue.strata
    return {
        "wrong_share": _share(summed(found), errors.total + others.total),
        "wrong_among_errors": _share(found[0], errors.total),
        "wrong_among_agreeing": _share(found[1], others.total),
    }


class _StratumPart(NamedTuple):
    """The flagged rows of a stratum, or the others."""

    total: float
    size: int
    holds: Booleans  # which of the stratum's `rows`


def _sides(analysis: Analysis, queue: Queue) -> list[tuple[_StratumPart, ...]]:
    """Cut each stratum at today's thresholds. The latest cut is kept, so that a key visits no row."""
    outcome, rows = analysis.outcome, analysis.rows_in_view.unlabelled
    assert rows is not None
    key, known = (str(outcome.threshold), outcome.segment_rule), queue.cuts
    if (found := known.get(key)) is None:
        flagged, found = outcome.flags_of(rows), []
        for one in queue.strata:
            own, first = flagged[one.members], flagged[one.first]
            parts = (one.members[own], first), (one.members[~own], ~first)
            found.append(tuple(_StratumPart(_weight(rows, part), len(part), holds) for part, holds in parts))
        known.clear()
        known[key] = found
    return found


def _of_unlabelled(analysis: Analysis, queue: Queue, samples: list[list[Correction]]) -> dict[str, Bounded]:
    outcome = analysis.outcome
    rows = analysis.rows_in_view
    confidence = analysis.choices.uncertainty.confidence
    positive = outcome.target.subject.index if rows.task == "multiclass" else 1
    given = {mark.label for sample in samples for mark in sample if mark.label}
    positives = {name for name in given if class_index(rows, name) == positive}
    caught: list[Bounded] = []
    missed: list[Bounded] = []
    cuts = _sides(analysis, queue)
    for one, sample, sides in zip(queue.strata, samples, cuts, strict=True):
        sure, is_yes = _sure(sample), np.array([mark.label in positives for mark in sample], np.bool_)
        for found, side in zip((caught, missed), sides, strict=True):
            read = sure[side.holds[sure]]
            part = stratum_total(side.total, side.size, one.weights[read], is_yes[read], confidence)
            if math.isnan(part.value) and len(sure):  # a sliver with no row read keeps its widest limits
                part = part._replace(value=side.total * float(is_yes[sure].mean()))
            found.append(part)
    figures = {"prevalence": _share(summed([*caught, *missed]), sum(one.total for one in queue.strata))}
    if outcome.main.is_reached:
        figures["precision"] = _share(summed(caught), sum(sides[0].total for sides in cuts))
        figures["recall"] = share_of(summed(caught), summed(missed))
    return figures


def all_estimates(analysis: Analysis) -> list[Sampled]:
    """What each queue of the rows in view has shown, if any of its rows have been read."""
    begun = {one.was == NO_LABEL for one in analysis.choices.all_corrections if one.is_blind}
    draws = filter(None, (draw_of(analysis, is_unlabelled) for is_unlabelled in sorted(begun)))
    return [found for draw in draws if (found := estimates(analysis, queue_of(analysis, draw))).read]
