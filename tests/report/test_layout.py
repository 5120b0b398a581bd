from evalgui.report.parts import Report, Section
from evalgui.report.writers.page_layout import page_rows
from evalgui.views.grid import Entry, Grid


def laid_out(headers, rows):
    grid = Grid(headers, [list(map(Entry, row)) for row in rows])
    _head, _heading, *found = page_rows(Report("", [""], "", [Section("", [grid])]))
    return [[block.part for block in row] for row in found]


def test_a_wide_table_is_divided_between_figures_and_never_before_an_interval():
    figures = [f"figure{index}" for index in range(12)]
    headers = ["Name", *(header for figure in figures for header in (figure, "Interval"))]
    tables = [table for (table,) in laid_out(headers, [["north", *["0.5", "0.400–0.600"] * 12]])]
    assert len(tables) == 2
    assert [header for table in tables for header in table.headers[1::2]] == figures
    assert all(table.headers[0] == "Name" and table.headers[-1] == "Interval" for table in tables)


def test_a_long_narrow_table_is_set_in_halves_without_its_empty_column():
    ((left, right),) = laid_out(["Name", "Note"], [[str(index), ""] for index in range(13)])
    assert [row[0].text for row in (*left.rows, *right.rows)] == list(map(str, range(13)))
    assert left.headers == right.headers == ["Name"]
