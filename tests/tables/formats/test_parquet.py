import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from evalgui.messages import InputError
from evalgui.tables import limits

COLUMNS = {
    "id": [f"0{number}" for number in range(3000)],
    ".pred_class": ["yes", "no", None] * 1000,
    "p": [[0.1, 0.9], [0.8, 0.2], None] * 1000,
    "vector": [{"type": 1, "values": [0.3, 0.7]}] * 3000,
}


@pytest.fixture
def written(tmp_path):
    def write(name, columns):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table(columns), path, row_group_size=700)
        return path

    return write


@pytest.mark.parametrize("cache", [0, 100_000, limits.LARGEST_CACHE])
def test_cells_keep_their_types_cached_or_streamed(written, opened, cells, monkeypatch, cache):
    monkeypatch.setattr(limits, "LARGEST_CACHE", cache)
    assert cells(opened(written("in.parquet", COLUMNS))) == COLUMNS


def test_repeated_names_and_unusual_storage(written, opened, cells):
    columns = [
        pa.array(["a", "b"], pa.string_view()),
        pa.array(["c", "c"]).dictionary_encode(),
        pa.array([1, 2]),
    ]
    table = opened(written("in.parquet", pa.Table.from_arrays(columns, ["x", "x", " "])))
    assert cells(table) == {"x": ["a", "b"], "x (2)": ["c", "c"], "column 3": [1, 2]}


def test_a_spark_folder_with_partitions(written, saved, opened, cells, tmp_path):
    written("out/month=01/part-0.snappy.parquet", {"p": [0.9, 0.2], "note": [None, None]})
    written("out/month=a%2Fb/part-0.parquet", {"note": ["x"], "p": [0.6]})
    written("out/month=__HIVE_DEFAULT_PARTITION__/000000_0", {"p": [0.1], "note": ["y"]})
    saved("", "out/_SUCCESS")
    saved("crc", "out/month=01/.part-0.snappy.parquet.crc")
    assert cells(opened(tmp_path / "out")) == {
        "p": [0.9, 0.2, 0.1, 0.6],
        "note": [None, None, "y", "x"],
        "month": ["01", "01", None, "a/b"],
    }


@pytest.mark.parametrize(
    ("other", "columns", "code"),
    [
        ("b.parquet", {"q": [0.1]}, "parts_differ"),
        ("b.parquet", {"p": ["high"]}, "parts_differ"),
        ("_temporary/b.parquet", {"p": [0.1]}, "unfinished"),
        ("_delta_log/b.parquet", {"p": [0.1]}, "versioned_table"),
    ],
)
def test_folders_that_are_not_one_table(written, refusal, other, columns, code):
    folder = written("out/a.parquet", {"p": [0.9]}).parent
    written(f"out/{other}", columns)
    assert refusal(folder).code == code


def test_no_rows(written, refusal):
    assert refusal(written("in.parquet", {"p": pa.array([], pa.float64())})).code == "no_rows"


def test_a_changed_file_is_not_read(written, opened):
    table = opened(written("in.parquet", COLUMNS))
    table.take(np.array([0]))
    written("in.parquet", {"id": ["1"]})
    for read in (lambda: table.read(["id"]), lambda: table.take(np.array([0]))):
        with pytest.raises(InputError, match="has changed"):
            read()
