"""How often each 95% interval holds the truth, and how often each guarantee is kept, as Markdown tables.

The truth is the figure in a file of two million rows from the same population. Every run is seeded.
"""

import argparse
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from statistics import fmean, stdev

import numpy as np
from coverage_areas import areas_and_amounts
from coverage_calibration import calibration_study
from coverage_checking import checking_study
from coverage_class_models import class_models_study
from coverage_combining import combining_study
from coverage_comparisons import comparisons_study
from coverage_money import money_study
from coverage_planning import planning_study
from coverage_ratios import ratios_study
from coverage_segment_thresholds import segment_thresholds_study
from coverage_spots import spots_study
from coverage_tables import Cells, print_table
from coverage_tuned import tuned_study
from coverage_worlds import WORLDS, World

from evalgui.analysis.choice_parts.uncertainty_settings import Settings
from evalgui.analysis.overview import Overview
from evalgui.analysis.target import Target
from evalgui.analysis.uncertainty import intervals
from evalgui.analysis.uncertainty.class_intervals import class_intervals
from evalgui.core.goals import Goal, Requirement
from evalgui.core.metrics import METRICS, Parameters
from evalgui.core.uncertainty.bands import curve_bands
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.optimism import optimism
from evalgui.core.uncertainty.partial import PartialRange

SIZES = (30, 100, 1000)
POPULATION = 400_000  # positives
SAMPLES = 200  # a fifth of the usual, which makes limits a little noisier
LEAST = 0.93
PARAMETERS, SPAN = Parameters(), PartialRange("specificity", 0.8, 1.0)
FIGURES = {
    "recall": "Recall",
    "specificity": "Specificity",
    "precision": "Precision",
    "npv": "NPV",
    "accuracy": "Accuracy",
    "youden": "Youden's J",
    "lr_positive": "LR+",
    "lr_negative": "LR−",
    "diagnostic_odds_ratio": "Odds ratio",
    "roc_auc": "AUC",
    "average_precision": "AP",
    "partial_auc": "Partial AUC",
    "f1": "F1",
    "mcc": "MCC",
    "cost": "Cost",
    "roc": "ROC band",
    "pr": "PR band",
}
AVERAGES = {
    ("macro", "f1"): "Macro F1",
    ("macro", "roc_auc"): "Macro AUC",
    ("weighted", "average_precision"): "Weighted AP",
    ("micro", "roc_auc"): "Micro AUC",
}
BAND_AT = {"roc": 0.1, "pr": 0.7}
RECALL, SPECIFICITY = Requirement("recall", True, 0.8), Requirement("specificity", True, 0.9)
PRECISION = Requirement("precision", True, 0.5)
GOALS = {
    "recall ≥ 80%": Goal("specificity", True, (RECALL,)),
    "specificity ≥ 90%": Goal("recall", True, (SPECIFICITY,)),
    "precision ≥ 50%": Goal("recall", True, (PRECISION,)),
    "recall ≥ 60% and specificity ≥ 80%": Goal(
        "f1", True, (replace(RECALL, value=0.6), replace(SPECIFICITY, value=0.8))
    ),
}

Trial = dict[str, tuple[float, Interval]]  # by the figure's name: its estimate and its interval


