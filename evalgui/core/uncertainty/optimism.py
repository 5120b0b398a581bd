"""How much a tuned threshold flatters itself: choose it again on each sample, and judge it on the rest."""

import math
from dataclasses import dataclass, replace

import numpy as np

from evalgui.core.arrays import Booleans, Floats, Integers
from evalgui.core.counts import Costs, Counts
from evalgui.core.goals import TOLERANCE, Goal
from evalgui.core.metrics import METRICS, Parameters
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty.guarantees import certify_all
from evalgui.core.uncertainty.resampling import Resamples, cuts_at, resample, spread_scores
from evalgui.core.uncertainty.sample import Sample
from evalgui.core.uncertainty.whole_draws import Plan
from evalgui.progress import Progress, unwatched

_MOST_OF_A_CLASS = 512
_MOST_GUARANTEES = 200  # each takes a search of its own


@dataclass(frozen=True)
class Optimism:
    goal: Goal
    seen: dict[str, float]
    expected: dict[str, float]  # the mean on the rows left out
    wander: tuple[float, float]  # thresholds, ascending, between which most choices fell; NaN if none
    samples: int
    reached: int  # the samples in which some threshold met the goal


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


def choose_cuts(
    drawn: Resamples, counts: Counts, goal: Goal, prevalence: float | None, parameters: Parameters
) -> Integers:
    """Solve the goal on each sample, whose `counts` these are. The cut is -1 where it is out of reach."""
    certified = _guaranteed(drawn, goal, prevalence, parameters) if goal.is_guaranteed else None
    return _best_cuts(counts, goal.merit(counts, parameters, certified))


def plan_for(goal: Goal, plan: Plan) -> Plan:
    return replace(plan, samples=min(plan.samples, _MOST_GUARANTEES)) if goal.is_guaranteed else plan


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
) -> Optimism:
    """Solve the goal again on each sample. `ranking` and `threshold` are those of all rows, with costs."""
    keys = dict.fromkeys([*goal.metrics, "precision", "recall", "specificity"])
    plan = replace(plan_for(goal, plan), left_out=True)
    levels, seen = candidates(ranking.decidable, threshold), ranking.counts(threshold)
    total, costs = float(seen.total), costs if "cost" in keys else {}
    choices, judged = [], []
    for drawn, left in resample(sample, cuts_at(ranking, levels), plan, progress, costs):
        counts = drawn.counts(prevalence, total, costs)
        chosen = choose_cuts(drawn, counts, goal, prevalence, parameters)
        reached = np.flatnonzero(chosen >= 0)
        rest = left.counts(prevalence, total, costs)
        cells = np.broadcast_arrays(rest.tp, rest.fp, rest.fn, rest.tn, rest.cost)
        judged.append(np.array([cell[reached, chosen[reached]] for cell in cells]))
        choices.append(chosen[reached])

    picked, cells_left = np.concatenate(choices), np.hstack(judged)
    cells_left = cells_left[:, ~np.isnan(cells_left[:4]).any(axis=0)]
    expected, wander = dict.fromkeys(keys, math.nan), (math.nan, math.nan)
    if cells_left.size:
        # A ratio on the few rows that one sample leaves out is biased, so the counts are averaged first.
        mean = Counts(*cells_left.mean(axis=1).tolist())
        expected = {key: float(METRICS[key](mean, parameters)) for key in keys}
        tail = (1 - plan.confidence) / 2
        of_cut = np.concatenate([[ranking.level_past_end], levels[::-1], levels[:1]])
        strict, loose = ranking.turn(of_cut[np.quantile(picked, [tail, 1 - tail], method="nearest")]).tolist()
        wander = (strict, loose) if ranking.lower_is_positive else (loose, strict)
    values = {key: float(METRICS[key](seen, parameters)) for key in keys}
    return Optimism(goal, values, expected, wander, plan.samples, len(picked))
