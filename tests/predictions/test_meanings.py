"""What class scores and predictions mean, checked against the rest of the file. The data is synthetic."""

import numpy as np
import pytest
from scipy.special import softmax

from evalgui.predictions.column_roles import PredictedAs
from evalgui.predictions.conditions import parse_condition
from tests.predictions.reading_helpers import codes, load, refusal, repaired, scores

SIZE = 90


def model(classes):
    """A weak model: the true classes as positions, and its logits."""
    random = np.random.default_rng(classes)
    truth = np.arange(SIZE) % classes
    return truth, random.normal(size=(SIZE, classes)) + np.eye(classes)[truth] + random.normal(size=(SIZE, 1))


def output(order):
    """The truth, the probabilities and the predictions, where position i scores the class `order[i]`."""
    truth, logits = model(len(order))
    return np.array(order)[truth], softmax(logits, axis=1), np.array(order)[logits.argmax(axis=1)]


def by_class(order, shares):
    return {str(name): shares[:, at].tolist() for at, name in enumerate(order)}


def meanings(*pairs):
    return tuple(PredictedAs(*pair.split("=")) for pair in pairs)


def flagged(predictions):
    return predictions.predicted.astype(int).tolist()


@pytest.mark.parametrize("order", [(2, 0, 1), (0, 2, 1), (3, 1, 2), ("dog", "fox", "cat")])
def test_the_predictions_show_the_order_of_a_vector(order):
    label, shares, predicted = output(order)
    found = load({"label": label, "probability": shares.tolist(), "prediction": predicted})
    assert scores(found) == by_class(order, shares)
    assert codes(found) == ([] if "dog" in order else ["class_order"])


def test_the_usual_order_is_one_click_away():
    label, shares, predicted = output((2, 0, 1))
    found = load({"label": label, "probability": shares.tolist(), "prediction": predicted})
    assert scores(repaired(found, "class_order")) == by_class((0, 1, 2), shares)


def test_a_model_that_is_always_wrong_is_not_put_right():
    _label, shares, predicted = output((0, 1, 2))
    found = load({"label": (predicted + 1) % 3, "probability": shares.tolist(), "prediction": predicted})
    assert (scores(found), codes(found)) == (by_class((0, 1, 2), shares), [])


@pytest.mark.parametrize("order", [(1, 0), (0, 1)])
def test_two_classes_show_their_order_at_any_threshold(order):
    label, shares, _predicted = output(order)
    positive = shares[:, order.index(1)]
    found = load({"label": label, "probability": shares.tolist(), "prediction": (positive > 0.2) * 1})
    assert scores(found) == {"probability": positive.tolist()}


def test_rows_sorted_by_class_do_not_hide_the_order():
    label, shares, predicted = output((0, 2, 1))
    rows = np.argsort(np.tile(predicted, 100), kind="stable") % SIZE
    found = load({"label": label[rows], "probability": shares[rows].tolist(), "prediction": predicted[rows]})
    assert found.classes == ("0", "2", "1")


def spark(order):
    label, shares, predicted = output(order)
    columns = {"label": label, "indexedLabel": model(len(order))[0], "probability": shares.tolist()}
    return columns | {"prediction": shares.argmax(axis=1), "predictedLabel": predicted}, shares


@pytest.mark.parametrize("order", [(2, 0, 1), (0, 2, 1), ("dog", "fox", "cat")])
@pytest.mark.parametrize("without", ["predictedLabel", "nothing"])
def test_sparks_indexed_label_gives_the_order(order, without):
    columns, shares = spark(order)
    columns.pop(without, None)
    assert scores(load(columns, labels=("label",))) == by_class(order, shares)
    assert scores(load(columns, labels=("indexedLabel",))) == by_class((0, 1, 2), shares)


def test_sparks_own_prediction_is_a_position_too():
    columns, _shares = spark((2, 0, 1))
    found = load(columns, labels=("label",), scores=("probability",), predicted="prediction")
    assert [found.classes[at] for at in found.predicted] == list(map(str, columns["predictedLabel"]))


def test_predictions_that_disagree_about_the_order_are_asked_about():
    columns, shares = spark((2, 0, 1))
    del columns["indexedLabel"]
    assert refusal(columns).option == "--predicted"
    assert scores(load(columns, predicted="predictedLabel")) == by_class((2, 0, 1), shares)
    assert scores(load(columns, predicted="prediction")) == by_class((0, 1, 2), shares)


