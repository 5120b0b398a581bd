"""Cases and controls: several classes on a side, and sheets of markers that have to be asked for them."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import evalgui
from evalgui.analysis.analysing import analyse
from evalgui.analysis.command import command_words
from evalgui.analysis.projects.project_opening import analyse_project, read_project
from evalgui.cli import run
from evalgui.predictions.loading import load_predictions
from tests.examples import DIAGNOSES, marker_sheet
from tests.predictions.reading_helpers import finding, load, refusal
from tests.running import analysed, chosen

STAGES = "label,score|a,.9|b,.7|c,.4|d,.2|a,.3|c,.8|unknown,.5"


@pytest.mark.parametrize("groups", [DIAGNOSES, ("健康", "肝炎", "肝硬化", "肝癌"), (1, 2, 3, 4)])
@pytest.mark.parametrize("markers", [2, 3, 4, 10])
@pytest.mark.parametrize("naming", ["marker_{}", "M{}", "指标{}"])
def test_a_sheet_of_markers_is_asked_for_its_cases(groups, markers, naming):
    sheet = marker_sheet(groups, markers, naming).to_dict("list")
    names = tuple(naming.format(number + 1) for number in range(markers))
    for scores in ((), names):
        assert "which are the cases" in str(refusal(sheet, scores=scores))
    assert tuple(load(sheet, scores=names, positives=(str(groups[3]),)).scores) == names


@pytest.mark.parametrize(("naming", "first"), [("out_{}", 0), ("z{}", 1), ("logit_{}", 1)])
def test_numbered_logits_are_still_class_scores(naming, first):
    logits = np.random.default_rng(0).normal(size=(3, 30))
    scores = {naming.format(first + index): values for index, values in enumerate(logits)}
    assert load({"label": [first + row % 3 for row in range(30)], **scores}).task == "multiclass"


@pytest.mark.parametrize("naming", ["votes_{}", "d{}", "Distance {}"])
def test_numbered_columns_of_any_range_are_class_scores_unless_they_outnumber_the_classes(naming):
    votes = np.random.default_rng(0).gamma(2, 20, size=(5, 30))
    sheet = {"label": [1 + row % 3 for row in range(30)]}
    sheet |= {naming.format(number): values for number, values in enumerate(votes, 1)}
    assert "which are the cases" in str(refusal(sheet))
    three = dict(list(sheet.items())[:4])
    assert load(three).task == load(three, scores=tuple(three)[1:]).task == "multiclass"


@pytest.mark.parametrize(
    ("sides", "classes", "actual"),
    [
        ({"positives": ("A",), "negatives": ("c",)}, ("c", "a"), [1, 0, 1, 0]),
        ({"positives": ("a", "b")}, ("c + d", "a + b"), [1, 1, 0, 0, 1, 0]),
        ({"negatives": ("d",)}, ("d", "a + b + c"), [1, 1, 1, 0, 1, 1]),
        ({"positives": ("a", "b"), "negatives": ("d",)}, ("d", "a + b"), [1, 1, 0, 1]),
    ],
)
def test_sides_can_be_named_and_swapped(sides, classes, actual):
    found = load(STAGES, **sides)
    assert (found.classes, found.actual.tolist()) == (classes, actual)
    assert f"left out: {7 - len(actual)} of 7" in str(finding(found, "rows_skipped").message)
    swapped = load_predictions(found.table, found.swapped_roles)
    assert (swapped.classes, (~swapped.actual).tolist()) == (classes[::-1], actual)


@pytest.mark.parametrize(
    ("roles", "code"),
    [
        ({"positives": ("a",), "negatives": ("A",)}, "class_on_both_sides"),
        ({"positives": ("a",), "negatives": ("z",)}, "unknown_class"),
        ({"negatives": ("a", "b", "c", "d", "unknown")}, "one_side_only"),
        ({"negatives": ("a",), "task": "multiclass"}, "no_two_sides"),
    ],
)
def test_sides_that_cannot_hold_are_refused(roles, code):
    assert refusal(STAGES, **roles).code == code


def test_scores_of_single_classes_are_not_pooled():
    source = "label,p_cat,p_dog,p_fox|cat,.7,.2,.1|dog,.2,.5,.3|fox,.1,.1,.8"
    assert refusal(source, positives=("cat", "dog")).code == "one_positive_only"
    assert load(source, positives=("cat",), negatives=("fox",)).scores["p_cat"].tolist() == [0.7, 0.1]


def test_a_prediction_of_any_positive_class_is_flagged():
    found = load("label,pred|a,b|b,c|c,d|d,a|c,a", positives=("a", "b"), negatives=("c",))
    assert found.predicted.tolist() == [True, False, False, True]


def test_python_projects_commands_and_tallies_agree(tmp_path):
    sheet, path, project = marker_sheet(), tmp_path / "sheet.csv", tmp_path / "study.evalgui"
    sheet.to_csv(path, index=False)
    sides = {"positive": ["Cancer", "Cirrhosis"], "negative": "Healthy"}
    kept = sheet[sheet["diagnosis"] != "Hepatitis"]
    area = pytest.approx(roc_auc_score(kept["diagnosis"] != "Healthy", kept["marker_1"]))
    result = evalgui.evaluate(sheet["diagnosis"], sheet["marker_1"], **sides)
    assert (result.roc_auc, result.report()["positive_classes"]) == (area, sides["positive"])

    first = analysed(path, score="marker_1", **sides)
    assert run([*command_words(first, full_paths=True), "-o", str(project)]) == 0
    assert analyse_project(read_project(project)).choices.roles == first.choices.roles

    tally = evalgui.tally(path, tmp_path / "tally.parquet", score="marker_1", **sides)
    assert analysed(tally).targets["marker_1"].areas.roc_auc == area
    assert analyse(chosen(tally, positive="Hepatitis")).predictions.rows_used == len(sheet)


def test_one_positive_class_is_saved_without_the_lists(tmp_path):
    path, project = tmp_path / "in.csv", tmp_path / "one.evalgui"
    pd.DataFrame({"label": ["a", "b"], "score": [0.1, 0.2]}).to_csv(path, index=False)
    assert run(["report", str(path), "--positive", "a", "-o", str(project)]) == 0
    roles = json.loads(project.read_text("utf-8"))["choices"]["roles"]
    assert roles["positive"] == "a" and not {"positives", "negatives"} & set(roles)
