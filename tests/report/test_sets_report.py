import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

import evalgui
from evalgui.cli import run
from evalgui.messages import InputError
from evalgui.report.chapters.lead import lead
from evalgui.report.formats import save_report
from evalgui.report.json_report import json_report
from evalgui.report.readable import whole_report
from evalgui.report.writers.text_report import text_report
from evalgui.views.notice_order import window_notices
from evalgui.views.plot import Figure
from evalgui.views.uncertainty.interval_wording import guarantee_text
from tests.running import analysed

PARTS = ["train", "test", "later"]
TASKS = {
    "binary": {"label": "a", "score": ["p_a", "p_b"], "positive": "1"},
    "multiclass": {"label": "kind", "score": ["p_a", "p_b", "p_c"]},
    "multilabel": {"task": "multilabel", "label": ["a", "b", "c"], "score": ["p_a", "p_b", "p_c"]},
}
CIRCUMSTANCES = [
    {},
    {"maximize": "f1", "weight": "w", "cost": "fp=1,fn=w", "bootstrap": 100},
    {"maximize": "recall", "require": "precision>=0.4", "prevalence": 0.2, "volume": 500},
    {"maximize": "youden", "cluster": "patient", "by": "site", "bootstrap": 100},
]


def study(seed=0, size=360):
    """Synthetic rows in three sets, of which a few have no score or no label."""
    random = np.random.default_rng(seed)
    kind = random.integers(0, 3, size)
    flags = np.eye(3, dtype=int)[kind]
    frame = pd.DataFrame(flags, columns=list("abc")).astype(object)
    frame[["p_a", "p_b", "p_c"]] = np.array([random.dirichlet(1 + 2 * one) for one in flags]).round(3)
    frame = frame.assign(kind=np.array(list("abc"), object)[kind], part=random.choice(PARTS, size))
    frame = frame.assign(w=random.integers(1, 4, size), patient=random.integers(0, 150, size))
    frame["site"] = random.choice(["north", "south"], size)
    frame.loc[random.choice(size, 6), "p_a"] = np.nan
    frame.loc[random.choice(size, 12), ["kind", "a", "b", "c"]] = None
    return frame


def report_of(write, frame, name="study.csv", **options):
    return json_report(analysed(write(frame.to_csv(index=False), name), **options).compute())


def results(report):
    return report.get("models") or report["per_class"]


@pytest.mark.parametrize("seed", range(len(CIRCUMSTANCES)))
@pytest.mark.parametrize("task", TASKS)
def test_a_set_gives_the_results_of_a_file_cut_down_beforehand(write, task, seed):
    frame, options, chosen = study(seed), TASKS[task] | CIRCUMSTANCES[seed], PARTS[seed % 3]
    found = report_of(write, frame, sets="part", choose_on=chosen, **options)
    alone = report_of(write, frame[frame.part == chosen], "alone.csv", **options)
    assert {key: found[key] for key in alone if key != "notices"} == {
        key: value for key, value in alone.items() if key != "notices"
    }
    other = PARTS[(seed + 1) % 3]
    later = write(frame[frame.part == other].to_csv(index=False), "later.csv")
    tried = report_of(write, frame[frame.part == chosen], "alone.csv", try_on=later, **options)
    assert found["sets"][other] == tried["sets"]["later.csv"]
    shown = report_of(write, frame, sets="part", choose_on=chosen, show_set=other, **options)
    assert (shown["chosen_on"], shown["judged_on"], shown["sets"]) == (chosen, other, found["sets"])
    for name, result in results(shown).items():
        expected = results(found["sets"][other])[name]
        assert (result["counts"], result["roc_auc"]) == (expected["counts"], expected["roc_auc"])


def test_the_default_threshold_too_is_found_on_one_set_and_frozen(write):
    frame = study().dropna().assign(points=lambda rows: rows.p_a * 100 + 20 * (rows.part == "test"))
    options = {"label": "a", "score": "points", "positive": "1"}
    found = report_of(write, frame, sets="PART", choose_on=" Train", **options)
    threshold = results(report_of(write, frame[frame.part == "train"], "train.csv", **options))["points"][
        "threshold"
    ]
    test = frame[frame.part == "test"]
    counts = results(found["sets"]["test"])["points"]["counts"]
    expected = confusion_matrix(test.a.astype(int), test.points >= threshold).ravel().tolist()
    assert [counts[cell] for cell in ("tn", "fp", "fn", "tp")] == expected
    assert found["chosen_on"] == "train" and results(found["sets"]["train"])["points"]["psi"] == 0


