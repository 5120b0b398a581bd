"""The fields inside records and lists, as columns named by their paths: `judgments[0].decision`."""

from collections import deque
from collections.abc import Collection, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Integers
from evalgui.messages import Message
from evalgui.progress import Progress, unwatched
from evalgui.tables import buffers, limits
from evalgui.tables.buffers import Column
from evalgui.tables.column_marks import Mark, with_marks
from evalgui.tables.name_hints import MODEL_OUTPUT, Hint, hint_of, subject_of
from evalgui.tables.table import Table, name_key
from evalgui.tables.values import CellSource, to_numbers
from evalgui.tables.vectors import is_only_scores, names_one_score

Step = str | int  # a record's key, or a place in a list
_ROUNDING = 0.03  # of a sum of probabilities


@dataclass(frozen=True)
class _Path:
    column: str
    steps: tuple[Step, ...] = ()

    @property
    def name(self) -> str:
        parts = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.steps)
        return " ".join((self.column + "".join(parts)).strip().splitlines())

    def cells_in(self, stored: pa.Table) -> Column:
        cells = stored[self.column]
        for step in self.steps:
            cells = _inside(cells, step)
        return cells


def _inside(cells: Column, step: Step) -> Column:
    """The cells one step further in. They are empty where a row has no such key or item."""
    if isinstance(step, str):
        return pc.struct_field(cells, [cells.type.get_field_index(step)])
    has_item = buffers.integers(pc.list_value_length(cells)) > step
    items = pc.list_element(
        cells.filter(buffers.flag_array(has_item)), buffers.index_array(np.array([step]))[0]
    )
    return items.take(buffers.index_array(np.where(has_item, np.cumsum(has_item) - 1, -1)))


def _steps_into(cells: Column, is_stored: bool) -> Sequence[Step]:
    kind = cells.type
    if pa.types.is_struct(kind) and not is_only_scores(kind):
        return [field.name for field in kind if kind.get_field_index(field.name) >= 0]
    if not buffers.is_list(kind):
        return []
    item = kind.value_type
    if pa.types.is_struct(item) and len(item) == 2 and names_one_score([field.name for field in item]):
        return []  # the first of a list of {label, score} is not the same class in every row
    longest = int(buffers.integers(pc.list_value_length(cells)).max(initial=0))
    if pa.types.is_nested(item):
        return range(longest)
    # A column of plain lists holds vectors or labels, and a long list is an embedding or the like.
    return range(longest) if longest <= (1 if is_stored else limits.MOST_LIST_ITEMS) else []


def _is_read_whole(name: str, cells: Column) -> bool:
    """Whether a cell is a single value, a list of labels or of scores, or a record of scores."""
    depth = 0
    while buffers.is_list(cells.type):
        cells, depth = pc.list_flatten(cells), depth + 1
    if not pa.types.is_struct(cells.type):
        return depth < 2 or buffers.is_number(cells.type)
    keys = [field.name for field in cells.type]
    # A lone record with more than a label and a score may well hold the truth.
    if is_only_scores(cells.type) or (names_one_score(keys) and (depth > 0 or len(keys) <= 2)):
        return True
    return _scores_each_class(name, keys, cells.flatten())


def _scores_each_class(name: str, keys: list[str], fields: list[Column]) -> bool:
    """Whether a record is like `{cat: 0.2, dog: 0.8}`, and unlike `{score: 0.2, seconds: 3}`."""
    if not fields or not all(buffers.is_number(field.type) for field in fields):
        return False
    numbers = np.stack([to_numbers(field, CellSource()) for field in fields])
    filled = numbers[:, ~np.isnan(numbers).all(axis=0)]
    if np.allclose(np.nansum(filled, axis=0), 1, atol=_ROUNDING):
        return True
    if any(hint_of(key) & (MODEL_OUTPUT | Hint.LABEL) and not subject_of(key) for key in keys):
        return False
    are_alike = len({field.type for field in fields}) == 1  # as logits or votes are
    return (are_alike and bool(hint_of(name) & MODEL_OUTPUT)) or not ((filled < 0) | (filled > 1)).any()


