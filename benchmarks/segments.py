"""Five models in each of 24 months, beside a pandas and scikit-learn loop."""

import time
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
from common import ROWS, SHARES, best_of, describe, predictions
from sklearn.metrics import average_precision_score, precision_recall_fscore_support, roc_auc_score

from evalgui.analysis.analysing import analyse
from evalgui.analysis.options import Options
from evalgui.analysis.segments.results import segment_results
from evalgui.tables.table import MemoryTable

MODELS = [f"model_{number}" for number in range(1, 6)]
KEYS = ("roc_auc", "average_precision", "fixed_average_precision", "precision", "recall")
OPTIONS = {"label": "label", "score": MODELS, "by": "month"}


def columns_of(share: float) -> dict[str, object]:
    """The months are shuffled, which is the harder case."""
    labels, scores = predictions(ROWS, share)
    random = np.random.default_rng(1)
    months = pa.array([f"{2024 + month // 12}-{month % 12 + 1:02}" for month in range(24)])
    models = {name: scores ** random.lognormal(0, 0.3, ROWS) for name in MODELS}
    return {"label": labels, "month": months.take(random.integers(0, 24, ROWS)), **models}


def ours(table: pa.Table) -> list[list[float]]:
    """From the unread table, with the intervals and PSI that the loop does without."""
    analysis = analyse(Options(**OPTIONS).choices(MemoryTable("synthetic", table))).compute()
    groups = [group for name in MODELS for group in segment_results(analysis, name).groups]
    assert all(group.estimate(key).limits for group in groups for key in ("roc_auc", "precision", "recall"))
    return [[group.value(key) for key in KEYS] for group in groups]


def loop(frame: pd.DataFrame) -> list[list[float]]:
    found, fixed, months = [], frame["label"].mean(), [rows for _month, rows in frame.groupby("month")]
    for name in MODELS:
        for rows in months:
            labels, scores, own = rows["label"], rows[name], rows["label"].mean()
            weights = np.where(labels, fixed / own, (1 - fixed) / (1 - own))
            found.append(
                [
                    roc_auc_score(labels, scores),
                    average_precision_score(labels, scores),
                    average_precision_score(labels, scores, sample_weight=weights),
                    *precision_recall_fscore_support(labels, scores >= 0.5, average="binary")[:2],
                ]
            )
    return found


def overall(frame: pd.DataFrame) -> list[float]:
    return [
        area(frame["label"], frame[name])
        for name in MODELS
        for area in (roc_auc_score, average_precision_score)
    ]


def timed(repeats: int, work: Callable[[], object]) -> tuple[float, float, object]:
    """The shortest time, the mean processor time, and the result."""
    start = time.process_time()
    seconds, result = best_of(repeats, work)
    return seconds, (time.process_time() - start) / repeats, result


def race(share: float) -> None:
    table = pa.table(columns_of(share))
    frame = table.to_pandas()
    mine, own_work, found = timed(3, lambda: ours(table))
    monthly, monthly_work, expected = timed(1, lambda: loop(frame))
    whole, whole_work, _areas = timed(1, lambda: overall(frame))
    np.testing.assert_allclose(found, expected, rtol=1e-9)
    print(f"{share:.0%} positives")
    for name, seconds, work in (
        ("evalgui, all rows and each month", mine, own_work),
        ("the loop, all rows and each month", whole + monthly, whole_work + monthly_work),
        ("the loop, each month alone", monthly, monthly_work),
    ):
        print(f"  {name:35} {seconds:6.2f} s {seconds / mine:5.1f}×   processor time {work:6.2f} s")


if __name__ == "__main__":
    describe("pandas", "scikit-learn")
    print(f"{ROWS:,} rows, {len(MODELS)} models, 24 months")
    for one in SHARES:
        race(one)
