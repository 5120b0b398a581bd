"""A notice about rows in use must not count rows that are left out for another reason."""

import numpy as np
import pandas as pd
import pytest

import evalgui
from evalgui.report.json_report import json_report
from tests.running import analysed

ROW = np.arange(60)
# The first ten rows have no score.
ROWS = pd.DataFrame({"id": ROW, "label": ROW % 2, "score": np.where(ROW < 10, np.nan, ROW / 60)})
GRADES = ROWS.assign(
    label=np.array(["high", "low", "low", "mid"])[ROW % 4], site=np.where(ROW < 40, "a", "b")
)


@pytest.fixture
def saved(tmp_path):
    def save(rows, name="in.csv"):
        rows.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


def finding(analysis, code):
    return next((one for one in analysis.predictions.findings if one.message.code == code), None)


def counted(analysis, code):
    found = finding(analysis, code)
    assert f"({len(found.rows)})" in str(found.message)
    return found.rows.tolist()


def test_classes_that_count_as_negatives(saved, tmp_path):
    assert counted(analysed(saved(GRADES), positive="high"), "stray_class") == list(range(11, 60, 4))
    in_segment = analysed(saved(GRADES), positive="high", by="site", segment="b")
    assert counted(in_segment, "stray_class") == list(range(43, 60, 4))
    tally = evalgui.tally(saved(GRADES), tmp_path / "tally.parquet", positive="high")
    assert "(13) count as negatives" in str(finding(analysed(tally), "stray_class").message)


def test_each_set_has_its_own_count(saved):
    report = json_report(analysed(saved(GRADES), positive="high", sets="site", choose_on="a"))
    first, second = (one["message"] for one in report["notices"] if one["code"] == "stray_class")
    assert first.startswith("Besides")
    assert "(8)" in first
    assert second.startswith("In set “b”")
    assert "(5)" in second


def test_repeats_of_a_row_that_is_left_out_are_no_repeats(saved):
    ids = ROW.copy()
    ids[[1, 20]] = 0, 2
    assert finding(analysed(saved(ROWS.assign(id=ids))), "repeated_ids") is None
    ids[30] = 2
    analysis = analysed(saved(ROWS.assign(id=ids)))
    assert counted(analysis, "repeated_ids") == [30]
    assert "line 32" in str(finding(analysis, "repeated_ids").message)


def test_unmatched_rows_that_count_as_negatives(saved):
    truth = saved(ROWS[["id", "label"]][15:], "truth.csv")
    analysis = analysed(saved(ROWS[["id", "score"]]), truth=truth, on="id", unmatched="negative")
    assert counted(analysis, "unmatched_rows") == list(range(10, 15))


def test_labels_that_differ_in_a_joined_file(saved):
    other = ROWS.assign(label=np.where(ROW < 12, 1 - ROWS.label, ROWS.label), score=ROW / 70)
    analysis = analysed(saved(ROWS), join=saved(other, "other.csv"), on="id")
    assert counted(analysis, "labels_differ") == [10, 11]
    assert "line 12" in str(finding(analysis, "labels_differ").message)
