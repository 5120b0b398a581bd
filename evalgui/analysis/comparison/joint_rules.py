"""The rules "both positive" and "either positive", with each marker at its own threshold."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Decision, Rule
from evalgui.analysis.combining.scoring import rows_with_all
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.subject import Subject
from evalgui.analysis.target import Target
from evalgui.analysis.uncertainty.intervals import Intervals, rate_intervals
from evalgui.progress import Progress, in_stages, unwatched

Joining = Literal["both", "either"]
JOININGS: tuple[Joining, ...] = ("both", "either")


class JointRule(NamedTuple):
    outcome: Outcome
    intervals: Intervals


def votes_of(analysis: Analysis, markers: Sequence[str]) -> Subject | None:
    """Score each row that has all the markers by how many of them are positive."""
    if not can_join(analysis, markers):
        return None
    rows = rows_with_all(analysis.predictions, markers)
    if not rows.size:
        return None
    votes = sum(analysis.nearest_outcome(name).flags_of(rows) for name in markers)
    voted = replace(rows, scores={"votes": np.asarray(votes, float)}, terms={}, unlabelled=None)
    return Subject(voted, 0, "votes", False)


def can_join(analysis: Analysis, markers: Sequence[str]) -> bool:
    are_decided = all(name in analysis.targets and analysis.outcome_of(name) for name in markers)
    return len(markers) > 1 and are_decided and analysis.predictions.has_pairs


def votes_needed(joining: Joining, markers: Sequence[str]) -> int:
    return len(markers) if joining == "both" else 1


def joint_rules(
    analysis: Analysis, markers: Sequence[str], progress: Progress = unwatched
) -> dict[Joining, JointRule]:
    """It is empty unless there are several markers, and each has labelled rows and a threshold here."""
    if (votes := votes_of(analysis, markers)) is None:
        return {}
    target, found = Target(votes, {}, analysis.targets[markers[0]].prevalence), {}
    for joining, step in in_stages(JOININGS, progress):
        least, parameters = votes_needed(joining, markers), analysis.nearest_outcome(markers[0]).parameters
        outcome = Outcome(target, Decision(Rule(float(least))), parameters)
        found[joining] = JointRule(outcome, rate_intervals(target, least, parameters, step))
    return found


def joint_rules_by_set(
    analysis: Analysis, markers: Sequence[str], progress: Progress = unwatched
) -> dict[str, dict[Joining, JointRule]]:
    """Judge the rules in every set. Without sets, or in a segment, the one key is the empty text."""
    if not analysis.choices.has_sets or analysis.basis.focus:
        return {"": joint_rules(analysis, markers, progress)}
    sets, found = analysis.sets, {}
    for name, step in in_stages(sets.names, progress):
        choices = analysis.choices.with_sets(shown=None if name == sets.chosen else name)
        found[name] = joint_rules(Analysis(choices, sets.basis_of(name, step)), markers, step)
    return found
