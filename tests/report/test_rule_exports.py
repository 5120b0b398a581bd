"""The SQL, the Python and the decision column are run, and must give the analysis's own counts."""

import csv
import sqlite3
from collections import Counter
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from evalgui.analysis.analysing import analyse
from evalgui.analysis.options import Options
from evalgui.messages import InputError
from evalgui.report.exports.rule_code import rule_code
from evalgui.report.formats import save_report
from evalgui.tables.table import FileSource
from tests.examples import ANIMALS, PAYMENTS, POSTS

WORDS = {"f": "flag", "r": "review", "p": "pass", "-": None}


def analysed(path, **options):
    return analyse(Options(**options).choices(FileSource(path))).compute()


def decided(path, column="decision", sep=",", **options):
    """A column's decisions, on which all four exports must agree."""
    analysis, is_text = analysed(path, **options), path.suffix == ".csv"
    code = rule_code(analysis)
    with duckdb.connect() as database:
        rows = (
            database.read_csv(str(path), sep=sep, header=True)
            if is_text
            else database.read_parquet(str(path))
        )
        rows.create(path.stem)
        by_sql = database.sql(code.sql).to_arrow_table()[column].to_pylist()
    names = {"df": pd.read_csv(path, sep=sep) if is_text else pd.read_parquet(path)}
    exec(code.python, names)
    by_python = [None if pd.isna(word) else word for word in names["df"][column]]
    for ending in ("csv", "parquet"):
        save_report(analysis, path.with_name(f"out.{ending}"))
    with path.with_name("out.csv").open(encoding="utf-8-sig", newline="") as file:
        in_csv = [row[column] or None for row in csv.DictReader(file)]
    assert by_sql == by_python == in_csv == pq.read_table(path.with_name("out.parquet"))[column].to_pylist()
    return by_sql


def words(letters):
    return [WORDS[letter] for letter in letters]


def two_classes(*scores, sep=","):
    lines = (f"{index % 2}{sep}{score}" for index, score in enumerate(scores, 1))
    return "\n".join([f"label{sep}score", *lines, ""])


@pytest.mark.parametrize(
    ("options", "letters"),
    [
        ({}, "fffffppppp"),
        ({"threshold": ["0.65"], "review_threshold": "0.35"}, "ffffrrrppp"),
        ({"threshold": ["0.25"], "review_threshold": "0.45", "lower_is_positive": True}, "ppppprrfff"),
        ({"maximize": "precision", "require": ["recall>=1"]}, "fffffffppp"),
    ],
)
def test_thresholds_bands_and_directions(write, options, letters):
    assert decided(write(PAYMENTS), **options) == words(letters)


@pytest.mark.parametrize(
    ("threshold", "lower", "letters"),
    [
        ("inf", False, "fpp---p"),
        ("-inf", False, "fff---f"),
        ("none", False, "ppp---p"),
        ("-inf", True, "ppf---p"),
    ],
)
def test_infinite_and_missing_scores(write, threshold, lower, letters):
    path = write(two_classes("inf", 1e300, "-inf", "", "NA", "-", 0))
    assert decided(path, threshold=[threshold], lower_is_positive=lower) == words(letters)


@pytest.mark.parametrize(
    ("scores", "threshold"),
    [(("7%", "6.9%", "", "57.5 %"), "0.07"), (("0,07", "0,069", "n/a", "0,5"), "0.07")],
)
def test_numbers_as_people_type_them(write, scores, threshold):
    assert decided(write(two_classes(*scores, sep=";")), sep=";", threshold=[threshold]) == words("fp-f")


def test_float32_is_compared_at_full_precision_and_nan_is_missing(tmp_path):
    scores = pa.array(np.float32([0.7, 0.9, np.nan, 0.1]))  # 0.7 is stored as 0.69999999
    pq.write_table(pa.table({"label": [1, 0, 1, 0], "score": scores}), tmp_path / "in.parquet")
    assert decided(tmp_path / "in.parquet", threshold=["0.7"]) == words("pf-p")