class _Fields:
    """The paths that the first rows show, found shallowest first so that a limit cuts off the deepest."""

    def __init__(self, head: pa.Table) -> None:
        self.paths: dict[str, _Path] = {}
        self.marks: dict[str, Mark] = {}
        self.is_cut_short = False
        nested = [field.name for field in head.schema if pa.types.is_nested(field.type)]
        self._taken = set(map(name_key, head.column_names)) if nested else set()
        self._waiting = deque((_Path(name), head[name], False) for name in nested)
        while self._waiting:
            self._visit(*self._waiting.popleft())

    def _visit(self, path: _Path, cells: Column, is_part: bool) -> None:
        steps, is_whole = _steps_into(cells, is_stored=not path.steps), _is_read_whole(path.name, cells)
        if path.steps and (is_whole or not steps):
            self._add(path, Mark.PART if is_part else Mark.FIELD)
        elif not path.steps and not is_whole:
            self.marks[path.column] = Mark.RECORD
        room = limits.MOST_LIST_ITEMS if buffers.is_list(cells.type) else limits.MOST_FIELDS
        if len(path.steps) == limits.DEEPEST_FIELD or len(self.paths) == limits.MOST_FIELDS:
            room = 0
        self.is_cut_short |= len(steps) > room
        for step in steps[:room]:
            inner = _Path(path.column, (*path.steps, step))
            self._waiting.append((inner, _inside(cells, step), is_part or is_whole))

    def _add(self, path: _Path, mark: Mark) -> None:
        if len(self.paths) == limits.MOST_FIELDS:
            self.is_cut_short = True
        elif path.name not in self.paths and name_key(path.name) not in self._taken:
            self.paths[path.name], self.marks[path.name] = path, mark


def with_fields(table: Table) -> Table:
    """The table with its nested fields after its own columns. A flat table is returned as it is."""
    fields = _Fields(table.head)
    return _FieldTable(table, fields) if fields.marks else table


class _FieldTable(Table):
    def __init__(self, stored: Table, fields: _Fields) -> None:
        self._stored, self._marks = stored, fields.marks
        self._paths = {name: _Path(name) for name in stored.names} | fields.paths
        self.name, self.sheets, self.sheet = stored.name, stored.sheets, stored.sheet
        self.has_header, self.remarks = stored.has_header, stored.remarks
        self.estimated_rows, self.doubts = stored.estimated_rows, stored.doubts
        self.ordered_categories, self.written_names = stored.ordered_categories, stored.written_names
        self.head = self._picked(stored.head, list(self._paths))
        if fields.is_cut_short:
            cut_short = Message(
                "fields_left_out",
                "Not all nested fields are offered as columns: the limits are {count} fields, {depth} levels "
                "and the first {items} items of a list.",
                count=limits.MOST_FIELDS,
                depth=limits.DEEPEST_FIELD,
                items=limits.MOST_LIST_ITEMS,
            )
            self.remarks = (*self.remarks, cut_short)

    def _holders(self, names: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(self._paths[name].column for name in names))

    def _picked(self, stored: pa.Table, names: Sequence[str]) -> pa.Table:
        if not names:
            return stored
        columns = [self._paths[name].cells_in(stored) for name in names]
        return with_marks(pa.Table.from_arrays(columns, list(names)), self._marks)

    def batches(self, names: Sequence[str], progress: Progress = unwatched) -> Generator[pa.Table]:
        with closing(self._stored.batches(self._holders(names), progress)) as parts:
            yield from (self._picked(part, names) for part in parts)

    def typed_batches(
        self, names: Sequence[str], numeric: Collection[str] = (), progress: Progress = unwatched
    ) -> Generator[pa.Table]:
        with closing(self._stored.typed_batches(self._holders(names), (), progress)) as parts:
            yield from (self._picked(part, names) for part in parts)

    @property
    def takes_a_pass(self) -> bool:
        return self._stored.takes_a_pass

    def take(self, rows: Integers, progress: Progress = unwatched) -> pa.Table:
        return self._picked(self._stored.take(rows, progress), self.names)
