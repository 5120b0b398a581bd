"""Five models in each of 24 months, beside a pandas and scikit-learn loop; then the drag with the tabs open.

The drag needs a screen, or `xvfb-run`. Pass `--no-drag` to leave it out.
"""

import sys
import tempfile
import time

import numpy as np
import pandas as pd
import pyarrow as pa
from common import ROWS, SHARES, best_of, describe, predictions
from sklearn.metrics import average_precision_score, precision_score, recall_score, roc_auc_score

from evalgui.files.table import MemoryTable
from evalgui.model.analysis import analyse
from evalgui.model.options import Options
from evalgui.model.segments.results import segment_results

MODELS = [f"model_{number}" for number in range(1, 6)]
KEYS = ("roc_auc", "average_precision", "precision", "recall")
OPTIONS = {"label": "label", "score": MODELS, "by": "month"}


def columns_of(share: float) -> dict[str, object]:
    """The months are shuffled, which is the harder case."""
    labels, scores = predictions(ROWS, share)
    random = np.random.default_rng(1)
    months = pa.array([f"{2024 + month // 12}-{month % 12 + 1:02}" for month in range(24)])
    models = {name: scores ** random.lognormal(0, 0.3, ROWS) for name in MODELS}
    return {"label": labels, "month": months.take(random.integers(0, 24, ROWS)), **models}


def ours(table: pa.Table) -> list[list[float]]:
    """From the unread table. It also gives intervals, PSI and the figures at a fixed prevalence."""
    analysis = analyse(Options(**OPTIONS).choices(MemoryTable("synthetic", table)))
    groups = [group for name in MODELS for group in segment_results(analysis, name).groups]
    assert all(group.interval(key).exists for group in groups for key in ("roc_auc", "precision", "recall"))
    return [[group.value(key) for key in KEYS] for group in groups]


def loop(frame: pd.DataFrame) -> list[list[float]]:
    months = [rows for _month, rows in frame.groupby("month")]
    return [
        [
            roc_auc_score(rows["label"], rows[name]),
            average_precision_score(rows["label"], rows[name]),
            precision_score(rows["label"], rows[name] >= 0.5),
            recall_score(rows["label"], rows[name] >= 0.5),
        ]
        for name in MODELS
        for rows in months
    ]


def race(share: float) -> None:
    table = pa.table(columns_of(share))
    frame, marks = table.to_pandas(), [time.process_time()]
    mine, found = best_of(3, lambda: ours(table))
    marks.append(time.process_time())
    theirs, expected = best_of(1, lambda: loop(frame))
    marks.append(time.process_time())
    np.testing.assert_allclose(found, expected, rtol=1e-9)
    own_work, their_work = np.diff(marks) / (3, 1)
    print(
        f"{share:4.0%} positives   evalgui {mine:5.2f} s   pandas and scikit-learn {theirs:5.1f} s   "
        f"{theirs / mine:4.1f}×   (processor time {own_work:.2f} s and {their_work:.1f} s)"
    )


def drags() -> None:
    from drag import drag
    from PySide6.QtCore import QSettings
    from PySide6.QtWidgets import QApplication

    QApplication([]).setStyle("Fusion")
    sys.setswitchinterval(0.0005)  # as the application does
    columns = columns_of(SHARES[0])
    with tempfile.TemporaryDirectory() as settings:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
        for tab in ("Curves", "Segments", "Models", "Calibration"):
            drag(f"A drag step with {tab} open", columns, tab=tab, **OPTIONS)


if __name__ == "__main__":
    describe("pandas", "scikit-learn")
    print(f"{ROWS:,} rows, {len(MODELS)} models, 24 months")
    for one in SHARES:
        race(one)
    if "--no-drag" not in sys.argv:
        drags()
