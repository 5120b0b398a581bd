"""What a column offers to filter by: its values with their numbers of rows, and its range."""

import re
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Floats
from evalgui.messages import InputError
from evalgui.predictions.cell_matching import ColumnKind, comparable
from evalgui.predictions.conditions import BLANK, number_of
from evalgui.predictions.filtering import column_parts, kind_of
from evalgui.predictions.joins.joined_table import main_table
from evalgui.predictions.predictions import Predictions
from evalgui.progress import Progress
from evalgui.tables import buffers, dates
from evalgui.tables.class_columns import texts_of
from evalgui.tables.column_use import Use
from evalgui.tables.moments import day_text
from evalgui.tables.table import Table
from evalgui.tables.tally_table import TallyTable
from evalgui.tables.values import class_key

MOST_LISTED = 2000
_FEW = 12  # up to these, numbers are more likely to be ticked than given as a range


@dataclass(frozen=True)
class ColumnRange:
    of: Literal["numbers", "dates"]
    lowest: str
    highest: str


@dataclass(frozen=True)
class ColumnContents:
    rows_of: dict[str, int] | None  # each value's rows, in natural order; None where there are too many
    range: ColumnRange | None

    @property
    def is_best_as_range(self) -> bool:
        return self.range is not None and (self.rows_of is None or len(self.rows_of) > _FEW)


def filterable_columns(predictions: Predictions) -> list[str]:
    """The columns in the file's order, with the labels and scores last."""
    table, roles = predictions.table, predictions.roles
    flat = (name for name in table.columns_for(Use.FILTER) if not pa.types.is_nested(table.head[name].type))
    return sorted(flat, key={*roles.labels, *roles.scores}.__contains__)


def read_contents(predictions: Predictions, name: str, progress: Progress) -> ColumnContents:
    """Look at all of the file's rows, so that a filter can be widened as well as narrowed."""
    table = main_table(predictions.table)
    if name not in table.names:
        table = predictions.filtered.joined or predictions.table
    column, span = kind_of(table, name, progress), None
    with suppress(InputError):  # some cells are no numbers
        span = _range_of(table, column, progress)
    has_many = span is not None and 2 * len(column.texts) > MOST_LISTED
    return ColumnContents(None if has_many else _count_values(table, column, progress), span)


def _range_of(table: Table, column: ColumnKind, progress: Progress) -> ColumnRange | None:
    has_dates = column.may_have_dates
    if has_dates and column.has_numbers:
        numbers = np.array([number for number in map(number_of, column.texts[:_FEW]) if number is not None])
        has_dates = dates.is_named_as_date(column.name) or dates.is_compact(numbers)
    if not has_dates and (not column.has_numbers or pa.types.is_boolean(column.sample.type)):
        return None
    ends: list[Floats] = []
    for cells in column_parts(table, column.name, progress, numeric=not has_dates):
        values = comparable(pc.unique(cells) if pa.types.is_dictionary(cells.type) else cells)
        found = column.moments(values) if has_dates else column.numbers(values, table.place)
        ends += [np.fmin.reduce(found), np.fmax.reduce(found)]
    lowest, highest = float(np.fmin.reduce(ends)), float(np.fmax.reduce(ends))
    if np.isnan(lowest):
        return None
    if has_dates:
        return ColumnRange("dates", day_text(lowest), day_text(highest))
    return ColumnRange("numbers", f"{lowest:.10g}", f"{highest:.10g}")


def _count_values(table: Table, column: ColumnKind, progress: Progress) -> dict[str, int] | None:
    sizes = table.rows_of_entries if isinstance(table, TallyTable) else None
    written: Counter[str] = Counter()
    start = 0
    with closing(column_parts(table, column.name, progress)) as parts:
        for cells in parts:
            coded = cells if pa.types.is_dictionary(cells.type) else pc.dictionary_encode(comparable(cells))
            if max(len(coded.dictionary), len(written)) > MOST_LISTED:
                return None
            own = None if sizes is None else sizes[start : start + len(cells)]
            counts = np.bincount(buffers.integers(coded.indices) + 1, own, len(coded.dictionary) + 1)
            for text, count in zip([BLANK, *texts_of(coded.dictionary)], counts.tolist(), strict=True):
                written[text] += int(count)
            start += len(cells)
    spellings = dict.fromkeys(column.blank_keys, BLANK)
    rows_of: Counter[str] = Counter()
    for text in sorted(+written, key=len):
        rows_of[spellings.setdefault(class_key(text), text)] += written[text]
    return {value: rows_of[value] for value in sorted(rows_of, key=_natural_order)}


def _natural_order(value: str) -> tuple[bool, float, str]:
    number = float(value) if re.fullmatch(r"-?\d+\.?\d*", value) else np.inf
    return value == BLANK, number, re.sub(r"\d+", lambda digits: digits[0].zfill(20), class_key(value))
