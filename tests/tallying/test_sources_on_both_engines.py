"""Names, parts and kinds of column that the two engines once read differently."""

import pandas as pd
import pyarrow as pa
import pytest
from sklearn.metrics import roc_auc_score

from tests.tallying.reports import assert_same, report, saved, synthetic

ROWS = (
    synthetic(60).to_pandas().eval("label = label * 1").rename(columns={"first": "score"})[["label", "score"]]
)


def written(frame, path):
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".jsonl":
        frame.to_json(path, orient="records", lines=True)
    else:
        getattr(frame, f"to_{path.suffix[1:]}")(path, index=False)
    return path


@pytest.mark.parametrize("name", ["run[1].csv", "run[1].parquet", "run{1}/a b.csv"])
def test_a_name_that_exists_is_no_pattern(engine, tallied, tmp_path, name):
    written(ROWS[:20], tmp_path / name.translate(dict.fromkeys(map(ord, "[]{}"))))
    assert report(tallied(written(ROWS, tmp_path / name), engine=engine))["rows"] == 60


def test_a_pattern_may_lie_in_a_folder_with_brackets(engine, tallied, tmp_path):
    written(ROWS[:20], tmp_path / "run1/a.csv")
    written(ROWS, tmp_path / "run[1]/a.csv")
    assert report(tallied(str(tmp_path / "run[1]/*.csv"), engine=engine))["rows"] == 60


@pytest.mark.parametrize("ending", ["parquet", "csv", "jsonl"])
def test_parts_may_spell_a_column_in_another_case(engine, tallied, tmp_path, ending):
    written(ROWS[:20], tmp_path / f"parts/a.{ending}")
    written(ROWS[20:].rename(columns={"score": "Score"}), tmp_path / f"parts/b.{ending}")
    found = report(tallied(str(tmp_path / f"parts/*.{ending}"), engine=engine))
    (model,) = found["models"].values()
    assert (found["rows"], model["roc_auc"]) == (60, pytest.approx(roc_auc_score(ROWS.label, ROWS.score)))


def test_excels_lock_file_is_no_part_of_a_folder(engine, tallied, tmp_path):
    written(ROWS, tmp_path / "parts/a.csv")
    (tmp_path / "parts/~$a.xlsx").write_bytes(b"\x04user" + b" " * 160)
    assert report(tallied(tmp_path / "parts", engine=engine))["rows"] == 60


@pytest.mark.parametrize("zone", ["Asia/Shanghai", "-08:00"])
def test_days_are_those_of_the_columns_zone(report_by, tmp_path, zone):
    times = pd.date_range("2025-03-01 00:30", periods=60, freq="h", tz=zone, unit="us")
    path = written(ROWS.assign(at=times), tmp_path / "zoned.parquet")
    days = report_by(path, by="at")["segments"]
    assert {day: found["rows"] for day, found in days.items()} == {
        "2025-03-01": 24,
        "2025-03-02": 24,
        "2025-03-03": 12,
    }
    assert report_by(path, where=["at < 2025-03-01 05:00"])["rows"] == 5


def test_sparks_own_vectors_are_tallied_without_spark(tallied, tmp_path):
    dense = [{"type": 1, "size": None, "indices": None, "values": [1 - p, p]} for p in ROWS.score]
    sparse = {"type": 0, "size": 2, "indices": [0], "values": [1.0]}
    table = pa.table({"label": ROWS.label * 1, "probability": [*dense[:-1], sparse]})
    path = saved(table, tmp_path / "spark.parquet")
    assert_same(report(tallied(path)), report(path))
