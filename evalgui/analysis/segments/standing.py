"""What a group of rows comes to whatever the threshold. Segments are sorted one at a time, and not kept."""

import math
from dataclasses import dataclass, replace

import numpy as np

from evalgui.analysis.choice_parts.uncertainty_settings import Settings
from evalgui.analysis.quantities import AREAS, SEPARATION
from evalgui.analysis.subject import Subject
from evalgui.analysis.subsets.applied import SegmentTarget
from evalgui.analysis.subsets.partition import Partition, bytes_a_copied_row, check_room_to_split, subset
from evalgui.analysis.subsets.shift import ENOUGH_ROWS, Baseline, Shift
from evalgui.analysis.subsets.smallness import is_few
from evalgui.analysis.target import Target
from evalgui.analysis.uncertainty.intervals import auc_intervals, auc_variance_of, resampled_area_intervals
from evalgui.core.arrays import in_parallel, picked
from evalgui.core.comparison.between_groups import GroupAuc, SharedUnits
from evalgui.core.uncertainty.interval import Interval
from evalgui.predictions.segments.grouping import count_codes
from evalgui.progress import Progress

# Tiny segments would only fight over the interpreter, and huge ones over the memory.
_SHARED_AMONG_CORES = range(20_000, 8_000_000)
_AT_ONCE = 2  # of those, at the least


@dataclass(frozen=True, eq=False)
class Standing:
    rows: int
    positives: float  # before any prevalence
    negatives: float
    cases: list[float]  # independent ones, in each class
    values: dict[str, float]  # the areas
    intervals: dict[str, Interval]
    shift: Shift
    auc: GroupAuc  # for the tests between groups

    @property
    def is_small(self) -> bool:
        """Whether a class that it has is scarce. One that it lacks only leaves some figures undefined."""
        return is_few(min((cases for cases in self.cases if cases > 0), default=0))


def standing_of(
    target: Target, baseline: Baseline, fixed: float | None, settings: Settings, progress: Progress
) -> Standing:
    subject, ranking = target.subject, target.subject.ranking
    settings = Settings(settings.confidence, settings.bootstrap, settings.seed)
    values = {key: getattr(target.areas, key) for key in (*AREAS, *SEPARATION, "ks_threshold")}
    intervals = auc_intervals(subject, settings.confidence, progress)
    intervals |= resampled_area_intervals(target, settings, progress)
    of_auc = intervals["roc_auc"]
    intervals["gini"] = of_auc._replace(low=2 * of_auc.low - 1, high=2 * of_auc.high - 1)
    if fixed:
        at_fixed, values["fixed_average_precision"] = Target(subject, {}, fixed), math.nan
        if at_fixed.is_rescaled and subject.has_scores:
            values["fixed_average_precision"] = at_fixed.areas.average_precision
            found = resampled_area_intervals(at_fixed, settings, progress)
            intervals["fixed_average_precision"] = found["average_precision"]
    totals = (ranking.positives.total, ranking.negatives.total) if ranking.has_labels else (0.0, 0.0)
    cases, variance = subject.sample.cases, auc_variance_of(subject, progress)
    variance = math.nan if isinstance(variance, Interval) else variance
    auc = GroupAuc(
        target.areas.roc_auc, variance, cases, subject.sample.row_cases, bool(subject.sample.clusters)
    )
    return Standing(
        subject.predictions.rows_used, *totals, cases, values, intervals, baseline.shift_of(subject), auc
    )


def _shared_units(partition: Partition, subject: Subject) -> SharedUnits | None:
    """The clusters or rows that tie segments together, if any lie in more than one."""
    clusters, codes = subject.design.clusters, partition.members(subject.predictions).codes
    if not len(codes):
        return None
    if clusters is None:
        return SharedUnits(len(codes), len(partition.names)) if partition.segments.shared else None
    segment_of = np.zeros(int(clusters.max(initial=0)) + 1, codes.dtype)
    segment_of[clusters] = codes
    is_spanning = partition.segments.shared or (segment_of[clusters] != codes).any()
    return SharedUnits(len(segment_of), len(partition.names)) if is_spanning else None


def standings_in(
    partition: Partition, whole: Target, fixed: float | None, settings: Settings, progress: Progress
) -> tuple[list[Standing], int | None]:
    """Measure each segment. Also give the period that shifts are measured from, or None for all rows."""
    subject = whole.subject
    asked = (whole.prevalence, fixed, settings.confidence, settings.plan)
    known = partition.measured.get(subject)
    if known and known[0] == asked:
        return known[1]
    members = partition.members(subject.predictions)
    before = np.cumsum(np.append(0, members.sizes)) / max(members.sizes.sum(), 1)

    # One pass that groups the scores is several times faster than picking each segment's from all over.
    own = subject.predictions.scores.get(subject.name)
    is_copied = own is not None and not members.is_huge and not partition.segments.shared
    first = _first_period(partition, subject)
    is_shared = all(int(size) in _SHARED_AMONG_CORES for size in (members.sizes.mean(), members.sizes.max()))
    at_once = np.sort(members.sizes)[::-1][: (_AT_ONCE if is_shared else 1) + (first is not None)].sum()
    check_room_to_split(
        at_once * bytes_a_copied_row(subject.predictions, 1) + 8 * len(members.codes) * is_copied
    )
    grouped = members.grouped(own) if own is not None and is_copied else None

    def target_in(segment: int) -> Target:
        rows, scores = members[segment], {}
        if own is not None:
            scores[subject.name] = picked(own, rows) if grouped is None else grouped[members.span(segment)]
        part = subset(subject.predictions, rows, scores)
        own_subject = subject.on(part)
        return SegmentTarget(own_subject, {}, whole, partition, segment)

    def measure(segment: int) -> Standing:
        progress(before[segment])
        target = first_target if first_target and segment == first else target_in(segment)
        found = standing_of(target, baseline, fixed, settings, lambda _: progress(before[segment]))
        if shared is None or math.isnan(found.auc.variance):
            return found
        clusters, rows = subject.design.clusters, members[segment]
        units = rows if clusters is None else clusters[rows]
        direction = shared.direction(target.subject.sample, found.auc.auc, units)
        return replace(found, auc=found.auc._replace(direction=direction))

    shared = _shared_units(partition, subject)
    first_target = None if first is None else target_in(first)
    baseline = Baseline(first_target.subject) if first_target else Baseline(subject, holds_the_rest=True)
    each = in_parallel(measure, range(len(partition.names)), subject.predictions.size if is_shared else 0)
    partition.measured[subject] = asked, (each, first)
    return each, first


def _first_period(partition: Partition, subject: Subject) -> int | None:
    """Find the first period that is large enough to measure shifts from. Without periods it is None."""
    periods, predictions = len(partition.segments.times), subject.predictions
    if not periods:
        return None
    codes, size = partition.members(predictions).codes, len(partition.names) + 1
    rows = count_codes(codes, size, predictions.counts)[:periods]
    return int(np.argmax(rows >= min(ENOUGH_ROWS, rows.max())))
