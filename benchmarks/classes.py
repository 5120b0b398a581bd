"""Per-class and macro AUC and AP beside scikit-learn, and the memory that they take."""

import tracemalloc
from functools import partial

import numpy as np
import pyarrow as pa
from common import best_of, class_scores, describe
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.preprocessing import label_binarize

from evalgui.analysis.analysing import analyse
from evalgui.analysis.choices import Choices
from evalgui.analysis.overview import Overview
from evalgui.core.arrays import in_parallel
from evalgui.tables.table import MemoryTable


def class_areas(table: MemoryTable) -> list[float]:
    """The same work as the peer's, from inferring the columns on."""
    analysis = analyse(Choices(table))
    targets = list(analysis.targets.values())
    found = in_parallel(lambda target: target.areas, targets, len(targets) * analysis.predictions.size)
    return [np.mean([one.roc_auc for one in found]), np.mean([one.average_precision for one in found])]


def overview(table: MemoryTable) -> list[float]:
    """All that the first screen needs: also the micro average, its curves and the matrix."""
    macro = Overview(analyse(Choices(table)).compute()).averages["macro"]
    return [macro["roc_auc"], macro["average_precision"]]


def theirs(labels: np.ndarray, scores: np.ndarray) -> list[float]:
    truth = label_binarize(labels, classes=range(len(scores)))
    return [area(truth, scores.T, average=None).mean() for area in (roc_auc_score, average_precision_score)]


def main() -> None:
    describe("scikit-learn")
    for rows, classes in ((1_000_000, 20), (50_000, 1000)):
        labels, scores = class_scores(rows, classes)
        table = MemoryTable(
            "scores", pa.table({"label": labels, **{f"p_{k}": scores[k] for k in range(classes)}})
        )
        peer, expected = best_of(1, partial(theirs, labels, scores))
        print(f"{rows:,} × {classes:,}: scikit-learn {peer:.2f} s")
        for work in (class_areas, overview):
            seconds, found = best_of(3, partial(work, table))
            np.testing.assert_allclose(found, expected, rtol=1e-9)
            print(f"  {work.__name__:12} {seconds:5.2f} s  {peer / seconds:5.1f}×")
        tracemalloc.start()
        Overview(analyse(Choices(table)).compute()).overall()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(
            f"  peak memory with Hand–Till, the matrix included: {1 + peak / scores.nbytes:.2f}× the matrix"
        )


if __name__ == "__main__":
    main()
