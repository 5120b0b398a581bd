"""Whether the intervals from a blind sample hold the figures of all the file's rows."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pyarrow as pa
from coverage_tables import Cells, print_table

from evalgui.analysis.analysing import analyse
from evalgui.analysis.checking.marking import correction_of, with_new
from evalgui.analysis.checking.queue import all_estimates, draw_of, queue_of
from evalgui.analysis.options import Options
from evalgui.predictions.corrections.placing import LabelCell
from evalgui.tables.table import MemoryTable

ROWS, READ = 5000, (50, 200)
# The share of positives, the share of wrong labels, and the spread of the weights' logarithms.
WORLDS = {
    "plain": (0.3, 0.05, 0),
    "rare": (0.03, 0.005, 0),
    "noisy": (0.5, 0.2, 0),
    "weights": (0.3, 0.05, 1),
}
NAMES = {
    "wrong_share": "Wrong labels",
    "precision": "Precision",
    "recall": "Recall",
    "prevalence": "Positives",
}


def _one_run(random: np.random.Generator, world: str, is_unlabelled: bool) -> list[dict[str, bool]]:
    share, noise, spread = WORLDS[world]
    truth = random.random(ROWS) < share
    scores, weights = random.normal(2.0 * truth), random.lognormal(0, spread, ROWS)
    labels, flagged = truth ^ (random.random(ROWS) < noise), scores >= 1.5
    caught = weights[truth & flagged].sum()
    true = {
        "wrong_share": np.average(labels != truth, weights=weights),
        "precision": caught / weights[flagged].sum(),
        "recall": caught / weights[truth].sum(),
        "prevalence": np.average(truth, weights=weights),
    }
    table = MemoryTable("rows", pa.table({"label": labels.astype(int), "score": scores, "w": weights}))
    roles = {"no_labels": True} if is_unlabelled else {"label": "label"}
    analysis = analyse(Options(score="score", weight="w", threshold=1.5, **roles).choices(table))
    draw = draw_of(analysis, is_unlabelled)
    assert draw is not None
    rows = queue_of(analysis, draw).unread({})[: max(READ)].tolist()
    said = filter(None, (correction_of(analysis, LabelCell(row), int(truth[row])) for row in rows))
    marks = [replace(one, is_blind=True, model=draw.model, threshold=draw.threshold) for one in said]
    found = (all_estimates(analysis.with_thresholds(with_new(analysis.choices, marks[:n])))[0] for n in READ)
    return [
        {
            key: one.low <= true[key] <= one.high
            for key, one in sampled.figures.items()
            if key in NAMES and one.low <= one.high
        }
        for sampled in found
    ]


def checking_study(runs: int) -> None:
    columns: dict[str, list[Cells]] = {}
    for world in WORLDS:
        random = np.random.default_rng(0)
        held: list[dict[str, list[bool]]] = [defaultdict(list) for _count in READ]
        for run in range(2 * runs):
            for kept, found in zip(held, _one_run(random, world, bool(run % 2)), strict=True):
                for key, is_held in found.items():
                    kept[key].append(is_held)
        columns[world] = [
            {name: f"{100 * np.mean(one[key]):.0f}" for key, name in NAMES.items()} for one in held
        ]
    print_table(" / ".join(map(str, READ)) + " rows read", columns)
