from dataclasses import replace

import numpy as np
import pytest

from evalgui.predictions.further_columns import other_scores
from evalgui.predictions.loading import load_predictions
from evalgui.predictions.questions import Question
from evalgui.tables.opening import open_table
from evalgui.tables.table import HEAD_ROWS, FileSource
from tests.predictions.reading_helpers import codes, finding, load, refusal, repaired, scores

Y = [1, 0, 0, 1, 0, 1]
CUT = [1, 0, 1, 1, 0, 0]
P = [0.9, 0.2, 0.6, 0.7, 0.1, 0.4]
Q = [0.1, 0.8, 0.4, 0.3, 0.9, 0.6]
TOP = [0.9, 0.8, 0.6, 0.7, 0.9, 0.6]
LOGIT = [2.2, -1.4, 0.4, 0.8, -2.2, -0.4]
OTHER = [0.3, 0.35, 0.8, 0.15, 0.5, 0.55]
FLAG = [0, 0, 1, 1, 0, 1]
SERIAL = list(range(6))


def spelt(flags, negative, positive):
    return [positive if flag else negative for flag in flags]


def pairs(negative, positive):
    return [
        [{"label": positive, "score": p}, {"label": negative, "score": q}] for p, q in zip(P, Q, strict=True)
    ]


VECTORS = [[q, p] for q, p in zip(Q, P, strict=True)]
LAYOUTS = {
    "two columns": {"a": Y, "b": P},
    "scikit-learn": {"column 1": SERIAL, "id": SERIAL, "y_test": Y, "y_pred": CUT, "y_prob": P, "fold": FLAG},
    "fractions under y_pred": {"y_true": Y, "y_pred": P, "age": [30, 41, 52, 63, 74, 35]},
    "Chinese": {
        "序号": SERIAL,
        "性别": FLAG,
        "是否患病": spelt(Y, "否", "是"),
        "预测结果": CUT,
        "预测概率": P,
    },
    "Chinese classes": {"实际类别": spelt(Y, "阴性", "阳性"), "阴性概率": Q, "阳性概率": P},
    "features": {"credit_score": [700, 650, 510, 620, 800, 590], "mobile": FLAG, "isFraud": Y, "prob": P},
    "logit and probability": {"target": Y, "logit": LOGIT, "probability": P},
    "logits and probabilities": {"y": Y, "logit_0": OTHER, "logit_1": LOGIT, "prob_0": Q, "prob_1": P},
    "named after the label": {"readmitted": Y, "smoker": FLAG, "readmitted_probability": P},
    "named by convention": {"label": Y, "prob_neg": Q, "prob_pos": P},
    "label and its name": {"label": Y, "label_name": spelt(Y, "ham", "spam"), "score": P},
    "a reference number": {"reference": list("uvwxyz"), "label": Y, "score": P},
    "people and model": {"model_label": CUT, "human_label": Y, "score": P},
    "a confidence beside a decision": {"truth": Y, "decision": CUT, "confidence": TOP},
    "moderation": {"人工审核结果": spelt(Y, "否", "是"), "机审结果": spelt(CUT, "否", "是"), "置信度": TOP},
    "Azure": {"income": Y, "Scored Labels": CUT, "Scored Probabilities": P},
    "correctness": {"label": Y, "correct": FLAG, "score": P, "weight": OTHER},
    "PyCaret": {"x": OTHER, "Purchase": Y, "prediction_label": CUT, "prediction_score": TOP},
    "PyCaret raw": {"z": Y, "prediction_label": CUT, "prediction_score_0": Q, "prediction_score_1": P},
    "PyCaret 2": {"x": OTHER, "default": Y, "Label": CUT, "Score": P},
    "PyCaret 2 confidence": {"x": OTHER, "Purchase": Y, "Label": CUT, "Score": TOP},
    "PyCaret 2 beside a target": {"target": Y, "Label": CUT, "Score": TOP},
    "pandas' unnamed column": {"target": Y, "0": P},
    "Spark's sparse vectors": {
        "label": Y,
        "probability": [str(VECTORS[0]), *(f"(2,[0,1],{vector})" for vector in VECTORS[1:])],
    },
    "H2O": {"predict": CUT, "p0": Q, "p1": P, "cal_p0": Q, "cal_p1": P, "response": Y},
    "H2O words": {"predict": spelt(CUT, "no", "yes"), "pno": Q, "pyes": P, "y": spelt(Y, "no", "yes")},
    "tidymodels": {
        ".pred_class": spelt(CUT, "no", "yes"),
        ".pred_no": Q,
        ".pred_yes": P,
        "z": spelt(Y, "no", "yes"),
    },
    "Spark": {
        "features": VECTORS,
        "label": Y,
        "rawPrediction": VECTORS,
        "probability": VECTORS,
        "prediction": CUT,
    },
    "Weka": {
        "inst#": SERIAL,
        "actual": spelt(Y, "2:no", "1:yes"),
        "predicted": spelt(CUT, "2:no", "1:yes"),
        "distribution": P,
        "column 5": Q,
    },
    "Weka confidence": {
        "inst#": SERIAL,
        "actual": spelt(Y, "1:0", "2:1"),
        "predicted": spelt(CUT, "1:0", "2:1"),
        "error": spelt(FLAG, "", "+"),
        "prediction": TOP,
    },
    "ML.NET": {"Label": spelt(Y, "False", "True"), "PredictedLabel": CUT, "Score": LOGIT, "Probability": P},
    "DataRobot": {
        "bad": Y,
        "new": FLAG,
        "bad_1_PREDICTION": P,
        "bad_0_PREDICTION": Q,
        "bad_PREDICTION": CUT,
        "THRESHOLD": [0.5] * 6,
        "POSITIVE_CLASS": [1] * 6,
    },
    "AutoGluon": {"class": Y, "0": Q, "1": P},
    "Hugging Face": {"text": list("abcdef"), "label": Y, "output": pairs("LABEL_0", "LABEL_1")},
    "Hugging Face words": {"label": Y, "preds": list(map(str, pairs("NEGATIVE", "POSITIVE")))},
    "Hugging Face top": {
        "label": Y,
        "result": [[{"label": f"LABEL_{c}", "score": s}] for c, s in zip(CUT, TOP, strict=True)],
    },
    "Hugging Face zero-shot": {
        "sequence": list("abcdef"),
        "labels": [str(["yes", "no"] if flagged else ["no", "yes"]) for flagged in CUT],
        "scores": [str(sorted(pair, reverse=True)) for pair in zip(P, Q, strict=True)],
        "gold": spelt(Y, "no", "yes"),
    },
    "PyTorch": {
        "label": [f"tensor({y}., device='cuda:0')" for y in Y],
        "prob": [f"tensor({p}, grad_fn=<SigmoidBackward0>)" for p in P],
    },
    "numpy": {"y_true": [f"np.int64({y})" for y in Y], "forest": [f"np.float64({p})" for p in P]},
    "Keras": {"y_true": [f"[{y}]" for y in Y], "y_pred": [f"[{p}]" for p in P]},
    "bytes": {"class": [f"b'{y}'" for y in Y], "prob": P},
    "Excel's text": {"label": [f'="{y}"' for y in Y], "score": [f'="{p}"' for p in P]},
    "German Excel": {"label": spelt(Y, "FALSCH", "WAHR"), "score": P},
    "signed Chinese classes": {"金标准": spelt(Y, "阴性（-）", "阳性（+）"), "概率": P},
    "broom": {"y": Y, "x": LOGIT, ".fitted": P, ".resid": LOGIT, ".hat": OTHER, ".cooksd": OTHER},
    "a score in a record": {"label": Y, "output": [{"score": p} for p in P]},
    "exponents": {"label": spelt(Y, "0E+00", "1,00E+00"), "score": P},
    "Hugging Face flat": {"true_label": Y, "label": spelt(CUT, "NEGATIVE", "POSITIVE"), "score": TOP},
}


