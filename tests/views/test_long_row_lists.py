import datetime
from functools import partial
from itertools import count, product

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

from evalgui.analysis.analysing import analyse
from evalgui.analysis.options import Options
from evalgui.core.arrays import blocks_of
from evalgui.core.counts import CELLS
from evalgui.messages import InputError
from evalgui.progress import Cancelled, unwatched
from evalgui.tables import limits, memory
from evalgui.tables.cell_text import as_text, cell_text
from evalgui.tables.table import FileSource, MemoryTable
from evalgui.views.rows import huge_order, listing, sorting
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


@pytest.fixture(params=["short", "long", "too long to keep", "stored", "stored in part"])
def analysis(request, tmp_path, monkeypatch):
    if request.param != "short":
        room = {"stored": 2**20, "stored in part": 55_000}.get(request.param, 0)
        if request.param == "too long to keep":
            monkeypatch.setattr(limits, "LARGEST_CELL_CACHE", 0)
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
@pytest.mark.parametrize(("bytes_a_row", "work"), [(1, "Listing"), (30, "Sorting")])
def test_a_list_or_a_sort_that_cannot_fit_is_refused(analysis, monkeypatch, bytes_a_row, work):
    monkeypatch.setattr(memory, "_ALWAYS_TRIED", 0)
    monkeypatch.setattr(memory, "available", lambda: bytes_a_row * len(true_negatives()))
    with pytest.raises(InputError, match=f"{work} these rows needs"):
        RowFinder(analysis.predictions.table).find(analysis, Query(CellRows("tn"), "", "note"))


@pytest.mark.parametrize("kind", [pa.float32(), pa.float64()])
def test_floats_are_searched_as_they_are_shown(kind):
    sized = RANDOM.normal(size=3000) * 10.0 ** RANDOM.integers(-8, 20, 3000)
    odd = [0.0, -0.0, 1e-4, 1e9, 999999999.0, np.inf, -np.inf, np.nan, None]
    column = pa.array([*sized, *sized.round(), *odd], kind)
    assert [text or "" for text in as_text(column).to_pylist()] == list(map(cell_text, column.to_pylist()))


ODD = {
    "score": np.round(COLUMNS["score"], 1).tolist(),
    "rising": list(range(ROWS)),
    "extreme": [(np.inf, None, -np.inf, 0.0, -0.0, np.nan, 1.5)[n % 7] for n in range(ROWS)],
    "sparse": [n % 3 if n % 40 == 0 else None for n in range(ROWS)],
    "word": [("b", "", "A", None, "a", "É")[n % 6] for n in range(ROWS)],
    "mostly": [str(n % 50) for n in range(ROWS - 1)] + ["many"],  # its first rows look like numbers
}
ALL = COLUMNS | ODD


@pytest.fixture(params=["kept.parquet", "unkept.parquet", "unkept.csv"])
def huge(request, tmp_path, monkeypatch):
    """Give a function that analyses a file whose every cell is huge, and takes many passes to order."""
    for module, name in ((limits, "MANY_ROWS"), (limits, "LARGEST_CACHE"), (row_store, "_STORED_BYTES")):
        monkeypatch.setattr(module, name, 0)
    monkeypatch.setattr(listing, "_HUGE_ROWS", 0)
    monkeypatch.setattr(listing, "_AHEAD_BYTES", 0)
    monkeypatch.setattr(huge_order, "_STEP", 10)
    for module in (huge_order, sorting):
        monkeypatch.setattr(module, "blocks_of", partial(blocks_of, step=97))
    if request.param.startswith("unkept"):
        monkeypatch.setattr(limits, "LARGEST_CELL_CACHE", 0)
    path = tmp_path / request.param
    if path.suffix == ".csv":
        pyarrow.csv.write_csv(pa.table(ALL), path)
    else:
        pq.write_table(pa.table(ALL), path, row_group_size=600)
    return lambda **more: analyse(Options(label="label", score="score", **more).choices(FileSource(path)))


def in_steps(rows):
    parts = (rows.numbers_from(start, 90, unwatched) for start in range(0, len(rows), 90))
    return [number for part in parts for number in part.tolist()]


