"""Every dialect is run on its own engine, and must give the decisions that the window saves."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from evalgui.report.exports.rule_code import rule_code
from evalgui.report.formats import save_report
from tests.report import engines
from tests.running import analysed

ODD_CLASSES = ["it's", 'a "b"', "c\\", "d\\n`%", "猫", "x\ny"]


def binary(scores, name="score", **others):
    return {"label": [(row + 1) % 2 for row in range(len(scores))], name: scores, **others}


def classes(names, size=30):
    """Synthetic scores of one place, so that there are ties. One row lacks a score."""
    scores = np.random.default_rng(0).integers(0, 11, (len(names), size)) / 10
    columns = {
        f"p_{name}": [*own[:-1].tolist(), None if at == 1 else 1.0]
        for at, (name, own) in enumerate(zip(names, scores, strict=True))
    }
    return {"label": [names[row % len(names)] for row in range(size)], **columns}


def confidences(yes, no):
    said = [yes, no, no, no, yes, None]
    return {"label": [yes, no, yes, no, yes, no], "said": said, "score": [0.9, 0.9, 0.6, 0.95, 0.55, 0.7]}


CONFIDENCE = {"score": ["score"], "predicted": "said", "score_is": "confidence", "threshold": "0.1"}
BAND = {"threshold": "0.7", "review_threshold": "0.3"}
SCORES = [0.9, 0.7, 0.69, None, 0.3, 0.0, 0.29]
MODELS = binary(SCORES, "a", b=[0.1, None, 0.8, 0.9, 0.2, 0.7, 0.7])
ODD_NAME = ' it\'s "p" `q` \\ ; --'
LOGITS = {
    "label": list("abca"),
    "p_a": [2.5, -1.0, 0.0, None],
    "p_b": [1.0, 3.0, 0.0, 1.0],
    "p_c": [-4.0, 3.0, 7.5, 0.0],
}
TWO_LOGITS = {
    "label": [1, 1, 0, 0, 0, 1],
    "logit_0": [-2.0, 1.1, 0.4, 3.0, 250.0, None],
    "logit_1": [40.0, 2.3, 0.4, 2.9, -250.0, 1.0],
}
MARKERS = {
    "label": [1, 1, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0],
    "a": [2.5, -1.0, 0.0, 0.3, 1.2, -0.7, None, 0.4, 1.9, -2.0, 0.8, 0.1, 9000.0, -9000.0],
    "b": ["12", "<0.6", "3.5", "40", "<0.6", "7", "2", "NA", "1.5", "20", "2.2", "0.9", "5", "5"],
    "c": ["high", "low", "low", "mid", "high", "mid", "low", "low", "mid", "low", None, "high", "low", "low"],
    "p": [0.9, 0.2, 0.3, 0.6, 0.7, 0.1, 0.5, 0.4, 0.8, 0.35, 0.55, 0.45, 0.5, 0.5],
}
COMBINING = {"combine": True, "maximize": "f1", "review_require": "recall>=1"}
SITES = ["it's", " IT'S", "猫", "Éa", None, "other", "猫"]
BY_SITE = {"threshold": "0.7", "threshold_by": "site", "segment_threshold": ["it's=0.8", "猫=0.1"]}
BY_CODE = BY_SITE | {"segment_threshold": ["1=none", "2=0.3"]}
CASES = {
    "by site": (binary(SCORES, site=SITES), BY_SITE),
    "by accent": (binary(SCORES, site=[*SITES[::-1][1:], "Éa"]), BY_SITE | {"segment_threshold": ["éa=0.2"]}),
    "by code": (binary(SCORES, site=[1, 3, 2, 1, 2, 2, None]), BY_CODE),
    "by switch": (
        binary(SCORES, site=[True, False] * 3 + [True]),
        BY_SITE | {"segment_threshold": ["true=0.3"]},
    ),
    "grades by site": (
        binary(["high", "mid", "mid", "low"], site=list("aabb")),
        {
            "order": "score=low,mid,high",
            "threshold": "high",
            "threshold_by": "site",
            "segment_threshold": "b=mid",
        },
    ),
    "combined": (MARKERS, {"score": ["a", "b"], "log": "b", **COMBINING}),
    "combined grades": (
        MARKERS,
        {"score": ["a", "c"], "order": "c=low,mid,high", "own_rows": True, **COMBINING},
    ),
    "recalibrated": (MARKERS, {"score": ["p"], "log_odds": "p", **COMBINING}),
    "band": (binary(SCORES), BAND),
    "lower": (binary(SCORES), {"threshold": "0.3", "review_threshold": "0.7", "lower_is_positive": True}),
    "negative": (binary([-1e-7, -2.5, 3e-9, -1e-6]), {"threshold": "-1e-7"}),
    "nothing": (binary(SCORES), {"threshold": "none"}),
    "everything": (binary(SCORES), {"threshold": "-inf"}),
    "whole": (binary([700, 699, 701, None]), {"threshold": "700"}),
    "float32": (binary(pa.array([0.7, 0.9, 0.1, 0.8], pa.float32())), {"threshold": "0.7"}),
    "words": (binary(["0.9", "NA", "", "-", "0.1", "nan", " 0.7"]), BAND),
    "percent": (binary(["70%", "69.9%", "", "30 %", "-", "7%"]), BAND),
    "commas": (binary(["0,7", "0,69", "n/a", "0,05"]), BAND),
    "infinite": (binary(["inf", "0.5", "-inf", "0.9", "NA"]), BAND),
    "only infinite": (binary(["inf", "0.5", "-inf", "0.9"]), {"threshold": "inf"}),
    "names": (binary(SCORES, ODD_NAME), {"score": [ODD_NAME.strip()], **BAND}),
    "grades": (
        binary(["low", "High", "medium", None, "high"]),
        {"order": ["score=low,medium,high"], "threshold": "high", "review_threshold": "medium"},
    ),
    "limits": (
        binary(["<0.6", "0.6", "100", ">100", "7", None]),
        {"threshold": ">100", "review_threshold": "0.6"},
    ),
    "low limits": (binary(["<0.6", "0.6", "100", ">100"]), {"threshold": "<0.6", "lower_is_positive": True}),
    "codes": (
        binary(["0.1", "9999", "n.d.", "0.9", "-1", "<0.05"]),
        {"missing": ["9999", "-1", "N.D."], **BAND},
    ),
    "models": (MODELS, {"score": ["a", "b"], **BAND}),
    "own rows": (MODELS, {"score": ["a", "b"], "own_rows": True, **BAND}),
    "true or false": (confidences(True, False), CONFIDENCE),
    "one or zero": (confidences(1.0, 0.0), CONFIDENCE),
    "odd predictions": (confidences("c\\", "it's  ${java.home}"), {"positive": "c\\", **CONFIDENCE}),
    "classes": (classes(["cat", "dog", "fox"]), {"min_confidence": "0.7", "threshold": ["dog=0.4"]}),
    "distances": (classes(["cat", "dog", "fox"]), {"min_confidence": "0.2", "lower_is_positive": True}),
    "logits": (LOGITS, {"score_is": "logits"}),
    "softmax": (LOGITS, {"score_is": "logits", "min_confidence": "0.6", "threshold": ["b=0.1"]}),
    "lowest softmax": (LOGITS, {"score_is": "logits", "min_confidence": "0.001", "lower_is_positive": True}),
    "two logits": (TWO_LOGITS, {"maximize": "f1", "review_threshold": "0.5"}),
    "odd classes": (classes(ODD_CLASSES), {}),
    "many classes": (classes([f"c{number}" for number in range(14)]), {"min_confidence": "1"}),
}


def job(folder, columns, options):
    """The table, its rule and the decisions that are saved for it."""
    table, path = pa.table(columns), folder / "scores.parquet"
    pq.write_table(table, path)
    analysis = analysed(path, label=["label"], **options)
    save_report(analysis, folder / "decided.parquet")
    rule = rule_code(analysis)
    return table, rule, pq.read_table(folder / "decided.parquet", columns=rule.columns).to_pydict()


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    found = {name: job(tmp_path_factory.mktemp("case"), *case) for name, case in CASES.items()}
    for name in ("band", "true or false", "classes"):  # as a tool imports a CSV file, with no types
        table, rule, decided = found[name]
        found[f"{name} as text"] = (
            table.cast(pa.schema(dict.fromkeys(table.column_names, pa.string()))),
            rule,
            decided,
        )
    return found


def check(engine, jobs):
    results = list(engine([(table, rule) for table, rule, _decided in jobs.values()]))
    for (name, (_table, _rule, decided)), result in zip(jobs.items(), results, strict=True):
        assert result == decided, name


def test_the_cases_are_decided_as_written_here(jobs):
    def letters(name, column="decision"):
        return "".join((word or "-")[0] for word in jobs[name][2][column])

    assert [letters(name) for name in ("band", "lower", "grades")] == ["ffr-rpp", "prr-fff", "pfr-f"]
    assert [letters(name) for name in ("limits", "codes", "true or false")] == ["prrfr-", "p--f-p", "fffpf-"]
    assert [letters(name, "decision_a") for name in ("models", "own rows")] == ["f-r-rpp", "ffr-rpp"]
    assert [letters("two logits"), letters("softmax", "decision_b")] == ["ffrpp-", "ffp-"]
    assert [letters(name) for name in ("by site", "by code", "grades by site")] == [
        "fpf-ppf",
        "pff-fpp",
        "fpfp",
    ]
    assert jobs["softmax"][2]["decision"] == ["a", "abstain", "c", None]
    assert set(jobs["odd classes"][2]["decision"]) == {*ODD_CLASSES, None}


@pytest.mark.parametrize("name", ["pandas", "duckdb", "sqlite", "postgresql", "mysql", "libreoffice"])
def test_the_engine_decides_as_the_window(jobs, name):
    check(getattr(engines, f"in_{name}"), jobs)


def test_spark_decides_as_the_window(jobs, spark):
    check(partial(engines.in_spark, session=spark), jobs)


def test_the_standard_form_runs_on_sqlite_too(jobs):
    few_classes = {name: one for name, one in jobs.items() if name != "many classes"}
    check(partial(engines.in_sqlite, dialect="standard"), few_classes)


def test_a_rule_on_logits_decides_the_float32_rows_that_they_came_from(tmp_path):
    for seed in range(12):
        logits = np.random.default_rng(seed).normal(20, 2, (2, 60)).astype(np.float32)
        written = {f"logit_{at}": [float(str(one)) for one in row] for at, row in enumerate(logits)}
        labels = (logits[1] - logits[0] + np.resize([1, -1], 60) > 0).astype(int)
        table, rule, decided = job(
            tmp_path, {"label": labels, **written}, {"maximize": "f1", "score_is": "logits"}
        )
        source = table.cast(pa.schema(dict.fromkeys(table.column_names, pa.float32())))
        assert "EXP" in rule.sql
        check(engines.in_sqlite, {seed: (source, rule, decided)})


def test_sqlite_takes_more_classes_than_a_function_has_arguments(tmp_path):
    check(engines.in_sqlite, {"all": job(tmp_path, classes([f"c{n}" for n in range(150)], 300), {})})
