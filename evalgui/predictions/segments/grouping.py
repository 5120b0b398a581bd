"""A column as segments: its categories, bins of its numbers, or the days, weeks or months of its dates."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Literal, get_args

import numpy as np
import pyarrow as pa

from evalgui.core.arrays import Booleans, Floats, Integers, blocks_of, picked
from evalgui.messages import N_, InputError, Message, quoted
from evalgui.predictions.conditions import Condition
from evalgui.predictions.filtering import cut_down, rows_meeting_all
from evalgui.predictions.left_out import WEIGHTLESS
from evalgui.predictions.predictions import Filtered, Predictions
from evalgui.predictions.segments.column_codes import MOST_VALUES, DistinctValues, read_distinct, read_numbers
from evalgui.predictions.segments.number_bins import bin_edges, bin_names
from evalgui.progress import Progress, stage, unwatched
from evalgui.tables import buffers, dates
from evalgui.tables.class_columns import spelling, texts_of
from evalgui.tables.column_use import Use
from evalgui.tables.dates import DateOrder, Period
from evalgui.tables.name_hints import MODEL_OUTPUT, Hint, hint_of
from evalgui.tables.table import Table
from evalgui.tables.values import NO_NUMBER, class_key, missing_keys, numbers_or_none

Grouping = Literal["values", "bins", "day", "week", "month"]
SharedClass = Literal["negatives", "positives"]

CROSS = " × "  # joins the names of two columns, and of their segments
MISSING_NAME = "(missing)"  # a key in JSON and in projects, so it is translated only where it is shown
REST_NAME = "(the rest)"  # likewise
USUAL_BINS, MOST_BINS = 5, 1000
_FEW_WHOLE_NUMBERS, _FEW_FRACTIONS = 31, 10  # up to these, each number is a segment
_SAMPLED_FOR_BINS = 1_000_000
_GLANCE = 200  # values that say whether a column holds dates
_GLANCED_COLUMNS = 200


@dataclass(frozen=True, eq=False)
class Segments:
    """The segments that have rows, used or left out, in their natural order. Missing values come last."""

    column: str
    grouping: Grouping
    names: tuple[str, ...]
    # Of each of the table's rows, in as few bytes as hold them. A row in no segment has `len(names)`.
    codes: Integers
    groupings: tuple[Grouping, ...]  # all that the column allows
    times: tuple[int, ...] = ()  # each period's place in time
    date_orders: tuple[DateOrder, ...] = ()  # where the cells alone leave it open
    remarks: tuple[Message, ...] = ()
    merged: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the values under each new name
    crossing: "Crossing | None" = None  # `column` and its grouping are then those of the first of the two
    shared: SharedClass | None = None  # every segment has all rows of this class, whatever their codes
    where: tuple[Condition, ...] = ()  # what the rows of the first segment meet, if the other is the rest

    @property
    def title(self) -> str:
        columns = dict.fromkeys([self.column, *(one.column for one in self.where)])
        return CROSS.join([*columns, *([self.crossing.second.column] if self.crossing else [])])

    def of(self, predictions: Predictions) -> Integers:
        return self.codes if predictions.rows is None else picked(self.codes, predictions.rows)


@dataclass(frozen=True, eq=False)
class Crossing:
    first: Segments
    second: Segments
    pairs: Mapping[str, tuple[int, int]]  # for each name, its segment in the first and in the second


def count_codes(codes: Integers, size: int, weights: Floats | Integers | None = None) -> Floats:
    """Count each code in blocks: at once, `bincount` would widen every code to eight bytes."""
    totals = np.zeros(size)
    for block in blocks_of(len(codes)):
        totals += np.bincount(codes[block], None if weights is None else weights[block], size)
    return totals


def splittable_columns(predictions: Predictions) -> list[str]:
    """The columns that can give segments: the likely ones first, and those that have a role last."""
    table = predictions.table
    nested = {field.name for field in table.head.schema if pa.types.is_nested(field.type)}
    flat = (name for name in table.columns_for(Use.SEGMENT) if name not in nested)
    likely = likely_columns(predictions)
    others = (name for name in flat if name not in likely)
    return [*likely, *sorted(others, key=_in_use(predictions).__contains__)]


def likely_columns(predictions: Predictions, with_dates: bool = True) -> list[str]:
    """The columns to suggest for segments: dates, then those with few values in the first rows."""
    table = predictions.table
    if not table.has_rows:
        return table.columns_for(Use.SEGMENT)
    head, used, times, kinds = table.head.slice(0, _GLANCE), _in_use(predictions), [], []
    for name, cells in zip(head.column_names[:_GLANCED_COLUMNS], head.columns, strict=False):
        if name in used or pa.types.is_nested(cells.type) or hint_of(name) & (Hint.ID | MODEL_OUTPUT):
            continue
        if pa.types.is_temporal(cells.type) or dates.is_named_as_date(name):
            times.append(name)
        elif 1 < len(set(cells.to_pylist())) <= min(_FEW_WHOLE_NUMBERS, len(cells) // 2):
            kinds.append(name)
    return [*times, *kinds] if with_dates else kinds


def _in_use(predictions: Predictions) -> set[str | None]:
    roles = predictions.roles
    return {*roles.labels, *roles.scores, roles.predicted, roles.count, roles.weight}


def read_segments(
    predictions: Predictions,
    column: str,
    grouping: Grouping | None = None,
    bins: int | None = None,
    date_order: DateOrder | None = None,
    progress: Progress = unwatched,
) -> Segments:
    found = segments_of_table(predictions, column, grouping, bins, date_order, progress)
    return without_empty(found, predictions)


def segments_of_table(
    predictions: Predictions,
    column: str,
    grouping: Grouping | None,
    bins: int | None,
    date_order: DateOrder | None,
    progress: Progress,
    edges: Sequence[float] = (),
) -> Segments:
    """Put every row that the filter keeps into a segment, whether it is in use or not. Some may be empty."""
    if predictions.filtered.table:
        cut, rows = cut_down(predictions)
        asked = column, grouping, bins, date_order, progress, edges
        with suppress(dates.DateQuestion):  # the other rows may show whether the day comes first
            found = segments_of_table(replace(predictions, table=cut, rows=rows, filtered=Filtered()), *asked)
            codes = found.codes.astype(np.min_scalar_type(len(found.names)), copy=False)
            return replace(found, codes=cut.widened(codes, len(found.names)))
    cells = _SegmentColumn(predictions, predictions.table.find(column, Use.SEGMENT), progress)
    chosen = grouping or cells.usual_grouping
    if chosen == "values":
        return cells.by_values()
    if chosen == "bins":
        return cells.by_edges(list(edges) or cells.even_edges(min(bins or USUAL_BINS, MOST_BINS)))
    return cells.by_period(chosen, date_order)


def segments_meeting(table: Table, where: tuple[Condition, ...], progress: Progress) -> Segments:
    """The rows that meet all conditions, and the rest."""
    codes = (~rows_meeting_all(table, where, progress, refuses_unknown=True)).view(np.uint8)
    names = "; ".join(map(str, where)), REST_NAME
    return Segments(where[0].column, "values", names, codes, ("values",), where=where)


def refuse_nested(table: Table, column: str) -> None:
    if pa.types.is_nested(table.head[column].type):
        template = N_("Column {column} holds several values in a cell; choose another.")
        raise InputError("not_segments", template, option="--by", column=quoted(column))


class _SegmentColumn:
    def __init__(self, predictions: Predictions, column: str, progress: Progress) -> None:
        self._predictions, self._table, self._column = predictions, predictions.table, column
        refuse_nested(self._table, column)
        self._distinct = read_distinct(self._table, column, stage(progress, 0, 0.4))
        self._progress = stage(progress, 0.4, 1)
        values = self._distinct.values
        self._is_temporal = pa.types.is_timestamp(values.type) or pa.types.is_date(values.type)
        self._numbers = None if pa.types.is_boolean(values.type) else numbers_or_none(values)
        self._present = np.empty(0) if self._numbers is None else self._numbers[~np.isnan(self._numbers)]
        self._has_dates = self._is_temporal or self._glance_finds_dates()
        allowed = {"values": self._distinct.parts is not None, "bins": len(self._present) > 0}
        self._groupings = tuple(one for one in get_args(Grouping) if allowed.get(one, self._has_dates))

    def _refusal(self, code: str, template: str, option: str = "--by") -> InputError:
        return InputError(code, template, option=option, column=quoted(self._column), limit=MOST_VALUES)

    def _glance_finds_dates(self) -> bool:
        values = self._distinct.values.slice(0, _GLANCE)
        if not (buffers.is_text(values.type) or buffers.is_number(values.type)):
            return False
        filled = sum(spelling(value).casefold() not in NO_NUMBER for value in buffers.python_values(values))
        return 2 * dates.count_dates(dates.clock_remover(self._distinct.values)(values)) > filled

    @property
    def usual_grouping(self) -> Grouping | Literal["dates"]:
        numbers = self._present
        if self._numbers is not None and self._predictions.weightless:
            numbers = self._numbers[self._values_in_use(self._distinct) & ~np.isnan(self._numbers)]
        if not len(numbers):
            return "dates" if self._has_dates else "values"
        if self._has_dates and (dates.is_named_as_date(self._column) or dates.is_compact(numbers)):
            return "dates"
        if (numbers != np.floor(numbers)).any():
            return "bins" if len(numbers) > _FEW_FRACTIONS else "values"
        values = self._distinct.values
        is_code = hint_of(self._column) & Hint.ID or (
            buffers.is_text(values.type) and any(re.match(r"0\d", text) for text in values.to_pylist())
        )
        return "values" if is_code or len(numbers) <= _FEW_WHOLE_NUMBERS else "bins"

    def _values_in_use(self, distinct: DistinctValues) -> Booleans:
        """Mark the values that the rows in use have, so that weightless rows do not choose the grouping."""
        size, rows = len(distinct.values), self._predictions.rows
        if distinct.parts is None or rows is None or not self._predictions.weightless:
            return np.ones(size, np.bool_)
        return count_codes(picked(np.concatenate(distinct.parts), rows), size + 1)[1:] > 0

    def _segments(self, grouping: Grouping, names: list[str], codes: Integers) -> Segments:
        return Segments(self._column, grouping, (*names, MISSING_NAME), codes, self._groupings)

    def by_values(self) -> Segments:
        self._refuse_too_many(self._distinct)
        texts = texts_of(self._distinct.values)
        keys = [class_key(text) for text in texts]
        others = (text for text, key in zip(texts, keys, strict=True) if key != MISSING_NAME)
        missing = {*missing_keys(others), MISSING_NAME}
        name_of: dict[str, str] = {}
        for key, text in zip(keys, texts, strict=True):
            if key not in missing and (key not in name_of or len(text) < len(name_of[key])):
                name_of[key] = text
        if self._numbers is None:
            ordered = sorted(name_of, key=lambda key: re.sub(r"\d+", lambda digits: digits[0].zfill(20), key))
        else:
            number_of = dict(zip(keys, np.nan_to_num(self._numbers, nan=np.inf).tolist(), strict=True))
            ordered = sorted(name_of, key=number_of.__getitem__)
        code_of = {key: code for code, key in enumerate(ordered)}
        codes = np.array([code_of.get(key, len(ordered)) for key in keys], int)
        names = [name_of[key] for key in ordered]
        return self._segments("values", names, self._distinct.recoded(codes, len(names)))

    def _refuse_too_many(self, distinct: DistinctValues) -> None:
        if distinct.parts is None:
            template = N_("Column {column} has over {limit:,} values, too many for segments; choose another.")
            raise self._refusal("too_many_segments", template)

    def even_edges(self, bins: int) -> list[float]:
        distinct, numbers, predictions = self._distinct, self._numbers, self._predictions
        if numbers is None or distinct.parts is None:
            return bin_edges(*self._sampled_numbers(), bins)  # raises for a cell that is no number
        places = np.concatenate(distinct.parts)
        used = places if predictions.rows is None else picked(places, predictions.rows)
        return bin_edges(numbers, count_codes(used, len(numbers) + 1, predictions.counts)[1:], bins)

    def by_edges(self, edges: list[float]) -> Segments:
        distinct, numbers, limits = self._distinct, self._numbers, edges
        if pa.types.is_float32(distinct.values.type):
            with np.errstate(over="ignore"):  # a cell that reads 0.7 is a little less, but is not below 0.7
                limits = np.array(edges, np.float32).tolist()
        if numbers is None or distinct.parts is None:
            parts = read_numbers(self._table, self._column, stage(self._progress, 0.5, 1))
            codes = np.concatenate([_bin_codes(part, limits) for _start, part in parts])
        else:
            codes = distinct.recoded(_bin_codes(numbers, limits), len(edges) + 1)
        return self._segments("bins", bin_names(edges), codes)

    def _sampled_numbers(self) -> tuple[Floats, Floats]:
        """Evenly spaced rows in use, and how many each stands for. Only the bins' edges rest on them."""
        predictions = self._predictions
        count = min(predictions.size, _SAMPLED_FOR_BINS)
        positions = np.linspace(0, predictions.size - 1, count).round().astype(int)
        rows = predictions.table_rows(positions)
        found = [
            part[rows[slice(*rows.searchsorted([start, start + len(part)]))] - start]
            for start, part in read_numbers(self._table, self._column, stage(self._progress, 0, 0.5))
        ]
        masses = np.ones(len(rows)) if predictions.counts is None else predictions.counts[positions]
        return np.concatenate(found), masses

    def by_period(self, wanted: Period | Literal["dates"], order: DateOrder | None) -> Segments:
        if not self._has_dates:
            template = N_("Column {column} does not hold dates such as 2025-01-31; group it in another way.")
            raise self._refusal("not_dates", template, "--by-each")
        distinct, without_clock = self._distinct, dates.clock_remover(self._distinct.values)
        if distinct.parts is None:
            distinct = read_distinct(self._table, self._column, self._progress, without_clock)
            self._refuse_too_many(distinct)
        values = distinct.values if distinct is not self._distinct else without_clock(distinct.values)
        found = dates.to_dates(values, self._column, order)
        in_use = replace(found, days=list(compress(found.days, self._values_in_use(distinct))))
        period = dates.usual_period(in_use) if wanted == "dates" else wanted
        if not found.has_days:
            self._groupings = tuple(one for one in self._groupings if one not in ("day", "week"))
            if period != "month":
                template = N_("Column {column} has months but no days; group it by month.")
                raise self._refusal("months_only", template, "--by-each")
        periods = [dates.period_of(day, period) if day else None for day in found.days]
        ordered = sorted(set(filter(None, periods)))
        code_of = {one: code for code, one in enumerate(ordered)}
        codes = np.array([code_of[one] if one else len(ordered) for one in periods], int)
        names = [name for _time, name in ordered]
        segments = self._segments(period, names, distinct.recoded(codes, len(names)))
        unread = distinct.values.take(buffers.index_array(np.flatnonzero(codes == len(names))))
        texts, remarks = unread.cast(pa.large_string()).to_pylist(), []
        if strange := [text.strip() for text in texts if class_key(text) not in NO_NUMBER]:
            template = N_("Cells of {column} that are not dates, such as {value}, count as missing.")
            column, value = quoted(self._column), quoted(strange[0])
            remarks.append(Message("unread_dates", template, column=column, value=value))
        times = tuple(time for time, _name in ordered)
        return replace(segments, times=times, date_orders=found.orders, remarks=tuple(remarks))


