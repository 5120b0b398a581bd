"""Coverage and false findings of the ratios against a reference group, and coverage of swap sets' rates."""

import math
from statistics import NormalDist
from typing import Any

import numpy as np
import pyarrow as pa
from coverage_tables import Cells, print_table

from evalgui.analysis.analysing import analyse
from evalgui.analysis.choices import Pin
from evalgui.analysis.comparison.swaps import FIRST_ONLY, Cutoff, swap_sets
from evalgui.analysis.options import Options
from evalgui.analysis.segments.ratios import RATIO_OF, reference_ratios
from evalgui.tables.table import MemoryTable

PREVALENCE, GAP, THRESHOLD, STRICTER = 0.2, 1.5, 0.8, 0.2
SIZES = (60, 600)  # rows of each group
SWAP_RATE = "A swap set's rate is covered"
WORLDS: dict[str, dict[str, Any]] = {
    "2 equal": {},
    "10 equal": {"groups": 10},
    "Weights": {"is_weighted": True},
    "Clusters in a group": {"cluster": 5},
    "Clusters across groups": {"cluster": 6, "spans": True},
    "One scores higher": {"shift": 0.4},
}


def true_rates(shift: float) -> dict[str, float]:
    fnr, specificity = (NormalDist(shift + mean).cdf(THRESHOLD) for mean in (GAP, 0))
    passed = PREVALENCE * fnr + (1 - PREVALENCE) * specificity
    return {"approval_rate": passed, "fpr": 1 - specificity, "fnr": fnr}


def one_file(
    random: np.random.Generator,
    size: int,
    groups: int = 2,
    is_weighted: bool = False,
    cluster: int = 1,
    spans: bool = False,
    shift: float = 0.0,
) -> dict[str, float]:
    """A fifth of the rows have no label. A cluster's rows share their class and half of their variance."""
    index = np.arange(size * groups)
    group, clusters = index % groups if spans else index // size, index // cluster
    actual = (random.random(len(index)) < PREVALENCE)[clusters]
    noise = (random.standard_normal(len(index)) + random.standard_normal(len(index))[clusters]) / 2**0.5
    table = {
        "label": pa.array(actual.astype(int), mask=random.random(len(index)) < 0.2),
        "score": noise + GAP * actual + shift * (group == 1),
        "group": group,
        "weight": random.choice([1.0, 4.0], len(index)),
        "cluster": clusters,
    }
    options = Options(
        label="label",
        score="score",
        threshold=THRESHOLD,
        by="group",
        reference="0",
        weight="weight" if is_weighted else None,
        cluster="cluster" if cluster > 1 else None,
    )
    analysis = analyse(options.choices(MemoryTable("", pa.table(table))))
    ratios = reference_ratios(analysis, "score")
    assert ratios is not None
    found = {"Any finding": float(any(one.beyond_chance for one in ratios.others))}
    for key, name in (("approval_rate", "Share passed"), ("fpr", "FPR"), ("fnr", "FNR")):
        truth = true_rates(shift)[key] / true_rates(0)[key]
        found[f"{name}: the ratio is covered"] = _holds(
            ratios.others[0].estimate(RATIO_OF[key]).limits, truth
        )
    if not shift:
        swap = Cutoff("score"), Cutoff("score", Pin("", STRICTER))
        inside = [NormalDist(mean).cdf(THRESHOLD) - NormalDist(mean).cdf(STRICTER) for mean in (GAP, 0)]
        truth = PREVALENCE * inside[0] / (PREVALENCE * inside[0] + (1 - PREVALENCE) * inside[1])
        found[SWAP_RATE] = _holds(swap_sets(analysis, swap)[FIRST_ONLY].rate.limits, truth)
    return found


def _holds(limits: tuple[float, float] | None, truth: float) -> float:
    return float(limits[0] <= truth <= limits[1]) if limits else math.nan


def ratios_study(runs: int) -> None:
    random, columns = np.random.default_rng(0), {}
    for name, world in WORLDS.items():
        cells: list[Cells] = []
        for size in SIZES:
            files = [one_file(random, size, **world) for _ in range(runs)]
            shares = {line: f"{100 * np.nanmean([one[line] for one in files]):.0f}" for line in files[0]}
            cells.append(shares | {SWAP_RATE: shares.get(SWAP_RATE, "–")})
        columns[name] = cells
    print_table("%", columns)