@pytest.mark.parametrize("name", [name for name in ALL if name not in ("label", "score")])
def test_a_huge_list_is_sorted_a_part_at_a_time_with_ties_in_the_order_of_the_file(huge, name):
    analysis = huge(where=["number>-100"], weight="rising")
    cells = [cell.lower() if isinstance(cell, str) else cell for cell in ALL[name]]
    listed = [n for n in range(ROWS) if ALL["label"][n] == 0 and ALL["score"][n] < 0.5]
    listed = [n for n in listed if ALL["number"][n] > -100]
    empty = [n for n in listed if cells[n] in (None, "") or cells[n] != cells[n]]
    finder = RowFinder(analysis.predictions.table)
    for descending in (False, True):
        filled = sorted((n for n in listed if n not in empty), key=cells.__getitem__, reverse=descending)
        assert in_steps(finder.find(analysis, Query(CellRows("tn"), "", name, descending))) == filled + empty
    found = finder.find(analysis, Query(CellRows("tn"), "west", name, True))
    wanted = [n for n in filled + empty if ALL["shop"][n] == "West"]
    assert (found.page(0).numbers.tolist(), found.before_search) == (wanted, len(listed))


@pytest.mark.parametrize("huge", ["unkept.parquet"], indirect=True)
@pytest.mark.parametrize("lower", [False, True])
def test_a_search_of_a_huge_list_keeps_its_order_from_either_end(huge, lower):
    analysis = huge(where=["number>-100"], lower_is_positive=lower)
    finder = RowFinder(analysis.predictions.table)
    for cell, is_reversed in product(CELLS, (False, True)):
        whole = in_steps(finder.find(analysis, Query(CellRows(cell), is_reversed=is_reversed)))
        found = finder.find(analysis, Query(CellRows(cell), "east", is_reversed=is_reversed))
        assert in_steps(found) == [n for n in whole if ALL["shop"][n] == "east"] != []


def test_a_cancelled_pass_loses_no_row_of_a_huge_list(huge):
    analysis, query = huge(), Query(CellRows("tn"), "", "amount")
    rows, calls = RowFinder(analysis.predictions.table).find(analysis, query), count()
    rows.numbers_from(0, 20, unwatched)

    def cancelling(_share):
        if next(calls) == 15:
            raise Cancelled

    with pytest.raises(Cancelled):
        rows.numbers_from(20, 20, cancelling)
    assert in_steps(rows) == in_steps(RowFinder(analysis.predictions.table).find(analysis, query))


@pytest.mark.parametrize("name", ["extreme", "sparse", "word", "mostly", "number", "when"])
def test_a_long_files_ordinary_list_is_sorted_with_ties_in_its_own_order(huge, name, monkeypatch):
    monkeypatch.setattr(listing, "_HUGE_ROWS", ROWS)
    analysis = huge()
    cells = [cell.lower() if isinstance(cell, str) else cell for cell in ALL[name]]
    finder = RowFinder(analysis.predictions.table)
    for threshold, descending in ((0.2, False), (2.0, True)):  # a few of the rows, and half of them
        moved = analysis.with_thresholds(analysis.choices.with_threshold(threshold))
        listed = in_steps(finder.find(moved, Query(CellRows("tn"))))
        filled = [n for n in listed if cells[n] not in (None, "") and cells[n] == cells[n]]
        expected = sorted(filled, key=cells.__getitem__, reverse=descending)
        expected += [n for n in listed if n not in filled]
        assert in_steps(finder.find(moved, Query(CellRows("tn"), "", name, descending))) == expected


@pytest.mark.parametrize("name", ["extreme", "word"])
def test_a_huge_sorted_list_has_one_order_at_its_end_in_an_export_and_after_a_drag(huge, name, monkeypatch):
    monkeypatch.setattr(listing, "_EXPORT_BYTES", 30_000)
    analysis, query = huge(), Query(CellRows("tn"), "e 1", name, True)
    moved = analysis.with_thresholds(analysis.choices.with_threshold(0.8))
    expected = in_steps(RowFinder(analysis.predictions.table).find(moved, query))
    finder, rising = RowFinder(analysis.predictions.table), list(ALL).index("rising")
    assert 0 < len(finder.find(analysis, query).page(0).numbers) < len(expected)
    assert finder.find(moved, query).page(len(expected) - 5).numbers.tolist() == expected[-5:]
    assert [int(texts[rising]) for texts in finder.find(moved, query).texts()] == expected
