"""A filter gives the same results as a file that was cut down beforehand. All data here is synthetic."""

import operator
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import evalgui
from evalgui.analysis.analysing import analyse
from evalgui.cli import run
from evalgui.messages import InputError
from evalgui.predictions.conditions import parse_condition
from evalgui.progress import unwatched
from evalgui.report.exports.decided_rows import save_decided_rows
from evalgui.report.json_report import json_report
from evalgui.tables import limits
from evalgui.tables.formats.delimited import DelimitedTable
from tests.running import analysed

SIZE = 240
COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def study():
    random = np.random.default_rng(5)
    kind = random.choice(["cat", "dog", "owl"], SIZE)
    sick = random.random(SIZE) < 0.4
    rows = pd.DataFrame(
        {
            "id": [f"r{row}" for row in range(SIZE)],
            "person": random.integers(0, 90, SIZE),
            "label": np.where(random.random(SIZE) < 0.05, None, np.where(sick, "yes", "no")),
            "score": np.where(
                random.random(SIZE) < 0.05, np.nan, (0.3 * sick + 0.7 * random.random(SIZE)).round(2)
            ),
            "rival": random.random(SIZE).round(3),
            "kind": kind,
            "site": random.choice(np.array(["north", "south", "东", None]), SIZE),
            "age": np.where(random.random(SIZE) < 0.1, np.nan, random.integers(18, 90, SIZE)),
            "amount": random.integers(1, 50, SIZE),
            "seen": pd.Timestamp("2025-01-01") + pd.to_timedelta(random.integers(0, 120 * 24, SIZE), "h"),
            "spam": random.integers(0, 2, SIZE),
            "rude": random.integers(0, 2, SIZE),
        }
    )
    for name in ("cat", "dog", "owl"):
        rows[f"p_{name}"] = (0.3 * (kind == name) + 0.7 * random.random(SIZE)).round(3)
    return rows.assign(spam_score=rows.p_cat, rude_score=rows.p_dog)


ROWS = study()
BINARY = {"label": "label", "positive": "yes", "score": "score"}
READINGS = {
    "a goal": BINARY | {"maximize": "f1", "require": "precision>=0.5", "bootstrap": 100},
    "two models": BINARY | {"score": ["score", "rival"], "weight": "amount"},
    "first rows": BINARY | {"first_of": "person", "cost": "fp=1,fn=amount", "minimize": "cost"},
    "clusters": BINARY | {"cluster": "person", "by": "site"},
    "bins": BINARY | {"by": "age"},
    "periods": BINARY | {"by": "seen"},
    "own rows": BINARY | {"score": ["score", "rival"], "own_rows": True},
    "sets": BINARY | {"sets": "spam", "choose_on": "1", "maximize": "f1", "by": "site"},
    "folds": BINARY | {"folds": "rude"},
    "partly labelled": BINARY | {"correct_verification": True},
    "multiclass": {"task": "multiclass", "label": "kind", "score": ["p_cat", "p_dog", "p_owl"]},
    "multilabel": {"label": ["spam", "rude"], "score": ["spam_score", "rude_score"]},
}


def random_condition(random):
    """A condition as it is typed, and the rows that pandas says meet it."""
    column = random.choice(["site", "kind", "age", "rival", "seen"])
    cells = ROWS[column]
    if column in ("site", "kind"):
        values = random.choice(sorted(set(cells.fillna(""))), 2)
        is_kept, among = random.random() < 0.5, cells.fillna("").isin(values)
        return f"{column}{'=' if is_kept else '!='}{'|'.join(values).upper()}", among == is_kept
    if column == "seen":
        cells = cells.dt.strftime("%Y-%m-%d")
    sign, bound = random.choice(list(COMPARE)), random.choice(cells.dropna())
    return f"{column}{sign}{bound}", COMPARE[sign](cells, bound)


def random_filter(random):
    while True:
        where, marks = zip(*(random_condition(random) for _ in range(random.integers(1, 4))), strict=True)
        if (kept := np.logical_and.reduce(marks)).sum() >= 25:
            return where, kept


def written(rows, path):
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".csv":
        rows.to_csv(path, index=False)
    else:
        rows.to_parquet(path, index=False)
    return path


def results(analysis):
    """The JSON report without what names the filter, or a place in the file."""
    report = json_report(analysis)
    report["notices"] = [notice["code"] for notice in report["notices"]]
    return {key: value for key, value in report.items() if key not in ("rows_filtered", "where")}


