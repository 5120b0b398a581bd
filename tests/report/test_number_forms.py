"""Laws for the numbers in every table and figure of a report, with rates as decimals and as percentages."""

import io
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from evalgui.analysis.number_text import set_percentages
from evalgui.analysis.quantities import QUANTITIES
from evalgui.progress import unwatched
from evalgui.report.json_report import json_report
from evalgui.report.readable import whole_report
from evalgui.report.writers.xlsx import table_workbook
from evalgui.views.grid import Grid, limit_headers
from evalgui.views.manuscript.paper_table import paper_table
from evalgui.views.plot import Figure
from tests.running import analysed

NUMBER = re.compile(r"\d+\.(\d+)")
KINDS = {name: one.kind for one in QUANTITIES.values() for name in (one.name, one.short_name) if name}


def write_rare_errors(path: Path) -> None:
    """Counts so large that rates and limits lie very near 0 and 1, and need more than four places."""
    random = np.random.default_rng(0)
    is_positive = np.arange(400) < 200
    rows = pd.DataFrame({"label": is_positive.astype(int), "ward": np.resize(["x", "y"], 400)})
    for model in "ab":
        rows[model] = np.clip(random.normal(0.25 + 0.5 * is_positive, 0.12), 0.01, 0.99).round(3)
    rows.loc[:120:2, "a"] = 0.45  # misses in one ward only
    rows["n"] = np.where(~is_positive & (rows.a < 0.3) & (rows.b < 0.3), 2000, 1)
    rows.to_csv(path, index=False)


def write_classes(path: Path) -> None:
    rows = [(name, name, 100_000) for name in "abc"] + [("a", "b", 1), ("b", "c", 900)]
    pd.DataFrame(rows, columns=["label", "predicted", "n"]).to_csv(path, index=False)


@pytest.fixture(params=["models", "classes"])
def analysis(request, tmp_path):
    path = tmp_path / "in.csv"
    if request.param == "classes":
        write_classes(path)
        return analysed(path, count="n")
    write_rare_errors(path)
    return analysed(path, label="label", score=["a", "b"], count="n", by="ward")


def parts_of(analysis, kind):
    report = whole_report(analysis, unwatched, 0, with_figures=True)
    parts = [part for section in report.sections for part in section.parts]
    if analysis.predictions.task == "binary":
        parts.append(paper_table(analysis)[0])
    return [part for part in parts if isinstance(part, kind)]


def values_with_limits(grid):
    """Yield the text of each value together with its limits, however the table sets them out."""
    for row in grid.rows:
        texts = [entry.text for entry in row]
        for index, header in enumerate(grid.headers):
            if header == "Interval":
                yield " ".join(texts[index - 1 : index + 1])
            elif header == limit_headers(0.95)[0]:
                yield " ".join(texts[index - 1 : index + 2])
            elif re.fullmatch(r"[\d.%]+ \(.+\)", texts[index]):
                yield texts[index]


@pytest.mark.parametrize("as_percentages", [False, True])
def test_every_value_has_the_places_of_its_limits(analysis, as_percentages):
    set_percentages(as_percentages)
    seen = set()
    for grid in parts_of(analysis, Grid):
        for text in values_with_limits(grid):
            places = set(map(len, NUMBER.findall(text)))
            assert len(places) <= 1, (grid.headers, text)
            seen |= places
    assert len(seen) > 1


@pytest.mark.parametrize("as_percentages", [False, True])
def test_rates_alone_are_percentages_and_only_when_chosen(analysis, as_percentages):
    set_percentages(as_percentages)
    seen = set()
    for grid in parts_of(analysis, Grid):
        for row in grid.rows:
            for header, entry in zip(grid.headers, row, strict=False):
                kind = KINDS.get(header) or KINDS.get(row[0].text)
                if entry.value is not None and NUMBER.search(entry.text):
                    assert as_percentages or "%" not in entry.text, (header, entry.text)
                    if kind:
                        assert ("%" in entry.text) == (as_percentages and kind == "share"), (
                            header,
                            entry.text,
                        )
                        seen.add(kind)
    assert {"share", "index"} <= seen


def test_the_axes_of_rates_follow_the_choice(tmp_path):
    write_rare_errors(tmp_path / "in.csv")
    figures = parts_of(analysed(tmp_path / "in.csv", label="label", score="a"), Figure)
    axes = {axis.title: axis for figure in figures for axis in (figure.plot.x, figure.plot.y)}

    def in_percent():
        return {
            name
            for name, axis in axes.items()
            if any("%" in text for _at, text in axis.ticks_in(axis.whole, 5))
        }

    assert not in_percent()
    set_percentages(True)
    assert in_percent() >= {
        "False positive rate",
        "True positive rate",
        "Recall",
        "Precision",
        "Observed share",
    }
    assert axes.keys() - in_percent() >= {"Score", "Net benefit", "Lift"}


def test_json_and_exported_numbers_are_the_same_in_both_forms(analysis):
    def outputs():
        numbers = [
            e.exported for grid in parts_of(analysis, Grid) for row in grid.rows for e in row if e.value
        ]
        return json_report(analysis), numbers

    as_decimals = outputs()
    set_percentages(True)
    assert outputs() == as_decimals


def test_a_percentage_in_a_workbook_is_a_number_with_a_format(analysis):
    set_percentages(True)
    grids = (grid for grid in parts_of(analysis, Grid) if "Recall" in grid.headers)
    recalls = (row[grid.headers.index("Recall")] for grid in grids for row in grid.rows)
    entry = next(one for one in recalls if one.text != "100.00%")
    with zipfile.ZipFile(io.BytesIO(table_workbook(Grid(["Recall"], [[entry]])))) as book:
        sheet, styles = (book.read(f"xl/{name}.xml").decode() for name in ("worksheets/sheet1", "styles"))
    assert float(re.findall(r"<v>(.*?)</v>", sheet)[-1]) == entry.value < 1
    assert re.search(r'formatCode="0\.0+%"|numFmtId="10"', styles)  # 10 is Excel's own 0.00%
