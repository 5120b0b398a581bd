import datetime
import zipfile

import pytest
import xlsxwriter

from evalgui.tables.table import SheetQuestion

TABLE = [["label", "score"], [1, 0.9], [0, 0.2]]


@pytest.fixture
def workbook(tmp_path):
    def write(corner=(0, 0), name="in.xlsx", **sheets):
        with xlsxwriter.Workbook(tmp_path / name, {"default_date_format": "yyyy-mm-dd"}) as book:
            for title, rows in sheets.items():
                sheet = book.add_worksheet(title)
                for at, row in enumerate(rows):
                    sheet.write_row(corner[0] + at, corner[1], row)
        return tmp_path / name

    return write


def test_a_table_below_a_title_among_empty_rows_and_columns(workbook, opened, cells):
    rows = [
        ["Validation"],
        [],
        ["label", None, "score"],
        [1, None, 0.5000000000000001],
        [" "],
        [0, None, 0.2],
    ]
    table = opened(workbook((2, 1), Data=rows))
    assert cells(table) == {"label": [1, 0], "score": [0.5000000000000001, 0.2]}
    assert str(table.place(1)) == "row 8"


def test_cell_types(workbook, opened, cells):
    day, moment = datetime.date(2024, 3, 1), datetime.datetime(2024, 3, 2, 12)
    rows = [["id", "y", "p", "at"], ["01", True, 0.123456789012345, day], [2, False, "n/a", moment]]
    assert cells(opened(workbook(Data=rows))) == {
        "id": ["01", "2"],
        "y": [True, False],
        "p": ["0.123456789012345", "n/a"],
        "at": [datetime.datetime(2024, 3, 1), moment],
    }


def test_an_error_cell_is_missing(tmp_path, opened, cells):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([*TABLE, [1]]):
            sheet.write_row(at, 0, row)
        sheet.write_formula(3, 1, "=1/0", None, "#DIV/0!")
    assert cells(opened(tmp_path / "in.xlsx"))["score"] == [0.9, 0.2, None]


def test_no_header(workbook, opened, cells):
    table = opened(workbook((0, 2), Data=TABLE[1:]))
    assert (cells(table), table.has_header) == ({"column 1": [1, 0], "column 2": [0.9, 0.2]}, False)


def test_the_only_sheet_with_a_table_is_taken(workbook, opened):
    table = opened(workbook(Notes=[["Read me"], ["Made in March"]], Empty=[], 数据=TABLE))
    assert (table.sheet, table.sheets) == ("数据", ("Notes", "Empty", "数据"))


SCORED = [["Actual", "Probability"], *([row % 2, row / 10] for row in range(8))]
MARKERS = [["分组", "AFP"], *SCORED[1:]]


@pytest.mark.parametrize(
    ("rows", "other"),
    [
        (SCORED, [["Metric", "Value"], ["Accuracy", 0.7], ["Recall", 0.8]]),
        (SCORED, [["Class", "f1-score"], *([name, 0.5] for name in "abcde")]),
        (SCORED, MARKERS),
        (MARKERS, [["变量", "含义"], ["分组", "病例或对照"], ["AFP", "甲胎蛋白"]]),
    ],
)
def test_the_only_sheet_with_a_truth_and_a_score_is_taken(workbook, opened, rows, other):
    assert opened(workbook(First=other, Second=rows)).sheet == "Second"


@pytest.mark.parametrize(
    ("rows", "other"),
    [
        (SCORED, SCORED[:3]),
        ([["ward", "score"], *SCORED[1:]], [["label", "id"], *SCORED[1:]]),
        (SCORED, [["label", "score"], *SCORED[1:]]),
        (MARKERS, [["id", "score"], *([row, row / 10] for row in range(8))]),
    ],
)
def test_a_sheet_with_a_rival_is_not_taken(workbook, refusal, rows, other):
    assert refusal(workbook(First=other, Second=rows)).sheets == ("First", "Second")


def test_several_tables_are_a_question(workbook, opened, refusal):
    path = workbook(Train=TABLE, Empty=[], Test=TABLE[:2])
    error = refusal(path)
    assert isinstance(error, SheetQuestion)
    assert (error.code, error.option, error.sheets) == ("sheet", "--sheet", ("Train", "Test"))
    assert len(opened(path, sheet="test").head) == 1
    assert "no sheet “Other”" in str(refusal(path, sheet="Other"))
    assert refusal(path, sheet="Empty").code == "no_rows"


