"""A doubtful interval keeps its mark in every kind of report, and the mark is explained."""

import zipfile

import pytest

from evalgui.analysis.comparison.pairs import auc_tests
from evalgui.analysis.estimate import Estimate
from evalgui.core.uncertainty.interval import FEW_ERRORS, Interval
from evalgui.progress import unwatched
from evalgui.report.parts import Highlights, Report
from evalgui.report.readable import results
from evalgui.report.writers.html_pages import html_page, pdf_pieces
from evalgui.report.writers.text_report import plain_text
from evalgui.report.writers.xlsx import report_workbook, table_workbook
from evalgui.views.comparison.model_tables import area_table
from evalgui.views.manuscript.paper_table import paper_table
from evalgui.views.plot import Figure
from evalgui.views.uncertainty.interval_tables import report_table
from tests.models_example import BOTH, MODELS
from tests.report.test_documents import sheets_of
from tests.report.test_segments_report import payments
from tests.running import analysed

LEGEND = "* This interval may be too narrow, as when errors or cases are few."
# Wilson's intervals for the recall of `old`: one of two in a ward, and two of four in the file.
SECTIONS = {"old by ward": "0.0945–0.9055*", "old in each set": "0.1500–0.8500*"}


@pytest.fixture
def analysis(write):
    return analysed(write(MODELS), **BOTH, by="ward", try_on=str(write(MODELS, "later.csv")))


def only(analysis, title):
    return Report("", ["-"], "", [one for one in results(analysis).sections if one.title.startswith(title)])


@pytest.mark.parametrize("title", SECTIONS)
def test_text_and_pages(analysis, title):
    report = only(analysis, title)
    pdf = " ".join(str(piece) for piece in pdf_pieces(report))
    for text in (plain_text(report), html_page(report, lambda *_: ""), pdf):
        assert text.index(SECTIONS[title]) < text.rindex(LEGEND)


@pytest.mark.parametrize("title", SECTIONS)
def test_a_workbook_keeps_the_limits_as_numbers_and_the_mark_in_their_format(analysis, title, tmp_path):
    path = tmp_path / "out.xlsx"
    path.write_bytes(report_workbook(only(analysis, title), analysis, unwatched))
    cells = [cell for row in sheets_of(path)["Sets" if "set" in title else "Segments"] for cell in row]
    assert pytest.approx(float(SECTIONS[title][:6]), abs=5e-5) in cells
    assert LEGEND in cells
    with zipfile.ZipFile(path) as book:
        assert "0.0000&quot;*&quot;" in book.read("xl/styles.xml").decode()


def test_the_paper_table_on_screen_and_exported(analysis, tmp_path):
    grid, notes = paper_table(analysis)
    assert "0.500 (0.150–0.850*)" in [row[6].text for row in grid.rows]
    assert LEGEND in notes
    assert list(grid.exported())[-1][0] == LEGEND
    (tmp_path / "out.xlsx").write_bytes(table_workbook(grid))
    assert sheets_of(tmp_path / "out.xlsx")["Table"][-1][0] == LEGEND


def test_sound_intervals_have_neither_mark_nor_note(tmp_path):
    payments(6000).to_csv(tmp_path / "in.csv", index=False)
    analysis = analysed(tmp_path / "in.csv", label="label", score="score", by="shop")
    text = plain_text(only(analysis, "score by shop"))
    assert "–0." in text
    assert "*" not in text


def test_a_csv_file_keeps_numbers_and_names_those_in_doubt():
    estimates = [
        Estimate("recall", 0.5, interval=Interval(0.25, 0.75, caveat=caveat)) for caveat in (FEW_ERRORS, None)
    ]
    grid = report_table(estimates, 0.95)
    marked, sound = grid.exported()
    assert grid.exported_headers == [*grid.headers, "In doubt"]
    assert marked[2:4] == ["0.25", "0.75"]
    assert (marked[-1], sound[-1]) == (f"95% from / 95% to: {LEGEND}", "")
    assert report_table(estimates[1:], 0.95).exported_headers == grid.headers


def test_figures_and_highlights_mark_their_intervals(write):
    analysis = analysed(write(MODELS), score="old", by="ward", bootstrap=100)
    parts = [part for section in results(analysis, with_figures=True).sections for part in section.parts]
    legends = {one.title: [s.name for s in one.plot.series] for one in parts if isinstance(one, Figure)}
    assert "Interval in doubt" in legends["Reliability diagram"]
    assert any("Interval in doubt" in names for title, names in legends.items() if "ward" in title)
    assert any("95% band, in doubt" in names for names in legends.values())
    details = [item.detail for one in parts if isinstance(one, Highlights) for item in one.items]
    assert "95% CI 0.1500–0.8500* may be too narrow" in details


def test_a_difference_of_areas_from_few_cases_is_marked(analysis):
    grid = area_table(analysis, auc_tests(analysis), "roc_auc")
    assert grid.rows[0][grid.headers.index("95% from")].text.endswith("*")
