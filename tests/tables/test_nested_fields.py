"""Nested fields as columns. All data is synthetic."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet as pq
import pytest

from evalgui.predictions.further_columns import other_scores
from evalgui.tables import limits
from evalgui.tables.opening import open_table, table_from_frame
from evalgui.tables.table import FileSource
from tests.predictions.reading_helpers import load, refusal, scores
from tests.reading_commands import counts_of, refused, reported, run_quietly

TRUTH = [1, 0, 1, 0, 1, 0, 0, 1]
SCORES = [0.9, 0.2, 0.4, 0.6, 0.8, 0.1, 0.3, 0.7]
COUNTS = {"tp": 3, "fp": 1, "fn": 1, "tn": 3}
LOG = [
    {"id": f"c{row}", "doc": {"gold": y, "topic": "ab"[row // 4]}, "judge": {"score": p, "why": f"as {row}"}}
    for row, (y, p) in enumerate(zip(TRUTH, SCORES, strict=True))
]


@pytest.fixture
def saved(tmp_path):
    def save(records, name="in.jsonl"):
        path = tmp_path / name
        if path.suffix == ".parquet":
            pq.write_table(pa.Table.from_pylist(records), path, row_group_size=3)
        elif path.suffix == ".arrow":
            pyarrow.feather.write_feather(pa.Table.from_pylist(records), path)
        else:
            path.write_text(json.dumps(records) if name == "in.json" else "\n".join(map(json.dumps, records)))
        return path

    return save


@pytest.fixture
def opened(saved):
    return lambda *given: open_table(FileSource(saved(*given)))


def rows(make):
    return [make(y, p) for y, p in zip(TRUTH, SCORES, strict=True)]


@pytest.mark.parametrize("name", ["in.jsonl", "in.json", "in.parquet", "in.arrow"])
def test_a_row_that_lacks_a_key_or_an_item_has_an_empty_cell(opened, name):
    votes = [[{"by": "a"}, {"by": "b"}], [], None, [None, {"by": "c"}], [{"by": "d"}]]
    table = opened([{"n": row, "log": {"votes": cell}} for row, cell in enumerate(votes)], name)
    expected = {
        "log.votes[0].by": ["a", None, None, None, "d"],
        "log.votes[1].by": ["b", None, None, "c", None],
    }
    assert table.names == ["n", "log", *expected]
    assert table.read(list(expected)).to_pydict() == expected
    assert table.take(np.array([3, 1, 0]))["log.votes[1].by"].to_pylist() == ["c", None, "b"]


@pytest.mark.parametrize("name", ["in.jsonl", "in.json"])
def test_nested_values_are_not_altered(opened, name):
    days = opened([{"a": {"day": "2024-01-02"}}, {"a": {"day": "2024-01-03"}}], name)
    assert days.head["a.day"].to_pylist() == ["2024-01-02", "2024-01-03"]
    ids = opened([{"a": [{"id": 2**64 + 1}]}, {"a": [{"id": 2**64 + 2}]}], name)
    assert ids.head["a[0].id"].to_pylist() == [str(2**64 + 1), str(2**64 + 2)]
    mixed = opened([{"a": {"x": 1, "p": 0.5}}, {"a": None}, {"a": {"x": "no", "p": 0.25}}], name)
    assert mixed.head.select(["a.x", "a.p"]).to_pydict() == {
        "a.x": ["1", None, "no"],
        "a.p": [0.5, None, 0.25],
    }


def test_a_column_of_the_file_keeps_its_name(opened):
    table = opened([{"a.b": 1, "a": {"b": 2, "c": "x"}}] * 2)
    assert (table.names, table.head["a.b"].to_pylist()) == (["a.b", "a", "a.c"], [1, 1])


def test_the_limits_are_told(opened):
    deep = "end"
    for _ in range(limits.DEEPEST_FIELD):
        deep = {"k": deep}
    assert not opened([{"a": deep}] * 2).remarks
    wide = {f"k{at}": "x" for at in range(limits.MOST_FIELDS + 1)}
    for cell, count in (({"k": deep}, 0), ([{"k": "x"}] * 11, 10), (wide, limits.MOST_FIELDS)):
        table = opened([{"a": cell}] * 2)
        assert (len(table.names) - 1, table.remarks[0].code) == (count, "fields_left_out")


@pytest.mark.parametrize("name", ["in.jsonl", "in.parquet"])
def test_fields_are_inferred_and_serve_as_filters_segments_and_in_tallies(saved, name, tmp_path):
    path = saved(LOG, name)
    assert counts_of(reported(path)) == COUNTS
    assert counts_of(reported(path, "--where", "doc.topic=a")) == {"tp": 1, "fp": 1, "fn": 1, "tn": 1}
    assert reported(path, "--by", "doc.topic")["split"]["column"] == "doc.topic"
    assert run_quietly("tally", path, "--by", "doc.topic", "-o", tmp_path / "counts.parquet")[0] == 0
    assert counts_of(reported(tmp_path / "counts.parquet", "--threshold", "0.5")) == COUNTS


def test_a_data_frame_has_fields_too():
    assert scores(load(table_from_frame(pd.DataFrame(LOG), "df"))) == {"judge.score": SCORES}


def test_the_truth_can_be_a_field_of_a_second_file(saved, tmp_path):
    pd.DataFrame({"id": [one["id"] for one in LOG], "p": SCORES}).to_csv(tmp_path / "p.csv", index=False)
    labels = saved([{"id": one["id"], "doc": one["doc"]} for one in reversed(LOG)])
    assert counts_of(reported(tmp_path / "p.csv", "--truth", labels)) == COUNTS


def test_fields_do_not_rival_the_files_own_truth_and_score(opened):
    found = load(opened(rows(lambda y, p: {"toxic": y, "score": p, "old": {"gold": 1 - y, "prob": 1 - p}})))
    assert (found.roles.labels, scores(found), found.findings) == (("toxic",), {"score": SCORES}, ())
    assert "old.prob" in other_scores(found)


def test_two_nested_scores_are_asked_about(opened):
    error = refusal(
        opened(rows(lambda y, p: {"label": y, "a": {"score": p, "n": "x"}, "b": {"score": p / 2, "n": "x"}}))
    )
    assert error.code == "which_score" and "a.score" in str(error) and "b.score" in str(error)


def test_what_describes_a_score_is_no_truth(opened):
    table = opened(
        rows(lambda y, p: {"toxic": y, "r": {"summaryScore": {"value": p, "type": "PROBABILITY"}}})
    )
    assert scores(load(table)) == {"r.summaryScore.value": SCORES}


@pytest.mark.parametrize(
    "cell",
    [
        lambda p: [1 - p, p],
        lambda p: {"0": 1 - p, "1": p},
        lambda p: {"score": p},
        lambda p: {"type": 1, "size": None, "indices": None, "values": [1 - p, p]},
        lambda p: sorted(
            [{"label": "1", "score": p}, {"label": "0", "score": 1 - p}], key=lambda c: c["score"]
        ),
    ],
)
def test_cells_of_scores_are_still_read_whole(opened, cell):
    assert scores(load(opened(rows(lambda y, p: {"label": y, "output": cell(p)})))) == {"output": SCORES}


def test_one_of_a_record_of_scores_can_be_named(opened):
    table = opened(rows(lambda y, p: {"label": y, "scores": {"hate": p, "spam": 0.5}}))
    assert scores(load(table, scores=("scores.hate",))) == {"scores.hate": SCORES}


def test_the_data_is_exported_as_it_is_stored_and_the_rule_is_refused(saved, tmp_path):
    path = saved(LOG)
    assert run_quietly("report", path, "-o", tmp_path / "out.parquet")[0] == 0
    written = pq.read_table(tmp_path / "out.parquet")
    assert written.drop_columns("decision").to_pylist() == LOG
    assert [word == "flag" for word in written["decision"].to_pylist()] == [p >= 0.5 for p in SCORES]
    assert "“judge.score” is a nested field" in refused(path, "-o", tmp_path / "rule.sql")


@pytest.mark.parametrize("cell", [{}, {"a": {}, "b": 1}, [{}]])
def test_an_empty_record_is_exported_to_parquet_as_json(saved, tmp_path, cell):
    path = saved(rows(lambda y, p: {"label": y, "score": p, "x": cell}))
    assert run_quietly("report", path, "-o", tmp_path / "out.parquet")[0] == 0
    assert list(map(json.loads, pq.read_table(tmp_path / "out.parquet")["x"].to_pylist())) == [cell] * 8


@pytest.mark.parametrize("classes", [("real", "fake"), ("safe", "risk"), ("class_0", "class_1")])
def test_classes_may_be_named_like_roles(opened, classes):
    table = opened(
        rows(lambda y, p: {"label": classes[y], "out": dict(zip(classes, (1 - p, p), strict=True))})
    )
    assert scores(load(table, positives=classes[1:])) == {"out": SCORES}


def test_a_copy_of_the_truth_beside_the_score_is_not_read_as_its_class(opened):
    table = opened(rows(lambda y, p: {"label": y, "metadata": {"label": y, "score": p, "model": "a"}}))
    assert scores(load(table)) == {"metadata.score": SCORES}


@pytest.mark.parametrize(
    "cells",
    [
        lambda guess, n: {"prediction": guess, "usage": {"output_tokens": n, "input_tokens": 2 * n}},
        lambda guess, n: {"output": {"answer": guess, "tokens": n, "seconds": n / 7}},
    ],
)
def test_what_a_log_counts_is_no_score(opened, cells):
    guesses = [int(p > 0.5) for p in SCORES] * 3
    found = load(
        opened([{"label": TRUTH[at % 8], **cells(guess, 20 + at**2)} for at, guess in enumerate(guesses)])
    )
    assert (scores(found), found.predicted.tolist()) == ({}, list(map(bool, guesses)))
