"""--models-in gives what the same file gives with a column for each model."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from evalgui.analysis.analysing import analyse
from evalgui.cli import run
from evalgui.messages import InputError
from evalgui.report.json_report import json_report
from evalgui.views.notices import data_notices
from evalgui.views.rows.row_facts import position_of, row_facts
from evalgui.views.rows.selections import CellRows
from tests.running import analysed
from tests.stacked_examples import cases, in_folds, repeated, two_models, two_tasks


@pytest.fixture
def saved(tmp_path):
    def save(rows, name="stacked.csv"):
        rows.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


def with_gaps():
    rows = two_models().drop(index=[3, 4, 130]).reset_index(drop=True)
    rows.loc[10, "score"] = np.nan
    rows.loc[rows.patient_id == "p50", "label"] = np.nan
    return rows.assign(site=np.where(rows.patient_id.str.len() == 3, "a", "b"))


@pytest.mark.parametrize("options", [{}, {"own_rows": True}, {"where": "site=a"}, {"by": "site"}])
def test_it_equals_the_wide_file(saved, options):
    rows = with_gaps()
    wide = rows.pivot(index=["patient_id", "label", "site"], columns="model")
    wide = saved(wide["score"].reset_index(), "wide.csv")
    found = json_report(analysed(saved(rows), models_in="model", **options))
    wanted = json_report(analysed(wide, label="label", score=["forest", "net"], **options))
    for key in ("rows", "rows_skipped", "positives"):
        assert found[key] == wanted[key]
    for name, model in wanted["models"].items():
        assert found["models"][name]["counts"] == model["counts"]
        assert found["models"][name]["unlabelled"] == model["unlabelled"]
    assert found["comparisons"][0]["p"] == pytest.approx(wanted["comparisons"][0]["p"])
    assert {one["code"] for one in found["notices"]} == {one["code"] for one in wanted["notices"]}


@pytest.mark.parametrize("options", [{}, {"own_rows": True}, {"where": "site=a"}])
def test_a_list_has_the_rows_of_the_model_in_view(saved, options):
    rows = with_gaps()
    analysis = analysed(saved(rows), models_in="model", **options)
    analysis = analysis.with_thresholds(replace(analysis.choices, target="net"))
    selection = CellRows("fp")
    numbers = selection.table_rows(analysis, selection.rows(analysis))
    listed = rows.iloc[numbers]
    assert len(listed) == analysis.outcome.counts.fp > 0
    assert ((listed.model == "net") & (listed.label == 0) & (listed.score >= 0.5)).all()
    facts = row_facts(analysis, position_of(analysis.rows_in_view, int(numbers[0])))
    assert float(facts["Score"]) == listed.score.iloc[0]


def test_each_exported_row_has_its_own_model_s_decision(saved, tmp_path):
    given = two_models().drop(index=5)
    given["label"] = given.label.where(given.patient_id != "p9")
    path, out = saved(given), tmp_path / "out.csv"
    flags = ["--models-in=model", "--threshold=forest=0.7", "--threshold=net=0.4", "--decide-unlabelled"]
    assert run(["report", str(path), *flags, "-o", str(out)]) == 0
    rows = pd.read_csv(out)
    wanted = np.where(rows.score >= rows.model.map({"forest": 0.7, "net": 0.4}), "flag", "pass")
    wanted[rows.patient_id == "p5"] = ""
    assert rows.decision.fillna("").tolist() == wanted.tolist()


def test_repeats_are_part_of_the_key_even_where_the_models_have_other_folds(saved):
    first = repeated()
    second = first.assign(fold="Fold9" + first.fold.str[5:], score=first.score / 2)[::-1]
    analysis = analysed(
        saved(pd.concat([first.assign(model="a"), second.assign(model="b")])), models_in="model"
    )
    scores = analysis.predictions.scores
    assert len(scores["a"]) == 360
    assert scores["a"] / 2 == pytest.approx(scores["b"])


def test_the_labels_can_be_in_a_second_file(saved):
    rows = two_models()
    truth = saved(cases()[["patient_id", "label"]], "truth.csv")
    found = analysed(saved(rows.drop(columns="label"), "scores.csv"), models_in="model", truth=truth)
    assert found.targets["net"].areas == analysed(saved(rows), models_in="model").targets["net"].areas


def test_without_an_id_rows_are_paired_by_order_and_it_is_said(saved):
    rows = cases().drop(columns="patient_id")
    stacked = pd.concat([rows.assign(model="a"), rows.assign(model="b", score=rows.score / 2)])
    analysis = analysed(saved(stacked), models_in="model")
    assert analysis.predictions.scores["b"] == pytest.approx(rows.score / 2)
    assert [notice.message.code for notice in data_notices(analysis)] == ["paired_by_order"]


def test_reversing_one_model_leaves_the_others(saved):
    rows = two_models()
    rows.loc[rows.model == "net", "score"] *= -1
    analysis = analysed(saved(rows), models_in="model", lower_is_positive=True)
    (notice,) = (one for one in data_notices(analysis) if one.message.code == "worse_than_chance")
    assert analyse(notice.repair(analysis.choices), analysis).choices.lower_is_positive == {"net"}


NO_ID = two_models().drop(columns="patient_id")
REFUSED = [
    (two_tasks().rename(columns={"task": "model"}), {}, "“label” differs between line"),
    (two_models().assign(w=range(1, 241)), {"weight": "w"}, "“w” differs between line"),
    (pd.concat([two_models(), two_models()[:1]]), {}, "“forest” has more than one row for “patient_id” “p0”"),
    (two_models().assign(row=[*range(120)] * 2), {}, "pair the models' rows in different ways"),
    (two_models().assign(key=range(240)), {"on": "key"}, "No two models"),
    (two_models().replace({"p7": None}), {}, "“patient_id” has no value in line 9"),
    (two_models().drop(columns="label"), {}, "without labels"),
    (NO_ID, {}, "Cannot tell which rows"),
    (NO_ID.sort_values(["model", "label"]), {}, "Cannot tell which rows"),
    (two_models().assign(other=0.5), {"score": ["score", "other"]}, "one model.s scores"),
    (in_folds(two_models()), {"by": "fold", "segment": "Fold1"}, "“fold” differs between line"),
]


@pytest.mark.parametrize(("rows", "options", "words"), REFUSED)
def test_rows_that_cannot_be_paired_are_refused(saved, rows, options, words):
    with pytest.raises(InputError, match=words):
        analysed(saved(rows), models_in="model", **{"score": "score"} | options)
