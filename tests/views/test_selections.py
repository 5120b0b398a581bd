"""The rows behind each number."""

import pytest

from evalgui.analysis.choices import Pin
from evalgui.views.rows.listing import Query, RowFinder
from evalgui.views.rows.selections import (
    BandRows,
    CellRows,
    ChangedRows,
    ConfusionRows,
    WrongAnswers,
    first_selection,
)
from tests.examples import ANIMALS, PAYMENTS
from tests.running import analysed


def found(analysis, selection, *query):
    return RowFinder(analysis.predictions.table).find(analysis, Query(selection, *query))


def ids(analysis, selection, *query):
    return "".join(row[0] for row in found(analysis, selection, *query).texts())


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["dba", "ec", "g", "fhij"]),
        ({"lower_is_positive": True}, ["g", "fhij", "dba", "ec"]),
        ({"weight": "amount", "prevalence": 0.01}, ["dba", "ec", "g", "fhij"]),
        ({"threshold": "none"}, ["", "", "abdg", "cefhij"]),
    ],
)
def test_a_cell_lists_its_real_rows_nearest_the_threshold_first(write, options, expected):
    analysis = analysed(write(PAYMENTS), **options)
    selections = [CellRows(cell) for cell in ("tp", "fp", "fn", "tn")]
    assert [ids(analysis, selection) for selection in selections] == expected
    assert [selection.size(analysis) for selection in selections] == list(map(len, expected))


def test_skipped_rows_do_not_shift_the_list(write):
    analysis = analysed(write(PAYMENTS.replace("b,yes,0.85", "b,yes,")))
    assert list(found(analysis, CellRows("fn")).texts()) == [("g", "yes", "0.35", "4", "seventh")]


def test_the_list_is_renewed_only_when_the_threshold_passes_a_row(write):
    analysis = analysed(write(PAYMENTS))
    moved = (analysis.with_thresholds(analysis.choices.with_threshold(value)) for value in (0.5, 0.52, 0.6))
    first, same, other = map(CellRows("fp").state, moved)
    assert first == same != other


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (("中",), "f"),
        (("THIRD",), "c"),
        (("<b>",), "e"),
        ((".*",), ""),
        (("", "amount"), "jfeich"),
        (("", "amount", True), "hciefj"),
        (("th", "note"), "hijc"),
    ],
)
def test_searching_takes_text_as_text_and_numbers_sort_as_numbers(write, query, expected):
    assert ids(analysed(write(PAYMENTS), threshold=0), CellRows("fp"), *query) == expected


def test_each_band_lists_its_rows(write):
    analysis = analysed(write(PAYMENTS), threshold=0.8, review_threshold=0.3)
    assert [ids(analysis, BandRows(band)) for band in ("flag", "review", "pass")] == ["ba", "cdefg", "hij"]
    assert not BandRows("review").applies(analysed(write(PAYMENTS)))


def test_the_rows_that_change_between_a_pin_and_now(write):
    plain = analysed(write(PAYMENTS))
    pinned, pin = plain.with_thresholds(plain.choices.with_pin("strict", 0.8)), Pin("strict", 0.8)
    assert ids(pinned, ChangedRows(pin, None)) == ids(pinned, ChangedRows(None, pin)) == "cde"
    assert not ChangedRows(pin, None).applies(plain)


def test_every_cell_of_the_class_matrix_lists_its_rows_surest_first(write):
    analysis = analysed(write(ANIMALS))
    listed = {(a, p): list(ConfusionRows(a, p).rows(analysis)) for a in range(3) for p in range(3)}
    expected = {(0, 0): [0, 1], (0, 1): [2], (1, 1): [3, 4], (2, 0): [6], (2, 2): [5]}
    assert {cell: rows for cell, rows in listed.items() if rows} == expected
    assert first_selection(analysis) == ConfusionRows(0, 1)


def test_wrong_answers_leave_out_those_too_unsure_to_give(write):
    assert sorted(WrongAnswers().rows(analysed(write(ANIMALS)))) == [2, 6]
    assert list(WrongAnswers().rows(analysed(write(ANIMALS), min_confidence=0.41))) == [2]
