"""How often the interval of the folds' mean AUC holds the truth, on synthetic data.

A linear model is fitted in each fold. The truth is the mean AUC of those models on new cases, known exactly.
"""

import sys
from statistics import NormalDist

import numpy as np
import pandas as pd

from evalgui.analysis.analysing import analyse
from evalgui.analysis.options import Options
from evalgui.analysis.segments.folds import fold_means
from evalgui.tables.opening import table_from_frame

# Cases, share of positives, features, distance between the classes, folds, repeats.
WORLDS = [
    (1000, 0.3, 5, 1.2, 10, 1),
    (200, 0.3, 5, 1.2, 5, 1),
    (200, 0.3, 5, 1.2, 5, 5),
    (200, 0.3, 5, 2.5, 5, 1),
    (60, 0.3, 5, 1.2, 5, 1),
    (1000, 0.02, 5, 1.2, 10, 1),
    (200, 0.3, 50, 1.2, 5, 1),
    (200, 0.3, 5, 0.0, 5, 1),
    (200, 0.3, 5, 0.0, 5, 5),
]


def is_covered(world: tuple[int, float, int, float, int, int], random: np.random.Generator) -> bool:
    size, share, width, distance, folds, repeats = world
    label = np.arange(size) < size * share
    shift = np.full(width, distance / np.sqrt(width))
    features = random.normal(size=(size, width)) + np.outer(label, shift)
    parts, truths = [], []
    for repeat in range(repeats):
        fold = np.lexsort((random.uniform(size=size), label)).argsort() % folds
        for held in (fold == number for number in range(folds)):
            weights = features[~held & label].mean(axis=0) - features[~held & ~label].mean(axis=0)
            truths.append(NormalDist().cdf(weights @ shift / np.sqrt(2 * weights @ weights)))
            rows = {"id": np.flatnonzero(held), "label": label[held], "score": features[held] @ weights}
            parts.append(pd.DataFrame(rows).assign(fold=f"Fold{len(parts)}.Rep{repeat}"))
    options = Options(label="label", score="score", folds="fold")
    analysis = analyse(options.choices(table_from_frame(pd.concat(parts, ignore_index=True), "folds")))
    limits = fold_means(analysis)["score"].estimate.limits
    return limits is not None and limits[0] <= np.mean(truths) <= limits[1]


if __name__ == "__main__":
    runs, generator = int(sys.argv[1]) if sys.argv[1:] else 1000, np.random.default_rng(0)
    for one in WORLDS:
        print(one, f"{np.mean([is_covered(one, generator) for _run in range(runs)]):.1%}", flush=True)
