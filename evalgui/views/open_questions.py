"""What the columns dialog still has to ask, all at once, and what it says when nothing is open."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from evalgui.messages import InputError, _, listed
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.proposal import Proposal
from evalgui.predictions.questions import Question
from evalgui.predictions.roles.conventions import alarm_among, are_conventional

Part = Literal["label", "scores", "sides", "joined", "rare"]  # of the dialog

_PART_OF_FLAG: dict[str, Part] = {
    "--label": "label",
    "--score": "scores",
    "--order": "scores",
    "--skip-bad-cells": "scores",
    "--positive": "sides",
    "--negative": "sides",
}
# The lists show the candidates, so these are asked in fewer words than the command uses.
_SHOWN_BY_LISTS = ("which_label", "which_score", "which_positive")


@dataclass(frozen=True)
class OpenQuestion:
    part: Part
    text: str
    must_be_answered: bool = True  # False where the user may go on as things are


def open_questions(
    proposal: Proposal, picked: Roles, classes: Sequence[str], lacks_sides: bool
) -> list[OpenQuestion]:
    """List what is open, given the roles that are `picked`, their `proposal`, and the label's `classes`."""
    problem, found = proposal.problem, proposal.roles
    code = problem.code if problem else None
    if problem and code not in _SHOWN_BY_LISTS:
        return [OpenQuestion(_part_of(problem, picked), str(problem), isinstance(problem, Question))]
    questions = []
    if code == "which_label":
        text = _("More than one column could be the true class; choose one.")
        questions.append(OpenQuestion("label", text))
    if not picked.scores and not picked.predicted and (found.scores or not found.predicted):
        questions.append(OpenQuestion("scores", _("For the score, choose one, or several to compare.")))
    is_unclear_pair = len(classes) == 2 and not (are_conventional(classes) or alarm_among(classes))
    has_sides = found.task == "binary" or code == "which_positive" or picked.names_a_side
    if lacks_sides and (has_sides or (code == "which_score" and is_unclear_pair)):
        questions.append(OpenQuestion("sides", _which_sides(classes)))
    elif code == "which_positive" and picked.positives:
        text = _("Check that {name} is the positive class.").format(name=listed(picked.positives))
        questions.append(OpenQuestion("sides", text, must_be_answered=False))
    elif problem and not questions:
        questions.append(OpenQuestion(_part_of(problem, picked), str(problem)))
    return questions


def _which_sides(classes: Sequence[str]) -> str:
    if len(classes) > 2:
        return _("Of the {count:,} groups, choose which are the cases and which the controls.").format(
            count=len(classes)
        )
    return _("Choose which class is the positive one.")


def _part_of(problem: InputError, picked: Roles) -> Part:
    flag = (problem.option or "--score").split()[0].rstrip(",")
    if flag in ("--on", "--join", "--sheet", "--encoding") and picked.joined and not picked.truth:
        return "joined"
    return _PART_OF_FLAG.get(flag, "rare")


def ready_text(found: Roles) -> str:
    """Say how the table will be read with these roles, where nothing is open."""
    if found.no_labels:
        return _("Ready. There are no labels, so each row only gets a decision.")
    if found.task == "multiclass":
        return _("Ready. All classes are judged together; to judge some against the others, tick the cases.")
    if found.predicted and not found.scores:
        return _("Ready. There is no score, so the predictions in {column} are judged.").format(
            column=listed([found.predicted])
        )
    return _("Ready. Check the ticks, then show the result.")
