"""Models of many classes or labels are compared as scikit-learn and two-class comparisons would have it."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn import metrics

import evalgui
from evalgui.analysis.class_comparison.changes import CHANGES, Decided
from evalgui.analysis.command import command_words
from evalgui.analysis.projects.project_opening import read_project
from evalgui.cli import run
from evalgui.progress import unwatched
from evalgui.report.exports.decided_rows import save_decided_rows
from evalgui.report.json_report import json_report
from evalgui.views.rows.class_selections import AnyLabelErrors, AnyLabelRows, ChangedAnswers, ClassErrors
from evalgui.views.rows.listing import Query, RowFinder
from tests.class_models import CLASSES, MODELS, answers, columns_of, multiclass, multilabel
from tests.running import analysed

SCORES = columns_of(*MODELS)


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def open_frame(frame, **options):
        frame.to_csv("rows.csv", index=False)
        return analysed(tmp_path / "rows.csv", **{"score": SCORES, "bootstrap": 100} | options)

    return open_frame


def listed(analysis, selection):
    rows = RowFinder(analysis.predictions.table).find(analysis, Query(selection))
    return pd.DataFrame(list(rows.texts()), columns=rows.names)


@pytest.mark.parametrize("weight", [None, "w"])
def test_the_figures_of_classes_are_scikit_learns(opened, weight):
    frame = multiclass()
    (found,) = json_report(opened(frame, weight=weight))["comparisons"]
    weights = frame.w if weight else None
    for side, model in zip("ab", MODELS, strict=True):
        given = frame.label, answers(frame, model)
        assert found["accuracy"][side] == pytest.approx(metrics.accuracy_score(*given, sample_weight=weights))
        for key in ("recall", "precision", "f1"):
            score = getattr(metrics, f"{key}_score")
            own = [found["per_class"][name][key][side] for name in CLASSES]
            assert own == pytest.approx(score(*given, average=None, sample_weight=weights))
            for kind, figures in found["averages"].items():
                assert figures[key][side] == pytest.approx(score(*given, average=kind, sample_weight=weights))
        area = metrics.roc_auc_score(
            frame.label, frame[columns_of(model)], multi_class="ovr", sample_weight=weights
        )
        assert found["averages"]["macro"]["roc_auc"][side] == pytest.approx(area)
    assert found["verdict"]["message"].startswith("“new” is better than “old”")


def test_accuracy_has_mcnemars_test_and_the_classes_holms_adjustment(opened):
    (found,) = json_report(opened(multiclass(90)))["comparisons"]
    mended, broken = found["changed"]["mended"], found["changed"]["broken"]
    assert found["accuracy"]["p"] == pytest.approx(binomtest(mended, mended + broken).pvalue)
    least = min((one["recall"] for one in found["per_class"].values()), key=lambda test: test["p"])
    assert least["p_holm"] == pytest.approx(3 * least["p"])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"maximize": "youden"},
        {"cluster": "g"},
        {"weight": "w", "maximize": "f1", "by": "site", "segment": "a"},
    ],
)
def test_a_label_gets_the_tests_of_two_classes(opened, options):
    frame = multilabel().assign(g=np.arange(300) // 4)
    found = json_report(opened(frame, **options))["comparisons"][0]["per_class"]["cow"]
    (alone,) = json_report(opened(frame, label="cow", score=["old_cow", "new_cow"], **options))["comparisons"]
    wanted = {"roc_auc": alone, **alone["at_thresholds"]}
    for key, test in wanted.items():
        assert [found[key]["p"], *found[key]["interval"]] == pytest.approx([test["p"], *test["interval"]])


def test_exact_match_has_no_test_at_tuned_thresholds(opened):
    (found,) = json_report(opened(multilabel(), maximize="f1"))["comparisons"]
    assert (found["accuracy"]["p"], found["verdict"]["code"]) == (None, "better")


def test_a_goal_out_of_reach_gives_no_verdict(opened):
    (found,) = json_report(opened(multilabel(), require=["recall>=0.8", "precision>=0.7"]))["comparisons"]
    assert (found["verdict"]["code"], found["changed"]) == ("not_tested", None)


def test_a_class_with_a_threshold_is_compared_there_too(opened):
    frame = multiclass().assign(guess=lambda rows: answers(rows, "new"))
    report = json_report(opened(frame, threshold=["cow=0.3", "new:cow=0.2"], also_predicted="guess"))
    found = report["comparisons"][0]["per_class"]["cow"]["one_vs_rest"]["recall"]
    cows = frame[frame.label == "cow"]
    assert (found["a"], found["b"]) == pytest.approx(
        [(cows.old_cow >= 0.3).mean(), (cows.new_cow >= 0.2).mean()]
    )


def test_each_model_is_judged_on_the_set_in_view_at_the_thresholds_of_the_chosen_one(opened):
    frame = multilabel()
    report = json_report(opened(frame, maximize="f1", sets="site", choose_on="a", show_set="b"))
    chosen, held_out = frame[frame.site == "a"], frame[frame.site == "b"]
    threshold = evalgui.evaluate(chosen.dog, chosen.new_dog, maximize="f1").threshold
    found = report["comparisons"][0]
    wanted = metrics.recall_score(held_out.dog, held_out.new_dog >= threshold)
    assert found["per_class"]["dog"]["recall"]["b"] == pytest.approx(wanted)
    assert found["accuracy"]["p"] is not None


@pytest.mark.parametrize("is_stacked", [False, True])
def test_changed_rows_are_listed_with_both_answers(opened, is_stacked):
    frame = multiclass().assign(old=lambda f: answers(f, "old"), new=lambda f: answers(f, "new"))
    if is_stacked:
        blocks = [frame[["id", "label", "site"]].assign(model=name, pred=frame[name]) for name in MODELS]
        stacked = pd.concat([blocks[0], blocks[1][::-1]])
        analysis = opened(stacked, score=None, models_in="model", where="site=a", view_model="new")
    else:
        analysis = opened(frame.drop(columns=list(MODELS)), where="site=a")
    kept, counts = frame[frame.site == "a"], json_report(analysis)["comparisons"][0]["changed"]
    kinds = np.select(
        [kept.old == kept.new, kept.new == kept.label, kept.old == kept.label], ["", *CHANGES[:2]], CHANGES[2]
    )
    for change in CHANGES:
        rows, wanted = listed(analysis, ChangedAnswers(MODELS, change)), kept[kinds == change]
        assert counts[change] == len(wanted) > 0
        assert (
            rows[["id", "Answer of old", "Answer of new"]].values.tolist()
            == wanted[["id", *MODELS]].values.tolist()
        )
    rows = listed(analysis, ChangedAnswers(MODELS, "mended", Decided("cow", False)))
    assert list(rows.id) == list(kept.id[(kinds == "mended") & (kept.label == "cow")])


def test_the_rows_of_labels_are_counted_and_listed(opened):
    frame = multilabel()
    frame.loc[2, "cat"] = None
    analysis = opened(frame, own_rows=True, threshold="new=0.6")
    truth = frame[list(CLASSES)].to_numpy()
    old, new = frame[columns_of("old")].to_numpy() >= 0.5, frame[columns_of("new")].to_numpy() >= 0.6
    wanted = {"flagged": old & (truth >= 0), "fn": ~old & (truth == 1), "fp": old & (truth == 0)}
    for key, count in json_report(analysis)["any_label"].items():
        ids = list(frame.id[wanted[key].any(axis=1)])
        assert (list(listed(analysis, AnyLabelRows(key)).id), count) == (ids, len(ids))
    for key, sign, column in (("fn", 1, "Missed"), ("fp", -1, "Wrongly flagged")):
        worst = (sign * frame[columns_of("old")]).where(wanted[key]).min(axis=1).dropna().sort_values()
        rows = listed(analysis, AnyLabelErrors(key))
        assert list(rows.id) == list(frame.id[worst.index])
        assert list(rows.Score.astype(float)) == pytest.approx(list(sign * worst))
        assert list(rows[column]) == [", ".join(np.array(CLASSES)[wanted[key][at]]) for at in worst.index]
    assert list(listed(analysis, ClassErrors("cat", "fp")).id) == list(frame.id[wanted["fp"][:, 0]])
    broken = listed(analysis, ChangedAnswers(MODELS, "broken", Decided("cat", True)))
    assert list(broken.id) == list(frame.id[(old == truth)[:, 0] & (new != truth)[:, 0]])
    is_mended = (new == truth).all(axis=1) & (old != truth).any(axis=1)
    names = [", ".join(np.array(CLASSES)[row]) or "no label" for row in old[is_mended]]
    assert list(listed(analysis, ChangedAnswers(MODELS, "mended"))["Answer of old"]) == names


def test_each_models_thresholds_survive_a_project_and_the_printed_command(opened, capsys):
    words = command_words(opened(multilabel(), threshold=["0.4", "new:dog=0.7"], view_model="new"))
    assert run([*words, "-o", "saved.evalgui"]) == 0
    for again in (words, ["report", "saved.evalgui"], ["report", "saved.evalgui", "--view-model", "old"]):
        capsys.readouterr()
        assert run([*again, "--format", "json"]) == 0
        models = json.loads(capsys.readouterr().out)["models"]
        found = [[one["threshold"] for one in models[name]["per_class"].values()] for name in MODELS]
        assert found == [[0.4, 0.4, 0.4], [0.4, 0.4, 0.7]]


def test_a_project_keeps_every_models_approved_thresholds(opened, capsys):
    def thresholds(*words):
        capsys.readouterr()
        assert run([*words, "--format", "json"]) == 0
        models = json.loads(capsys.readouterr().out)["models"]
        return {name: [one["threshold"] for one in models[name]["per_class"].values()] for name in MODELS}

    words = command_words(opened(multilabel(), maximize="f1"))
    approved = thresholds(*words)
    assert run([*words, "-o", "saved.evalgui"]) == 0
    saved = read_project(Path("saved.evalgui")).choices
    assert [one.threshold for one in saved.showing("new").approval.targets.values()] == approved["new"]
    assert saved.showing("new").showing("old").approval == saved.approval
    multilabel(seed=1).to_csv("rows.csv", index=False)
    assert thresholds("report", "saved.evalgui", "--move-threshold")["new"] != approved["new"]
    for model in MODELS:
        assert thresholds("report", "saved.evalgui", "--keep-threshold", "--view-model", model) == approved


def stacked_scores(frame):
    def block(model):
        scores = {f"p_{name}": frame[f"{model}_{name}"] for name in CLASSES}
        return frame[["id", "label", "site"]].assign(model=model, **scores, answer=answers(frame, model))

    return pd.concat([block("old"), block("new")[::-1]], ignore_index=True)


@pytest.mark.parametrize("options", [{}, {"sets": "site", "choose_on": "a", "view_model": "new"}])
def test_stacked_rows_each_get_their_own_models_decision(opened, options):
    frame = stacked_scores(multiclass())
    analysis = opened(frame.drop(columns="answer"), score=None, models_in="model", **options)
    save_decided_rows(analysis.of_whole_file(), Path("decided.csv"), unwatched)
    assert list(pd.read_csv("decided.csv").decision) == list(frame.answer)


@pytest.mark.parametrize("is_stacked", [False, True])
def test_corrections_reach_every_model_and_show_beside_the_files_label(opened, is_stacked):
    def on(frame, **options):
        if is_stacked:
            return opened(
                stacked_scores(frame).drop(columns="answer"), score=None, models_in="model", **options
            )
        return opened(frame, **options)

    frame = multiclass()
    changed = frame.index.isin(frame.index[frame.label != "cow"][:30])
    mended = frame.assign(label=np.where(changed, "cow", frame.label))
    mended.loc[changed, ["id", "label"]].to_csv("checked.csv", index=False)
    wanted = json_report(on(mended, view_model="new"))
    analysis = on(frame, corrections="checked.csv", view_model="new")
    found = json_report(analysis)
    assert (found["comparisons"], found["models"]) == (wanted["comparisons"], wanted["models"])
    save_decided_rows(analysis, Path("decided.csv"), unwatched)
    lists = [listed(analysis, ChangedAnswers(MODELS, change)) for change in CHANGES]
    for rows in (pd.read_csv("decided.csv", keep_default_na=False), pd.concat(lists)):
        is_changed = rows.id.isin(frame.id[changed])
        assert is_changed.any() and "cow" not in set(rows.label[is_changed])
        assert list(rows.corrected_label) == list(np.where(is_changed, "cow", ""))


def test_each_corrected_label_gets_its_own_column(opened):
    frame = multilabel()
    checked = {"id": ["r1", "r2"], "column": ["cat", "dog"], "label": [1 - frame.cat[1], 1 - frame.dog[2]]}
    pd.DataFrame(checked).to_csv("checked.csv", index=False)
    save_decided_rows(opened(frame, corrections="checked.csv"), Path("decided.csv"), unwatched)
    found = pd.read_csv("decided.csv").filter(like="corrected").stack().dropna().to_dict()
    assert found == {(1, "corrected_cat"): checked["label"][0], (2, "corrected_dog"): checked["label"][1]}


def test_classes_are_not_said_to_have_their_own_rows(opened):
    frame = multiclass()
    frame[["id", *columns_of("new")]][:-20].to_csv("new.csv", index=False)
    analysis = opened(frame.drop(columns=columns_of("new")), score=None, join="new.csv", own_rows=True)
    notices = {one["code"]: one["message"] for one in json_report(analysis)["notices"]}
    assert "(20) are left out for every model" in notices["unscored_rows"]


def test_a_text_report_has_the_verdict_and_the_tables(opened, capsys):
    assert run([*command_words(opened(multiclass())), "--model-name", "new=Next"]) == 0
    text = capsys.readouterr().out
    assert all(part in text for part in ("“Next” is better than “old”", "Changed but still wrong", "B: Next"))


def test_python_takes_a_matrix_or_predictions_for_each_model():
    frame = multiclass(90)
    matrices = {model: frame[columns_of(model)].to_numpy() for model in MODELS}
    by_scores = evalgui.evaluate(frame.label.map(CLASSES.index), matrices, bootstrap=100).report()
    hard = evalgui.evaluate(
        frame.label, predicted={model: answers(frame, model) for model in MODELS}
    ).report()
    assert by_scores["comparisons"][0]["accuracy"] == hard["comparisons"][0]["accuracy"]
    assert list(hard["models"]) == list(by_scores["models"]) == list(MODELS)


def test_averages_of_different_labels_have_no_difference(opened):
    frame = multilabel().assign(old_dog=0.5)
    (found,) = json_report(opened(frame, maximize="recall", require="precision>=0.9"))["comparisons"]
    assert [found["averages"][kind]["f1"]["difference"] for kind in ("macro", "weighted")] == [None, None]
    assert found["per_class"]["cat"]["f1"]["difference"] < 0


def test_a_list_is_sorted_and_searched_by_its_corrected_labels(opened):
    frame = multiclass().drop(columns=columns_of("new"))
    changed = frame[(frame.label == "cat") & (answers(frame, "old") == "dog")].id[-3:]
    pd.DataFrame({"id": changed, "label": "cow"}).to_csv("checked.csv", index=False)
    analysis = opened(frame, score=columns_of("old"), corrections="checked.csv")

    def ids(**query):
        rows = RowFinder(analysis.predictions.table).find(analysis, Query(ClassErrors("dog", "fp"), **query))
        return [row[0] for row in rows.texts()]

    assert ids(sort_by="corrected_label")[:3] == list(changed) != ids()[:3]
    assert set(ids(search="COW")) == set(ids()) & {*changed, *frame.id[frame.label == "cow"]}
