"""How often calibration intervals hold the truth, and how often PSI shows a shift that is not there."""

from collections import defaultdict
from statistics import fmean

import numpy as np
from coverage_tables import Cells, print_table

import evalgui
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.assessment import Assessment
from evalgui.analysis.subsets.shift import Baseline
from evalgui.core.regression.logistic import probabilities

SIZES, MONTHS = (200, 2000), (60, 600)
POPULATION = 400_000
# The predicted log-odds are the true ones times a stretch, plus an offset.
MODELS = {
    "Calibrated": {},
    "Overconfident": {"stretch": 3.0, "offset": 1.0},
    "Rare": {"centre": -3.2},
    "Weights": {"stretch": 2.0, "design": "weight"},
    "Clusters": {"stretch": 2.0, "design": "cluster"},
}
SCORES = {
    "Plain": {},
    "Half are tied": {"lowest": -1.0},
    "Weights": {"design": "weight"},
    "Clusters": {"design": "cluster"},
}


def drawn(
    random: np.random.Generator,
    size: int,
    centre: float = -1.0,
    stretch: float = 1.0,
    offset: float = 0.0,
    design: str = "",
    lowest: float = -np.inf,
) -> Analysis:
    """Analyse a synthetic file. Weights undo sampling one negative in four; a cluster has five rows."""
    if design == "weight":
        size *= 2
    shared = random.normal(size=(2, size // 5)).repeat(5, axis=1)
    own = shared if design == "cluster" else random.normal(size=(2, size))
    odds = centre + own[0] + 0.7 * random.normal(size=size)
    chance = random.random(size)
    if design == "cluster":  # half of a cluster's rows share their luck
        chance = np.where(random.random(size) < 0.5, random.random(size // 5).repeat(5), chance)
    actual, scores = chance < probabilities(odds), probabilities(stretch * np.maximum(odds, lowest) + offset)
    options = {"cluster": np.arange(size) // 5} if design == "cluster" else {}
    if design == "weight":
        kept = actual | (random.random(size) < 0.25)
        actual, scores, options = actual[kept], scores[kept], {"weight": np.where(actual[kept], 1.0, 4.0)}
    return evalgui.evaluate(actual, scores, threshold=0.5, **options)._analysis


def _calibration(world: dict, size: int, runs: int, truth: Assessment) -> Cells:
    random, held = np.random.default_rng(size), defaultdict(list)
    fit = truth.fit()[0]
    truths = {
        "Intercept": fit.intercept.value,
        "Slope": fit.slope.value,
        "Brier score": truth.losses().brier,
        "Observed / expected": truth.means().observed_expected,
    }
    benefits = {risk: truth.ranking.counts(risk) for risk in (0.1, 0.5)}
    for _ in range(runs):
        analysis = drawn(random, size, **world)
        found = Assessment(analysis, analysis.target)
        intervals = found.fit()[1] | found.means().intervals
        for (name, true), key in zip(
            truths.items(), ("intercept", "slope", "brier", "observed_expected"), strict=True
        ):
            held[name].append(intervals[key].low <= true <= intervals[key].high)
        for risk, counts in benefits.items():
            true, limits = (
                (counts.tp - counts.fp * risk / (1 - risk)) / counts.total,
                found.benefit_interval_at(risk),
            )
            held[f"Net benefit at {risk:.0%}"].append(limits.low <= true <= limits.high)
        if curve := found.smooth():
            odds = np.log(curve.predicted / (1 - curve.predicted))
            true = probabilities((odds - world.get("offset", 0.0)) / world.get("stretch", 1.0))
            held["Smooth curve, pointwise"].append(np.mean((curve.low <= true) & (true <= curve.high)))
    return {name: f"{100 * fmean(each):.0f}" for name, each in held.items()}


def _shifts(world: dict, size: int, runs: int) -> Cells:
    random, shown = np.random.default_rng(size), defaultdict(list)
    for _ in range(runs):
        first, second = (drawn(random, size, **world).target.subject for _month in range(2))
        shift = Baseline(first).shift_of(second)
        shown["PSI over 0.25"].append(shift.psi > 0.25)
        shown["PSI over the PSI by chance"].append(shift.psi > shift.floor)
        shown["Reported as shifted"].append(shift.is_large())
    return {name: f"{100 * fmean(each):.0f}" for name, each in shown.items()}


def calibration_study(runs: int) -> None:
    columns = {}
    for name, world in MODELS.items():
        population = drawn(np.random.default_rng(0), POPULATION, **world)
        truth = Assessment(population, population.target)
        columns[name] = [_calibration(world, size, runs, truth) for size in SIZES]
    print_table("Holds the truth, % (200 / 2,000 rows)", columns)
    columns = {name: [_shifts(world, size, runs) for size in MONTHS] for name, world in SCORES.items()}
    print_table("With no shift, % (60 / 600 rows)", columns)
