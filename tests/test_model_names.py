"""A model's given name is what people read, and never what programs read."""

import json
import re

import numpy as np
import pytest

from evalgui.analysis.projects.project_opening import read_project
from evalgui.cli import run
from evalgui.messages import InputError
from evalgui.report.formats import printed_report
from tests.running import analysed

NAMES = {"col_a": "CA19-9", "col_b": "CEA, serum"}


def markers(first="col_a"):
    """Synthetic markers of two sites, of which the first marker is the better."""
    random = np.random.default_rng(0)
    lines = [f"label,{first},col_b,site"]
    for row in range(120):
        one, other = random.normal((2 * (row % 2), 0.5 * (row % 2))) + 10
        lines.append(f"{row % 2},{one:.3f},{other:.3f},{'east' if row < 60 else 'west'}")
    return "\n".join(lines)


@pytest.mark.parametrize(
    "more", [{}, {"by": "site"}, {"sets": "site", "choose_on": "east"}, {"folds": "site"}]
)
def test_a_report_has_the_columns_names_only_where_it_tells_how_the_file_was_read(write, more):
    analysis = analysed(write(markers()), score=[*NAMES], model_name=NAMES, **more)
    report = printed_report(analysis, "text", 0)
    assert "“CA19-9” ranks better than “CEA, serum”" in report
    assert "Flag as positive when CA19-9 ≥" in report
    assert len([line for line in report.splitlines() if re.search("col_[ab]", line)]) <= 1


def test_json_keeps_the_columns_names(write):
    path = write(markers())
    named, plain = (
        json.loads(printed_report(analysed(path, score=[*NAMES], model_name=names), "json", 0))
        for names in (NAMES, None)
    )
    assert named["models"] == plain["models"]
    assert named["comparisons"] == plain["comparisons"]


def test_a_column_may_have_an_equals_sign_in_its_own_name(write):
    analysis = analysed(write(markers("C=0.1")), score=["C=0.1", "col_b"], model_name="C=0.1=Lasso, k=3")
    assert analysis.title_of("C=0.1") == "Lasso, k=3"


@pytest.mark.parametrize(
    ("given", "code"),
    [("col_c=X", "unknown_target"), ("col_a=col_b", "same_model_name"), ("col_a", "bad_model_name")],
)
def test_a_name_that_cannot_apply_is_refused(write, given, code):
    with pytest.raises(InputError) as raised:
        analysed(write(markers()), score=[*NAMES], model_name=given)
    assert raised.value.code == code


def test_a_project_keeps_the_names_of_the_models_that_stay(write, tmp_path, capsys):
    project, names = tmp_path / "a.evalgui", [f"--model-name={model}={name}" for model, name in NAMES.items()]
    assert (
        run(["report", str(write(markers())), "--score=col_a", "--score=col_b", *names, "-o", str(project)])
        == 0
    )
    assert read_project(project).choices.title_of("col_b") == "CEA, serum"
    assert run(["report", str(project), "--score=col_a"]) == 0
    assert "when CA19-9 ≥" in capsys.readouterr().out
