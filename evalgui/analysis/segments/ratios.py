"""Each segment's share passed and error rates, as ratios to those of a reference segment."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.segments.judged_subset import JudgedSubset
from evalgui.analysis.segments.results import Group, partition_of, segment_results
from evalgui.analysis.subsets.decided_rows import DecidedRows, decided_rows, labelled_rows
from evalgui.analysis.subsets.partition import Partition
from evalgui.core.arrays import Floats
from evalgui.core.comparison.group_shares import correlations_with, group_shares, ratio_limits
from evalgui.core.metrics import METRICS, Parameters
from evalgui.core.uncertainty import interval
from evalgui.core.uncertainty.distributions import bonferroni
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.sample import Design
from evalgui.messages import Message, UnknownName, listed, quoted
from evalgui.predictions.segments.grouping import count_codes
from evalgui.progress import Progress, in_stages, stage, unwatched

# The key of each rate's ratio. `passed_share` is of the labelled rows alone, and is only in JSON.
RATIO_OF = {
    "approval_rate": "approval_ratio",
    "passed_share": "passed_share_ratio",
    "fpr": "fpr_ratio",
    "fnr": "fnr_ratio",
}
FOUR_FIFTHS = 0.8
_ZERO_IN_REFERENCE = Message("zero_in_reference", "The rate of the reference group is 0.")
_NONE_IN_REFERENCE = Message("none_in_reference", "The rate of the reference group is undefined.")
_NO_ROWS = Message("no_decided_rows", "This segment has no rows that count.")


class _Rate(NamedTuple):
    value: float
    interval: Callable[[Parameters], Interval]
    reason: Message | None  # why it would be undefined
    correlation: float  # with the reference's, through the clusters that lie in both


class RatioGroup(JudgedSubset):
    """A segment's rates, and their ratios to those of the reference."""

    def __init__(self, name: str, rows: int) -> None:
        super().__init__(name, rows, False, {})
        self.beyond_chance: list[str] = []  # the rates that differ from those of the reference


@dataclass(frozen=True, eq=False)
class Ratios:
    column: str
    reference: RatioGroup
    others: list[RatioGroup]
    rates: list[str]  # those that are shown and tested; without labels there are no error rates
    unlabelled: int  # rows that count in the share passed
    confidence: float


def reference_in(partition: Partition, name: str) -> int:
    if (index := partition.find(name)) is None:
        raise UnknownName(
            "unknown_reference",
            "There is no segment {name} to be the reference; choose one of {names}.",
            option="--reference",
            name=quoted(name),
            names=listed(partition.names),
        ).about(name, partition.names)
    return index


def reference_ratios(analysis: Analysis, name: str, progress: Progress = unwatched) -> Ratios | None:
    """Give one target's ratios. There are none without a reference, or where the goal is out of reach."""
    whole, split = analysis.whole, analysis.choices.split
    if split is None or split.reference is None:
        return None
    reference = reference_in(partition_of(whole, stage(progress, 0, 0.2)), split.reference)
    if whole.outcome_of(name) is None:
        return None
    return whole.memo(("ratios", name), lambda: _ratios(whole, name, reference, stage(progress, 0.2, 1)))


def ratios_to_largest(analysis: Analysis, name: str, progress: Progress = unwatched) -> Ratios | None:
    """Give the ratios that the user would get by taking the largest segment as the reference."""
    whole = analysis.whole
    if whole.outcome_of(name) is None:
        return None

    def find() -> Ratios:
        largest = int(_sizes(decided_rows(whole.targets[name]), partition_of(whole)).argmax())
        return _ratios(whole, name, largest, progress)

    return whole.memo(("ratios_to_largest", name), find)


def _sizes(decided: DecidedRows, partition: Partition) -> Floats:
    rows = np.zeros(len(partition.names))
    for one in decided.parts:
        sizes = None if one.source_rows is None else one.source_rows.astype(float)
        rows += count_codes(partition.segments.of(one), len(rows), sizes)
    return rows


