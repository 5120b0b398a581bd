"""Changes of the choices that concern several models: which they are, and a goal that evens them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.combining_choice import Combining
from evalgui.analysis.choices import Choices, Decision, Rule
from evalgui.analysis.combined_model import why_not_combinable
from evalgui.analysis.comparison.pairs import has_models
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.uncertainty.tuning import tuned_by
from evalgui.core.arrays import Floats
from evalgui.core.goals import Goal, Requirement
from evalgui.core.score_axis import suitable_scale
from evalgui.predictions.column_roles import Joined, Roles
from evalgui.predictions.equation import COMBINED, Term
from evalgui.predictions.joins.joined_table import joined_titles, score_file_with, score_files
from evalgui.tables.table import FileSource


def with_roles(analysis: Analysis, roles: Roles) -> Choices:
    """As `Choices.with_roles`; but where only the set of models changes, the others keep their choices."""
    choices = analysis.choices
    renamed = _columns_under(analysis, roles.joined)
    staying = {name: renamed[name] for name in analysis.targets if renamed.get(name) in roles.scores}
    others_stay = replace(choices.roles, scores=roles.scores, joined=roles.joined) == roles
    if not (others_stay and staying and has_models(analysis)):
        return choices.with_roles(roles)
    terms = [term._replace(marker=staying.get(term.marker, term.marker)) for term in choices.combining.terms]
    staying |= {COMBINED: COMBINED} if terms else {}
    return replace(
        choices,
        combining=replace(Combining.of(terms), kept=choices.combining.kept),
        roles=roles,
        lower_is_positive=frozenset(staying[old] for old in staying if choices.is_lower_positive(old))
        or False,
        for_all=Decision(Rule(goal=shared_goal(analysis))),
        decisions={new: choices.decision_for(old) for old, new in staying.items()},
        target=staying.get(choices.target or ""),
    )


def _columns_under(analysis: Analysis, joined: Iterable[Joined]) -> dict[str, str]:
    """What each column will be called once only these files are joined."""
    table, sources = analysis.first_file.predictions.table, [one.source for one in joined]
    files = zip(analysis.choices.roles.joined, score_files(table), strict=True)
    kept = [file for one, file in files if one.source in sources]
    own = [name for name in table.names if not score_file_with(table, name)]
    renamed = {name: name for name in (*own, *analysis.targets) if not score_file_with(table, name)}
    for file, titles in zip(kept, joined_titles(own, [file.table for file in kept]), strict=True):
        name_of = {title: name for name, title in titles.items()}
        renamed |= {old: name_of[title] for old, title in file.titles.items()}
    return renamed


def with_column(analysis: Analysis, name: str) -> Choices:
    roles = analysis.choices.roles
    return with_roles(analysis, replace(roles, scores=(*roles.scores, name)))


def with_file(analysis: Analysis, source: FileSource) -> Choices:
    roles = analysis.choices.roles
    on = next((other.on for other in (*roles.joined, roles.truth) if other), None)
    return with_roles(analysis, replace(roles, joined=(*roles.joined, Joined(source, on))))


def files_in_use(analysis: Analysis, outputs: Iterable[str | None]) -> tuple[Joined, ...]:
    """The joined files that hold one of these columns, or the counts, weights or clusters."""
    roles = analysis.choices.roles
    used = {*outputs, roles.count, roles.weight, roles.cluster}
    files = zip(roles.joined, score_files(analysis.first_file.predictions.table), strict=True)
    return tuple(one for one, file in files if used & set(file.titles))


def without_model(analysis: Analysis, name: str) -> Choices:
    """Remove a model, and also its joined file if no other column of that is in use."""
    if analysis.predictions.is_combined(name):
        return analysis.choices.with_combining(Combining())
    roles = analysis.choices.roles
    gone = analysis.predictions.score_columns.get(name, (name,))
    scores = tuple(column for column in roles.scores if column not in gone)
    joined = files_in_use(analysis, scores)
    renamed = _columns_under(analysis, joined)
    scores = tuple(renamed[column] for column in scores)
    return with_roles(analysis, replace(roles, scores=scores, joined=joined))


def with_reversed(analysis: Analysis, names: Iterable[str]) -> Choices:
    choices = analysis.choices
    lower = frozenset(filter(choices.is_lower_positive, analysis.targets)) ^ frozenset(names)
    # The others' thresholds may be the shared one, which a change of direction clears.
    own = replace(choices, decisions={name: choices.decision_for(name) for name in analysis.targets})
    return own.with_direction(len(lower) == len(analysis.targets) or lower or False)


def shared_goal(analysis: Analysis) -> Goal | None:
    """The goal that sets every model's threshold, if one does."""
    first, *others = (analysis.choices.decision_for(name).rule for name in analysis.targets)
    return first.goal if first.threshold is None and all(rule == first for rule in others) else None


