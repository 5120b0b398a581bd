"""The columns that a list shows first, and what is said of one row."""

from dataclasses import replace

import pyarrow as pa
import pytest

from evalgui.analysis.analysing import analyse
from evalgui.tables.table import MemoryTable
from evalgui.views.rows.columns import column_order, text_columns
from evalgui.views.rows.row_facts import position_of, row_facts
from evalgui.views.rows.selections import CellRows, ConfusionRows, WrongAnswers
from tests.examples import ANIMALS, PAYMENTS, POSTS
from tests.models_example import flagged_only_by
from tests.running import analysed

MODELS = "id,old,new,label\na,.1,.2,0\nb,.7,.9,1\nc,.6,.4,0\n"
ARRAYS = 'id,scores,label\na,"[0.7, 0.2, 0.1]",0\nb,"[0.1, 0.8, 0.1]",1\nc,"[0.5, 0.1, 0.4]",2\n'


def in_view(analysis, target):
    return analyse(replace(analysis.choices, target=target), analysis) if target else analysis


def test_free_text_is_told_from_names_dates_and_numbers():
    cells = {
        "id": "9f1c2a7e-aaaa-4bbb-8ccc-0123456789ab",
        "when": "2025-01-01 10:00:00 UTC",
        "channel": "cash machine",
        "scores": "{'a cat': 0.1, 'a dog': 0.2, 'a fox': 0.7}",
        "内容": "这家店的东西很不好",
        "story": "What the town council does not want you to know",
        "empty": None,
    }
    table = MemoryTable("", pa.table({name: [cell] * 3 for name, cell in cells.items()}))
    assert text_columns(table) == ["story", "内容"]


@pytest.mark.parametrize(
    ("text", "options", "target", "selection", "first"),
    [
        (MODELS, {"score": ["old", "new"]}, "new", CellRows("fn"), ["label", "new"]),
        (
            MODELS,
            {"score": ["old", "new"]},
            "old",
            flagged_only_by("new", "old", "positives"),
            ["label", "new", "old"],
        ),
        ("id,p_no,p_yes,label\na,.9,.1,no\nb,.2,.8,yes\n", {}, None, CellRows("fn"), ["label", "p_yes"]),
        (ANIMALS, {}, "fox", CellRows("fn"), ["label", "p_fox"]),
        (ANIMALS, {"score": ["p_fox", "p_cat", "p_dog"]}, "dog", CellRows("fn"), ["label", "p_dog"]),
        (ANIMALS, {}, None, ConfusionRows(2, 0), ["label", "p_fox", "p_cat"]),
        (ANIMALS, {}, None, WrongAnswers(), ["label", "p_cat", "p_dog", "p_fox"]),
        (ARRAYS, {}, "1", CellRows("fn"), ["label", "scores"]),
        (POSTS, {}, "rude", CellRows("fp"), ["rude", "rude_score"]),
        (POSTS, {"score": ["rude_score", "spam_score"]}, "spam", CellRows("fp"), ["spam", "spam_score"]),
    ],
)
def test_the_label_and_the_score_of_the_selection_come_first(write, text, options, target, selection, first):
    analysis = in_view(analysed(write(text), **options), target)
    names = analysis.predictions.table.names
    assert [names[column] for column in column_order(analysis, selection, []).first] == first


@pytest.mark.parametrize(
    ("text", "options", "target", "number", "facts"),
    [
        (PAYMENTS, {}, None, 6, ["yes", "0.35", "Pass"]),
        (PAYMENTS, {"threshold": 0.35}, None, 6, ["yes", "0.35", "Flag"]),
        (PAYMENTS, {"lower_is_positive": True}, None, 2, ["no", "0.75", "Pass"]),
        (PAYMENTS, {"threshold": 0.8, "review_threshold": 0.3}, None, 2, ["no", "0.75", "Review"]),
        (PAYMENTS.replace("0.85", ""), {}, None, 2, ["no", "0.75", "Flag"]),
        (PAYMENTS.replace("0.85", ""), {}, None, 1, ["none, because the row is left out"]),
        (
            PAYMENTS,
            {"maximize": "f1", "require": ["recall>=1", "precision>=1"]},
            None,
            0,
            ["yes", "0.95", "none, because no threshold meets the goal"],
        ),
        ("label,predicted\n1,0\n0,1\n1,1\n", {}, None, 1, ["negative", "Flag"]),
        (ANIMALS, {}, None, 2, ["cat", "0.45", "dog"]),
        (
            ANIMALS,
            {"min_confidence": 0.5},
            None,
            2,
            ["cat", "0.45", "none, because the model is not sure enough"],
        ),
        (ANIMALS, {}, "fox", 2, ["cat", "0.2", "Pass"]),
        (POSTS, {}, "spam", 3, ["not spam", "0.6", "Flag"]),
        (POSTS, {}, None, 1, ["“spam”, “rude”"]),
    ],
)
def test_the_true_class_the_score_and_the_decision_of_a_row(write, text, options, target, number, facts):
    analysis = in_view(analysed(write(text), **options), target)
    assert list(row_facts(analysis, position_of(analysis.predictions, number)).values()) == facts
