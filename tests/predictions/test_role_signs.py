"""Files in which several columns could have a role. All data is synthetic."""

import numpy as np
import pandas as pd
import pytest

from evalgui.cli import run
from evalgui.predictions.questions import Question
from tests.predictions.reading_helpers import codes, finding, load, refusal, repaired, scores
from tests.running import analysed

ROWS = 60
_random = np.random.default_rng(0)


def flags():
    return _random.integers(0, 2, ROWS)


def noise():
    return _random.uniform(0.01, 0.99, ROWS).round(4)


def model_of(truth):
    return (0.3 * truth + 0.7 * noise()).round(4)


def cut(score):
    return (score >= 0.5).astype(int)


def spelt(numbers, *names):
    return [names[number] for number in numbers]


Y, Z, FLAG = flags(), flags(), flags()
P, P2, PZ, PZ2, NOISE = model_of(Y), model_of(Y), model_of(Z), model_of(Z), noise()
CUT = cut(P)
TOP = np.maximum(P, 1 - P)
OF_TRUE_CLASS = np.where(Y == 1, P, 1 - P)
THREE = _random.integers(0, 3, ROWS)
SHARES = _random.dirichlet([1, 1, 1], ROWS)
WORDS = spelt(THREE, "agreed", "checked twice", "unsure of it")
PICTURES = spelt(THREE, "a.jpg", "b.jpg", "c.JPG")

CLEAR = {
    "coded features": {"DIS": FLAG + 1, "RAC1P": THREE + 1, "job": Y, "prediction": CUT, "probability": P},
    "notes": {"p_green": P, "is_green_human": Y, "human_notes": WORDS},
    "Chinese notes": {"人工备注": WORDS, "是否违规": Y, "得分": P},
    "file names": {"image": PICTURES, "same": Y, "p_same": P},
    "merged columns": {"name_x": WORDS, "name_y": WORDS[::-1], "same": Y, "p_same": P},
    "an outcome that is scored": {"status": FLAG, "churn": Y, "churn_prob": P},
    "a predicted trait": {"label": Y, "score": P, "sex": FLAG, "pred_sex": Z},
    "a flag named like notes": {"toxic_comment": Y, "seen": FLAG, "score": P},
    "SPSS": {"bmi": NOISE * 30, "disease": Y, "PRE_1": P, "PGR_1": CUT, "RES_1": Y - P},
    "the true class's probability": {"label": Y, "prob": P, "true_class_prob": OF_TRUE_CLASS},
    "the same, by its values": {"label": Y, "pred": CUT, "prob": P, "p_gold": OF_TRUE_CLASS},
}


@pytest.mark.parametrize("cells", CLEAR.values(), ids=CLEAR)
def test_these_need_no_question_and_no_notice(cells):
    found = load(cells)
    assert (found.actual.tolist(), list(scores(found).values())) == (Y.tolist(), [P.tolist()])
    assert codes(found) == []


@pytest.mark.parametrize("name", ["real_news", "gender", "survived"])
def test_a_name_pairs_with_the_prediction_s(name):
    found = load({"class": spelt(THREE, *"ABC"), "nouns": NOISE, "flag": FLAG, name: Y, f"{name}_pred": CUT})
    assert (found.roles.labels, found.roles.predicted, scores(found)) == ((name,), f"{name}_pred", {})


def test_the_truth_is_the_column_whose_words_are_predicted():
    truth, predicted = spelt(THREE, "cat", "dog", "owl"), spelt(THREE[::-1], "cat", "dog", "owl")
    assert load({"category": WORDS, "animal": truth, "pred": predicted}).roles.labels == ("animal",)


def test_people_s_label_is_the_truth_beside_a_model_s():
    found = load({"gpt4_label": WORDS[::-1], "annotation_1": WORDS, "final_label": WORDS})
    assert (found.roles.labels, found.roles.predicted) == (("final_label",), "gpt4_label")
    assert load({"gpt4_label": Y, "score": P}).roles.labels == ("gpt4_label",)
    assert refusal({"first_label": Y, "final_label": Z, "score": P}).code == "which_label"


def test_notes_alone_are_no_truth():
    assert refusal({"id": range(ROWS), "comment": WORDS, "score": P}).code == "no_label"


