"""Thresholds for each segment, turned into one threshold on stand-in scores.

A row whose segment has a threshold gets a score beyond all others, on the side of its decision. Any other
row keeps its own. So whatever counts, lists or resamples rows at one threshold follows the whole rule, and
the common threshold still moves with a binary search.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from evalgui.analysis.choice_parts.threshold_by import SegmentThreshold
from evalgui.analysis.subject import Subject
from evalgui.analysis.target import Target
from evalgui.core.arrays import Booleans, Floats, blocks_of
from evalgui.core.coarse import offered
from evalgui.core.counts import Counts
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.segments.grouping import MISSING_NAME, Segments, segments_of_table
from evalgui.progress import Progress, unwatched
from evalgui.tables.table import Table
from evalgui.tables.values import class_key

_FAR = 1e300  # the scores that are kept lie within it
_latest: WeakKeyDictionary[Table, tuple[object, Segments]] = WeakKeyDictionary()


def values_of(rows: Predictions, column: str, progress: Progress = unwatched) -> Segments:
    """The segments of the table that these rows are from. The column is read once for all its subsets."""
    asked, known = (column, rows.filtered.conditions), _latest.get(rows.table)
    if known is None or known[0] != asked:
        known = _latest[rows.table] = asked, segments_of_table(rows, column, "values", None, None, progress)
    return known[1]


class Deciding(NamedTuple):
    """A target and a threshold that flag the very rows that an outcome does. Show neither to the user."""

    target: Target
    threshold: float

    @property
    def counts(self) -> Counts:
        return self.target.ranking.counts(self.threshold)

    @property
    def flags(self) -> Booleans:
        return self.target.ranking.flags(self.target.subject.scores, self.threshold)


@dataclass(frozen=True)
class SegmentRule:
    """The segments that have a threshold of their own. All other rows take the common one."""

    column: str
    thresholds: tuple[SegmentThreshold, ...]

    def by_code(self, segments: Segments) -> dict[int, float]:
        """The thresholds of those of a table's segments that have one. Blanks never do."""
        own = {class_key(one.segment): one.threshold for one in self.thresholds}
        keys = {code: class_key(name) for code, name in enumerate(segments.names) if name != MISSING_NAME}
        return {code: own[key] for code, key in keys.items() if key in own}

    def deciding(self, target: Target, common: float) -> Deciding:
        # A drag goes back and forth between two rules: the goal's, and what is set by hand.
        stand_ins = target.memo("stand_ins", lambda: lru_cache(2)(partial(_stand_in, target)))
        level = target.ranking.turn(common)
        return Deciding(stand_ins(self), 2 * _FAR if math.isnan(level) else min(max(level, -_FAR), _FAR))

    def stand_in_scores(self, target: Target, rows: Predictions) -> Floats:
        """Higher is flagged. Within each side, rows are in the order of their distance from the threshold."""
        segments, ranking = values_of(rows, self.column), target.ranking
        own, has_own = np.zeros(len(segments.names) + 1), np.zeros(len(segments.names) + 1, np.bool_)
        for code, threshold in self.by_code(segments).items():
            own[code], has_own[code] = ranking.turn(offered(ranking, threshold)), True
        codes, found = segments.of(rows), ranking.turn(target.subject.on(rows).scores)
        for block in blocks_of(len(found)):
            levels, limits = found[block], own[codes[block]]
            with np.errstate(invalid="ignore", over="ignore"):
                beyond = _FAR * (3 + np.fmin(np.log1p(np.abs(levels - limits)), 1000))
            decided = np.where(levels >= limits, beyond, -beyond)
            found[block] = np.where(has_own[codes[block]], decided, levels.clip(-_FAR, _FAR))
        return found


def _stand_in(target: Target, rule: SegmentRule) -> Target:
    def rescored(rows: Predictions) -> Predictions:
        return replace(
            rows,
            scores={target.name: rule.stand_in_scores(target, rows)},
            terms={},
            tally=rows.tally and replace(rows.tally, groups={}),
            unlabelled=rows.unlabelled and rescored(rows.unlabelled),
        )

    subject = target.subject
    return target.with_subject(Subject(rescored(subject.predictions), subject.index, subject.name, False))
