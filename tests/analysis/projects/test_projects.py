import json
import os
import shutil
import subprocess
import sys
from dataclasses import fields, replace
from pathlib import Path

import pytest

from evalgui.analysis.analysing import analyse
from evalgui.analysis.choices import Choices
from evalgui.analysis.command import command_words
from evalgui.analysis.options import Options
from evalgui.analysis.projects import document
from evalgui.analysis.projects.project_opening import MissingData, analyse_project, read_project
from evalgui.cli import run
from evalgui.messages import InputError
from evalgui.report.exports.project_file import save_project
from evalgui.report.json_report import json_report
from evalgui.tables.opening import table_from_text
from evalgui.tables.table import FileSource

RELEASED = Path(__file__).parent / "format_1"
EVERYTHING = [
    ["--score", "new"],
    ["--score", "new", "--threshold", "none"],
    ["--score", "new", "--threshold=-inf", "--require", "recall>=0.5"],
    ["--score", "old", "--score", "new", "--threshold", "old=0.3", "--lower-is-positive-for", "old"],
    [
        "--score",
        "new",
        "--minimize",
        "cost",
        "--cost",
        "fp=1.5,fn=金额",
        "--prevalence",
        "0.2%",
        "--volume",
        "1e5",
    ],
    [
        "--score",
        "new",
        "--maximize",
        "precision",
        "--require",
        "recall>=0.5",
        "--guarantee",
        "--confidence",
        "0.9",
    ],
    ["--score", "new", "--threshold", "0.8", "--review-capacity", "50", "--volume", "100", "--beta", "3"],
    ["--score", "new", "--by", "month", "--segment", "2025-02", "--fixed-prevalence", "0.1"],
    [
        "--score",
        "new",
        "--bootstrap",
        "100",
        "--seed",
        "5",
        "--cluster",
        "card",
        "--partial-auc",
        "recall=0.5:1",
    ],
    ["--score", "new", "--weight", "金额", "--positive", "no"],
]


@pytest.fixture
def data(tmp_path):
    (tmp_path / "work" / "data").mkdir(parents=True)
    return Path(shutil.copy(RELEASED / "synthetic.csv", tmp_path / "work" / "data"))


@pytest.fixture
def project(data):
    assert (
        run(
            [
                "report",
                str(data),
                "--score",
                "new",
                "--threshold",
                "0.4",
                "-o",
                str(data.parents[1] / "p.evalgui"),
            ]
        )
        == 0
    )
    return data.parents[1] / "p.evalgui"


def report(capsys, *arguments, kind="json"):
    capsys.readouterr()
    status = run(["report", *map(str, arguments), "--format", kind])
    printed = capsys.readouterr()
    assert status in (0, 1), printed.err
    return json.loads(printed.out) if kind == "json" else printed.out


@pytest.mark.parametrize("flags", EVERYTHING)
def test_a_moved_project_gives_the_report_of_its_flags(data, flags, capsys, tmp_path):
    before = [report(capsys, data, *flags, kind=kind) for kind in ("json", "text")]
    run(["report", str(data), *flags, "-o", str(tmp_path / "work" / "p.evalgui")])
    moved = (tmp_path / "work").rename(tmp_path / "新 的") / "p.evalgui"
    assert [report(capsys, moved, kind=kind) for kind in ("json", "text")] == before
    assert str(tmp_path) not in moved.read_text("utf-8")


@pytest.mark.parametrize("flags", EVERYTHING)
def test_the_command_gives_the_same_numbers(data, flags, capsys, tmp_path):
    run(["report", str(data), *flags, "-o", str(tmp_path / "p.evalgui")])
    analysis = analyse_project(read_project(tmp_path / "p.evalgui")).compute()
    again, first = report(capsys, *command_words(analysis, full_paths=True)[1:]), report(capsys, data, *flags)
    assert {**again, "notices": None} == {**first, "notices": None}


def test_notices_of_inference_are_given_again(write, capsys, tmp_path):
    rows = "".join(f"{'yes' if i % 2 else 'no'},{(i % 2 + i / 400) / 2}\n" for i in range(400))
    data = write(f"label,score\n{rows}yse,0.5\n")
    run(["report", str(data), "-o", str(tmp_path / "p.evalgui")])
    assert report(capsys, tmp_path / "p.evalgui") == report(capsys, data)
    assert "stray_class" in [notice["code"] for notice in report(capsys, data)["notices"]]


def test_format_1_opens_whole():
    choices = analyse_project(read_project(RELEASED / "everything.evalgui")).choices
    assert not choices.changed_data
    assert (choices.prevalence, choices.volume, choices.beta) == (0.05, 1000, 3)
    assert choices.costs == {"fp": 1.5, "fn": "金额"}
    assert (choices.roles.scores, choices.roles.cluster, choices.roles.positives) == (
        ("old", "new"),
        "card",
        ("yes",),
    )
    assert (choices.lower_is_positive, choices.target, choices.note) == ({"old"}, "new", "Why: 因为")
    assert (choices.split.column, choices.segment, choices.second_file.path.name) == (
        "month",
        "2025-02",
        "synthetic.csv",
    )
    assert (choices.uncertainty.confidence, choices.uncertainty.seed, choices.uncertainty.partial.low) == (
        0.9,
        5,
        0.5,
    )
    decision = choices.decision
    assert [(pin.name, pin.threshold) for pin in decision.pins] == [("today", 0.61), ("all", float("-inf"))]
    assert (decision.rule.goal.metric, decision.rule.goal.guaranteed, decision.review.capacity) == (
        "precision",
        True,
        50,
    )
    assert choices.decision_for("old").rule.threshold == 0.3


