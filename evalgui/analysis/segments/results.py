"""Groups of rows, each judged at one threshold: the segments of a file, or two files."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.lazy import lazy
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.quantities import AREAS, SEPARATION
from evalgui.analysis.segments.judged_subset import JudgedSubset
from evalgui.analysis.segments.segment_cells import (
    SegmentCells,
    count_segments,
    count_sharing,
    with_unlabelled,
)
from evalgui.analysis.segments.standing import Standing, standings_in
from evalgui.analysis.subsets.day_shares import day_shares
from evalgui.analysis.subsets.partition import Partition
from evalgui.analysis.subsets.smallness import is_few
from evalgui.analysis.subsets.splitting import MOST_SHARING
from evalgui.analysis.target import NO_SCORES
from evalgui.core.arrays import Floats, ratio
from evalgui.core.counts import Counts
from evalgui.core.goals import Requirement
from evalgui.core.metrics import METRICS, Parameters
from evalgui.core.uncertainty.cell_sums import CellSums
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.rates import CLOSED_FORMS, RateIntervals, passed_interval
from evalgui.messages import Message
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.segments.grouping import (
    MISSING_NAME,
    Segments,
    SharedClass,
    count_codes,
    count_left_out,
)
from evalgui.progress import Progress, stage, unwatched

_OF_SCORES = (*AREAS, *SEPARATION, "fixed_average_precision")
_NO_WEIGHT = Message("no_weight", "Every row has a weight of zero.")
_IS_BASELINE = Message("is_baseline", "Shifts are measured from these rows.")
NO_ROWS = Message("no_rows_used", "Every row is left out.")
# The figures of one class only, with its place in `Standing.cases`.
_OF_ONE_CLASS = {"recall": 0, "fnr": 0, "fn": 0, "specificity": 1, "fpr": 1, "fp": 1}
# Sums tp, fp, fn and tn so that the share of positives takes the place of recall.
_BY_CLASS = np.array([[1, 0, 1, 0], [0, 0, 0, 0], [0, 1, 0, 1], [0, 0, 0, 0]])


class Group(JudgedSubset):
    """One target in a segment or a file. Each estimate is computed when it is first asked for.

    It has the metrics, the areas, `prevalence`, `psi`, `psi_floor` and the figures at a fixed prevalence.
    """

    def __init__(
        self,
        name: str,
        standing: Standing,
        counted: SegmentCells,
        parameters: Parameters,
        fixed: float | None,
    ) -> None:
        super().__init__(name, standing.rows, standing.is_small, {})
        self.standing, self.counts = standing, counted.counts
        self._counted, self.parameters, self._fixed = counted, parameters, fixed

    def is_small_for(self, key: str) -> bool:
        return is_few(self.standing.cases[_OF_ONE_CLASS[key]]) if key in _OF_ONE_CLASS else self.is_small

    def estimate(self, key: str) -> Estimate:
        if key not in self.estimates:
            if math.isnan(value := self.value(key)):
                self.estimates[key] = Estimate(key, value, self._why_undefined(key))
            else:
                self.estimates[key] = Estimate(key, value, interval=self._interval(key))
        return self.estimates[key]

    def value(self, key: str) -> float:
        """Give a value alone. This is quicker than `estimate`, for sorting thousands of segments."""
        counts = self.counts
        if not self.rows:
            return math.nan
        if key in self.standing.values:
            return float(self.standing.values[key])
        if key in ("psi", "psi_floor"):
            return self.standing.shift.psi if key == "psi" else self.standing.shift.floor
        if key in ("fp", "fn"):
            return float(getattr(counts, key))
        if key == "prevalence":
            return float(ratio(counts.positives, counts.total))
        if key == "fixed_precision":
            share = self._fixed or math.nan
            up, down = ratio(share, counts.positives), ratio(1 - share, counts.negatives)
            return float(METRICS["precision"](Counts(counts.tp * up, counts.fp * down, 0.0, 0.0)))
        return float(METRICS[key](counts, self.parameters))

    def _why_undefined(self, key: str) -> Message:
        counts = self.counts
        if not counts.total:
            return _NO_WEIGHT if self.rows else NO_ROWS
        if key == "psi_floor":
            return _IS_BASELINE
        if key in METRICS:
            return METRICS[key].why_undefined(counts) or _NO_WEIGHT
        one_class = METRICS["youden"].why_undefined(counts)
        return one_class or (NO_SCORES if key in _OF_SCORES else self._why_undefined("precision"))

    def _interval(self, key: str) -> Interval | None:
        if key == "approval_rate":
            cells, is_rescaled = self._counted.cells, self._counted.scale != (1, 1)
            is_plain = cells.products is None and not (cells.is_weighted or is_rescaled)
            flagged = self._interval("flagged_share")
            return passed_interval(self.counts, flagged, is_plain, self.parameters)
        if key not in (*CLOSED_FORMS, "prevalence", "fixed_precision"):
            return self.standing.intervals.get(key)
        cells, (up, down) = self._counted.cells, self._counted.scale
        if key == "prevalence":
            found = self._rates_of(_by_class(cells)).of("recall")._replace(caveat=None)
            return with_odds_times(found, up / down)
        if key == "fixed_precision":
            return self._rates_of(cells, self._fixed).of("precision")
        if key in ("precision", "npv", "false_omission_rate"):
            return with_odds_times(self._rates.of(key), down / up if key == "npv" else up / down)
        return (self._rates if up == down == 1 else self._rates_of(self._counted.rescaled)).of(key)

    def rate_interval(self, key: str, parameters: Parameters) -> Interval:
        """Give the interval of a rate within one class, at any confidence."""
        return RateIntervals(self._counted.cells, None, parameters).of(key)

    def _rates_of(self, cells: CellSums, prevalence: float | None = None) -> RateIntervals:
        return RateIntervals(cells, prevalence, self.parameters)

    @lazy
    def _rates(self) -> RateIntervals:
        return self._rates_of(self._counted.cells)


def with_odds_times(found: Interval, factor: float) -> Interval:
    """Rescaling the classes multiplies the odds of one against the other, and so moves the limits exactly."""
    low, high = (limit * factor / (limit * factor + (1 - limit)) for limit in (found.low, found.high))
    return found if factor == 1 else found._replace(low=low, high=high)


def _by_class(cells: CellSums) -> CellSums:
    products = cells.products and (_BY_CLASS @ cells.products @ _BY_CLASS.T).tolist()
    totals, squares = ((_BY_CLASS @ sums).tolist() for sums in (cells.totals, cells.squares))
    return replace(cells, totals=totals, squares=squares, products=products)


@dataclass(frozen=True, eq=False)
class SegmentResults:
    segments: Segments
    outcome: Outcome  # of all rows
    groups: list[Group]
    fixed: float | None  # the prevalence of `fixed_precision` and `fixed_average_precision`
    baseline: int | None  # the period that `psi` is measured from; None stands for all rows

    @property
    def periods(self) -> list[Group]:
        return self.groups[: len(self.segments.times)]

    @property
    def requirements(self) -> tuple[Requirement, ...]:
        return self.outcome.main.rule.requirements

    @property
    def class_apart(self) -> tuple[SharedClass, Group] | None:
        """A class that lies in one segment, as controls do that have no stage, and leaves several without."""
        has_rows = [group for group in self.groups if group.rows]
        if self.segments.shared or self.segments.crossing or not 2 < len(has_rows) <= MOST_SHARING:
            return None
        for shared in get_args(SharedClass):
            holders = [group for group in has_rows if getattr(group.standing, shared)]
            if len(holders) == 1 and (holders[0].name == MISSING_NAME or 0 in holders[0].standing.cases):
                return (
                    (shared, holders[0]) if self.outcome.target.subject.predictions.task == "binary" else None
                )
        return None


def count_rows(groups: Sequence[JudgedSubset], segments: Segments, whole: Predictions) -> None:
    """Tell each group how many of the rows with its value are left out, and how many are used."""
    code_of = {name: code for code, name in enumerate(segments.names)}
    left_out, own_left_out = (count_left_out(segments, whole, with_shared) for with_shared in (True, False))
    used = count_codes(segments.of(whole), len(code_of) + 1) if segments.shared else None
    for group in groups:
        code = code_of[group.name]
        group.left_out, group.own_left_out = int(left_out[code]), int(own_left_out[code])
        group.lacks_only_labels = not whole.rows_unused[1]
        if used is not None:
            group.own_rows = int(used[code])


def values_of(groups: list[Group], key: str) -> Floats:
    return np.array([group.value(key) for group in groups])


def partition_of(analysis: Analysis, progress: Progress = unwatched) -> Partition:
    assert analysis.choices.split is not None
    return analysis.basis.read_cache.partition(analysis.choices.split, progress)


def segment_results(analysis: Analysis, name: str, progress: Progress = unwatched) -> SegmentResults:
    """One target in every segment, at the threshold of all rows. An analysis counts them only once."""
    whole = analysis.whole
    return whole.memo(("segments", name), lambda: _count(whole, name, progress))


def _count(whole: Analysis, name: str, progress: Progress) -> SegmentResults:
    choices = whole.choices
    assert choices.split is not None
    partition, outcome = partition_of(whole, stage(progress, 0, 0.4)), whole.nearest_outcome(name)
    target, fixed = outcome.target, choices.split.fixed_prevalence
    if fixed is None and partition.segments.times and target.ranking.has_both_classes:
        fixed = target.ranking.prevalence
    standings, baseline = standings_in(
        partition, target, fixed, choices.uncertainty, stage(progress, 0.4, 0.9)
    )
    members, counting = partition.members(target.subject.predictions), stage(progress, 0.9, 1)
    if partition.segments.shared:
        counted = count_sharing(*outcome.deciding, members, counting)
    else:
        counted = count_segments(*outcome.deciding, members.codes, len(partition.names), counting)
    parameters = [choices.parameters] * len(partition.names)
    if choices.volume:
        parameters = list(map(choices.parameters.for_part_of_a_day, day_shares(partition, target).tolist()))
    if target.ranking.beside:
        counted = with_unlabelled(counted, *outcome.deciding, partition.segments)
    groups = [
        Group(*part, fixed) for part in zip(partition.names, standings, counted, parameters, strict=True)
    ]
    count_rows(groups, partition.segments, target.subject.predictions)
    return SegmentResults(partition.segments, outcome, groups, fixed, baseline)
