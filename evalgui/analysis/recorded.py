"""What follows from the data being a tally: the choices that it records, and what it leaves open."""

import math
from collections.abc import Iterator
from dataclasses import replace

from evalgui.analysis.choice_parts.split import Split
from evalgui.analysis.choices import Choices
from evalgui.analysis.number_text import exact_text, score_text
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.target import Target
from evalgui.core.coarse import area_bounds, is_offered
from evalgui.messages import Message, quoted
from evalgui.predictions.further_columns import numeric_columns
from evalgui.predictions.predictions import Predictions
from evalgui.tables.column_use import Use
from evalgui.tables.name_hints import Hint, hint_of, names_an_amount
from evalgui.tables.tally_table import TallyTable

_PLACES = 6


def with_recorded(choices: Choices, predictions: Predictions) -> Choices:
    """A tally that is being opened fills in the direction, costs and segments that were left out.

    A project has had that done, and what it leaves out was taken away by the user.
    """
    if choices.is_resolved or choices.approval or not isinstance(predictions.table, TallyTable):
        return choices
    recorded = predictions.table.description
    lower = frozenset(recorded.lower_is_positive) & frozenset(predictions.scores)
    return replace(
        choices,
        lower_is_positive=choices.lower_is_positive or lower or False,
        costs=choices.costs or dict(recorded.costs),
        split=choices.split or (Split(recorded.segments[0]) if recorded.segments else None),
    )


def cost_columns(predictions: Predictions) -> list[str]:
    """The columns that a cost can be read from: in a tally, only those that were summed."""
    table, roles = predictions.table, predictions.roles
    if not table.has_rows:
        return table.columns_for(Use.COST)
    free = (name for name in numeric_columns(table) if name not in (*roles.labels, *roles.scores))
    return [name for name in free if hint_of(name) != Hint.ID]


def likely_amount(predictions: Predictions) -> str | None:
    """The column of money, if exactly one is named as an amount."""
    named = [name for name in predictions.table.names if names_an_amount(name)]
    usable = [name for name in cost_columns(predictions) if name in named] if named else []
    return usable[0] if len(usable) == 1 else None


def bounds_text(bounds: tuple[float, float]) -> tuple[str, str]:
    """Write two bounds, rounded outwards so that what is shown holds too."""
    low, high = (round(bound * 10**_PLACES, 6) for bound in bounds)
    return f"{math.floor(low) / 10**_PLACES:.{_PLACES}f}", f"{math.ceil(high) / 10**_PLACES:.{_PLACES}f}"


def coarse_message(target: Target) -> Message | None:
    """Says that a model's scores are coarsened, and between which bounds its AUC lies."""
    bounds = area_bounds(target.ranking).get("roc_auc")
    if bounds is None:
        return None
    low, high = bounds_text(bounds)
    return Message(
        "tally_coarse",
        "This tally groups close scores of {name}, so its AUC is only known to lie between {low} and {high}. "
        "Counts are exact: a threshold that falls inside a group moves to the group's edge.",
        name=quoted(target.name),
        low=low,
        high=high,
    )


def moved_to_limits(outcome: Outcome, chosen: Outcome) -> Iterator[Message]:
    """Say where a threshold that was typed, or `chosen` on other rows, lay inside a range such as `<0.6`."""
    ranking = outcome.target.ranking
    for point, origin in zip(outcome.points, chosen.points, strict=True):
        asked = origin.threshold if point.rule.threshold is None else point.rule.threshold
        if ranking.terms and not is_offered(ranking, asked):
            yield Message(
                "threshold_at_limit",
                "{asked} lies in a range where {name} has only a limit, so the threshold is {used}.",
                name=quoted(outcome.target.name),
                asked=score_text(asked, ranking),
                used=score_text(point.threshold, ranking),
            )


def moved_thresholds(outcome: Outcome) -> list[Message]:
    return [
        Message(
            "threshold_moved",
            "The tally cannot give the counts of {name} at {asked}, so the threshold is {used}.",
            name=quoted(outcome.target.name),
            asked=exact_text(point.rule.threshold),
            used=exact_text(point.threshold),
        )
        for point in outcome.points
        if point.rule.threshold is not None and not is_offered(outcome.target.ranking, point.rule.threshold)
    ]
