import numpy as np
import pytest

from tests.predictions.reading_helpers import codes, finding, load, refusal, scores

SHARES = [[0.7, 0.2, 0.1], [0.1, 0.6, 0.3], [0.5, 0.1, 0.4], [0.3, 0.4, 0.3]]
A, B, C = map(list, zip(*SHARES, strict=True))
ANIMALS = ["cat", "dog", "big cat", "cat"]
ANIMAL_SCORES = {"cat": A, "dog": B, "big cat": C}


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        ({"label": ANIMALS, "p_cat": A, "p_dog": B, "p_big.cat": C, "p_max": A}, tuple(ANIMAL_SCORES)),
        ({"label": [10, 2, 1, 10], "p_10": A, "p_2": B, "p_1": C, "V1": B, "V2": B}, ("10", "2", "1")),
        ({"y": [1, -1, 0, 1], "prob_1": A, "prob_-1": B, "prob_0": C}, ("1", "-1", "0")),
        ({"真实类别": list("猫狗鸟猫"), "猫的概率": A, "狗的概率": B, "鸟的概率": C}, tuple("猫狗鸟")),
        ({"label": [0, 1, 2, 0], "probability": SHARES}, ("0", "1", "2")),
        ({"label": [1, 2, 3, 1], "probs": list(map(str, SHARES))}, ("1", "2", "3")),
        (
            {"label": ANIMALS, "scores": [dict(zip(ANIMAL_SCORES, row, strict=True)) for row in SHARES]},
            tuple(ANIMAL_SCORES),
        ),
        ({"label": ANIMALS, "pred": ["cat", "dog", "cat", "dog"], "probs": SHARES}, tuple(ANIMAL_SCORES)),
        ({"label": ["cat", "dog", "cat", "dog"], "truth": ANIMALS, **ANIMAL_SCORES}, tuple(ANIMAL_SCORES)),
        (
            {"a": [1, 0, 0, 1], "b": [0, 1, 0, 0], "c": [0, 0, 1, 0], "p_a": A, "p_b": B, "p_c": C},
            tuple("abc"),
        ),
    ],
)
def test_a_score_for_each_class(cells, classes):
    found = load(cells)
    assert (found.task, found.classes, found.actual.tolist()) == ("multiclass", classes, [0, 1, 2, 0])
    assert scores(found) == dict(zip(classes, (A, B, C), strict=True))
    assert all(values.flags.c_contiguous for values in found.scores.values())


@pytest.mark.parametrize("prefix", ["", "prob_"])
def test_a_class_with_no_rows_is_named(prefix):
    found = load({"label": list("acac"), f"{prefix}a": A, f"{prefix}b": B, f"{prefix}c": C})
    assert found.classes == ("a", "b", "c")
    assert "“b”" in str(finding(found, "class_without_rows").message)


@pytest.mark.parametrize("chosen", [(), ("p_cat", "p_dog")])
def test_a_class_with_no_scores_is_named(chosen):
    error = refusal({"label": ["cat", "dog", "bird", "cat"], "p_cat": A, "p_dog": B}, scores=chosen)
    assert (error.code, "“bird”" in str(error)) == ("class_without_score", True)


def test_columns_and_vectors_are_never_matched_by_order():
    assert refusal({"y": ANIMALS, "s1": A, "s2": B, "s3": C}, scores=("s1", "s2", "s3")).option == "--score"
    assert refusal({"y": ANIMALS, "probs": SHARES}).code == "unnamed_vector"
    flags = {"a": [1, 0, 1, 0], "b": [1, 1, 0, 0], "s1": A, "s2": B}
    assert refusal(flags, labels=("a", "b"), scores=("s1", "s2")).code == "class_without_score"


def test_one_against_the_rest():
    found = load({"label": ANIMALS, **ANIMAL_SCORES}, task="binary", positives=("dog",))
    assert (found.classes, scores(found)) == (("not dog", "dog"), {"dog": B})


def test_two_classes_as_multiclass():
    found = load("y,p0,p1|0,.8,.2|1,.3,.7", task="multiclass")
    assert scores(found) == {"0": [0.8, 0.3], "1": [0.2, 0.7]}


def test_hard_predictions_with_a_confidence():
    found = load("label,pred,confidence|10,10,.9|2,7,.4|1,2,.5|1,,.5")
    assert found.classes == ("1", "2", "10", "7")
    assert (found.actual.tolist(), found.predicted.tolist()) == ([2, 1, 0], [2, 3, 1])
    assert (found.confidence.tolist(), scores(found)) == ([0.9, 0.4, 0.5], {})
    assert "class_only_predicted" in codes(found)


def test_a_class_that_is_predicted_is_no_stray():
    assert load("label,pred|-1,-1|0,1|1,0").task == "multiclass"
    assert load("label,pred|-1,0|0,1|1,0").task == "binary"


def test_top_scores_alone_are_predictions():
    top = [[{"label": name, "score": 0.6}, {"label": "other", "score": 0.3}] for name in "abb"]
    found = load({"label": list("abc"), "output": top})
    assert (found.predicted.tolist(), found.confidence.tolist()) == ([0, 1, 1], [0.6] * 3)


SPAM, ABUSE = [1, 0, 1, 0], [1, 1, 0, 0]


@pytest.mark.parametrize(
    "cells",
    [
        {"spam": SPAM, "abuse": ABUSE, "abuse_score": B, "spam_score": A, "spam_pred": ABUSE},
        {"true_spam": SPAM, "true_abuse": ABUSE, "prob_abuse": B, "prob_spam": A},
        {"toxic": SPAM, "severe_toxic": ABUSE, "severe_toxic.1": B, "toxic.1": A},
        {"y_0": SPAM, "y_1": ABUSE, "p_1": B, "p_0": A},
        {"labels": ["spam;abuse", "Abuse", "spam", ""], "p_spam": A, "p_abuse": B},
        {"labels": ["['spam', 'abuse']", "['abuse']", "['spam']", "[]"], "spam": A, "abuse": B},
        {"tags": [["spam", "abuse"], ["abuse"], ["spam"], []], "score_spam": A, "score_abuse": B},
        {"labels": [[1, 1], [0, 1], [1, 0], [0, 0]], "probs": list(map(list, zip(A, B, strict=True)))},
        {"labels": ["[0, 1]", "[1]", "[0]", "[]"], "p0": A, "p1": B},
    ],
)
def test_multilabel(cells):
    found = load(cells)
    assert (found.task, found.actual.tolist()) == ("multilabel", [SPAM, ABUSE])
    assert scores(found) == dict(zip(found.classes, (A, B), strict=True))


def test_lists_of_predicted_labels():
    found = load("labels,predicted|a;b,a|b,a;b|a,")
    np.testing.assert_array_equal(found.predicted, [[1, 1, 0], [0, 1, 0]])


def test_a_comma_in_a_class_name_makes_no_list():
    assert load('label,pred|"tench, Tinca",shark|shark,shark|ray,ray').task == "multiclass"


def test_models_with_their_own_predictions_are_not_labels():
    cells = {"y": ABUSE, "forest": SPAM, "forest_prob": A, "lasso": SPAM[::-1], "lasso_prob": B}
    assert refusal(cells).code == "which_score"
