"""The formats that are read whole, and frames."""

import gzip
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.feather
import pyreadstat
import pytest

from evalgui.messages import InputError
from evalgui.tables.opening import table_from_frame

COLUMNS = {"id": ["01", "02", "03"], "y": [1, 0, 0], "p": [0.9, 0.25, None]}
RECORDS = [dict(zip(COLUMNS, row, strict=True)) for row in zip(*COLUMNS.values(), strict=True)]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    "text",
    [
        *(
            pd.DataFrame(COLUMNS).to_json(orient=orient)
            for orient in ("records", "columns", "index", "split")
        ),
        pd.DataFrame(COLUMNS).to_json(orient="table", index=False),
        json.dumps(COLUMNS | {"model": "a", "classes": ["no"]}, indent=1),
        json.dumps({"classes": ["no", "yes"], "predictions": RECORDS}),
        json.dumps({"result": {"rows": RECORDS}}),
        json.dumps([list(COLUMNS), *(list(record.values()) for record in RECORDS)]),
        "\ufeff" + lines(RECORDS).replace("\n", "\r\n\r\n"),
    ],
)
def test_json_shapes(saved, opened, cells, text):
    assert cells(opened(saved(text, "in.json"))) == COLUMNS
    assert cells(opened(saved(gzip.compress(text.encode()), "in.jsonl.gz"))) == COLUMNS


@pytest.mark.parametrize("write", [lines, json.dumps])
@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([0.5000000000000001, 1], None),
        (["2024-01-01", "2024-01-02"], None),
        ([[{"label": "a", "score": 0.9}], [{"label": "b", "score": 0.1}]], None),
        ([0.1, "NA"], ["0.1", "NA"]),
        ([True, 0], ["true", "0"]),
        ([2**64 + 1, 2**64 + 2], [str(2**64 + 1), str(2**64 + 2)]),
    ],
)
def test_json_values_are_not_altered(saved, opened, cells, write, values, expected):
    table = opened(saved(write([{"x": value} for value in values]), "in.jsonl"))
    assert cells(table) == {"x": expected or values}


def test_several_lists_of_records_are_sheets(saved, opened, refusal):
    path = saved(json.dumps({"train": RECORDS, "test": RECORDS[:1]}), "in.json")
    assert refusal(path).sheets == ("train", "test")
    assert len(opened(path, sheet="test").head) == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (lines(RECORDS)[:-5], "line 3"),
        ("[]", "no rows"),
        ("7", "no table"),
        ('{"y": [1, 0, 1], "p": [0.1, 0.2]}', "one value for each row"),
    ],
)
def test_bad_json(saved, refusal, text, words):
    assert words in str(refusal(saved(text, "in.json")))


ARFF = """% comment
@RELATION r
@attribute 'the score' numeric
@attribute class {no,'yes, sure'}
@attribute id string
@data
0.9, 'yes, sure', 01
% comment
?,no,'it\\'s'
{2 'a b'}
"""


def test_arff(saved, opened, cells, refusal):
    table = opened(saved(ARFF, "in.arff"))
    assert cells(table) == {
        "the score": [0.9, None, 0],
        "class": ["yes, sure", "no", "no"],
        "id": ["01", "it's", "a b"],
    }
    assert str(table.place(1)) == "line 9"
    assert "line 11" in str(refusal(saved(ARFF + "0.1,no\n", "in.arff")))


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (np.array([[1, 0.9], [0, 0.2]], ">f8"), {"column 1": [1, 0], "column 2": [0.9, 0.2]}),
        (np.array([(b"a", 0.5)], [("y", "S1"), ("p", "f2")]), {"y": ["a"], "p": [0.5]}),
        (np.array(["是", "否"]), {"column 1": ["是", "否"]}),
    ],
)
def test_npy(tmp_path, opened, cells, array, expected):
    np.save(tmp_path / "in.npy", array)
    assert cells(opened(tmp_path / "in.npy")) == expected


