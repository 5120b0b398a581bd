"""What a project saved is matched as a flag would be, or refused. It is never dropped."""

import pytest

from evalgui.analysis.analysing import analyse
from evalgui.analysis.comparison import choosing
from evalgui.analysis.projects.project_opening import analyse_project, read_project
from evalgui.analysis.renaming import renamed, without
from evalgui.messages import UnknownName
from evalgui.report.exports.project_file import save_project
from evalgui.report.json_report import json_report
from tests.analysis.projects.weeks import FIRST, notices, report, saved
from tests.running import analysed

STACKED = "id,model,label,score\n" + "".join(
    f"{row},{model},{row % 2},{(row + shift) / 20}\n"
    for model, shift in (("Tree", 1), ("Net", 2))
    for row in range(8)
)
NEW = ("--score", "new")
# The rows, the flags, a name in both, and another name for it.
SAVED_NAMES = {
    "split": (FIRST, (*NEW, "--by", "region", "--segment", "North"), "region", "area"),
    "cross": (FIRST, (*NEW, "--by", "part", "--cross", "region"), "region", "area"),
    "segment": (FIRST, (*NEW, "--by", "region", "--segment", "North"), "North", "Upper"),
    "sets": (FIRST, (*NEW, "--sets", "part", "--choose-on", "train"), "part", "fold"),
    "shown set": (
        FIRST,
        (*NEW, "--sets", "part", "--choose-on", "train", "--show-set", "test"),
        "test",
        "late",
    ),
    "cost": (FIRST, (*NEW, "--cost", "fp=1,fn=amount"), "amount", "loss"),
    "folds": (FIRST, (*NEW, "--folds", "part"), "part", "fold"),
    "filter column": (FIRST, (*NEW, "--where", "region=North"), "region", "area"),
    "filter value": (FIRST, (*NEW, "--where", "region!=North"), "North", "Upper"),
    "model": (STACKED, ("--models-in", "model", "--on", "id", "--threshold", "Net=0.3"), "Net", "Deep"),
    "model in view": (STACKED, ("--models-in", "model", "--on", "id", "--view", "Net"), "Net", "Deep"),
    "reference model": (STACKED, ("--models-in", "model", "--on", "id", "--compare-with=Net"), "Net", "Deep"),
    "amount": (FIRST, (*NEW, "--amount", "amount"), "amount", "loss"),
    "thresholds by": (FIRST, (*NEW, "--threshold-by", "region"), "region", "area"),
    "class name": (
        FIRST.replace("\n0,", "\nwell,"),
        (*NEW, "--positive=1", "--class-name=well=OK"),
        "well",
        "fit",
    ),
}


def numbers(found):
    models = sorted(found["models"].items(), key=lambda pair: pair[1]["threshold"])
    return found["rows"], [(one["threshold"], one["counts"], one.get("cost")) for _name, one in models]


@pytest.mark.parametrize("kind", SAVED_NAMES)
def test_a_name_is_matched_in_any_case_and_else_refused_or_asked_for(kind, write, capsys):
    rows, flags, name, other = SAVED_NAMES[kind]
    project = saved(write(rows), *flags)
    before = report(capsys, project)
    recased = report(capsys, project, "--data", write(rows.replace(name, name.upper()), "recased.csv"))
    assert numbers(recased) == numbers(before) and recased.keys() >= before.keys()

    changed = write(rows.replace(name, other), "changed.csv")
    assert f"“{name}”" in report(capsys, project, "--data", changed, status=2)
    opened = read_project(project, data=changed)
    with pytest.raises(UnknownName) as refusal:
        analyse_project(opened)
    assert other in refusal.value.known
    answered = analyse(renamed(opened.choices, refusal.value, other)).compute()
    assert numbers(json_report(answered)) == numbers(before)
    assert name not in repr(analyse(without(opened.choices, refusal.value)).choices.sets)


def test_flags_over_a_project_are_matched_or_refused(write, capsys):
    project = saved(write(FIRST), *NEW, "--by", "region", "--segment", "North")
    assert "Nroth" in report(capsys, project, "--segment", "Nroth", status=2)
    assert "regoin" in report(capsys, project, "--by", "regoin", status=2)
    assert "nwe" in report(capsys, project, "--view", "nwe", status=2)
    assert "old" in report(capsys, project, "--threshold", "old=0.3", status=2)
    assert report(capsys, project, "--by", "PART")["split"]["column"] == "part"
    assert report(capsys, project, "--by", "REGION", "--view", "NEW")["rows"] == 4


