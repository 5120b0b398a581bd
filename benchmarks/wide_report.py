"""A report from a wide CSV file with quoted text, beside a script that reads only two of its columns.

python benchmarks/wide_report.py [--release FOLDER] [--rows N] [--repeats N]

Whole processes are timed. The text holds commas, quotation marks, line breaks and Chinese.
"""

import csv
import json
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from common import (
    PEER,
    TODAY,
    Environment,
    command_line,
    describe,
    predictions,
    python_output,
    race,
    versions,
)

SCRIPT = """
import sys, pandas
from sklearn.metrics import average_precision_score, roc_auc_score
frame = pandas.read_csv(sys.argv[1], usecols=["label", "score"])
print(roc_auc_score(frame.label, frame.score), average_precision_score(frame.label, frame.score))
"""

WORDS = [
    *("the", "customer", "called", "about", "a", "late", "payment", "and", "asked", "for", "more", "time"),
    *("again,", "however,", '"urgent"', "thanks.\n", "客户来电", "要求退款，"),
]
CHANNELS = ["web", "app", "branch, north", "branch, south", "电话"]
QUOTING = {"text quoted where needed": csv.QUOTE_MINIMAL, "every cell quoted": csv.QUOTE_ALL}


def write(path: Path, rows: int, quoting: int) -> None:
    """An ID, a label, a score, a channel, twelve columns of numbers and four of text."""
    random = np.random.default_rng(1)
    labels, scores = predictions(rows, 0.1)
    texts = np.array([" ".join(random.choice(WORDS, random.integers(2, 20))) for _ in range(20_000)], object)
    amounts = random.lognormal(3, 1, 20_000).round(2).astype(str).astype(object)
    columns = {"id": np.arange(rows), "label": labels.astype(int), "score": scores}
    columns["channel"] = random.choice(np.array(CHANNELS, object), rows)
    for number in range(1, 5):
        columns |= {f"amount {number}{part}": random.choice(amounts, rows) for part in "abc"}
        columns[f"note {number}"] = random.choice(texts, rows)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=quoting)
        writer.writerow(columns)
        writer.writerows(zip(*(column.tolist() for column in columns.values()), strict=True))


def report(path: Path, environment: Environment) -> tuple[float, str]:
    start = time.perf_counter()
    printed = python_output(environment, "-m", "evalgui", "report", path, "--format", "json")
    areas = json.loads(printed)["models"]["score"]
    return time.perf_counter() - start, f"{areas['roc_auc']:.9f} {areas['average_precision']:.9f}"


def script(path: Path, environment: Environment) -> tuple[float, str]:
    start = time.perf_counter()
    printed = python_output(environment, "-c", SCRIPT, path)
    return time.perf_counter() - start, " ".join(f"{float(area):.9f}" for area in printed.split())


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=5)
    flags = parser.parse_args()
    describe("pyarrow", "pandas", "scikit-learn")
    with tempfile.TemporaryDirectory() as folder, versions(flags.release) as environments:
        path = Path(folder, "wide.csv")
        works = {name: partial(report, path, environments[name]) for name in environments}
        works[PEER] = partial(script, path, environments[TODAY])
        for name, quoting in QUOTING.items():
            write(path, flags.rows, quoting)
            race(f"{name}, {path.stat().st_size / 1e6:.0f} MB", flags.repeats, works)


if __name__ == "__main__":
    main()
