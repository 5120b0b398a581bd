import csv
import json

import pandas as pd
import pytest

from evalgui.messages import InputError
from evalgui.progress import Cancelled
from evalgui.report.formats import save_report
from evalgui.report.saving import save_csv, saving
from tests.examples import PAYMENTS
from tests.running import analysed, chosen


@pytest.fixture
def data(write):
    return write(PAYMENTS)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_ending_sets_the_kind_and_an_old_report_is_replaced(data, write, tmp_path):
    for path in (write("old", "报告.JSON"), tmp_path / "report.txt"):
        save_report(analysed(data), path)
    assert json.loads((tmp_path / "报告.JSON").read_text("utf-8"))["rows"] == 10
    assert "score ≥ 0.5" in (tmp_path / "report.txt").read_text("utf-8")
    assert names(tmp_path) == ["in.csv", "report.txt", "报告.JSON"]


@pytest.mark.parametrize(
    ("failure", "raised"), [(Cancelled, Cancelled), (OSError(28, "No space"), InputError)]
)
def test_a_failure_halfway_leaves_the_old_file_and_no_draft(data, write, tmp_path, failure, raised):
    old = write("old", "report.txt")
    with pytest.raises(raised), saving(old, chosen(data), "utf-8") as file:
        file.write("half")
        raise failure
    assert (old.read_text(), names(tmp_path)) == ("old", ["in.csv", "report.txt"])


@pytest.mark.parametrize(
    ("name", "code"), [("absent/report.json", "cannot_save"), ("report.doc", "unknown_ending")]
)
def test_a_bad_name_writes_nothing(data, tmp_path, name, code):
    with pytest.raises(InputError) as refusal:
        save_report(analysed(data), tmp_path / name)
    assert (refusal.value.code, names(tmp_path)) == (code, ["in.csv"])


@pytest.mark.parametrize("name", ["in.csv", "folder/../in.csv", "linked.csv", "truth.csv"])
def test_the_data_is_never_written_over_by_any_name(data, write, tmp_path, name):
    (tmp_path / "folder").mkdir()
    (tmp_path / "linked.csv").hardlink_to(data)
    choices = chosen(data, truth=write(PAYMENTS, "truth.csv"))
    with pytest.raises(InputError, match="would change your data"):
        save_csv(tmp_path / name, choices, ["a"], [])
    assert (tmp_path / name).read_text("utf-8") == PAYMENTS


def test_nothing_is_written_into_a_folder_of_data(data, tmp_path):
    (folder := tmp_path / "parts").mkdir()
    pd.read_csv(data).to_parquet(folder / "part-0.parquet")
    with pytest.raises(InputError, match="would change your data"):
        save_report(analysed(folder), folder / "report.json")


def test_a_spreadsheet_reads_text_as_text_and_numbers_as_numbers(data, tmp_path):
    path = tmp_path / "rows.csv"
    save_csv(path, chosen(data), ["=name"], [["=1+1", "@a", "-0.5", "+1e-3", "中文", "two\nlines"]])
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["'=name"], ["'=1+1", "'@a", "-0.5", "+1e-3", "中文", "two\nlines"]]