@pytest.mark.parametrize("order", [(1, 2, 3), (2, 0, 1), ("dog", "fox", "cat")])
def test_numbered_columns_may_be_positions(order):
    label, shares, predicted = output(order)
    columns = {f"prob_{at}": shares[:, at] for at in (1, 0, 2)}
    found = load({"label": label, "prediction": predicted, **columns})
    assert (scores(found), codes(found)) == (by_class(order, shares), ["class_order"])
    assert scores(load({"label": label, **columns}, class_order=found.roles.class_order)) == scores(found)


def test_classes_counted_from_one_with_the_last_absent():
    label, shares, predicted = output((1, 2, 3))
    rows = (label < 3) & (predicted < 3)
    columns = {"label": label[rows], "probability": shares[rows].tolist()}
    assert scores(load(columns | {"prediction": predicted[rows]})) == by_class((1, 2, 3), shares[rows])
    assert scores(repaired(load(columns), "class_order")) == by_class((1, 2, 3), shares[rows])


def test_sorted_scores_with_no_names_are_doubted():
    label, shares, predicted = output((0, 1))
    found = load({"label": label, "probability": (-np.sort(-shares)).tolist(), "prediction": predicted})
    assert codes(found) == ["class_order"]


def test_the_user_can_give_the_order():
    label, shares, _predicted = output(("dog", "fox", "cat"))
    columns = {"label": label, "probability": shares.tolist()}
    assert refusal(columns).option == "--class-order, --predicted"
    assert scores(load(columns, class_order=("dog", "fox", "cat"))) == by_class(("dog", "fox", "cat"), shares)
    assert refusal(columns, class_order=("dog", "dog", "cat")).code == "bad_class_order"


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("labels", lambda row: [str(at) for at in row]),
        ("labels", lambda row: str([str(at) for at in row])),
        ("pred", lambda row: str(tuple(f"__label__{at}" for at in row))),
        ("predictions", lambda row: row.tolist()),
    ],
)
def test_a_list_names_each_rows_sorted_scores(classes, name, written):
    label, shares, _predicted = output(range(classes))
    lists = [written(row) for row in np.argsort(-shares)]
    found = load({"truth": label, name: lists, "scores": (-np.sort(-shares)).tolist()})
    assert list(scores(found).values())[-1] == shares[:, -1].tolist()


def test_fasttexts_one_label_comes_with_its_confidence():
    found = load(
        "label,pred,prob|__label__1,\"('__label__1',)\",[1.00001]|__label__1,\"('__label__0',)\",[0.75]"
        "|__label__0,\"('__label__0',)\",[0.9]"
    )
    assert scores(found) == {"prob": [1.00001, 0.25, 0.1]}


def test_one_hot_lists_are_not_names():
    label, shares, _predicted = output((0, 1))
    found = load({"label": label, "pred": np.eye(2, dtype=int)[label].tolist(), "probs": shares.tolist()})
    assert scores(found) == {"probs": shares[:, 1].tolist()}


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("layout", ["logits", "output", "logit_{}", "log_probs", "logprob_{}"])
def test_logits_are_judged_after_a_softmax(classes, layout):
    label, logits = model(classes)
    shares = softmax(logits, axis=1)
    written = np.log(shares) if "prob" in layout else logits
    columns = {layout.format(at): written[:, at] for at in range(classes)}
    found = load({"label": label} | (columns if "{" in layout else {layout: written.tolist()}))
    assert list(scores(found).values())[-1] == pytest.approx(shares[:, -1])
    assert codes(found) == ["logits"]
    assert list(scores(repaired(found, "logits")).values())[-1] == written[:, -1].tolist()


def test_extreme_and_missing_logits():
    rows = [[1000, -1000], [-np.inf, 0], [np.inf, 3], [np.nan, 1], [-2, -2]]
    found = load({"label": [0, 1, 0, 1, 1], "logits": rows})
    assert (scores(found), found.skipped.tolist()) == ({"logits": [0, 1, 0, 0.5]}, [3])


def test_two_columns_are_logits_only_if_they_pull_against_each_other():
    label, logits = model(2)
    lead = logits[:, 1] - logits[:, 0]
    assert list(load({"label": label, "score_0": -lead, "score_1": lead + 1}).scores) == ["score_1"]
    for rival, sign in (("score_{}", 1), ("marker_{}", -1)):
        columns = {rival.format(0): sign * lead, rival.format(1): lead + 1}
        assert len(load({"label": label, **columns}, scores=tuple(columns)).scores) == 2


