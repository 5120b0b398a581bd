"""How much a tuned threshold flatters itself: choose it again on each sample, and judge it on the rest."""

import math
from dataclasses import dataclass, replace

import numpy as np

from evalgui.core.arrays import Booleans, Floats, Integers
from evalgui.core.counts import CELLS, Costs, Counts
from evalgui.core.goals import TOLERANCE, Goal
from evalgui.core.metrics import METRICS, Parameters
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty import interval
from evalgui.core.uncertainty.bootstrap import FEW_NEGATIVES, FEW_TO_RESAMPLE, tail_share, unseen_negatives
from evalgui.core.uncertainty.cell_sums import FN, FP, CellSums, cells_at
from evalgui.core.uncertainty.guarantees import certify_all
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.rates import CLOSED_FORMS, FEW_IN_A_CELL, RateIntervals
from evalgui.core.uncertainty.resampling import Resamples, cuts_at, resample, spread_scores
from evalgui.core.uncertainty.sample import Sample
from evalgui.core.uncertainty.whole_draws import Plan
from evalgui.progress import Progress, unwatched

_MOST_OF_A_CLASS = 512
_MOST_GUARANTEES = 200  # each takes a search of its own
_ERRORS_OF = {"precision": FP, "npv": FN, "false_omission_rate": FN}


@dataclass(frozen=True)
class Optimism:
    goal: Goal
    seen: dict[str, float]
    expected: dict[str, float]  # the mean on the rows left out
    wander: tuple[float, float]  # thresholds, ascending, between which most choices fell; NaN if none
    samples: int
    reached: int  # the samples in which some threshold met the goal
    on_curve: Interval | None = None  # of the best value that meets the requirements, if the goal has any
    is_rough: bool = False  # too few rows lie beyond the threshold to tell what to expect of its floor


