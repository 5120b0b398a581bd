"""What a report holds, its first page, its single page and its Word file. The data is synthetic."""

import json
import re
import shutil
import subprocess
import time
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from evalgui.analysis.analysing import analyse
from evalgui.analysis.options import Options
from evalgui.analysis.samples import SAMPLES
from evalgui.cli import run
from evalgui.gui.plots.renderer import renderer
from evalgui.messages import InputError, set_language, using_field
from evalgui.report.formats import save_report
from evalgui.report.json_report import json_report
from evalgui.report.readable import whole_report
from evalgui.report.sections import READY_CHOICES, SECTIONS
from evalgui.report.writers.page_layout import page_tables
from evalgui.views.grid import Entry, Grid
from tests.examples import ANIMALS, POSTS
from tests.running import analysed

MARKERS = [f"marker{number}" for number in range(6)]
SIX = {"label": "ill", "score": MARKERS}
ONE = {"label": "ill", "score": "marker0"}


@pytest.fixture
def sheet(write):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"ill": np.arange(200) % 2})
    for name in MARKERS:
        frame[name] = (20 + 4 * frame["ill"] + 5 * random.normal(size=200)).round(2)
    frame.loc[:59, "marker5"] = np.nan
    frame["sex"], frame["site"] = random.choice(["F", "M"], 200), random.choice(["north", "south"], 200)
    return write(frame.to_csv(index=False))


def titles(analysis):
    return [section.title for section in whole_report(analysis, with_figures=True).sections]


def saved(analysis, path):
    save_report(analysis, path, renderer=renderer())
    return path


def pages(path):
    return len(re.findall(rb"/Type ?/Page\b", path.read_bytes()))


def test_sections_come_in_the_report_s_order_and_the_record_stays(sheet):
    found = titles(analysed(sheet, **ONE, sections="gains, Results"))
    assert found == ["Results for marker0", "Gains and lift of marker0", "Record"]


def test_every_section_is_in_the_manual_and_every_ready_choice_has_known_ones():
    manual = (Path(__file__).parents[2] / "docs/reports.md").read_text("utf-8")
    assert [key for key in (*SECTIONS, *READY_CHOICES) if f"`{key}`" not in manual] == []
    assert {key for choice in READY_CHOICES.values() for key in choice.sections} == set(SECTIONS)


def test_a_field_sets_the_default_sections_and_json_has_all(sheet):
    analysis = analysed(sheet, **SIX)
    with using_field("medicine"):
        assert "Results for marker1" not in titles(analysis)
        assert "Results for marker1" in titles(analysed(sheet, **SIX, sections="everything"))
    assert "Results for marker1" in titles(analysis)
    assert json_report(analysed(sheet, **SIX, sections="committee", title="x")) == json_report(analysis)


def test_the_command_names_a_section_that_is_unknown_or_does_not_apply(sheet, capsys):
    command = ["report", str(sheet), "--label", "ill", "--score", "marker0", "--sections"]
    assert run([*command, "curvs"]) == 2
    assert "no section “curvs”; choose from committee, paper" in capsys.readouterr().err
    assert run([*command, "results,calibration"]) == 0
    assert "left out: “calibration”" in capsys.readouterr().err
    assert run([*command, "committee", "--by", "sex"]) == 0
    assert "“segments” is not among the sections" in capsys.readouterr().err
    assert run([*command, "results", "--find-failures"]) == 0
    assert "“weak-spots” is not among the sections" in capsys.readouterr().err


def test_the_first_page_has_the_goal_the_rows_and_the_doubts(sheet):
    report = whole_report(analysed(sheet, **SIX, maximize="f1"))
    assert report.lead[1].startswith("Goal:") and "Rows used: 140. Rows left out: 60." in report.lead
    assert any(line.startswith("Rows left out: 60 of 200") for line in report.doubts)
    assert not whole_report(analysed(sheet, **ONE)).doubts
    of_a_set = whole_report(analysed(sheet, **SIX, sets="site", choose_on="north"))
    assert "In the whole file, 60 of 200 rows were left out." in of_a_set.lead


def test_six_markers_make_a_short_report_that_names_no_flag_and_no_empty_section(qapp, sheet, tmp_path):
    analysis = analysed(sheet, **SIX)
    *sections, _record = whole_report(analysis).sections
    text = " ".join(part for one in sections for part in one.parts if isinstance(part, str))
    assert " --" not in text and not [one for one in sections if one.title.startswith("Calibration")]
    assert pages(saved(analysis, tmp_path / "all.pdf")) <= 12


