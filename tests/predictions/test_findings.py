import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from evalgui.messages import InputError
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.further_columns import classes_in, numeric_columns, other_scores, read_amounts
from evalgui.predictions.loading import load_predictions
from evalgui.tables.table import HEAD_ROWS, MemoryTable
from tests.predictions.reading_helpers import codes, finding, load, refusal, repaired, scores, table

CONFIDENT = "y,pred,score|1,1,.9|0,0,.9|0,1,.6|1,0,.7"


def test_skipped_rows_are_counted_and_listed():
    found = load("label,score|1,.9|NA,.3|0,#N/A|0,.2|,")
    assert (found.rows.tolist(), found.skipped.tolist()) == ([0, 3], [1, 2, 4])
    assert finding(found, "rows_skipped").rows.tolist() == [1, 2, 4]
    assert "3 of 5 (2 with no value in “label”; 1 with no score" in str(found.findings[0].message)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("label,score", "no_rows"),
        ("label,score|1,NA|0,", "no_usable_rows"),
        ("label,score|,|NA,", "no_usable_rows"),
        ("label,score|1,.9|0,high|0,.1", "not_a_number"),
        ("label,score|1,high|0,low|0,low", "not_a_number"),
        ("label,name|cat,Tom|dog,Rex", "no_score"),
    ],
)
def test_tables_that_cannot_be_judged(text, code):
    assert refusal(text).code == code


def test_a_list_of_one_class_scores_that_class():
    cells = [[{"label": "NEGATIVE", "score": score}] for score in (0.25, 0.75)]
    assert scores(load({"label": [1, 0], "output": cells})) == {"output": [0.75, 0.25]}


def test_a_column_has_one_role():
    assert refusal("y,p|1,.5", labels=("y",), scores=("Y",)).code == "two_roles"


def test_a_confidence_is_found_though_the_columns_are_named():
    found = load(CONFIDENT, labels=("y",), scores=("score",))
    assert scores(found) == {"score": [0.9, 0.1, 0.6, 0.3]}
    written = repaired(found, "confidence_of_predicted")
    assert scores(written) == {"score": [0.9, 0.9, 0.6, 0.7]}
    assert scores(repaired(written, "confidence_of_predicted")) == scores(found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("y,pred,score|1,1,90|0,0,90|0,1,60|1,0,70", [90, 10, 60, 30]),
        ("y,pred,score|1,1,.9|0,0,.9|0,1,.3|1,0,.75", [0.9, 0.1, 0.3, 0.25]),
        ("y,pred,confidence|1,1,.9|0,0,.6|0,1,.8|1,0,.7", [0.9, 0.4, 0.8, 0.3]),
        ("y,pred,confidence|1,0,.9|0,0,.6", [0.1, 0.4]),
    ],
    ids=["percent", "a threshold of 0.3", "a cut by chance", "nothing flagged"],
)
def test_confidences(text, expected):
    assert list(scores(load(text)).values()) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "y,pred,confidence|1,1,.9|0,0,.2|0,1,.6|1,0,.4",
        "y,pred,score|1,1,.9|0,1,.8|0,1,.6|1,1,.7",
        "y,mobile,score|1,1,.9|0,1,.8|0,0,.95|1,0,.7",
        "y,pred,score|1,1,9.5|0,0,9.2|0,1,6.1|1,0,7.4",
    ],
)
def test_other_scores_stay_as_written(text):
    found = load(text, labels=("y",))
    assert list(scores(found).values()) == [[float(row.split(",")[2]) for row in text.split("|")[1:]]]
    assert codes(found) == []


def test_high_scores_without_predictions_get_a_warning():
    assert codes(load({"y": [0, 1] * 15, "score": np.linspace(0.5, 1, 30)})) == ["may_be_confidence"]


def test_a_confidence_gives_no_curve_for_one_of_many_classes():
    found = load("y,pred,score|a,a,.9|b,b,.8|c,a,.4|a,c,.5", task="binary", positives=("a",))
    assert (scores(found), found.predicted.tolist()) == ({}, [True, False, True, False])
    assert "confidence_of_predicted" in codes(found)


@pytest.mark.parametrize("stray", ["-1", "unknown", "未知", "2"])
def test_a_stray_class_at_the_end_is_left_out(stray):
    found = load({"label": ["0", "1"] * HEAD_ROWS + [stray], "score": [0.2, 0.7] * HEAD_ROWS + [0.4]})
    assert found.skipped.tolist() == finding(found, "stray_class").rows.tolist() == [2 * HEAD_ROWS]
    counted = repaired(found, "stray_class")
    assert (counted.size, counted.actual[-1], counted.classes) == (2 * HEAD_ROWS + 1, False, ("0", "1"))
    assert repaired(counted, "stray_class").size == found.size


