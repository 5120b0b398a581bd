"""AUC and AP of 10M rows through `evalgui.evaluate`, beside scikit-learn, rapidstats and scors."""

from functools import partial

import numpy as np
import rapidstats.metrics
import scors
from common import ROWS, SHARES, best_of, describe, predictions
from sklearn.metrics import average_precision_score, roc_auc_score

import evalgui


def ours(labels: np.ndarray, scores: np.ndarray) -> tuple[float | None, float | None]:
    result = evalgui.evaluate(labels, scores)
    return result.roc_auc, result.average_precision


PEERS = {
    "scikit-learn": (roc_auc_score, average_precision_score),
    "rapidstats": (rapidstats.metrics.roc_auc, rapidstats.metrics.average_precision),
    "scors": (scors.roc_auc, scors.average_precision),
}


def theirs(name: str, labels: np.ndarray, scores: np.ndarray) -> list[float]:
    return [area(labels, scores) for area in PEERS[name]]


def main() -> None:
    describe(*PEERS)
    for share in SHARES:
        labels, scores = predictions(ROWS, share)
        seconds, areas = best_of(7, partial(ours, labels, scores))
        print(f"{share:.0%} positives: evalgui {seconds:.3f} s")
        for name in PEERS:
            peer_seconds, peer_areas = best_of(2, partial(theirs, name, labels, scores))
            np.testing.assert_allclose(areas, peer_areas, rtol=1e-7)
            print(f"  {name:13} {peer_seconds:6.2f} s  {peer_seconds / seconds:5.1f}×")


if __name__ == "__main__":
    main()
