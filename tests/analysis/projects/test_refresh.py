"""A project's approved thresholds, on next week's data."""

import json

import pytest
from scipy.stats import fisher_exact

from evalgui.cli import run
from tests.analysis.projects.weeks import CATCH_ALL, FIRST, SECOND, notices, report, saved, with_recent

NEW = ("--score", "new")


@pytest.fixture
def project(write):
    return saved(write(FIRST), *NEW, *CATCH_ALL)


def threshold(found):
    return found["models"]["new"]["threshold"]


def cells(figures):
    return [figures[key] for key in ("threshold", "rows", "tp", "fp", "fn", "tn")]


def as_format_1(project):
    document = json.loads(project.read_text("utf-8"))
    del document["approved"]
    project.write_text(json.dumps(document | {"format": 1}), "utf-8")


def test_unchanged_data_has_nothing_to_compare(project, capsys):
    found = report(capsys, project)
    assert "then_and_now" not in found and "threshold_moved" not in notices(found)
    assert threshold(report(capsys, project, "--keep-threshold")) == threshold(found) == 0.6


@pytest.mark.parametrize("way", ["in place", "another file", "format 1"])
def test_new_data_shows_then_against_now(way, project, write, capsys):
    if way == "format 1":
        as_format_1(project)
    data = ("--data", write(SECOND, "in.csv" if way == "in place" else "next.csv"))
    found = report(capsys, project, *data)
    assert threshold(found) == 0.35
    assert "it was 0.6, and is now 0.35" in notices(found)["threshold_moved"]
    compared = found["then_and_now"]["results"]["new"]
    assert cells(compared["then"]) == [0.6, 8, 4, 1, 0, 3]
    assert cells(compared["kept"]) == [0.6, 10, 4, 1, 1, 4]
    assert cells(compared["moved"]) == [0.35, 10, 5, 2, 0, 3]
    assert (compared["then"]["roc_auc"], compared["kept"]["roc_auc"]) == pytest.approx((14 / 16, 21 / 25))

    kept = report(capsys, project, *data, "--keep-threshold", status=1)  # it now misses a positive
    assert threshold(kept) == 0.6 and "threshold_moved" not in notices(kept)
    assert kept["then_and_now"] == found["then_and_now"]


def test_the_text_report_has_the_table(project, write, capsys):
    write(SECOND)
    run(["report", str(project)])
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["Now,", "if", "kept", "0.6", "10", "0.8000"] in [line[:6] for line in lines]


def test_format_1_cannot_keep_a_threshold_whose_data_has_gone(project, write, capsys):
    as_format_1(project)
    write(SECOND)
    assert threshold(report(capsys, project)) == 0.35
    assert "in.csv" in report(capsys, project, "--keep-threshold", status=2)


def test_the_figures_are_of_the_set_that_is_chosen_on(write, capsys):
    sets = ("--sets", "part", "--choose-on", "train", "--show-set", "test", "--by", "region")
    project = saved(write(FIRST), *NEW, *CATCH_ALL, *sets, "--segment", "South")
    compared = report(capsys, project, "--data", write(SECOND, "next.csv"))["then_and_now"]
    assert [(compared[time]["file"], compared[time]["set"]) for time in ("then", "now")] == [
        ("in.csv", "train"),
        ("next.csv", "train"),
    ]
    assert cells(compared["results"]["new"]["then"]) == [0.6, 4, 2, 0, 0, 2]
    assert cells(compared["results"]["new"]["kept"]) == [0.6, 5, 2, 0, 1, 2]


@pytest.mark.parametrize(
    ("passed", "says"), [(120, "Share passed in “recent” is down"), (155, "no share of")]
)
def test_the_share_passed_of_rows_with_no_label_is_compared_and_tested(passed, says, write, capsys):
    project = saved(
        write(with_recent(FIRST, 160)), *NEW, *CATCH_ALL, "--sets", "part", "--choose-on", "train"
    )
    write(with_recent(SECOND, passed))
    compared = report(capsys, project)["then_and_now"]
    then, kept, moved = (one["other_sets"] for one in compared["results"]["new"].values())
    assert [one["recent"]["approval_rate"] for one in (then, kept)] == [0.8, passed / 200]
    assert [one["test"]["tn"] for one in (then, kept, moved)] == [1, 2, 2]
    (change,) = (one for one in compared["changes"] if one["set"] == "recent")
    tail = fisher_exact([[160, 40], [passed, 200 - passed]], alternative="greater").pvalue
    assert (change["difference"], change["p"]) == pytest.approx((passed / 200 - 0.8, 2 * tail))
    assert change["p_holm"] == pytest.approx(min(len(compared["changes"]) * change["p"], 1))
    run(["report", str(project)])
    assert says in capsys.readouterr().out