def _bin_codes(numbers: Floats, edges: list[float]) -> Integers:
    codes = np.where(np.isnan(numbers), len(edges) + 1, np.searchsorted(edges, numbers, "right"))
    return codes.astype(np.min_scalar_type(len(edges) + 1))


def count_left_out(segments: Segments, predictions: Predictions, with_shared: bool = True) -> Integers:
    """How many rows each segment has lost. Weightless ones are no loss, and a tally has none here."""
    size = len(segments.names)
    lost = (one.rows for one in predictions.left_out if one.why is not WEIGHTLESS)
    each = (count_codes(picked(segments.codes, rows), size + 1) for rows in lost)
    counts = sum(each, np.zeros(size + 1)).astype(np.int64)
    return counts[:size] + (counts[size] if segments.shared and with_shared else 0)


def count_weightless(segments: Segments, predictions: Predictions) -> Integers:
    size, others = len(segments.names), predictions.weightless
    if others is None:
        return np.zeros(size, np.int64)
    return count_codes(segments.of(others), size + 1, others.source_rows)[:size].astype(np.int64)


def without_empty(segments: Segments, predictions: Predictions) -> Segments:
    """A segment whose rows are all left out stays, since its loss is worth seeing."""
    used = count_codes(segments.of(predictions), len(segments.names))
    unused = count_left_out(segments, predictions) + count_weightless(segments, predictions)
    return keeping(segments, used + unused > 0)


def keeping(segments: Segments, is_kept: Booleans) -> Segments:
    kept = np.flatnonzero(is_kept).tolist()
    codes = segments.codes
    new_codes = np.append(np.where(is_kept, np.cumsum(is_kept) - 1, len(kept)), len(kept))
    if not is_kept[:-1].all() or codes.max() > len(kept):
        codes = picked(new_codes.astype(codes.dtype), codes)
    return replace(
        segments,
        names=tuple(segments.names[index] for index in kept),
        codes=codes,
        times=tuple(segments.times[index] for index in kept if index < len(segments.times)),
    )
