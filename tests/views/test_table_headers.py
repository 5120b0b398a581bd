"""In every table, a name stands over or beside its own quantity's value, in that quantity's format."""

from collections import Counter

import numpy as np
import pytest
from sklearn import metrics

from evalgui.analysis.number_text import value_text
from evalgui.analysis.overview import Overview
from evalgui.analysis.quantities import QUANTITIES
from evalgui.report.readable import results
from evalgui.views.class_tables import class_table
from evalgui.views.comparison.model_tables import model_table
from evalgui.views.grid import Grid
from evalgui.views.segments.segment_views import segments_view
from evalgui.views.sets.sets_view import sets_view
from evalgui.views.threshold_tables import pin_table, threshold_table
from evalgui.views.uncertainty.interval_tables import area_estimates, metric_estimates, window_table
from tests.report.test_segments_report import payments
from tests.running import analysed

OPTIONS = {"label": "label", "threshold": 0.4, "volume": 700, "cost": "fp=2,fn=7.5"}
# Written out, so that two names that change places in the table of quantities are noticed too.
NAMES = {
    "prevalence": ["Prevalence"],
    "roc_auc": ["ROC AUC", "AUC"],
    "average_precision": ["Average precision", "AP"],
    "precision": ["Precision (PPV)", "Precision", "PPV"],
    "recall": ["Recall (sensitivity, TPR)", "Recall", "Sensitivity"],
    "specificity": ["Specificity"],
    "npv": ["NPV"],
    "fpr": ["False positive rate"],
    "fnr": ["False negative rate"],
    "accuracy": ["Accuracy"],
    "balanced_accuracy": ["Balanced accuracy"],
    "f1": ["F1"],
    "f_beta": ["F-beta", "F-beta (β = 2)"],
    "mcc": ["MCC"],
    "kappa": ["Cohen's kappa"],
    "youden": ["Youden's J"],
    "lr_positive": ["Likelihood ratio +"],
    "lr_negative": ["Likelihood ratio −"],
    "diagnostic_odds_ratio": ["Diagnostic odds ratio", "DOR"],
    "corner_distance": ["Distance to corner"],
    "flagged": ["Rows flagged", "Flags"],
    "flagged_share": ["Share flagged"],
    "flagged_per_day": ["Flags a day"],
    "caught_per_day": ["Catches a day"],
    "missed_per_day": ["Misses a day"],
    "cost": ["Total cost"],
    "cost_per_case": ["Cost per case"],
    "cost_per_day": ["Cost a day"],
    "saving_against_all": ["Saving vs flagging all"],
    "saving_against_none": ["Saving vs flagging none"],
    "brier": ["Brier score"],
    "log_loss": ["Log loss"],
    "macro_precision": ["Macro precision"],
    "macro_recall": ["Macro recall"],
    "macro_f1": ["Macro F1"],
    "macro_roc_auc": ["Macro AUC"],
    "macro_average_precision": ["Macro AP"],
    "micro_f1": ["Micro F1"],
    "exact_match": ["Exact match"],
    "hamming_loss": ["Hamming loss"],
}
KEYS = {name: key for key, names in NAMES.items() for name in names}


def truths(actual, scores):
    """The figures of one target, from scikit-learn and from their definitions."""
    flags, size = scores >= 0.4, len(actual)
    tn, fp, fn, tp = metrics.confusion_matrix(actual, flags).ravel().tolist()
    recall, fpr, cost = tp / (tp + fn), fp / (fp + tn), 2 * fp + 7.5 * fn
    return {
        "prevalence": (tp + fn) / size,
        "roc_auc": metrics.roc_auc_score(actual, scores),
        "average_precision": metrics.average_precision_score(actual, scores),
        "precision": tp / (tp + fp),
        "recall": recall,
        "specificity": 1 - fpr,
        "npv": tn / (tn + fn),
        "fpr": fpr,
        "fnr": 1 - recall,
        "accuracy": (tp + tn) / size,
        "balanced_accuracy": metrics.balanced_accuracy_score(actual, flags),
        "f1": metrics.f1_score(actual, flags),
        "f_beta": metrics.fbeta_score(actual, flags, beta=2),
        "mcc": metrics.matthews_corrcoef(actual, flags),
        "kappa": metrics.cohen_kappa_score(actual, flags),
        "youden": recall - fpr,
        "lr_positive": recall / fpr,
        "lr_negative": (1 - recall) / (1 - fpr),
        "diagnostic_odds_ratio": tp * tn / (fp * fn),
        "corner_distance": np.hypot(1 - recall, fpr),
        "flagged": tp + fp,
        "flagged_share": (tp + fp) / size,
        "flagged_per_day": 700 * (tp + fp) / size,
        "caught_per_day": 700 * tp / size,
        "missed_per_day": 700 * fn / size,
        "cost": cost,
        "cost_per_case": cost / size,
        "cost_per_day": 700 * cost / size,
        "saving_against_all": 2 * (fp + tn) - cost,
        "saving_against_none": 7.5 * (tp + fn) - cost,
        "brier": metrics.brier_score_loss(actual, scores),
        "log_loss": metrics.log_loss(actual, scores),
    }