def unshared_goal(analysis: Analysis) -> Goal | None:
    """The goal of the model in view, if another model lacks it."""
    choices = analysis.choices
    goals = {choices.decision_for(name).rule.goal for name in analysis.targets}
    return choices.rule().goal if len(goals) > 1 else None


def with_goal_for_all(analysis: Analysis, goal: Goal | None) -> Choices:
    """Give every model this goal. With None, each threshold stays where it is."""
    choices = analysis.choices.with_rule_for_all(Rule(goal=goal))
    if goal:
        return choices
    decisions = {
        name: replace(
            choices.decision_for(name),
            rule=replace(analysis.chosen.nearest_outcome(name).main.fixed_rule, goal=None),
        )
        for name in analysis.targets
        if not choices.decision_for(name).is_locked
    }
    return replace(choices, decisions={**choices.decisions, **decisions})


def with_others_matched(analysis: Analysis, goal: Goal) -> Choices:
    """Give the goal to every model but the one in view, whose own rule it was made from."""
    matched = analysis.choices.with_rule_for_all(Rule(goal=goal))
    return matched.with_rule(analysis.choices.rule())


def same_recall(analysis: Analysis) -> Goal | None:
    """Catch as many as the model in view does now, with the fewest false alarms."""
    return _at_recall_of(analysis.chosen.outcome)


def same_workload(analysis: Analysis) -> Goal:
    """Flag no more than the model in view does now, and catch the most."""
    return _at_workload_of(analysis.chosen.outcome)


def matching_goals(outcome: Outcome) -> list[Goal | None]:
    """The goals that would match another model to this outcome."""
    return [_at_recall_of(outcome), _at_workload_of(outcome)]


def _at_recall_of(outcome: Outcome) -> Goal | None:
    if math.isnan(recall := outcome.value("recall")):
        return None
    # Rounded down by less than one row, so that the goal is short and still gives this very recall.
    positives = outcome.target.subject.ranking.positives
    scale = 10 ** max(math.ceil(math.log10(max(positives.size, positives.total))), 2)
    least = math.floor(recall * scale + 1e-9) / scale
    return Goal("specificity", True, (Requirement("recall", True, least),))


def _at_workload_of(outcome: Outcome) -> Goal:
    flagged = math.ceil(float(outcome.counts.flagged) * 100 - 1e-6) / 100
    return Goal("recall", True, (Requirement("flagged", False, flagged),))


def combined(analysis: Analysis, terms: Sequence[Term]) -> Choices:
    """Combine the markers, and show the result.

    A new model takes the goal that chose its markers' thresholds, so that it is compared on equal terms.
    """
    choices = replace(analysis.choices.with_combining(Combining.of(terms)), target=COMBINED)
    goals = {name: tuned_by(analysis.chosen, name) for name in analysis.chosen.targets}
    goal, *others = {goals.get(term.marker) for term in terms} - {None} or {None}
    if analysis.choices.combining.is_on or choices.rule().goal or goal is None or others:
        return choices
    is_shared = set(goals.values()) == {goal}
    return choices.with_rule_for_all(Rule(goal=goal)) if is_shared else choices.with_rule(Rule(goal=goal))


def skewed_markers(analysis: Analysis) -> list[str]:
    """The markers that are drawn on a logarithmic axis, and have a logarithm in every row of the file."""
    rows = analysis.first_file.predictions
    return [
        name
        for name, target in analysis.chosen.targets.items()
        if not rows.is_combined(name) and suitable_scale(target.ranking) == "log"
        if all(scores.min() > 0 and scores.max() < math.inf for scores in _all_scores(analysis, name))
    ]


def _all_scores(analysis: Analysis, name: str) -> list[Floats]:
    rows = analysis.first_file.predictions.of(name)
    return [part.scores[name] for part in (rows, rows.unlabelled, rows.weightless) if part and part.size]


def can_recalibrate(analysis: Analysis) -> bool:
    predictions = analysis.first_file.predictions
    is_read = not predictions.is_combined(analysis.choices.target)
    return is_read and analysis.chosen.predictions.has_labels and why_not_combinable(predictions) is None


def recalibrated(analysis: Analysis) -> Choices:
    """Fit the model in view alone, and show the result. A probability enters as its log-odds if it can."""
    name = analysis.outcome.target.name
    has_log_odds = all(scores.min() > 0 and scores.max() < 1 for scores in _all_scores(analysis, name))
    combining = Combining.of([Term(name, "log_odds" if has_log_odds else "plain")])
    return replace(analysis.choices.with_combining(combining), target=COMBINED)
