"""Synthetic workbooks with hidden rows."""

import pandas as pd
import pytest
import xlsxwriter

from evalgui.tables.opening import open_table
from evalgui.tables.table import FileSource
from tests.predictions.reading_helpers import codes, finding, load, repaired, scores
from tests.reading_commands import counts_of, reported, run_quietly

ROWS = [[1, 0.9, "test"], [0, 0.01, "old"], [0, 0.2, "test"], [1, 0.99, "old"], [1, 0.4, "test"]]


def workbook(path, hidden=(3, 5), header=("label", "score", "batch")):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("Notes").set_row(2, options={"hidden": True})
        sheet = book.add_worksheet("数据 & more")
        for at, row in enumerate([["Title"], header, *ROWS]):
            sheet.write_row(at, 0, [at if at > 1 else "id", *row] if at else row)
        for at in hidden:
            sheet.set_row(at, options={"hidden": True})
    return path


def test_hidden_rows_are_judged_until_the_repair_is_taken(tmp_path):
    found = load(open_table(FileSource(workbook(tmp_path / "in.xlsx"))))
    notice = finding(found, "hidden_rows")
    assert (found.size, notice.rows.tolist(), notice.message.parameters["count"]) == (5, [1, 3], 2)
    visible = repaired(found, "hidden_rows")
    assert (scores(visible), codes(visible)) == ({"score": [0.9, 0.2, 0.4]}, [])


@pytest.mark.parametrize("hidden", [(), (0,), (20,)])
def test_hidden_rows_outside_the_data_do_not_matter(tmp_path, hidden):
    table = open_table(FileSource(workbook(tmp_path / "in.xlsx", hidden)))
    assert (table.names, codes(load(table))) == (["id", "label", "score", "batch"], [])


def test_a_filter_that_leaves_them_out_ends_the_notice(tmp_path):
    notices = reported(workbook(tmp_path / "in.xlsx"), "--where", "batch=test")["notices"]
    assert "hidden_rows" not in [notice["code"] for notice in notices]


def test_the_choice_is_saved_tallied_and_exported(tmp_path):
    words = workbook(tmp_path / "in.xlsx"), "--where", "sheet row!=hidden"
    for command, name in (("report", "saved.evalgui"), ("tally", "counts.parquet")):
        assert run_quietly(command, *words, "-o", tmp_path / name)[0] == 0
        assert counts_of(reported(tmp_path / name)) == {"tp": 1, "fp": 0, "fn": 1, "tn": 1}
    assert run_quietly("report", *words, "-o", tmp_path / "out.csv")[0] == 0
    exported = pd.read_csv(tmp_path / "out.csv")
    assert exported.id.tolist() == [2, 4, 6] and "sheet row" not in exported


def test_hidden_rows_in_a_file_of_labels(tmp_path):
    labels = workbook(tmp_path / "labels.xlsx", header=("label", "x", "batch"))
    pd.DataFrame({"id": range(2, 7), "p": [0.9, 0.1, 0.2, 0.8, 0.4]}).to_csv(tmp_path / "p.csv", index=False)
    words = tmp_path / "p.csv", "--truth", labels
    assert "hidden_rows" in [notice["code"] for notice in reported(*words)["notices"]]
    assert counts_of(reported(*words, "--where", "sheet row!=hidden")) == {"tp": 1, "fp": 0, "fn": 1, "tn": 1}


def test_hidden_rows_in_a_file_of_negatives(tmp_path):
    pd.DataFrame({"score": [0.8, 0.3]}).to_csv(tmp_path / "cases.csv", index=False)
    words = tmp_path / "cases.csv", "--negatives", workbook(tmp_path / "controls.xlsx")
    assert "hidden_rows" in [notice["code"] for notice in reported(*words)["notices"]]
    assert counts_of(reported(*words, "--where", "sheet row!=hidden")) == {"tp": 1, "fp": 1, "fn": 1, "tn": 2}


def test_a_tally_says_that_it_counts_them(tmp_path):
    _status, *said = run_quietly("tally", workbook(tmp_path / "in.xlsx"), "-o", tmp_path / "counts.parquet")
    assert "sheet row!=hidden" in "".join(said)
