"""The command that gives an analysis again."""

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Rule
from evalgui.analysis.class_comparison.models import analysis_of
from evalgui.analysis.number_text import exact_text, score_text
from evalgui.analysis.options.files import file_flags
from evalgui.analysis.options.option import Flag
from evalgui.analysis.options.table import OPTIONS, PLAIN_OPTIONS
from evalgui.analysis.parsing import requirement_text
from evalgui.analysis.samples import SampleTable
from evalgui.core.ranking import Ranking
from evalgui.messages import GENERAL, field
from evalgui.predictions.equation import COMBINED
from evalgui.tables.table import FileSource

_PLAIN_ON_WINDOWS = re.compile(r"[\w.:\\/-]+")


def command_line(analysis: Analysis, full_paths: bool = False) -> str | None:
    """The command, quoted for this system's shell. It is None for data that has no file."""
    words = command_words(analysis, full_paths)
    quote = _for_windows if os.name == "nt" else shlex.quote
    return " ".join(map(quote, ["evalgui", *words])) if words else None


def _for_windows(word: str) -> str:
    return word if _PLAIN_ON_WINDOWS.fullmatch(word) else '"{}"'.format(word.replace('"', '""'))


def command_words(analysis: Analysis, full_paths: bool = False) -> list[str] | None:
    """The arguments after `evalgui`, with the flags in the order of the table of options."""

    def text(value: object) -> str:
        if isinstance(value, FileSource):
            return str(value.path) if full_paths else value.path.name
        return exact_text(value) if isinstance(value, float) else str(value)

    choices, order = analysis.choices, list(OPTIONS)
    if isinstance(choices.source, SampleTable):
        words = ["report", "--sample", choices.source.key]
    elif isinstance(choices.source, FileSource):
        words = ["report", re.sub("^-", "./-", text(choices.source))]
    else:
        return None
    if choices.uncertainty.is_unasked:  # the window, not the user, has turned the curves' bands off
        choices = replace(choices, figures=replace(choices.figures, band=True))
    flags = [(option.flag, value) for option in PLAIN_OPTIONS for value in option.written(choices)]
    if [*choices.combining.markers, COMBINED] == list(analysis.first_file.targets):
        flags = [(flag, value) for flag, value in flags if flag != "--marker"]
    flags += [*file_flags(choices), *_rule_flags(analysis), *_rival_flags(analysis)]
    for flag, value in sorted(flags, key=lambda pair: order.index(pair[0])):
        if value is True:
            words.append(flag)
        elif value is not None:
            words += [f"{flag}={text(value)}"] if text(value).startswith("-") else [flag, text(value)]
    return words if field() == GENERAL else [*words, "--field", field()]


def _rule_flags(analysis: Analysis) -> Iterator[Flag]:
    """Flags give one goal to all targets. Where their rules differ, each gets the threshold that it has."""
    choices = analysis.choices
    if choices.lower_is_positive is True:
        yield "--lower-is-positive", True
    elif choices.lower_is_positive:
        yield from (("--lower-is-positive-for", name) for name in sorted(choices.lower_is_positive))
    decisions = {name: choices.decision_for(name) for name in analysis.targets}
    rankings = {name: target.ranking for name, target in analysis.targets.items()}
    printed: list[Rule] = []
    for index, prefix in enumerate(("--", "--review-")):
        rules = {name: (one.rule, one.review or Rule())[index] for name, one in decisions.items()}
        first = next(iter(rules.values()))
        # No flag asks for a band that has not been set, so it is given by its threshold.
        bands = (name for name, one in decisions.items() if index == 1 and one.review == Rule())
        unset = [name for name in bands if analysis.nearest_outcome(name).review]
        alike = len({(*_flags_of(rule, prefix, rankings[name]),) for name, rule in rules.items()}) == 1
        if not unset and alike and all(rule == first for rule in rules.values()):
            yield from _flags_of(first, prefix, next(iter(rankings.values())))
            printed.append(first)
            continue
        ruled = (name for name, rule in rules.items() if rule != Rule() or name in unset)
        points = {name: analysis.nearest_outcome(name).points[index] for name in ruled}
        # A goal out of reach has no threshold to give, so it is given itself.
        if missed := next((point.rule for point in points.values() if not point.is_reached), None):
            yield from _flags_of(missed, prefix, next(iter(rankings.values())))
            printed.append(missed)
            if index == 0:
                points = {name: analysis.nearest_outcome(name).main for name in rules}
        for name, point in points.items():
            if point.is_reached:
                yield f"{prefix}threshold", f"{name}={score_text(point.threshold, rankings[name])}"
                yield from _segment_flags(point.fixed_rule, rankings[name], f"@{name}")
    if any(rule.goal and rule.goal.is_guaranteed for rule in printed):
        yield "--guarantee", True
    usual = next(iter(analysis.targets)) if analysis.predictions.task == "binary" else None
    if choices.target != usual:
        yield "--view", choices.target


def _segment_flags(rule: Rule, ranking: Ranking, model: str = "") -> Iterator[Flag]:
    for one in rule.segments:
        yield "--segment-threshold", f"{one.segment}={score_text(one.threshold, ranking)}{model}"


def _rival_flags(analysis: Analysis) -> Iterator[Flag]:
    """Another model of many classes or labels gets its thresholds, unless the same flags serve it."""
    for model, rules in analysis.choices.rival_rules.items():
        if rules == analysis.choices.rules and not rules.decisions:
            continue
        rival = analysis_of(analysis, model)
        for name in dict.fromkeys([*analysis.decided, *rival.decided]) if rival.predictions.scores else ():
            if outcome := rival.outcome_of(name):
                yield "--threshold", f"{model}:{name}={score_text(outcome.threshold, outcome.target.ranking)}"


def _flags_of(rule: Rule, prefix: str, ranking: Ranking) -> Iterator[Flag]:
    yield from _segment_flags(rule, ranking)
    if rule.threshold is not None:
        yield f"{prefix}threshold", score_text(rule.threshold, ranking)
    elif rule.capacity is not None:
        yield "--review-capacity", rule.capacity
        return
    elif rule.goal:
        yield prefix + ("maximize" if rule.goal.maximize else "minimize"), rule.goal.metric
    for requirement in rule.requirements:
        yield f"{prefix}require", requirement_text(requirement)
