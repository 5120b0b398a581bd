"""Finds each segment's own threshold: by the goal on that segment alone, or within one shared budget."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from evalgui.analysis.choice_parts.threshold_by import SegmentThreshold, ThresholdBy
from evalgui.analysis.choices import Decision
from evalgui.analysis.outcome import Fallback, Outcome, OwnThresholds
from evalgui.analysis.segment_rule import SegmentRule, values_of
from evalgui.analysis.subsets.partition import Members, subset
from evalgui.analysis.subsets.smallness import is_few
from evalgui.analysis.target import DEFAULT_GOAL, Target
from evalgui.core.arrays import Floats, Integers, positions_of
from evalgui.core.budget import Alternatives, allocate
from evalgui.core.counts import Counts
from evalgui.core.goals import TOLERANCE, Goal, GoalSearch
from evalgui.core.metrics import METRICS, Parameters
from evalgui.core.ranking import Ranking
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.segments.grouping import MISSING_NAME, count_codes

# Each segment adds its own part to these, whatever the others flag.
_TOTALS = {"flagged", "flagged_per_day", "cost"}
_ADDING_UP = _TOTALS | {"recall", "fnr", "specificity", "fpr", "flagged_share", "amount_recall"}
_ADDING_UP |= {"approval_rate", "amount_flagged_share", "accuracy", "balanced_accuracy", "youden"}


def has_budget(goal: Goal) -> bool:
    return len(goal.requirements) == 1 and _ADDING_UP.issuperset(goal.metrics)


def must_share(goal: Goal) -> bool:
    """A limit on a total, such as flags a day, cannot be given to each segment in full."""
    return has_budget(goal) and goal.requirements[0].metric in _TOTALS


def outcome_for(target: Target, decision: Decision, parameters: Parameters, by: ThresholdBy) -> Outcome:
    """A threshold set by hand holds the goal off, for the segments as for all rows."""
    outcome = Outcome(target, decision, parameters)
    if by.column is None or not outcome.main.is_threshold:
        return outcome
    by_hand = SegmentRule(by.column, decision.rule.segments)
    goal = {"goal": decision.rule.goal, "youden": DEFAULT_GOAL}.get(outcome.main.origin)
    if goal is None:
        return outcome.with_own(OwnThresholds(by_hand))
    asked = by_hand, goal, parameters, by.shares_budget, outcome.threshold
    return outcome.with_own(target.memo(("own", *asked[:-1]), lambda: _solve(target, *asked)))


def ranking_of_part(
    target: Target, positions: Integers, shares: Floats | None = None, unlabelled: Predictions | None = None
) -> Ranking:
    """Rank some of a target's rows, or a share of each. A prevalence rescales them as it does all rows."""
    rows = target.subject.predictions
    rows = subset(rows, positions, {target.name: rows.scores[target.name][positions]})
    rows = replace(
        rows, unlabelled=unlabelled if len(positions) else None
    )  # or they would stand for the part
    if shares is not None:
        rows = replace(rows, weights=shares if rows.weights is None else rows.weights * shares)
    costs = {
        cell: one[positions] if isinstance(one, np.ndarray) else one for cell, one in target.costs.items()
    }
    amounts = None if target.amounts is None else target.amounts[positions]
    return replace(
        Target(target.subject.on(rows), costs, None, amounts=amounts).ranking, scale=target.ranking.scale
    )


def unlabelled_in(target: Target, column: str, code: int | None, share: float = 1.0) -> Predictions | None:
    """The rows with no label, which an approval rate counts: a segment's, or with None all."""
    if (rows := target.subject.predictions.unlabelled) is None:
        return None
    if code is not None:
        rows = subset(rows, positions_of(values_of(rows, column).of(rows) == code))
    if share != 1:
        rows = replace(
            rows, weights=np.full(rows.size, share) if rows.weights is None else rows.weights * share
        )
    return rows if rows.size else None


def members_of(target: Target, column: str) -> Members:
    rows = target.subject.predictions
    segments = values_of(rows, column)
    return Members(segments.of(rows), len(segments.names))


