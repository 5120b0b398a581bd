"""The command that gives an analysis again."""

import os
import re
import shlex
from collections.abc import Iterator

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices, Rule
from evalgui.analysis.number_text import exact_text
from evalgui.analysis.samples import SampleTable
from evalgui.analysis.uncertainty_settings import Settings, partial_text
from evalgui.core.goals import Goal
from evalgui.core.metrics import Parameters
from evalgui.tables.table import FileSource

Flag = tuple[str, object]  # left out where its value is None or False
_PLAIN_ON_WINDOWS = re.compile(r"[\w.:\\/-]+")


def command_line(analysis: Analysis, full_paths: bool = False) -> str | None:
    """For this system's shell. None for data that has no file."""
    words = command_words(analysis, full_paths)
    quote = _for_windows if os.name == "nt" else shlex.quote
    return " ".join(map(quote, ["evalgui", *words])) if words else None


def _for_windows(word: str) -> str:
    return word if _PLAIN_ON_WINDOWS.fullmatch(word) else '"{}"'.format(word.replace('"', '""'))


def command_words(analysis: Analysis, full_paths: bool = False) -> list[str] | None:
    def text(value: object) -> str:
        if isinstance(value, FileSource):
            return str(value.path) if full_paths else value.path.name
        return exact_text(value) if isinstance(value, float) else str(value)

    choices = analysis.choices
    if isinstance(choices.source, SampleTable):
        words = ["report", "--sample", choices.source.key]
    elif isinstance(choices.source, FileSource):
        words = ["report", re.sub("^-", "./-", text(choices.source))]
    else:
        return None
    for name, value in (*_reading(choices), *_deciding(analysis), *_circumstances(choices)):
        if value is True:
            words.append(f"--{name}")
        elif value is not None and value is not False:
            words += (
                [f"--{name}={text(value)}"] if text(value).startswith("-") else [f"--{name}", text(value)]
            )
    return words


def _reading(choices: Choices) -> Iterator[Flag]:
    roles, lower = choices.roles, choices.lower_is_positive
    if isinstance(choices.source, FileSource):
        yield from (("encoding", choices.source.encoding), ("sheet", choices.source.sheet))
    yield "task", roles.task != "binary" and roles.task
    yield from (("label", name) for name in roles.labels)
    yield from (("score", name) for name in roles.scores)
    for role in ("predicted", "positive", "count", "weight", "cluster", "first_of", "other_classes"):
        yield role.replace("_", "-"), getattr(roles, role)
    if roles.confidence_of_predicted is not None:
        yield "score-is", "confidence" if roles.confidence_of_predicted else "probability"
    if roles.truth:
        yield from (("truth", roles.truth.source), ("unmatched", roles.truth.unmatched))
    yield from (("join", joined.source) for joined in roles.joined)
    yield "on", next((other.on for other in (roles.truth, *roles.joined) if other), None)
    if isinstance(lower, bool):
        yield "lower-is-positive", lower
    else:
        yield from (("lower-is-positive-for", name) for name in sorted(lower))


def _deciding(analysis: Analysis) -> Iterator[Flag]:
    """Flags give one goal to all targets. Where their rules differ, each gets the threshold that it has."""
    decisions = {name: analysis.choices.decision_for(name) for name in analysis.targets}
    is_guaranteed = False
    for index, prefix in enumerate(("", "review-")):
        rules = {name: (one.rule, one.review or Rule())[index] for name, one in decisions.items()}
        first = next(iter(rules.values()))
        if all(rule == first for rule in rules.values()):
            yield from _rule(first, prefix)
            is_guaranteed |= _is_guaranteed(first)
            continue
        points = {
            name: analysis.nearest_outcome(name).points[index] for name in rules if rules[name] != Rule()
        }
        # A goal out of reach has no threshold to give, so it is given itself.
        if missed := next((point.rule for point in points.values() if not point.is_reached), None):
            yield from _rule(missed, prefix)
            is_guaranteed |= _is_guaranteed(missed)
            if not prefix:
                points = {name: analysis.nearest_outcome(name).main for name in rules}
        for name, point in points.items():
            if point.is_reached:
                yield f"{prefix}threshold", f"{name}={exact_text(point.threshold)}"
    yield from (("guarantee", is_guaranteed), ("min-confidence", analysis.choices.min_confidence))
    usual = next(iter(analysis.targets)) if analysis.predictions.task == "binary" else None
    yield "view", analysis.choices.target != usual and analysis.choices.target


def _is_guaranteed(rule: Rule) -> bool:
    return bool(rule.goal and rule.goal.guaranteed and rule.goal.requirements)


def _rule(rule: Rule, prefix: str) -> Iterator[Flag]:
    if rule.threshold is not None:
        yield f"{prefix}threshold", rule.threshold
    elif rule.capacity is not None:
        yield "review-capacity", rule.capacity
        return
    elif rule.goal:
        yield prefix + ("maximize" if rule.goal.maximize else "minimize"), rule.goal.metric
    for requirement in (rule.goal or Goal("")).requirements:
        sign = ">=" if requirement.at_least else "<="
        yield f"{prefix}require", f"{requirement.metric}{sign}{exact_text(requirement.value)}"


def _circumstances(choices: Choices) -> Iterator[Flag]:
    costs = (
        f"{cell}={cost if isinstance(cost, str) else exact_text(cost)}"
        for cell, cost in choices.costs.items()
    )
    yield "cost", ",".join(costs) or None
    yield from (("prevalence", choices.prevalence), ("volume", choices.volume))
    yield "beta", choices.beta != Parameters.beta and choices.beta
    uncertainty, usual = choices.uncertainty, Settings()
    for name in ("confidence", "bootstrap", "seed"):
        yield name, getattr(uncertainty, name) != getattr(usual, name) and getattr(uncertainty, name)
    yield "partial-auc", uncertainty.partial and partial_text(uncertainty.partial)
    if split := choices.split:
        yield from (("by", split.column), ("by-each", split.grouping), ("bins", split.bins))
        yield from (("date-order", split.date_order), ("fixed-prevalence", split.fixed_prevalence))
    yield from (("segment", choices.segment), ("try-on", choices.second_file))
