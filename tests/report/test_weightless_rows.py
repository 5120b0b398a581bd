"""Rows whose count or weight is zero change no figure, however extreme they are."""

import numpy as np
import pandas as pd
import pytest

from evalgui.progress import unwatched
from evalgui.report.exports.decided_rows import save_decided_rows
from evalgui.report.json_report import json_report
from tests.running import analysed

SIZE, ADDED = 400, 40
ADDED_GROUPS = ("north", "2024-W50", "9")  # listed, with no figures
ONE, TWO = {"label": "y", "score": ["a"]}, {"label": "y", "score": ["a", "b"]}


def drawn(size, seed):
    random = np.random.default_rng(seed)
    y, kind = random.random(size) < 0.35, random.integers(0, 3, size)
    chances = random.dirichlet([1, 1, 1], size) + 0.5 * np.eye(3)[kind]
    columns = {name: (1 / (1 + np.exp(1 - 1.5 * y - random.normal(size=size)))).round(3) for name in "ab"}
    columns |= {f"p_{name}": chances[:, index] / 1.5 for index, name in enumerate(("cat", "dog", "owl"))}
    return pd.DataFrame(
        columns
        | {
            "y": y.astype(int),
            "kind": np.array(["cat", "dog", "owl"])[kind],
            "n": random.integers(1, 4, size),
        }
        | {"site": random.choice(["east", "west"], size), "part": random.choice(["old", "new"], size)}
        | {"age": random.uniform(20, 80, size).round(1), "who": random.integers(0, 150, size)}
        | {"day": random.choice(["2025-02-10", "2025-03-10", "2025-04-10"], size)}
        | {"fold": random.integers(1, 4, size), "amount": random.uniform(1, 9, size).round()}
    )


def with_weightless(rows):
    added = drawn(ADDED, 1).assign(n=0, amount=1e9, age=500.0)
    added["a"], added["b"] = np.resize([0.0, 1.0, 7.0, -3.0, 0.50005], ADDED), np.resize([1.0, 0.0], ADDED)
    added.loc[::2, ["site", "who", "day", "fold"]] = "north", 999, "2024-12-10", 9
    return pd.concat([added[:20], rows[:100], added[20:], rows[100:]], ignore_index=True)


def figures(found, path=""):
    """Each value under its path, but for the numbers of rows, and the segments that only added rows have."""
    if not isinstance(found, dict | list):
        return {path: found}
    parts = found.items() if isinstance(found, dict) else enumerate(found)
    return {
        inner: value
        for key, one in parts
        if key != "rows" and key not in ADDED_GROUPS
        for inner, value in figures(one, f"{path}/{key}").items()
    }


@pytest.mark.parametrize("role", ["count", "weight"])
@pytest.mark.parametrize(
    "options",
    [
        ONE,
        ONE | {"threshold": 0.5, "bootstrap": 100, "prevalence": 0.1},
        ONE | {"lower_is_positive": True, "cluster": "who", "bootstrap": 100},
        ONE | {"maximize": "precision", "require": ["recall>=0.8"], "bootstrap": 100},
        ONE | {"cost": "fp=2,fn=amount", "minimize": "cost"},
        ONE | {"by": "site", "cluster": "who"},
        ONE | {"by": "age"},
        ONE | {"by": "day"},
        ONE | {"by": "day", "where": ["part=new"]},
        ONE | {"sets": "part", "choose_on": "old"},
        ONE | {"folds": "fold"},
        ONE | {"where": ["part=new"]},
        TWO | {"bootstrap": 100},
        TWO | {"combine": True},
        TWO | {"cluster": "who", "own_rows": True},
        {"label": "kind", "score": ["p_cat", "p_dog", "p_owl"], "by": "site", "bootstrap": 100},
    ],
    ids=lambda options: " ".join(options),
)
def test_the_whole_report_stays_the_same(write, role, options):
    rows = drawn(SIZE, 0)
    plain, more = (
        json_report(analysed(write(data.to_csv(index=False)), **options, **{role: "n"}))
        for data in (rows, with_weightless(rows))
    )
    assert more["rows"] > plain["rows"]
    more["rows_filtered"] = plain["rows_filtered"]
    more["notices"] = [one for one in more["notices"] if one["code"] != "folds_left_out"]
    assert figures(more) == figures(plain)


@pytest.mark.parametrize("options", [{}, {"where": ["part=new"]}, {"by": "site", "segment": "east"}])
def test_they_still_get_a_decision(write, tmp_path, options):
    path = write(with_weightless(drawn(SIZE, 0)).to_csv(index=False))
    analysis = analysed(path, **ONE, weight="n", threshold=0.5, **options)
    save_decided_rows(analysis, tmp_path / "out.csv", unwatched)
    decided = pd.read_csv(tmp_path / "out.csv").query("n == 0 and site == 'east'")
    assert len(decided)
    assert decided.decision.tolist() == np.where(decided.a >= 0.5, "flag", "pass").tolist()


def test_a_combined_model_decides_them_too(write, tmp_path):
    path = write(with_weightless(drawn(SIZE, 0)).to_csv(index=False))
    save_decided_rows(analysed(path, **TWO, count="n", combine=True), tmp_path / "out.csv", unwatched)
    assert pd.read_csv(tmp_path / "out.csv").decision_combined.notna().all()


def test_stacked_models_decide_them_too(write, tmp_path):
    rows = with_weightless(drawn(SIZE, 0)).reset_index(names="id")
    stacked = rows.melt(["id", "y", "n"], ["a", "b"], "model", "p")
    options = {"label": "y", "score": ["p"], "models_in": "model", "weight": "n", "threshold": 0.5}
    save_decided_rows(
        analysed(write(stacked.to_csv(index=False)), **options), tmp_path / "out.csv", unwatched
    )
    decided = pd.read_csv(tmp_path / "out.csv")
    assert decided.decision.tolist() == np.where(decided.p >= 0.5, "flag", "pass").tolist()