def test_a_set_with_no_labels_is_decided(write):
    frame = study().dropna()
    frame.loc[frame.part == "later", "a"] = None
    found = report_of(write, frame, sets="part", choose_on="train", **TASKS["binary"])["sets"]["later"]
    later, model = frame[frame.part == "later"], found["models"]["p_a"]
    assert (found["rows"], found["rows_skipped"], model["roc_auc"]) == (0, len(later), None)
    assert (model["unlabelled"]["rows"], model["unlabelled"]["flagged"]) == (
        len(later),
        sum(later.p_a >= 0.5),
    )
    with pytest.raises(InputError, match="“later” has no labelled rows"):
        report_of(write, frame, sets="part", choose_on="later", **TASKS["binary"])


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--sets part", "one of “later”, “test”, “train”"),
        ("--choose-on train", "--sets"),
        ("--sets prat --choose-on train", "“prat”"),
        ("--sets part --choose-on trian", "no set “trian”"),
        ("--sets part --choose-on train --show-set tset", "no set “tset”"),
        ("--show-set test", "no set “test”"),
        ("--sets p_b --choose-on 1", "50 sets at most"),
        ("--try-as Spring", "--try-on"),
    ],
)
def test_sets_that_cannot_apply_are_refused(write, capsys, flags, words):
    path = str(write(study().to_csv(index=False)))
    assert run(["report", path, "--label", "a", "--score", "p_a", *flags.split()]) == 2
    assert words in capsys.readouterr().err


def test_every_chapter_and_figure_names_its_rows(write):
    path = write(study().to_csv(index=False))
    options = {"sets": "part", "choose_on": "train", "show_set": "test", "by": "site", "maximize": "f1"}
    report = whole_report(analysed(path, **TASKS["binary"], **options), with_figures=True)
    chapters = [one for one in report.sections if one.title not in ("Notices", "Methods", "Record")]
    own = [one for one in chapters if not one.is_of_other_sets]
    figures = [part for one in own for part in one.parts if isinstance(part, Figure)]
    assert len(own) > 5 and len(figures) > 5 and len(chapters) == len(own) + 9
    assert all(one.title.endswith("(chosen on “train”, judged on “test”)") for one in (*own, *figures))
    assert "The numbers are for “test”; thresholds were chosen on “train”." in report.lead
    assert "these same rows" not in report.sections[-2].parts[0]


def test_a_second_file_of_the_same_name_shows_no_folder(tmp_path, capsys):
    for folder in ("one", "two"):
        (tmp_path / folder).mkdir()
        study().to_csv(tmp_path / folder / "rows.csv", index=False)
    words = ["report", str(tmp_path / "one/rows.csv"), "--label", "a", "--score", "p_a"]
    assert run([*words, "--try-on", str(tmp_path / "two/rows.csv"), "--format", "json"]) == 0
    assert list(json.loads(capsys.readouterr().out)["sets"]) == ["rows.csv", "rows.csv (2)"]


def test_exported_decisions_cover_every_set_at_the_frozen_threshold(write, tmp_path):
    frame = study().dropna()
    options = {"label": "a", "score": "p_a", "sets": "part", "choose_on": "train", "maximize": "f1"}
    save_report(analysed(write(frame.to_csv(index=False)), **options, show_set="test"), tmp_path / "out.csv")
    decided = pd.read_csv(tmp_path / "out.csv")
    threshold = results(report_of(write, frame, "b.csv", **options))["p_a"]["threshold"]
    assert list(decided.decision == "flag") == list(frame.p_a >= threshold)


def test_python_takes_the_sets_as_an_array():
    frame = study().dropna().astype({"a": int})
    result = evalgui.evaluate(frame.a, frame.p_a, sets=frame.part, choose_on="train", maximize="f1")
    train = frame[frame.part == "train"]
    assert result.threshold == evalgui.evaluate(train.a, train.p_a, maximize="f1").threshold
    assert list(result.report()["sets"]) == ["train", "later", "test"]


