"""Whether a study of the planned size succeeds as often as promised, by the product's own tests."""

from collections.abc import Callable
from statistics import NormalDist, fmean

import numpy as np
from coverage_tables import print_table

from evalgui.analysis.planning.assumptions import Values
from evalgui.analysis.planning.pilot import Pilot, PilotAreas
from evalgui.analysis.planning.study_plan import StudyPlan, plan_study
from evalgui.core.areas import areas
from evalgui.core.arrays import Booleans, Floats
from evalgui.core.comparison.auc_test import ScoredModel, compare_aucs
from evalgui.core.goals import Requirement
from evalgui.core.metrics import Parameters
from evalgui.core.planning.auc_power import obuchowski_parts, standing_covariances
from evalgui.core.planning.sizes import Size
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty.auc_interval import all_auc_intervals
from evalgui.core.uncertainty.cell_sums import cells_at
from evalgui.core.uncertainty.delong import auc_variance
from evalgui.core.uncertainty.guarantees import certify_all, lies_within
from evalgui.core.uncertainty.rates import RateIntervals
from evalgui.core.uncertainty.sample import Design, Sample

_Z = NormalDist().inv_cdf
_PILOT = Size(20_000, 20_000)  # so large that it shows the formula's error, and not a pilot's luck
Shape = Callable[[float, Floats], Floats]  # how far positives are moved, given an AUC and uniform draws


def _bell(auc: float, draws: Floats) -> Floats:
    return np.full(len(draws), 2**0.5 * _Z(auc))


def _hidden(auc: float, draws: Floats) -> Floats:
    """Some positives look just like negatives, and the rest are plain to see."""
    return np.where(draws < 2 * (1 - auc), 0.0, 8.0)


def _models(
    random: np.random.Generator, size: Size, aucs: list[float], shape: Shape
) -> tuple[Booleans, list[ScoredModel]]:
    actual = np.arange(size.total) < size.positives
    shared, draws, models = random.normal(size=size.total), random.random(size.total), []
    for auc in aucs:
        scores = (shared + random.normal(size=size.total)) / 2**0.5 + actual * shape(auc, draws)
        ranking = Ranking.build(actual, scores)
        models.append(ScoredModel(scores, ranking, areas(ranking).roc_auc))
    return actual, models


def _auc_cells(question: str, typed: Values, shape: Shape, runs: int) -> dict[str, str]:
    random = np.random.default_rng(0)
    aucs = [value for key in ("auc", "second_auc") if (value := typed.get(key))]
    null = typed.get("null_auc") or 0.5
    actual, models = _models(random, _PILOT, aucs, shape)
    parts = standing_covariances(actual, models, None)
    scales = tuple(tuple(parts[:, i, i] / obuchowski_parts(one.auc)) for i, one in enumerate(models))
    if question == "paired":
        covariance = parts.sum(axis=0)
        typed = typed | {"correlation": covariance[0, 1] / np.sqrt(covariance.diagonal().prod())}
    pilot = Pilot({}, PilotAreas((), *_PILOT, {}, scales), None, False, False)

    def succeeds(size: Size) -> bool:
        actual, models = _models(random, size, aucs, shape)
        sample, auc = Sample(models[0].ranking, Design()), models[0].auc
        if question == "paired":
            return compare_aucs(actual, models, sample, 0.95)[0].low > 0
        return all_auc_intervals(sample, auc, auc_variance(sample, auc), 0.95)[0].low > null

    def cell(plan: StudyPlan) -> str:
        sizes = [plan.size, *([plan.study.size(count)] if (count := plan.count_for_interval) else [])]
        powers = (100 * fmean(succeeds(size) for _ in range(runs)) for size in sizes)
        return " → ".join(
            f"{power:.0f} ({size.positives})" for power, size in zip(powers, sizes, strict=True)
        )

    return {"formula": cell(plan_study(question, typed)), "pilot": cell(plan_study(question, typed, pilot))}


def _rate_cells(question: str, typed: Values, runs: int) -> list[tuple[str, str]]:
    """Scores are drawn so that the threshold 0 has the expected rates."""
    random, plan = np.random.default_rng(0), plan_study(question, typed)
    means = _Z(plan.values.get("sensitivity", 0.8)), -_Z(plan.values.get("specificity", 0.8))
    wanted = [Requirement(("recall", "specificity")[one.side], True, one.bound) for one in plan.study.claims]

    def succeeds(size: Size) -> bool:
        actual = np.arange(size.total) < size.positives
        ranking = Ranking.build(actual, random.normal(np.where(actual, *means)))
        if question == "guarantee":
            return lies_within(certify_all(ranking, wanted, None, Parameters()).allowed, ranking, 0.0)
        rates = RateIntervals(cells_at(Sample(ranking, Design()), 0.0), None, Parameters())
        return all(rates.of(one.metric).low >= one.value for one in wanted)

    return [
        (
            f"{100 * plan.study.chance(count):.0f} ({plan.study.size(count).positives})",
            f"{100 * fmean(succeeds(plan.study.size(count)) for _ in range(runs)):.0f}",
        )
        for count in dict.fromkeys([plan.count, plan.count_for_power or plan.count])
    ]


_AUCS: dict[str, tuple[str, Values]] = {
    "0.6 above 0.5": ("auc", {"auc": 0.6}),
    "0.7 above 0.5": ("auc", {"auc": 0.7}),
    "0.7 above 0.5, 4 negatives each": ("auc", {"auc": 0.7, "ratio": 4}),
    "0.8 above 0.5": ("auc", {"auc": 0.8}),
    "0.9 above 0.5": ("auc", {"auc": 0.9}),
    "0.8 above 0.7": ("auc", {"auc": 0.8, "null_auc": 0.7}),
    "0.95 above 0.8": ("auc", {"auc": 0.95, "null_auc": 0.8}),
    "0.95 above 0.9": ("auc", {"auc": 0.95, "null_auc": 0.9}),
    "0.8 against 0.7": ("paired", {"auc": 0.8, "second_auc": 0.7}),
    "0.9 against 0.7": ("paired", {"auc": 0.9, "second_auc": 0.7}),
    "0.95 against 0.9": ("paired", {"auc": 0.95, "second_auc": 0.9}),
}
_RATES: dict[str, tuple[str, Values]] = {
    "Sensitivity 90% ± 5": ("width", {"sensitivity": 0.9}),
    "Specificity 80% ± 10": ("width", {"specificity": 0.8, "margin": 0.1}),
    "Guarantee 90% of 95%": ("guarantee", {"sensitivity": 0.95, "min_sensitivity": 0.9}),
    "Guarantee 80% of 90%, and 70% of 80%": (
        "guarantee",
        {"sensitivity": 0.9, "min_sensitivity": 0.8, "specificity": 0.8, "min_specificity": 0.7},
    ),
}


def planning_study(runs: int) -> None:
    columns = {}
    for name, shape in (("Bell-shaped", _bell), ("Hidden positives", _hidden)):
        found = {line: _auc_cells(*asked, shape, runs) for line, asked in _AUCS.items()}
        for source in ("formula", "pilot"):
            columns[f"{name}, {source}"] = [{line: cells[source] for line, cells in found.items()}]
    print_table("Real power for 80, % (positives)", columns)
    rates = {line: _rate_cells(*asked, runs) for line, asked in _RATES.items()}
    print_table(
        "Chance of success, %",
        {
            name: [{line: " / ".join(cell[index] for cell in cells) for line, cells in rates.items()}]
            for index, name in enumerate(("Planned (positives)", "Simulated"))
        },
    )
