"""The decided rows as a workbook."""

import errno
import io
import tempfile
import zipfile
from datetime import date, datetime

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from python_calamine import CalamineWorkbook

from evalgui.cli import run
from evalgui.messages import InputError
from evalgui.progress import unwatched
from evalgui.report.exports.decided_workbook import MOST_ROWS, SheetColumn, write_workbook
from evalgui.report.formats import save_decisions
from tests.running import analysed

SCORED = {"label": [1, 0, 1], "score": [0.9, 0.1 + 0.2, None]}


def columns_of(path):
    with CalamineWorkbook.from_path(path) as book:
        return {name: cells for name, *cells in zip(*book.get_sheet_by_index(0).to_python(), strict=True)}


def saved(folder, columns, **options):
    pq.write_table(pa.table(columns), folder / "in.parquet")
    save_decisions(
        analysed(folder / "in.parquet", label=["label"], score=["score"], **options), folder / "out.xlsx"
    )
    return columns_of(folder / "out.xlsx")


def test_ids_stay_text_and_quantities_are_numbers(write, tmp_path):
    path = write(
        "id,card,code,amount,=note,label,score\n"
        "007,110101199003074258,1.10,12.50,=1+1,1,0.90\n"
        "12,110101199003074259,1.1,NA,<r>x</r>,0,0.125\n"
        "13,5,2,-3.00,http://example.org,1,\n"
    )
    assert run(["report", str(path), "-o", str(tmp_path / "out.xlsx"), "--decisions"]) == 0
    assert columns_of(tmp_path / "out.xlsx") == {
        "id": ["007", "12", "13"],
        "card": ["110101199003074258", "110101199003074259", "5"],
        "code": ["1.10", "1.1", "2"],
        "amount": [12.5, "NA", -3],
        "=note": ["=1+1", "<r>x</r>", "http://example.org"],
        "label": [1, 0, 1],
        "score": [0.9, 0.125, ""],
        "decision": ["flag", "pass", ""],
    }
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        sheet = book.read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in sheet and b"hyperlink" not in sheet


def test_typed_columns_keep_their_values(tmp_path):
    others = {
        "long": [110101199003074258, 1, None],
        "yes": [True, False, None],
        "day": [date(2024, 2, 29), None, date(1900, 3, 1)],
        "old": [date(1850, 1, 2), date(2024, 1, 1), None],
        "time": [datetime(2024, 1, 2, 3, 4, 5), None, None],
        "odd": [float("inf"), float("nan"), 1.5],
        "list": [[1, 2], [], None],
    }
    assert saved(tmp_path, SCORED | others) == {
        "label": [1, 0, 1],
        "score": [0.9, 0.1 + 0.2, ""],
        "long": ["110101199003074258", "1", ""],
        "yes": [True, False, ""],
        "day": [date(2024, 2, 29), "", date(1900, 3, 1)],
        "old": ["1850-01-02", "2024-01-01", ""],
        "time": [datetime(2024, 1, 2, 3, 4, 5), "", ""],
        "odd": ["inf", "nan", 1.5],
        "list": ["[1, 2]", "[]", ""],
        "decision": ["flag", "pass", ""],
    }


def test_what_a_workbook_cannot_hold_is_refused_before_anything_is_written(tmp_path):
    rows = np.arange(MOST_ROWS + 1)
    large = {"label": rows % 2, "score": rows / len(rows), "row": rows}
    for columns, why in [(large, "1,048,575 rows"), (SCORED | {"note": ["", "", "x" * 40_000]}, "“note”")]:
        with pytest.raises(InputError, match=why):
            saved(tmp_path, columns)
        assert [path.name for path in tmp_path.iterdir()] == ["in.parquet"]
    assert saved(tmp_path, large, where="row<4")["row"] == [0, 1, 2, 3]


class FullDisk(io.BytesIO):
    def write(self, _content):
        raise OSError(errno.ENOSPC, "No space left on device")


def test_a_full_disk_or_cancelling_leaves_no_copy_of_the_rows(tmp_path, monkeypatch):
    def cancel(_share):
        raise KeyboardInterrupt

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    for progress, error in [(unwatched, OSError), (cancel, KeyboardInterrupt)]:
        with pytest.raises(error):
            write_workbook(FullDisk(), [SheetColumn("a")], [pa.table({"a": [0.5]})], 1, progress)
        assert not list(tmp_path.iterdir())
