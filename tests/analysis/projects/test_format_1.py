"""Projects of format 1 keep their keys and their numbers. Those in format_1 were saved by evalgui 0.1.0."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from evalgui.analysis.projects.document import as_text
from evalgui.analysis.projects.project_opening import read_project
from evalgui.cli import run
from evalgui.messages import InputError
from tests.running import key_paths, spelt_out
from tests.tallying.reports import flat

FOLDER = Path(__file__).parent / "format_1"
PROJECTS = sorted(path.name for path in FOLDER.glob("*.evalgui"))

FILE = "{path,sha256,encoding,sheet}"
ROLES = (
    "{task,labels,scores,predicted,positive,count,weight,confidence_of_predicted,other_classes,first_of,"
    f"cluster,truth.{{source.{FILE},on,unmatched}},joined.{{source.{FILE},on}}}}"
)
RULE = "{threshold,capacity,goal.{metric,maximize,guaranteed,requirements.{metric,at_least,value}}}"
KEYS = f"""
    format written_by table_name recovers given_roles.{ROLES}
    choices.{{source,trial}}.{FILE}
    choices.roles.{ROLES}
    choices.{{lower_is_positive,costs.{{fp,fn}},prevalence,volume,beta,target,min_confidence,segment,note}}
    choices.{{for_all,decisions.*}}.{{rule,review}}.{RULE}
    choices.{{for_all,decisions.*}}.pins.{{name,threshold}}
    choices.uncertainty.{{confidence,bootstrap,seed,partial.{{metric,low,high}}}}
    choices.split.{{column,grouping,bins,date_order,fixed_prevalence}}
"""


def with_every_part():
    project, roles = read_project(FOLDER / "everything.evalgui"), read_project(FOLDER / "joined.evalgui")
    decision = replace(project.choices.decision, review=project.choices.decision.rule)
    choices = replace(project.choices, roles=roles.choices.roles, for_all=decision, decisions={"*": decision})
    return replace(project, choices=choices, given_roles=choices.roles)


def test_every_key_of_format_1_is_written_and_read_back(tmp_path):
    folder = Path(shutil.copytree(FOLDER, tmp_path / "copy"))
    text = as_text(with_every_part(), FOLDER)
    assert spelt_out(KEYS) - key_paths(json.loads(text)) == set()
    (folder / "all.evalgui").write_text(text, "utf-8")
    assert as_text(read_project(folder / "all.evalgui"), folder) == text


@pytest.mark.parametrize("name", PROJECTS)
def test_saving_again_keeps_every_value_under_its_key(name):
    saved = json.loads((FOLDER / name).read_text("utf-8"))
    again = json.loads(as_text(read_project(FOLDER / name), FOLDER))
    del saved["written_by"], saved["format"]
    assert flat(saved).items() <= flat(again).items()


def counts(tp, fp, fn, tn):
    return {"tp": tp, "fp": fp, "fn": fn, "tn": tn}


NUMBERS = {
    "multiclass": {
        "coverage": {"min_confidence": 0.5, "answered": 4, "wrong": 0},
        "per_class": {
            "cat": {"roc_auc": 10 / 12, "counts": counts(2, 1, 1, 3)},
            "dog": {"one_vs_rest": {"threshold": 0.4, "counts": counts(2, 1, 0, 4)}},
        },
    },
    "multilabel": {
        "per_class": {
            "spam": {"threshold": 0.3, "set_by": "goal", "counts": counts(3, 1, 0, 2)},
            "rude": {"threshold": 0.25, "set_by": "hand", "counts": counts(2, 1, 0, 3)},
        }
    },
    "joined": {
        "rows": 10,
        "positive": "阳性",
        "models": {
            "score": {"roc_auc": 20 / 24, "counts": counts(3, 2, 1, 4)},
            "rival": {"roc_auc": 22 / 24, "counts": counts(3, 1, 1, 5)},
        },
    },
    "review_band": {
        "models": {
            "new": {
                "counts": counts(39, 1, 10, 70),
                "review": {
                    "threshold": 0.634,
                    "bands": {"review": {"positives": 6, "negatives": 7, "per_day": 130}},
                },
            }
        }
    },
    "guarantee": {
        "models": {
            "new": {
                "threshold": 0.703,
                "counts": counts(39, 1, 10, 70),
                "guarantee": {"holds": True, "confidence": 0.9},
            }
        }
    },
    "unreachable": {"models": {"new": {"threshold": None, "set_by": "unreachable", "counts": None}}},
}


@pytest.mark.parametrize("name", NUMBERS)
def test_a_project_gives_the_numbers_that_it_gave(name, capsys):
    status = run(["report", str(FOLDER / f"{name}.evalgui"), "--format", "json"])
    found, expected = flat(json.loads(capsys.readouterr().out)), flat(NUMBERS[name])
    assert status == (1 if name == "unreachable" else 0)
    assert {path: found[path] for path in expected} == pytest.approx(expected)
    assert "data_changed" not in found.values()


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"trial": {', '"trial": {"place": 1, ', r"\(choices\.trial\)"),
        ('"trial": {', '"second_file": {', r"\(choices\)"),
        ('"volume": 1000.0', '"volume": -1', "“-1.0”"),
        ('"bootstrap": 200', '"bootstrap": 5', "“5”"),
        ('"seed": 5', '"seed": -5', "“-5”"),
        ('"low": 0.5', '"low": 1.0', "not a range"),
        ('"bins": null', '"bins": 0', "“0”"),
        ('"fixed_prevalence": null', '"fixed_prevalence": 2', "“2.0”"),
        ('"fp": 1.5', '"fp": "inf", "tp": ""', "not a cost"),
        ('"capacity": 50.0', '"capacity": 0', "“0.0”"),
        ('"value": 0.5', '"value": 5', "“5.0”"),
    ],
)
def test_a_value_that_could_not_be_typed_is_refused_by_name(write, old, new, named):
    text = (FOLDER / "everything.evalgui").read_text("utf-8")
    with pytest.raises(InputError, match=named) as refusal:
        read_project(write(text.replace(old, new), "edited.evalgui"))
    assert refusal.value.code == "damaged_project"
