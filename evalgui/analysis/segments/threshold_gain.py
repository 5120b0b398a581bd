"""A threshold for each segment against one common threshold, on rows that had no part in choosing them."""

import math
from dataclasses import replace
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.segment_rule import values_of
from evalgui.analysis.segments.judged_sets import judged_sets
from evalgui.analysis.subsets.own_thresholds import members_of, ranking_of_part, thresholds_for, unlabelled_in
from evalgui.core.arrays import Floats, Integers, weights_or_ones
from evalgui.core.counts import Counts
from evalgui.core.goals import GoalSearch
from evalgui.core.ranking import Ranking
from evalgui.core.regression.cross_validation import Splitter
from evalgui.progress import Progress, stage, unwatched

_MOST_FOLDS, _MOST_REPEATS = 10, 3
_ENOUGH_ROWS = 10_000  # held out over all repeats


class RuleGain(NamedTuple):
    judged_on: Literal["chosen", "cross_validated", "set"]
    set_name: str | None
    common: Counts
    own: Counts


def gains_of(analysis: Analysis, name: str, progress: Progress = unwatched) -> list[RuleGain]:
    """The rows that are chosen on come first. With no other labelled set, they are cross-validated."""
    return analysis.memo(("threshold_gains", name), lambda: _gains(analysis, name, progress))


def _gains(analysis: Analysis, name: str, progress: Progress) -> list[RuleGain]:
    chosen, has_sets = analysis.chosen.nearest_outcome(name), analysis.choices.has_sets
    if not (chosen.segment_rule and chosen.target.ranking.has_labels):
        return []
    found = [
        RuleGain("chosen", analysis.sets.chosen if has_sets else None, chosen.common_counts, chosen.counts)
    ]
    for one in judged_sets(analysis, stage(progress, 0, 0.3))[1:] if has_sets else ():
        if name in one.analysis.targets and one.analysis.predictions.of(name).size:
            outcome = one.analysis.nearest_outcome(name)
            found.append(RuleGain("set", one.name, outcome.common_counts, outcome.counts))
    if len(found) == 1:
        held_out = cross_validated(chosen, analysis.choices.uncertainty.seed, stage(progress, 0.3, 1))
        found += [RuleGain("cross_validated", found[0].set_name, *held_out)] if held_out else []
    return found


def cross_validated(
    outcome: Outcome, seed: int, progress: Progress = unwatched
) -> tuple[Counts, Counts] | None:
    """Choose both rules again without each fold, and add up their counts in it: the common one's first.

    What is set by hand stays, and the same segments fall back. It is None where no goal chose anything.
    """
    own, target, parameters = outcome.main.own, outcome.target, outcome.parameters
    if own is None or (goal := own.goal) is None or not own.free:
        return None
    rows = target.subject.predictions
    segments, members = values_of(rows, own.rule.column), members_of(target, own.rule.column)
    typed = replace(own.rule, thresholds=outcome.decision.rule.segments).by_code(segments)
    free = [segments.names.index(name) for name in own.free]
    parts = {code: members[code] for code in (*free, *typed)}
    weights = weights_or_ones(rows.weights, rows.size)
    splitter = Splitter(target.subject.actual, weights, target.subject.design)
    generator = np.random.default_rng(seed)
    folds = splitter.folds(_MOST_FOLDS)
    repeats = min(_MOST_REPEATS, math.ceil(_ENOUGH_ROWS / rows.size))

    def ranked(shares: Floats, of_unlabelled: float) -> tuple[Ranking, dict[int, Ranking]]:
        def part(positions: Integers, code: int | None) -> Ranking:
            positions = positions[shares[positions] > 0]
            unlabelled = unlabelled_in(target, own.rule.column, code, of_unlabelled)
            return ranking_of_part(target, positions, shares[positions], unlabelled)

        return part(np.arange(rows.size), None), {
            code: part(positions, code) for code, positions in parts.items()
        }

    def combined(whole: Ranking, each: dict[int, Ranking], common: float, found: dict[int, float]) -> Counts:
        counts = whole.counts(common)
        for code, threshold in found.items():
            counts = counts.plus(each[code].counts(common), -1).plus(each[code].counts(threshold))
        return counts

    results: list[tuple[Counts, Counts]] = []
    for shares in (one for _ in range(repeats) for one in splitter.shares(folds, generator)):
        progress(len(results) / (repeats * folds))
        # The rest is scaled up to all rows, so that a limit on a total means the same.
        whole, each = ranked((1 - shares) * folds / (folds - 1), 1.0)
        search = GoalSearch(whole, parameters)
        if (common := search.solve(goal)) is None:
            misses = search.near_misses(goal.requirements)
            common = misses[0].threshold if misses else outcome.threshold
        start, choosing = combined(whole, each, common, typed), {c: each[c] for c in free if each[c].size}
        found, _gap = thresholds_for(choosing, goal, parameters, common, start, own.is_shared)
        whole, each = ranked(shares / repeats, 1 / (folds * repeats))
        results.append((whole.counts(common), combined(whole, each, common, typed | found)))
    commons, owns = zip(*results, strict=True)
    return reduce(Counts.plus, commons), reduce(Counts.plus, owns)
