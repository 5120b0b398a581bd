import datetime

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from evalgui.analysis.analysing import analyse
from evalgui.analysis.options import Options
from evalgui.core.counts import CELLS
from evalgui.messages import InputError
from evalgui.tables import limits, memory
from evalgui.tables.cell_text import as_text, cell_text
from evalgui.tables.table import FileSource, MemoryTable
from evalgui.views.rows import search as row_search
from evalgui.views.rows import store as row_store
from evalgui.views.rows.listing import Query, RowFinder
from evalgui.views.rows.selections import CellRows

RANDOM, ROWS = np.random.default_rng(0), 2500
COLUMNS = {
    "label": [None, *RANDOM.integers(0, 2, ROWS - 1).tolist()],
    "score": RANDOM.random(ROWS).tolist(),
    "amount": [None if n % 9 == 0 else n * 7 % 101 / 2 for n in range(ROWS)],
    "number": RANDOM.integers(-128, 128, ROWS).tolist(),
    "shop": [("North", "east", None, "West")[n % 7 % 4] for n in range(ROWS)],
    "note": [f"{'nN'[n % 2]}ote {n * 7919 % ROWS}" for n in range(ROWS)],
    "when": [datetime.datetime(2025, 1, 1) + datetime.timedelta(hours=n * 31 % 977) for n in range(ROWS)],
}


@pytest.fixture(params=["short", "long", "stored", "stored in part"])
def analysis(request, tmp_path, monkeypatch):
    if request.param != "short":
        room = {"long": 0, "stored": 2**20, "stored in part": 55_000}[request.param]
        monkeypatch.setattr(row_store, "_STORED_BYTES", room)
        monkeypatch.setattr(limits, "MANY_ROWS", 0)
        monkeypatch.setattr(limits, "LARGEST_CACHE", 0)
        monkeypatch.setattr(row_search, "_FETCHED_SINGLY", 200)
    pq.write_table(pa.table(COLUMNS), tmp_path / "in.parquet", row_group_size=600)
    return analyse(Options(label="label", score="score").choices(FileSource(tmp_path / "in.parquet")))


def true_negatives(threshold=0.5):
    rows = [n for n in range(ROWS) if COLUMNS["label"][n] == 0 and COLUMNS["score"][n] < threshold]
    return sorted(rows, key=lambda n: -COLUMNS["score"][n])


def texts(row):
    return tuple(cell_text(column[row]) for column in COLUMNS.values())


def test_pages_and_the_export_hold_the_cell_in_order(analysis):
    rows = RowFinder(analysis.predictions.table).find(analysis, Query(CellRows("tn")))
    pages = [rows.page(start, size=100) for start in range(0, len(rows), 100)]
    assert [n for page in pages for n in page.numbers] == true_negatives()
    assert pages[3].text(7, 5) == COLUMNS["note"][true_negatives()[307]]
    assert list(rows.texts()) == list(map(texts, true_negatives()))


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("name", ["amount", "number", "shop", "note", "when"])
def test_sorting_puts_empty_cells_last(analysis, name, descending):
    cells = [cell.lower() if isinstance(cell, str) else cell for cell in COLUMNS[name]]
    filled = sorted(
        (n for n in true_negatives() if cells[n] is not None), key=cells.__getitem__, reverse=descending
    )
    rows = RowFinder(analysis.predictions.table).find(analysis, Query(CellRows("tn"), "", name, descending))
    assert rows.page(0).numbers.tolist() == filled + [n for n in true_negatives() if cells[n] is None]


@pytest.mark.parametrize("text", ["WEST", "7.0", "-12", "01-20 0"])
def test_a_search_follows_the_threshold(analysis, text):
    finder = RowFinder(analysis.predictions.table)
    for threshold in (0.5, 0.55, 0.2):
        moved = analysis.with_thresholds(analysis.choices.with_threshold(threshold))
        expected = [n for n in true_negatives(threshold) if any(text.lower() in t.lower() for t in texts(n))]
        assert finder.find(moved, Query(CellRows("tn"), text)).page(0).numbers.tolist() == expected != []


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("cell", CELLS)
def test_a_huge_cell_is_searched_and_sorted_without_being_ordered(cell, lower, monkeypatch):
    table = MemoryTable("", pa.table(COLUMNS | {"score": np.round(COLUMNS["score"], 1)}))
    analysis = analyse(Options(label="label", score="score", lower_is_positive=lower).choices(table))

    def listed(*query):
        return RowFinder(table).find(analysis, Query(CellRows(cell), *query)).page(0).numbers.tolist()

    found, whole = listed("west"), listed()
    monkeypatch.setattr("evalgui.views.rows.listing._HUGE_ROWS", 0)
    assert listed("west") == found != []
    assert listed("", "number") == sorted(sorted(whole), key=COLUMNS["number"].__getitem__)


@pytest.mark.parametrize("analysis", ["stored"], indirect=True)
def test_a_short_list_of_a_long_file_is_read_once(analysis, tmp_path):
    finder = RowFinder(analysis.predictions.table)
    finder.find(analysis, Query(CellRows("tn"))).page(0, size=10)
    (tmp_path / "in.parquet").unlink()
    moved = analysis.with_thresholds(analysis.choices.with_threshold(0.3))
    found = finder.find(moved, Query(CellRows("tn"), "west", "number"))
    wanted = [n for n in true_negatives(0.3) if COLUMNS["shop"][n] == "West"]
    assert list(found.texts()) == list(map(texts, sorted(wanted, key=COLUMNS["number"].__getitem__)))


@pytest.mark.parametrize(("text", "found"), [("É", [0]), ("e", [1]), ("欺诈", [2]), ("x", [])])
def test_a_search_ignores_case_in_any_script(text, found):
    table = MemoryTable("", pa.table({"note": ["café", "CAFE", "是欺诈", None], "n": range(4)}))
    assert np.flatnonzero(row_search.Search(table, text).is_in(table.head)).tolist() == found


@pytest.mark.parametrize("analysis", ["short", "long"], indirect=True)
def test_a_sort_that_cannot_fit_is_refused(analysis, monkeypatch):
    monkeypatch.setattr(memory, "_ALWAYS_TRIED", 0)
    monkeypatch.setattr(memory, "available", lambda: 100)
    with pytest.raises(InputError, match="Sorting these rows needs"):
        RowFinder(analysis.predictions.table).find(analysis, Query(CellRows("tn"), "", "note"))


@pytest.mark.parametrize("kind", [pa.float32(), pa.float64()])
def test_floats_are_searched_as_they_are_shown(kind):
    sized = RANDOM.normal(size=3000) * 10.0 ** RANDOM.integers(-8, 20, 3000)
    odd = [0.0, -0.0, 1e-4, 1e9, 999999999.0, np.inf, -np.inf, np.nan, None]
    column = pa.array([*sized, *sized.round(), *odd], kind)
    assert [text or "" for text in as_text(column).to_pylist()] == list(map(cell_text, column.to_pylist()))
