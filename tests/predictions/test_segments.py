import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from evalgui.analysis.analysing import analyse
from evalgui.analysis.options import Options
from evalgui.messages import InputError
from evalgui.predictions.segments.grouping import likely_columns, read_segments
from evalgui.tables.dates import DateQuestion
from evalgui.tables.table import MemoryTable
from tests.running import analysed


def predictions_with(**columns):
    size = len(next(iter(columns.values())))
    table = pa.table({"label": np.arange(size) % 2, "score": np.linspace(0, 1, size), **columns})
    return analyse(Options(label="label", score="score").choices(MemoryTable("synthetic", table))).predictions


def each_row(segments):
    return [segments.names[code] for code in segments.codes]


@pytest.fixture
def split(write):
    def of_cells(cells, column="x", **how):
        lines = (f'{row % 2},{row / len(cells)},"{cell}"\n' for row, cell in enumerate(cells))
        path = write(f"label,score,{column}\n" + "".join(lines))
        return read_segments(analysed(path, label="label", score="score").predictions, column, **how)

    return of_cells


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["b10", "b2", "A", " a ", "", "N/A"], ("A", "b2", "b10", "(missing)")),
        (["10", "9", "9.0", "-1"], ("-1", "9", "10")),
        (["01", "1", "02"], ("01", "1", "02")),
        (["EU", "NA", "", "APAC"], ("APAC", "EU", "NA", "(missing)")),
        (["None", "Mild"], ("Mild", "None")),
        (["", ""], ("(missing)",)),
    ],
)
def test_categories_come_in_their_natural_order_with_missing_last(split, cells, names):
    assert split(cells).names == names


def test_a_value_that_only_skipped_rows_have_is_still_a_segment(write):
    predictions = analysed(write("label,score,x\n1,0.9,b\n,0.5,a\n0,0.1,c\n")).predictions
    segments = read_segments(predictions, " X ")
    assert [segments.names[code] for code in segments.of(predictions)] == ["b", "c"]
    assert segments.names == ("a", "b", "c")


@pytest.mark.parametrize("size", [1000, 120_000])
def test_bins_hold_the_rows_that_their_names_say_and_about_as_many_each(size):
    amounts = np.random.default_rng(0).lognormal(3, 1, size)
    amounts[:3] = np.nan, np.inf, -np.inf
    segments = read_segments(predictions_with(amount=amounts), "amount", bins=4)
    edges = [float(name.rpartition("<")[2]) for name in segments.names[:3]]
    expected = np.where(np.isnan(amounts), 4, np.digitize(amounts, edges))
    assert (segments.codes == expected).all() and segments.names[3:] == (f"≥{edges[2]:g}", "(missing)")
    assert np.bincount(expected)[:4] == pytest.approx(size / 4, rel=0.05)


def test_tied_numbers_stay_in_one_bin(split):
    segments = split([0] * 90 + list(range(1, 11)), grouping="bins")
    assert np.bincount(segments.codes).tolist() == [90, 10]


@pytest.mark.parametrize(
    "cell",
    [
        "2025-01-31",
        "2025/1/31 23:59",
        "2025-01-31T23:59:59.123+08:00",
        "2025-01-31 23:59:59 UTC",
        "31.01.2025",
        "1/31/2025 11:59 PM",
        "31-Jan-25",
        "January 31st, 2025",
        "Fri, 31 Jan 2025 10:00:00 GMT",
        "2025年1月31日",
        "2025年1月31日 下午3:20",
        "２０２５／０１／３１",
        "20250131",
        "20250131235959",
        "45688",
        "45688.99",
        "1738367999",
        "1738367999000",
    ],
)
def test_a_day_is_read_however_it_is_written(split, cell):
    assert each_row(split([cell, cell, ""], "date", grouping="day")) == ["2025-01-31"] * 2 + ["(missing)"]


@pytest.mark.parametrize("cell", ["2025-03", "202503", "2025年3月", "Mar 2025", "3/2025"])
def test_a_month_without_a_day_is_only_offered_as_a_month(split, cell):
    segments = split([cell, cell], "month")
    assert (segments.names, segments.grouping, "week" in segments.groupings) == (("2025-03",), "month", False)
    with pytest.raises(InputError, match="group it by month"):
        split([cell, cell], "month", grouping="week")


def test_an_ambiguous_order_is_asked_and_never_guessed(split):
    cells = ["03/04/2025", "05/04/2025"]
    with pytest.raises(DateQuestion, match="03/04/2025") as asked:
        split(cells)
    assert asked.value.orders == ("dmy", "mdy")
    assert each_row(split(cells, grouping="month", date_order="dmy")) == ["2025-04", "2025-04"]
    assert each_row(split(cells, grouping="month", date_order="mdy")) == ["2025-03", "2025-05"]


def test_one_telling_date_settles_the_whole_column(split):
    assert split(["03/04/2025"] * 500 + ["13/04/2025"], grouping="month").names == ("2025-04",)
    with pytest.raises(InputError, match="in one way"):
        split(["13/04/2025", "04/13/2025"])
    with pytest.raises(InputError, match="13/04/2025"):
        split(["03/04/2025", "13/04/2025"], date_order="mdy")


def test_a_cell_that_is_no_date_is_missing_and_said_so(split):
    segments = split(["2025-01-01", "2025-06-02", "2025-06-03", "2025-02-30"])
    assert each_row(segments) == ["2025-01", "2025-06", "2025-06", "(missing)"]
    assert "2025-02-30" in str(segments.remarks[0])


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize(("period", "form"), [("day", "%F"), ("week", "%G-W%V"), ("month", "%Y-%m")])
def test_periods_of_many_distinct_times_equal_pandas(period, form, as_text):
    times = pd.date_range("2020-12-20", "2021-03-03", 60_000).floor("s")
    segments = read_segments(predictions_with(when=times.astype(str) if as_text else times), "when", period)
    assert each_row(segments)[::37] == times[::37].strftime(form.replace("%F", "%Y-%m-%d")).tolist()
    assert set(np.diff(segments.times)) == {1}


def test_a_time_with_a_zone_falls_on_its_local_day():
    zone = datetime.timezone(datetime.timedelta(hours=8))
    times = pa.array([datetime.datetime(2025, 2, 1, 1, tzinfo=zone)] * 2)
    assert read_segments(predictions_with(when=times), "when", "day").names == ("2025-02-01",)


def test_numbers_are_dates_only_where_name_or_form_says_so(split):
    assert split(range(45_000, 45_100), "salary").grouping == "bins"
    assert split(range(45_000, 45_100), "order_date").grouping == "month"
    assert split(range(1, 13), "month").names[:2] == ("1", "2")
    with pytest.raises(InputError, match="does not hold dates"):
        split(["north", "south"], grouping="month")


def test_too_many_values_are_refused():
    with pytest.raises(InputError, match="50,000"):
        read_segments(predictions_with(x=[f"user {number}" for number in range(50_001)]), "x")


def test_dates_and_few_values_are_suggested():
    rows = np.arange(100)
    predictions = predictions_with(id=rows, amount=rows * 1.5, shop=rows % 3, paid_at=["2025-01-01"] * 100)
    assert likely_columns(predictions) == ["paid_at", "shop"]
