"""The table of classes and its averages, against scikit-learn."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from evalgui.analysis.analysing import analyse
from evalgui.analysis.overview import Overview
from evalgui.views.class_tables import class_table
from evalgui.views.curve_plots import class_plot
from evalgui.views.notices import all_notices
from tests.examples import ANIMALS, POSTS
from tests.running import analysed, cells

NAMES = ["ant", "bee", "cat", "dog"]


def sample(multilabel):
    """Truth as (rows, classes) flags, scores with many ties, and weights."""
    random = np.random.default_rng(3)
    truth = np.eye(4, dtype=int)[random.choice(4, 300, p=[0.5, 0.3, 0.15, 0.05])]
    if multilabel:
        truth |= random.random((300, 4)) < 0.2
    scores = random.integers(1, 6, (300, 4)) + 3 * truth
    return (
        truth,
        scores / (8 if multilabel else scores.sum(axis=1, keepdims=True)),
        random.uniform(0.5, 3, 300),
    )


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("multilabel", [False, True])
def test_the_averages_and_overall_figures(write, multilabel, is_weighted):
    truth, scores, weights = sample(multilabel)
    labels = (
        dict(zip(NAMES, truth.T, strict=True)) if multilabel else {"label": np.array(NAMES)[truth.argmax(1)]}
    )
    columns = {f"{name}_score": column for name, column in zip(NAMES, scores.T, strict=True)}
    path = write(pd.DataFrame({**labels, **columns, "w": weights}).to_csv(index=False))
    overview = Overview(analysed(path, weight="w" if is_weighted else None))
    weighing = {"sample_weight": weights if is_weighted else None}
    pair = (truth, scores >= 0.5) if multilabel else (truth.argmax(1), scores.argmax(1))
    for kind, found in overview.averages.items():
        expected = (
            *metrics.precision_recall_fscore_support(*pair, average=kind, **weighing)[:3],
            metrics.roc_auc_score(truth, scores, average=kind, **weighing),
            metrics.average_precision_score(truth, scores, average=kind, **weighing),
        )
        assert list(found.values()) == pytest.approx(expected), kind
    peers = {"mcc": metrics.matthews_corrcoef, "kappa": metrics.cohen_kappa_score}
    peers = {
        "accuracy": metrics.accuracy_score,
        **({"hamming_loss": metrics.hamming_loss} if multilabel else peers),
    }
    overall = overview.overall()
    for key, peer in peers.items():
        assert overall[key] == pytest.approx(peer(*pair, **weighing)), key
    if not (multilabel or is_weighted):
        assert overall["roc_auc_hand_till"] == pytest.approx(
            metrics.roc_auc_score(pair[0], scores, multi_class="ovo")
        )


def test_an_undefined_class_is_left_out_of_the_average_and_named(write):
    overview = Overview(analysed(write(ANIMALS.replace("0.05,0.05,0.9", "0.05,0.9,0.05"))))
    assert math.isnan(overview.values["precision"][2])
    assert overview.averages["macro"]["precision"] == pytest.approx((2 / 3 + 2 / 4) / 2)
    assert "“fox” for Precision" in str(overview.left_out())
    entry = class_table(overview).rows[2][2]
    assert (entry.text, entry.tip) == ("—", "Nothing is flagged.")


def test_one_class_at_a_threshold_is_another_rule_than_the_highest_score(write):
    analysis = analysed(write(ANIMALS))
    overview, cat = Overview(analysis), analyse(replace(analysis.choices, target="cat"), analysis)
    assert "highest score wins" in str(overview.rule)
    assert (cells(overview.counts_of(0)), cells(cat.outcome.counts)) == ((2, 1, 1, 3), (2, 0, 1, 4))


def test_the_averages_follow_one_labels_threshold(write):
    analysis = analysed(write(POSTS))
    spam = analyse(replace(analysis.choices, target="spam"), analysis)
    before = Overview(spam)
    after = Overview(spam.with_thresholds(spam.choices.with_threshold(0.3)), before)
    assert after.changed == [0]
    assert [one.averages["micro"]["recall"] for one in (before, after)] == [3 / 5, 4 / 5]


def test_a_goal_for_each_label_warns_of_too_few_positives(write):
    analysis = analysed(write(POSTS), maximize="f1")
    assert [analysis.nearest_outcome(name).threshold for name in ("spam", "rude")] == [0.3, 0.4]
    (warning,) = (str(one.message) for one in all_notices(analysis) if one.message.code == "few_positives")
    assert "“spam” (3)" in warning and "“rude” (2)" in warning


def test_hard_predictions_have_counts_and_a_reason_for_no_areas(write):
    overview = Overview(analysed(write("label,predicted\na,a\nb,b\nc,a\nc,c\n")))
    assert overview.overall()["accuracy"] == 0.75
    assert math.isnan(overview.averages["macro"]["roc_auc"])
    assert "predicted classes" in str(overview.why_undefined(0, "roc_auc"))


@pytest.mark.parametrize(("kind", "area"), [("roc", "roc_auc"), ("pr", "average_precision")])
def test_each_averaged_curve_has_the_area_that_its_legend_and_the_table_give(write, kind, area):
    overview = Overview(analysed(write(ANIMALS)))
    lines = {series.name: series for series in class_plot(overview, kind, ()).series}
    for average in ("micro", "macro"):
        value = overview.averages[average][area]
        line = lines[f"{average} {value:.4f}"]
        assert np.diff(line.x) @ (line.y[1:] + line.y[:-1]) / 2 == pytest.approx(value)
