"""Cells mean the same in a file opened directly and in both engines."""

import datetime
import math

import numpy as np
import pyarrow as pa
import pytest

from evalgui import InputError
from tests.tallying.reports import assert_same, report, saved, synthetic

MESSY = """label;score;note
 Yes ;0.9;"two
lines"
YES;-0.0;b
ｙｅｓ;inf;c
yes;7.5e-1;d
no;0;e
No; 0.25 ;f
no;-Infinity;g
no;0.75;h
unknown;0.5;i
;0.5;j
NA;0.5;k
yes;;l
no;NaN;m
yes;#DIV/0!;n
"""


def test_spellings_missing_values_zeros_and_infinities_in_text(report_by, write):
    found = report_by(write(MESSY), label="label", score="score")
    assert (found["rows"], found["rows_skipped"], found["positives"], found["negatives"]) == (8, 6, 4, 4)
    # Of 16 pairs, 12 are won and two are tied: the zeros, and the two at 0.75.
    assert found["models"]["score"]["roc_auc"] == 13 / 16
    assert found["notices"][0]["message"] == (
        "Rows left out: 6 of 14 (2 with no value in “label”; 1 with the class “unknown”; "
        "3 with no score for “score”)."
    )


def test_typed_cells_and_hostile_names(report_by, tmp_path):
    label, first, second = 'y"; DROP TABLE stream; --', "a.b`{rows}", "A.B`{rows}"
    table = pa.table(
        {
            label: [1.0, 1.0, 0.0, -0.0, math.nan, None, 1.0, 0.0],
            first: pa.array([0.1, -0.0, 0.0, 0.05, 0.5, 0.5, 0.5, 0.5], pa.float32()),
            second: [4, 3, 2, 1, 0, 0, None, None],
        }
    )
    found = report_by(saved(table, tmp_path / "it's.parquet"), label=label, score=[first, second])
    assert (found["positive"], found["rows"], found["rows_skipped"]) == ("1", 4, 4)
    assert [model["roc_auc"] for model in found["models"].values()] == [2.5 / 4, 1]
    assert found["notices"][0]["message"].endswith(f"2 with no score for “{second}”).")


def test_labels_are_text_and_numbers_may_be_typed_with_commas(report_by, write):
    text = "y;p;n\n01;0,9;1.000\n1;0,8;2\n1.0;0,2;3\n01;0,5;250\n"
    found = report_by(write(text), label="y", score="p", count="n", positive="01")
    assert (found["rows"], found["positives"], found["negatives"]) == (4, 1250, 5)
    assert found["models"]["p"]["counts"] == {"tp": 1250, "fp": 2, "fn": 0, "tn": 3}


def test_a_word_far_down_a_score_column_is_refused(report_by, write):
    with pytest.raises(InputError, match=r"“oops” in column “score”|“score” has cells that .* “oops”"):
        report_by(write("label,score\n" + "1,0.5\n0,0.4\n" * 1100 + "1,oops\n"))


def test_models_segments_counts_weights_and_amounts(engine, tallied, tmp_path):
    path = saved(synthetic(), tmp_path / "rows.parquet")
    options = {"label": "label", "score": ["first", "second"], "count": "n", "weight": "w", "by": "region"}
    options |= {"cost": "fp=5,fn=amount", "lower_is_positive_for": "second"}
    tally = tallied(path, engine=engine, **options)
    assert_same(
        report(tally),
        report(path, **options),
        without=["cost_interval", "intervals/cost", "interval_methods/cost", "interval_notes/cost"],
    )


def test_partitions_and_times(engine, tallied, tmp_path):
    rows = synthetic(300).select(["label", "first"])
    start = datetime.datetime(2025, 1, 1)
    rows = rows.append_column(
        "at", pa.array([start + datetime.timedelta(minutes=17 * n) for n in range(300)])
    )
    for index, shop in enumerate(("01", "1", "__HIVE_DEFAULT_PARTITION__")):
        saved(rows.slice(100 * index, 100), tmp_path / "rows" / f"shop={shop}" / "part.parquet")
    options = {"label": "label", "score": "first"}
    tally = tallied(tmp_path / "rows", engine=engine, by=["shop", "at"], **options)
    for column, size in (("shop", 3), ("at", 4)):
        direct = report(tmp_path / "rows", by=column, **options)
        assert len(direct["segments"]) == size
        assert_same(report(tally, by=column), direct)


def test_a_bad_weight_counts_only_in_rows_that_are_used(engine, tallied, tmp_path):
    def rows(last_score):
        columns = {"label": [0, 1] * 1100, "score": [0.2, 0.7] * 1099 + [0.2, last_score]}
        return saved(pa.table(columns | {"w": [2.0] * 2199 + [-1.0]}), tmp_path / "rows.parquet")

    assert report(tallied(rows(None), engine=engine, weight="w"))["positives"] == 2198
    with pytest.raises(InputError, match="“w” is empty, negative or infinite"):
        tallied(rows(0.7), engine=engine, weight="w")


def test_coarsened_counts_are_exact_and_the_bounds_hold(engine, tallied, tmp_path):
    rows = synthetic(3000, places=None).select(["label", "first", "second"])
    gaps = np.arange(3000) % 100 == 0
    rows = rows.set_column(2, "second", pa.array(rows["second"].to_numpy() * 8 - 4, mask=gaps))
    path, options = saved(rows, tmp_path / "rows.parquet"), {"label": "label", "score": ["first", "second"]}
    found = report(tallied(path, engine=engine, coarsen=40, **options), maximize="f1")
    thresholds = {name: model["threshold"] for name, model in found["models"].items()}
    direct = report(path, threshold=thresholds, **options)
    assert (found["tally"]["coarsened"], found["rows_skipped"]) == (True, 30)
    for name, model in found["models"].items():
        low, high = model["roc_auc_bounds"]
        assert model["counts"] == direct["models"][name]["counts"]
        assert low < direct["models"][name]["roc_auc"] < high < low + 0.05


def test_a_spark_frame_with_the_vectors_of_its_own_models(spark, tallied):
    from pyspark.ml.functions import array_to_vector

    frame = spark.createDataFrame(
        pa.table({"label": [1, 1, 0, 0], "p": [[0.1, 0.9], [0.7, 0.3], [0.6, 0.4], [0.8, 0.2]]})
    )
    frame = frame.select("label", array_to_vector("p").alias("probability"))
    assert report(tallied(frame))["models"]["probability"]["roc_auc"] == 0.75
    frame.createOrReplaceTempView("scored")
    assert report(tallied("scored", table=True))["rows"] == 4
    with pytest.raises(InputError, match=r"Spark could not make the tally.*`absent`"):
        tallied("absent", table=True)


def test_lists_of_scores_in_each_row_s_own_order_are_refused(engine, tallied, tmp_path):
    rows = {
        "truth": ["spam", "ham"] * 2,
        "labels": [["spam", "ham"], ["ham", "spam"]] * 2,
        "scores": [[0.9, 0.1], [0.8, 0.2]] * 2,
    }
    path = saved(pa.table(rows), tmp_path / "rows.parquet")
    with pytest.raises(InputError, match="in its own column"):
        tallied(path, engine=engine, label="truth", score="scores", positive="spam")