@pytest.mark.parametrize("thresholds", [("0.8",), ("old=0.2", "new=0.8")])
@pytest.mark.parametrize(
    "flags", [NEW, ("--score", "NEW"), ("--weight", "amount"), ("--cluster", "region"), ("--label", "LABEL")]
)
def test_a_threshold_stays_with_its_scores(thresholds, flags, write, capsys):
    project = saved(write(FIRST), "--score", "old", *NEW, *(f"--threshold={one}" for one in thresholds))
    assert report(capsys, project, *flags)["models"]["new"]["threshold"] == 0.8


def test_another_model_takes_no_threshold_and_that_is_said(write, capsys):
    project = saved(write(FIRST), *NEW, "--threshold", "0.8")
    both = report(capsys, project, *NEW, "--score", "old")["models"]
    assert (both["new"]["threshold"], both["old"]["threshold"]) == (0.8, 0.5)
    assert "“old”" in notices(report(capsys, project, "--score", "old"))["threshold_not_saved"]
    assert "“old”" in report(capsys, project, "--score", "old", "--keep-threshold", status=2)


def test_a_flag_that_stands_in_for_a_lost_column_takes_over_its_choices(write, capsys):
    project = saved(write(FIRST), *NEW, "--threshold", "new=0.8", "--positive", "0")
    data = write(FIRST.replace("new", "v2").replace("label", "truth"), "later.csv")
    found = report(capsys, project, "--data", data, "--score", "v2", "--label", "truth")
    assert (found["models"]["v2"]["threshold"], found["positive"]) == (0.8, "0")


def test_a_model_under_a_shared_rule_does_not_go_unseen(write, capsys):
    project = saved(write(STACKED), "--models-in", "model", "--on", "id", "--maximize", "f1")
    write(STACKED.replace("Net", "Deep"))
    assert "“Net”" in notices(report(capsys, project))["approved_missing"]
    assert "approved_missing" not in notices(report(capsys, project, "--where", "model!=Deep"))


def test_naming_one_side_keeps_the_other(write, capsys):
    data = write("label,score\n" + "".join(f"{'abcd'[row % 4]},{row / 20}\n" for row in range(20)))
    project = saved(data, "--positive", "a", "--positive", "b", "--threshold", "0.3", "--prevalence", "0.1")
    found = report(capsys, project, "--negative", "c")
    assert (found["positive_classes"], found["negative_classes"]) == (["a", "b"], ["c"])
    assert (found["models"]["score"]["threshold"], found["settings"]["prevalence"]) == (0.3, 0.1)
    assert report(capsys, project, "--negative", "b")["positive_classes"] == ["a"]


def test_a_change_of_weight_keeps_thresholds_and_pins(write):
    analysis = analysed(write(FIRST), score="new", threshold=0.8)
    analysis = analyse(analysis.choices.with_pin("today", 0.6), analysis)
    weighted = choosing.with_roles(analysis, analysis.choices.roles.revised(weight="amount"))
    assert analyse(weighted, analysis).choices.decision == analysis.choices.decision


def test_matching_leaves_the_matched_model_as_it_is(write):
    analysis = analysed(write(FIRST), score=["old", "new"], threshold="old=0.45")
    matched = analyse(choosing.with_others_matched(analysis, choosing.same_recall(analysis)), analysis)
    assert (matched.outcome.threshold, matched.outcome.main.origin) == (0.45, "hand")
    assert matched.nearest_outcome("new").main.rule.requirements[0].value == 0.75


@pytest.mark.parametrize("option", ["truth", "join"])
def test_a_further_file_that_changed_while_open_is_not_recorded_as_read(option, write, tmp_path):
    scores, labels = "id,score\na,0.9\nb,0.2\nc,0.6\n", "id,label\na,1\nb,0\nc,1\n"
    main, further = (scores, labels) if option == "truth" else (labels, scores)
    analysis = analysed(write(main), on="id", **{option: write(further, "further.csv")})
    save_project(analysis, tmp_path / "p.evalgui")
    assert not analyse_project(read_project(tmp_path / "p.evalgui")).choices.changed_data
    write(further.replace("c,", "c,0"), "further.csv")
    save_project(analysis, tmp_path / "p.evalgui")
    assert analyse_project(read_project(tmp_path / "p.evalgui")).choices.changed_data == ("further.csv",)
