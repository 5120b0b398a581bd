"""Projects of format 2 keep their keys and their numbers. Those in format_2 are never written again."""

import json
import shutil
from pathlib import Path

import pytest

from evalgui.analysis.projects.document import as_text
from evalgui.analysis.projects.project_opening import read_project
from evalgui.messages import InputError
from tests.analysis.projects.weeks import notices, report, saved
from tests.tallying.reports import flat

FOLDER = Path(__file__).parent / "format_2"
FORMAT_1 = Path(__file__).parent / "format_1"


@pytest.mark.parametrize("name", ["goal", "locked", "moved"])
def test_saving_again_keeps_every_value_under_its_key(name):
    path = FOLDER / f"{name}.evalgui"
    first, again = json.loads(path.read_text("utf-8")), json.loads(as_text(read_project(path), FOLDER))
    del first["written_by"], first["format"]
    assert flat(first).items() <= flat(again).items()


@pytest.mark.parametrize(
    ("name", "threshold", "status"), [("goal", 0.35, 0), ("locked", 0.6, 1), ("moved", 0.35, 0)]
)
def test_a_project_gives_what_it_approved(name, threshold, status, capsys):
    found = report(
        capsys, FOLDER / f"{name}.evalgui", "--data", FOLDER / "synthetic_second.csv", status=status
    )
    assert found["models"]["new"]["threshold"] == threshold
    assert found["then_and_now"]["results"]["new"]["then"]["threshold"] == 0.6
    assert ("threshold_moved" in notices(found)) == (name != "locked")


@pytest.mark.parametrize("name", sorted(path.name for path in FORMAT_1.glob("*.evalgui")))
def test_format_1_gives_the_same_report_once_it_is_saved_as_format_2(name, tmp_path, capsys):
    old = Path(shutil.copytree(FORMAT_1, tmp_path / "copy")) / name
    new = saved(old, name="new.evalgui")
    assert json.loads(new.read_text("utf-8"))["format"] == 2
    assert read_project(new).choices == read_project(old).choices
    status = 1 if name in ("unreachable.evalgui", "everything.evalgui") else 0
    assert report(capsys, new, status=status) == report(capsys, old, status=status)


def test_format_1_keeps_the_keys_that_were_added_to_it(write, capsys):
    shutil.copy(FOLDER / "synthetic_first.csv", write("").with_name("first.csv"))
    choices = {
        "source": {"path": "first.csv"},
        "roles": {"scores": ["new"], "where": [{"column": "region", "comparison": "=", "values": ["North"]}]},
        "sets": {"column": "part", "choose_on": "train", "show_set": "test"},
        "class_names": [{"value": "1", "name": "Fraud"}],
        "for_all": {"rule": {"goal": {"metric": "f1"}}},
    }
    old = write(json.dumps({"format": 1, "written_by": "evalgui 0.1.0", "choices": choices}), "old.evalgui")
    for project in (old, saved(old)):
        found = report(capsys, project)
        assert (found["rows"], found["where"], found["models"]["new"]["threshold"]) == (
            2,
            ["region=North"],
            0.9,
        )
        assert read_project(project).choices.class_names[0].name == "Fraud"


def test_a_lock_with_no_threshold_is_refused(write):
    text = (FOLDER / "locked.evalgui").read_text("utf-8").replace('"threshold": 0.6', '"threshold": null')
    with pytest.raises(InputError, match="A lock needs"):
        read_project(write(text, "edited.evalgui"))
