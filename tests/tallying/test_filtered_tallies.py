"""A filter means the same in a file opened directly, in both engines, and on a tally that is opened."""

import datetime as dt

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pytest

from evalgui import InputError
from evalgui.tables.table import HEAD_ROWS
from tests.tallying.reports import assert_same, report, saved, synthetic

pytestmark = pytest.mark.filterwarnings("ignore:Every row counts once")
ROLES = {"label": "label", "score": "first"}
SIZE = HEAD_ROWS + 400


def rows():
    """Sorted by time, so that the first rows show nothing of the last days."""
    table = synthetic(SIZE)
    times = [dt.datetime(2025, 1, 1) + dt.timedelta(minutes=20 * row) for row in range(SIZE)]
    odd = ["it's; --", None, "NA", "a|b"]
    more = {
        "time": pa.array(times, pa.timestamp("us")),
        "written": [time.strftime("%d/%m/%Y %H:%M") for time in times],
        "part": ["early"] * HEAD_ROWS + ["late"] * 400,
        "odd": [odd[row % 4] for row in range(SIZE)],
        "gappy": np.where(np.arange(SIZE) % 5, table["w"], np.nan),
    }
    return pa.table(table.to_pydict() | more)


@pytest.fixture
def path(tmp_path):
    return saved(rows(), tmp_path / "rows.parquet")


@pytest.mark.parametrize(
    ("kind", "where"),
    [
        ("parquet", ["REGION=North|东", "gappy>=1", "time<=2025-01-31"]),
        ("parquet", ["part=late", "odd!=it's; --", "n!=0"]),
        ("csv", ["written>2025-01-30", 'odd="a|b"|', "gappy<3", "first>=0.2"]),
        ("csv", ["time>=2025-01-10 12:00", "amount!=50..<100", "odd!~IT's"]),
    ],
)
def test_a_filtered_tally_equals_the_filtered_report(tallied, engine, path, kind, where):
    if kind == "csv":
        path = path.with_suffix(".csv")
        pyarrow.csv.write_csv(rows(), path)
    direct = report(path, where=where, **ROLES)
    assert 0 < direct["rows_filtered"] == SIZE - direct["rows"]
    tally = tallied(path, engine=engine, where=where, **ROLES)
    assert_same(report(tally), direct)
    assert_same(report(tally, where=where), direct)


@pytest.mark.parametrize(
    ("where", "code"),
    [
        ("part!=lat", "unknown_value"),
        ("amount<0", "no_rows_left"),
        ("n=9", "no_rows_left"),
        ("town=a", "unknown_column"),
    ],
)
def test_a_bad_filter_makes_no_tally(tallied, engine, path, where, code):
    with pytest.raises(InputError) as refusal:
        tallied(path, engine=engine, where=where, **ROLES)
    assert refusal.value.code == code


def test_a_faulty_cell_is_placed_in_the_file(tallied, write):
    path = write(
        "label,score,site\n1,bad,b\n1,0.9,a\n0,0.1,a\n" + "0,0.2,a\n" * HEAD_ROWS + "0,0.1,b\n0,worse,a\n"
    )
    with pytest.raises(InputError, match=f"“worse”.*line {HEAD_ROWS + 6:,}"):
        tallied(path, label="label", score="score", where="site=a")


@pytest.mark.parametrize("where", [["region!=south", "time<=2025-01-20"], ["label=false"]])
def test_an_opened_tally_is_filtered_by_the_columns_that_it_kept(tallied, path, where):
    tally = tallied(path, by=["region", "time"], where="n>0", **ROLES)
    assert_same(report(tally, where=where), report(path, by="region", where=["n>0", *where], **ROLES))


@pytest.mark.parametrize(
    ("where", "code"),
    [("n>0", "not_in_tally"), ("first>0.5", "not_in_tally"), ("time>2025-01-02 10:00", "no_clock")],
)
def test_an_opened_tally_refuses_what_it_cannot_know(tallied, path, where, code):
    with pytest.raises(InputError) as refusal:
        report(tallied(path, by="time", **ROLES), where=where)
    assert refusal.value.code == code


def test_only_tallies_with_the_same_filter_are_combined(tallied, path):
    one, same, other = (tallied(path, where=where, **ROLES) for where in ("part=late", "PART=Late", "n>0"))
    assert report(tallied([one, same]))["rows_filtered"] == 2 * HEAD_ROWS
    with pytest.raises(InputError, match="differ in the filter"):
        tallied([one, other])


def test_a_tally_cannot_be_searched_for_weak_spots(tallied, path):
    with pytest.raises(InputError, match="cannot be searched"):
        report(tallied(path, by="region", **ROLES), find_failures=True)
