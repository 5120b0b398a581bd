"""Options, as the command line and the Python functions both take them, become choices."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from typing import Any

from evalgui.analysis.choice_parts.split import Sets, Split
from evalgui.analysis.choices import Choices
from evalgui.analysis.options.corrections_table import check_corrections
from evalgui.analysis.options.files import joining_roles, with_file_settings
from evalgui.analysis.options.option import SWITCH, given_among
from evalgui.analysis.options.rules import (
    check_locks,
    check_rules,
    locked_error,
    with_rules,
    with_segment_thresholds,
)
from evalgui.analysis.options.table import OPTIONS, PLAIN_OPTIONS
from evalgui.analysis.parsing import parse_file
from evalgui.messages import InputError
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.corrections.correction import merged
from evalgui.tables.table import Source, name_key
from evalgui.tables.values import class_key

_SIDES = ("positives", "negatives")


class Options:
    """What the user gave for the options of the table, each under its keyword. None means not given."""

    def __init__(self, **values: Any) -> None:
        check_keywords("Options", values, [option.keyword for option in OPTIONS.values()])
        self.given = given_among(OPTIONS.values(), values)

    def choices(self, source: Source) -> Choices:
        return self.over(Choices(source))

    def over(self, base: Choices) -> Choices:
        """`base`, with whatever these options give in place of its own."""
        parts: dict[str, dict[str, Any]] = defaultdict(dict)  # by part of `Choices`; "" has its own fields
        for option in PLAIN_OPTIONS:
            if option.keyword in self.given:
                part, _, name = option.field.rpartition(".")
                parts[part][name] = option.read(self.given[option.keyword])
        if "unlock" in self.given:
            base = base.with_each_model(lambda own: own.unlocked(own.decisions))
        if "view_model" in self.given:
            typed_key = class_key(str(self.given["view_model"]))
            base = base.showing(next((one for one in base.rival_rules if class_key(one) == typed_key), None))
            base = replace(base, is_resolved=False)
        choices = _with_roles(base, parts.pop("roles", {}) | joining_roles(self.given))
        choices = _with_split(choices, parts.pop("split", {}), "segment" in self.given)
        choices = replace(choices, **parts.pop("", {}))
        choices = _with_sets(choices, parts.pop("sets", {}), "try_on" in self.given)
        choices = _with_combining(choices, parts.pop("combining", {}), "refit" in self.given)
        choices = choices.with_threshold_by(replace(choices.threshold_by, **parts.pop("threshold_by", {})))
        choices = replace(choices, uncertainty=choices.uncertainty.revised(**parts.pop("uncertainty", {})))
        choices = replace(choices, bands=choices.bands.revised(**parts.pop("bands", {})))
        for part, values in parts.items():
            choices = replace(choices, **{part: replace(getattr(choices, part), **values)})
        if "corrections" in self.given:  # a project keeps those that it has
            together = merged(base.all_corrections, choices.corrections)
            choices = replace(choices, corrections=together, new_corrections=())
        if "class_name" in self.given:
            typed = {one.value for one in choices.class_names}
            choices = replace(choices, left_behind=choices.left_behind - typed)
        if "model_name" in self.given:
            typed = {one.model for one in choices.model_names}
            choices = replace(choices, left_behind=choices.left_behind - typed)
        if "view" in self.given:  # it is applied after the reading
            choices = replace(choices, target=None)
        if self.given.keys() & {
            "class_name",
            "model_name",
            "where",
            "by",
            "by_where",
            "also_by",
            "cross",
            "segment",
        }:
            choices = replace(choices, is_resolved=False)
        choices = with_file_settings(choices, self.given)
        choices = choices.with_each_model(partial(with_rules, given=self.given))
        choices = with_segment_thresholds(choices, self.given)
        check_rules(choices)
        if self.given:  # with no flags, a project opens as it was left
            choices.check_settings()
        if locked := choices.broken_lock(base):
            raise locked_error(locked)
        return choices


def _with_roles(choices: Choices, given: dict[str, Any]) -> Choices:
    before = choices.roles
    if given.get("labels", before.labels) != before.labels:
        given = {"positives": (), "negatives": ()} | given
    elif named := {class_key(name) for side in _SIDES for name in given.get(side, ())}:
        # The side that is not given stays, less any class that has changed sides.
        kept = {side: tuple(n for n in getattr(before, side) if class_key(n) not in named) for side in _SIDES}
        given = kept | given
    roles = replace(before.revised(**given), **given)
    if roles == before:
        return choices
    changed, left = choices.with_roles(roles), _left_behind(choices, roles)
    gone = {name for name in left if name in before.scores and name not in roles.scores}
    decisions = {name: one for name, one in changed.decisions.items() if name not in gone}
    if roles.positives == before.positives:  # a flag for the negatives must not take it away unseen
        changed = replace(changed, prevalence=choices.prevalence)
    return replace(changed, decisions=decisions, left_behind=choices.left_behind | left)


def _left_behind(choices: Choices, roles: Roles) -> set[str]:
    """The saved names of targets and classes that other roles may rightly do without."""
    before, names = choices.roles, set()
    fields = ["scores", "predicted", "task", "labels", "models_in", *(["where"] if before.models_in else [])]
    has_other_sides = (roles.positives, roles.negatives) != (before.positives, before.negatives)
    has_other_targets = any(getattr(roles, name) != getattr(before, name) for name in fields)
    if has_other_targets or has_other_sides:
        lower = () if isinstance(choices.lower_is_positive, bool) else choices.lower_is_positive
        names |= {*choices.decisions, *before.scores, *lower, *filter(None, [choices.target])}
        names |= {one.value for one in choices.class_names} | {one.model for one in choices.model_names}
        names |= set(choices.approval.targets if choices.approval else ())
    return names


def _with_split(choices: Choices, given: dict[str, Any], has_segment: bool) -> Choices:
    """A column starts a new split. The segment in view goes when the split changes."""
    if "where" in given:
        given = {"column": given["where"][0].column} | given
    split = Split(given["column"]) if "column" in given else choices.split
    if split is None:
        if given or has_segment:
            raise InputError("no_split", "Name the column to split the rows by.", option="--by")
        return choices
    split = split.revised(**given)
    split.check()
    before = choices.split
    if before and name_key(split.column) == name_key(before.column):
        before = replace(before, column=split.column)
    is_same = before is not None and before.of_rows == split.of_rows
    return replace(choices, split=split, segment=choices.segment if is_same else None)


def _with_sets(choices: Choices, given: dict[str, Any], has_new_file: bool) -> Choices:
    """Another column starts new sets, and another second file does not take the name of the one before."""
    sets = choices.sets
    if "column" in given and name_key(given["column"]) != name_key(sets.column or ""):
        sets = Sets(second_name=sets.second_name)
    if has_new_file:
        sets = replace(sets, second_name=None)
    sets = replace(sets, **given)
    if sets.column is None and sets.chosen is not None:
        raise InputError("no_sets", "Name the column that says which set a row is in.", option="--sets")
    if choices.second_file is None and sets.second_name is not None:
        raise InputError("no_second_file", "Name the second file.", option="--try-on")
    return choices if sets == choices.sets else replace(choices, sets=sets, is_resolved=False)


def _with_combining(choices: Choices, given: dict[str, Any], refits: bool) -> Choices:
    """Other markers or scales make another model, which takes no threshold or equation from the old one."""
    before = choices.combining
    asked = replace(before, **given)
    if not asked.is_on and (given or refits):
        raise InputError("not_combined", "Ask for the markers to be combined first.", option="--combine")
    if asked != before and before.is_on:
        unnamed = {name for name in (*before.logged, *before.as_log_odds) if "markers" in given}
        choices = choices.with_combining(replace(asked, kept=given.get("kept", ())))
        return replace(choices, is_resolved=False, left_behind=choices.left_behind | unnamed)
    if asked != before:  # a project's own thresholds are on other scores
        return replace(choices.with_combining(asked), is_resolved=False)
    return choices.with_combining(before.refitted) if refits and before.kept else choices


def check_keywords(function: str, names: Iterable[str], known: Collection[str]) -> None:
    """Raise the TypeError that Python would for an unknown keyword, and suggest the nearest known one."""
    for name in names:
        if name not in known:
            advice = "".join(f"; did you mean {close!r}?" for close in get_close_matches(name, known, 1))
            raise TypeError(f"{function}() got an unexpected keyword argument {name!r}{advice}")


def check_values(choices: Choices) -> None:
    """A project can be edited by hand, so its values pass the checks that typed ones do."""
    for option in PLAIN_OPTIONS:
        if option.check and option.value(choices) is not None:
            option.check(option.value(choices))
        elif option.takes is not SWITCH and option.parse is not parse_file:
            for typed in option.written(choices):
                option.parse(typed)
    if choices.split:
        choices.split.check()
    choices.bands.check()
    check_corrections(choices.new_corrections)
    for rules in (choices.rules, *choices.rival_rules.values()):
        check_locks(choices.with_rules(rules))
        check_rules(choices.with_rules(rules))