def check(names, entries, expected):
    """Checks each entry that stands under or beside a quantity's name, and gives the keys of those."""
    checked = []
    for name, entry in zip(names, entries, strict=True):
        if key := KEYS.get(name.removesuffix(" (95% CI)")):
            assert entry.text.partition(" (")[0] == value_text(key, expected[key]), name
            checked.append(key)
    return checked


def across(grid, first, expected):
    (row,) = (row for row in grid.rows if row[0].text == first)
    return check(grid.headers, row, expected)


def down(grid, column, expected):
    return check([row[0].text for row in grid.rows], [row[column] for row in grid.rows], expected)


def grids_of(analysis, title):
    sections = (section for section in results(analysis).sections if section.title.startswith(title))
    return [part for section in sections for part in section.parts if isinstance(part, Grid)]


def frame_of(size, seed):
    frame = payments(size, seed).dropna()
    frame["score"] = frame.score.clip(0.01, 0.99)
    frame["other"] = (1 / (1 + np.exp(-frame.other))).round(2).clip(0.01, 0.99)
    return frame


@pytest.fixture
def files(tmp_path):
    frames = frame_of(1501, 0), frame_of(703, 1)
    for frame, name in zip(frames, ("first.csv", "second.csv"), strict=True):
        frame.to_csv(tmp_path / name, index=False)
    return frames


@pytest.fixture
def analysis(files, tmp_path):
    second = str(tmp_path / "second.csv")
    return analysed(tmp_path / "first.csv", **OPTIONS, score=["score", "other"], by="shop", try_on=second)


def test_every_name_here_is_that_of_a_quantity():
    assert set(NAMES) <= set(QUANTITIES)


def test_the_tables_of_one_model(analysis, files):
    expected, outcome = truths(files[0].label, files[0].score), analysis.outcome
    _matrix, figures, costs = grids_of(analysis, "Results for score")
    losses = grids_of(analysis, "Calibration of score")[0]
    checked = {key for grid in (figures, costs, losses) for key in down(grid, 1, expected)}
    assert checked == set(expected) - {"prevalence"}
    estimates = [*area_estimates(outcome.target, None), *metric_estimates(analysis, outcome)]
    assert len(down(window_table(estimates, 0.95, {}), 2, expected)) == 23
    assert len(across(pin_table(analysis), "now", expected)) == 7
    assert len(across(threshold_table(analysis, analysis.choices.metrics)[1], "0.4", expected)) == 21


@pytest.mark.parametrize("model", ["score", "other"])
def test_the_tables_of_models(analysis, files, model):
    expected = truths(files[0].label, files[0][model])
    assert len(across(model_table(analysis), model, expected)) == 9
    assert len(across(grids_of(analysis, "Calibration of each model")[0], model, expected)) == 2


def test_the_tables_of_segments_and_of_a_second_file(analysis, files):
    north = files[0][files[0].shop == "north"]
    expected = truths(north.label, north.score)
    expected["flagged_per_day"] *= len(north) / len(files[0])  # it has only its part of a day's cases
    exported = across(segments_view(analysis, "score").exported(), "north", expected)
    of_figures = [grid for grid in grids_of(analysis, "score by shop") if grid.headers[0] == "shop"]
    printed = [key for grid in of_figures for key in across(grid, "north", expected)]
    assert (len(exported), Counter(printed)) == (10, Counter(exported))
    for column, frame in zip((1, 3), files, strict=True):
        grid = sets_view(analysis, "score").grid
        assert len(down(grid, column, truths(frame.label, frame.score))) >= 11


def test_the_tables_of_labels(files, tmp_path):
    frame = files[0].assign(big=(files[0].other + files[0].w / 8 > 0.9).astype(int))
    frame = frame.rename(columns={"label": "bad", "score": "bad_score", "other": "big_score"})
    frame.to_csv(tmp_path / "labels.csv", index=False)
    labels, scores = ["bad", "big"], ["bad_score", "big_score"]
    analysis = analysed(tmp_path / "labels.csv", label=labels, score=scores, threshold=0.4, by="shop")

    def of_all(rows):
        each = [truths(rows[label], rows[f"{label}_score"]) for label in labels]
        found = {f"macro_{key}": np.mean([one[key] for one in each]) for key in each[0]}
        actual, flags = rows[labels], rows[scores] >= 0.4
        found["micro_f1"] = metrics.f1_score(actual, flags, average="micro")
        found["exact_match"] = metrics.accuracy_score(actual, flags)
        return found | {"hamming_loss": metrics.hamming_loss(actual, flags)}

    grid, expected = class_table(Overview(analysis)), of_all(frame)
    assert len(across(grid, "big", truths(frame.big, frame.big_score))) == 5
    assert (
        len(across(grid, "Macro average", {key.removeprefix("macro_"): expected[key] for key in expected}))
        == 5
    )
    assert down(grids_of(analysis, "Labels")[1], 1, expected) == ["exact_match", "hamming_loss"]
    by_shop = segments_view(analysis, None).exported()
    assert len(across(by_shop, "north", of_all(frame[frame.shop == "north"]))) == 7
