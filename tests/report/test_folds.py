"""The folds' figures against scikit-learn, and their interval against LeDell's formula written out."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import recall_score, roc_auc_score

import evalgui
from evalgui.analysis.segments.folds import by_folds
from evalgui.analysis.segments.results import partition_of
from evalgui.cli import run
from evalgui.report.json_report import json_report
from tests.running import analysed
from tests.stacked_examples import cases, in_folds, repeated, two_models


@pytest.fixture
def report(tmp_path):
    def of(rows, **options):
        rows.to_csv(tmp_path / "folds.csv", index=False)
        return json_report(analysed(tmp_path / "folds.csv", folds="fold", **{"label": "label"} | options))

    return of


def aucs(rows, by="fold"):
    return [roc_auc_score(part.label, part.score) for _fold, part in rows.groupby(by)]


def interval(report):
    return report["models"]["score"]["folds"]["intervals"]["mean_roc_auc"]


def test_each_fold_and_the_mean(report):
    rows = in_folds()
    folds = report(rows, threshold=0.4)["models"]["score"]["folds"]
    assert folds["mean_roc_auc"] == pytest.approx(np.mean(aucs(rows)))
    assert folds["sd_roc_auc"] == pytest.approx(np.std(aucs(rows), ddof=1))
    for name, part in rows.groupby("fold"):
        assert folds["each"][name]["rows"] == len(part)
        assert folds["each"][name]["metrics"]["recall"] == recall_score(part.label, part.score >= 0.4)


def test_the_interval_is_ledell_s(report):
    rows = in_folds()
    rows["score"] = rows.score.round(1)
    mean, variance = np.mean(aucs(rows)), 0
    for _fold, part in rows.groupby("fold"):
        gaps = np.subtract.outer(part.score[part.label == 1].values, part.score[part.label == 0].values)
        in_order = (np.sign(gaps) + 1) / 2
        for shares in (in_order.mean(axis=0), in_order.mean(axis=1)):
            variance += (((shares - mean) / len(shares) / 5) ** 2).sum()
    fewest = rows.label.value_counts().min()
    reach = stats.t.ppf(0.975, fewest - 1) * np.sqrt(variance * fewest / (fewest - 1)) / (mean * (1 - mean))
    wanted = 1 / (1 + (1 - mean) / mean * np.exp([reach, -reach]))
    assert interval(report(rows)) == pytest.approx(wanted, rel=1e-4)


@pytest.mark.parametrize("has_ids", [True, False])
@pytest.mark.parametrize("layout", ["in the name", "a column"])
def test_copies_of_the_folds_narrow_nothing(report, has_ids, layout):
    rows = in_folds() if has_ids else in_folds().drop(columns="patient_id")
    copies = pd.concat(rows.assign(repeat=number) for number in range(4))
    if layout == "in the name":
        copies = copies.assign(fold=copies.fold + ".Rep" + copies.pop("repeat").astype(str))
    once, often = report(rows), report(copies)
    assert often["models"]["score"]["folds"]["count"] == 20
    assert interval(often) == pytest.approx(interval(once))
    assert ("repeated_folds" in [one["code"] for one in often["notices"]]) != has_ids
    for key in ("roc_auc", "recall") if has_ids else ():
        narrow, wide = (np.ptp(one["models"]["score"]["intervals"][key]) for one in (once, often))
        assert wide >= narrow - 1e-9


def test_near_chance_the_interval_is_marked(report):
    rows = in_folds(cases(400))
    for scores, notes in ((rows.score, {}), (rows.score.values[::-1], {"mean_roc_auc": "near_chance"})):
        assert report(rows.assign(score=scores))["models"]["score"]["folds"]["interval_notes"] == notes


def test_a_count_is_as_good_as_its_rows(report):
    rows = in_folds().drop(columns="patient_id").assign(n=[1, 2, 3] * 40)
    spelt_out = rows.loc[rows.index.repeat(rows.n)].drop(columns="n")
    assert interval(report(rows, count="n")) == pytest.approx(interval(report(spelt_out)))


def test_a_fold_with_one_class_or_no_name_is_left_out_and_named(report):
    rows = in_folds()
    rows.loc[rows.fold == "Fold2", "label"] = 0
    rows.loc[rows.fold == "Fold3", "fold"] = None
    found = report(rows)
    wanted = np.mean(aucs(rows[rows.fold != "Fold2"]))
    assert found["models"]["score"]["folds"]["mean_roc_auc"] == pytest.approx(wanted)
    (notice,) = (one for one in found["notices"] if one["code"] == "folds_left_out")
    assert "“Fold2”, “(missing)”" in notice["message"]


def test_with_one_row_a_fold_the_mean_is_undefined(report):
    folds = report(in_folds(count=120))["models"]["score"]["folds"]
    assert (folds["mean_roc_auc"], folds["intervals"]["mean_roc_auc"]) == (None, None)


def test_the_folds_are_those_of_the_rows_in_view(report):
    rows = in_folds().assign(site=["a"] * 70 + ["b"] * 50)
    wanted = pytest.approx(np.mean(aucs(rows[70:])))
    for options in ({"by": "site", "segment": "b"}, {"sets": "site", "choose_on": "a", "show_set": "b"}):
        model = report(rows, maximize="f1", **options)["models"]["score"]
        assert model["folds"]["mean_roc_auc"] == wanted
        assert sum(fold["counts"]["tp"] for fold in model["folds"]["each"].values()) == model["counts"]["tp"]


def test_stacked_models_have_their_folds(report):
    rows = two_models(in_folds())
    found = report(rows, models_in="model")
    assert found["columns"]["cluster"] is None
    for name, own in rows.groupby("model"):
        assert found["models"][name]["folds"]["mean_roc_auc"] == pytest.approx(np.mean(aucs(own)))


def test_several_classes_have_a_macro_mean(report):
    random = np.random.default_rng(0)
    label = random.integers(0, 3, 300)
    shares = np.exp(np.eye(3)[label] + random.normal(size=(300, 3)))
    rows = pd.DataFrame(shares / shares.sum(axis=1, keepdims=True), columns=["a", "b", "c"])
    rows = in_folds(rows.assign(label=np.array(["a", "b", "c"])[label]))
    found = report(rows)
    each = [
        roc_auc_score(one.label, one[["a", "b", "c"]], multi_class="ovr") for _, one in rows.groupby("fold")
    ]
    assert found["folds"]["mean_roc_auc"] == pytest.approx(np.mean(each))
    assert found["folds"]["each"]["Fold1"]["averages"]["macro"]["roc_auc"] == pytest.approx(each[0])
    alone = report(rows.assign(score=rows.b), task="binary", positive="b", score="score")
    assert found["per_class"]["b"]["folds"]["intervals"]["mean_roc_auc"] == pytest.approx(interval(alone))


def test_labels_on_their_own_rows(report):
    first, second = in_folds(), cases(seed=1)
    rows = first.assign(
        a=first.label, p_a=first.score, b=second.label, p_b=second.score.where(first.index > 20)
    )
    found = report(rows.drop(columns=["label", "score"]), label=["a", "b"], own_rows=True)
    alone = report(second.assign(fold=first.fold)[21:])
    assert found["per_class"]["b"]["folds"]["intervals"]["mean_roc_auc"] == pytest.approx(interval(alone))
    wanted = np.mean([np.mean(aucs(first)), alone["models"]["score"]["folds"]["mean_roc_auc"]])
    assert found["folds"]["mean_roc_auc"] == pytest.approx(wanted)


def test_folds_and_segments_do_not_evict_each_other(tmp_path):
    in_folds().assign(site=["a", "b"] * 60).to_csv(tmp_path / "in.csv", index=False)
    analysis = analysed(tmp_path / "in.csv", folds="fold", by="site")
    before = partition_of(analysis), partition_of(by_folds(analysis))
    moved = analysis.with_thresholds(analysis.choices.with_threshold(0.3))
    assert (partition_of(moved), partition_of(by_folds(moved))) == before


@pytest.mark.parametrize("ending", ["txt", "html", "xlsx"])
def test_the_chapter(tmp_path, ending):
    repeated().to_csv(tmp_path / "in.csv", index=False)
    out = tmp_path / f"out.{ending}"
    assert run(["report", str(tmp_path / "in.csv"), "--folds", "fold", "-o", str(out)]) == 0
    text = (
        pd.read_excel(out, "Folds", engine="calamine").to_csv()
        if ending == "xlsx"
        else out.read_text(encoding="utf-8")
    )
    assert f"Mean AUC: {np.mean(aucs(repeated())):.4f}" in text
    assert "Fold5.Rep3" in text


def test_python_takes_the_folds_as_an_array():
    rows = in_folds(cases())
    found = evalgui.evaluate(rows.label, rows.score, folds=rows.fold).report()
    assert next(iter(found["models"].values()))["folds"]["mean_roc_auc"] == pytest.approx(np.mean(aucs(rows)))