def test_content_counts_for_more_than_the_name(workbook, saved, opened):
    assert opened(workbook(name="in.csv", Data=TABLE)).names == TABLE[0]
    assert opened(saved("label\tscore\n1\t0.9\n", "in.xls")).names == TABLE[0]


def test_a_stray_cell_far_away_is_refused_before_it_exhausts_memory(tmp_path, refusal):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "label")
        sheet.write("ZZ200000", 1)
    assert refusal(tmp_path / "in.xlsx").code == "sheet_too_large"


def opendocument(path, manifest=""):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in TABLE)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest:manifest>{manifest}</manifest:manifest>")
        archive.writestr(
            "content.xml",
            f'<office:document-content><table:table table:name="A">{rows}</table:table>'
            "</office:document-content>",
        )
    return path


def test_opendocument(tmp_path, opened, cells):
    assert cells(opened(opendocument(tmp_path / "in.ods"))) == {"label": [1, 0], "score": [0.9, 0.2]}


def test_a_password(tmp_path, refusal):
    entry = "<manifest:file-entry><manifest:encryption-data></manifest:encryption-data></manifest:file-entry>"
    assert refusal(opendocument(tmp_path / "in.ods", entry)).code == "password"


def test_merged_cells_are_filled_but_titles_and_notes_are_not(tmp_path, opened, cells):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B2:E2", "Validation")
        sheet.write_row("B3", ["site", "label", "old", "new"])
        sheet.merge_range("B4:B6", "north")
        sheet.merge_range("B8:B9", "south")
        sheet.write_column("C4", [1, 0, 1, 0, 1])
        sheet.write_column("D4", [0.9, 0.2, 0.7, 0.1])
        sheet.merge_range("D8:E8", 0.6)
        sheet.write_column("E4", [0.8, 0.3, 0.5, 0.4])
        sheet.merge_range("B11:E11", "Checked in May")
    table = opened(tmp_path / "in.xlsx")
    assert cells(table) == {
        "site": ["north", "north", "north", None, "south", "Checked in May"],
        "label": [1, 0, 1, 0, 1, None],
        "old": [0.9, 0.2, 0.7, 0.1, 0.6, None],
        "new": [0.8, 0.3, 0.5, 0.4, 0.6, None],
    }
    assert table.remarks[-1].code == "merged_cells"


@pytest.mark.parametrize("models", [["old", "new"], ["a", "b", "c"]])
def test_a_name_merged_over_a_header_of_two_rows(tmp_path, opened, models):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:A2", "id")
        sheet.merge_range("B1:B2", "label")
        sheet.merge_range(0, 2, 0, 1 + len(models), "Scores")
        sheet.write_row("C2", models)
        for at in range(8):
            sheet.write_row(2 + at, 0, [at, at % 2, *[at / 9] * len(models)])
    table = opened(tmp_path / "in.xlsx")
    assert (table.names, len(table.head)) == (["id", "label", *models], 8)


@pytest.mark.parametrize("stated", ["A1:CQ1048576", "A1:B3"])
def test_a_stray_cell_is_refused_by_name_whatever_size_is_stated(tmp_path, refusal, opened, stated):
    with xlsxwriter.Workbook(tmp_path / "made.xlsx") as book:
        for sheet in map(book.add_worksheet, ("Stray", "Clean")):
            for at, row in enumerate(TABLE):
                sheet.write_row(at, 0, row)
        book.get_worksheet_by_name("Stray").write("CQ1048576", 1)
    with zipfile.ZipFile(tmp_path / "made.xlsx") as made, zipfile.ZipFile(tmp_path / "in.xlsx", "w") as copy:
        for name in made.namelist():
            copy.writestr(name, made.read(name).replace(b"A1:CQ1048576", stated.encode()))
    error = refusal(tmp_path / "in.xlsx")
    assert error.code == "sheet_too_large" and "CQ1048576" in str(error) and "Stray" in str(error)
    assert len(opened(tmp_path / "in.xlsx", sheet="Clean").head) == 2
