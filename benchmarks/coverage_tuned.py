"""Goals under a requirement: the interval of the best value, and the precision to expect under a floor."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

import numpy as np
from coverage_tables import Cells, print_table
from coverage_worlds import WORLDS, World

from evalgui.analysis.target import Target
from evalgui.analysis.uncertainty.intervals import rate_intervals
from evalgui.core.goals import Goal, Requirement
from evalgui.core.metrics import METRICS, Parameters
from evalgui.core.uncertainty.optimism import Optimism, optimism
from evalgui.core.uncertainty.whole_draws import Plan

_PARAMETERS, _SIZES, _POPULATION, _SAMPLES = Parameters(), (30, 100, 300), 200_000, 200
_GOALS = {
    "Specificity at 90% recall": Goal("specificity", True, (Requirement("recall", True, 0.9),)),
    "Recall at 95% specificity": Goal("recall", True, (Requirement("specificity", True, 0.95),)),
    "Recall at 80% precision": Goal("recall", True, (Requirement("precision", True, 0.8),)),
}
_FLOOR = "Recall at 80% precision"


def _value(target: Target, key: str, threshold: float) -> float:
    return float(METRICS[key](target.ranking.counts(threshold), _PARAMETERS))


def _runs(world: World, goal: Goal, positives: int, runs: int) -> Iterator[tuple[Target, float, Optimism]]:
    for seed in range(runs):
        target = world.target(np.random.default_rng(seed), positives)
        if (threshold := target.solve(goal, _PARAMETERS).threshold) is not None:
            asked = target.subject.sample, target.ranking, goal, threshold, target.prevalence
            yield target, threshold, optimism(*asked, {}, _PARAMETERS, Plan(_SAMPLES, seed))


def _columns(world: World, truth: Target, positives: int, runs: int) -> tuple[Cells, Cells]:
    coverage, errors = {}, defaultdict(list)
    for name, goal in _GOALS.items():
        reached = truth.solve(goal, _PARAMETERS).threshold
        best, held = 0.0 if reached is None else _value(truth, goal.metric, reached), []
        for target, threshold, found in _runs(world, goal, positives, runs):
            fixed = rate_intervals(target, threshold, _PARAMETERS)[goal.metric]
            held.append([one.low <= best <= one.high for one in (found.on_curve, fixed)])
            if name == _FLOOR:
                true = _value(truth, "precision", threshold)
                errors["Expected"].append(found.expected["precision"] - true)
                errors["Seen"].append(found.seen["precision"] - true)
        coverage[name] = "{:.0f} ({:.0f})".format(*100 * np.mean(held, axis=0))
    sizes = {
        name: f"{100 * fmean(one):+.0f} ({100 * fmean(map(abs, one)):.0f})" for name, one in errors.items()
    }
    return coverage, sizes


def tuned_study(runs: int) -> None:
    found = {}
    for name in ("plain", "ties", "weights", "clusters"):
        truth = WORLDS[name].target(np.random.default_rng(2**32), _POPULATION)
        found[name] = [_columns(WORLDS[name], truth, positives, runs) for positives in _SIZES]
    print(f"\nEach cell is for {' / '.join(map(str, _SIZES))} positives.")
    titles = "Holds the truth, % (at a fixed threshold)", "Precision under a floor: mean error (its size)"
    for index, title in enumerate(titles):
        print_table(title, {name: [size[index] for size in sizes] for name, sizes in found.items()})
