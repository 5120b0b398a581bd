"""Blocks of rows, one for each model, become one row for each case with a score for each model."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import cycle
from typing import Any

import numpy as np

from evalgui.core.arrays import Booleans, Integers
from evalgui.messages import InputError, Message, listed, quoted
from evalgui.predictions.columns import Columns
from evalgui.predictions.left_out import LeftOut
from evalgui.predictions.model_rows import ModelRows
from evalgui.predictions.predictions import Finding, Predictions
from evalgui.predictions.stacks.case_keys import CaseKey, KeyFinder, no_id, order_is_telling
from evalgui.progress import Progress
from evalgui.tables.class_columns import Classes
from evalgui.tables.column_use import Use

MOST_MODELS = 100


def can_pair(stacked: Predictions) -> bool:
    is_one_model = len(stacked.scores) == 1 if stacked.task == "binary" else not stacked.rivals
    return is_one_model and not (stacked.roles.first_of or stacked.by_model)


def pair_models(stacked: Predictions, progress: Progress) -> Predictions:
    """Pair the rows as `roles.models_in` says. Raises InputError where they are not about the same cases."""
    stacking = stacked.roles.models_in
    assert stacking is not None
    if not stacked.has_labels:
        raise InputError(
            "needs_labels",
            "Stacked models cannot be compared without labels; choose the true class, or filter for one "
            "model.",
            option="--label",
        )
    if not can_pair(stacked):
        raise InputError(
            "stacked_classes",
            "The models in {column} can be compared only with one model's scores in a row, and all repeated "
            "rows kept; choose fewer scores, or use the models as segments.",
            option="--models-in",
            column=quoted(stacking.column),
        )
    columns, rows = Columns(stacked.table, progress), stacked.all_rows
    models = columns.classes(stacking.column, Use.MODELS)
    _refuse_blanks(stacked, stacking.column, models.codes[rows], Use.MODELS)
    used = np.unique(models.codes[rows])
    if len(used) > MOST_MODELS:
        raise InputError(
            "too_many_models",
            "Column {column} has {count:,} values, and at most {most} models can be compared; choose another "
            "column, or filter the rows.",
            option="--models-in",
            column=quoted(stacking.column),
            count=len(used),
            most=MOST_MODELS,
        )
    key = KeyFinder(columns, stacked.roles, models, rows).find()
    if key.columns:
        _refuse_blanks(stacked, key.columns[0], key.cases[rows], Use.JOIN_ID)
    pairs = _Pairs(stacked, key, models, used)
    _refuse_differences(pairs, key)
    roles = replace(stacked.roles, models_in=replace(stacking, on=next(iter(key.columns), None)))
    paired = pairs.predictions(roles.own_rows and stacked.task == "binary")
    if paired is None:
        raise InputError(
            "no_shared_rows",
            "No case has a row for every model in {column}; judge each on its own rows, or filter the rows.",
            option="--own-rows",
            column=quoted(stacking.column),
        )
    unlabelled, weightless = (
        others and _Pairs(others, key, models, used).predictions(bool(paired.by_model))
        for others in (stacked.unlabelled, stacked.weightless)
    )
    by_model = {
        name: replace(own, unlabelled=_rows_of(name, unlabelled), weightless=_rows_of(name, weightless))
        for name, own in paired.by_model.items()
    }
    findings = (*paired.findings, *_findings(pairs, key))
    paired = replace(paired, unlabelled=unlabelled, weightless=weightless)
    return replace(paired, roles=roles, findings=findings, by_model=by_model)


def _rows_of(name: str, others: Predictions | None) -> Predictions | None:
    return others.of(name) if others and others.of(name).size else None


class _Pairs:
    def __init__(self, stacked: Predictions, key: CaseKey, models: Classes, used: Integers) -> None:
        self.stacked, self._key = stacked, key
        rows = stacked.all_rows
        known = np.flatnonzero((key.cases[rows] >= 0) & np.isin(models.codes[rows], used))
        _, first, cases = np.unique(key.cases[rows[known]], return_index=True, return_inverse=True)
        positions, order = np.full((len(used), len(first)), -1), first.argsort()
        positions[used.searchsorted(models.codes[rows[known]]), cases] = known
        self.first = known[first[order]]  # each case's lowest position among the stacked rows
        self.names = [models.names[code] for code in used]
        # Each model's position for each case, or -1.
        self.positions = ModelRows(self.first, dict(zip(self.names, positions[:, order], strict=True)))
        self._rows = self.positions.renumbered(rows)

    def predictions(self, own_rows: bool) -> Predictions | None:
        """The cases that every model has, or with `own_rows` each model's. It is None if there are none."""
        has = {name: own >= 0 for name, own in self.positions.by_model.items()}
        is_shared = np.logical_and.reduce(list(has.values()))
        if own_rows and not is_shared.all():
            by_model = {name: self._cases(own, [name]) for name, own in has.items()}
            return self._cases(np.ones_like(is_shared), []).with_models(by_model)
        if not is_shared.any():
            return None
        if self.stacked.task != "binary":  # such models always share their rows
            return self._cases(is_shared, self.names)
        spare = {name: self._rows.by_model[name][own & ~is_shared] for name, own in has.items()}
        spare_rows = {name: np.sort(rows) for name, rows in spare.items() if len(rows)}
        return replace(self._cases(is_shared, self.names), spare_rows=spare_rows)

    def _cases(self, kept: Booleans, names: list[str]) -> Predictions:
        """Take these cases, with the scores of these models."""
        stacked, first, positions = self.stacked, self.first[kept], self.positions.by_model
        models = {name: stacked.answers.at(positions[name][kept]) for name in names}
        answers: dict[str, Any]
        if stacked.task == "binary":
            scores = {name: next(iter(model.scores.values())) for name, model in models.items()}
            answers = {"scores": scores, "predicted": None, "score_columns": {}}
        else:
            columns = stacked.roles.scores if stacked.scores else (stacked.roles.predicted,)
            answers = {**vars(models.pop(names[0])), "model": names[0], "rivals": models}
            answers["score_columns"] = dict.fromkeys(names, columns)
        found = replace(stacked.at(first, {}), rows=self._rows.first[kept], model_rows=self._rows, **answers)
        if found.clusters is not None:
            found = replace(found, clusters=np.unique(found.clusters, return_inverse=True)[1])
        lacking = listed(name for name in names if (positions[name] < 0).any())
        gaps = LeftOut(Message("no_score", "no score for {names}", names=lacking), self._rows.first[~kept])
        return found.with_left_out(_once_a_case([gaps, *stacked.left_out], self._key, found.all_rows))


