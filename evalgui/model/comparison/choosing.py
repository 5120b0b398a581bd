"""Changes of the choices that concern several models: which they are, and a goal that evens them."""

import math
from collections.abc import Iterable
from dataclasses import replace

from evalgui.core.goals import Goal, Requirement
from evalgui.files.predictions import Joined, Roles
from evalgui.files.scored_table import ScoredTable
from evalgui.files.table import FileSource
from evalgui.model.analysis import Analysis
from evalgui.model.choices import Choices
from evalgui.model.comparison.pairs import has_models


def with_roles(analysis: Analysis, roles: Roles) -> Choices:
    """As `Choices.with_roles`; but where only the set of models changes, those that stay keep their choices."""
    choices = analysis.choices
    staying = [name for name in analysis.targets if name in roles.scores]
    if (
        replace(choices.roles, scores=roles.scores, joined=roles.joined) != roles
        or not staying
        or not has_models(analysis)
    ):
        return choices.with_roles(roles)
    return replace(
        choices,
        roles=roles,
        lower_is_positive=frozenset(filter(choices.is_lower_positive, staying)) or False,
        for_all=replace(choices.for_all.without_thresholds(), pins=()),
        decisions={name: choices.decision_for(name) for name in staying},
    )


def with_column(analysis: Analysis, name: str) -> Choices:
    roles = analysis.choices.roles
    return with_roles(analysis, replace(roles, scores=(*roles.scores, name)))


def with_file(analysis: Analysis, source: FileSource) -> Choices:
    roles = analysis.choices.roles
    on = next((other.on for other in (*roles.joined, roles.truth) if other), None)
    return with_roles(analysis, replace(roles, joined=(*roles.joined, Joined(source, on))))


def without_model(analysis: Analysis, name: str) -> Choices:
    """A further file goes with the last of its models."""
    roles, table = analysis.choices.roles, analysis.predictions.table
    gone = analysis.predictions.score_columns.get(name, (name,))
    scores = tuple(column for column in roles.scores if column not in gone)
    joined = roles.joined
    if isinstance(table, ScoredTable):
        used = {*scores, roles.count, roles.weight, roles.cluster}
        joined = tuple(one for one, part in zip(joined, table.parts, strict=True) if used & set(part.titles))
        scores = tuple(map(table.renamed_among([one in joined for one in roles.joined]).get, scores, scores))
    return with_roles(analysis, roles.revised(scores=scores, joined=joined))


def with_reversed(analysis: Analysis, names: Iterable[str]) -> Choices:
    choices = analysis.choices
    lower = frozenset(filter(choices.is_lower_positive, analysis.targets)) ^ frozenset(names)
    # The others' thresholds may be the shared one, which a change of direction clears.
    own = replace(choices, decisions={name: choices.decision_for(name) for name in analysis.targets})
    return own.with_direction(len(lower) == len(analysis.targets) or lower or False)


def same_recall(analysis: Analysis) -> Goal | None:
    """Catch as many as the model in view does now, with the fewest false alarms."""
    outcome = analysis.whole.outcome
    if math.isnan(recall := outcome.value("recall")):
        return None
    # Rounded down by less than one row, so that the goal is short and still gives this very recall.
    positives = outcome.target.subject.ranking.positives
    scale = 10 ** max(math.ceil(math.log10(max(positives.size, positives.total))), 2)
    return Goal(
        "specificity", True, (Requirement("recall", True, math.floor(recall * scale + 1e-9) / scale),)
    )


def same_workload(analysis: Analysis) -> Goal:
    """Flag no more than the model in view does now, and catch the most."""
    flagged = math.ceil(float(analysis.whole.outcome.counts.flagged) * 100 - 1e-6) / 100
    return Goal("recall", True, (Requirement("flagged", False, flagged),))
