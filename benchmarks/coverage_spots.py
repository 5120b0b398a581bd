"""How often the search for weak spots invents one, and how often it finds one that is planted."""

import numpy as np
import pyarrow as pa
from coverage_tables import Cells, print_table

from evalgui.analysis.analysing import analyse
from evalgui.analysis.options import Options
from evalgui.analysis.spots.weak_spots import WeakSpot, weak_spots
from evalgui.tables.table import MemoryTable

ROWS = 6000
KINDS = ("Plain", "Weights", "Sampled by score", "Clusters", "Few clusters", "Two models")
PLANTED = ["a=v0", "b=v0"]


def _spots(kind: str, missed: float, random: np.random.Generator) -> list[WeakSpot]:
    """A tenth of each class is wrong, and in the planted spot `missed` of the positives are."""
    size = 3 * ROWS if kind == "Sampled by score" else ROWS
    cluster = random.integers(0, 30 if kind == "Few clusters" else 600, size)
    unit = cluster if "lusters" in kind else np.arange(size)  # a cluster has one value of half the columns
    levels = dict(zip("abcdef", (4, 5, 2, 3, 8, 30), strict=True))
    codes = {name: random.integers(0, count, size) for name, count in levels.items()}
    codes |= {name: codes[name][unit] for name in "bdf"}
    columns = {name: np.char.add("v", values.astype(str)) for name, values in codes.items()}
    columns |= {"x": random.normal(size=size), "y": random.lognormal(size=size)[unit]}
    actual = random.random(size) < np.where(codes["c"] == 0, 0.35, 0.15)
    rate = random.beta(0.5, 4.5, size)[unit] if "lusters" in kind else 0.1
    is_planted = actual & (codes["a"] == 0) & (codes["b"] == 0) & (missed > 0.1)
    flagged = actual ^ (random.random(size) < np.where(is_planted, missed, rate))
    columns |= {"label": actual, "score": (flagged + random.random(size)) / 2}
    options: dict[str, object] = {"label": "label", "score": ["score"], "threshold": "0.5"}
    if kind == "Weights":
        columns["w"], options["weight"] = random.lognormal(0, 0.8, size) * (1 + 3 * (codes["d"] == 0)), "w"
    elif kind == "Sampled by score":
        columns["w"], options["weight"] = np.where(flagged, 1.0, 20.0), "w"
        is_kept = flagged | (random.random(size) < 1 / 20)
        columns = {name: values[is_kept] for name, values in columns.items()}
    elif "lusters" in kind:
        columns["g"], options["cluster"] = cluster, "g"
    elif kind == "Two models":
        columns["old"] = ((actual ^ (random.random(size) < 0.1)) + random.random(size)) / 2
        options["score"] = ["score", "old"]
    analysis = analyse(Options(**options).choices(MemoryTable("synthetic", pa.table(columns))))
    return [spot for name in analysis.targets for spot in weak_spots(analysis, name).spots]


def _cells(kind: str, runs: int) -> Cells:
    random, few = np.random.default_rng(KINDS.index(kind)), max(runs // 6, 1)
    invented = sum(bool(_spots(kind, 0.1, random)) for _ in range(runs))
    cells = {"Any finding, where there is no weak spot": f"{100 * invented / runs:.1f}"}
    others = 0
    for missed in (0.4, 0.8):
        files = [[list(map(str, spot.where)) for spot in _spots(kind, missed, random)] for _ in range(few)]
        cells[f"A spot that misses {missed:.0%} is named exactly"] = (
            f"{100 * sum(PLANTED in one for one in files) / few:.0f}"
        )
        others += sum(any(not {*PLANTED} & {*where} for where in one) for one in files)
    return cells | {"An unrelated finding beside it": f"{100 * others / (2 * few):.0f}"}


def spots_study(runs: int) -> None:
    print_table("Weak spots, %", {kind: [_cells(kind, runs)] for kind in KINDS})