def test_every_choice_is_saved(project):
    (positive,) = read_project(project).choices.roles.positives
    rare = ["--class-name", f"{positive}=Fraud", "--decide-unlabelled", "--try-as", "Later"]
    rare += ["--confirm-prevalence"]
    rare += ["--try-on", str(read_project(project).data.path)]
    assert run(["report", str(project), *rare, "-o", str(project)]) < 2
    saved = json.loads(project.read_text("utf-8"))["choices"]
    keys = document._KEYS[Choices]
    unsaved = {field.name for field in fields(Choices) if not keys[field.name]}
    assert unsaved == {
        "changed_data",
        "rule_chosen_on",
        "is_resolved",
        "left_behind",
        "approval",
        "accepts_move",
    }
    # Some keys are written only when they are used; tests/analysis/test_options.py uses each.
    assert set(filter(None, keys.values())) - set(saved) <= document._SAVED_IF_USED
    assert {"class_names", "decide_unlabelled", "confirm_prevalence"} <= set(saved)
    assert "trial" in saved and not {"changed_data", "is_resolved", "second_file"} & set(saved)


def test_flags_take_the_place_of_what_was_saved(project, capsys):
    def model(*flags):
        return report(capsys, project, *flags)["models"]["new"]

    assert (model()["threshold"], model("--threshold", "0.7")["threshold"]) == (0.4, 0.7)
    assert model("--prevalence", "0.01")["threshold"] == 0.4
    assert run(["report", str(project), "--require", "precision>=0.999"]) == 1
    assert list(report(capsys, project, "--score", "old")["models"]) == ["old"]


def test_changed_data_is_announced(project, data, capsys):
    assert "data_changed" not in json.dumps(report(capsys, project))
    data.write_text(data.read_text("utf-8").replace("yes", "no", 1), "utf-8")
    assert report(capsys, project)["notices"][0]["code"] == "data_changed"


def test_data_that_changed_before_saving_is_announced_too(data, tmp_path):
    analysis = analyse(Options(score="new").choices(FileSource(data)))
    data.write_text(data.read_text("utf-8").replace("yes", "no", 1), "utf-8")
    save_project(analysis, tmp_path / "p.evalgui")
    assert analyse_project(read_project(tmp_path / "p.evalgui")).choices.changed_data == (data.name,)


def test_missing_data_is_named_and_can_be_given(project, data, capsys, tmp_path):
    before, elsewhere = report(capsys, project), data.rename(tmp_path / data.name)
    with pytest.raises(MissingData, match=r"synthetic\.csv"):
        read_project(project)
    assert report(capsys, project, "--data", elsewhere) == before
    elsewhere.rename(project.parent / data.name)
    assert report(capsys, project) == before


def test_pasted_data_is_kept_beside_the_project(tmp_path):
    pasted = table_from_text("label\tscore\n1\t0,9\n0\t0,25\n1\t\n1\t0,3\n0\t0,5\n", "Pasted: table")
    analysis = analyse(replace(Choices(pasted), note="x"))
    for _ in range(2):
        save_project(analysis, tmp_path / "p.evalgui")
    assert len(list(tmp_path.iterdir())) == 2
    again = analyse_project(read_project(tmp_path / "p.evalgui"))
    assert json_report(again.compute()) == json_report(analysis.compute())


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ('"format": 2', '"format": 3, "more": 1', "newer_project"),
        ('"format": 2', '"format": "2"', "not_a_project"),
        ('"choices"', '"choi', "not_a_project"),
        ('"prevalence": null', '"prevalence": 7', "damaged_project"),
        ('"prevalence": null', '"prevalance": 0.1', "damaged_project"),
        ('"lower_is_positive": false', '"lower_is_positive": "false"', "damaged_project"),
        ('"confidence": 0.95', '"confidence": 95', "damaged_project"),
        ('"goal": null', '"goal": {"metric": "luck"}', "damaged_project"),
        ('"goal": null', '"goal": {"metric": "costly"}', "damaged_project"),
        ('"threshold": 0.4', '"threshold": [0.4]', "damaged_project"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused(project, old, new, code):
    text = project.read_text("utf-8")
    assert old in text
    project.write_text(text.replace(old, new), "utf-8")
    with pytest.raises(InputError) as refusal:
        read_project(project)
    assert refusal.value.code == code


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_project_saved_by_notepad_opens(project, encoding):
    project.write_text(project.read_text("utf-8"), encoding, newline="\r\n")
    assert read_project(project).choices.rule().threshold == 0.4


@pytest.mark.skipif(os.name == "nt", reason="limits and signals of POSIX")
@pytest.mark.parametrize(
    ("mishap", "status"),
    [
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))", 2),  # as a disk that fills midway
        ("os.fsync = lambda _: os.kill(os.getpid(), 9)", -9),
    ],
)
def test_a_failed_save_leaves_the_old_file_whole(project, mishap, status):
    before = project.read_bytes()
    arguments = ["report", str(project), "--threshold", "0.9", "-o", str(project)]
    script = f"import os, resource, sys; from evalgui.cli import run; {mishap}; sys.exit(run({arguments!r}))"
    assert subprocess.run([sys.executable, "-B", "-c", script], capture_output=True).returncode == status
    assert project.read_bytes() == before
