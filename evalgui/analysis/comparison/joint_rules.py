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


def joint_rules(
    analysis: Analysis, markers: Sequence[str], progress: Progress = unwatched
) -> dict[Joining, JointRule]:
    """It is empty unless there are several markers, and each has labelled rows and a threshold here."""
    outcomes = [analysis.outcome_of(name) if name in analysis.targets else None for name in markers]
    if len(markers) < 2 or not all(outcomes) or not analysis.predictions.has_pairs:
        return {}
    rows = rows_with_all(analysis.predictions, markers)
    if not rows.size:
        return {}
    reached = list(filter(None, outcomes))
    votes = sum(one.flags_of(rows) for one in reached)
    voted = replace(rows, scores={"votes": np.asarray(votes, float)}, terms={}, unlabelled=None)
    target = Target(Subject(voted, 0, "votes", False), {}, reached[0].target.prevalence)
    found = {}
    for joining, step in in_stages(JOININGS, progress):
        least, parameters = len(markers) if joining == "both" else 1, reached[0].parameters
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
