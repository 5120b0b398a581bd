"""Whether the gain of a threshold for each segment over a common one is stated honestly.

The scores are synthetic and normal, so what the chosen thresholds do on new rows is known exactly.
"""

from statistics import NormalDist

import numpy as np
import pandas as pd
from coverage_tables import Cells, print_table

from evalgui.analysis.analysing import analyse
from evalgui.analysis.options import Options
from evalgui.analysis.segments.threshold_gain import gains_of
from evalgui.core.metrics import METRICS
from evalgui.tables.formats import frames

SEGMENTS, ROWS, POSITIVE_SHARE, SEPARATION = 4, 1200, 0.3, 1.5
GOALS = {
    "Youden's J": {"maximize": "youden"},
    "Recall, sharing an FPR of 10%": {"maximize": "recall", "require": "fpr<=0.1", "share_budget": True},
}


def _cells(goal: dict[str, object], step: float, runs: int) -> Cells:
    shifts, found = step * np.arange(SEGMENTS), []
    for run in range(runs):
        generator = np.random.default_rng(run)
        segment, label = generator.integers(0, SEGMENTS, ROWS), generator.random(ROWS) < POSITIVE_SHARE
        score = generator.normal(shifts[segment] + SEPARATION * label)
        table = frames.read(pd.DataFrame({"label": label, "score": score, "segment": segment}), "synthetic")
        options = Options(label="label", score="score", threshold_by="segment", **goal)
        analysis = analyse(options.choices(table))
        outcome = analysis.outcome
        own = {int(one.segment): one.threshold for one in outcome.main.fixed_rule.segments}
        thresholds = [own.get(index, outcome.threshold) for index in range(SEGMENTS)]
        truth = [
            np.mean(
                [one.cdf(outcome.threshold) - one.cdf(at) for one, at in zip(sides, thresholds, strict=True)]
            )
            for sides in ([NormalDist(shift + gap) for shift in shifts] for gap in (SEPARATION, 0))
        ]
        stated = [
            [METRICS[key](gain.own) - METRICS[key](gain.common) for key in ("recall", "fpr")]
            for gain in gains_of(analysis, "score")
        ]
        found.append([*stated, truth])
    lines = "On the same rows", "Cross-validated", "On new rows"
    means = zip(lines, 100 * np.mean(found, axis=0), strict=True)
    return {line: f"{recall:+.1f} ({fpr:+.1f})" for line, (recall, fpr) in means}


def segment_thresholds_study(runs: int) -> None:
    columns = {name: [_cells(goal, step, runs) for step in (0.0, 0.7)] for name, goal in GOALS.items()}
    print_table("Gain in recall (and FPR), points; equal / shifted segments", columns)
