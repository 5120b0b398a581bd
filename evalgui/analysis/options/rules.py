"""The flags for directions, thresholds, goals and requirements. They act together."""

from dataclasses import replace

from evalgui.analysis import parsing
from evalgui.analysis.choice_parts.threshold_by import SegmentThreshold, parse_segment_threshold
from evalgui.analysis.choices import Choices, Decision, Rule
from evalgui.analysis.options.option import Given
from evalgui.analysis.options.table import OPTIONS
from evalgui.analysis.typed_thresholds import typed_rule
from evalgui.core.goals import Goal
from evalgui.core.metrics import METRICS, Metric
from evalgui.messages import InputError, quoted
from evalgui.tables.values import class_key

_CAPACITY = OPTIONS["--review-capacity"]


def with_rules(choices: Choices, given: Given) -> Choices:
    """`choices`, with the directions and rules that the flags give in place of its own."""
    if lower := given.get("lower_is_positive") or frozenset(given.get("lower_is_positive_for", ())):
        left = choices.left_behind - (frozenset() if lower is True else lower)
        choices = replace(choices.with_direction(lower), is_resolved=False, left_behind=left)
    rule, named = _rule(given, "--")
    review, named_reviews = _rule(given, "--review-")
    if "review_capacity" in given:
        capacity = _CAPACITY.read(given["review_capacity"])
        if review != Rule():
            raise two_ways("--review-capacity, --review-threshold, --review-require")
        review = Rule(capacity=capacity)
    only_requires = rule.threshold is None and "maximize" not in given and "minimize" not in given

    def revised(decision: Decision) -> Decision:
        main = _with_requirements(decision.rule, rule.goal) if only_requires else rule
        looser = decision.review if review == Rule() else review
        if "guarantee" in given:
            main, looser = _guaranteed(main), looser and _guaranteed(looser)
        return replace(decision, rule=main, review=looser)

    for_all = revised(choices.for_all)
    decisions = {name: revised(decision) for name, decision in choices.decisions.items()}
    for name in named | named_reviews:
        key = next((known for known in decisions if class_key(known) == class_key(name)), name)
        one = decisions.get(key, for_all)
        if name in named:
            one = replace(one, rule=replace(named[name], goal=one.rule.goal))
        if name in named_reviews:
            one = replace(one, review=replace(named_reviews[name], goal=(one.review or Rule()).goal))
        decisions[key] = one
    goals = [goal for decision in (for_all, *decisions.values()) for goal in decision.goals]
    if "guarantee" in given and not any(goal.guaranteed for goal in goals):
        raise InputError(
            "nothing_to_guarantee",
            "A guarantee needs a requirement, such as recall>=0.9.",
            option="--require",
        )
    is_resolved = choices.is_resolved and not (named or named_reviews)
    left = choices.left_behind - {*named, *named_reviews}
    return replace(choices, for_all=for_all, decisions=decisions, is_resolved=is_resolved, left_behind=left)


def with_segment_thresholds(choices: Choices, given: Given) -> Choices:
    """Each threshold replaces that of its segment, for one model or for all."""
    for text in given.get("segment_threshold", ()):
        model, new = parse_segment_threshold(text)

        def revised(decision: Decision, new: SegmentThreshold = new) -> Decision:
            others = (
                one for one in decision.rule.segments if class_key(one.segment) != class_key(new.segment)
            )
            return replace(decision, rule=replace(decision.rule, segments=(*others, new)))

        if model is None:
            decisions = {name: revised(one) for name, one in choices.decisions.items()}
            choices = replace(choices, for_all=revised(choices.for_all), decisions=decisions)
        else:
            key = next((known for known in choices.decisions if class_key(known) == class_key(model)), model)
            decisions = {**choices.decisions, key: revised(choices.decision_for(key))}
            choices = replace(choices, decisions=decisions, is_resolved=False)
    return choices


def _rule(given: Given, prefix: str) -> tuple[Rule, dict[str, Rule]]:
    """The rule for all targets, and the thresholds of named ones, from the flags that begin with `prefix`."""
    by_hand, named = Rule(), {}
    for text in given.get(OPTIONS[f"{prefix}threshold"].keyword, ()):
        name, equals, value = text.rpartition("=")
        if equals:
            named[name] = typed_rule(value)
        else:
            by_hand = typed_rule(value)
    aims = [flag for flag in (f"{prefix}maximize", f"{prefix}minimize") if OPTIONS[flag].keyword in given]
    ways = aims if by_hand.threshold is None else [f"{prefix}threshold", *aims]
    if len(ways) > 1:
        raise two_ways(", ".join(ways))
    required = given.get(OPTIONS[f"{prefix}require"].keyword, ())
    requirements = tuple(parsing.parse_requirement(text, f"{prefix}require") for text in required)
    if aims:
        metric, maximize = parsing.parse_objective(given[OPTIONS[aims[0]].keyword], aims[0])
        return Rule(goal=Goal(metric, maximize, requirements)), named
    return replace(by_hand, goal=Goal("youden", True, requirements) if requirements else None), named


def _with_requirements(rule: Rule, asked: Goal | None) -> Rule:
    """Requirements alone are added to a saved rule, whose own threshold or goal stays."""
    if asked is None or rule.goal is None:
        return replace(rule, goal=rule.goal or asked)
    requirements = tuple(dict.fromkeys((*rule.goal.requirements, *asked.requirements)))
    return replace(rule, goal=replace(rule.goal, requirements=requirements))


def _guaranteed(rule: Rule) -> Rule:
    goal = rule.goal
    return replace(rule, goal=replace(goal, guaranteed=True)) if goal and goal.requirements else rule


def two_ways(options: str) -> InputError:
    return InputError(
        "two_rules", "A threshold can be set in only one way at a time; give only one.", option=options
    )


def check_rules(choices: Choices) -> None:
    """Refuse a rule that could not have been typed."""
    decisions = (choices.for_all, *choices.decisions.values())
    goals = [goal for decision in decisions for goal in decision.goals]
    capacities = [one.review.capacity for one in decisions if one.review and one.review.capacity is not None]
    for capacity in capacities:
        _CAPACITY.read(capacity)
    by = choices.threshold_by
    if by.column is None and (by.shares_budget or any(one.rule.segments for one in decisions)):
        raise InputError(
            "no_threshold_by", "Name the column whose values each get a threshold.", option="--threshold-by"
        )
    for goal in goals:
        _metric(goal.metric)
        for requirement in goal.requirements:
            parsing.parse_limit(_metric(requirement.metric), repr(requirement.value))


def _metric(key: str) -> Metric:
    if key not in METRICS:
        raise InputError("unknown_metric", "There is no metric {text}.", text=quoted(key))
    return METRICS[key]


def locked_error(name: str) -> InputError:
    return InputError(
        "threshold_locked",
        "The threshold of {name} is locked; unlock it first.",
        option="--unlock",
        name=quoted(name),
    )


def check_locks(choices: Choices) -> None:
    """Refuse a lock that could only have been typed into a project, and would hold nothing."""
    rules = (rule for one in choices.decisions.values() if one.is_locked for rule in (one.rule, one.review))
    if choices.for_all.is_locked or any(rule and rule.threshold is None for rule in rules):
        raise InputError("bad_lock", "A lock needs the threshold of one model, class or label.")