def file_rows(predictions):
    return predictions.table_rows(np.arange(predictions.size))


@pytest.mark.parametrize("reading", READINGS)
@pytest.mark.parametrize("seed", range(8))
def test_any_filter_equals_a_file_that_was_cut_down(tmp_path, monkeypatch, reading, seed):
    where, kept = random_filter(np.random.default_rng([seed, len(reading)]))
    name = "rows.csv" if seed % 2 else "rows.parquet"
    if seed % 4 < 2:
        monkeypatch.setattr(limits, "MANY_ROWS", 0)
    filtered = analysed(written(ROWS, tmp_path / name), where=where, **READINGS[reading])
    cut = analysed(written(ROWS[kept], tmp_path / "cut" / name), **READINGS[reading])
    assert results(filtered) == results(cut)
    assert json_report(filtered)["rows_filtered"] == SIZE - kept.sum()
    numbers = np.flatnonzero(kept)
    assert (file_rows(filtered.predictions) == numbers[file_rows(cut.predictions)]).all()
    assert (filtered.predictions.skipped == numbers[cut.predictions.skipped]).all()
    if cut.predictions.unlabelled:
        assert (filtered.predictions.unlabelled.rows == numbers[cut.predictions.unlabelled.rows]).all()


@pytest.fixture
def path(tmp_path):
    return written(ROWS, tmp_path / "rows.csv")


def test_a_filter_can_use_joined_columns_and_comes_before_the_join(tmp_path):
    stacked = pd.concat([ROWS.assign(run="a"), ROWS.assign(run="b", score=ROWS.rival)])
    scores = written(stacked[["id", "run", "score", "age"]], tmp_path / "scores.csv")
    labels = written(ROWS[["id", "label", "site"]][::-1], tmp_path / "labels.csv")
    where = ["site=north|south", "RUN=b", "age>=40"]
    filtered = analysed(scores, truth=labels, on="id", where=where, by="site", **BINARY)
    cut = stacked.query("site in ('north', 'south') and run == 'b' and age >= 40")
    expected = analysed(
        written(cut[["id", "label", "score", "site"]], tmp_path / "cut.csv"), by="site", **BINARY
    )
    found, wanted = results(filtered), results(expected)
    assert [found[key] for key in ("rows", "models", "segments")] == [
        wanted[key] for key in ("rows", "models", "segments")
    ]
    assert "unmatched_labels" not in found["notices"]
    shown = filtered.predictions.table.take(file_rows(filtered.predictions))
    assert set(shown["site"].to_pylist()) == {"north", "south"}
    assert json_report(filtered)["where"] == ["site=north|south", "run=b", "age>=40"]


@pytest.mark.parametrize(
    ("options", "where", "has"),
    [
        (BINARY, "label=no", (False, True)),
        (BINARY, "label=yes", (True, False)),
        ({"score": "score"}, "label=no", (False, True)),
        ({"label": "kind", "positive": "cat", "score": "rival"}, "kind!=cat", (False, True)),
        ({"label": "kind", "positive": ["cat", "dog"], "score": "rival"}, "kind!=owl", (True, False)),
        (
            {"label": "kind", "positive": "cat", "negative": "dog", "score": "rival"},
            "kind!=dog",
            (True, False),
        ),
    ],
)
def test_a_filter_may_leave_one_side(path, options, where, has):
    report = json_report(analysed(path, where=where, **options))
    assert report["label"] == options.get("label", "label")
    assert (report["positives"] > 0, report["negatives"] > 0) == has


def test_a_question_about_classes_lists_those_of_the_whole_file(path):
    with pytest.raises(InputError, match="“dog”") as refusal:
        analysed(path, where="kind=cat", label="kind", score="rival")
    assert refusal.value.code == "which_positive"


def test_high_scores_alone_are_not_taken_for_confidences(path):
    report = results(analysed(path, where="score>=0.5", **BINARY))
    assert report["rows"] == ((ROWS.score >= 0.5) & ROWS.label.notna()).sum()
    assert "may_be_confidence" not in report["notices"]