@pytest.mark.parametrize(("shown", "is_warned"), [("train", True), ("test", False)])
def test_only_the_set_that_is_chosen_on_is_said_to_be_tuned_on(write, capsys, shown, is_warned):
    words = (
        f"--label a --score p_a --score p_b --maximize f1 --sets part --choose-on train --show-set {shown}"
    )
    assert run(["report", str(write(study().to_csv(index=False))), *words.split()]) == 0
    assert ("tuned on these rows" in capsys.readouterr().out) == is_warned


def test_a_count_of_the_whole_file_says_so_in_a_set(write):
    frame = study().dropna()[["a", "p_a", "part"]].assign(id=lambda rows: rows.index.where(rows.index > 9, 0))

    def about_repeats(**options):
        notices = report_of(write, frame, label="a", score="p_a", **options)["notices"]
        return next(one["message"] for one in notices if one["code"] == "repeated_ids")

    assert about_repeats(sets="part", choose_on="test") == f"In the whole file: {about_repeats()}"


@pytest.mark.parametrize("task", TASKS)
def test_a_set_with_no_usable_rows_is_reported_with_clusters_and_segments(write, task):
    frame = study()
    frame.loc[frame.part == "later", "p_a"] = np.nan
    options = {"sets": "part", "choose_on": "train", "show_set": "later", "cluster": "patient", "by": "site"}
    found = report_of(write, frame, **TASKS[task], **options)
    assert found["rows"] == found["sets"]["later"]["rows"] == 0
    assert sum(one["rows_skipped"] for one in found["segments"].values()) == sum(frame.part == "later")


def with_later_unlabelled():
    frame = study().dropna()
    frame.loc[frame.part == "later", ["kind", "a", "b", "c"]] = None
    return frame


ONE_MODEL = {"label": "a", "score": "p_a", "sets": "part", "choose_on": "train"}


@pytest.mark.parametrize(("shown", "is_decided"), [("later", True), ("test", False)])
def test_a_set_with_no_labels_is_decided_in_the_export_if_it_is_shown(write, tmp_path, shown, is_decided):
    path = write(with_later_unlabelled().to_csv(index=False))
    save_report(analysed(path, **ONE_MODEL, show_set=shown), tmp_path / "out.csv")
    later = pd.read_csv(tmp_path / "out.csv").query("part == 'later'")
    assert set(later.decision.notna()) == {is_decided}
    assert list(later.decision == "flag") == list((later.p_a >= 0.5) & is_decided)


@pytest.mark.parametrize("task", ["multiclass", "multilabel"])
def test_classes_in_a_set_with_no_labels_claim_no_failed_goal_and_no_figures(write, task):
    path = write(with_later_unlabelled().to_csv(index=False))
    analysis = analysed(path, sets="part", choose_on="train", show_set="later", maximize="f1", **TASKS[task])
    assert [sentence.split()[0] for sentence in lead(analysis)] == ["Rule:", "The"]


@pytest.mark.parametrize(("wanted", "is_met"), [("recall>=0.8", None), ("flagged_share<=0.9", True)])
def test_a_requirement_that_needs_labels_is_not_called_met_without_them(write, wanted, is_met):
    options = {"maximize": "precision", "require": wanted, "show_set": "later"}
    report = report_of(write, with_later_unlabelled(), **ONE_MODEL, **options)
    assert report["models"]["p_a"]["requirements_met"] is is_met
    assert report["sets"]["later"]["models"]["p_a"]["requirements_met"] is is_met


def said(report, code):
    return [notice["message"] for notice in report["notices"] if notice["code"] == code]


def test_why_a_goal_is_out_of_reach_is_said_to_be_about_the_chosen_rows(write):
    frame, options = study().dropna(), {"maximize": "recall", "require": "specificity>=0.999"}
    report = report_of(write, frame, **ONE_MODEL, **options, guarantee=True, show_set="test")
    (message,) = said(report, "goal_unreachable")
    assert "On the rows that thresholds are chosen on" in message
    assert f"there are {sum((frame.part == 'train') & (frame.a == 0))}." in message


def test_a_threshold_that_is_not_guaranteed_is_not_said_to_fail_where_it_holds(write):
    frame = study().dropna()
    options = {"maximize": "recall", "require": "specificity>=0.9", "guarantee": True}
    frame.loc[(frame.part == "test") & (frame.a == 0), "p_a"] = 0.0
    analysis = analysed(write(frame.to_csv(index=False)), **ONE_MODEL, **options, show_set="test")
    by_hand = analysis.choices.with_rule(replace(analysis.choices.rule(), threshold=0.4))
    (message,) = said(json_report(analysis.with_thresholds(by_hand)), "requirement_not_met")
    assert "chosen on: At this threshold the data cannot guarantee" in message


