"""Synthetic files of every kind, each with a later version and one that has no labels."""

import numpy as np
import pandas as pd

from evalgui import tally

CLASSES, LABELS, MODELS = ["cat", "dog", "fox"], ["spam", "rude"], ["old", "new", "marker"]
ROLES = {
    "models.csv": {"label": "label", "score": MODELS},
    "classes.csv": {"label": "kind", "score": [f"p_{name}" for name in CLASSES]},
    "labels.csv": {"label": LABELS, "score": [f"{name}_score" for name in LABELS]},
    "gaps.csv": {"label": "label", "score": MODELS, "missing": "9999", "skip_bad_cells": True},
    "groups.csv": {"label": "kind", "score": "level", "positive": "cat", "negative": "dog"},
    "rivals.csv": {"label": "kind", "score": [f"{model}_{name}" for model in "pq" for name in CLASSES]},
    "answers.csv": {"label": "kind", "predicted": "guess", "also_predicted": "second_guess"},
    "stacked.csv": {"label": "label", "score": "score", "models_in": "model", "on": "id"},
    "scores.csv": {"label": "label", "score": "new", "truth": "models.csv", "on": "id"},
    "tally.parquet": {},
}
_ABOUT = ["id", "amount", "w", "n", "region", "day", "patient", "part", "fold", "text"]


def cases(seed, rows=240):
    """One row for each case, with every column that any file has. `new` is blind in the west."""
    random = np.random.default_rng(seed)

    def score(truth, gap):
        return (1 / (1 + np.exp(gap / 2 - gap * truth - random.normal(size=rows)))).round(2).clip(0.01, 0.99)

    truth, other, kind = random.random(rows) < 0.4, random.random(rows) < 0.2, random.choice(CLASSES, rows)
    region = random.choice(["east", "west", "北", ""], rows, p=[0.55, 0.35, 0.05, 0.05])
    columns = {
        "id": [f"c{number}" for number in range(rows)],
        "label": truth * 1,
        "old": score(truth, 1),
        "new": score(truth & (region != "west"), 3),
        "marker": (40 * score(truth, -1)).round(1),
        "kind": kind,
        "level": (3 * score(kind == "cat", 1)).round(2).clip(0.5),  # 0.5 is written as <0.6
        **{f"{model}_{name}": score(kind == name, 1.5) for model in "pq" for name in CLASSES},
        "guess": np.where(random.random(rows) < 0.3, "cat", kind),
        "second_guess": np.where(random.random(rows) < 0.3, "dog", kind),
        "spam": truth * 1,
        "rude": other * 1,
        "spam_score": score(truth, 2),
        "rude_score": score(other, 1),
        "amount": random.integers(1, 200, rows),
        "w": random.choice([0.5, 1, 3], rows),
        "n": random.integers(1, 4, rows),
        "region": region,
        "day": np.datetime_as_string(np.datetime64("2026-01-01") + random.integers(0, 120, rows)),
        "patient": random.integers(0, 80, rows),
        "part": random.choice(["train", "test", "recent"], rows, p=[0.6, 0.25, 0.15]),
        "fold": random.integers(1, 4, rows),
        "text": random.choice(["a refund please", "many thanks", "退款"], rows),
    }
    found = pd.DataFrame(columns)
    found.loc[found["level"] < 0.6, "level"] = 0.5
    return found


def cases_of(name):
    """What the file of this name says of each case, however it lays that out."""
    version, _, kind = name.rpartition("-")
    found = cases(seed=len(version))
    if kind == "gaps.csv":
        found["label"] = found["label"].where((found["part"] != "recent") & (found.index % 11 > 0))
        found["marker"] = found["marker"].where(found.index % 7 > 0)
    is_blank = version == "blank" and kind != "tally.parquet"
    return found.assign(**dict.fromkeys(["label", "kind", *LABELS], np.nan)) if is_blank else found


def _laid_out(name):
    found, kind = cases_of(name), name.rpartition("-")[2]
    roles = (ROLES[kind].get(role, []) for role in ("label", "score", "predicted", "also_predicted"))
    columns = [column for role in roles for column in np.atleast_1d(role)]
    if kind == "stacked.csv":
        return found.melt(["label", *_ABOUT], MODELS[:2], "model", "score")
    if kind == "scores.csv":
        return found[["id", "new"]]
    if kind == "gaps.csv":
        found["label"] = found["label"].astype("Int64")
        found["marker"] = found["marker"].astype(object).fillna(pd.Series({0: "lost", 7: 9999}))
    found["level"] = found["level"].astype(object).replace(0.5, "<0.6")
    return found[[*columns, *_ABOUT]]


def write_file(folder, name):
    """`name` is one of `ROLES`, which may follow "new-" or "blank-"."""
    path = folder / name
    if path.exists():
        return path
    if name.endswith("tally.parquet"):
        source = path.with_suffix(".csv")
        cases_of(name)[["label", *MODELS, "region", "part", "amount"]].to_csv(source, index=False)
        return tally(source, path, **ROLES["models.csv"], by=["region", "part"], amount="amount")
    _laid_out(name).to_csv(path, index=False)
    return path


def write_synthetic_files(folder):
    for name in ("models.csv", "classes.csv", "labels.csv"):
        write_file(folder, name)