def test_rows_with_no_label_are_compared_without_sets_too(write, capsys):
    project = saved(write(with_recent(FIRST, 160)), *NEW, *CATCH_ALL, "--decide-unlabelled")
    assert "other_sets" not in project.read_text("utf-8")
    write(with_recent(SECOND, 120))
    changes = {one["figure"]: one for one in report(capsys, project)["then_and_now"]["changes"]}
    assert changes["approval_rate"]["difference"] == pytest.approx(125 / 210 - 163 / 208)
    assert changes["approval_rate"]["p_holm"] < 0.01


@pytest.mark.parametrize("design", ["--weight=amount", "--cluster=amount", "--prevalence=0.1"])
def test_changes_are_not_tested_where_counts_do_not_tell_their_uncertainty(design, write, capsys):
    project = saved(write(FIRST), *NEW, *CATCH_ALL, design)
    write(SECOND)
    assert report(capsys, project)["then_and_now"]["changes"] == []
    run(["report", str(project)])
    assert "not tested against chance" in capsys.readouterr().out


def test_a_review_threshold_is_kept_too(write, capsys):
    band = ("--review-maximize", "precision", "--review-require", "recall>=1")
    project = saved(write(FIRST), *NEW, "--threshold", "0.85", *band)
    write(SECOND)
    assert "(review) 0.6 → 0.35" in notices(report(capsys, project))["threshold_moved"]
    assert (
        report(capsys, project, "--keep-threshold", status=1)["models"]["new"]["review"]["threshold"] == 0.6
    )


def test_a_flag_that_moves_the_goal_is_told_too(project, capsys):
    assert "now 0.65" in notices(report(capsys, project, "--where", "region=North"))["threshold_moved"]
    assert "threshold_moved" not in notices(report(capsys, project, "--threshold", "0.7"))


def test_saving_over_a_project_replaces_its_approval_only_when_asked(project, write, capsys):
    write(SECOND)
    assert run(["report", str(project), "-o", str(project)]) == 0
    assert "--move-threshold" in capsys.readouterr().err
    assert "threshold_moved" in notices(report(capsys, project))
    assert threshold(report(capsys, project, "--keep-threshold", status=1)) == 0.6
    assert run(["report", str(project), "--move-threshold", "-o", str(project)]) == 0
    found = report(capsys, project, "--keep-threshold")
    assert threshold(found) == 0.35 and "then_and_now" not in found


def test_a_lock_holds_against_new_data_and_flags(write, capsys):
    project = saved(write(FIRST), "--score", "old", *NEW, *CATCH_ALL, "--lock")
    write(SECOND)
    for flags in ((), ("--move-threshold",), NEW, ("--weight", "amount")):
        assert threshold(report(capsys, project, *flags, status=1)) == 0.6
    for flags in (
        ("--threshold", "0.2"),
        ("--maximize", "f1"),
        ("--lower-is-positive",),
        ("--positive", "0"),
    ):
        assert "locked" in report(capsys, project, *flags, status=2)
    assert threshold(report(capsys, project, "--unlock", "--threshold", "0.2")) == 0.2
    assert threshold(report(capsys, project, "--unlock", "--move-threshold")) == 0.35


def test_flags_that_cannot_apply_are_refused(project, write, capsys):
    data = project.with_name("in.csv")
    assert "Only a project" in report(capsys, data, *NEW, "--keep-threshold", status=2)
    assert "Only a project" in report(capsys, data, *NEW, "--lock", status=2)
    assert "only one" in report(capsys, project, "--keep-threshold", "--maximize", "f1", status=2)
    missed = saved(data, *NEW, *CATCH_ALL, "--require", "precision>=1", name="missed.evalgui")
    assert "no rule" in report(capsys, missed, "--keep-threshold", status=2)