def test_npz(tmp_path, opened, cells):
    matrix = np.asfortranarray([[0.1, 0.9], [0.8, 0.2], [0.5, 0.5]])
    np.savez_compressed(tmp_path / "in.npz", y=[[1], [0], [0]], p=matrix, seed=3, classes=["a", "b"])
    table = opened(tmp_path / "in.npz")
    assert cells(table) == {"y": [1, 0, 0], "p": matrix.tolist()}
    assert "classes" in str(table.remarks[0])


def test_pickles_are_refused(tmp_path, refusal):
    np.save(tmp_path / "in.npy", np.array([{}], object))
    np.savez(tmp_path / "in.npz", y=np.array([{}], object))
    assert refusal(tmp_path / "in.npy").code == refusal(tmp_path / "in.npz").code == "pickle"


def test_feather(tmp_path, opened, cells):
    pd.DataFrame(COLUMNS).astype({"id": "category"}).to_feather(tmp_path / "in.feather")
    with pyarrow.ipc.new_stream(str(tmp_path / "in.arrow"), pa.table(COLUMNS).schema) as stream:
        stream.write_table(pa.table(COLUMNS))
    assert cells(opened(tmp_path / "in.feather")) == cells(opened(tmp_path / "in.arrow")) == COLUMNS


@pytest.mark.parametrize(
    ("write", "name"), [(pyreadstat.write_sav, "in.sav"), (pyreadstat.write_dta, "in.dta")]
)
def test_value_labels(tmp_path, opened, cells, write, name):
    frame = pd.DataFrame({"y": [1, 2, None], "p": [0.0, 0.25, 1.0], "rating": [1, 2, 3]})
    labels = {"y": {1: "阳性", 2: "阴性"}, "p": {0: "none"}, "rating": {1: "low", 2: "fair", 3: "high"}}
    write(frame, tmp_path / name, variable_value_labels=labels)
    assert cells(opened(tmp_path / name)) == {
        "y": ["阳性", "阴性", None],
        "p": [0, 0.25, 1],
        "rating": ["low", "fair", "high"],
    }
    assert opened(tmp_path / name).read(["rating"], ["rating"])["rating"].to_pylist() == [1, 2, 3]


def test_an_untidy_frame(cells):
    frame = pd.DataFrame(
        {
            0: [1, "no", pd.NA],
            "p": pd.array([0.5, None, 0.1], "Float64"),
            "kind": pd.Categorical(["a", None, "b"]),
            "vector": [np.array([0.1, 0.9]), np.array([0.8, 0.2]), np.nan],
            "month": pd.period_range("2024-01", periods=3, freq="M"),
            "band": pd.cut([1, 1, 2], [0, 1, 2]),
        },
        index=pd.Index(["01", "02", "03"], name="id"),
    ).rename(columns={"kind": "p"})
    assert cells(table_from_frame(frame, "frame")) == {
        "id": ["01", "02", "03"],
        "0": ["1", "no", None],
        "p": [0.5, None, 0.1],
        "p (2)": ["a", None, "b"],
        "vector": [[0.1, 0.9], [0.8, 0.2], None],
        "month": ["2024-01", "2024-02", "2024-03"],
        "band": ["(0, 1]", "(0, 1]", "(1, 2]"],
    }


@pytest.mark.parametrize("wrap", [dict, pa.table, lambda columns: pd.DataFrame(columns, copy=False)])
def test_later_changes_do_not_reach_the_table(cells, wrap):
    scores = np.array([0.9, 0.2])
    table = table_from_frame(wrap({"y": [True, False], "p": scores}), "frame")
    scores[:] = 0
    assert cells(table) == {"y": [True, False], "p": [0.9, 0.2]}


@pytest.mark.parametrize("frame", [[1, 2], {"y": 1}, {"y": [1], "p": [1, 2]}, pd.DataFrame({"y": []})])
def test_what_is_not_a_table(frame):
    with pytest.raises(InputError, match="my frame"):
        table_from_frame(frame, "my frame")
