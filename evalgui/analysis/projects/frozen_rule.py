"""A project's rule on data with no labels. No goal can be solved there, so its thresholds are frozen."""

import math
from contextlib import suppress
from dataclasses import replace

from evalgui.analysis.analysing import analyse, analyse_again
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.approval import Approval
from evalgui.analysis.choices import Choices, Decision, Rule
from evalgui.analysis.options import Options
from evalgui.analysis.projects.labels_apart import with_labels_apart
from evalgui.analysis.projects.project import Project
from evalgui.analysis.projects.refresh import approval_of, check_all_are_kept, keeping
from evalgui.analysis.sets.second_file import choices_for
from evalgui.messages import InputError
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.no_labels import without_labels
from evalgui.progress import Progress, stage
from evalgui.tables.fingerprint import fingerprint
from evalgui.tables.opening import open_table
from evalgui.tables.places import exists
from evalgui.tables.table import Source


def analyse_with_rule(
    project: Project, source: Source, options: Options | None, progress: Progress
) -> Analysis:
    """Decide the rows of `source` with the thresholds that the project had on its own data."""
    saved, own = project.choices, project.as_saved or project
    if not is_set_by_hand(options.over(saved) if options else saved):
        saved = replace(saved, approval=approval_in(project, stage(progress, 0, 0.5)))
    saved = keeping(with_labels_apart(saved))
    choices, lacking = choices_for(saved, open_table(source))
    choices = replace(
        choices,
        source=source,
        roles=without_labels(choices.roles),
        costs={},
        prevalence=None,
        for_all=_without_goals(saved.for_all),
        decisions={name: _without_goals(one) for name, one in saved.decisions.items()},
        target=saved.target,
        combining=saved.combining,
        class_names=saved.class_names,
        model_names=saved.model_names,
        figures=saved.figures,
        # They are about the project's own file, and not about others that its rule is lent to.
        corrections=saved.all_corrections if project.as_saved is None else (),
        rule_chosen_on=own.table_name or own.data.path.name,
        is_resolved=False,
        left_behind=frozenset([*lacking, *(one.value for one in saved.class_names)]),
        approval=saved.approval,
    )
    analysis = analyse(options.over(choices) if options else choices, None, stage(progress, 0.5, 1))
    if not (options and options.given.keys() & {"maximize", "minimize"}):
        check_all_are_kept(analysis)
    # There are no labels to set today's figures against the project's.
    approval = Approval(lent=saved.approval.targets if saved.approval else {})
    return analysis.with_thresholds(replace(analysis.choices, approval=approval))


def is_set_by_hand(saved: Choices) -> bool:
    decisions = map(saved.decision_for, {*saved.roles.scores, *saved.decisions})
    if saved.combining.is_on and not saved.combining.kept:
        return False
    return all(rule.threshold is not None for one in decisions for rule in (one.rule, one.review) if rule)


def _without_goals(decision: Decision) -> Decision:
    return replace(decision, rule=_alone(decision.rule), review=decision.review and _alone(decision.review))


def _alone(rule: Rule) -> Rule:
    """A project's grade may be absent from the new rows, so only a text with no number yet is read again."""
    is_unread = rule.threshold is not None and math.isnan(rule.threshold)
    own = tuple(one if math.isnan(one.threshold) else replace(one, typed=None) for one in rule.segments)
    return Rule(rule.threshold, typed=rule.typed if is_unread else None, segments=own)


def approval_in(project: Project, progress: Progress) -> Approval:
    """What the project recorded. One of format 1 recorded nothing, so it is found again on its own data."""
    approval, own = project.choices.approval, project.as_saved or project
    if approval and approval.file:
        return approval
    for path, saved in own.hashes.items():
        if not exists(path) or fingerprint(path, lambda _share: progress(0.0)) != saved:
            raise InputError(
                "rule_needs_data",
                "The project's threshold is found on {file}, which is missing or has changed; put that file "
                "back, or save the project with a threshold set by hand.",
                file=path.name,
            )
    return approval_of(analyse_as_saved(own.choices, None, progress, is_same_reading=True))


def analyse_as_saved(
    choices: Choices, given_roles: Roles | None, progress: Progress, is_same_reading: bool
) -> Analysis:
    """Scores that were saved as written stay so, since their thresholds must mean what they meant."""
    as_written = replace(choices, roles=replace(choices.roles, score_is="raw"))
    try:
        analysis = analyse_again(choices, given_roles, stage(progress, 0, 0.9))
    except InputError as error:
        # Two columns that were saved as two models may have been taken for one model's logits.
        if error.code != "unknown_target" or choices.roles.score_is is not None:
            raise
        with suppress(InputError):
            return analyse_again(as_written, None, stage(progress, 0.9, 1))
        raise
    kind = analysis.choices.roles.score_is
    if choices.roles.score_is is None and (kind == "logits" or (kind == "confidence" and is_same_reading)):
        del analysis
        return analyse_again(as_written, None, stage(progress, 0.9, 1))
    progress(1.0)
    return analysis