def _refuse_blanks(stacked: Predictions, name: str, codes: Integers, use: Use) -> None:
    if codes.min() < 0:
        raise InputError(
            "cannot_pair",
            "Column {column} has no value in {place}, so that row cannot be paired; fill it in, or filter "
            "the rows.",
            option=use.flag,
            column=quoted(name),
            place=stacked.table.place(int(stacked.all_rows[codes.argmin()])),
        )


def _refuse_differences(pairs: _Pairs, key: CaseKey) -> None:
    stacked, roles = pairs.stacked, pairs.stacked.roles
    assert roles.models_in is not None
    is_by_order = not key.columns and len(pairs.names) > 1
    truths = np.atleast_2d(stacked.actual)  # one for each label
    if is_by_order and (
        any(pairs.positions.first_difference(truth, pairs.first) for truth in truths)
        or not any(order_is_telling(truth[pairs.first]) for truth in truths)
    ):
        raise no_id(roles.models_in.column)
    of_a_case = (
        *zip(cycle(roles.labels), truths),
        (roles.count, stacked.counts),
        (roles.weight, stacked.weights),
        (roles.cluster, stacked.clusters),
    )
    for name, values in of_a_case:
        if values is not None and (found := pairs.positions.first_difference(values, pairs.first)):
            rows = stacked.all_rows[list(found)].tolist()
            raise InputError(
                "blocks_differ",
                "Column {column} differs between {place} and {other_place}, which should be the same case; "
                "if {models} holds tasks and not models, use it for segments.",
                option="--models-in",
                column=quoted(name),
                place=stacked.table.place(rows[0]),
                other_place=stacked.table.place(rows[1]),
                models=quoted(roles.models_in.column),
            )


def _findings(pairs: _Pairs, key: CaseKey) -> Iterator[Finding]:
    if not key.columns and len(pairs.names) > 1:
        message = Message(
            "paired_by_order",
            "No column identifies a case, so the models' rows are paired in the order of the file; their "
            "true classes are the same in that order.",
        )
        yield Finding(message)


def _once_a_case(left_out: Iterable[LeftOut], key: CaseKey, used: Integers) -> Iterator[LeftOut]:
    """A case counts as one row, whether it is used or left out."""
    is_counted = np.zeros(int(key.cases.max()) + 2, np.bool_)
    is_counted[key.cases[used]] = True
    for one in left_out:
        cases = key.cases[one.rows]
        is_first = np.zeros(len(cases), np.bool_)
        is_first[np.unique(cases, return_index=True)[1]] = True
        yield replace(one, rows=one.rows[(cases < 0) | (is_first & ~is_counted[cases])])
        is_counted[cases] = True
