"""A locked threshold is one set by hand that nothing may change until it is unlocked."""

from collections.abc import Iterable
from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.messages import InputError, quoted


def can_lock(analysis: Analysis, name: str) -> bool:
    return all(point.is_threshold for point in analysis.nearest_outcome(name).points)


def locked(analysis: Analysis, names: Iterable[str]) -> Choices:
    """Fix these targets' thresholds where they are. Their goals stay, and are only checked."""
    decisions, combining = dict(analysis.choices.decisions), analysis.choices.combining
    for name in names:
        if not can_lock(analysis, name):
            raise InputError(
                "nothing_to_lock",
                "{name} has no threshold to lock: it has no scores, or its goal is out of reach.",
                option="--lock",
                name=quoted(name),
            )
        outcome = analysis.chosen_for(name).nearest_outcome(name)
        rules = [point.fixed_rule for point in outcome.points]
        review = rules[1] if outcome.review else None
        decisions[name] = replace(outcome.decision, rule=rules[0], review=review, is_locked=True)
        if (equation := analysis.predictions.equation) and analysis.predictions.is_combined(name):
            combining = replace(combining, kept=equation.numbers)  # a new fit would flag other rows
    return replace(analysis.choices, decisions=decisions, combining=combining)
