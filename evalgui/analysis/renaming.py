"""Puts a name that the data has in the place of one that it lacks, wherever the choices use it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from evalgui.analysis.choice_parts.split import Sets
from evalgui.analysis.choice_parts.threshold_by import ThresholdBy
from evalgui.analysis.choices import Choices
from evalgui.analysis.options.option import value_at, with_value
from evalgui.messages import UnknownName
from evalgui.tables.multiples import columns_of, multiple_of

_Value = TypeVar("_Value")
# The fields that hold one column's name or several. A `*` stands for each item of a tuple.
_OPTIONAL_COLUMNS = ("roles.count", "roles.weight", "roles.cluster", "roles.first_of", "roles.folds")
_COLUMNS = (
    *_OPTIONAL_COLUMNS,
    "roles.labels.*",
    "roles.scores.*",
    "roles.predicted",
    "roles.also_predicted.*",
    "roles.truth.on",
    "roles.joined.*.on",
    "roles.models_in.column",
    "roles.models_in.on",
    "roles.negative_scores.column",
    "roles.orders.*.column",
    "roles.where.*.column",
    "amount",
    "threshold_by.column",
    "sets.column",
    "split.column",
    "split.cross",
    "split.where.*.column",
    "report.splits.*",
)
_MARKERS = ("combining.markers.*", "combining.logged.*", "combining.as_log_odds.*")
_FIELDS = {  # by the code of the error, for the names that are neither columns nor targets
    "unknown_segment": ("segment",),
    "empty_segment": ("segment",),
    "unknown_reference": ("split.reference",),
    "unknown_set": ("sets.chosen", "sets.shown"),
    "unknown_value": ("roles.where.*.values.*",),
    "unknown_class_name": ("class_names.*.value",),
}


def renamed(choices: Choices, error: UnknownName, name: str) -> Choices:
    """Answer the error: `name` is what was meant."""
    if error.code == "unknown_column":
        return with_column_renamed(choices, error.name, name)
    if error.code == "unknown_target":
        return _with_target_renamed(choices, error.name, name)
    return _replaced(choices, _FIELDS.get(error.code, ()), error.name, name)


def with_column_renamed(choices: Choices, old: str, new: str) -> Choices:
    if old in (*choices.roles.scores, *choices.roles.labels, choices.roles.predicted):
        choices = _with_target_renamed(choices, old, new)
    costs = {cell: _cost_renamed(cost, old, new) for cell, cost in choices.costs.items()}
    return _replaced(replace(choices, costs=costs), _COLUMNS, old, new)


def _cost_renamed(cost: float | str, old: str, new: str) -> float | str:
    if isinstance(cost, str) and (multiple := multiple_of(cost, [old])).column == old:
        return str(multiple._replace(column=new))
    return cost


def without(choices: Choices, error: UnknownName) -> Choices:
    """Give up the choice that has the name. The choices are unchanged where they cannot do without it."""
    name, where = error.name, choices.roles.where
    match error.code:
        case "unknown_column":
            return _without_column(choices, name)
        case "unknown_value":
            fewer = (replace(one, values=tuple(v for v in one.values if v != name)) for one in where)
            return choices.with_filter(one for one in fewer if one.values)
        case "unknown_target":
            turned = choices.lower_is_positive
            return replace(
                _replaced(choices, ["report.compare_with"], name, None),
                decisions={other: one for other, one in choices.decisions.items() if other != name},
                lower_is_positive=turned if isinstance(turned, bool) else turned - {name},
                model_names=tuple(one for one in choices.model_names if one.model != name),
                target=None if choices.target == name else choices.target,
            )
        case "unknown_set":
            return _replaced(choices, ["sets.shown"], name, None)
        case "unknown_reference":
            return _replaced(choices, _FIELDS[error.code], name, None)
        case "unknown_segment" | "empty_segment":
            return replace(choices, segment=None)
    return replace(choices, class_names=tuple(one for one in choices.class_names if one.value != name))


def _without_column(choices: Choices, name: str) -> Choices:
    roles, split = choices.roles, choices.split
    if name in (*roles.labels, *roles.scores, roles.predicted):
        return choices
    own = (split.column, *(one.column for one in split.where)) if split else ()
    if split and name in (*own, split.cross):
        rest = None if name in own else replace(split, cross=None)
        choices = replace(choices, split=rest, segment=None)
    further = tuple(column for column in choices.report.splits if column != name)
    choices = with_value(choices, "report.splits", further)
    if choices.threshold_by.column == name:
        choices = choices.with_threshold_by(ThresholdBy())
    if choices.sets.column == name:
        choices = replace(choices, sets=Sets(second_name=choices.sets.second_name))
    choices = choices.with_filter(one for one in roles.where if one.column != name)
    costs = {cell: cost for cell, cost in choices.costs.items() if name not in columns_of([cost], [name])}
    free = _replaced(replace(choices, costs=costs), ["amount"], name, None)
    goals = (goal for one in (choices.for_all, *choices.decisions.values()) for goal in one.goals)
    if not any(map(free.missing_setting, goals)):
        choices = free
    return _replaced(choices, _OPTIONAL_COLUMNS, name, None)


def _with_target_renamed(choices: Choices, old: str, new: str) -> Choices:
    def keyed(by_name: Mapping[str, _Value]) -> dict[str, _Value]:
        others = {name: one for name, one in by_name.items() if name != old}
        return others | ({new: by_name[old]} if old in by_name else {})

    choices = _replaced(choices, _MARKERS, old, new)
    lower, approval = choices.lower_is_positive, choices.approval
    return replace(
        _replaced(choices, ["model_names.*.model", "report.compare_with"], old, new),
        lower_is_positive=lower if isinstance(lower, bool) else frozenset(keyed(dict.fromkeys(lower))),
        decisions=keyed(choices.decisions),
        target=new if choices.target == old else choices.target,
        approval=approval and replace(approval, targets=keyed(approval.targets)),
    )


def _replaced(choices: Choices, fields: Iterable[str], old: str, new: Any) -> Choices:
    for field in fields:
        head, star, rest = field.partition(".*")
        if star:
            items = (f"{head}.{index}{rest}" for index in range(len(value_at(choices, head) or ())))
            choices = _replaced(choices, items, old, new)
        elif value_at(choices, field) == old:
            choices = with_value(choices, field, new)
    return choices
