"""The names in the choices, as the data spells them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from evalgui.analysis.choice_parts.class_names import known_class_names
from evalgui.analysis.choice_parts.model_names import distinct_names, split_after_model
from evalgui.analysis.choice_parts.split import Split
from evalgui.analysis.choice_parts.threshold_by import ThresholdBy
from evalgui.analysis.choices import Choices
from evalgui.analysis.segment_rule import values_of
from evalgui.analysis.typed_thresholds import with_thresholds_read
from evalgui.core.counts import Cell
from evalgui.messages import N_, InputError
from evalgui.predictions.predictions import Predictions, unknown_target
from evalgui.tables.column_use import Use
from evalgui.tables.multiples import find_multiple
from evalgui.tables.values import class_key


def with_known_names(choices: Choices, predictions: Predictions, names: list[str]) -> Choices:
    """Resolve the roles and the targets' names as the data spells them."""
    if predictions.filtered.unknown_value and not choices.is_resolved:
        raise predictions.filtered.unknown_value
    spellings = {class_key(name): name for name in names}
    read = [name for name in names if not predictions.is_combined(name)]
    if len(predictions.own_scores) == len(read) and not predictions.model_rows:
        spellings = dict(zip(map(class_key, predictions.own_scores), read, strict=True)) | spellings

    def spelt(name: str) -> str | None:
        return name if name in names else spellings.get(class_key(name))

    def known(wanted: Iterable[str], option: str) -> dict[str, str]:
        found = {name: spelt(name) for name in wanted}
        for name, match in found.items():
            if match is None and not choices.may_drop(name):
                raise unknown_target(name, names, option)
        return {name: match for name, match in found.items() if match is not None}

    lower = choices.lower_is_positive
    if not isinstance(lower, bool):
        lower = frozenset(known(lower, "--lower-is-positive-for").values())
        if any(map(predictions.is_combined, lower)):
            template = N_("The combined score is the probability of a positive, so it cannot be reversed.")
            raise InputError("combined_reversed", template, option="--lower-is-positive-for")
        if predictions.task != "binary" and 0 < len(lower) < len(names):
            raise InputError(
                "mixed_directions",
                "The scores of all classes must have the same direction; reverse all of them or none.",
                option="--lower-is-positive",
            )
        lower = len(lower) == len(names) or lower or False
    is_other_task = choices.roles.task != predictions.task
    in_view = choices.target
    if in_view is not None:
        is_gone = is_other_task and choices.may_drop(in_view)
        in_view = None if is_gone else known([in_view], "--view").get(in_view)
    split = choices.split and _known_split(choices.split, predictions, choices.is_resolved)
    target = names[0] if in_view is None and predictions.task == "binary" else in_view
    decisions = {new: choices.decisions[old] for old, new in known(choices.decisions, "--threshold").items()}
    choices = replace(choices, roles=predictions.roles, lower_is_positive=lower, decisions=decisions)
    choices = with_thresholds_read(_with_known_threshold_by(choices, predictions), predictions, names)
    class_names = known_class_names(choices.class_names, predictions, choices.may_drop)
    references = known(filter(None, [choices.report.compare_with]), "--compare-with")
    reference = next(iter(references.values()), None)
    if approval := choices.approval:
        staying = (name for name in approval.targets if spelt(name) or name not in choices.left_behind)
        approved = {spelt(name) or name: approval.targets[name] for name in staying}
        choices = replace(choices, approval=replace(approval, targets=approved))
    if predictions.model:  # from here on, the names are those of models
        names = predictions.class_models
        spellings = {class_key(name): name for name in names}
    named = [split_after_model(one, names) for one in choices.model_names]
    models = known((one.model for one in named), "--model-name")
    titles = {models[one.model]: one.name for one in named if one.model in models}
    if titles and predictions.task != "binary" and not predictions.model:
        if not all(map(choices.may_drop, models)):
            raise InputError(
                "model_name_not_binary",
                "With many classes or labels, models take names only where there are several.",
                option="--model-name",
            )
        titles = {}
    return replace(
        choices,
        split=split,
        report=replace(
            choices.report, splits=_known_further_splits(choices, predictions), compare_with=reference
        ),
        target=target,
        class_names=class_names,
        model_names=distinct_names(titles, names) if titles else (),
        costs=_known_costs(choices, predictions),
        amount=None if choices.amount is None else predictions.table.find(choices.amount, Use.AMOUNT),
        is_resolved=True,
        left_behind=frozenset(),
    )


def _with_known_threshold_by(choices: Choices, predictions: Predictions) -> Choices:
    by, decisions = choices.threshold_by, (choices.for_all, *choices.decisions.values())
    if by.column is None:
        return choices
    if predictions.task != "binary" or not predictions.scores:
        if choices.is_resolved:  # the user has asked for another reading
            return choices.with_threshold_by(ThresholdBy())
        template = N_("Only the scores of a question with two classes can have a threshold for each segment.")
    elif any(one.review or any(goal.is_guaranteed for goal in one.goals) for one in decisions):
        template = N_("A threshold for each segment cannot go with a review band or a guarantee; remove one.")
    else:
        try:
            column = values_of(predictions, predictions.table.find(by.column, Use.SEGMENT)).column
        except InputError as error:
            error.option = "--threshold-by"
            raise
        return replace(choices, threshold_by=replace(by, column=column))
    raise InputError("no_segment_thresholds", template, option="--threshold-by")


def _known_costs(choices: Choices, predictions: Predictions) -> dict[Cell, float | str]:
    find = partial(find_multiple, predictions.table)
    return {cell: str(find(cost)) if isinstance(cost, str) else cost for cell, cost in choices.costs.items()}


def _known_further_splits(choices: Choices, predictions: Predictions) -> tuple[str, ...]:
    found = (_known_split(Split(name), predictions, choices.is_resolved) for name in choices.report.splits)
    return tuple(dict.fromkeys(split.column for split in found if split))


def _known_split(split: Split, predictions: Predictions, is_resolved: bool) -> Split | None:
    """Once names are resolved, what no longer applies has been left behind by a change of the data."""
    table = predictions.table

    def known(column: str | None) -> str | None:
        if column is None or (is_resolved and column not in table.names):
            return None
        return table.find(column, Use.SEGMENT)

    if is_resolved and predictions.task != "binary":
        split = replace(split, against_all=None)
    column = known(split.column)
    where = tuple(replace(one, column=name) for one in split.where if (name := known(one.column)))
    if column is None or len(where) < len(split.where):
        return None
    return replace(split, column=column, cross=known(split.cross), where=where)