@pytest.mark.parametrize("cells", LAYOUTS.values(), ids=LAYOUTS)
def test_layouts_need_no_roles(cells):
    found = load(cells)
    assert found.task == "binary"
    assert found.actual.tolist() == Y
    assert list(scores(found).values()) == [P]


@pytest.mark.parametrize(
    "layout", ["H2O", "Spark", "Weka", "Hugging Face", "Hugging Face top", "PyCaret", "Chinese classes"]
)
def test_the_other_positive_class_gets_its_own_probability(layout):
    first = load(LAYOUTS[layout])
    other = load_predictions(first.table, replace(first.roles, positives=first.classes[:1]))
    assert other.classes == first.classes[::-1]
    assert other.actual.tolist() == [not flag for flag in Y]
    assert list(scores(other).values()) == [Q]


@pytest.mark.parametrize(
    ("cells", "option", "candidates"),
    [
        ({"label": Y, "target": FLAG, "score": P}, "--label", ["label", "target"]),
        ({"dead": Y, "smoker": FLAG, "score": P}, "--label", ["dead", "smoker"]),
        ({"label": CUT, "bought": Y, "score": P}, "--label", ["label", "bought"]),
        ({"label": CUT, "score": TOP, "bought": Y}, "--label", ["label", "bought"]),
        ({"id": SERIAL, "prediction": CUT, "score": P}, "--label", []),
        ({"id": SERIAL, "sex": FLAG, "score": P}, "--label", ["sex"]),
        ({"label": Y, "score_a": P, "score_b": OTHER}, "--score", ["score_a", "score_b"]),
        ({"label": Y, "score_1": P, "score_2": OTHER}, "--score", ["score_1", "score_2"]),
        ({"label": Y, "crp": LOGIT, "albumin": OTHER}, "--score", ["crp", "albumin"]),
        ({"label": Y, "a_p0": Q, "a_p1": P, "b_p0": P, "b_p1": Q}, "--score", ["a_p1", "b_p1"]),
        ({"label": Y, "amount": LOGIT}, "--score", ["amount"]),
        ({"label": spelt(Y, 1, 2), "score": P}, "--positive", ["1", "2"]),
        ({"label": spelt(Y, "A", "B"), "score_a": P}, "--positive", ["A", "B"]),
        ({"label": spelt(Y, "ham", "spam"), "p_not_spam": Q}, "--positive", ["ham", "spam"]),
        ({"label": spelt(Y, "cat", "dog"), "p_cat": Q, "p_dog": P}, "--positive", ["cat", "dog"]),
        ({"label": list("abcabc"), "score": P}, "--positive, --negative", ["a", "b", "c"]),
    ],
)
def test_two_readings_are_a_question(cells, option, candidates):
    question = refusal(cells)
    assert isinstance(question, Question)
    assert question.option == option
    assert all(f"“{name}”" in str(question) for name in candidates)


