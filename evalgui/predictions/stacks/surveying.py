"""Reads the columns that the first rows cast suspicion on. A plain file has none, and costs nothing."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Integers, positions_of
from evalgui.messages import InputError, Message, quoted
from evalgui.predictions.identifiers import ALWAYS_CHECKED_ROWS
from evalgui.predictions.reading import Reading
from evalgui.predictions.stacks import column_kinds as kinds
from evalgui.predictions.stacks.case_keys import places_in_blocks
from evalgui.predictions.stacks.evidence import are_even, repeats_cases
from evalgui.predictions.stacks.paired_models import MOST_MODELS
from evalgui.predictions.survey import CaseSample, Survey
from evalgui.tables import buffers
from evalgui.tables.class_columns import Classes, to_classes
from evalgui.tables.column_use import Use
from evalgui.tables.name_hints import MODEL_OUTPUT, Hint
from evalgui.tables.values import to_ids

_SAMPLED_CASES = 2000
_MOST_OF_A_KIND = 3
_MOST_UNNAMED = 20


class Suspects:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._columns = reading, reading.columns
        columns, roles = reading.columns, reading.roles
        names = kinds.unused_columns(columns, roles)
        self._sets = [name for name in names if kinds.may_hold_sets(columns, name)][:_MOST_OF_A_KIND]
        named = [name for name in names if kinds.stacks_what(name) in ("models", "tasks")]
        self._stacks = [name for name in named if columns.sketch(name).classes][:_MOST_OF_A_KIND]
        self._fold_columns = tuple(name for name in names if kinds.holds_folds(columns, name))[
            :_MOST_OF_A_KIND
        ]
        self._folds = roles.folds or next(iter(self._fold_columns), None)
        others = (name for name in names if self._folds and name != self._folds)
        self._repeats = next((name for name in others if kinds.holds_repeats(columns, name)), None)
        told = {*self._sets, *self._stacks, *self._fold_columns, self._repeats}
        self._rest = [name for name in names if name not in told]

    @property
    def to_read(self) -> list[str]:
        """The columns to read in the first pass. Folds wait until something says that they repeat."""
        folds = [self._folds, self._repeats] if self._may_repeat_folds() else []
        return [*self._sets, *self._stacks, *filter(None, folds)]

    def _may_repeat_folds(self) -> bool:
        names = kinds.first_texts(self._columns, self._folds) if self._folds else []
        return bool(self._reading.roles.folds or self._repeats or kinds.repeats_in(names))

    def survey(self, ids_repeat: bool) -> Survey:
        columns, roles = self._columns, self._reading.roles
        if not (self.to_read or self._folds or ids_repeat):
            return Survey()
        wanted = [name for name in self.to_read if name not in roles.labels]
        values, ids = self._read(wanted), self._id_columns()
        stacks = [name for name in self._stacks if name in values]
        is_short = len(columns.cells(roles.labels[0])) <= ALWAYS_CHECKED_ROWS
        # Comparing the IDs of a long file is slow, so that needs a better reason.
        is_likely = self._may_repeat_folds() or any(are_even(values[name].counts) for name in stacks)
        sample = None
        if is_likely or is_short or (ids_repeat and (stacks or self._folds)):
            sample = next(filter(None, map(self._sample_by_id, ids)), None)
        if sample:
            unnamed = self._unnamed_stacks(ids) if is_short else []
            values |= self._read([*filter(None, [self._folds]), *unnamed])
            stacks += [name for name in unnamed if name in values]
        elif even := [name for name in stacks if len(set(values[name].counts)) == 1]:
            sample = self._sample_by_order(values[even[0]])
        return Survey(
            values,
            tuple(name for name in self._sets if name in values),
            tuple(stacks),
            self._folds if self._folds in values else None,
            self._repeats if self._repeats in values else None,
            sample,
            self._fold_columns,
            has_ids=any(columns.hint(name) & Hint.ID for name in ids),
        )

    def _read(self, names: list[str]) -> dict[str, Classes]:
        """Read the columns, and keep those that have several values."""
        self._columns.fetch(names)
        found = {}
        for name in names:
            with suppress(InputError):  # nobody asked for this column
                found[name] = self._columns.classes(name)
        return {name: values for name, values in found.items() if len(values.names) > 1}

    def _id_columns(self) -> list[str]:
        head, stacking = self._columns.table.head, self._reading.roles.models_in
        if stacking and stacking.on:
            return [stacking.on]
        least = min(10, head.num_rows // 8)  # a `site_id` names a group of cases
        named = kinds.case_columns(self._columns, self._rest)
        return [name for name in named if len(head[name].unique()) > least][:_MOST_OF_A_KIND]

    def _unnamed_stacks(self, ids: list[str]) -> list[str]:
        columns = self._columns

        def may_stack(name: str) -> bool:
            if name in ids or columns.hint(name) & MODEL_OUTPUT or kinds.describes_a_visit(columns, name):
                return False
            return len(columns.table.head[name].unique()) <= MOST_MODELS

        free = set(self._reading.free_columns())
        return [name for name in self._rest if name in free and may_stack(name)][:_MOST_UNNAMED]

    def _sample_by_id(self, name: str) -> CaseSample | None:
        cells = self._columns.cells(name)
        try:
            ids = buffers.whole(cells) if pa.types.is_integer(cells.type) else to_ids(cells, name)
        except InputError:
            return None
        spread = np.linspace(0, len(ids) - 1, min(len(ids), _SAMPLED_CASES)).astype(np.int64)
        wanted = ids.take(buffers.index_array(spread)).drop_null().unique()
        cases = buffers.integers(pc.index_in(ids, value_set=wanted, skip_nulls=True))
        rows = positions_of(cases >= 0)
        return CaseSample(name, rows, cases[rows], self._labels(rows)) if len(rows) > len(wanted) else None

    def _sample_by_order(self, blocks: Classes) -> CaseSample:
        places = places_in_blocks(blocks.codes)
        step = blocks.counts[0] // _SAMPLED_CASES + 1
        rows = positions_of((places % step == 0) & (blocks.codes >= 0))
        return CaseSample(None, rows, places[rows] // step, self._labels(rows))

    def _labels(self, rows: Integers) -> Integers:
        name = self._reading.roles.labels[0]
        if self._columns.sketch(name).is_nested:
            return np.zeros(len(rows), np.int8)
        cells = self._columns.cells(name).take(buffers.index_array(rows))
        return to_classes(cells, self._columns.origin(name, Use.LABEL)).codes


def cluster_repeats(reading: Reading) -> None:
    """Once folds are named, the rows of one case are a cluster: a repeat adds no evidence."""
    roles, sample = reading.roles, reading.survey.sample
    if not roles.folds or roles.cluster or roles.first_of or sample is None or sample.column is None:
        return
    models = reading.columns.classes(roles.models_in.column, Use.MODELS) if roles.models_in else None
    if repeats_cases(sample, models):
        reading.settle(cluster=sample.column)
        message = Message(
            "repeats_clustered",
            "The rows that share one {column} are treated as a cluster, because repeats add no evidence.",
            column=quoted(sample.column),
        )
        reading.note(message)
