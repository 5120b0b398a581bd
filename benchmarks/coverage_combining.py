"""How often the combined model's intervals hold and its tests mislead, on synthetic markers."""

import numpy as np
import pyarrow as pa
from coverage_tables import Cells, print_table

from evalgui.analysis.combining.fit import fit_markers
from evalgui.core.regression.logistic import probabilities
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.equation import Term
from evalgui.predictions.loading import load_predictions
from evalgui.predictions.predictions import Predictions
from evalgui.progress import unwatched
from evalgui.tables.opening import open_table
from evalgui.tables.table import MemoryTable

MARKERS = ("a", "b", "c")  # only the first tells the classes apart, with a coefficient of 1


def _rows(size: int, kind: str, random: np.random.Generator) -> Predictions:
    values, chance = random.normal(size=(3, size)), random.random(size)
    cluster = np.arange(size) // 5
    if kind == "Clusters":  # a cluster's rows have similar markers, and mostly share their luck
        values = 0.6 * values + 0.8 * values[:, cluster]
        chance = np.where(random.random(size) < 0.7, random.random(size)[cluster], chance)
    columns = dict(zip(MARKERS, values, strict=True))
    columns |= {
        "y": chance < probabilities(values[0] - 0.5),
        "w": random.choice([1.0, 4.0], size),
        "g": cluster,
    }
    weight, clusters = "w" if kind == "Weights" else None, "g" if kind == "Clusters" else None
    roles = Roles(labels=("y",), scores=MARKERS, weight=weight, cluster=clusters)
    return load_predictions(open_table(MemoryTable("synthetic", pa.table(columns))), roles)


def _cells(size: int, kind: str, runs: int) -> Cells:
    random, held, misled = np.random.default_rng(size), 0, 0
    for _ in range(runs):
        fit = fit_markers(_rows(size, kind, random), [*map(Term, MARKERS)], 0, unwatched)
        _ratio, low, high = fit.coefficient(1, 0.95).odds_ratios
        held += low < np.e < high
        misled += fit.against_marker["a"].p < 0.05
    return {
        "The odds ratio's interval holds": f"{100 * held / runs:.0f}",
        "Noise is said to add to a marker": f"{100 * misled / runs:.0f}",
    }


def combining_study(runs: int) -> None:
    kinds = ("Plain", "Weights", "Clusters")
    columns = {kind: [_cells(size, kind, runs) for size in (100, 500)] for kind in kinds}
    print_table("Combined markers, % (100 / 500 rows)", columns)