def test_the_words_tell_another_file_from_a_changed_one(project, write, capsys):
    other = report(capsys, project, "--data", write(SECOND, "next.csv"))
    assert "approved on in.csv, and the numbers are for next.csv" in notices(other)["data_changed"]
    write(SECOND)
    assert notices(report(capsys, project))["data_changed"].startswith("in.csv has changed since")
    run(["report", str(project)])
    assert "Then: in.csv, as approved." in capsys.readouterr().out


@pytest.mark.parametrize("kind", ["raw", "probability"])
def test_saying_that_scores_are_as_written_keeps_their_threshold(kind, write, capsys):
    project = saved(write(FIRST), *NEW, "--threshold", "0.3")
    assert threshold(report(capsys, project, "--score-is", kind)) == 0.3


def test_one_model_of_two_does_not_lose_its_threshold_unsaid(write, capsys):
    project = saved(write(FIRST), *NEW, "--score", "old", "--threshold", "0.3")
    said = notices(report(capsys, project, "--lower-is-positive-for", "old"))["threshold_not_saved"]
    assert "“old”" in said and "“new”" not in said


def test_two_logit_columns_that_were_saved_as_two_models_stay_so(write, capsys):
    data = write("label,logit_0,logit_1\n1,-2,3\n1,-1,0.5\n0,2,-3\n0,1.5,1\n")
    project = saved(
        data, "--score", "logit_0", "--score", "logit_1", "--score-is", "raw", "--threshold", "0.8"
    )
    document = json.loads(project.read_text("utf-8"))
    del document["choices"]["roles"]["score_is"], document["given_roles"]  # as release 0.1.0 saved it
    project.write_text(json.dumps(document), "utf-8")
    as_format_1(project)
    models = report(capsys, project)["models"]
    assert {name: one["counts"]["fp"] for name, one in models.items()} == {"logit_0": 2, "logit_1": 1}


def test_logit_columns_with_thresholds_of_their_own_stay_two_models(write, capsys):
    data = write("label,logit_0,logit_1\n1,-2,3\n1,-1,0.5\n0,2,-3\n0,1.5,1\n")
    flags = "--score logit_0 --score logit_1 --threshold LOGIT_0=1 --threshold logit_1=0.8"
    models = report(capsys, data, *flags.split())["models"]
    assert {name: one["counts"]["fp"] for name, one in models.items()} == {"logit_0": 2, "logit_1": 1}


@pytest.mark.parametrize("rule", [(), ("--min-confidence", "0.6"), ("--threshold", "a=0.4")])
def test_class_rules_that_other_scores_clear_are_mentioned(write, capsys, rule):
    project = saved(write("label,logit_a,logit_b,logit_c\na,2,-1,0\nb,-2,3,1\nc,0,-1,2\na,1,2,-3\n"), *rule)
    codes = [one["code"] for one in report(capsys, project, "--score-is", "raw")["notices"]]
    assert ("threshold_not_saved" in codes) == bool(rule)


def test_fewer_labels_keep_their_scores_and_locked_thresholds(write, capsys):
    data = write(
        "is_spam,is_rude,is_ad,ad_score,rude_score,spam_score\n"
        "1,0,1,0.9,0.2,0.35\n0,1,1,0.7,0.8,0.1\n1,1,0,0.2,0.6,0.8\n0,0,0,0.3,0.1,0.2\n"
    )
    project = saved(data, "--maximize", "f1", "--lock")
    for flags in ((), ("--score", "spam_score")):
        one = report(capsys, project, "--label", "IS_SPAM", *flags)["models"]["spam_score"]
        assert (one["threshold"], one["set_by"], one["counts"]["tp"]) == (0.35, "hand", 2)
    two = report(capsys, project, "--label", "is_ad", "--label", "is_spam")["per_class"]
    assert {(one["threshold"], one["set_by"]) for one in two.values()} == {(0.7, "hand"), (0.35, "hand")}
