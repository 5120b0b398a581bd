"""One small table with a known answer, saved in every format that evalgui opens."""

import gzip
import json
import math
import struct
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import xlwt

# Windows and spreadsheets in China give files such names.
NAME = "预测 结果"
TABLE = pd.DataFrame(
    {"label": [1, 1, 0, 1, 0, 0, 1, 0, 0], "score": [0.9, 0.8, 0.7, 0.6, 0.55, 0.4, 0.3, 0.2, 0.1]}
)
# The positives outrank 5, 5, 4 and 2 of the 5 negatives.
ROC_AUC = 16 / 20
COUNTS = {"tp": 3, "fp": 2, "fn": 1, "tn": 3}
_ROWS = [list(TABLE.columns), *TABLE.to_numpy().tolist()]


def is_known_answer(report: str) -> bool:
    (model,) = json.loads(report)["models"].values()
    return math.isclose(model["roc_auc"], ROC_AUC) and model["counts"] == COUNTS


def _text(separator: str) -> Callable[[Path], object]:
    return lambda path: TABLE.to_csv(path, sep=separator, index=False, compression=None)


def _workbook(engine: str) -> Callable[[Path], object]:
    def write(path: Path) -> None:
        with path.open("wb") as file:
            TABLE.to_excel(file, engine=engine, index=False)

    return write


def _xls(path: Path) -> None:
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for (row, column), value in np.ndenumerate(np.array(_ROWS, dtype=object)):
        sheet.write(row, column, value)
    book.save(path)


def _xlsb(path: Path) -> None:
    """No library writes this format. These are the fewest records of [MS-XLSB] that make a sheet."""

    def record(kind: int, body: bytes = b"") -> bytes:
        return bytes([kind] if kind < 0x80 else [kind & 0x7F | 0x80, kind >> 7]) + bytes([len(body)]) + body

    def text(value: str) -> bytes:
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    sheet = record(0x81) + record(0x94, struct.pack("<4I", 0, len(_ROWS) - 1, 0, 1)) + record(0x91)
    for row, values in enumerate(_ROWS):
        sheet += record(0x00, struct.pack("<I13x", row))
        for column, value in enumerate(values):
            kind, body = (0x05, struct.pack("<d", value)) if row else (0x06, text(value))
            sheet += record(kind, struct.pack("<2I", column, 0) + body)
    listing = record(0x9C, struct.pack("<2I", 0, 1) + text("rId1") + text("Sheet1"))
    link = '<Relationships><Relationship Id="rId1" Type="{}" Target="{}"/></Relationships>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("_rels/.rels", link.format(f"{kinds}/officeDocument", "xl/workbook.bin"))
        book.writestr("xl/workbook.bin", record(0x83) + record(0x8F) + listing + record(0x90) + record(0x84))
        book.writestr("xl/_rels/workbook.bin.rels", link.format(f"{kinds}/worksheet", "worksheets/1.bin"))
        book.writestr("xl/worksheets/1.bin", sheet + record(0x92) + record(0x82))


def _arff(path: Path) -> None:
    header = "@relation smoke\n@attribute label {0,1}\n@attribute score numeric\n@data\n"
    path.write_text(header + TABLE.to_csv(index=False, header=False))


def _json_lines(path: Path) -> None:
    TABLE.to_json(path, orient="records", lines=True)


WRITERS: dict[str, Callable[[Path], object]] = {
    **dict.fromkeys((".csv", ".txt"), _text(",")),
    **dict.fromkeys((".tsv", ".tab"), _text("\t")),
    ".psv": _text("|"),
    ".dat": _text(" "),
    ".gz": lambda path: path.write_bytes(gzip.compress(TABLE.to_csv(index=False).encode())),
    **dict.fromkeys((".xlsx", ".xlsm"), _workbook("xlsxwriter")),
    ".xlsb": _xlsb,
    ".xls": _xls,
    ".ods": _workbook("odf"),
    ".parquet": lambda path: TABLE.to_parquet(path, compression="snappy"),
    ".parq": lambda path: TABLE.to_parquet(path, compression="zstd"),
    ".pq": lambda path: TABLE.to_parquet(path, compression="gzip"),
    **dict.fromkeys((".feather", ".arrow"), TABLE.to_feather),
    ".json": lambda path: TABLE.to_json(path, orient="records"),
    **dict.fromkeys((".jsonl", ".ndjson"), _json_lines),
    ".arff": _arff,
    ".npy": lambda path: np.save(path, TABLE.to_records(index=False)),
    ".npz": lambda path: np.savez_compressed(path, **TABLE),
    ".sav": lambda path: pyreadstat.write_sav(TABLE, path),
    ".zsav": lambda path: pyreadstat.write_sav(TABLE, path, compress=True),
    ".dta": lambda path: pyreadstat.write_dta(TABLE, path),
}


def write_parquet_folder(path: Path) -> None:
    """With times in a zone, which need the database of zones that Windows lacks."""
    times = pd.date_range("2024-03-01", periods=len(TABLE), tz="Asia/Shanghai")
    TABLE.assign(month=[3] * 4 + [4] * 5, seen=times).to_parquet(path, partition_cols=["month"])
