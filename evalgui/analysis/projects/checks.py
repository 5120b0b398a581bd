"""A project can be edited by hand, so its values pass the checks that typed ones do."""

from collections.abc import Callable
from functools import partial
from typing import Any

from evalgui.analysis import parsing, uncertainty_settings
from evalgui.analysis.choices import Choices
from evalgui.analysis.number_text import percent_text
from evalgui.analysis.options import check_settings
from evalgui.core.metrics import METRICS, Metric
from evalgui.messages import InputError, quoted


def check_values(choices: Choices) -> None:
    amount = partial(parsing.parse_positive, option="", example="10")
    uncertainty, split = choices.uncertainty, choices.split
    values: list[tuple[object, Callable[[Any], object]]] = [
        (choices.prevalence, parsing.parse_prevalence),
        (choices.volume, amount),
        (choices.beta, amount),
        (percent_text(uncertainty.confidence), uncertainty_settings.parse_confidence),
        (uncertainty.bootstrap, uncertainty_settings.parse_bootstrap),
        (uncertainty.seed, uncertainty_settings.parse_seed),
        (
            uncertainty.partial and uncertainty_settings.partial_text(uncertainty.partial),
            uncertainty_settings.parse_partial,
        ),
        (split and split.bins, amount),
        (split and split.fixed_prevalence, parsing.parse_prevalence),
        *((cost, parsing.parse_cost) for cost in choices.costs.values()),
    ]
    for decision in (choices.for_all, *choices.decisions.values()):
        values.append((decision.review and decision.review.capacity, amount))
        for goal in decision.goals:
            _metric(goal.metric)
            for requirement in goal.requirements:
                parsing.parse_limit(_metric(requirement.metric), repr(requirement.value))
    for value, check in values:
        if value is not None:
            check(value)
    check_settings(choices)


def _metric(key: str) -> Metric:
    if key not in METRICS:
        raise InputError("unknown_metric", "There is no metric {text}.", text=quoted(key))
    return METRICS[key]