def test_pycaret_s_columns_need_not_be_the_last():
    found = load({"target": Y, "kills": THREE + 7, "Label": CUT, "Score": TOP, "player_id": range(ROWS)})
    assert found.roles.labels == ("target",)
    assert found.scores["Score"] == pytest.approx(P)


@pytest.mark.parametrize("truth", ["hospital_death", "bought"])
@pytest.mark.parametrize("count", [2, 40])
def test_cuts_of_their_own_scores_are_predictions(truth, count):
    models = {f"m{number}_prob": model_of(Y) for number in range(count)}
    cells = models | {name.removesuffix("_prob"): cut(score) for name, score in models.items()} | {truth: Y}
    assert refusal(cells).guess.labels == (truth,)
    for chosen in (("m0_prob",), ("m0_prob", "m1_prob")):
        found = load(cells, scores=chosen)
        assert (found.actual.tolist(), codes(found)[0]) == (Y.tolist(), "label_is_prediction")


def test_a_file_of_cuts_alone_may_have_no_truth():
    several = load({"a": CUT, "a_prob": P, "b": cut(PZ), "b_prob": PZ})
    assert (several.task, codes(several)) == ("multilabel", ["may_lack_truth"])
    assert repaired(load({"label": CUT, "score": P}), "may_lack_truth").roles.no_labels
    classes = {f"p_{index}": SHARES[:, index] for index in range(3)}
    assert codes(load({"label": SHARES.argmax(axis=1), **classes})) == ["may_lack_truth"]
    assert codes(load({"label": THREE, **classes})) == []
    assert codes(load({"disease": CUT, "crp": P})) == codes(load({"y_true": CUT, "score": P})) == []


def test_one_perfect_label_of_three_stays_a_label():
    cells = {"a": Y, "a_prob": P, "b": Z, "b_prob": PZ, "c": cut(NOISE), "c_prob": NOISE, "new": FLAG}
    assert load(cells).classes == ("a", "b", "c")


@pytest.mark.parametrize("name", ["THAR_P1", "P1", "high_risk"])
@pytest.mark.parametrize("ending", ["", "_true"])
def test_a_label_may_be_named_like_a_score(name, ending):
    cells = {}
    for title, truth, score in (("a1", Y, P), (name, Z, PZ), ("b2", FLAG, NOISE)):
        cells |= {title + ending: truth, f"{title}_pred": cut(score), f"{title}_proba": score}
    found = load(cells)
    assert list(scores(found).values()) == [P.tolist(), PZ.tolist(), NOISE.tolist()]
    assert (found.actual.tolist(), codes(found)) == ([Y.tolist(), Z.tolist(), FLAG.tolist()], [])


def test_a_second_model_of_several_labels_is_offered():
    cells = {"spam": Y, "abuse": Z, "rf_spam": P, "rf_abuse": PZ}
    other = repaired(load(cells | {"svm_abuse": PZ2, "svm_spam": P2}), "other_scores")
    assert scores(other) == {"spam": P.tolist(), "abuse": PZ.tolist()}
    assert scores(other.rivals["svm"]) == {"spam": P2.tolist(), "abuse": PZ2.tolist()}
    assert codes(load(cells | {"logit_spam": np.log(P), "logit_abuse": np.log(PZ)})) == []


@pytest.mark.parametrize("names", [("autre", "lamantin"), ("prob_b", "prob_a")])
def test_the_predictions_show_the_classes_of_two_columns(names):
    rest = ((1 - P) * (1 - NOISE / 20)).round(4)
    cells = {"depth": NOISE, names[0]: rest, names[1]: P, "pred": (rest < P).astype(int), "target": Y}
    assert scores(load(cells)) == {names[1]: P.tolist()}
    assert scores(load(cells, positives=("0",))) == {names[0]: rest.tolist()}


def test_the_predictions_show_the_classes_of_many_columns():
    cells = {"owl": SHARES[:, 2], "cat": SHARES[:, 0], "dog": SHARES[:, 1], "label": THREE}
    found = load(cells | {"pred": SHARES.argmax(axis=1)})
    assert scores(found) == {str(index): SHARES[:, index].tolist() for index in range(3)}
    unrelated = load(cells | {"pred": THREE[::-1]})
    assert scores(unrelated) == {}
    assert "“owl”, “cat”, “dog”" in str(finding(unrelated, "other_scores").message)