def _large_segments(target: Target, members: Members) -> list[int]:
    """Give the codes of the segments that have enough independent cases of both classes."""
    subject, size = target.subject, len(members.sizes)
    rows = subject.predictions
    sides = 2 * members.codes.astype(np.min_scalar_type(2 * size)) + subject.actual
    fewest = count_codes(sides, 2 * size, rows.counts).reshape(size, 2).min(axis=1)
    found = [code for code, cases in enumerate(fewest) if not is_few(cases)]
    if rows.clusters is None and not subject.design.is_weighted:
        return found
    return [code for code in found if not is_few(min(subject.on(subset(rows, members[code])).sample.cases))]


def _solve(
    target: Target, by_hand: SegmentRule, goal: Goal, parameters: Parameters, shares: bool, common: float
) -> OwnThresholds:
    segments = values_of(target.subject.predictions, by_hand.column)
    members = members_of(target, by_hand.column)
    names, typed = segments.names, by_hand.by_code(segments)
    large = [code for code in _large_segments(target, members) if names[code] != MISSING_NAME]
    free = {
        code: ranking_of_part(target, members[code], None, unlabelled_in(target, by_hand.column, code))
        for code in large
        if code not in typed
    }
    is_shared = has_budget(goal) and (shares or must_share(goal))
    start = by_hand.deciding(target, common).counts if typed else target.ranking.counts(common)
    found, gap = thresholds_for(free, goal, parameters, common, start, is_shared)
    fallbacks: dict[str, Fallback] = {
        names[code]: "blank" if names[code] == MISSING_NAME else "unreachable" if code in free else "small"
        for code in np.flatnonzero(members.sizes).tolist()
        if code not in found and code not in typed
    }
    solved = tuple(SegmentThreshold(names[code], threshold) for code, threshold in found.items())
    rule = replace(by_hand, thresholds=(*by_hand.thresholds, *solved))
    return OwnThresholds(rule, goal, tuple(names[code] for code in free), fallbacks, is_shared, gap)


def thresholds_for(
    free: Mapping[int, Ranking],
    goal: Goal,
    parameters: Parameters,
    common: float,
    start: Counts,
    shares: bool,
) -> tuple[dict[int, float], float]:
    """Give the thresholds of the `free` segments that reach the goal, and the gap to the best possible.

    `start` is the counts of all rows, while these segments are still at the `common` threshold.
    """
    if shares and free:
        return _shared(free, goal, parameters, common, start)
    found = {}
    for code, ranking in free.items():
        own = parameters.for_part_of_a_day(ranking.total / start.total) if parameters.volume else parameters
        if (threshold := GoalSearch(ranking, own).solve(goal)) is not None:
            found[code] = threshold
    return found, 0.0


def _shared(
    free: Mapping[int, Ranking], goal: Goal, parameters: Parameters, common: float, start: Counts
) -> tuple[dict[int, float], float]:
    (limit,) = goal.requirements

    def change(key: str, is_raised: bool) -> Callable[[Counts], Floats]:
        metric, sign = METRICS[key], 1 if is_raised else -1
        return lambda counts: sign * (metric(counts, parameters) - metric(start, parameters))

    spend, gain = change(limit.metric, not limit.at_least), change(goal.metric, goal.maximize)
    lists: list[Alternatives] = []
    candidates: list[Floats] = []
    for ranking in (one.decidable for one in free.values()):
        levels = ranking.levels_between(ranking.lowest_level, ranking.level_past_end)
        candidates.append(ranking.turn(np.append(levels, ranking.level_past_end)[::-1]))
        together = start.plus(ranking.counts(common), -1).plus(ranking.counts(candidates[-1]))
        lists.append(Alternatives(spend(together), gain(together)))
    used = float(METRICS[limit.metric](start, parameters))
    budget = used - limit.value if limit.at_least else limit.value - used
    found = allocate(lists, budget + max(TOLERANCE, abs(limit.value) * 1e-14) / 2)
    if found is None:
        return {}, 0.0
    picked: Sequence[float] = [float(own[pick]) for own, pick in zip(candidates, found.picks, strict=True)]
    return dict(zip(free, picked, strict=True)), found.gap
