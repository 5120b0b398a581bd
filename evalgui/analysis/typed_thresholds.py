"""Thresholds in the file's own terms, such as 4b. They become numbers once the data is read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from evalgui.analysis.choice_parts.threshold_by import FLAG, SegmentThreshold
from evalgui.analysis.choices import Choices, Decision, Rule
from evalgui.analysis.parsing import parse_number, parse_threshold
from evalgui.core.ranking import FLAG_NOTHING
from evalgui.core.terms import Terms
from evalgui.predictions.predictions import Predictions


def typed_rule(text: str) -> Rule:
    """The text is kept even if it is a number, since the name of a grade may be one."""
    number = parse_number(text)
    return Rule(FLAG_NOTHING if number is None else number, typed=text)


def _with_each_rule(decision: Decision, change: Callable[[Rule, str], Rule]) -> Decision:
    rule = change(decision.rule, "--threshold")
    review = decision.review and change(decision.review, "--review-threshold")
    is_same = rule is decision.rule and review is decision.review
    return decision if is_same else replace(decision, rule=rule, review=review)


def _read(decision: Decision, terms: Terms | None) -> Decision:
    def read_own(one: SegmentThreshold) -> SegmentThreshold:
        return SegmentThreshold(one.segment, parse_threshold(one.typed, FLAG, terms)) if one.typed else one

    def read(rule: Rule, option: str) -> Rule:
        if any(one.typed for one in rule.segments):
            rule = replace(rule, segments=tuple(map(read_own, rule.segments)))
        if rule.typed is None:
            return rule
        return replace(rule, threshold=parse_threshold(rule.typed, option, terms), typed=None)

    return _with_each_rule(decision, read)


def with_thresholds_read(choices: Choices, predictions: Predictions, names: Sequence[str]) -> Choices:
    """Read each typed threshold in the terms of its model or label."""
    decisions = {name: _read(one, predictions.terms_of(name)) for name, one in choices.decisions.items()}
    shared = {
        name: _read(choices.for_all, predictions.terms_of(name)) for name in names if name not in decisions
    }
    for_all = next(iter(shared.values()), None)
    if for_all is None:
        for_all = _read(choices.for_all, next(filter(None, map(predictions.terms_of, names)), None))
    decisions |= {name: one for name, one in shared.items() if predictions.terms and one != for_all}
    return replace(choices, for_all=for_all, decisions=decisions)


def with_grades_written(choices: Choices, predictions: Predictions) -> Choices:
    """Give each threshold that is a grade its name, for a project that people can read."""

    def written(name: str, grades: Mapping[float, str]) -> Decision:
        def write(rule: Rule, _option: str) -> Rule:
            rule = replace(
                rule, segments=tuple(replace(one, typed=grades.get(one.threshold)) for one in rule.segments)
            )
            return rule if rule.threshold is None else replace(rule, typed=grades.get(rule.threshold))

        return _with_each_rule(choices.decision_for(name), write)

    terms = {name: predictions.terms_of(name) for name in predictions.scores}
    graded = {name: written(name, own.grades) for name, own in terms.items() if own and own.grades}
    return replace(choices, decisions={**choices.decisions, **graded})
