"""Synthetic payments for the benchmark of large files: an ID, a label, a score, a region and an amount."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from common import predictions

REGIONS = ["north", "south", "east", "west", "centre", "islands", "online", "abroad"]
_PART_ROWS = 1_000_000
_BYTES_A_ROW = 50


def _part(first: int, rows: int) -> pa.Table:
    labels, scores = predictions(rows, 0.01, seed=first)
    random = np.random.default_rng(first + 1)
    return pa.table(
        {
            "id": np.arange(first, first + rows),
            "label": labels.astype(np.int8),
            "score": scores,
            "region": pa.array(REGIONS).take(random.integers(len(REGIONS), size=rows)),
            "amount": random.lognormal(3, 1, rows).round(2),
        }
    )


def generate(path: Path, rows: int) -> None:
    """Write the file, as CSV or Parquet by its ending, unless it is there."""
    if path.exists():
        return
    if shutil.disk_usage(path.parent).free < rows * _BYTES_A_ROW:
        sys.exit(f"{path} needs {rows * _BYTES_A_ROW / 1e9:.1f} GB of free disk")
    unfinished, schema = path.with_suffix(".unfinished"), _part(0, 1).schema
    with (
        pyarrow.csv.CSVWriter(
            unfinished, schema, write_options=pyarrow.csv.WriteOptions(quoting_style="none")
        )
        if path.suffix == ".csv"
        else pyarrow.parquet.ParquetWriter(unfinished, schema)
    ) as writer:
        for first in range(0, rows, _PART_ROWS):
            writer.write_table(_part(first, min(_PART_ROWS, rows - first)))
    unfinished.rename(path)
