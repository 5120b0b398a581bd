"""Labels and scores that are matched row by row. All data here is synthetic."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from evalgui.analysis.analysing import analyse
from evalgui.analysis.options import Options
from evalgui.analysis.parsing import parse_file
from evalgui.cli import run
from evalgui.messages import InputError
from tests.predictions.reading_helpers import codes, repaired

RANDOM = np.random.default_rng(5)
TRUTH = RANDOM.integers(0, 2, 60)
SCORES = 1 / (1 + np.exp(-RANDOM.normal(2 * TRUTH - 1)))
AUC = pytest.approx(roc_auc_score(TRUTH, SCORES))


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, values):
    if name.endswith(".npy"):
        np.save(name, values)
    elif name.endswith(".txt"):
        np.savetxt(name, values, "%s")
    else:
        pd.DataFrame(values).to_csv(name, index=False)
    return name


def matched(scores, **options):
    return analyse(Options(match_by_position=True, **options).choices(parse_file(scores)))


def areas(analysis):
    return [target.areas.roc_auc for target in analysis.targets.values()]


@pytest.mark.parametrize("ending", [".npy", ".txt"])
@pytest.mark.parametrize(
    "scores",
    [SCORES, np.c_[1 - SCORES, SCORES], np.c_[0.2 - 4 * SCORES, 4 * SCORES - 0.1]],
    ids=["one score", "both classes", "logits"],
)
def test_two_classes(ending, scores):
    assert areas(matched(saved(f"p{ending}", scores), truth=saved(f"y{ending}", TRUTH))) == [AUC]


def test_two_nameless_models_are_not_taken_for_two_classes():
    with pytest.raises(InputError, match="More than one column could be the score"):
        matched(saved("p.npy", np.c_[SCORES, SCORES**2]), truth=saved("y.npy", TRUTH))


@pytest.mark.parametrize("first_class", [0, 1])
@pytest.mark.parametrize("one_hot", [False, True])
def test_a_matrix_scores_the_classes_in_turn(first_class, one_hot):
    truth = np.arange(60) % 3
    scores = np.random.default_rng(1).random((60, 3)) + 0.4 * np.eye(3)[truth]
    scores /= scores.sum(axis=1, keepdims=True)
    labels = np.eye(3, dtype=int)[truth] if one_hot else truth + first_class
    analysis = matched(saved("p.npy", scores), truth=saved("y.npy", labels))
    assert analysis.predictions.task == "multiclass"
    assert areas(analysis) == pytest.approx([roc_auc_score(truth == k, scores[:, k]) for k in range(3)])


@pytest.mark.parametrize("named", [False, True])
def test_several_labels(named):
    random = np.random.default_rng(2)
    truth = random.integers(0, 2, (60, 3))
    scores = (random.random((60, 3)) + 0.4 * truth) / 1.4
    if named:
        files = [
            saved(f, dict(zip("abc", v.T, strict=True))) for f, v in (("p.csv", scores), ("y.csv", truth))
        ]
    else:
        files = [saved("p.npy", scores), saved("y.npy", truth)]
    analysis = matched(files[0], truth=files[1])
    assert analysis.predictions.task == "multilabel" and not codes(analysis.predictions)
    assert areas(analysis) == pytest.approx(roc_auc_score(truth, scores, average=None))


def test_logits_of_many_classes():
    random, truth = np.random.default_rng(4), np.arange(60) % 4
    logits = random.normal(size=(60, 4)) + np.eye(4)[truth] + 3 * random.normal(size=(60, 1))
    shares = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    analysis = matched(saved("p.npy", logits), truth=saved("y.npy", truth))
    assert areas(analysis) == pytest.approx([roc_auc_score(truth == k, shares[:, k]) for k in range(4)])


def test_a_nameless_matrix_of_predictions_beside_named_labels():
    truth, guesses = np.random.default_rng(6).integers(0, 2, (2, 60, 3))
    analysis = matched(saved("p.npy", guesses), truth=saved("y.csv", dict(zip("abc", truth.T, strict=True))))
    assert list(analysis.targets) == list("abc")
    assert areas(analysis) == pytest.approx(roc_auc_score(truth, guesses, average=None))


def test_the_labels_may_be_the_main_file():
    assert areas(matched(saved("y.npy", TRUTH), join=saved("p.npy", SCORES))) == [AUC]


@pytest.mark.parametrize("scores", [SCORES, np.c_[1 - SCORES, SCORES]], ids=["one score", "both classes"])
def test_the_numbered_header_of_pandas_is_no_row(scores):
    analysis = matched(saved("p.csv", scores), truth=saved("y.csv", TRUTH))
    assert areas(analysis) == [AUC] and analysis.predictions.rows_used == 60


def test_row_numbers_are_not_joined_with_an_index():
    pd.Series(SCORES, name="score").to_csv("p.csv")
    pd.Series(TRUTH, np.random.default_rng(7).permutation(200)[:60], name="label").to_csv("y.csv")
    with pytest.raises(InputError, match="match them by position"):
        analyse(Options(truth="y.csv").choices(parse_file("p.csv")))
    analysis = matched("p.csv", truth="y.csv")
    assert areas(analysis) == [AUC] and not codes(analysis.predictions)


def test_predictions_beside_columns_that_both_files_repeat():
    cases = {"Headline": list("aabbbccc"), "Body ID": [1, 2, 1, 2, 3, 3, 1, 2]}
    truth = saved("y.csv", cases | {"Stance": ["for", "for", "off", "off", "on", "on", "on", "for"]})
    guesses = saved("p.csv", cases | {"Stance": ["for", "off", "for", "off", "on", "on", "on", "for"]})
    predictions = matched(guesses, truth=truth).predictions
    assert (predictions.actual == predictions.predicted).sum() == 6 and "order_differs" not in codes(
        predictions
    )
    with pytest.raises(InputError, match="match them by position"):
        analyse(Options(truth=truth).choices(parse_file(guesses)))


@pytest.mark.parametrize("first", [SCORES, np.c_[1 - SCORES, SCORES]], ids=["one score", "both classes"])
@pytest.mark.parametrize("has_both", [False, True])
def test_a_further_model(first, has_both):
    rival = np.roll(SCORES, 1)
    other = saved("b.npy", np.c_[1 - rival, rival] if has_both else rival)
    analysis = matched(saved("a.npy", first), truth=saved("y.npy", TRUTH), join=other)
    assert areas(analysis) == [AUC, pytest.approx(roc_auc_score(TRUTH, rival))]


def test_a_filter_keeps_each_rows_position():
    scores = saved("p.csv", {"score": SCORES, "age": np.arange(60) + 20})
    analysis = matched(scores, truth=saved("y.txt", TRUTH), where="age>=45")
    assert areas(analysis) == [pytest.approx(roc_auc_score(TRUTH[25:], SCORES[25:]))]


@pytest.mark.parametrize("scores", ["p.npy", "p.txt", "p.csv"])
def test_it_is_never_done_unasked(scores, capsys):
    saved(scores, {"id": np.arange(60), "score": SCORES} if scores == "p.csv" else SCORES)
    assert run(["report", scores, "--truth", saved("y.txt", TRUTH)]) == 2
    assert "--match-by-position" in capsys.readouterr().err
    assert run(["report", scores, "--truth", saved("y.txt", TRUTH[1:])]) == 2
    assert "--match-by-position" not in capsys.readouterr().err


def test_what_cannot_be_matched_is_refused():
    with pytest.raises(InputError, match=r"p\.npy has 60 rows and y\.npy has 59"):
        matched(saved("p.npy", SCORES), truth=saved("y.npy", TRUTH[1:]))
    for options in ({}, {"truth": "y.npy", "on": "id"}):
        with pytest.raises(InputError, match="Only a file of labels or scores"):
            matched("p.npy", **options)


@pytest.mark.parametrize("column", ["id", "text"])
def test_a_shared_column_that_contradicts_the_order_offers_the_join(column):
    keys = np.array([f"case {row}" for row in range(60)])
    scores = saved("p.csv", {column: keys, "score": SCORES})
    truth = saved("y.csv", {column: keys[::-1], "label": TRUTH[::-1]})
    predictions = matched(scores, truth=truth).predictions
    assert "line 2 has “case 0” in p.csv and “case 59” in y.csv" in str(predictions.findings[0].message)
    assert repaired(predictions, "order_differs").actual.tolist() == (TRUTH == 1).tolist()
    assert not codes(matched(scores, truth=saved("y.csv", {column: keys, "label": TRUTH})).predictions)


def test_other_data_is_not_matched_with_the_same_labels(capsys):
    files = [saved("p.csv", {"score": SCORES}), "--truth", saved("y.csv", {"label": TRUTH})]
    later = saved("later.csv", {"score": SCORES[::-1]})
    analysis = matched("p.csv", truth="y.csv", try_on=later)
    assert not analysis.sets.second_file().basis.predictions.has_labels
    assert run(["report", *files, "--match-by-position", "-o", "a.evalgui"]) == 0
    assert run(["report", "a.evalgui", "--data", later]) == 2
    assert "--match-by-position" in capsys.readouterr().err
    assert run(["report", "a.evalgui", "--data", later, "--match-by-position"]) == 0


def test_a_second_file_of_logits_is_on_the_first_ones_scale():
    first, later = (np.c_[1 - 4 * scores, 4 * scores - 3] for scores in (SCORES, SCORES**2))
    analysis = matched(saved("p.npy", first), truth=saved("y.npy", TRUTH), try_on=saved("q.npy", later))
    scores = analysis.sets.second_file().basis.predictions.unlabelled.scores
    assert list(scores) == list(analysis.targets) == ["column 2"]
    assert scores["column 2"] == pytest.approx(1 / (1 + np.exp(later[:, 0] - later[:, 1])))


def test_an_id_is_the_same_with_a_zero_fraction_but_not_with_leading_zeros():
    scores = saved(
        "p.csv", {"id": ["109.0", "110.00", "007", "1.5", "12"], "score": [0.9, 0.1, 0.5, 0.6, 0.2]}
    )
    truth = saved("y.csv", {"id": ["110", "109", "7", "1.5", "12.0"], "label": [0, 1, 1, 1, 0]})
    predictions = analyse(Options(truth=truth).choices(parse_file(scores))).predictions
    assert predictions.rows.tolist() == [0, 1, 3, 4]
    assert predictions.actual.tolist() == [True, False, True, False]
