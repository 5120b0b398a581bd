"""Which rows of different models are about the same case."""

from dataclasses import dataclass

import numpy as np

from evalgui.core.arrays import Booleans, Integers
from evalgui.core.repeats import repeated_numbers
from evalgui.messages import InputError, listed, quoted
from evalgui.predictions.clusters import id_codes
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.columns import Columns
from evalgui.predictions.questions import Question
from evalgui.predictions.stacks.column_kinds import (
    case_columns,
    holds_folds,
    holds_repeats,
    repeats_in,
    unused_columns,
)
from evalgui.tables.class_columns import Classes
from evalgui.tables.column_use import Use
from evalgui.tables.values import to_ids

_FEWEST_CHANGES = 4  # of class from one row to the next: a file sorted by class matches in any order


@dataclass(frozen=True, eq=False)
class CaseKey:
    columns: tuple[str, ...]  # the ID first; none where rows are paired by their order
    cases: Integers  # of each of the table's rows, numbered from 0; -1 where it has no ID


def places_in_blocks(blocks: Integers) -> Integers:
    """Number each block's rows from 0."""
    order = blocks.argsort(kind="stable")
    ordered, places = blocks[order], np.empty(len(blocks), np.int64)
    places[order] = np.arange(len(blocks)) - ordered.searchsorted(ordered)
    return places


def order_is_telling(actual: Booleans | Integers) -> bool:
    """Whether two blocks that have these classes in this order are most likely about the same cases."""
    return int(np.count_nonzero(actual[1:] != actual[:-1])) >= _FEWEST_CHANGES


class KeyFinder:
    """Finds the key that gives each model at most one of the `rows` for a case."""

    def __init__(self, columns: Columns, roles: Roles, models: Classes, rows: Integers) -> None:
        assert roles.models_in is not None
        self._columns, self._stacking, self._models, self._rows = columns, roles.models_in, models, rows
        self._model_of_row = models.codes[rows]
        unused = unused_columns(columns, roles)
        self._ids = [self._stacking.on] if self._stacking.on else case_columns(columns, unused)
        self._repeats = [name for name in unused if holds_repeats(columns, name)]
        self._folds = [name for name in unused if holds_folds(columns, name)]
        self._folds += filter(None, [roles.folds])
        columns.fetch([*self._ids, *self._repeats, *self._folds])

    def find(self) -> CaseKey:
        keys = [
            self._with_folds(CaseKey((name,), id_codes(self._columns, name, Use.JOIN_ID)))
            for name in self._ids
        ]
        shared = [key for key in keys if self._is_shared(key)]
        if self._stacking.on and not shared:
            raise InputError(
                "no_shared_ids",
                "No two models in {models} have the same {column}; choose the column that identifies a case.",
                option="--on",
                models=quoted(self._stacking.column),
                column=quoted(self._stacking.on),
            )
        unique = [key for key in shared if self._first_repeat(key) is None]
        if not unique:
            return self._refuse_repeats(shared[0]) if shared else self._by_order()
        if not all(self._pair_alike(unique[0], key) for key in unique[1:]):
            raise Question(
                "which_id",
                "The columns {columns} pair the models' rows in different ways; choose the one that "
                "identifies a case.",
                option="--on",
                columns=listed(key.columns[0] for key in unique),
            )
        return unique[0]

    def _with_folds(self, key: CaseKey) -> CaseKey:
        """In a repeated cross-validation, a case has a row in each repeat."""
        for name in (*self._repeats, *self._folds):
            if self._first_repeat(key) is None:
                break
            values = self._columns.classes(name, Use.FOLDS)
            # Each model may have folds of its own, but a case is once in each repeat.
            codes = values.recoded(repeats_in(values.names) or list(range(len(values.names))))
            codes = codes.astype(np.int64) + 1
            cases = np.unique(key.cases * (codes.max() + 1) + codes, return_inverse=True)[1]
            key = CaseKey((*key.columns, name), np.where(key.cases < 0, -1, cases))
        return key

    def _first_repeat(self, key: CaseKey) -> int | None:
        cases = key.cases[self._rows].astype(np.int64)
        repeated = repeated_numbers(cases * len(self._models.names) + self._model_of_row) & (cases >= 0)
        return int(self._rows[repeated.argmax()]) if repeated.any() else None

    def _is_shared(self, key: CaseKey) -> bool:
        """A number that runs through the whole file is in one block only."""
        cases, is_first = key.cases[self._rows], self._model_of_row == self._model_of_row[0]
        return bool(is_first.all() or np.isin(cases[~is_first], cases[is_first & (cases >= 0)]).any())

    def _pair_alike(self, one: CaseKey, other: CaseKey) -> bool:
        first, second = one.cases[self._rows].astype(np.int64), other.cases[self._rows]
        pairs = len(np.unique(first * (int(second.max()) + 2) + second))
        return pairs == len(np.unique(first)) == len(np.unique(second))

    def _refuse_repeats(self, key: CaseKey) -> CaseKey:
        row, name = self._first_repeat(key), key.columns[0]
        assert row is not None
        raise Question(
            "repeated_id",
            "The model {model} has more than one row for {column} {value} ({place}); choose a column that "
            "identifies a case, or filter the rows.",
            option="--on",
            model=quoted(self._models.names[self._models.codes[row]]),
            column=quoted(name),
            value=quoted(to_ids(self._columns.cells(name).slice(row, 1), name)[0].as_py()),
            place=self._columns.table.place(row),
        )

    def _by_order(self) -> CaseKey:
        if len({self._models.counts[code] for code in np.unique(self._model_of_row)}) > 1:
            raise no_id(self._stacking.column)
        return CaseKey((), places_in_blocks(self._models.codes))


def no_id(models: str) -> Question:
    return Question(
        "which_id",
        "Cannot tell which rows of the models in {column} are the same case; choose the column that "
        "identifies a case, or use the models as segments.",
        option="--on",
        column=quoted(models),
    )