def test_each_further_split_is_what_it_would_be_alone(sheet):
    both, alone = analysed(sheet, **ONE, by="sex", also_by="SITE"), analysed(sheet, **ONE, by="site")

    def tables(analysis):
        (section,) = (one for one in whole_report(analysis).sections if one.title == "marker0 by site")
        return [list(part.exported()) for part in section.parts if isinstance(part, Grid)]

    assert "marker0 by sex" in titles(both) and tables(both) == tables(alone)
    assert json_report(both)["further_splits"][0]["segments"] == json_report(alone)["segments"]
    with pytest.raises(InputError, match="sight"):
        analysed(sheet, **ONE, also_by="sight")


def test_a_project_keeps_the_title_and_sections_only_if_they_are_used(sheet, tmp_path):
    project = tmp_path / "a.evalgui"
    run(["report", str(sheet), "--label", "ill", "--score", "marker0", "-o", str(project)])
    assert "report" not in json.loads(project.read_text())["choices"]
    run(["report", str(project), "--title", "March", "--sections", "paper", "-o", str(project)])
    assert json.loads(project.read_text())["choices"]["report"] == {"title": "March", "sections": ["paper"]}


@pytest.fixture
def crowded(sheet, write):
    options = {"sets": "site", "choose_on": "north", "note": "A reason. " * 300, "title": "Long title " * 12}
    options |= {"cost": "fp=1,fn=5", "volume": "1000", "review_threshold": "15", "sections": "committee"}
    return analysed(sheet, **SIX, **options)


@pytest.mark.parametrize("data", [ANIMALS, POSTS], ids=["classes", "labels"])
def test_a_committee_gets_one_page_of_classes_or_labels(qapp, write, tmp_path, data):
    assert pages(saved(analysed(write(data), sections="committee"), tmp_path / "a.pdf")) == 1


def test_one_page_names_what_did_not_fit(qapp, crowded, tmp_path):
    assert pages(saved(crowded, tmp_path / "a.pdf")) == 1
    *_, record, absence = docx.Document(saved(crowded, tmp_path / "a.docx")).paragraphs
    assert "SHA-256" in record.text and absence.text.startswith("Left out to fit one page: “Note”")


@pytest.mark.skipif(not shutil.which("lowriter"), reason="needs LibreOffice Writer")
def test_one_page_is_one_page_in_a_word_processor(qapp, crowded, sheet, tmp_path):
    plain = analysed(sheet, **ONE, sections="committee")
    files = [saved(crowded, tmp_path / "a.docx"), saved(plain, tmp_path / "b.docx")]
    files.append(saved(analysed(sheet, **SIX, sections="committee"), tmp_path / "c.docx"))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["lowriter", profile, "--headless", "--convert-to", "pdf", "--outdir", tmp_path, *files]
    subprocess.run(command, check=True, capture_output=True)
    assert [pages(file.with_suffix(".pdf")) for file in files] == [1, 1, 1]


def lenders_page(**options):
    options |= {"cost": "fn=0.45*amount,tn=-0.08*amount", "threshold": "620", "sections": "committee"}
    return analyse(SAMPLES["credit"].choices(Options(by="sex", reference="female", **options))).compute()


def test_the_credit_sample_can_be_chosen_on_another_of_its_sets():
    sets = SAMPLES["credit"].choices(Options(choose_on="test")).sets
    assert (sets.column, sets.chosen) == ("sample", "test")


@using_field("credit")
def test_a_lenders_page_has_each_sets_figures_the_bands_the_swap_set_and_the_ratios(qapp, tmp_path):
    analysis = lenders_page()
    summary, bands, swaps, ratios = docx.Document(saved(analysis, tmp_path / "a.docx")).tables
    headers, *lines = ([cell.text for cell in row.cells] for row in summary.rows)
    train, test, recent = (dict(zip(headers, line, strict=True)) for line in lines)
    rows = pa.table(SAMPLES["credit"].make(np.random.default_rng(7))).to_pandas().query("new_score > 620")
    approved = rows[rows["sample"] == "test"]
    is_bad = approved.outcome == "bad"
    assert test["Profit"] == f"{approved.amount @ np.where(is_bad, -0.45, 0.08):,.2f}"
    assert test["Bad rate of the approved"] == f"{is_bad.mean():.4f}"
    assert recent["Approval rate"] == f"{(rows['sample'] == 'recent').sum() / 2400:.4f}"
    assert (train["Set"], train["KS"], train["Gini"], recent["KS"]) == ("train", "0.4224", "0.5767", "—")
    assert (len(bands.rows), len(swaps.rows)) == (11, 5)
    assert "male" in [cell.text for cell in ratios.rows[1].cells]


