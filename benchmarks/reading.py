"""Time and peak memory of reading a label and a score, beside pandas, as files grow and widen.

python benchmarks/reading.py [ROWS]

Each figure is the best of three fresh processes, imports left out. Memory is measured on Linux only.
"""

import json
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from evalgui.tables.opening import open_table
from evalgui.tables.table import FileSource

COLUMNS = ["label", "score"]


def peak_megabytes() -> float:
    status = Path("/proc/self/status")
    return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024 if status.exists() else float("nan")


def measure(reader: str, path: Path) -> dict[str, float]:
    if reader == "pandas":
        import pandas as pd
    else:
        import_module(
            "evalgui.tables.formats.delimited" if path.suffix == ".csv" else "evalgui.tables.formats.parquet"
        )
    before, start = peak_megabytes(), time.perf_counter()
    if reader == "pandas":
        pd.read_csv(path, usecols=COLUMNS) if path.suffix == ".csv" else pd.read_parquet(
            path, columns=COLUMNS
        )
        return {"seconds": time.perf_counter() - start, "megabytes": peak_megabytes() - before}
    table = open_table(FileSource(path))
    count = len(table.read(COLUMNS, ["score"]))
    figures = {"seconds": time.perf_counter() - start, "megabytes": peak_megabytes() - before}
    pages = []
    for rows in np.random.default_rng(0).integers(count, size=(6, 1000)):
        start = time.perf_counter()
        table.take(rows)
        pages.append(time.perf_counter() - start)
    return figures | {"first_page": pages[0], "page": float(np.median(pages[1:]))}


def quickest(reader: str, path: Path) -> dict[str, float]:
    runs = [json.loads(subprocess.check_output([sys.executable, __file__, reader, path])) for _ in range(3)]
    return min(runs, key=lambda run: run["seconds"])


def write(path: Path, rows: int, texts: int) -> None:
    random = np.random.default_rng(0)
    columns = {"label": (random.random(rows) < 0.01).astype(np.int8), "score": random.random(rows)}
    for number in range(texts):
        columns[f"text {number}"] = [random.bytes(100).hex(" ", 4) for _ in range(rows)]
    (pyarrow.csv.write_csv if path.suffix == ".csv" else pyarrow.parquet.write_table)(pa.table(columns), path)


def main(rows: int) -> None:
    print(
        "format        rows texts  file MB  seconds  peak MB  pandas s  pandas MB  ratio  page 1 ms  page ms"
    )
    with tempfile.TemporaryDirectory() as folder:
        for suffix in (".csv", ".parquet"):
            for count, texts in ((rows // 10, 0), (rows, 0), (rows // 100, 0), (rows // 100, 10)):
                path = Path(folder) / f"scores{suffix}"
                write(path, count, texts)
                ours, theirs = quickest("evalgui", path), quickest("pandas", path)
                print(
                    f"{suffix:8}{count:10}{texts:6}{path.stat().st_size / 2**20:9.0f}"
                    f"{ours['seconds']:9.2f}{ours['megabytes']:9.0f}"
                    f"{theirs['seconds']:10.2f}{theirs['megabytes']:11.0f}"
                    f"{theirs['seconds'] / ours['seconds']:7.1f}"
                    f"{ours['first_page'] * 1000:11.0f}{ours['page'] * 1000:9.0f}"
                )


if __name__ == "__main__":
    if len(sys.argv) == 3:
        print(json.dumps(measure(sys.argv[1], Path(sys.argv[2]))))
    else:
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000_000)
