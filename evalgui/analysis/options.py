"""Options, as the command line and the Python functions both take them, become choices."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, get_args

import numpy as np

from evalgui.analysis import parsing, uncertainty_settings
from evalgui.analysis.choices import Choices, Decision, Rule
from evalgui.analysis.split import DateOrder, Grouping, Split
from evalgui.core.counts import Cell
from evalgui.core.goals import Goal
from evalgui.messages import InputError, listed, quoted
from evalgui.predictions.predictions import Joined, Roles, Task, Truth
from evalgui.tables.table import FileSource, Source
from evalgui.tables.values import class_key

Names = str | Sequence[str] | None
Number = float | str | None

ALLOWED_VALUES = {
    "task": get_args(Task),
    "unmatched": ("negative", "skip"),
    "other_classes": ("negative", "skip"),
    "score_is": ("confidence", "probability"),
    "by_each": get_args(Grouping),
    "date_order": get_args(DateOrder),
}


@dataclass(frozen=True, kw_only=True)
class Options:
    """One field a flag. Where a flag can be repeated, its field takes one value or several."""

    label: Names = None
    score: Names = None
    predicted: str | None = None
    positive: object = None
    task: Task | None = None
    lower_is_positive: bool = False
    lower_is_positive_for: Names = None
    truth: str | Path | None = None
    join: str | Path | Sequence[str | Path] | None = None
    on: str | None = None
    unmatched: Any = None
    other_classes: Any = None
    score_is: str | None = None
    first_of: str | None = None
    encoding: str | None = None
    count: str | None = None
    weight: str | None = None
    cluster: str | None = None
    threshold: Number | Sequence[Number] | Mapping[str, Number] = None
    maximize: str | None = None
    minimize: str | None = None
    require: Names = None
    guarantee: bool = False
    review_threshold: Number | Sequence[Number] | Mapping[str, Number] = None
    review_maximize: str | None = None
    review_minimize: str | None = None
    review_require: Names = None
    review_capacity: Number = None
    cost: Names | Mapping[str, Number] = None
    prevalence: Number = None
    volume: Number = None
    beta: Number = None
    min_confidence: Number = None
    confidence: Number = None
    bootstrap: Number = None
    seed: Number = None
    partial_auc: str | None = None
    by: str | None = None
    by_each: Grouping | None = None
    bins: Number = None
    date_order: DateOrder | None = None
    fixed_prevalence: Number = None
    segment: str | None = None
    try_on: str | Path | None = None
    note: str | None = None

    @classmethod
    def among(cls, values: Mapping[str, Any]) -> "Options":
        return cls(**{option.name: values[option.name] for option in fields(cls)})

    def choices(self, source: Source) -> Choices:
        return self.over(Choices(source))

    def over(self, base: Choices) -> Choices:
        """`base`, with whatever these options give in place of its own."""
        if isinstance(base.source, FileSource) and self.encoding:
            base = replace(base, source=replace(base.source, encoding=self.encoding))
        if roles := {name: value for name, value in vars(self._roles()).items() if value not in (None, ())}:
            revised = replace(base.roles.revised(**roles), **roles)
            if "labels" in roles and "positive" not in roles and revised.labels != base.roles.labels:
                revised = replace(revised, positive=None)
            base = base if revised == base.roles else base.with_roles(revised)
        if lower := bool(self.lower_is_positive) or frozenset(_several(self.lower_is_positive_for)):
            base = replace(base.with_direction(lower), is_resolved=False)
        given: dict[str, Any] = {
            "costs": self._costs() or None,
            "prevalence": None if self.prevalence is None else parsing.parse_prevalence(self.prevalence),
            "volume": _amount(self.volume, "--volume", "200000"),
            "beta": _amount(self.beta, "--beta", "2"),
            "min_confidence": _threshold(self.min_confidence, "--min-confidence"),
            "uncertainty": replace(base.uncertainty, **self._uncertainty()),
            "split": self._split(base.split),
            "second_file": None if self.try_on is None else self._file(self.try_on),
            "note": self.note,
        }
        choices = replace(base, **{name: value for name, value in given.items() if value is not None})
        if self.segment is not None or choices.split != base.split:
            choices = replace(choices, segment=self.segment)
        choices = self._with_decisions(choices)
        check_settings(choices)
        return choices

    def _roles(self) -> Roles:
        for name, allowed in ALLOWED_VALUES.items():
            if (value := getattr(self, name)) not in (None, *allowed):
                raise InputError(
                    "bad_value",
                    "{value} is not one of {allowed}.",
                    option="--" + name.replace("_", "-"),
                    value=quoted(value),
                    allowed=listed(allowed),
                )
        if self.truth is None and ((self.on and not self.join) or self.unmatched):
            raise InputError("no_truth", "Name the second file, which holds the labels.", option="--truth")
        second_file = None if self.truth is None else self._file(self.truth)
        return Roles(
            task=self.task,
            labels=_several(self.label),
            scores=_several(self.score),
            predicted=self.predicted,
            positive=None if self.positive is None else str(self.positive),
            count=self.count,
            weight=self.weight,
            truth=Truth(second_file, self.on, self.unmatched) if second_file else None,
            confidence_of_predicted=None if self.score_is is None else self.score_is == "confidence",
            other_classes=self.other_classes,
            first_of=self.first_of,
            cluster=self.cluster,
            joined=tuple(Joined(self._file(path), self.on) for path in _several(self.join)),
        )

    def _file(self, path: str | Path) -> FileSource:
        return FileSource(Path(path).absolute(), self.encoding)

    def _uncertainty(self) -> dict[str, Any]:
        given: dict[str, tuple[Any, Any]] = {
            "confidence": (self.confidence, uncertainty_settings.parse_confidence),
            "bootstrap": (self.bootstrap, uncertainty_settings.parse_bootstrap),
            "seed": (self.seed, uncertainty_settings.parse_seed),
            "partial": (self.partial_auc, uncertainty_settings.parse_partial),
        }
        return {name: parse(text) for name, (text, parse) in given.items() if text is not None}

    def _split(self, split: Split | None) -> Split | None:
        split = split if self.by is None else Split(self.by)
        bins, share = _amount(self.bins, "--bins", "10"), self.fixed_prevalence
        details: dict[str, Any] = {
            "grouping": self.by_each or ("bins" if bins else None),
            "bins": bins and max(round(bins), 1),
            "date_order": self.date_order,
            "fixed_prevalence": None
            if share is None
            else parsing.parse_prevalence(share, "--fixed-prevalence"),
        }
        details = {name: value for name, value in details.items() if value is not None}
        if split is None and (details or self.segment is not None):
            raise InputError("no_split", "Name the column to split the rows by.", option="--by")
        return split and replace(split, **details)

    def _costs(self) -> dict[Cell, float | str]:
        items = _several(self.cost)
        return parsing.parse_costs(",".join(items)) if items else {}

    def _with_decisions(self, choices: Choices) -> Choices:
        named, named_reviews = (
            _thresholds(self.threshold),
            _thresholds(self.review_threshold, "--review-threshold"),
        )
        rule = _rule(named.pop(None, None), self.maximize, self.minimize, self.require, "--")
        review = _rule(
            named_reviews.pop(None, None),
            self.review_maximize,
            self.review_minimize,
            self.review_require,
            "--review-",
        )
        if (capacity := _amount(self.review_capacity, "--review-capacity", "500")) is not None:
            if review != Rule():
                raise _two_ways("--review-capacity, --review-threshold, --review-require")
            review = Rule(capacity=capacity)
        only_requires = rule.threshold is None and self.maximize is None and self.minimize is None

        def revised(decision: Decision) -> Decision:
            own = _with_requirements(decision.rule, rule.goal) if only_requires else rule
            lower = decision.review if review == Rule() else review
            if self.guarantee:
                own, lower = _guaranteed(own), lower and _guaranteed(lower)
            return replace(decision, rule=own, review=lower)

        for_all = revised(choices.for_all)
        decisions = {name: revised(decision) for name, decision in choices.decisions.items()}
        for name in map(str, {**named, **named_reviews}):
            key = next((known for known in decisions if class_key(known) == class_key(name)), name)
            one = decisions.get(key, for_all)
            if name in named:
                one = replace(one, rule=_by_hand(one.rule, named[name]))
            if name in named_reviews:
                one = replace(one, review=_by_hand(one.review or Rule(), named_reviews[name]))
            decisions[key] = one
        goals = [goal for decision in (for_all, *decisions.values()) for goal in decision.goals]
        if self.guarantee and not any(goal.guaranteed for goal in goals):
            raise InputError(
                "nothing_to_guarantee",
                "A guarantee needs a requirement, such as recall>=0.9.",
                option="--require",
            )
        is_resolved = choices.is_resolved and not (named or named_reviews)
        return replace(choices, for_all=for_all, decisions=decisions, is_resolved=is_resolved)


def _thresholds(given: object, option: str = "--threshold") -> dict[str | None, float]:
    """By the name of their target, or None for all."""
    return {
        name if equals else None: parsing.parse_threshold(value, option)
        for text in _several(given)
        for name, equals, value in [text.rpartition("=")]
    }


def _by_hand(rule: Rule, threshold: float) -> Rule:
    return Rule(threshold, rule.goal)


def _with_requirements(rule: Rule, asked: Goal | None) -> Rule:
    """Requirements alone are added to a saved rule, whose own threshold or goal stays."""
    if asked is None or rule.goal is None:
        return replace(rule, goal=rule.goal or asked)
    requirements = tuple(dict.fromkeys((*rule.goal.requirements, *asked.requirements)))
    return replace(rule, goal=replace(rule.goal, requirements=requirements))


def _several(value: Any) -> tuple[str, ...]:
    """As repeated flags would give them; a mapping gives `name=value`."""
    if value is None:
        return ()
    if isinstance(value, Mapping):
        return tuple(f"{name}={parsing.as_typed(one)}" for name, one in value.items())
    is_several = np.iterable(value) and not isinstance(value, str)
    return tuple(map(parsing.as_typed, value if is_several else [value]))


def _amount(value: Number, option: str, example: str) -> float | None:
    return None if value is None else parsing.parse_positive(value, option, example)


def _threshold(value: Number, option: str) -> float | None:
    return None if value is None else parsing.parse_threshold(value, option)


def _rule(
    threshold: float | None, maximize: str | None, minimize: str | None, require: Names, prefix: str
) -> Rule:
    ways = {"threshold": threshold, "maximize": maximize, "minimize": minimize}
    given = [prefix + name for name, value in ways.items() if value is not None]
    if len(given) > 1:
        raise _two_ways(", ".join(given))
    requirements = tuple(parsing.parse_requirement(text, prefix + "require") for text in _several(require))
    objective = minimize if maximize is None else maximize
    if objective is not None:
        return Rule(goal=Goal(parsing.parse_metric(objective, given[0]).key, minimize is None, requirements))
    return Rule(threshold, Goal("youden", True, requirements) if requirements else None)


def _guaranteed(rule: Rule) -> Rule:
    goal = rule.goal
    return replace(rule, goal=replace(goal, guaranteed=True)) if goal and goal.requirements else rule


def _two_ways(options: str) -> InputError:
    return InputError("two_rules", "A threshold is set in one way at a time; give only one.", option=options)


def check_settings(choices: Choices) -> None:
    decisions = (choices.for_all, *choices.decisions.values())
    fills_a_day = any(decision.review and decision.review.capacity for decision in decisions)
    goals = (goal for decision in decisions for goal in decision.goals)
    lacking = {metric.setting for goal in goals if (metric := choices.missing_setting(goal))}
    if "costs" in lacking:
        raise InputError("no_costs", "A goal on cost needs costs, such as fp=1,fn=10.", option="--cost")
    if lacking or (fills_a_day and not choices.volume):
        raise InputError(
            "no_volume", "A daily limit needs the cases a day, such as 200000.", option="--volume"
        )
