"""Synthetic data and timing that the benchmarks share."""

import os
import platform
import time
from collections.abc import Callable
from importlib.metadata import version

import numpy as np

ROWS = 10_000_000
SHARES = (0.01, 0.5)


def predictions(rows: int, share: float, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Labels and continuous scores with an AUC of about 0.92."""
    random = np.random.default_rng(seed)
    labels = random.random(rows) < share
    return labels, 1 / (1 + np.exp(-(random.normal(size=rows) + 2 * labels - 1)))


def class_scores(rows: int, classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Labels, and a (classes, rows) matrix of probabilities."""
    random = np.random.default_rng(0)
    labels = random.integers(0, classes, rows)
    scores = random.standard_normal((classes, rows))
    scores[labels, np.arange(rows)] += 2.5
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=0)
    return labels, scores


def best_of(repeats: int, work: Callable[[], object]) -> tuple[float, object]:
    """The shortest time in seconds, and the result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def describe(*packages: str) -> None:
    versions = ", ".join(f"{name} {version(name)}" for name in ("numpy", *packages))
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}, {versions}\n")
