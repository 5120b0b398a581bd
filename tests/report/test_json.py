import json

import pytest

from evalgui.report.json_report import as_text, json_report, thresholds_report
from tests.examples import ANIMALS, PAYMENTS, POSTS
from tests.running import analysed

INFINITE = "label,score\n1,inf\n0,inf\n1,3\n0,1\n0,-inf\n"


@pytest.fixture
def report(write):
    def strictly(text=PAYMENTS, **options):
        return json.loads(as_text(json_report(analysed(write(text), **options))), parse_constant=pytest.fail)

    return strictly


def test_the_keys_that_scripts_rely_on(report):
    found = report(PAYMENTS + "k,,0.5,1,\n")
    expected = {
        "schema": 1,
        "task": "binary",
        "label": "label",
        "positive": "yes",
        "rows": 10,
        "rows_skipped": 1,
    }
    assert found.items() >= (expected | {"positives": 4, "negatives": 6}).items()
    assert "rows_skipped" in [notice["code"] for notice in found["notices"]]
    model = found["models"]["score"]
    assert (model["roc_auc"], model["threshold"], model["metrics"]["f1"]) == (20 / 24, 0.5, 2 / 3)
    assert json.dumps(model["counts"]) == '{"tp": 3, "fp": 2, "fn": 1, "tn": 4}'


def test_undefined_is_null_and_never_zero(report):
    model = report("label,score\n0,0.1\n0,0.2\n")["models"]["score"]
    assert [model["roc_auc"], model["average_precision"]] == [None, None]
    assert [model["metrics"][key] for key in ("precision", "recall", "mcc", "specificity")] == [
        None,
        None,
        None,
        1,
    ]


@pytest.mark.parametrize(
    ("options", "threshold", "flagged"),
    [
        ({"threshold": "inf"}, "inf", 2),
        ({"maximize": "flagged"}, "-inf", 5),
        ({"minimize": "flagged"}, "none", 0),
    ],
)
def test_a_threshold_that_is_no_number_is_text_that_can_be_typed_back(report, options, threshold, flagged):
    model = report(INFINITE, **options)["models"]["score"]
    assert (model["threshold"], model["metrics"]["flagged"]) == (threshold, flagged)
    assert report(INFINITE, threshold=threshold)["models"]["score"]["counts"] == model["counts"]


def test_a_goal_out_of_reach_has_areas_and_no_threshold(report):
    found = report(require=["recall>=1", "precision>=1"])
    model = found["models"]["score"]
    assert [model[key] for key in ("threshold", "counts", "metrics", "roc_auc")] == [
        None,
        None,
        None,
        20 / 24,
    ]
    assert "goal_unreachable" in [notice["code"] for notice in found["notices"]]


def test_class_totals_come_after_weights_and_before_the_prevalence(report):
    found = report(weight="amount", prevalence=0.5)
    counts = found["models"]["score"]["counts"]
    assert (found["rows"], found["positives"], found["negatives"]) == (10, 534, 224)
    assert [counts["tp"] + counts["fn"], counts["fp"] + counts["tn"]] == pytest.approx([379, 379])


def test_costs_daily_figures_and_the_review_band(report):
    model = report(threshold=0.8, review_threshold=0.3, cost="fn=amount", volume=1000)["models"]["score"]
    assert (model["metrics"]["cost"], model["cost"]["saving_against_none"]) == (504, 30)
    assert (model["metrics"]["flagged_per_day"], model["per_day"]["fn"]) == (200, 200)
    assert model["review"]["bands"]["review"] == {
        "share": 0.5,
        "positives": 2,
        "negatives": 3,
        "per_day": 500,
    }


def test_hard_predictions_are_a_model_without_threshold_or_areas(report):
    model = report("label,guess\n1,1\n1,0\n0,0\n", label="label", predicted="guess")["models"]["guess"]
    assert [model[key] for key in ("threshold", "roc_auc", "average_precision")] == [None] * 3
    assert model["counts"] == {"tp": 1, "fp": 0, "fn": 1, "tn": 1}


def test_multiclass_counts_follow_the_highest_score_and_a_threshold_adds_one_vs_rest(report):
    plain, cat = report(ANIMALS), report(ANIMALS, threshold=0.3)["per_class"]["cat"]
    assert plain["confusion"] == {"cat": {"cat": 2, "dog": 1}, "dog": {"dog": 2}, "fox": {"cat": 1, "fox": 1}}
    assert "one_vs_rest" not in plain["per_class"]["cat"]
    assert (cat["threshold"], cat["counts"]["tp"], cat["one_vs_rest"]["counts"]["tp"]) == (None, 2, 3)


def test_each_label_has_its_own_threshold(report, write):
    options = {"threshold": {"rude": 0.4}}
    found = report(POSTS, **options)
    assert {name: entry["threshold"] for name, entry in found["per_class"].items()} == {
        "spam": 0.5,
        "rude": 0.4,
    }
    assert (found["overall"]["accuracy"], found["overall"]["hamming_loss"]) == (4 / 6, 2 / 12)
    assert thresholds_report(analysed(write(POSTS), **options))["thresholds"] == {"spam": 0.5, "rude": 0.4}