@using_field("credit")
@pytest.mark.parametrize("bands", [10, 22, 33, 43])
def test_a_lenders_page_is_one_page_however_full(qapp, tmp_path, bands):
    assert pages(saved(lenders_page(bands=bands), tmp_path / "a.pdf")) == 1


def test_a_plain_page_has_its_curves_and_says_that_the_threshold_was_tuned(qapp, sheet, tmp_path):
    document = docx.Document(saved(analysed(sheet, **ONE, sections="committee"), tmp_path / "a.docx"))
    assert len(document.inline_shapes) == 2
    assert "tends to do worse on new ones" in document.paragraphs[2].text


def test_word_has_three_line_tables_under_numbered_captions(qapp, sheet, tmp_path):
    document = docx.Document(saved(analysed(sheet, **ONE, threshold="22"), tmp_path / "a.docx"))
    frame = pd.read_csv(sheet)
    flagged = frame["marker0"] >= 22
    counts = [str((flagged == side)[frame["ill"] == 1].sum()) for side in (True, False)]
    assert [cell.text for cell in document.tables[0].rows[1].cells][1:] == counts
    number = 0
    for table in (one._tbl for one in document.tables):
        if table.getprevious().text != f"Table {number} (continued)":
            number += 1
            assert table.getprevious().text.startswith(f"Table {number}. ")
            assert table.getprevious().xpath("string(.//w:instrText)").startswith("SEQ Table")
        rules = table.xpath(".//w:tblBorders/* | w:tr[1]/w:tc[1]//w:tcBorders/* | w:tr[2]//w:tcBorders/*")
        assert [rule.tag.rpartition("}")[2] for rule in rules] == ["top", "bottom", "bottom"]
        assert table.xpath("w:tr[w:trPr/w:tblHeader]") == table.xpath("w:tr[1]")
    under_figures = [line._p.getnext().text for line in document.paragraphs if line.style.name == "Figure"]
    assert [text[:9] for text in under_figures] == [f"Figure {number}." for number in range(1, 7)]


def test_word_is_the_same_file_at_another_time(qapp, sheet, tmp_path, monkeypatch):
    first = saved(analysed(sheet, **ONE, sections="committee"), tmp_path / "a.docx")
    monkeypatch.setattr(time, "time", lambda: 2e9)
    second = saved(analysed(sheet, **ONE, sections="committee"), tmp_path / "b.docx")
    assert first.read_bytes() == second.read_bytes()


def test_users_text_stays_text_in_word_and_chinese_has_its_fonts(qapp, write, tmp_path):
    data = write(ANIMALS.replace("cat", "<w:b/>{x}").replace("dog", "狗\x01&"))
    set_language("zh_CN")
    try:
        document = docx.Document(saved(analysed(data, title="甲\0\x0b{number}"), tmp_path / "a.docx"))
    finally:
        set_language("en")
    assert document.paragraphs[0].text == document.core_properties.title == "甲  {number}"
    assert {"<w:b/>{x}", "狗 &"} <= {cell.text for cell in document.tables[0].rows[0].cells}
    assert document.tables[0]._tbl.getprevious().text.startswith("表1")
    for style in {line.style.name for line in document.paragraphs}:
        assert document.styles[style].element.xpath("string(.//w:rFonts/@w:eastAsia)") in ("SimSun", "SimHei")


def test_six_markers_keep_their_curves_on_one_page(qapp, sheet, tmp_path):
    analysis = analysed(sheet, **SIX, sections="committee")
    assert len(docx.Document(saved(analysis, tmp_path / "a.docx")).inline_shapes) == 2
    assert pages(saved(analysis, tmp_path / "a.pdf")) == 1


def test_a_curve_s_name_that_no_figure_has_is_told(qapp, sheet, tmp_path, capsys):
    command = ["report", str(sheet), "--label", "ill", "--score", "marker0", "--sets", "site"]
    command += ["--choose-on", "north", "--sections", "sets,dot-plot", "-o", str(tmp_path / "a.html")]
    assert run([*command, "--figure", "site:north=A,site:suoth=B,curve:Median=Middle"]) == 0
    assert "No figure of this report has “site:suoth”, so" in capsys.readouterr().err


def test_a_wide_table_is_divided_evenly_with_no_stub_at_its_end():
    row = [Entry("x" * letters) for letters in (8, *[21] * 8, 3, 3, 3, 3)]
    parts = page_tables(Grid([str(place) for place in range(len(row))], [row]), 115)
    assert [len(part.headers) - 1 for part in parts] == [3, 3, 6]