def test_a_stray_class_beside_two_score_columns():
    found = load("label,p0,p1|1,.1,.9|0,.8,.2|-1,.5,.5")
    assert scores(found) == {"p1": [0.9, 0.2]}


def test_ordinary_other_classes_are_negatives():
    found = load("label,score|cat,.9|dog,.2|bird,.3|unknown,.5|dog,.1", positives=("cat",))
    assert (found.classes, found.actual.tolist()) == (("not cat", "cat"), [True, False, False, False])
    assert found.skipped.tolist() == [3]


@pytest.mark.parametrize("ids", [["7", "8", " 7", "07"], ["a", "b", "a", ""], [7, 8, 7, 9]])
def test_repeated_ids(ids):
    found = load({"id": ids, "label": [1, 0, 1, 0], "score": [0.9, 0.2, 0.9, 0.1]})
    assert (found.size, finding(found, "repeated_ids").rows.tolist()) == (4, [2])
    first = repaired(found, "repeated_ids")
    assert first.rows.tolist() == [0, 1, 3]
    assert repaired(first, "repeated_ids").size == 4


def test_counts_and_weights_multiply_and_are_only_offered():
    text = "label,score,n,w|1,.9,9000000000,.5|0,.2,0,2|0,,x,-1|0,.1,3,2"
    assert load(text, count="N", weight="w").weights.tolist() == [4.5e9, 6]
    found = load("label,score,count|1,.9,4|0,.2,5")
    assert found.weights is None
    assert repaired(found, "unused_weights").weights.tolist() == [4, 5]


@pytest.mark.parametrize(
    ("value", "role"),
    [("-1", "weight"), ("inf", "weight"), ("NA", "weight"), ("x", "count"), ("1.5", "count")],
)
def test_faulty_weights_are_placed(value, role):
    error = refusal(f"label,score,k|1,,1|1,.9,2|0,.2,{value}", **{role: "k"})
    assert error.option == f"--{role}"
    assert "row 3" in str(error)
    assert value in str(error) or error.code == "missing_number"


def test_amounts_are_for_the_rows_in_use():
    found = load('label,score,amount,note|1,.9,"$1,200.50",5|0,,x,1|0,.2,-3,')
    assert read_amounts(found, "Amount").tolist() == [1200.5, -3]
    with pytest.raises(InputError, match="row 3"):
        read_amounts(found, "note")


def test_menus():
    source = table("id,label,score,crp,note|5,b,.9,3.5,x|9,a,.2,1,y|2,a,.3,NA,z")
    assert classes_in(source, "label") == [("a", 2), ("b", 1)]
    assert numeric_columns(source) == ["id", "score", "crp"]
    assert other_scores(load(source, positives=("a",))) == ["crp"]


def test_a_plain_table_is_read_once_and_only_where_needed():
    reads = []

    class Watched(MemoryTable):
        def read(self, names, numeric=(), progress=None):
            reads.append((sorted(names), sorted(numeric)))
            return super().read(names)

    values = np.array([0.9, 0.2, 0.6, 0.4])
    cells = {"id": [1, 2, 3, 4], "text": ["long " * 99] * 4, "label": [1, 0, 0, 1], "pred": [1, 0, 1, 0]}
    found = load_predictions(Watched("in", pa.table({**cells, "score": values})), Roles())
    assert reads == [(["id", "label", "score"], ["id", "score"])]
    assert found.rows is None
    assert np.shares_memory(found.scores["score"], values)


def test_clean_files_load_without_pandas(tmp_path):
    (tmp_path / "in.csv").write_text("id,label,pred,score\na,yes,yes,0.9\nb,no,no,0.2\nc,no,no,\n")
    pq.write_table(pa.table({"id": [1, 2], "label": [1, 0], "score": [0.9, 0.2]}), tmp_path / "in.parquet")
    script = """
import sys, pathlib
from evalgui.predictions import loading
from evalgui.predictions.column_roles import Roles
from evalgui.tables import opening, table
for path in pathlib.Path(sys.argv[1]).iterdir():
    assert loading.load_predictions(opening.open_table(table.FileSource(path)), Roles()).size == 2
assert "pandas" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)


@pytest.mark.parametrize("weight", [1e300, 1e-200])
def test_weights_whose_products_would_leave_the_floats_are_refused(weight):
    cells = {"label": [1, 0], "score": [0.2, 0.1], "w": [weight] * 2}
    assert refusal(cells, weight="w").code == "extreme_weights"
