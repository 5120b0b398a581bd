"""Synthetic data and timing that the benchmarks share."""

import argparse
import compileall
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import numpy as np

ROWS = 10_000_000
SHARES = (0.01, 0.5)
TODAY, RELEASE, PEER = "today", "release", "peer"

Environment = dict[str, str]
Result = TypeVar("Result")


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


def command_line(description: str) -> argparse.ArgumentParser:
    """A parser that knows `--release`, whose value is for `versions`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--release", type=Path, metavar="FOLDER", help="an older checkout to measure as well")
    return parser


@contextmanager
def versions(release: Path | None) -> Iterator[dict[str, Environment]]:
    """The environments in which a child process imports today's evalgui, and the release's if there is one.

    Children keep their bytecode, as installed programs do, and have none of the user's preferences.
    """
    benchmarks = Path(__file__).resolve().parent
    with tempfile.TemporaryDirectory() as folder:
        roots = {TODAY: benchmarks.parent}
        if release:
            roots[RELEASE] = Path(folder, "installed")
            package = shutil.copytree(release / "evalgui", roots[RELEASE] / "evalgui")
            shutil.copytree(release / "resources", package / "resources")
            compileall.compile_dir(package, quiet=1)
        yield {
            name: os.environ
            | {
                "PYTHONPATH": f"{root}{os.pathsep}{benchmarks}",
                "PYTHONSAFEPATH": "1",  # or the working folder's evalgui would come first
                "PYTHONDONTWRITEBYTECODE": "",
                "XDG_CONFIG_HOME": str(Path(folder, name)),
            }
            for name, root in roots.items()
        }


def python_output(environment: Environment, *arguments: str | Path) -> str:
    """What a child Python prints."""
    return subprocess.check_output([sys.executable, *arguments], env=environment, encoding="utf-8")


def in_turns(repeats: int, works: dict[str, Callable[[], Result]]) -> dict[str, list[Result]]:
    """Each work's results. They take turns, so that a machine whose speed drifts treats all alike."""
    rounds = [{name: work() for name, work in works.items()} for _ in range(repeats)]
    return {name: [results[name] for results in rounds] for name in works}


def race(title: str, repeats: int, works: dict[str, Callable[[], tuple[float, str]]]) -> None:
    """Print each work's shortest time beside the peer's. A work returns its seconds and its answer."""
    runs = in_turns(repeats, works)
    answers = {answer for results in runs.values() for _, answer in results}
    assert len(answers) == 1, runs
    best = {name: min(results)[0] for name, results in runs.items()}
    peer = best.pop(PEER)
    ours = "; ".join(f"{name} {seconds:.2f} s, {peer / seconds:.1f}×" for name, seconds in best.items())
    print(f"{title}: {PEER} {peer:.2f} s; {ours}", flush=True)


def describe(*packages: str) -> None:
    versions = ", ".join(f"{name} {version(name)}" for name in ("numpy", *packages))
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}, {versions}\n")
