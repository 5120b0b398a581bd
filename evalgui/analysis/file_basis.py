"""Reads a file into the basis of all its rows, keeping what still holds of the one before."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from evalgui.analysis.basis import Basis, ReadCache, class_set_of
from evalgui.analysis.choices import Choices
from evalgui.analysis.combining.fit import MarkerFit
from evalgui.analysis.combining.scoring import without_combined
from evalgui.analysis.known_names import with_known_names
from evalgui.analysis.model_in_view import with_model_in_view
from evalgui.analysis.recorded import with_recorded
from evalgui.analysis.subject import Subject
from evalgui.analysis.target import Target
from evalgui.core.arrays import Floats
from evalgui.core.counts import Cell, Costs
from evalgui.messages import InputError
from evalgui.predictions.corrections.placing import place, with_changes
from evalgui.predictions.further_columns import read_cost
from evalgui.predictions.loading import load_predictions
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.roles.positive import refuse_positive_of_high_scores
from evalgui.progress import Progress, stage
from evalgui.tables.access import Snapshot
from evalgui.tables.fingerprint import snapshot_of
from evalgui.tables.multiples import Multiple, find_multiple
from evalgui.tables.opening import open_table
from evalgui.tables.table import FileSource, Table
from evalgui.tables.values import class_key


class FileBasis(NamedTuple):
    choices: Choices  # with the names as the data spells them
    basis: Basis


class Models(NamedTuple):
    """The rows with any model that is combined from the file's own, and the choices that name its markers."""

    choices: Choices
    predictions: Predictions
    fit: MarkerFit | None = None


def reads_otherwise(choices: Choices, before: Choices) -> bool:
    return (choices.source, choices.roles) != (before.source, before.roles)


def read_file(
    choices: Choices,
    previous: FileBasis | None,
    progress: Progress,
    adapted: Callable[[Predictions], Predictions] = lambda predictions: predictions,
    combine: Callable[[Choices, Predictions, FileBasis | None, Progress], Models] | None = None,
) -> FileBasis:
    if previous and previous.choices.source == choices.source:
        table = previous.basis.table
    else:
        table = open_table(choices.source, stage(progress, 0, 0.1))
    read_by, fit = 0.5 if choices.combining.is_on else 0.9, None
    if previous is None or reads_otherwise(choices, previous.choices):
        previous, joined = None, _snapshots(choices)
        predictions = adapted(_load(table, choices, stage(progress, 0.1, read_by)))
        if any(map(choices.is_lower_positive, predictions.scores)):
            refuse_positive_of_high_scores(predictions)
    else:
        predictions, joined = previous.basis.predictions, dict(previous.basis.read_cache.joined)
    placed = previous.basis.corrections if previous else None
    if choices.corrections != (previous.choices.corrections if previous else ()):
        as_read, placed, previous = placed.as_read if placed else without_combined(predictions), None, None
        if choices.corrections:
            placed = place(choices.corrections, as_read, stage(progress, read_by, read_by))
        predictions = with_changes(as_read, placed.changes) if placed else as_read
    models = previous.basis.read_cache.models if previous else {}
    choices, predictions = with_model_in_view(choices, predictions)
    if previous and previous.basis.predictions is not predictions:
        previous = FileBasis(*models[predictions.model]) if predictions.model in models else None
        predictions = previous.basis.predictions if previous else predictions
    if combine:
        choices, predictions, fit = combine(choices, predictions, previous, stage(progress, read_by, 0.9))
        previous = previous if previous and previous.basis.predictions is predictions else None
    names = list(predictions.scores) or (
        [str(predictions.roles.predicted)] if predictions.task == "binary" else list(predictions.classes)
    )
    choices = with_known_names(with_recorded(choices, predictions), predictions, names)

    read_cache = previous.basis.read_cache if previous else ReadCache(predictions, joined)
    same_costs = previous is not None and previous.choices.costs == choices.costs
    same_money = same_costs and previous is not None and previous.choices.amount == choices.amount
    costs: dict[Predictions, Costs] = {}  # targets on the same rows share theirs
    targets, validation = {}, fit.validation if fit and fit.set_name is None else None
    for index, name in enumerate(names):
        rows, lower = predictions.of(name), choices.is_lower_positive(name)
        old = previous.basis.targets[name] if previous else None
        if rows not in costs:
            costs[rows] = old.costs if old and same_costs else _read_costs(choices, rows, progress)
        amounts = None
        if choices.amount is not None:
            amounts = read_cache.amounts(rows, choices.amount, stage(progress, 0.9, 1)).values
            if rows.unlabelled:
                read_cache.unlabelled_amounts(rows.unlabelled, choices.amount)
        if old is None or old.subject.lower_is_positive != lower:
            subject = Subject(rows, index, name, lower, validation)
            targets[name] = Target(subject, costs[rows], choices.prevalence, amounts=amounts)
        elif previous and same_money and previous.choices.prevalence == choices.prevalence:
            targets[name] = old
        else:
            kept = old if same_money else None
            targets[name] = Target(old.subject, costs[rows], choices.prevalence, kept, amounts)

    classes = class_set_of(predictions, targets, previous.basis if previous else None)
    found = FileBasis(
        choices, Basis(table, predictions, targets, classes, read_cache, fit=fit, corrections=placed)
    )
    if predictions.model:
        read_cache.models, models[predictions.model] = models, found
    return found


def _snapshots(choices: Choices) -> dict[Path, Snapshot]:
    """Take them before the reading. That will say why, if a file cannot be had."""
    snapshots = {}
    for source in replace(choices, second_file=None).sources[1:]:
        if isinstance(source, FileSource):
            with suppress(InputError):
                snapshots[source.path] = snapshot_of(source.path)
    return snapshots


def _load(table: Table, choices: Choices, progress: Progress) -> Predictions:
    predictions = load_predictions(table, choices.roles, progress)
    is_inferred = choices.roles.score_is is None and predictions.roles.score_is == "logits"
    if is_inferred and _denies_logits(choices, predictions):
        del predictions
        return load_predictions(table, replace(choices.roles, score_is="raw"), progress)
    return predictions


def _denies_logits(choices: Choices, as_logits: Predictions) -> bool:
    """A higher logit is always the likelier, and a column that is named as a model is not half of one."""
    lower = choices.lower_is_positive
    named = {*choices.decisions, *(() if isinstance(lower, bool) else lower)}
    halves = set(as_logits.roles.scores) - set(as_logits.scores) if as_logits.task == "binary" else ()
    return lower is True or not set(map(class_key, named)).isdisjoint(map(class_key, halves))


def _read_costs(choices: Choices, predictions: Predictions, progress: Progress) -> Costs:
    costs: dict[Cell, float | Floats] = {}
    multiples: dict[Cell, Multiple] = {}
    for cell, cost in choices.costs.items():
        if isinstance(cost, str):
            multiples[cell] = find_multiple(predictions.table, cost)
        else:
            costs[cell] = cost
    for name in dict.fromkeys(one.column for one in multiples.values()):
        factors = {cell: one.factor for cell, one in multiples.items() if one.column == name}
        values = read_cost(predictions, name, factors, stage(progress, 0.9, 1))
        costs |= {cell: values if factor == 1 else values * factor for cell, factor in factors.items()}
    return costs