def test_a_question_starts_from_what_is_known():
    guess = refusal({"label": spelt(Y, "good", "poor"), "score": P}).guess
    assert (guess.labels, guess.scores, guess.positives) == (("label",), ("score",), ("poor",))


@pytest.mark.parametrize(
    "pair",
    [
        "ok fraud",
        "Legit Fraud",
        "ham spam",
        "benign malignant",
        "non-toxic toxic",
        "正常 欺诈",
        "未患病 患病",
    ],
)
def test_the_class_that_is_looked_for_is_positive_until_taken_back(pair):
    found = load({"label": spelt(Y, *pair.split()), "score": P})
    assert (found.classes, found.actual.tolist()) == (tuple(pair.split()), Y)
    assert repaired(found, "positive_from_meaning").classes == found.classes[::-1]


def test_a_score_s_name_outweighs_what_the_classes_mean():
    assert load({"label": spelt(Y, "ok", "fraud"), "p_ok": Q}).classes == ("fraud", "ok")
    assert scores(load({"label": spelt(Y, "ok", "fraud"), "p_ok": Q, "p_fraud": P})) == {"p_fraud": P}


@pytest.mark.parametrize("name", ["金额", "交易金額", "TransactionAmt", "price_usd", "timestamp"])
def test_money_and_time_are_no_scores(name):
    found = load({"label": Y, name: [12.5, 300, 7.25, 41, 9, 88], "forest": P})
    assert (scores(found), other_scores(found)) == ({"forest": P}, [])


def test_a_misspelt_label_leaves_complementary_columns_one_model():
    found = load({"truth": ["cat.", *spelt(Y, "dog", "cat")[1:]], "cat": P, "dog": Q}, positives=("cat",))
    assert (scores(found), codes(found)) == ({"cat": P}, ["stray_class"])


def test_a_slip_in_one_of_several_labels_is_named():
    cells = {"a": ["l", *map(str, Y * 5)], "b": [0, *CUT * 5], "c": [1, *FLAG * 5]}
    cells |= {f"{name}_score": [0.5, *P * 5] for name in "abc"}
    assert "“a” holds “l”" in str(refusal(cells))
    cells["a"][0] = "unknown"
    assert (load(cells).classes, load(cells).skipped.tolist()) == (("a", "b", "c"), [0])


def test_zero_shot_scores_follow_each_row_s_own_order():
    cells = {
        "sequence": list("xyz"),
        "truth": ["sport", "art", "law"],
        "labels": [["sport", "law", "art"], ["law", "art", "sport"], ["law", "sport", "art"]],
        "scores": [[0.7, 0.2, 0.1], [0.5, 0.4, 0.1], [0.6, 0.3, 0.1]],
    }
    expected = {"art": [0.1, 0.4, 0.1], "law": [0.2, 0.5, 0.6], "sport": [0.7, 0.1, 0.3]}
    assert scores(load(cells)) == expected
    several = load(cells | {"truth": [["sport", "art"], ["art"], []]})
    assert (several.task, scores(several)) == ("multilabel", expected)
    assert refusal({name: cells[name] for name in ("sequence", "labels", "scores")}).option == "--label"
    cells["labels"][1] = []
    assert "row 2" in str(refusal(cells))


