"""Synthetic files that hold each case several times."""

import numpy as np
import pandas as pd


def cases(size=120, seed=0):
    random = np.random.default_rng(seed)
    label = random.integers(0, 2, size)
    score = 1 / (1 + np.exp(-(1.5 * label - 0.75 + random.normal(size=size))))
    ids = [f"p{number}" for number in range(size)]
    return pd.DataFrame({"patient_id": ids, "label": label, "score": score.round(6)})


def rescored(rows, seed):
    """The same cases with other scores, in another order."""
    noise = np.random.default_rng(seed).uniform(size=len(rows))
    return rows.assign(score=((rows.score + noise) / 2).round(6)).sample(frac=1, random_state=seed)


def two_models(rows=None, column="model"):
    rows = cases() if rows is None else rows
    blocks = rows.assign(**{column: "forest"}), rescored(rows, 1).assign(**{column: "net"})
    return pd.concat(blocks, ignore_index=True)


def two_tasks():
    return pd.concat([cases(seed=1).assign(task="G1"), cases(seed=2).assign(task="G2")], ignore_index=True)


def in_folds(rows=None, count=5):
    rows = cases() if rows is None else rows
    return rows.assign(fold=[f"Fold{1 + number % count}" for number in range(len(rows))])


def repeated(times=3):
    """Each repeat has folds and scores of its own, named as caret names them."""
    repeats = (in_folds(rescored(cases(), seed)) for seed in range(times))
    named = (rows.assign(fold=rows.fold + f".Rep{seed + 1}") for seed, rows in enumerate(repeats))
    return pd.concat(named, ignore_index=True)


def in_sets(*names, column="split"):
    return cases().assign(**{column: [names[number % len(names)] for number in range(120)]})
