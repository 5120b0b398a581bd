"""Which segments stand out, in sentences. Nothing is called a difference that noise could explain."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from evalgui.analysis.number_text import count_text, decimal_text, rate_text, share_text
from evalgui.analysis.quantities import QUANTITIES
from evalgui.analysis.segments.judged_subset import JudgedSubset
from evalgui.analysis.segments.results import Group, SegmentResults, values_of
from evalgui.core.arrays import Floats
from evalgui.core.counts import Cell
from evalgui.core.uncertainty.distributions import bonferroni, normal_quantile
from evalgui.messages import N_, Message, _, listed, quoted
from evalgui.predictions.segments.grouping import MISSING_NAME
from evalgui.views.segments.auc_differences import overall_finding
from evalgui.views.segments.heavy_segments import losing_rows, making_errors
from evalgui.views.wording import requirement_text

# With millions of rows every difference is certain, so it has to be this large as well.
LEAST_AUC_CHANGE, _LEAST_RECALL_DROP, _LEAST_MIX_CHANGE = 0.01, 0.05, 0.2
_MEDIAN_ERROR = math.sqrt(math.pi / 2)  # of a median, in standard errors of the mean
_MOST_RUNS = 6
_WORKLOADS = ("flagged_share", "flagged_per_day")  # a budget binds every period, but not every category


class _Figures(NamedTuple):
    """One figure of the groups that are large enough to judge, with limits that allow for their number."""

    groups: list[Group]
    values: Floats
    below: Floats  # how far the lower limit lies from the value
    above: Floats

    @classmethod
    def of(cls, groups: Sequence[Group], key: str, confidence: float) -> "_Figures":
        large = (group for group in groups if not group.is_small_for(key))
        known = {group: limits for group in large if (limits := group.estimate(key).limits)}
        values, (low, high) = values_of(list(known), key), np.reshape(list(known.values()), (-1, 2)).T
        strict = normal_quantile(bonferroni(confidence, len(known)))
        widening = strict / normal_quantile(confidence)
        below = values - low
        if key == "roc_auc" and known:
            # A group that is lucky in its few positives shows little spread too, so it takes that of all.
            cases = np.array([min(group.standing.cases) for group in known])
            below = np.maximum(below, np.sqrt(np.average(below**2 * cases, weights=cases) / cases))
        return cls(list(known), values, below * widening, (high - values) * widening)

    @property
    def usual(self) -> float:
        """The median. Of two groups, the higher one is what the other is held against."""
        if len(self.values) < 2:
            return math.nan
        return float(self.values.max() if len(self.values) == 2 else np.median(self.values))

    def _beyond(self, gaps: Floats, own: Floats, opposite: Floats, least: float) -> list[Group]:
        if len(gaps) < 2:
            return []
        of_usual = (
            opposite[::-1] if len(gaps) == 2 else _MEDIAN_ERROR * np.median(opposite) / len(gaps) ** 0.5
        )
        return self.where(gaps > np.maximum(np.hypot(own, of_usual), least))

    def lower(self, least: float) -> list[Group]:
        return self._beyond(self.usual - self.values, self.above, self.below, least)

    def higher(self, least: float) -> list[Group]:
        return self._beyond(self.values - self.usual, self.below, self.above, least)

    def where(self, chosen: Sequence[bool] | np.ndarray) -> list[Group]:
        return [self.groups[index] for index in np.flatnonzero(chosen)]


def findings(results: SegmentResults) -> Iterator[Message]:
    """Say where the model does worse, and over time where only the class mix or the scores have changed."""
    groups, confidence = results.periods or results.groups, results.outcome.parameters.confidence
    is_reached, shared = results.outcome.main.is_reached, results.segments.shared
    yield from lost_rows(results.groups, results.periods, confidence)
    if is_reached and shared != "negatives":
        yield from _errors(results, "fp", making_errors(results.groups, "fp", confidence))
    auc = _Figures.of(groups, "roc_auc", confidence)
    if worse := auc.lower(LEAST_AUC_CHANGE):
        template = N_("The model ranks worse in {names}: AUC is as low as {value}, against {usual}.")
        yield _difference("ranks_worse", template, results, worse, "roc_auc", auc.usual)
    elif better := auc.higher(LEAST_AUC_CHANGE):
        template = N_("The model ranks better in {names}: AUC is as high as {value}, against {usual}.")
        yield _difference("ranks_better", template, results, better, "roc_auc", auc.usual)
    else:
        yield from overall_finding(results, LEAST_AUC_CHANGE)
    if is_reached:
        yield from _unmet(results, groups)
        recall = _Figures.of(groups, "recall", confidence)
        if missing := [group for group in recall.lower(_LEAST_RECALL_DROP) if group not in worse]:
            template = N_("More is missed in {names}: recall is as low as {value}, against {usual}.")
            yield _difference("recall_lower", template, results, missing, "recall", recall.usual)
        heavy = [] if shared == "positives" else making_errors(results.groups, "fn", confidence)
        if any(group not in worse and group not in missing for group in heavy):
            yield from _errors(results, "fn", heavy)
    if results.periods:
        yield from _changes(results)


def lost_rows(
    groups: Sequence[JudgedSubset], periods: Sequence[JudgedSubset], confidence: float
) -> Iterator[Message]:
    if losing := losing_rows(groups, confidence):
        lost, kept = sum(one.own_left_out for one in losing), sum(one.own_rows for one in losing)
        lost_by_all = sum(one.own_left_out for one in groups)
        others = sum(one.own_rows for one in groups) + lost_by_all - lost - kept
        yield Message(
            "segment_loses_rows",
            "In {names}, {count:,} of {total:,} rows are left out, against {usual} elsewhere.",
            names=_names(periods, losing),
            count=lost,
            total=lost + kept,
            usual=share_text((lost_by_all - lost) / (others or math.nan)),
        )


def _errors(results: SegmentResults, cell: Cell, groups: Sequence[Group]) -> Iterator[Message]:
    if not groups:
        return
    whole, side = results.outcome.counts, "negatives" if cell == "fp" else "positives"
    words = {
        "names": _names(results.periods, groups),
        "count": count_text(sum(group.counts[cell] for group in groups)),
        "total": count_text(whole[cell]),
        "share": share_text(sum(getattr(group.counts, side) for group in groups) / getattr(whole, side)),
    }
    if cell == "fp":
        template = N_("{count} of the {total} false alarms come from {names}, with {share} of the negatives.")
        yield Message("many_false_alarms", template, **words)
    else:
        template = N_("{count} of the {total} misses come from {names}, with {share} of the positives.")
        yield Message("many_misses", template, **words)


def _difference(
    code: str, template: str, results: SegmentResults, groups: list[Group], key: str, usual: float
) -> Message:
    furthest = max(values_of(groups, key).tolist(), key=lambda value: abs(value - usual))
    write = rate_text if QUANTITIES[key].kind == "share" else decimal_text
    texts = {"value": write(furthest, 3), "usual": write(usual, 3)}
    return Message(code, template, names=_names(results.periods, groups), **texts)


def _unmet(results: SegmentResults, groups: Sequence[Group]) -> Iterator[Message]:
    for wanted in results.requirements:
        if results.periods or wanted.metric not in _WORKLOADS:
            found = _Figures.of(groups, wanted.metric, results.outcome.parameters.confidence)
            kindest = found.values + (found.above if wanted.at_least else -found.below)
            if failing := found.where(~wanted.accepts(kindest)):
                template = N_("The requirement {requirement} is clearly not met in {names}.")
                words = {
                    "requirement": quoted(requirement_text(wanted)),
                    "names": _names(results.periods, failing),
                }
                yield Message("segment_requirement_not_met", template, **words)


def _changes(results: SegmentResults) -> Iterator[Message]:
    share = _Figures.of(results.periods, "prevalence", results.outcome.parameters.confidence)
    least = _LEAST_MIX_CHANGE * share.usual
    if mixed := [*share.lower(least), *share.higher(least)]:
        yield Message(
            "mix_changes",
            "The class mix differs in {names}, which changes precision and AP but not AUC.",
            names=_names(results.periods, mixed),
        )
    periods = results.periods
    if shifted := [period for period in periods if period.standing.shift.is_large(len(periods))]:
        yield Message(
            "scores_shift", "The scores have shifted in {names}.", names=_names(results.periods, shifted)
        )


def _names(periods: Sequence[JudgedSubset], groups: Sequence[JudgedSubset]) -> str:
    """Periods that follow each other are named as one stretch."""
    if not periods:
        return listed(group.title for group in groups)
    runs = [list(run) for is_named, run in groupby(periods, set(groups).__contains__) if is_named]
    names = []
    for run in runs:
        stretch = _("{first} to {last}").format(first=run[0].title, last=run[-1].title)
        names += [stretch] if len(run) > 2 else [period.title for period in run]
    names += [group.title for group in groups if group.name == MISSING_NAME]
    if len(names) > _MOST_RUNS:
        names[_MOST_RUNS:] = ["…"]
    return _(", ").join(names)


def mix_differs(first: Group, second: Group, confidence: float) -> bool:
    least = _LEAST_MIX_CHANGE * first.value("prevalence")
    return bool(_Figures.of([first, second], "prevalence", confidence).lower(least))