@pytest.mark.parametrize("values", [2 * OF_TRUE_CLASS - 1, OF_TRUE_CLASS, -np.log(OF_TRUE_CLASS)])
def test_a_number_calculated_from_the_truth_is_no_score(values):
    found = load({"x1": NOISE, "prediction margin": values, "predicted class": CUT, "class": Y})
    assert (scores(found), found.predicted.tolist()) == ({}, CUT.tolist())
    chosen = repaired(found, "score_from_truth")
    assert list(chosen.scores) == ["prediction margin"]
    assert "would be wrong" in str(finding(chosen, "score_from_truth").message)


def test_a_perfect_score_or_confidence_is_not_taken_for_one():
    perfect = (Y + NOISE) / 5
    assert list(load({"label": Y, "pred": cut(perfect), "score": perfect}).scores) == ["score"]
    sure = np.where(CUT == Y, 0.8, 0.55) + NOISE / 10
    assert codes(load({"label": Y, "pred": CUT, "confidence": sure})) == ["confidence_of_predicted"]


def test_the_score_named_after_the_truth_is_taken_and_the_other_offered():
    found = load({"High_Load": Y, "filter_score": NOISE, "pred_proba_highload": P})
    assert list(found.scores) == ["pred_proba_highload"]
    assert list(repaired(found, "other_scores").scores) == ["pred_proba_highload", "filter_score"]
    assert refusal({"churn": Y, "churn_prob": P, "forest_prob": P2}).code == "which_score"


def test_a_question_offers_every_column_of_numbers_with_the_likeliest_first():
    cells = {"label": Y, "amount": NOISE * 90, "CADD": NOISE * 30, "old_score": P, "new_score": P2}
    assert "“old_score”, “new_score”, or else “CADD”, “amount”;" in str(refusal(cells))


def test_a_marker_with_a_p_in_its_name_is_one_among_the_others():
    assert "“p53”, “ki67”" in str(refusal({"label": Y, "p53": P * 40, "ki67": P2 * 40}))


@pytest.mark.parametrize("names", [("1", "2"), ("2", "1"), ("left", "right")])
def test_the_predictions_reveal_the_positive_class(names):
    found = load({"Actual": spelt(Y, *names), "Predicted": spelt(CUT, *names), "Probability": P})
    assert (found.classes, found.actual.tolist()) == (names, Y.tolist())
    assert repaired(found, "positive_from_predictions").classes == names[::-1]


@pytest.mark.parametrize("score", [TOP, P2])
def test_a_score_that_does_not_give_the_predictions_reveals_nothing(score):
    assert refusal({"Actual": Y + 1, "Predicted": CUT + 1, "Probability": score}).code == "which_positive"


def test_high_scores_reveal_nothing_where_low_ones_are_positive(tmp_path):
    pd.DataFrame({"actual": Y + 1, "predicted": CUT + 1, "score": P}).to_csv(tmp_path / "in.csv", index=False)
    with pytest.raises(Question) as asked:
        analysed(tmp_path / "in.csv", lower_is_positive=True)
    assert asked.value.guess.positives == ("1",)


def test_a_tally_says_what_revealed_the_positive_class(tmp_path, capsys):
    pd.DataFrame({"actual": Y + 1, "predicted": CUT + 1, "score": P}).to_csv(tmp_path / "in.csv", index=False)
    command = ["tally", str(tmp_path / "in.csv"), "-o", str(tmp_path / "out.parquet")]
    assert run([*command, "--lower-is-positive"]) == 2
    assert run(command) == 0
    assert "“2” is used as the positive class, because “predicted”" in capsys.readouterr().err


def test_with_a_score_for_each_class_a_likely_class_is_positive():
    truth = spelt(Y, "REAL", "FAKE")
    found = load({"Actual Label": truth, "Real Probability": 1 - P, "Fake Probability": P})
    assert (scores(found), codes(found)) == ({"Fake Probability": P.tolist()}, ["positive_from_meaning"])
    assert refusal({"Actual Label": truth, "Probability": P}).code == "which_positive"


@pytest.mark.parametrize(("other", "wanted"), [("owns_home", "bad_flag"), ("default", "default")])
def test_a_column_called_bad_only_settles_a_tie(write, other, wanted):
    truth = flags()
    frame = pd.DataFrame({other: flags(), "bad_flag": truth, "score": model_of(truth)})
    assert analysed(write(frame.to_csv(index=False))).choices.roles.labels == (wanted,)
