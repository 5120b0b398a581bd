"""Notices of a file that is more than one table: it mixes sets, stacks models or tasks, or repeats folds."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.split import Split
from evalgui.analysis.choices import Choices
from evalgui.analysis.comparison.pairs import first_target
from evalgui.analysis.number_text import count_text
from evalgui.messages import N_, Message, listed, quoted
from evalgui.predictions.column_roles import Stacking
from evalgui.predictions.stacks import evidence
from evalgui.views.notice import Notice

_NAMED_VALUES = 3
_GENERAL = {"repeated_ids", "possible_clusters"}


def with_stacking_notices(analysis: Analysis, notices: list[Notice]) -> list[Notice]:
    """Add these notices to the others. They explain why IDs repeat, so they replace the general offers."""
    predictions, choices = analysis.predictions, analysis.choices
    if not predictions.survey.values:
        return notices
    sets, stack, folds = first_target(analysis).subject.memo(
        "stacking",
        lambda: (
            evidence.mixed_sets(predictions),
            evidence.stack_in(predictions),
            evidence.repeated_folds(predictions),
        ),
    )
    found, replaced = list(_about_sets(sets, choices)), _GENERAL
    if stack and (stack.can_pair or not _splits_by(choices, stack.column)):
        found.append(_about_stack(stack))
    elif folds and not (choices.roles.cluster or choices.roles.first_of):
        found.append(_about_folds(folds, choices))
    else:
        replaced = {"repeated_ids"} if stack or folds else set()
    if any(notice.message.code == "repeats_clustered" for notice in notices):
        replaced = _GENERAL
    if choices.roles.first_of:  # that notice is then the way back
        replaced = set()
    return [*found, *(notice for notice in notices if notice.message.code not in replaced)]


def _splits_by(choices: Choices, column: str) -> bool:
    return choices.split is not None and column in (choices.split.column, choices.split.cross)


def _about_sets(found: list[evidence.MixedSets], choices: Choices) -> Iterator[Notice]:
    if sets := next((one for one in found if one.column != choices.sets.column), None):
        message = Message(
            "mixed_sets",
            "Column {column} mixes training rows with others: {sizes}. Results on training rows are too "
            "good, so these may be too.",
            column=quoted(sets.column),
            sizes=listed((f"{quoted(name)} ({count_text(size)})" for name, size in sets.sizes.items()), str),
        )
        repair = partial(Choices.with_sets, column=sets.column, chosen=sets.chosen, shown=sets.judged)
        yield Notice(message, Message("use_sets", "Separate the sets"), repair)


def _about_stack(stack: evidence.StackedBlocks) -> Notice:
    if stack.id_column is None:
        template = N_(
            "The rows are stacked in {count:,} blocks, one for each {column} ({values}), and the results "
            "mix them all."
        )
    elif stack.same_labels:
        template = N_(
            "Each {id} is repeated for {count:,} values of {column} ({values}), so the results mix different "
            "models and count a case several times."
        )
    else:
        template = N_(
            "Each {id} is repeated for {count:,} values of {column} ({values}) with different true classes, "
            "so the results mix different tasks."
        )
    values = [*map(quoted, stack.values[:_NAMED_VALUES]), *(["…"] if stack.values[_NAMED_VALUES:] else [])]
    words = {"id": quoted(stack.id_column), "column": quoted(stack.column), "values": listed(values, str)}
    message = Message("stacked_rows", template, count=len(stack.values), **words)
    if stack.can_pair:
        return Notice(message, Message("use_models", "Compare as models"), partial(_as_models, stack=stack))
    repair = partial(replace, split=Split(stack.column, "values"), segment=None)
    return Notice(message, Message("use_segments", "Show as segments"), repair)


def _as_models(choices: Choices, stack: evidence.StackedBlocks) -> Choices:
    if _splits_by(choices, stack.column):
        choices = replace(choices, split=None, segment=None)
    return choices.with_roles(replace(choices.roles, models_in=Stacking(stack.column, stack.id_column)))


def _about_folds(folds: evidence.RepeatedFolds, choices: Choices) -> Notice:
    template = N_(
        "The cross-validation in {column} is repeated: each {id} is there {count:,} times. Repeats add no "
        "evidence, so the intervals are too narrow."
    )
    button = Message("use_clusters_and_folds", "Use clusters and folds")
    if folds.id_column is None:
        template = N_(
            "The cross-validation in {column} is repeated {count:,} times, and no column identifies a case. "
            "Repeats add no evidence, so all intervals except that of the folds' mean AUC are too narrow."
        )
        button = Message("use_folds", "Show the folds")
    words = {"column": quoted(folds.column), "id": quoted(folds.id_column), "count": folds.times}
    message = Message("repeated_folds", template, **words)
    if folds.id_column is None and choices.roles.folds:
        return Notice(message)
    repair = partial(Choices.with_same_scores, folds=folds.column)
    return Notice(message, button, partial(repair, cluster=folds.id_column) if folds.id_column else repair)
