"""The conditions that a segment or a cell offers keep exactly its rows."""

import numpy as np
import pytest

from evalgui.analysis.analysing import analyse
from evalgui.predictions.column_contents import ColumnRange, read_contents
from evalgui.predictions.conditions import parse_condition
from evalgui.progress import unwatched
from evalgui.views.filters import chip_text, chips_of, narrowed, of_cell, of_segment
from tests.analysis.test_filters import BINARY, ROWS, written
from tests.running import analysed


def parsed(*texts):
    return tuple(map(parse_condition, texts))


@pytest.mark.parametrize(
    "split",
    [
        {"by": "site"},
        {"by": "site", "merge": "far=东|"},
        {"by": "age"},
        {"by": "age", "bins": 1},
        {"by": "rival", "edges": "-1,0.25,0.7"},
        {"by": "seen", "by_each": "month"},
        {"by": "seen", "by_each": "week"},
        {"by": "age", "bins": 2, "cross": "site"},
    ],
    ids=str,
)
def test_a_segment_becomes_the_conditions_of_its_rows(tmp_path, split):
    analysis = analysed(written(ROWS, tmp_path / "rows.csv"), **BINARY, **split)
    partition = analysis.basis.read_cache.partition(analysis.choices.split, unwatched)

    def rows_with(where):
        return analyse(analysis.choices.with_filter(where), analysis).predictions.rows.tolist()

    for index, name in enumerate(partition.names):
        is_inside, picked = (
            partition.segments.of(analysis.predictions) == index,
            of_segment(partition.segments, name),
        )
        assert rows_with(picked.only) == analysis.predictions.rows[is_inside].tolist()
        if "cross" in split:
            assert not picked.without
        else:
            assert rows_with(picked.without) == analysis.predictions.rows[~is_inside].tolist()


def test_a_time_in_a_cell_stands_for_its_day():
    assert of_cell("seen", "2025-01-31 18:30:00+08:00").only == parsed("seen=2025-01-31")
    assert of_cell("site", " ").without == parsed("site!=")


@pytest.mark.parametrize(
    ("before", "added", "after"),
    [
        (["a!=x", "b=1"], "a!=y", ["a!=x|y", "b=1"]),
        (["a=x|y", "b=1"], "a=Y", ["a=Y", "b=1"]),
        (["day=2025-01-31"], "day=2025-01", ["day=2025-01-31", "day=2025-01"]),
    ],
)
def test_values_join_the_chip_of_their_column(before, added, after):
    assert narrowed(parsed(*before), parsed(added)) == parsed(*after)


def test_the_two_ends_of_a_range_are_one_chip():
    chips = chips_of(parsed("age<=65", "site=a|", "age>18", "age>=20", "dose<3"))
    assert list(map(chip_text, chips)) == ["18 < age ≤ 65", "site = a, (missing)", "age ≥ 20", "dose < 3"]


def test_a_column_offers_all_of_its_values_whatever_the_filter(tmp_path):
    scores = written(ROWS[["id", "score", "seen", "kind"]], tmp_path / "scores.csv")
    labels = written(ROWS[["id", "label", "site", "age"]], tmp_path / "labels.csv")
    predictions = analysed(scores, truth=labels, where=["site=north", "kind!=owl"], **BINARY).predictions
    kind, site, seen, age = (
        read_contents(predictions, name, unwatched) for name in ("kind", "site", "seen", "age")
    )
    assert (kind.rows_of, kind.range) == (ROWS.kind.value_counts().to_dict(), None)
    assert site.rows_of == ROWS[ROWS.kind != "owl"].site.fillna("").value_counts().to_dict()
    assert list(site.rows_of) == ["north", "south", "东", ""]
    assert seen.range == ColumnRange("dates", str(ROWS.seen.min().date()), str(ROWS.seen.max().date()))
    assert float(age.range.highest) == np.nanmax(ROWS[ROWS.kind != "owl"].age)
