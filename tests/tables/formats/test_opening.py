import gzip
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from evalgui.messages import InputError
from evalgui.tables import limits
from evalgui.tables.opening import ENCODINGS, open_table, table_from_text, text_preview

FRAME = pd.DataFrame({"y": ["yes", "no"] * 500, "p": np.linspace(0, 1, 1000)})


def write_npz(path):
    np.savez_compressed(path, p=FRAME["p"])


WRITERS = {
    "in.csv.gz": lambda path: FRAME.to_csv(path, index=False),
    "in.parquet": FRAME.to_parquet,
    "in.feather": FRAME.to_feather,
    "in.xlsx": lambda path: FRAME.to_excel(path, index=False),
    "in.json": FRAME.to_json,
    "in.npy": lambda path: np.save(path, FRAME["p"]),
    "in.npz": write_npz,
    "in.dta": FRAME.to_stata,
    "in.sav": lambda path: pyreadstat.write_sav(FRAME, path),
}


@pytest.fixture
def made(tmp_path):
    def make(name):
        WRITERS[name](tmp_path / name)
        return tmp_path / name

    return make


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_cut_short_is_refused_by_name(made, saved, refusal, name):
    data = made(name).read_bytes()
    for length in (0, 3, len(data) // 2, len(data) * 9 // 10):
        assert name in str(refusal(saved(data[:length], name)))


@pytest.mark.parametrize("name", ["in.csv.gz", "in.xlsx", "in.npz"])
def test_damage_inside_an_archive_is_noticed(made, saved, refusal, name):
    data = made(name).read_bytes()
    at = len(data) // 3
    assert name in str(refusal(saved(data[:at] + random.Random(0).randbytes(40) + data[at + 40 :], name)))


def test_things_that_are_not_tables(tmp_path, saved, refusal):
    assert refusal(tmp_path / "absent.csv").code == "no_file"
    assert refusal(tmp_path).code == "folder"
    assert refusal(saved(b"\x80\x04.", "in.pkl")).code == "unsupported"


def test_a_locked_file(saved, refusal, monkeypatch):
    def refuse(*arguments):
        raise PermissionError(13, "The process cannot access the file")

    path = saved("y,p\n1,0.9\n")
    monkeypatch.setattr(Path, "open", refuse)
    assert refusal(path).code == "locked"


@pytest.mark.parametrize("name", [name for name in WRITERS if not name.endswith(("npy", "npz"))])
def test_the_limit_on_columns(made, refusal, monkeypatch, name):
    monkeypatch.setattr(limits, "MOST_COLUMNS", 1)
    assert refusal(made(name)).code == "too_many_columns"


@pytest.mark.parametrize("name", ["in.csv.gz", "in.parquet", "in.feather", "in.xlsx", "in.npz"])
def test_the_limit_on_unpacked_size(made, refusal, monkeypatch, name):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED", 1000)
    monkeypatch.setattr(limits, "MOST_EXPANSION", 0)
    assert refusal(made(name)).code == "unpacked_too_large"


def test_the_limit_on_a_cell(saved, tmp_path, refusal, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_CELL", 100_000)
    error = refusal(saved("y,text\n1,a\n0," + "x" * 3_000_000))
    assert (error.code, "line 3" in str(error)) == ("cell_too_large", True)
    pd.DataFrame({"text": ["x" * 200_000]}).to_parquet(tmp_path / "in.parquet")
    assert refusal(tmp_path / "in.parquet").code == "cell_too_large"


def test_a_table_is_its_own_source():
    table = table_from_text("y,p\n1,0.9\n", "pasted")
    assert open_table(table) is table


def test_the_preview_shows_what_an_encoding_gives(saved):
    data = "标签,分数\n阳性,0.9\n".encode("gbk")
    assert text_preview(saved(gzip.compress(data)), "gb18030") == "标签,分数\n阳性,0.9"
    assert "\ufffd" in text_preview(saved(data), "utf-8")
    assert "标签" not in text_preview(saved(data), "utf-16")
    with pytest.raises(InputError, match="no encoding"):
        text_preview(saved(data), "klingon")


def test_csv_and_parquet_are_read_without_importing_pandas(made, saved):
    script = """
import sys, pathlib, numpy
from evalgui.tables.opening import open_table
from evalgui.tables.table import FileSource
for name in sys.argv[1:]:
    table = open_table(FileSource(pathlib.Path(name)))
    table.read(["y", "p"], ["p"]), list(table.batches(["p"])), table.take(numpy.array([1, 0]))
print("pandas" in sys.modules)
"""
    paths = [saved('Title\ny,p\n1,NA\n,\n"0",0.2,\n'), made("in.csv.gz"), made("in.parquet")]
    assert subprocess.check_output([sys.executable, "-c", script, *paths], text=True).strip() == "False"


def test_public_csv_files_read_as_pandas_reads_them(shared_data, opened):
    for path in shared_data.glob("*.csv"):
        table = opened(path)
        header = 0 if table.has_header else None
        expected = pd.read_csv(path, header=header, dtype=str, keep_default_na=False).to_numpy().tolist()
        assert [list(row.values()) for row in table.read(table.names).to_pylist()] == expected


@pytest.mark.parametrize(("encoding", "text"), [("cp950", "裏€"), ("cp932", "①髙"), ("big5", "陽性")])
def test_excels_own_code_pages_are_offered_and_the_narrower_names_still_open(saved, opened, encoding, text):
    path = saved(f"label,score\n{text},0.5\n".encode(encoding))
    assert opened(path, encoding=encoding).head["label"].to_pylist() == [text]
    assert (encoding in ENCODINGS) == (encoding != "big5")