def test_neighbouring_floats_stay_apart_over_many_batches(tmp_path):
    random = np.random.default_rng(0)
    scores = 0.3 + random.integers(0, 9, 150_000) * 2.0**-54
    labels = random.random(len(scores)) < (scores > np.median(scores)) * 0.8 + 0.1
    scores[::1000] = np.nan
    path = tmp_path / "in.parquet"
    pq.write_table(pa.table({"label": labels, "score": scores}), path, row_group_size=40_000)
    found = Counter(zip(decided(path, maximize="f1"), labels.tolist(), strict=True))
    counts = analysed(path, maximize="f1").outcome.counts
    cells = [("flag", True), ("flag", False), ("pass", True), ("pass", False)]
    assert [found[cell] for cell in cells] == [counts.tp, counts.fp, counts.fn, counts.tn]
    assert counts.tp and counts.tn


def test_names_are_quoted_and_no_column_is_replaced(write):
    path = write('label,"it\'s ""p""; --",Decision\n1,0.9,a\n0,0.1,b\n', "my file.csv")
    assert decided(path, "decision_2", label=["label"], score=['it\'s "p"; --']) == words("fp")


def test_each_label_has_its_own_column(write):
    options = {"threshold": ["spam=0.7", "rude=0.3"]}
    assert decided(write(POSTS), "decision_spam", **options) == words("ffpppp")
    assert decided(write(POSTS), "decision_rude", **options) == words("pfpffp")


def test_the_highest_score_wins_ties_go_first_and_the_model_may_abstain(write):
    path = write(ANIMALS + "dog,0.1,0.45,0.45\ncat,,0.5,0.5\n")
    assert decided(path) == ["cat", "cat", "dog", "dog", "dog", "fox", "cat", "dog", None]
    assert decided(path, min_confidence="0.6")[:5] == ["cat", "cat", "abstain", "dog", "abstain"]
    assert decided(path, "decision_fox", threshold=["fox=0.35"]) == words("pppppfff-")


def test_a_confidence_is_turned_into_the_positive_score(write):
    path = write("label,prediction,confidence\n1,1,0.9\n0,0,0.9\n1,0,0.6\n0,0,0.95\n1,1,0.55\n")
    options = {"score": ["confidence"], "predicted": "prediction", "score_is": "confidence"}
    assert decided(path, threshold=["0.1"], **options) == words("fffpf")


@pytest.mark.parametrize(
    ("text", "options", "code"),
    [
        ('label,score\n0,"[0.9, 0.1]"\n1,"[0.2, 0.8]"\n', {}, "no_rule_code"),
        (ANIMALS + "cat,5,-9999,2\n", {"score_is": "logits", "min_confidence": "0.5"}, "no_rule_code"),
        ("label,logit_0,logit_1\n1,-20,20\n0,-17,17\n0,2,-2\n", {"maximize": "f1"}, "no_rule_code"),
        (
            "id,model,label,score\n1,a,1,0.9\n2,a,0,0.1\n1,b,1,0.8\n2,b,0,0.3\n",
            {"models_in": "model", "on": "id"},
            "no_rule_code",
        ),
        ("label,predicted\n0,0\n1,1\n1,0\n", {}, "no_scores"),
        (PAYMENTS, {"require": ["recall>=1", "precision>=1"]}, "no_decision"),
    ],
)
def test_no_code_is_given_that_would_count_otherwise(write, text, options, code):
    with pytest.raises(InputError) as refusal:
        rule_code(analysed(write(text), **options))
    assert refusal.value.code == code


def test_the_exported_rows_open_in_a_spreadsheet_as_text(write, tmp_path):
    path = write('label,predicted,=1+1\n1,1,=2+2\n0,1,-0.5\n,0,"中文\n""x"""\n1,0,@a\n')
    save_report(analysed(path), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row[2:] for row in csv.reader(file)] == [
            ["'=1+1", "decision"],
            ["'=2+2", "flag"],
            ["-0.5", "flag"],
            ['中文\n"x"', ""],
            ["'@a", "pass"],
        ]


def test_the_sql_runs_on_sqlite_too(write):
    path = write(PAYMENTS)
    code = rule_code(analysed(path, threshold=["0.65"], review_threshold="0.35"))
    with closing(sqlite3.connect(":memory:")) as database:
        pd.read_csv(path).to_sql(path.stem, database, index=False)
        assert [row[-1] for row in database.execute(code.sql)] == words("ffffrrrppp")


def test_the_data_is_never_overwritten(write):
    path = write(PAYMENTS)
    with pytest.raises(InputError, match="would change your data"):
        save_report(analysed(path), path)
    assert path.read_text("utf-8") == PAYMENTS
