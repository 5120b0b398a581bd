"""The comparison of models in JSON and in text."""

import json

import pytest

import evalgui
from evalgui.report.json_report import as_text, json_report
from evalgui.report.writers.text_report import text_report
from tests.models_example import BOTH, MODELS
from tests.running import analysed


def report(path, **options):
    return json.loads(as_text(json_report(analysed(path, **options))), parse_constant=pytest.fail)


def test_pairs_come_in_column_order_with_every_test(write):
    found = report(write(MODELS), score=["old", "new", "falling"], bootstrap=100)
    pairs = found["comparisons"]
    assert [(pair["a"], pair["b"]) for pair in pairs] == [
        ("old", "new"),
        ("old", "falling"),
        ("new", "falling"),
    ]
    assert [pair["difference"] for pair in pairs] == pytest.approx([-4 / 24, 14 / 24, 18 / 24])
    assert pairs[2]["p_holm"] == pytest.approx(3 * pairs[2]["p"])
    precision, mcnemar = pairs[0]["average_precision"], pairs[0]["mcnemar"]
    assert precision["interval"][0] < precision["difference"] < precision["interval"][1]
    assert (mcnemar["only_a_right"], mcnemar["only_b_right"], mcnemar["p"]) == (2, 4, pytest.approx(44 / 64))
    assert (mcnemar["positives"]["difference"], mcnemar["negatives"]["only_b_right"]) == (-0.25, 2)
    assert found["verdict"]["code"] == "too_close"  # ten rows cannot show that “falling” is reversed
    assert "few_to_compare" in {notice["code"] for notice in found["notices"]}


def test_the_prevalence_moves_ap_alone(write):
    plain, rare = (report(write(MODELS), **BOTH, prevalence=share) for share in (None, 0.01))
    old, new = (model["average_precision"] for model in rare["models"].values())
    precision = rare["comparisons"][0].pop("average_precision")
    assert precision["difference"] == pytest.approx(old - new)
    assert (precision["p"], precision["reason"]["code"]) == (None, "needs_bootstrap")
    assert plain["comparisons"][0].pop("average_precision") != precision
    assert rare["comparisons"] == plain["comparisons"]


def test_one_model_and_a_tally_have_no_pairs(write, tmp_path):
    assert report(write(MODELS), score="old")["comparisons"] == []
    found = report(evalgui.tally(write(MODELS), tmp_path / "tally.parquet", label="label", **BOTH))
    assert (found["comparisons"], found["verdict"]["code"]) == ([], "not_tested")
    assert "tally_no_pairs" in {notice["code"] for notice in found["notices"]}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "McNemar's exact test"),
        ({"weight": "falling"}, "with sampling weights"),
        ({"cluster": "id", "bootstrap": 100}, "Whole clusters are resampled."),
        ({"prevalence": 0.1}, "not rescaled to the prevalence"),
        ({"maximize": "f1"}, "so McNemar's test does not apply"),
    ],
)
def test_the_text_gives_the_verdict_and_the_method(write, options, words):
    text = " ".join(text_report(analysed(write(MODELS), **BOTH, **options)).split())
    assert "Too close to tell" in text and words in text
