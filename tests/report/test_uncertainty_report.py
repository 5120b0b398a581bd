"""Intervals and guarantees as a report gives them, for each way in which rows can be drawn."""

import json

import numpy as np
import pytest

import evalgui
from evalgui.analysis.analysing import analyse
from evalgui.analysis.choice_parts.uncertainty_settings import parse_confidence, parse_partial
from evalgui.analysis.options import Options
from evalgui.analysis.overview import Overview
from evalgui.core.uncertainty.partial import PartialRange
from evalgui.messages import InputError
from evalgui.report.json_report import json_report
from evalgui.tables.table import FileSource

RANDOM = np.random.default_rng(0)
ACTUAL = RANDOM.random(400) < 0.3
SCORES = (RANDOM.normal(size=400) + 1.5 * ACTUAL).round(1)
COUNTS, WEIGHTS = RANDOM.integers(1, 5, 400), RANDOM.lognormal(0, 0.7, 400)
SCREENING = {"maximize": "specificity", "require": "recall>=0.8", "guarantee": True}


def model(actual=ACTUAL, scores=SCORES, **options):
    if "maximize" not in options:
        options["threshold"] = 0.8
    return evalgui.evaluate(actual, scores, **options).report()["models"]["score"]


def of_file(path, **options):
    return json_report(analyse(Options(**options).choices(FileSource(path))).compute())


def widths(found):
    return {key: high - low for key, (low, high) in found["intervals"].items()}


def assert_same(first, second, tolerance=1e-9):
    assert first["intervals"].keys() == second["intervals"].keys()
    for key, limits in first["intervals"].items():
        assert second["intervals"][key] == pytest.approx(limits, abs=tolerance), key


def test_partial_areas_equal_the_published_ones(shared_data):
    checked = 0
    for path in shared_data.glob("*.expected.json"):
        expected = json.loads(path.read_text("utf-8"))
        for name, values in expected.get("models", {}).items():
            if known := values.get("partial_auc_fpr_0_to_0.1"):
                roles = {"label": expected["label"], "positive": str(expected["positive"]), "score": name}
                data = path.with_name(path.name.replace("expected.json", "csv"))
                found = of_file(data, **roles, partial_auc="specificity=0.9:1")["models"][name]["partial_auc"]
                assert (found["raw"], found["standardised"]) == pytest.approx(
                    (known["raw"], known["mcclish"])
                )
                checked += 1
    assert checked >= 10


def test_a_count_is_that_many_rows():
    repeated = ACTUAL.repeat(COUNTS), SCORES.repeat(COUNTS)
    assert_same(model(count=COUNTS, bootstrap=200), model(*repeated, bootstrap=200))


def test_a_weight_is_never_more_rows():
    plain = model(bootstrap=200)
    assert_same(plain, model(weight=np.full(400, 1000.0), bootstrap=200))
    assert_same(model(weight=WEIGHTS), model(weight=WEIGHTS / 1e6))
    assert widths(model(weight=WEIGHTS))["roc_auc"] > 1.1 * widths(plain)["roc_auc"]


def test_copies_of_a_row_add_nothing_once_they_are_a_cluster():
    copies = ACTUAL.repeat(9), SCORES.repeat(9)
    own, naive = widths(model(bootstrap=1000)), widths(model(*copies, bootstrap=1000))
    clustered = widths(model(*copies, cluster=np.arange(400).repeat(9), bootstrap=1000))
    for key, width in own.items():
        assert clustered[key] == pytest.approx(width, rel=0.12), key
        assert naive[key] < width / 2


def test_a_prevalence_leaves_the_evidence_as_it_is():
    own, rescaled = model()["intervals"], model(prevalence=0.9)["intervals"]
    for key in ("recall", "specificity", "roc_auc", "lr_negative"):
        assert rescaled[key] == pytest.approx(own[key])
    assert rescaled["precision"][0] > own["precision"][1]


def test_a_segments_share_of_a_stated_prevalence_is_not_taken_as_known():
    segment = {"by": np.arange(400) % 2, "segment": "0"}
    rescaled = widths(model(**segment, prevalence=float(ACTUAL.mean())))
    assert rescaled["precision"] == pytest.approx(widths(model(**segment))["precision"], rel=0.03)


