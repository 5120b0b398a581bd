"""A project's rule on data with no labels. No goal can be solved there, so its thresholds are frozen."""

import math
from dataclasses import replace

from evalgui.analysis.analysis import Analysis, analyse
from evalgui.analysis.choices import Choices, Decision, Rule
from evalgui.analysis.options import Options
from evalgui.analysis.projects.project import Project
from evalgui.analysis.sets.second_file import choices_for
from evalgui.messages import InputError, quoted
from evalgui.predictions.no_labels import without_labels
from evalgui.progress import Progress, stage
from evalgui.tables.fingerprint import fingerprint
from evalgui.tables.opening import open_table
from evalgui.tables.table import Source


def analyse_with_rule(
    project: Project, source: Source, options: Options | None, progress: Progress
) -> Analysis:
    """Decide the rows of `source` with the thresholds that the project has on its own data."""
    saved, own = project.choices, project.as_saved or project
    asked = options.over(saved) if options else saved
    choices, _lacking = choices_for(saved, open_table(source))
    choices = replace(
        choices,
        source=source,
        roles=without_labels(choices.roles),
        costs={},
        prevalence=None,
        decisions=_set_by_hand(asked) or _solved_decisions(_on_own_data(own, stage(progress, 0, 0.5))),
        target=saved.target,
        class_names=saved.class_names,
        rule_chosen_on=own.table_name or own.data.path.name,
    )
    return analyse(options.over(choices) if options else choices, None, stage(progress, 0.5, 1))


def _set_by_hand(saved: Choices) -> dict[str, Decision] | None:
    """The decisions without their goals, if every threshold is given."""
    decisions = {name: saved.decision_for(name) for name in {*saved.roles.scores, *saved.decisions}}
    rules = (rule for one in decisions.values() for rule in (one.rule, one.review) if rule)
    if any(rule.threshold is None for rule in rules):
        return None
    return {
        name: Decision(_alone(one.rule), one.review and _alone(one.review), one.pins)
        for name, one in decisions.items()
    }


def _alone(rule: Rule) -> Rule:
    """A project's grade may be absent from the new rows, so only a text with no number yet is read again."""
    is_unread = rule.threshold is not None and math.isnan(rule.threshold)
    return Rule(rule.threshold, typed=rule.typed if is_unread else None)


def _on_own_data(project: Project, progress: Progress) -> Analysis:
    for path, saved in project.hashes.items():
        if not path.exists() or fingerprint(path, lambda _share: progress(0.0)) != saved:
            raise InputError(
                "rule_needs_data",
                "The project's threshold is found on {file}, which is missing or has changed; put that file "
                "back, or save the project with a threshold set by hand.",
                file=path.name,
            )
    return analyse(project.choices, None, progress).chosen


def _solved_decisions(chosen: Analysis) -> dict[str, Decision]:
    decisions = {}
    for name in chosen.targets:
        outcome = chosen.nearest_outcome(name)
        if not all(point.is_reached for point in outcome.points):
            raise InputError(
                "no_rule",
                "No threshold meets the project's goal for {name}, so it has no rule to apply.",
                name=quoted(name),
            )
        review = Rule(outcome.review.threshold) if outcome.review else None
        decisions[name] = Decision(Rule(outcome.threshold), review, outcome.decision.pins)
    return decisions