def test_notices_say_which_model_has_few_rows_of_its_own_or_none(write):
    frame = study().dropna()
    frame.loc[frame.part == "later", "p_b"] = np.nan
    frame.loc[frame[frame.part == "test"].index[20:], "p_b"] = np.nan
    options = ONE_MODEL | {"score": ["p_a", "p_b"], "maximize": "recall", "require": "specificity>=0.5"}
    report = report_of(write, frame, **options, own_rows=True, show_set="later")
    assert any(message.startswith("p_b: “test” has fewer") for message in said(report, "trial_small"))
    unchecked = "p_b: Specificity ≥ 50% cannot be checked. There are no negative rows."
    assert unchecked in said(report, "requirement_not_met")


def test_sets_with_clusters_of_their_own_do_not_overlap(write):
    frame = study().dropna()
    assert said(report_of(write, frame, **ONE_MODEL, cluster="patient"), "sets_overlap")
    frame["patient"] = frame.part + frame.patient.astype(str)
    assert not said(report_of(write, frame, "apart.csv", **ONE_MODEL, cluster="patient"), "sets_overlap")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"cluster": "patient"}, "take the sets as independent"),
        ({"maximize": "specificity", "require": "recall>=0.9"}, "the interval here takes the threshold as"),
    ],
)
def test_the_sets_say_what_their_intervals_leave_out(write, options, words):
    path = write(study().dropna().to_csv(index=False))
    assert words in text_report(analysed(path, **ONE_MODEL, **options).compute())
    assert words not in text_report(analysed(path, **ONE_MODEL).compute())


def test_a_guarantee_in_another_set_is_said_to_come_from_the_chosen_one(write):
    options = {"maximize": "recall", "require": "specificity>=0.5", "guarantee": True, "show_set": "test"}
    outcome = analysed(write(study().to_csv(index=False)), **ONE_MODEL, **options).outcome
    assert "are chosen on: With 95% confidence" in guarantee_text(outcome.main, outcome)


def test_own_rows_are_offered_first_though_the_model_that_loses_most_is_not_in_view(write):
    frame = study().dropna()
    frame.loc[frame.part != "train", "p_a"] = np.nan
    analysis = analysed(write(frame.drop(columns="part").to_csv(index=False)), **TASKS["binary"], view="p_a")
    codes = [notice.message.code for notice in window_notices(analysis)]
    assert codes.index("more_rows_alone") < codes.index("rows_skipped")


def test_the_rows_that_a_tally_left_out_are_said_to_be_of_the_whole_file(write, tmp_path):
    path, made = write(study().to_csv(index=False)), tmp_path / "tally.parquet"
    assert run(["tally", str(path), "--label", "a", "--score", "p_a", "--by", "part", "-o", str(made)]) == 0
    (message,) = said(json_report(analysed(made, sets="part", choose_on="train")), "rows_skipped")
    assert message.startswith("In the whole file: ") and "of 360" in message


@pytest.mark.parametrize(("size", "is_warned"), [(6, False), (300, True)])
def test_a_perfect_set_suggests_a_leak_only_if_it_is_not_small(write, size, is_warned):
    frame = study().dropna()
    perfect = frame.head(size).assign(part="perfect", p_a=frame.a)
    report = report_of(write, pd.concat([frame, perfect]), **ONE_MODEL, show_set="perfect")
    assert report["models"]["p_a"]["roc_auc"] == 1
    assert bool(said(report, "perfect_separation")) == is_warned


@pytest.mark.parametrize(
    ("shown", "code"), [("train", "trial_requirement_not_met"), ("test", "requirement_not_met")]
)
def test_a_requirement_that_fails_in_another_set_is_said_once(write, shown, code):
    frame = study().dropna().query("part != 'later'")
    frame = frame.assign(p_a=frame.p_a.where(frame.part == "train", frame.p_a / 2))
    options = {"label": "a", "score": "p_a", "maximize": "precision", "require": "recall>=0.9"}
    notices = report_of(write, frame, sets="part", choose_on="train", show_set=shown, **options)["notices"]
    assert [one["code"] for one in notices if "requirement" in one["code"]] == [code]