@pytest.mark.parametrize("weighted", [False, True])
def test_a_tally_has_the_intervals_of_its_rows(weighted, write, tmp_path):
    lines = (f"{int(y)},{score},{w}" for y, score, w in zip(ACTUAL, SCORES, WEIGHTS, strict=True))
    path = write("\n".join(["label,score,extra", *lines]))
    roles = {"label": "label", "score": "score", "weight": "extra" if weighted else None}
    tally = evalgui.tally(path, tmp_path / "tally.parquet", **roles)
    asked = {"threshold": 0.8, "bootstrap": 500, "partial_auc": "recall=0.8:1"}
    rows, counted = of_file(path, **roles, **asked), of_file(tally, **asked)
    assert_same(rows["models"]["score"], counted["models"]["score"], 1e-7)


def test_a_perfect_separation_keeps_an_open_interval_and_says_why():
    report = evalgui.evaluate(ACTUAL, ACTUAL + SCORES / 100, threshold=0.5, bootstrap=200).report()
    found = report["models"]["score"]
    assert "few_errors" in [notice["code"] for notice in report["notices"]]
    for key, limits in found["intervals"].items():
        assert key in found["interval_notes"] or key in ("flagged_share", "approval_rate")
        assert limits is None or limits[0] < limits[1]


def test_the_bootstrap_runs_only_when_asked_for():
    assert not {"average_precision", "f1", "mcc"} & set(model()["intervals"])
    assert "optimism" not in model(maximize="f1")
    assert {"average_precision", "f1", "mcc", "cost"} <= set(model(bootstrap=100, cost="fp=1")["intervals"])
    found = model(maximize="f1", bootstrap=200)["optimism"]
    assert found["expected"]["f1"] < found["seen"]["f1"]


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"weight": WEIGHTS}, "weighted rows"),
        ({"cluster": np.arange(400) // 2}, "independent rows"),
        ({"require": "f1>=0.3"}, "no valid way"),
        ({"require": "recall>=0.99"}, "299 positives"),
        ({"require": "recall>=1"}, "No number of rows"),
    ],
)
def test_where_there_is_no_guarantee_there_is_a_reason(options, says):
    found = model(**SCREENING | options)
    assert (found["threshold"], found["guarantee"]["holds"]) == (None, False)
    assert says in found["guarantee"]["message"]


def test_a_guarantee_states_its_method_and_assumption():
    found = model(**SCREENING)
    assert (found["guarantee"]["holds"], found["guarantee"]["method"]) == (True, "order_statistic")
    assert "independent rows" in found["guarantee"]["message"]
    assert found["threshold"] < model(**SCREENING | {"guarantee": False})["threshold"]
    assert (
        model(maximize="recall", require="precision>=0.5", guarantee=True)["guarantee"]["method"]
        == "learn_then_test"
    )


def test_averages_vary_as_they_do_over_drawn_rows():
    random = np.random.default_rng(1)
    actual, scores = random.choice(3, 600, p=[0.5, 0.3, 0.2]), random.normal(size=(3, 600))
    scores[actual, np.arange(600)] += 1.5

    def evaluated(rows, **options):
        return evalgui.evaluate(actual[rows], {f"p_{k}": scores[k, rows] for k in range(3)}, **options)

    found = evaluated(slice(None), bootstrap=1000).report()
    drawn = [Overview(evaluated(random.integers(0, 600, 600))._analysis).averages for _ in range(60)]
    for kind, average in found["averages"].items():
        for key, width in widths(average).items():
            assert width == pytest.approx(3.92 * np.std([one[kind][key] for one in drawn]), rel=0.3)
    for entry in found["per_class"].values():
        assert entry["intervals"]["recall"][0] < entry["metrics"]["recall"] < entry["intervals"]["recall"][1]


def test_settings_are_read_as_people_type_them():
    assert {parse_confidence(text) for text in ("0.9", "90%", "90", "９０％")} == {0.9}
    for text in ("sensitivity=0.8:1", "Recall = 80% : 100%", "recall=80:100"):
        assert parse_partial(text) == PartialRange("recall", 0.8, 1.0)
    for text in ("recall=1:0.8", "precision=0.8:1", "recall=0.8", "recall=80:120", "recall=0.9:100"):
        with pytest.raises(InputError):
            parse_partial(text)