def candidates(ranking: Ranking, threshold: float) -> Floats:
    """Ascending levels: every score where they are few, otherwise densest around the chosen one."""
    picks = [np.array([ranking.lowest_level])]
    steps = np.geomspace(1, max(ranking.size, 2), _MOST_OF_A_CLASS // 2).astype(np.int64)
    for rows, index in zip(ranking.classes, ranking.cut_at(threshold), strict=True):
        near = np.concatenate([index - steps, index + steps - 1])
        near = near[(near >= 0) & (near < rows.size)]
        picks += [spread_scores(rows.scores, _MOST_OF_A_CLASS), rows.scores[near]]
    return np.unique(np.concatenate(picks))


def _best_cuts(counts: Counts, merit: Floats) -> Integers:
    """Find each sample's best cut, by the solver's rule for ties. It is -1 where there is none."""
    best = merit.max(axis=1, keepdims=True)
    tied = merit >= best - np.maximum(TOLERANCE, np.abs(best) * 1e-14)
    tied &= counts.fp == np.where(tied, counts.fp, np.inf).min(axis=1, keepdims=True)
    return np.where(best[:, 0] > -np.inf, np.where(tied, counts.fn, np.inf).argmin(axis=1), -1)


def _guaranteed(drawn: Resamples, goal: Goal, prevalence: float | None, parameters: Parameters) -> Booleans:
    """The cuts that each sample would certify, taking its bins for counted rows."""
    levels = -np.arange(drawn.tp.shape[1], dtype=float)
    actual, scores = np.arange(2 * len(levels) - 2) < len(levels) - 1, np.tile(levels[1:], 2)
    usable = np.zeros(drawn.tp.shape, bool)
    for row, weights in zip(usable, np.hstack([np.diff(drawn.tp), np.diff(drawn.fp)]).round(), strict=True):
        if (filled := weights > 0).any():
            ranking = Ranking.build(actual[filled], scores[filled], weights[filled])
            runs = certify_all(ranking, goal.requirements, prevalence, parameters).allowed
            for first, last in runs:
                row |= (levels >= first) & (levels <= math.ceil(last))
    return usable


def _merit(
    drawn: Resamples, counts: Counts, goal: Goal, prevalence: float | None, parameters: Parameters
) -> Floats:
    certified = _guaranteed(drawn, goal, prevalence, parameters) if goal.is_guaranteed else None
    return goal.merit(counts, parameters, certified)


def choose_cuts(
    drawn: Resamples, counts: Counts, goal: Goal, prevalence: float | None, parameters: Parameters
) -> Integers:
    """Solve the goal on each sample, whose `counts` these are. The cut is -1 where it is out of reach."""
    return _best_cuts(counts, _merit(drawn, counts, goal, prevalence, parameters))


def plan_for(goal: Goal, plan: Plan) -> Plan:
    return replace(plan, samples=min(plan.samples, _MOST_GUARANTEES)) if goal.is_guaranteed else plan


def _floors(goal: Goal) -> list[str]:
    """Precision and NPV, if the goal sets a floor on them. Neither moves steadily with the threshold."""
    asked = (one.metric for one in goal.requirements if one.at_least == METRICS[one.metric].higher_is_better)
    return [key for key in asked if key in _ERRORS_OF]


def _on_curve(
    goal: Goal, value: float, merits: Floats, sample: Sample, cells: CellSums, fixed: Interval, plan: Plan
) -> Interval:
    """The percentiles of each sample's best merit, and no narrower than the interval at a `fixed` threshold.

    The worse limit comes from the first row of `merits`, and the better from the second. A sample in which
    no threshold meets the goal counts as the worst value: leaving it out would flatter.
    """
    if sample.fewest_cases < 2:
        return interval.TOO_LITTLE
    beyond = max(round(tail_share(plan.confidence, sample.fewest_cases) * (plan.samples + 1)) - 1, 0)
    ends = np.sort(merits)[[0, 1], [beyond, -1 - beyond]] * (1 if goal.maximize else -1)
    values = [value, *ends.clip(*METRICS[goal.metric].limits).tolist(), *(fixed[:2] if fixed.exists else ())]
    if min(values) == max(values):
        return interval.NO_SPREAD
    has_few_errors = min(cells.cases(FP), cells.cases(FN)) < FEW_IN_A_CELL - 1e-6
    caveat = interval.FEW_ERRORS if has_few_errors else sample.caveat
    return Interval(min(values), max(values), interval.ON_CURVE, caveat)


def optimism(
    sample: Sample,
    ranking: Ranking,
    goal: Goal,
    threshold: float,
    prevalence: float | None,
    costs: Costs,
    parameters: Parameters,
    plan: Plan,
    progress: Progress = unwatched,
    amounts: Floats | None = None,
) -> Optimism:
    """Solve the goal again on each sample. `ranking` and `threshold` are those of all rows, with costs."""
    keys = dict.fromkeys([*goal.metrics, "precision", "recall", "specificity"])
    plan = replace(plan_for(goal, plan), left_out=True)
    levels, seen = candidates(ranking.decidable, threshold), ranking.counts(threshold)
    total, costs = float(seen.total), costs if "cost" in keys else {}
    floors = [] if goal.is_guaranteed else _floors(goal)
    unseen = unseen_negatives(sample, prevalence, plan.confidence) if "precision" in floors else 0.0
    of_cut = np.concatenate([[ranking.level_past_end], levels[::-1], levels[:1]])
    passed, unlabelled = ranking.counts(ranking.turn(of_cut)).unlabelled  # these rows are not drawn again
    choices, judged, merits = [], [], []
    amounts = amounts if goal.needs_amounts else None
    for drawn, left in resample(sample, cuts_at(ranking, levels), plan, progress, costs, amounts):
        counts = replace(drawn.counts(prevalence, total, costs), unlabelled=(passed, unlabelled))
        merit = wary = _merit(drawn, counts, goal, prevalence, parameters)
        if unseen:
            wary_counts = drawn._replace(fp=drawn.fp + unseen).counts(prevalence, total, costs)
            wary = goal.merit(replace(wary_counts, unlabelled=counts.unlabelled), parameters)
        merits.append([wary.max(axis=1), merit.max(axis=1)])
        chosen = _best_cuts(counts, merit)
        reached = np.flatnonzero(chosen >= 0)
        rest = left.counts(prevalence, total, costs)
        money = [rest.amounts[cell] for cell in CELLS] if rest.amounts else []
        cells = np.broadcast_arrays(rest.tp, rest.fp, rest.fn, rest.tn, rest.cost, *money)
        judged.append(np.array([cell[reached, chosen[reached]] for cell in cells]))
        choices.append(chosen[reached])

    picked, cells_left = np.concatenate(choices), np.hstack(judged)
    cells_left = cells_left[:, ~np.isnan(cells_left[:4]).any(axis=0)]
    expected, wander = dict.fromkeys(keys, math.nan), (math.nan, math.nan)
    if cells_left.size:
        # A ratio on the few rows that one sample leaves out is biased, so the counts are averaged first.
        tp, fp, fn, tn, cost, *money = cells_left.mean(axis=1).tolist()
        mean = Counts(tp, fp, fn, tn, cost, Counts(*money) if money else None)
        if unlabelled:
            mean = replace(mean, unlabelled=(passed[picked].mean(), unlabelled))
        expected = {key: float(METRICS[key](mean, parameters)) for key in keys}
        tail = (1 - plan.confidence) / 2
        strict, loose = ranking.turn(of_cut[np.quantile(picked, [tail, 1 - tail], method="nearest")]).tolist()
        wander = (strict, loose) if ranking.lower_is_positive else (loose, strict)
    values = {key: float(METRICS[key](seen, parameters)) for key in keys}
    # Under a floor, the rows left out err low by about as much as the rows seen err high.
    expected |= {key: (expected[key] + values[key]) / 2 for key in floors}
    found = Optimism(goal, values, expected, wander, plan.samples, len(picked))
    if not goal.requirements:
        return found
    sums, key = cells_at(sample, threshold), goal.metric
    fixed = RateIntervals(sums, prevalence, parameters).of(key) if key in CLOSED_FORMS else interval.NO_METHOD
    on_curve = _on_curve(goal, values[key], np.hstack(merits), sample, sums, fixed, plan)
    if unseen:
        on_curve = on_curve._replace(caveat=on_curve.caveat or FEW_NEGATIVES)
    is_rough = any(sums.cases(_ERRORS_OF[floor]) < FEW_TO_RESAMPLE - 1e-6 for floor in floors)
    return replace(found, on_curve=on_curve, is_rough=is_rough)
