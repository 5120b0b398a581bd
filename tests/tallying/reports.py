"""Synthetic rows, and the comparison of a tally's report with the direct one."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from evalgui.report.json_report import json_report
from tests.running import analysed

# What needs the rows themselves.
_NOT_IN_A_TALLY = ("comparison", "swap_sets", "verdict", "tally", "notices")


def report(path, **options):
    return json_report(analysed(path, **options))


def flat(value, prefix=""):
    if not isinstance(value, dict | list):
        return {prefix: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {key: leaf for name, inner in items for key, leaf in flat(inner, f"{prefix}/{name}").items()}


def assert_same(tally, direct, without=()):
    def comparable(found):
        kept = {key: value for key, value in found.items() if not key.startswith(_NOT_IN_A_TALLY)}
        return {key: leaf for key, leaf in flat(kept).items() if not any(part in key for part in without)}

    def close_to(key, leaf):
        # A fit pools nearly equal scores, and a tally's entries pool a little differently.
        return pytest.approx(leaf, rel=1e-6 if "/smooth/" in key else 1e-9, abs=1e-12)

    found = comparable(tally)
    expected = {
        key: close_to(key, leaf) if isinstance(leaf, float) else leaf
        for key, leaf in comparable(direct).items()
    }
    assert found == expected, sorted(
        key for key in found | expected if found.get(key, ...) != expected.get(key)
    )


def synthetic(rows=600, seed=0, places=2):
    random = np.random.default_rng(seed)
    label = random.random(rows) < 0.3
    scores = (1 / (1 + np.exp(-(random.normal(size=rows) + strength * label))) for strength in (2, 1))
    first, second = (values if places is None else values.round(places) for values in scores)
    return pa.table(
        {
            "label": label,
            "first": first,
            "second": second,
            "region": random.choice(["north", "south", "东"], rows),
            "w": random.gamma(2, size=rows),
            "n": random.integers(0, 4, rows),
            "amount": random.gamma(2, 50, rows).round(2),
        }
    )


def saved(table, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(table, path)
    return path
