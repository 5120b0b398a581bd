"""The search for weak spots, beside sliceline and a bare count of every pair of columns.

All three get the same coded columns, and the times are processor time. With `--file ROWS` it times a whole
report from a Parquet file instead.
"""

import argparse
import itertools
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the program does; idle threads would count as time

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from common import describe

from evalgui.analysis.analysing import analyse
from evalgui.analysis.options import Options
from evalgui.analysis.spots.weak_spots import weak_spots
from evalgui.tables.table import MemoryTable

ROWS, COLUMNS, LEVELS = 200_000, 20, 10
NAMES = pa.array(list("ABCDEFGHIJ"))


def synthetic(rows: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray, pa.Table]:
    """The codes, the errors and the table. Half of its columns are categories, and half are numbers."""
    random = np.random.default_rng(seed)
    codes = random.integers(0, LEVELS, (COLUMNS, rows), np.uint8)
    actual = random.random(rows) < 0.2
    wrong = random.random(rows) < np.where(actual & (codes[0] == 0) & (codes[1] == 0), 0.8, 0.1)
    columns = {f"c{index}": own if index % 2 else NAMES.take(own) for index, own in enumerate(codes)}
    score = ((actual ^ wrong) + random.random(rows)) / 2
    return codes, wrong, pa.table({"label": actual, "score": score, **columns})


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def beside_others(with_sliceline: bool) -> None:
    codes, wrong, table = synthetic(ROWS)
    wide, errors = codes.astype(np.intp), wrong.astype(float)

    def count_pairs() -> None:
        for first, second in itertools.combinations(wide, 2):
            cells = first * LEVELS + second
            np.bincount(cells), np.bincount(cells, errors)

    analysis = analyse(Options(label="label", score="score").choices(MemoryTable("synthetic", table)))
    first = seconds(lambda: weak_spots(analysis, "score"), 1)
    own = seconds(lambda: weak_spots(analysis.with_thresholds(analysis.choices), "score"))
    print("Found:", [list(map(str, spot.where)) for spot in weak_spots(analysis, "score").spots])
    print(f"evalgui, up to threes: {own:.3f} s; the first time, with reading and coding: {first:.3f} s")
    bare = seconds(count_pairs)
    print(f"bincount of the rows and the errors, pairs: {bare:.3f} s; evalgui takes {own / bare:.1f}× that")
    fine = np.random.default_rng(1).random(codes.shape) + codes
    numbers = pa.table(
        {
            "label": table["label"],
            "score": table["score"],
            **dict(zip(table.column_names[2:], fine, strict=True)),
        }
    )
    other = analyse(Options(label="label", score="score").choices(MemoryTable("synthetic", numbers)))
    ranges = seconds(lambda: weak_spots(other.with_thresholds(other.choices), "score"))
    print(
        f"evalgui, where all columns are numbers with 64 ranges: {ranges:.3f} s, or {ranges / bare:.1f}× that"
    )
    if with_sliceline:
        from sliceline import Slicefinder

        peer = seconds(lambda: Slicefinder(alpha=0.95, k=5, max_l=2, verbose=False).fit(wide.T, errors), 1)
        print(f"sliceline, pairs: {peer:.1f} s; evalgui is {peer / own:.0f}× as fast")


def from_a_file(rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "synthetic.parquet"
        with pq.ParquetWriter(path, synthetic(1)[2].schema) as writer:
            for start in range(0, rows, ROWS):
                writer.write_table(synthetic(min(ROWS, rows - start), start)[2])
        report = ["report", path, "--label", "label", "--score", "score", "--sections", "weak-spots"]
        subprocess.run([sys.executable, "-m", "evalgui", *report], check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{rows:,} rows: {used.ru_utime + used.ru_stime:.0f} s, {used.ru_maxrss / 1e6:.2f} GB at the peak")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--file", type=int, metavar="ROWS")
    parser.add_argument("--no-sliceline", action="store_true")
    asked = parser.parse_args()
    describe("sliceline")
    if asked.file:
        from_a_file(asked.file)
    else:
        beside_others(not asked.no_sliceline)