def estimates(target: Target, world: World) -> dict[str, float]:
    counts, ranking = target.ranking.counts(world.threshold), target.ranking
    found = {key: float(METRICS[key](counts, PARAMETERS)) for key in FIGURES if key in METRICS}
    found["cost"] /= counts.total  # which grows with the file
    found["partial_auc"] = intervals.partial_area(target.subject, SPAN)
    every = ranking.counts(np.append(np.inf, ranking.spaced_levels(max(ranking.size // 50_000, 1))[-2::-1]))
    recall, fpr, precision = (METRICS[key](every) for key in ("recall", "fpr", "precision"))
    found["roc"] = float(np.interp(BAND_AT["roc"], fpr, recall))
    found["pr"] = float(precision[recall.searchsorted(BAND_AT["pr"] - 1e-12)])
    return found | asdict(target.areas)


def binary_trial(world: World, positives: int, seed: int) -> Trial:
    target = world.target(np.random.default_rng(seed), positives)
    settings = Settings(bootstrap=SAMPLES, seed=seed, partial=SPAN)
    found = intervals.area_intervals(target, settings)
    found |= intervals.rate_intervals(target, world.threshold, PARAMETERS)
    found |= intervals.resampled_intervals(target, world.threshold, PARAMETERS, settings)
    total = target.ranking.counts(0.0).total
    found["cost"] = found["cost"]._replace(low=found["cost"].low / total, high=found["cost"].high / total)
    sample = target.subject.sample
    for kind, band in curve_bands(sample, target.prevalence, settings.plan).items():
        limits = (float(np.interp(BAND_AT[kind], band.x, side)) for side in (band.low, band.high))
        found[kind] = Interval(*limits, caveat=sample.caveat)
    values = estimates(target, world)
    return {name: (values[key], found[key]) for key, name in FIGURES.items()}


def class_trial(world: World, positives: int, seed: int) -> Trial:
    overview = Overview(world.classes(np.random.default_rng(seed), positives, bootstrap=SAMPLES, seed=seed))
    values, found = overview.averages, class_intervals(overview).averages
    return {name: (values[kind][key], found[kind][key]) for (kind, key), name in AVERAGES.items()}


def judge(trials: list[Trial], truths: dict[str, float]) -> tuple[Cells, Cells]:
    """Coverage, and width against that of an interval that knows the estimate's true spread."""
    coverage, widths = {}, {}
    for name, truth in truths.items():
        given = [trial[name] for trial in trials if trial[name][1].exists]
        misses = [one for _value, one in given if not one.low <= truth <= one.high]
        held = 1 - len(misses) / len(given)
        unwarned = sum(one.caveat is None for one in misses) / len(given)
        mark = "" if round(held, 2) >= LEAST else "*" if round(1 - unwarned, 2) >= LEAST else "!"
        coverage[name] = f"{100 * held:.0f}{mark}"
        width = np.median([one.high - one.low for _value, one in given])
        spread = stdev(value for value, _one in given if math.isfinite(value))
        widths[name] = f"{width / (3.92 * spread):.2f}"
    return coverage, widths


def interval_columns(world: World, sizes: list[int], runs: int) -> Iterator[tuple[Cells, Cells]]:
    values = estimates(world.target(np.random.default_rng(2**32), POPULATION), world)
    truths = {name: values[key] for key, name in FIGURES.items()}
    for positives in sizes:
        yield judge([binary_trial(world, positives, seed) for seed in range(runs)], truths)


def average_columns(world: World, sizes: list[int], runs: int) -> Iterator[tuple[Cells, Cells]]:
    if world.prevalence:
        return  # the table of classes is never rescaled
    values = Overview(world.classes(np.random.default_rng(2**32), POPULATION)).averages
    truths = {name: values[kind][key] for (kind, key), name in AVERAGES.items()}
    for positives in sizes:
        yield judge([class_trial(world, positives, seed) for seed in range(runs // 2)], truths)


def guarantee_columns(world: World, sizes: list[int], runs: int) -> Iterator[tuple[Cells, Cells]]:
    """Kept (or not given), with how often it is given; and how often the plain goal's threshold holds."""
    if world.has_weights or world.has_clusters:
        return  # no guarantee is offered
    truth = world.target(np.random.default_rng(2**32), POPULATION).ranking
    for positives in sizes:
        given, broken = defaultdict(int), defaultdict(int)
        for seed in range(runs):
            target = world.target(np.random.default_rng(seed), positives)
            for name, goal in GOALS.items():
                for guaranteed in (True, False):
                    threshold = target.solve(replace(goal, guaranteed=guaranteed), PARAMETERS).threshold
                    if threshold is not None:
                        counts = truth.counts(threshold)
                        given[name, guaranteed] += 1
                        broken[name, guaranteed] += not all(
                            r.is_met(counts, PARAMETERS) for r in goal.requirements
                        )
        kept = {
            key: f"{100 * (1 - broken[key] / runs):.0f}" for name in GOALS for key in ((name, 1), (name, 0))
        }
        yield (
            {name: f"{kept[name, True]} ({100 * given[name, True] / runs:.0f})" for name in GOALS},
            {name: kept[name, False] for name in GOALS},
        )


def optimism_columns(world: World, sizes: list[int], runs: int) -> Iterator[tuple[Cells, Cells]]:
    """The mean error, in points, of what to expect and of what was seen."""
    truth = world.target(np.random.default_rng(2**32), POPULATION).ranking
    goals = {"f1": Goal("f1"), "youden": Goal("youden")}
    for positives in sizes:
        errors = defaultdict(list)
        for seed in range(runs // 5):
            target = world.target(np.random.default_rng(seed), positives)
            plan = Settings(bootstrap=SAMPLES // 2, seed=seed).plan
            for key, goal in goals.items():
                threshold = target.solve(goal, PARAMETERS).threshold
                asked = target.subject.sample, target.ranking, goal, threshold, target.prevalence
                found, true = optimism(*asked, {}, PARAMETERS, plan), METRICS[key](truth.counts(threshold))
                errors[key].append((found.expected[key] - true, found.seen[key] - true))
        yield tuple(
            {f"Best {FIGURES[key]}": f"{100 * fmean(e[part] for e in errors[key]):+.1f}" for key in goals}
            for part in (0, 1)
        )


PARTS: dict[str, tuple[Callable[[World, list[int], int], Iterator[tuple[Cells, Cells]]], tuple[str, str]]] = {
    "intervals": (interval_columns, ("Holds the truth, %", "Width, against the ideal")),
    "averages": (average_columns, ("Holds the truth, %", "Width, against the ideal")),
    "guarantees": (guarantee_columns, ("Kept, % (given, %)", "Kept without a guarantee, %")),
    "optimism": (optimism_columns, ("Error of what to expect", "Error of what was seen")),
}
# Studies with populations of their own. Each takes the number of runs, and prints its tables.
STUDIES: dict[str, Callable[[int], None]] = {
    "areas": areas_and_amounts,
    "calibration": calibration_study,
    "class_models": class_models_study,
    "checking": checking_study,
    "combining": combining_study,
    "money": money_study,
    "spots": spots_study,
    "planning": planning_study,
    "tuned": tuned_study,
    "segment-thresholds": segment_thresholds_study,
    "comparisons": comparisons_study,
    "ratios": ratios_study,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500)
    parser.add_argument("--parts", nargs="+", choices=[*PARTS, *STUDIES], default=[*PARTS, *STUDIES])
    parser.add_argument("--worlds", nargs="+", choices=WORLDS, default=list(WORLDS))
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES)
    asked = parser.parse_args()
    print(f"Each cell is for {' / '.join(map(str, asked.sizes))} positives.")
    print(f"* under {LEAST:.0%}, but a warning goes with the excess of misses; ! under it with no warning.")
    for part in asked.parts:
        if part in STUDIES:
            STUDIES[part](asked.runs)
            continue
        measure, titles = PARTS[part]
        found = {name: list(measure(WORLDS[name], asked.sizes, asked.runs)) for name in asked.worlds}
        found = {name: sizes for name, sizes in found.items() if sizes}
        for index, title in enumerate(titles if found else ()):
            print_table(title, {name: [size[index] for size in sizes] for name, sizes in found.items()})


if __name__ == "__main__":
    main()