@pytest.mark.parametrize("many_rows", [0, limits.MANY_ROWS])
def test_a_faulty_cell_matters_only_in_a_row_that_is_kept(tmp_path, monkeypatch, many_rows):
    monkeypatch.setattr(limits, "MANY_ROWS", many_rows)
    rows = ROWS.astype({"score": object})
    rows.loc[100, "score"] = "error"
    path = written(rows, tmp_path / "rows.csv")
    assert analysed(path, where="id!=r100", **BINARY).predictions.filtered.removed == 1
    with pytest.raises(InputError, match="line 102"):
        analysed(path, where="id!=r3|r4", **BINARY)


@pytest.mark.parametrize(
    ("where", "code"),
    [
        ("site", "bad_condition"),
        ("town=a", "unknown_column"),
        ("site=nroth", "unknown_value"),
        ("site!=nroth", "unknown_value"),
        (["age>50", "age<40"], "no_rows_left"),
    ],
)
def test_a_bad_filter_is_one_sentence(path, where, code):
    with pytest.raises(InputError) as refusal:
        analysed(path, where=where, **BINARY)
    assert (refusal.value.code, refusal.value.option) == (code, "--where")


def test_python_takes_a_filter():
    kept = (ROWS.site == "north") & (ROWS.score >= 0.2)
    expected = evalgui.evaluate(ROWS.label[kept], ROWS.score[kept])
    for where in (kept, ["by=north", "score>=0.2"]):
        result = evalgui.evaluate(ROWS.label, ROWS.score, by=ROWS.site, where=where)
        assert (result.roc_auc, result.report()["rows_filtered"]) == (expected.roc_auc, SIZE - kept.sum())


def test_another_filter_keeps_what_was_set_by_hand(path):
    first = analysed(path, threshold="0.4", prevalence="0.1", **BINARY)
    choices = first.choices.with_pin("mine", 0.6)
    roles = replace(choices.roles, where=(parse_condition("site=north"),))
    second = analyse(choices.with_roles(roles), first)
    assert second.predictions.size < first.predictions.size
    assert replace(second.choices, roles=choices.roles) == choices


def test_a_long_file_is_not_read_again_for_another_filter(path, monkeypatch):
    monkeypatch.setattr(limits, "MANY_ROWS", 0)
    path = written(ROWS.drop(columns="id"), path)
    first = analysed(path, where="site=north", **BINARY)
    monkeypatch.setattr(DelimitedTable, "_parts", None)
    second = analyse(first.choices.with_filter([parse_condition("site=south")]), first)
    assert second.predictions.filtered.removed == (ROWS.site != "south").sum()


def test_a_merged_value_may_be_filtered_out(path):
    report = results(analysed(path, where="site!=north", by="site", merge="mainland=north|south", **BINARY))
    assert list(report["segments"]) == ["mainland", "东", "(missing)"]
    assert report["segments"]["mainland"]["rows"] == len(
        ROWS.query("site == 'south'").dropna(subset=["label", "score"])
    )


def test_a_second_file_obeys_the_filter_as_far_as_it_can(path):
    other = ROWS[ROWS.site != "south"].drop(columns="kind")
    second = written(other, path.with_name("second.csv"))
    where = ["site!=south", "age>=40", "kind=cat|dog"]
    report = json_report(analysed(path, where=where, try_on=second, **BINARY))
    assert report["second_file"]["rows"] == len(other.query("age >= 40").dropna(subset=["label", "score"]))
    (said,) = (one["message"] for one in report["notices"] if one["code"] == "trial_not_filtered")
    assert "kind = cat, dog" in said
    assert "age" not in said


@pytest.mark.parametrize("ending", ["txt", "html", "sql", "py"])
def test_what_is_saved_names_the_filter(path, ending):
    target = path.with_name(f"saved.{ending}")
    assert (
        run(["report", str(path), "--score=score", "--label=label", "--where=site=north", "-o", str(target)])
        == 0
    )
    assert "rows where site = north" in target.read_text(encoding="utf-8")


def test_the_decided_rows_are_those_that_meet_the_filter(path):
    target = path.with_name("decided.csv")
    save_decided_rows(analysed(path, where="site=north", threshold="0.5", **BINARY), target, unwatched)
    saved, kept = pd.read_csv(target), ROWS.query("site == 'north'")
    assert saved.id.tolist() == kept.id.tolist()
    assert set(saved["filter"]) == {"site=north"}
    decided = saved.dropna(subset="decision")
    assert ((decided.decision == "flag") == (decided.score >= 0.5)).all()
