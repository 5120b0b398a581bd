"""The intervals of the shares of the money, and of the equal and the larger error rate."""

import re
from collections import defaultdict

import numpy as np
from coverage_tables import Cells, print_table
from coverage_worlds import WORLDS, World

from evalgui.analysis.choice_parts.uncertainty_settings import Settings
from evalgui.analysis.target import Target
from evalgui.analysis.uncertainty import intervals
from evalgui.core.metrics import METRICS, MONEY_SHARES, Parameters

_PARAMETERS, _SIZES, _POPULATION, _SAMPLES = Parameters(), (30, 300), 400_000, 200
_SPREAD = 1.5  # of the logarithm of the amounts: the largest hundredth of the rows hold a fifth of the money
_CLOSED = ", with no bootstrap"
_THRESHOLD = 0.9  # where the two error rates meet, which is hardest for the larger of them


def _with_amounts(world: World, seed: int, positives: int) -> Target:
    random = np.random.default_rng(seed)
    target = world.target(random, positives)
    amounts = random.lognormal(0.2 * target.subject.scores, _SPREAD)
    return Target(target.subject, {}, world.prevalence, amounts=amounts)


def _column(world: World, truth: Target, positives: int, runs: int) -> Cells:
    counts = truth.ranking.counts(_THRESHOLD)
    true = {key: METRICS[key](counts) for key in (*MONEY_SHARES, "larger_error_rate")}
    true["equal_error_rate"] = truth.equal_error_rate
    true |= {f"{key}{_CLOSED}": true[key] for key in MONEY_SHARES}
    held = defaultdict(list)
    for seed in range(runs):
        target, settings = _with_amounts(world, seed, positives), Settings(bootstrap=_SAMPLES, seed=seed)
        found = intervals.resampled_intervals(target, _THRESHOLD, _PARAMETERS, settings)
        found |= intervals.resampled_area_intervals(target, settings)
        found["larger_error_rate"] = intervals.rates_at(target, _THRESHOLD, _PARAMETERS).of(
            "larger_error_rate"
        )
        closed = intervals.resampled_intervals(target, _THRESHOLD, _PARAMETERS, Settings())
        found |= {f"{key}{_CLOSED}": closed[key] for key in MONEY_SHARES}
        for key, value in true.items():
            if found[key].exists:
                held[key].append(found[key].low <= value <= found[key].high)
    return {re.sub(r"^\w+", r"`\g<0>`", key): f"{100 * np.mean(held[key]):.0f}" for key in true}


def money_study(runs: int) -> None:
    columns = {}
    for name in ("plain", "weights", "prevalence", "clusters"):
        truth = _with_amounts(WORLDS[name], 2**32, _POPULATION)
        columns[name] = [_column(WORLDS[name], truth, positives, runs) for positives in _SIZES]
    print(f"\nEach cell is for {' / '.join(map(str, _SIZES))} positives.")
    print_table("Holds the truth, %", columns)
