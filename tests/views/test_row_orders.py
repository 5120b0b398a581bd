"""Both orders of every list, against rows picked and sorted one by one."""

import numpy as np
import pyarrow as pa
import pytest

from evalgui.analysis.analysing import analyse
from evalgui.analysis.choices import Pin
from evalgui.analysis.options import Options
from evalgui.core import class_scores
from evalgui.tables.table import MemoryTable
from evalgui.views.calibration.bins import BinRows
from evalgui.views.rows import listing
from evalgui.views.rows.bookmark import Bookmark
from evalgui.views.rows.listing import RowFinder
from evalgui.views.rows.selections import (
    BandRows,
    CellRows,
    ChangedRows,
    ConfusionRows,
    WrongAnswers,
)
from tests.models_example import flagged_only_by

RANDOM, ROWS = np.random.default_rng(3), 400
LABELS = [None, *RANDOM.integers(0, 2, ROWS - 1).tolist()]
KINDS = [None, *RANDOM.choice(list("abc"), ROWS - 1).tolist()]
SHOPS = RANDOM.choice(["west", "east"], ROWS).tolist()
# Of 50 values, so that many tie. The file holds 100 minus these where lower is positive.
LEVELS = {name: (2 * RANDOM.integers(0, 50, ROWS) + 1).tolist() for name in ("a", "b", "c")}
A, B = LEVELS["a"], LEVELS["b"]
NEAREST, WORST, SUREST = "nearest the threshold first", "worst first", "most confident first"
FARTHEST, LEAST_SURE = "farthest from the threshold first", "least confident first"
LIKELY, UNLIKELY = "most likely positive first", "least likely positive first"


def written(level, lower):
    return (100 - level if lower else level) / 100


def analysed(labels, models, lower, **options):
    scores = {name: [written(level, lower) for level in LEVELS[name]] for name in models}
    table = MemoryTable("", pa.table({"id": range(ROWS), "label": labels, **scores, "shop": SHOPS}))
    return analyse(
        Options(label="label", score=list(models), lower_is_positive=lower, **options).choices(table)
    )


def check(analysis, selection, order, belongs, key):
    """The pages and the export hold just the rows that belong, with their keys ascending."""
    wanted = [row for row in range(1, ROWS) if belongs(row)]
    assert order in selection.orders(analysis) and selection.size(analysis) in (None, len(wanted))
    for search in ("", "west"):
        bookmark = Bookmark(order)
        bookmark.search = search
        rows = RowFinder(analysis.predictions.table).find(analysis, bookmark.turn_to(selection, analysis))
        paged = [int(n) for start in range(0, len(rows), 7) for n in rows.page(start, size=7).numbers]
        assert sorted(paged) == [row for row in wanted if search in SHOPS[row]] != []
        assert list(map(key, paged)) == sorted(map(key, paged))
        assert [int(cells[0]) for cells in rows.texts()] == paged


@pytest.mark.parametrize("is_huge", [False, True])
@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize(
    ("cell", "label", "is_flagged", "order"),
    [("tp", 1, True, SUREST), ("fp", 0, True, WORST), ("fn", 1, False, WORST), ("tn", 0, False, SUREST)],
)
def test_a_cell(cell, label, is_flagged, order, lower, is_huge, monkeypatch):
    if is_huge:
        monkeypatch.setattr(listing, "_HUGE_ROWS", 0)
        monkeypatch.setattr(class_scores, "ALWAYS_ORDERED", 0)
    analysis = analysed(LABELS, "a", lower, threshold=written(61, lower))

    def belongs(row):
        return LABELS[row] == label and (A[row] >= 61) == is_flagged

    check(analysis, CellRows(cell), order, belongs, lambda row: -abs(A[row] - 61))
    check(analysis, CellRows(cell), NEAREST, belongs, lambda row: abs(A[row] - 61))


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize(("band", "low", "high"), [("flag", 61, 100), ("review", 31, 61), ("pass", 0, 31)])
def test_a_band(band, low, high, lower):
    analysis = analysed(LABELS, "a", lower, threshold=written(61, lower), review_threshold=written(31, lower))
    check(analysis, BandRows(band), NEAREST, lambda row: low <= A[row] < high, lambda row: abs(A[row] - 61))
    check(analysis, BandRows(band), FARTHEST, lambda row: low <= A[row] < high, lambda row: -abs(A[row] - 61))


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize(("order", "sign"), [(LIKELY, -1), (UNLIKELY, 1)])
def test_changed_rows_and_a_bin(order, sign, lower):
    analysis = analysed(LABELS, "a", lower, threshold=written(61, lower))
    ranking = analysis.outcome.target.ranking
    one_bin = BinRows(ranking.turn(written(20, lower)), ranking.turn(written(60, lower)), lower)
    for selection in (ChangedRows(Pin("pin", written(21, lower)), None), one_bin):
        check(analysis, selection, order, lambda row: 21 <= A[row] < 61, lambda row: sign * A[row])


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize(("order", "sign"), [(LIKELY, -1), (UNLIKELY, 1)])
def test_a_swap_set(order, sign, lower):
    def belongs(row):
        return LABELS[row] == 0 and B[row] > 50 > A[row]

    check(
        analysed(LABELS, "ab", lower),
        flagged_only_by("b", "a", "negatives"),
        order,
        belongs,
        lambda n: sign * B[n],
    )


def answer(row):
    return max(LEVELS, key=lambda name: LEVELS[name][row])


def sureness(row):
    return LEVELS[answer(row)][row]


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize(
    ("selection", "orders", "belongs"),
    [
        (ConfusionRows(0, 2), (WORST, LEAST_SURE), lambda row: (KINDS[row], answer(row)) == ("a", "c")),
        (ConfusionRows(1, 1), (SUREST, LEAST_SURE), lambda row: KINDS[row] == answer(row) == "b"),
        (WrongAnswers(), (WORST, NEAREST), lambda row: KINDS[row] != answer(row)),
    ],
)
def test_the_lists_of_many_classes(selection, orders, belongs, lower):
    analysis = analysed(KINDS, "abc", lower)
    check(analysis, selection, orders[0], belongs, lambda row: -sureness(row))
    check(analysis, selection, orders[1], belongs, sureness)


def test_hard_predictions_have_no_worst():
    table = MemoryTable("", pa.table({"label": [1, 1, 0, 0], "predicted": [0, 1, 1, 0]}))
    analysis = analyse(Options(label="label", predicted="predicted").choices(table))
    assert CellRows("fn").orders(analysis) == ("in no special order",)
    assert not Bookmark(WORST).turn_to(CellRows("fn"), analysis).is_reversed