def _ratios(whole: Analysis, name: str, reference: int, progress: Progress) -> Ratios:
    partition, outcome = partition_of(whole), whole.nearest_outcome(name)
    target, parameters = outcome.target, whole.choices.parameters
    decided, unlabelled = decided_rows(target), target.subject.predictions.unlabelled
    rates = {"approval_rate": _passed(decided, outcome, partition, reference)}
    if whole.predictions.has_labels:
        judged = segment_results(whole, name, stage(progress, 0.2, 0.8)).groups
        rates |= {key: _errors(key, judged, outcome, partition, reference) for key in ("fpr", "fnr")}
    tested, of_errors = list(rates), _adjusted(parameters, rates.values(), reference)
    # The share passed is the main question, and so does not pay for the two further ones.
    of_passed = _adjusted(parameters, [rates["approval_rate"]], reference)
    rates["passed_share"] = (
        _passed(labelled_rows(target), outcome, partition, reference)
        if unlabelled
        else rates["approval_rate"]
    )
    groups = list(map(RatioGroup, partition.names, map(int, _sizes(decided, partition))))
    for (key, own), part in in_stages(list(rates.items()), stage(progress, 0.8, 1)):
        bottom, strict = own[reference], of_passed if key == "approval_rate" else of_errors
        usual_limits, strict_limits = bottom.interval(parameters), bottom.interval(strict)
        for group, top in zip(groups, own, strict=True):
            part(0)
            found, reason = top.interval(parameters), top.reason if math.isnan(top.value) else None
            group.estimates[key] = Estimate(key, top.value, reason, found)
            limits = _ratio_interval(top, found, bottom, usual_limits)
            reason = reason or _why_no_ratio(bottom.value)
            value = math.nan if reason else top.value / bottom.value
            group.estimates[RATIO_OF[key]] = Estimate(
                RATIO_OF[key], value, reason, None if top is bottom else limits
            )
            if key in tested and top is not bottom and _excludes_one(limits):
                wide = _ratio_interval(top, top.interval(strict), bottom, strict_limits)
                group.beyond_chance += [key] * _excludes_one(wide)
    chosen = groups.pop(reference)
    count = unlabelled.rows_used if unlabelled else 0
    return Ratios(partition.segments.title, chosen, groups, tested, count, parameters.confidence)


def _adjusted(parameters: Parameters, rates: Iterable[list[_Rate]], reference: int) -> Parameters:
    """Adjust by Bonferroni for these ratios. That far into the tails, Wilson's limits would be too short."""
    testable = (own for own in rates if not math.isnan(own[reference].value))
    tests = sum(sum(not math.isnan(one.value) for one in own) - 1 for own in testable)
    return replace(parameters, confidence=bonferroni(parameters.confidence, tests), is_exact=True)


def _passed(rows: DecidedRows, outcome: Outcome, partition: Partition, reference: int) -> list[_Rate]:
    codes = np.concatenate([partition.segments.of(part) for part in rows.parts])
    counted = ~rows.flags(outcome), codes, len(partition.names), rows.design
    found = zip(group_shares(*counted), correlations_with(reference, *counted).tolist(), strict=True)
    return [_Rate(share.value, share.interval, _NO_ROWS, correlation) for share, correlation in found]


def _errors(
    key: str, groups: list[Group], outcome: Outcome, partition: Partition, reference: int
) -> list[_Rate]:
    correlations = _error_correlations(outcome, partition, reference, of_positives=key == "fnr").tolist()
    return [
        _Rate(
            one.value(key),
            partial(one.rate_interval, key),
            METRICS[key].why_undefined(one.counts),
            correlation,
        )
        for one, correlation in zip(groups, correlations, strict=True)
    ]


def _error_correlations(outcome: Outcome, partition: Partition, reference: int, of_positives: bool) -> Floats:
    subject, size = outcome.target.subject, len(partition.names)
    weights, clusters = subject.design.weights, subject.design.clusters
    if clusters is None:
        return np.zeros(size)
    own = subject.actual == of_positives
    design = Design(None if weights is None else weights[own], clusters=clusters[own])
    flags = outcome.flags_of(subject.predictions)
    return correlations_with(
        reference, flags[own], partition.members(subject.predictions).codes[own], size, design
    )


def _why_no_ratio(bottom: float) -> Message | None:
    return _NONE_IN_REFERENCE if math.isnan(bottom) else None if bottom else _ZERO_IN_REFERENCE


def _ratio_interval(top: _Rate, of_top: Interval, bottom: _Rate, of_bottom: Interval) -> Interval:
    for one in (of_top, of_bottom):
        if not one.exists:
            return one
    low, high = ratio_limits(top.value, of_top, bottom.value, of_bottom, top.correlation)
    if not high - low > 1e-9:
        return interval.NO_SPREAD
    is_exact = of_top.method in (interval.EXACT, interval.EXACT_EFFECTIVE)
    method = interval.EXACT_COMBINED if is_exact else interval.COMBINED
    return Interval(low, high, method, of_top.caveat or of_bottom.caveat)


def _excludes_one(limits: Interval) -> bool:
    return limits.low > 1 or limits.high < 1
