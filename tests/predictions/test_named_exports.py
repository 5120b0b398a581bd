"""Synthetic files in the layouts of Vertex AI, BigQuery ML and Orange."""

import csv
import json

import pytest
import xlsxwriter

from evalgui.tables.opening import open_table
from evalgui.tables.table import FileSource
from tests.predictions.reading_helpers import codes, load, refusal, scores

TRUTH = [1, 0, 1, 0, 1, 0, 0, 1]
SCORES = [0.9, 0.2, 0.4, 0.6, 0.8, 0.1, 0.3, 0.7]
CASES = list(zip(TRUTH, SCORES, strict=True))


def ranked(p):
    """The classes and their scores with the highest first, so that the order differs between rows."""
    return sorted([("1", p), ("0", round(1 - p, 1))], key=lambda pair: -pair[1])


def paired(p, names="classes", values="scores"):
    return dict(zip((names, values), zip(*ranked(p), strict=True), strict=True))


def probs(p):
    return [{"label": name, "prob": value} for name, value in ranked(p)]


# `status` has a likelier name than the target, `left`.
LAYOUTS = {
    "vertex table": lambda y, p: {"left": y, "predicted_left": paired(p)},
    "vertex columns": lambda y, p: {"left": y, "left_0_scores": 1 - p, "left_1_scores": p},
    "bigquery": lambda y, p: {"predicted_left": int(p > 0.5), "predicted_left_probs": probs(p), "left": y},
    "bigquery console": lambda y, p: {"predicted_left_probs": {"predicted_left_probs": probs(p)}, "left": y},
}


def written(path, rows):
    if path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    elif path.suffix == ".jsonl":
        path.write_text("\n".join(map(json.dumps, rows)))
    else:
        with path.open("w", newline="") as file:
            csv.writer(file, delimiter="\t" if path.suffix == ".tab" else ",").writerows(rows)
    return open_table(FileSource(path))


def assert_read(found, label):
    assert (found.roles.labels, found.actual.tolist()) == ((label,), list(map(bool, TRUTH)))
    assert (list(scores(found).values()), codes(found)) == ([SCORES], [])


@pytest.mark.parametrize("name", ["in.jsonl", "in.csv"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_googles_tables(tmp_path, layout, name):
    rows = [{"status": at % 3 % 2, **LAYOUTS[layout](y, p)} for at, (y, p) in enumerate(CASES)]
    if name == "in.csv":
        rows = [list(rows[0]), *(map(json.dumps, row.values()) for row in rows)]
    assert_read(load(written(tmp_path / name, rows)), "left")


@pytest.mark.parametrize("keys", [("classes", "scores"), ("displayNames", "confidences")])
def test_vertex_instances(tmp_path, keys):
    rows = [
        {"instance": {"tenure": p * 7, "Churn": str(y)}, "prediction": paired(p, *keys)} for y, p in CASES
    ]
    assert_read(load(written(tmp_path / "in.jsonl", rows)), "instance.Churn")


NAMES = ["left", "status", "Tree", "Tree (0)", "Tree (1)", "Tree (error)"]
TYPES = ["0 1", "0 1", "0 1", "continuous", "continuous", "continuous"]
FLAGS = ["class", "", "meta", "meta", "meta", "meta"]
ORANGE = [[y, at % 3 % 2, int(p > 0.5), 1 - p, p, abs(y - p)] for at, (y, p) in enumerate(CASES)]


@pytest.mark.parametrize("name", ["in.tab", "in.csv", "in.xlsx"])
def test_orange_declares_its_class(tmp_path, name):
    assert_read(load(written(tmp_path / name, [NAMES, TYPES, FLAGS, *ORANGE])), "left")


@pytest.mark.parametrize("annotations", [[], [TYPES, [""] * 6]])
def test_oranges_prediction_is_never_the_truth(tmp_path, annotations):
    rows = [[row[0], *row[2:]] for row in (NAMES, *annotations, *ORANGE)]
    assert load(written(tmp_path / "in.tab", rows)).roles.labels == ("left",)


def test_orange_with_one_row_of_header(tmp_path):
    rows = [["cD#left", "D#status", "mC#score"], *([row[0], row[1], row[4]] for row in ORANGE)]
    assert_read(load(written(tmp_path / "in.csv", rows)), "cD#left")


def test_two_of_oranges_models_are_asked_about(tmp_path):
    second = [["kNN", "kNN (0)", "kNN (1)"], TYPES[2:5], FLAGS[2:5], *([0, 1 - p / 3, p / 3] for p in SCORES)]
    rows = [one + other for one, other in zip([NAMES, TYPES, FLAGS, *ORANGE], second, strict=True)]
    assert refusal(written(tmp_path / "in.tab", rows)).code == "which_score"


@pytest.mark.parametrize("first", [[["c", "d"], ["m", "c"]], [["not sure", "text"], ["", "i"]]])
def test_data_that_resembles_oranges_header_is_kept(tmp_path, first):
    table = written(tmp_path / "in.csv", [["truth", "predicted"], *first, *[["a", "b"], ["b", "a"]] * 4])
    assert len(table.head) == 10