@pytest.mark.parametrize(
    "written",
    [
        lambda shares: shares * 100,
        lambda shares: (shares * 500).round(),
        lambda shares: (shares * np.arange(10, 100)[:, None]).round(),
        lambda shares: shares / 2 + shares[::-1] / 3,
        lambda shares: np.vstack([[-1, -1, -1], shares[1:]]),
    ],
    ids=["percentages", "votes", "counts", "independent", "a missing code"],
)
def test_other_class_scores_are_left_alone(written):
    label, shares, _predicted = output((0, 1, 2))
    found = load({"label": label, "scores": written(shares).tolist()})
    assert scores(found) == by_class((0, 1, 2), written(shares)) and "logits" not in codes(found)


def test_a_softmax_is_only_offered_for_scores_that_are_never_negative():
    label, logits = model(3)
    found = load({"label": label, "scores": (logits + 9).tolist()})
    assert scores(found) == by_class((0, 1, 2), logits + 9)
    assert repaired(found, "logits").scores["0"] == pytest.approx(softmax(logits, axis=1)[:, 0])


def test_multilabel_logits_are_left_alone():
    _label, logits = model(3)
    found = load({"labels": (logits[::-1] > 0).astype(int).tolist(), "logits": logits.tolist()})
    assert (found.task, scores(found), codes(found)) == ("multilabel", by_class((0, 1, 2), logits), [])


@pytest.mark.parametrize(
    "roles", [{"score_is": "logits"}, {"class_order": ("1", "0")}, {"predicted_as": meanings("a=1")}]
)
def test_a_choice_that_cannot_apply_is_named(roles):
    found = load("label,score|1,2.5|0,-1", **roles)
    assert (scores(found), codes(found)) == ({"score": [2.5, -1]}, ["unused_choice"])


def test_probabilities_get_no_second_softmax():
    found = load({"label": [1, 0], "output": [[0.2, 0.8], [0.6, 0.4]]}, score_is="logits")
    assert (scores(found), codes(found)) == ({"output": [0.8, 0.4]}, ["unused_choice"])


def hard(truth, predictions):
    """Each side is given as its negative and its positive spelling."""
    return {"label": [truth[at] for at in (1, 1, 0, 0)], "pred": [predictions[at] for at in (1, 0, 0, 0)]}


@pytest.mark.parametrize(
    ("truth", "predictions"),
    [
        (("0", "1"), ("-1", "1")),
        (("-1", "1"), ("0", "1")),
        (("0", "1"), ("not_hateful", "hateful")),
        (("ham", "spam"), ("0", "1")),
        (("正常", "违规"), ("0", "1")),
        (("Not related", "Related"), ("LABEL_0", "LABEL_1")),
    ],
)
def test_names_pair_two_predictions_with_two_classes(truth, predictions):
    found = load(hard(truth, predictions), positives=truth[1:])
    assert (flagged(found), codes(found)) == ([1, 0, 0, 0], ["predicted_as"])
    assert flagged(repaired(found, "predicted_as")) == [0, 1, 1, 1]


def test_the_pairs_do_not_follow_the_positive_class():
    assert flagged(load(hard(("ham", "spam"), "01"), positives=("ham",))) == [0, 1, 1, 1]


@pytest.mark.parametrize(
    ("truth", "predictions", "answer"),
    [
        (("dog", "cat"), "10", ["0=CAT"]),
        ("01", ("dog", "cat"), ["dog=0"]),
        ("01", ("0", "-1"), ["-1=1"]),
        ("12", "01", ["1=2"]),
    ],
)
def test_other_spellings_are_asked_about(truth, predictions, answer):
    columns, positives = hard(truth, predictions), (truth[1],)
    assert refusal(columns, positives=positives).code == "other_predicted_classes"
    found = load(columns, positives=positives, predicted_as=meanings(*answer))
    assert (flagged(found), codes(found)) == ([1, 0, 0, 0], [])


def test_an_answer_that_is_unclear_or_misspelt_is_refused():
    columns = hard("01", ("1", "-1"))
    assert refusal(columns, predicted_as=meanings("-1=1")).code == "other_predicted_classes"
    assert flagged(load(columns, predicted_as=meanings("-1=1", "1=0"))) == [1, 0, 0, 0]
    assert refusal(columns, predicted_as=meanings("-2=1")).code == "unknown_prediction"
    assert refusal(columns, predicted_as=meanings("-1=7")).code == "other_predicted_classes"


def test_several_predictions_can_mean_one_class():
    pairs = meanings("block=1", "review=1", "allow=0")
    found = load("label,pred|1,block|1,review|0,allow", predicted="pred", predicted_as=pairs)
    assert (found.task, flagged(found)) == ("binary", [1, 1, 0])


