"""What 1,000 bootstrap samples add to a JSON report, beside rapidstats' bootstrap of AUC and AP."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import rapidstats
from common import SHARES, describe, predictions

import evalgui

ROWS, SAMPLES = 100_000, 1000


def timed(work: Callable[[], object], repeats: int = 1) -> tuple[np.ndarray, object]:
    """The least time on the clock and on the processors, in seconds, and the result."""
    times = []
    for _ in range(repeats):
        start = np.array([time.perf_counter(), time.process_time()])
        result = work()
        times.append([time.perf_counter(), time.process_time()] - start)
    return np.min(times, axis=0), result


def report(labels: np.ndarray, scores: np.ndarray, **options: int) -> dict[str, list[float]]:
    return evalgui.evaluate(labels, scores, **options).report()["models"]["score"]["intervals"]


def peer(labels: np.ndarray, scores: np.ndarray) -> tuple[float, float, float]:
    bootstrap = rapidstats.Bootstrap(iterations=SAMPLES, seed=0)
    bootstrap.roc_auc(labels, scores)
    return bootstrap.average_precision(labels, scores)


def main() -> None:
    describe("rapidstats")
    for share in SHARES:
        data = predictions(ROWS, share)
        without, _ = timed(partial(report, *data), 7)
        both, ours = timed(partial(report, *data, bootstrap=SAMPLES), 7)
        theirs, (low, _mean, high) = timed(partial(peer, *data))
        np.testing.assert_allclose(ours["average_precision"], [low, high], atol=(high - low) / 5)
        added = both - without
        for index, clock in enumerate(("clock", "processor")):
            print(
                f"{share:4.0%} positives, {clock:9} time: adds {added[index]:.3f} s;"
                f" rapidstats {theirs[index]:.1f} s; {theirs[index] / added[index]:.0f}×"
            )


if __name__ == "__main__":
    main()
