"""Which choices need a new analysis, and which are quick enough for a drag."""

from collections.abc import Callable
from dataclasses import fields
from operator import attrgetter
from typing import Any

from evalgui.analysis.choice_parts.combining_choice import Combining
from evalgui.analysis.choice_parts.threshold_by import ThresholdBy
from evalgui.analysis.choice_parts.uncertainty_settings import Settings
from evalgui.analysis.choices import Choices, Decision, Rule


def _all_but(kind: type, *left_out: str) -> Callable[[Any], object]:
    """A function that gives the other fields of a dataclass."""
    names = [one.name for one in fields(kind) if one.name not in left_out]
    return attrgetter(*names) if names else lambda _value: None


# The quick fields change without a new analysis. Every field that is not named below is slow.
_QUICK = (
    "decide_unlabelled",
    "min_confidence",
    "rival_rules",
    "second_file",
    "bands",
    "note",
    "new_corrections",
    "report",
    "is_prevalence_confirmed",
    "class_names",
    "model_names",
    "figures",
    "changed_data",
    "rule_chosen_on",
    "is_resolved",
    "left_behind",
    "approval",
    "accepts_move",
)
_slow_in_choices = _all_but(Choices, *_QUICK, "for_all", "decisions", "uncertainty", "split")
_slow_in_decision = _all_but(Decision, "pins", "rule", "review", "is_locked")
_slow_in_rule = _all_but(Rule, "threshold", "capacity", "typed")
_slow_in_uncertainty = _all_but(Settings, "bootstrap", "seed", "partial", "is_unasked", "is_declined")
_NO_RULE, _NOT_COMBINING, _ONE_FOR_ALL = Rule(), Combining(), ThresholdBy()


def _slow_part_of(decision: Decision) -> object:
    rule, review = decision.rule, decision.review or _NO_RULE
    return _slow_in_decision(decision), _slow_in_rule(rule), _slow_in_rule(review)


def slow_part(choices: Choices) -> object:
    """This is equal for two choices that differ only in what is quick. A drag asks for it at each step."""
    shared = _slow_part_of(choices.for_all)
    own = {name: part for name, one in choices.decisions.items() if (part := _slow_part_of(one)) != shared}
    # A split is quick until one of its segments is in view.
    split = choices.split.of_rows if choices.split and choices.segment is not None else None
    second_file = None if choices.sets.shown is None else choices.second_file  # likewise
    slow = _slow_in_choices(choices), _slow_in_uncertainty(choices.uncertainty)
    seed = (
        choices.uncertainty.seed if choices.combining != _NOT_COMBINING else None
    )  # of the cross-validation
    # A review band is quick, but it must be refused where segments have thresholds.
    has_band = choices.threshold_by != _ONE_FOR_ALL and any(
        d.review for d in (choices.for_all, *choices.decisions.values())
    )
    return slow, seed, shared, own, split, second_file, has_band