@pytest.mark.parametrize("truth", ["123", "abc"])
def test_many_classes_in_another_spelling_are_asked_about(truth):
    columns = {"label": list(truth), "pred": list("021")}
    assert refusal(columns).code == "other_predicted_classes"
    found = load(columns, predicted_as=tuple(map(PredictedAs, "012", truth)))
    assert (found.classes, flagged(found)) == (tuple(truth), [0, 2, 1])


def test_a_shifted_numbering_needs_every_answer_or_a_denial():
    columns = {"label": list("123"), "pred": list("021")}
    assert refusal(columns, predicted_as=meanings("0=1")).code == "other_predicted_classes"
    assert codes(load(columns, predicted_as=meanings("1=1"))) == ["class_only_predicted"]


def test_a_prediction_in_words_with_its_confidence():
    found = load("label,predicted,confidence|1,toxic,.9|1,ok,.6|0,ok,.8|0,toxic,.7")
    assert scores(found) == {"confidence": [0.9, 0.4, 0.2, 0.7]}
    asked = "label,predicted,confidence|1,cat,.9|1,dog,.6|0,dog,.8|0,cat,.7"
    assert refusal(asked).code == "other_predicted_classes"
    assert scores(load(asked, predicted_as=meanings("cat=1"))) == scores(found)


def test_an_odd_cell_does_not_hide_predictions_in_words():
    rows = "label,predicted,confidence" + "|1,toxic,.9|0,ok,.8" * 20
    assert refusal(rows + "|1,toxic.,.7").code == "other_predicted_classes"
    assert scores(load(rows + "|1,unknown,.7")) == {"confidence": [0.9, 0.2] * 20}


SAS = "outcome,_LEVEL_,phat|0,{0},.8|1,{0},.3|0,{1},.6|1,{1},.1"


def test_sas_names_the_class_of_its_probability():
    for level, notices in (("0", ["positive_from_name"]), ("1", [])):
        found = load(SAS.format(level, level))
        assert (found.classes[1], codes(found)) == (level, notices)
    for side in ({"positives": ("1",)}, {"negatives": ("0",)}):
        assert repaired(load(SAS.format(0, 0), **side), "score_names_other_class").classes == ("1", "0")


def test_sas_rows_for_several_levels_are_not_pooled_silently():
    assert repaired(load(SAS.format(0, 1)), "several_levels").roles.where == (parse_condition("_LEVEL_=0"),)


@pytest.mark.parametrize("column", ["confidence", "score"])
def test_a_failed_row_does_not_hide_a_confidence(column):
    rows = f"label,predicted,{column}" + "|1,1,.9|0,0,.8|1,0,.6|0,1,.7" * 30
    found = load(rows + "|1,1,inf|0,0,-inf")
    assert scores(found) == {column: [0.9, 0.2, 0.4, 0.7] * 30}
    assert sorted(codes(found)) == ["confidence_of_predicted", "rows_skipped"]
    assert scores(load(rows + "|1,1,0")) == {column: [0.9, 0.2, 0.4, 0.7] * 30 + [0]}


def test_sas_individual_probabilities():
    found = load("smoker,bad,_FROM_,_INTO_,IP_0,IP_1|0,1,1,1,.1,.9|1,0,0,1,.4,.6|1,0,0,0,.8,.2")
    assert (found.roles.labels, scores(found)) == (("_FROM_",), {"IP_1": [0.9, 0.6, 0.2]})


def test_the_name_of_a_model_is_no_prediction():
    rows = "response_model,label,verdict|m-1,A,A|m-1,B,B|m-1,A,B|m-1,B,B"
    assert load(rows, positives=("A",)).roles.predicted == "verdict"


def test_unnamed_class_scores_are_found_in_rows_sorted_by_prediction():
    high = np.linspace(0.01, 0.99, 5000)
    columns = {"label": np.arange(5000) % 2, "prediction": 1 * (high > 0.5), "seal": high, "other": 1 - high}
    assert scores(load(columns)) == {"seal": high.tolist()}


def test_a_sorted_file_may_lack_a_truth_too():
    score = np.linspace(0.01, 0.99, 5000)
    assert codes(load({"label": 1 * (score > 0.5), "score": score})) == ["may_lack_truth"]


@pytest.mark.parametrize(
    "cells", [("III", "I", "II", "II"), ("阳性", "阴性", "阴性", "阳性"), ("9", "<2", "<2", "<2")]
)
def test_grades_beside_a_marker_are_offered(cells):
    rows = "disease,CEA,smoker,strip|1,8.5,yes,{}|0,1.5,no,{}|1,2.5,no,{}|0,3.5,no,{}".format(*cells)
    assert list(repaired(load(rows, labels=("disease",)), "other_scores").scores) == ["CEA", "strip"]
