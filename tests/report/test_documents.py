"""The HTML page, the PDF and the workbook."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import zipfile
from html.parser import HTMLParser
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from python_calamine import CalamineWorkbook

from evalgui import __version__
from evalgui.analysis.analysing import analyse
from evalgui.analysis.options import Options
from evalgui.cli import run
from evalgui.gui.plots.pdf_mending import mended
from evalgui.gui.plots.renderer import renderer
from evalgui.report.exports.project_file import save_project
from evalgui.report.formats import save_report
from evalgui.tables.table import FileSource
from tests.examples import ANIMALS, PAYMENTS, POSTS
from tests.running import analysed


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.source, self.tags, self.pieces = path.read_text("utf-8"), [], []
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        if data.strip() and self.tags[-1] != "style":
            self.pieces.append((self.tags[-1], data.strip()))

    def texts(self, tag):
        return [text for kind, text in self.pieces if kind == tag]


@pytest.fixture
def report(qapp, write, tmp_path):
    def make(text, ending, include_rows=0, **options):
        analysis = analyse(Options(**options).choices(FileSource(write(text))))
        save_report(analysis, tmp_path / f"out.{ending}", include_rows=include_rows, renderer=renderer())
        return tmp_path / f"out.{ending}"

    return make


def sheets_of(path):
    with CalamineWorkbook.from_path(path) as book:
        return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}


def test_the_page_leads_with_the_decision_and_closes_with_the_record(report, tmp_path):
    text = PAYMENTS + "k,,0.5,1,unlabelled\n"
    page = Page(report(text, "html", threshold=["0.6"], seed="7"))
    assert page.texts("p")[0] == "Flag as yes when score ≥ 0.6."
    assert sum("Catches 3 of 4" in line for line in page.texts("p")) == 1
    assert page.texts("h2")[:2] == ["Results for score", "Curves"]
    assert page.texts("h2")[-2:] == ["Methods", "Record"]
    cells = page.texts("td")
    facts = dict(pairwise(cells))
    assert facts["SHA-256"] == hashlib.sha256(text.encode()).hexdigest()
    assert (facts["File"], facts["Exact rule"]) == ("in.csv", "score ≥ 0.6")
    assert (facts["Rows with no label"], facts["Rows left out"]) == ("1", "0")
    assert (facts["Seed"], facts["Version"]) == ("7", f"evalgui {__version__}")
    assert page.tags.count("svg") >= 3
    assert not {"script", "link", "img"} & set(page.tags)
    assert str(tmp_path) not in page.source


def test_rows_appear_only_when_asked_for(report):
    assert "seventh" not in Page(report(PAYMENTS, "html")).source
    cells = Page(report(PAYMENTS, "html", include_rows=1)).texts("td")
    assert {"seventh", "<b>bold</b>"} <= set(cells)
    assert "Third" not in cells


def test_a_goal_out_of_reach_is_not_shown_as_a_decision(report):
    page = Page(report(PAYMENTS, "html", require=["recall>=1", "precision>=1"]))
    assert page.texts("p")[0].startswith("No threshold meets the goal.")
    assert "Flag as" not in page.source


def test_names_stay_text_in_the_page_and_its_figures(report):
    page = Page(report(ANIMALS.replace("cat", "<u>x</u>").replace("dog", "狗\x01&"), "html"))
    assert "u" not in page.tags
    assert "<u>x</u>" in page.texts("td")
    figures = [ElementTree.fromstring(svg) for svg in re.findall(r"<svg.*?</svg>", page.source, re.DOTALL)]
    assert len(figures) == 2
    assert all("<u>x</u>" in "".join(figure.itertext()) for figure in figures)


def test_a_moved_project_gives_the_same_page_with_its_note_and_pins(qapp, tmp_path):
    (folder := tmp_path / "here").mkdir()
    (folder / "in.csv").write_text(PAYMENTS, "utf-8")
    first = analysed(folder / "in.csv", threshold="0.6", note="Agreed with <risk>.\n已商定")
    first = analyse(first.choices.with_pin("strict", 0.8), first)
    save_project(first, folder / "p.evalgui")
    save_report(first, tmp_path / "first.html", renderer=renderer())
    moved = folder.rename(tmp_path / "那里") / "p.evalgui"
    assert run(["report", str(moved), "-o", str(tmp_path / "again.html")]) == 0
    page = Page(tmp_path / "again.html")
    assert page.source == Page(tmp_path / "first.html").source
    assert {"Agreed with <risk>.", "已商定"} <= set(page.texts("p"))
    cells = page.texts("td")
    assert cells[cells.index("strict") :][:6] == ["strict", "0.8", "2", "0", "2", "6"]
    assert dict(pairwise(cells))["Command"].startswith("evalgui report in.csv --label label")


def test_the_matrix_has_key_figures_beside_it_and_notices_are_announced(report):
    page = Page(report(PAYMENTS + "k,,0.5,1,unlabelled\n", "html"))
    after = dict(pairwise(page.texts("p")))
    assert (after["True positives"], after["False positives"], after["False negatives"]) == ("3", "2", "1")
    assert (after["Precision (PPV)"], after["ROC AUC"]) == ("0.6000", "0.8333")
    assert page.texts("b")[0].startswith("Read this before")


def test_a_file_that_has_changed_lends_the_report_no_hash(write, tmp_path):
    analysis = analyse(Options().choices(FileSource(write(PAYMENTS)))).compute()
    write(PAYMENTS + "k,no,0.1,1,new\n")
    save_report(analysis, tmp_path / "out.txt")
    assert "has changed since it was read" in (tmp_path / "out.txt").read_text("utf-8")


def test_the_workbook_holds_numbers(report):
    text = PAYMENTS.replace("0.35", "0.30000000000000004").replace("0.25", "0.3")  # they part at digit 17
    sheets = sheets_of(report(text, "xlsx"))
    summary = {row[0]: row[1:] for row in sheets["Summary"]}
    assert summary["Actual yes"][:2] == [3, 1]
    assert summary["ROC AUC"][0] == pytest.approx(20 / 24, abs=1e-15)
    headers, *rows = (row for row in sheets["Thresholds"] if any(row))
    scores = [float(line.split(",")[2]) for line in text.splitlines()[1:]]
    assert headers[:3] == ["Threshold", "TP", "FP"]
    assert len(rows) == 11
    assert all(tp + fp == sum(score >= threshold for score in scores) for threshold, tp, fp, *_ in rows)


def test_the_workbook_has_sheets_for_classes_and_segments(report):
    assert ["spam", 0.5, 3] in [row[:3] for row in sheets_of(report(POSTS, "xlsx"))["Classes"]]
    text = "label,score,site\n" + "1,0.9,north\n0,0.2,north\n1,0.4,south\n0,0.6,south\n"
    segments = sheets_of(report(text, "xlsx", by="site"))["Segments"]
    assert {"north", "south"} <= {row[0] for row in segments}
    assert any("Recall, lower limit" in row for row in segments)


def test_each_limit_of_an_interval_is_a_number_in_a_workbook(report):
    rows = sheets_of(report(ANIMALS, "xlsx"))["Summary"]
    start = next(index for index, row in enumerate(rows) if "Recall, lower limit" in row)
    cat = dict(zip(rows[start], rows[start + 1], strict=True))
    limits = cat["Recall, lower limit"], cat["Recall, upper limit"]
    assert limits == pytest.approx((0.2076596, 0.9385081))  # Wilson's, for 2 of 3


def test_a_workbook_runs_no_formula_of_the_users(report):
    path = report(ANIMALS.replace("cat", "=1+1").replace("dog", "<r>x</r>"), "xlsx")
    assert {"=1+1", "<r>x</r>"} <= {row[0] for row in sheets_of(path)["Classes"]}
    with zipfile.ZipFile(path) as archive:
        assert not any(b"<f>" in archive.read(name) for name in archive.namelist())


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler's pdftotext")
def test_the_pdf_has_numbered_pages_and_its_figures_words(report):
    path = report(PAYMENTS.replace("yes", "<u>x</u>"), "pdf", positive="<u>x</u>")
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, check=True).stdout.decode()
    pages = text.count("\f")
    assert "Flag as <u>x</u> when score ≥ 0.5." in text
    assert all(f"Page {page} of {pages}" in text for page in range(1, pages + 1))
    assert "True positive rate" in text


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler's pdftotext")
def test_a_table_that_runs_over_pages_loses_no_line(report):
    rows = "".join(f"{i % 2},{0.9 - 0.8 * (i % 2)},row{i}x\n" for i in range(240))
    path = report(f"label,score,name\n{rows}", "pdf", include_rows=120)
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, check=True).stdout.decode()
    assert sorted(map(int, re.findall(r"row(\d+)x", text))) == list(range(240))


def test_a_pdf_names_characters_as_a_search_would():
    ranges = b"beginbfrange\n<0009> <000C> [<%s> <%s> <%s> <0041> ]\nendbfrange"
    assert mended(ranges % (b"0009", b"2F42", b"2EDB")) == ranges % (b"0020", b"6587", b"98CE")  # 文, 风


@pytest.mark.parametrize("ending", ["html", "pdf", "xlsx"])
def test_another_run_in_another_folder_with_no_display_gives_the_same_bytes(tmp_path, ending):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    folders = [tmp_path / "here", tmp_path / "there"]
    for folder in folders:
        folder.mkdir()
        (folder / "in.csv").write_text(ANIMALS.replace("cat", "猫"), "utf-8")
    command = [sys.executable, "-m", "evalgui", "report", "in.csv", "-o", f"out.{ending}"]
    runs = [subprocess.Popen(command, cwd=folder, env=environment) for folder in folders]
    assert [run.wait() for run in runs] == [0, 0]
    first, second = ((folder / f"out.{ending}").read_bytes() for folder in folders)
    assert first == second
    assert b"CreationDate" not in first
