"""Time and peak memory of the real window on large Parquet and CSV files of synthetic payments.

    python benchmarks/large.py [ROWS ...] [--folder FOLDER] [--formats parquet csv] [--no-peer]
        [--cases plain filter weights filter+weights] [--release FOLDER]

Run it on a screen, or under `xvfb-run`. Each file and case gets a fresh process, which opens it and then
does what a user would. On Linux each step has its own peak, which includes what earlier steps still hold.
The peer is pandas with scikit-learn, printing the two areas; it is left out where it would not fit in memory.
`--release` names an unpacked older version, which goes through its own steps and gives the peak so far.
Files in a named folder are kept for the next run: 100M rows take 6 GB.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil
from common import describe

SIZES = (10**6, 10**7, 10**8)
CASES = ("plain", "filter", "weights", "filter+weights")
PEER_BYTES_A_ROW = 100
PEER = """
import sys, pandas
from sklearn.metrics import average_precision_score, roc_auc_score
path, columns = sys.argv[1], ["label", "score"]
if path.endswith("csv"):
    frame = pandas.read_csv(path, usecols=columns)
else:
    frame = pandas.read_parquet(path, columns=columns)
auc, ap = roc_auc_score(frame.label, frame.score), average_precision_score(frame.label, frame.score)
print(f"{auc:.4f} {ap:.4f}")
"""


def generate(path: Path, rows: int) -> None:
    import large_files

    large_files.generate(path, rows)


def peer(path: Path) -> str:
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", PEER, path], stdout=subprocess.PIPE, text=True) as child:
        areas = child.stdout.read().strip()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        sys.exit("the peer failed")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"| pandas and scikit-learn: the two areas | {seconds:.1f} s | {cpu:.1f} s | {peak:,.0f} MiB | |")
    return areas


def print_heading(title: str) -> None:
    print(f"\n| {title} | Time | CPU time | Peak memory | Longest pause of the window |")
    print("|---|---|---|---|---|", flush=True)


def run(path: Path, rows: int, flags: argparse.Namespace) -> None:
    # In another process: on Linux a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(1) as helper:
        helper.submit(generate, path, rows).result()
    print(f"\n{rows:,} rows, {path.suffix[1:]}, {path.stat().st_size / 1e6:,.0f} MB")
    expected, driver = [], Path(__file__).with_name("large_window.py")
    if not flags.no_peer and rows * PEER_BYTES_A_ROW < psutil.virtual_memory().available:
        print_heading("The peer")
        expected = [peer(path)]
    if flags.release:
        print_heading("The release")
        command = [sys.executable, flags.release / "benchmarks" / driver.name, path, *expected]
        subprocess.run(command, check=True, env=os.environ | {"PYTHONPATH": str(flags.release)})
    for case in flags.cases:
        print_heading(case.capitalize())
        areas = [] if "weights" in case else expected
        subprocess.run([sys.executable, driver, path, case, *areas], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=lambda text: int(float(text)), default=SIZES)
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--formats", nargs="+", choices=("parquet", "csv"), default=("parquet", "csv"))
    parser.add_argument("--no-peer", action="store_true")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES[:3])
    parser.add_argument("--release", type=Path)
    flags = parser.parse_args()
    describe("pyarrow", "pandas", "scikit-learn")
    with tempfile.TemporaryDirectory() as scratch:
        for rows in flags.rows:
            for ending in flags.formats:
                run(Path(flags.folder or scratch, f"payments_{rows / 1e6:g}M.{ending}"), rows, flags)


if __name__ == "__main__":
    main()