def test_a_label_that_is_a_cut_gives_way_and_can_be_taken_back():
    found = load({"label": CUT, "score": P, "target": Y})
    assert found.roles.labels == ("target",)
    back = repaired(found, "label_is_prediction")
    assert back.actual.tolist() == CUT
    assert repaired(back, "label_is_prediction").actual.tolist() == Y


def test_the_label_whose_classes_name_the_scores_is_preferred():
    found = load({"class": FLAG, "age": spelt(Y, "chick", "adult"), ".pred_adult": P})
    assert (found.roles.labels, found.classes) == (("age",), ("chick", "adult"))


def test_signs_tell_classes_apart():
    found = load({"class": spelt(Y, " <=50K", " >50K"), " <=50K": Q, " >50K": P}, positives=(">50K",))
    assert scores(found) == {" >50K": P}


def test_a_score_named_after_a_class_settles_the_positive_class():
    found = load({"label": Y, "p0": Q})
    assert (found.classes, codes(found)) == (("1", "0"), ["positive_from_name"])


def test_a_score_named_after_the_other_class_is_pointed_out():
    found = load({"label": Y, "p0": Q, "p1": P}, scores=("P0 ",), positives=("1",))
    assert scores(found) == {"p0": Q}
    assert finding(found, "score_names_other_class").repair.positives == ("0",)


def test_several_scores_are_models_on_the_same_rows():
    cells = {"label": Y, "p0": Q, "p1": P, "old": [None, *OTHER[1:]]}
    assert scores(load(cells, scores=("old", "p0", "p1"))) == {"old": OTHER[1:], "p1": P[1:]}


def test_hard_predictions_alone():
    found = load({"actual": spelt(Y, "no", "yes"), "predicted": CUT, "bmi": OTHER})
    assert (scores(found), found.predicted.tolist()) == ({}, CUT)


@pytest.mark.parametrize(
    ("label", "positive", "classes", "actual"),
    [
        ("0", None, ("0", "1"), False),
        ("1", None, ("0", "1"), True),
        ("No", "yes", ("No", "Yes"), False),
        ("阴性", None, ("阴性", "阳性"), False),
        ("-1", "1", ("-1", "1"), False),
        ("fraud", "fraud", ("not fraud", "fraud"), True),
        ("ok", "fraud", ("ok", "fraud"), False),
    ],
)
def test_one_class_loads(label, positive, classes, actual):
    found = load({"label": [label] * 6, "score": P}, positives=(positive,) if positive else ())
    assert (found.classes, found.actual.tolist()) == (classes, [actual] * 6)


def test_the_first_rows_do_not_decide():
    size = 2 * HEAD_ROWS
    truth = np.arange(size) >= size - 3
    score = np.where(np.arange(size) < HEAD_ROWS, 0, np.random.default_rng(0).random(size))
    found = load({"label": score > 0.5, "target": truth, "prediction": score})
    assert (found.roles.labels, found.roles.scores) == (("target",), ("prediction",))
    assert found.actual.sum() == 3


@pytest.mark.parametrize(
    ("name", "task", "label", "score"),
    [
        ("pycaret_predict_model.csv", "binary", "PCR", "prediction_score"),
        ("mlnet_breast_cancer.txt", "binary", "Label", "Probability"),
        ("hanley_mcneil_1982.csv", "binary", "disease", "rating"),
        ("headerless_y_and_p.csv", "binary", "column 1", "column 2"),
        ("hpc_cv.csv", "multiclass", "obs", "VF"),
        ("openml_vehicle.arff", "multiclass", "correct", "confidence.opel"),
        ("top1_confidence_snacks.csv", "multiclass", "true_label", "confidence"),
        ("ecg_multilabel.csv", "multilabel", "1dAVb", "1dAVb_score"),
    ],
)
def test_public_files(shared_data, name, task, label, score):
    found = load(open_table(FileSource(shared_data / name)))
    assert (found.task, found.roles.labels[0], found.roles.scores[0]) == (task, label, score)


@pytest.mark.parametrize(
    "name",
    ["asah.csv", "suicide.csv", "dcurves_binary.csv", "delong_1988_ovarian.csv", "two_class_example.csv"],
)
def test_public_files_that_need_a_question(shared_data, name):
    assert isinstance(refusal(open_table(FileSource(shared_data / name))), Question)
