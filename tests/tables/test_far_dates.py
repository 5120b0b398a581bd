"""Databases write "no end" as the last moment of the year 9999, which Python cannot hold further east."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from evalgui.tables.cell_text import as_text
from evalgui.tables.opening import open_table
from evalgui.tables.table import FileSource
from evalgui.views.previews import preview_grid
from evalgui.views.rows.listing import RowPage
from tests.reading_commands import run_quietly

ZONED = pa.array([0, 253402300799 * 10**6] * 2, pa.timestamp("us", "Asia/Shanghai"))
COLUMNS = {
    "zoned": ZONED,
    "day": pa.array([0, 3_000_000] * 2, pa.date32()),
    "early": pa.array([0, -(10**17)] * 2, pa.timestamp("us")),
    "infinity": pa.array([0, 2**63 - 1] * 2, pa.timestamp("us")),
    "nested": pa.StructArray.from_arrays([ZONED], ["until"]),
}


@pytest.fixture(params=COLUMNS)
def path(request, tmp_path):
    cells = {"label": [1, 1, 0, 0], "score": [0.9, 0.2, 0.1, 0.7], "x": COLUMNS[request.param]}
    pq.write_table(pa.table(cells), tmp_path / "in.parquet")
    return tmp_path / "in.parquet"


def test_only_the_far_date_is_written_in_another_way():
    assert as_text(ZONED[:2]).to_pylist() == ["1970-01-01 08:00:00+08:00", "10000-01-01 07:59:59.000000+0800"]


def test_the_rows_are_shown(path):
    table = open_table(FileSource(path))
    assert len(preview_grid(table).rows) == 4
    assert RowPage(range(4), table.head).text(1, 2)


@pytest.mark.parametrize("name", ["out.csv", "out.parquet", "out.xlsx"])
def test_the_rows_are_exported(path, name):
    flags = ["--include-rows", "5"] if name == "out.xlsx" else []
    assert run_quietly("report", path, *flags, "-o", path.with_name(name))[0] == 0


@pytest.mark.parametrize(
    "flags", [["--by", "x"], ["--where", "x<2000-01-01"], ["--label", "x"], ["--cluster", "x"]]
)
def test_using_the_column_gives_a_result_or_a_sentence(path, flags):
    assert run_quietly("report", path, *flags)[0] in (0, 2)
