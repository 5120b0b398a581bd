"""Where having a label depends on the score, it is noticed and can be corrected."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import evalgui
from evalgui.core.labelling import Labelling, Rows
from evalgui.report.json_report import json_report
from tests.running import analysed

# Cecil et al. 1996: SPECT against angiography, which most patients did not have.
CECIL = "y_true,y_pred,n\n1,1,195\n0,1,232\n,1,996\n1,0,5\n0,0,39\n,0,1221\n"
CHANCES = {
    "a review queue and an audit": lambda p: np.where(p > 0.7, 1, 0.08),
    "rising with the score": lambda p: 0.05 + 0.9 * p,
    "the unsure ones": lambda p: np.where(abs(p - 0.5) < 0.1, 0.9, 0.15),
}


def partly_labelled(chance, size=20_000, seed=0):
    """Synthetic true classes, scores, and labels of which each is known with its score's `chance`."""
    random = np.random.default_rng(seed)
    scores = random.beta(1.2, 2.5, size)
    actual = random.random(size) < scores
    return actual, scores, np.where(random.random(size) < chance(scores), actual, np.nan)


def notices(report):
    return {notice["code"]: notice["message"] for notice in report["notices"]}


def test_cecils_counts_give_the_published_figures(write):
    as_read = json_report(analysed(write(CECIL), count="n"))
    assert as_read["models"]["y_pred"]["metrics"]["recall"] == 0.975
    assert "30.0% of the rows have one where “y_pred” predicts “1”" in notices(as_read)["partly_labelled"]
    report = json_report(analysed(write(CECIL), count="n", correct_verification=True))
    result = report["models"]["y_pred"]
    assert result["metrics"]["recall"] == pytest.approx(0.818862899447791)
    assert result["metrics"]["specificity"] == pytest.approx(0.5918753606320112)
    # Begg and Greenes's own variance gives 0.69 to 0.90. Taken as 794 patients, it would be 0.79 to 0.84.
    assert result["intervals"]["recall"] == pytest.approx([0.69, 0.90], abs=0.04)
    assert "partly_labelled" not in notices(report)


@pytest.mark.parametrize("chance", CHANCES.values(), ids=CHANCES)
def test_the_correction_recovers_the_figures_of_all_rows(chance):
    actual, scores, labels = partly_labelled(chance)
    recall = (scores[actual] >= 0.45).mean()
    as_read, corrected = (evalgui.evaluate(labels, scores, correct_verification=on) for on in (False, True))
    assert "partly_labelled" in notices(as_read.report())
    assert abs(as_read.at(0.45).recall - recall) > 0.1
    assert corrected.at(0.45).recall == pytest.approx(recall, abs=0.03)
    assert corrected.roc_auc == pytest.approx(roc_auc_score(actual, scores), abs=0.02)


def test_the_corrected_interval_covers_the_true_recall():
    actual, scores, _labels = partly_labelled(np.ones_like, 400_000)
    recall, covered = (scores[actual] >= 0.5).mean(), 0
    for seed in range(60):
        _actual, scores, labels = partly_labelled(CHANCES["a review queue and an audit"], 3000, seed)
        report = evalgui.evaluate(labels, scores, correct_verification=True).report()
        low, high = report["models"]["score"]["intervals"]["recall"]
        covered += low <= recall <= high
    assert covered >= 54


@pytest.mark.parametrize(
    ("size", "missing"), [(60, 0.5), (500, 0.01), (500, 0.9), (20_000, 0.0002), (20_000, 0.3)]
)
@pytest.mark.parametrize("digits", [0, 1, 9])
def test_labels_that_are_missing_at_random_make_one_range(size, missing, digits):
    random, alarms = np.random.default_rng(size), 0
    for _try in range(100):
        scores, cut = random.random(size).round(digits), round(missing * size)
        alarms += len(Labelling(Rows(scores[cut:]), Rows(scores[:cut])).ranges) > 1
    assert alarms <= 1


def test_a_sure_but_slight_difference_is_no_notice():
    _actual, scores, labels = partly_labelled(lambda p: np.where(p > 0.4, 0.99, 0.95), 50_000)
    assert "partly_labelled" not in notices(evalgui.evaluate(labels, scores).report())


@pytest.mark.parametrize(
    ("chance", "words"),
    [
        (lambda p: p >= 0.6, "“score” is under 0.6"),
        (lambda p: p < 0.8, "“score” is 0.8"),
        (lambda p: 0.5 * (abs(p - 0.4) > 0.1), "“score” is from 0.3"),
    ],
)
def test_a_range_with_no_labels_is_named_and_nothing_is_corrected(chance, words):
    _actual, scores, labels = partly_labelled(chance)
    as_read, asked = (
        evalgui.evaluate(labels, scores, correct_verification=on).report() for on in (False, True)
    )
    assert words in notices(asked)["partly_labelled"]
    assert "recall cannot be known" in notices(as_read)["partly_labelled"]
    assert asked["models"] == as_read["models"]


def test_models_share_the_weights_of_the_one_that_decided_the_labels():
    actual, scores, labels = partly_labelled(CHANCES["a review queue and an audit"], 100_000)
    rival = scores + np.random.default_rng(1).normal(0, 0.3, len(scores))
    result = evalgui.evaluate(labels, {"rival": rival, "live": scores}, correct_verification=True)
    assert "“live”" in notices(result.report())["verification_corrected"]
    assert result["rival"].roc_auc == pytest.approx(roc_auc_score(actual, rival), abs=0.025)


def test_each_set_is_corrected_as_a_file_of_its_own(tmp_path):
    parts = {}
    for seed, (name, chance) in enumerate(CHANCES.items()):
        _actual, scores, labels = partly_labelled(chance, 2000, seed)
        parts[name] = pd.DataFrame({"label": labels, "score": scores, "part": name, "w": 1 + scores.round(1)})
    pd.concat(parts.values()).to_csv(tmp_path / "all.csv", index=False)
    for name, rows in parts.items():
        rows.to_csv(tmp_path / "one.csv", index=False)
        in_set = analysed(
            tmp_path / "all.csv", weight="w", correct_verification=True, sets="part", choose_on=name
        )
        alone = analysed(tmp_path / "one.csv", weight="w", correct_verification=True)
        assert in_set.predictions.weights == pytest.approx(alone.predictions.weights)
        assert alone.outcome.counts.total == pytest.approx(rows["w"].sum())


def test_rows_that_the_score_left_unlabelled_are_only_their_own_part_of_a_day(write):
    report = json_report(analysed(write(CECIL), count="n", volume=2688))
    assert report["models"]["y_pred"]["unlabelled"]["per_day"]["flagged"] == pytest.approx(996)
