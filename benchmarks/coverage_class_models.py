"""How often the comparison of models of many classes or labels holds, on synthetic scores."""

from collections import defaultdict

import numpy as np
import pyarrow as pa
from coverage_tables import Cells, print_table

from evalgui.analysis.analysing import analyse
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.class_comparison.changes import Decided
from evalgui.analysis.class_comparison.paired import ClassTests, compare
from evalgui.analysis.options import Options
from evalgui.tables.table import MemoryTable
from evalgui.views.comparison.class_models import verdict

SHARES = {"a": 0.45, "b": 0.3, "c": 0.18, "d": 0.07}
SIZE, POPULATION = 400, 100_000
KEYS = ("recall", "precision", "f1", "roc_auc")
TASKS = ("Classes", "Labels", "Tuned labels")


def _analysis(task: str, design: str, size: int, gain: float, random: np.random.Generator) -> Analysis:
    shares, cluster = np.array(list(SHARES.values())), np.arange(size) // 5
    chance, noise = random.random((size, len(shares))), random.normal(size=(3, size, len(shares)))
    if design == "Clusters":  # a cluster's rows mostly share their class, and partly their errors
        chance = np.where(random.random((size, 1)) < 0.7, random.random(chance.shape)[cluster], chance)
        noise = 0.8 * noise + 0.6 * random.normal(size=noise.shape)[:, cluster]
    columns = {"w": random.choice([1.0, 4.0], size), "g": cluster}
    if task == "Classes":
        classes = shares.cumsum()[:-1].searchsorted(chance[:, 0])
        actual, labels = np.eye(len(shares))[classes], {"label": np.array(list(SHARES))[classes]}
    else:
        actual = chance < shares
        labels = dict(zip(SHARES, actual.T.astype(int), strict=True))
    scores = {}
    for model, skill, own in (("old", 1.6, noise[1]), ("new", 1.6 + gain, noise[2])):
        odds = np.exp((actual - 0.5) * skill + 0.8 * noise[0] + 0.6 * own)
        values = odds / (odds.sum(axis=1, keepdims=True) if task == "Classes" else 1 + odds)
        scores |= {f"{model}_{name}": values[:, index] for index, name in enumerate(SHARES)}
    options = Options(
        label=list(labels),
        score=list(scores),
        weight="w" if design == "Weights" else None,
        cluster="g" if design == "Clusters" else None,
        maximize="f1" if task == "Tuned labels" else None,
        bootstrap=200,
    )
    return analyse(options.choices(MemoryTable("synthetic", pa.table(columns | labels | scores))))


def _cells(task: str, design: str, truth: dict[str, ClassTests], runs: int) -> Cells:
    random, seen = np.random.default_rng([*f"{task} {design}".encode()]), defaultdict(list)
    for _ in range(runs):
        unequal, equal = (_analysis(task, design, SIZE, gain, random) for gain in (0.4, 0))
        for key, true in truth.items():
            for place, one in compare(unequal, key).items():
                if np.isfinite(one.test.low):
                    kind = "One class" if isinstance(place[1], Decided) else "An average"
                    seen[f"{kind}: {key} holds"].append(
                        one.test.low <= true[place].test.value <= one.test.high
                    )
        for key in KEYS[:3]:
            tests = [one.test for place, one in compare(equal, key).items() if isinstance(place[1], Decided)]
            seen[f"Some class is said to differ in {key}"].append(any(one.p_holm < 0.05 for one in tests))
        seen["One of two equal models is called better"].append(
            verdict(equal, ("old", "new")).code == "better"
        )
    untried = {f"{kind}: roc_auc holds": "–" for kind in ("One class", "An average")}
    return untried | {name: f"{100 * np.mean(values):.0f}" for name, values in seen.items()}


def class_models_study(runs: int) -> None:
    columns = {}
    for task in TASKS:
        population = _analysis(task, "Plain", POPULATION, 0.4, np.random.default_rng(0))
        truth = {key: compare(population, key) for key in (KEYS if task == "Classes" else KEYS[:3])}
        columns[task] = [_cells(task, design, truth, runs) for design in ("Plain", "Weights", "Clusters")]
    print_table("Models of many classes or labels, % (plain / weights / clusters)", columns)
