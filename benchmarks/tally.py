"""Time and peak memory of `evalgui tally` on synthetic rows, under a memory limit of 2 GiB.

    python benchmarks/tally.py [ROWS ...] [--folder FOLDER]

Up to 100M rows, scores rounded to four places are tallied exactly; continuous scores are coarsened at
every size. The rows take about 9 bytes each on disk, and are deleted afterwards.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from common import describe, predictions

SIZES = (10**6, 10**7, 10**8, 10**9)
MOST_ROUNDED_ROWS = 10**8
PART_ROWS = 10**7
BYTES_A_ROW = 9
SPARE_BYTES = 2**31


def generate(folder: Path, rows: int, is_rounded: bool) -> None:
    folder.mkdir()
    for index, start in enumerate(range(0, rows, PART_ROWS)):
        labels, scores = predictions(min(PART_ROWS, rows - start), 0.01, seed=index)
        part = pa.table({"label": labels, "score": scores.round(4) if is_rounded else scores})
        pq.write_table(part, folder / f"part-{index:05}.parquet", use_dictionary=is_rounded)


def measured(*arguments: object) -> tuple[float, float, float]:
    """Seconds, seconds of all cores together, and peak memory in MiB."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, "-m", "evalgui", *map(str, arguments)], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        sys.exit(f"evalgui {arguments[0]} failed")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def check(folder: Path, model: dict) -> None:
    """The tally's counts at its threshold are those of the rows."""
    tp = fp = 0
    for path in folder.iterdir():
        part = pq.read_table(path)
        flagged = part["label"].to_numpy()[part["score"].to_numpy() >= model["threshold"]]
        tp, fp = tp + int(flagged.sum()), fp + int((~flagged).sum())
    assert (tp, fp) == (model["counts"]["tp"], model["counts"]["fp"]), "the counts differ"


def run(parent: Path, rows: int, is_rounded: bool) -> None:
    needed, free = rows * BYTES_A_ROW + SPARE_BYTES, shutil.disk_usage(parent).free
    if free < needed:
        print(
            f"| {rows:,} | skipped: needs {needed / 1e9:.0f} GB of disk, and {free / 1e9:.0f} GB are free |"
        )
        return
    with tempfile.TemporaryDirectory(dir=parent) as name:
        data, tally, report = (Path(name, part) for part in ("rows", "tally.parquet", "report.json"))
        # In another process: on Linux a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as helper:
            helper.submit(generate, data, rows, is_rounded).result()
            coarsen = [] if is_rounded else ["--coarsen"]
            limits = ["--memory-limit", "2GiB", "--temp-dir", name]
            seconds, cpu, peak = measured("tally", data, "-o", tally, *limits, *coarsen)
            opening, *_ = measured("report", tally, "--threshold", "0.9", "-o", report)
            model = json.loads(report.read_text())["models"]["score"]
            helper.submit(check, data, model).result()
        low, high = model.get("roc_auc_bounds", (0, 0))
        print(
            f"| {rows:,} | {'rounded, exact' if is_rounded else 'continuous, coarsened'} | {seconds:.1f} s "
            f"| {cpu:.1f} s | {peak:,.0f} MiB | {pq.read_metadata(tally).num_rows:,} "
            f"| {tally.stat().st_size / 1e3:,.0f} kB | {high - low:.1g} | {opening:.1f} s |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=lambda text: int(float(text)), default=SIZES)
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir()))
    flags = parser.parse_args()
    describe("duckdb", "pyarrow")
    print("| Rows | Scores | Time | CPU time | Peak memory | Entries | File | AUC bounds apart | Report |")
    print("|---|---|---|---|---|---|---|---|---|", flush=True)
    for rows in flags.rows:
        for is_rounded in (True, False) if rows <= MOST_ROUNDED_ROWS else (False,):
            run(flags.folder, rows, is_rounded)


if __name__ == "__main__":
    main()
