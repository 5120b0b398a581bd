"""The rows that meet a filter. They are read as a file of their own, and then get their row numbers back."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial, reduce

import numpy as np
import pyarrow as pa

from evalgui.core.arrays import Booleans, Integers, blocks_of, picked
from evalgui.messages import InputError
from evalgui.predictions.cell_matching import CellMatcher, ColumnKind
from evalgui.predictions.conditions import Condition, conditions_text
from evalgui.predictions.joins.joined_table import JoinedFile, JoinedTable
from evalgui.predictions.predictions import Filtered, Predictions
from evalgui.progress import Progress, in_stages, unwatched
from evalgui.tables import buffers, cell_cache, memory
from evalgui.tables.column_use import Use
from evalgui.tables.filtered_table import FilteredTable
from evalgui.tables.table import Table, name_key

# What the first rows of a file cannot settle about a filter.
NO_ROWS_MEET = ("no_rows_left", "unknown_value", "unclear_dates")
_BYTES_TO_MARK = 3
_BYTES_A_KEPT_ROW = 21  # its number in the file, and at the least a label and a ranked score


def column_parts(
    table: Table, name: str, progress: Progress = unwatched, numeric: bool = False
) -> Generator[pa.Array]:
    """Yield all cells of a column, in parts. A long file's are kept for the next time, if they fit."""
    hinted = [name] if numeric else []
    if table.is_long and cell_cache.can_keep(table, [name], hinted):
        cells = cell_cache.gather_once(table, [name], hinted, progress)[name]
        if isinstance(cells, InputError):
            raise cells
        yield from buffers.chunks_of(cells)
    else:
        with closing(table.typed_batches([name], hinted, progress)) as batches:
            for batch in batches:
                yield from buffers.chunks_of(batch[name])


def kind_of(table: Table, name: str, progress: Progress = unwatched) -> ColumnKind:
    return ColumnKind(name, table.head[name], partial(column_parts, table, name, progress))


def rows_meeting(
    table: Table, condition: Condition, progress: Progress
) -> tuple[Booleans, InputError | None]:
    """Mark the rows that meet a condition. The error, which is not raised, names a text that no row has."""
    if (known := cell_cache.recall(table, condition)) is not None:
        return buffers.flags(known), None
    matcher = CellMatcher(condition, kind_of(table, condition.column, progress))
    marks, start = [], 0
    for cells in column_parts(table, condition.column, progress, numeric=matcher.bound is not None):
        marks.append(matcher.meets(cells, lambda row, start=start: table.place(start + row)))  # type: ignore[misc]
        start += len(cells)
    meets, unknown = np.concatenate(marks), matcher.unknown_value()
    if table.is_long and not unknown:
        cell_cache.keep(table, condition, buffers.flag_array(meets))
    return meets, unknown


def rows_meeting_all(
    table: Table, where: Sequence[Condition], progress: Progress, refuses_unknown: bool = False
) -> Booleans:
    """Mark the rows that meet every condition. A text that no row has is an error only if that is asked."""
    marks = []
    for condition, step in in_stages(where, progress):
        meets, unknown = rows_meeting(table, with_exact_column(condition, table), step)
        if unknown and refuses_unknown:
            raise unknown
        marks.append(meets)
    return reduce(np.logical_and, marks)


def no_rows_left(conditions: Sequence[Condition]) -> InputError:
    return InputError(
        "no_rows_left",
        "No row meets the filter ({filter}); change it or remove a condition.",
        option="--where",
        filter=conditions_text(conditions),
    )


def with_exact_column(condition: Condition, table: Table) -> Condition:
    return replace(condition, column=table.find(condition.column, Use.FILTER))


def filter_table(
    table: Table, where: Sequence[Condition], join: Callable[[Table], Table], progress: Progress
) -> tuple[FilteredTable, Filtered]:
    """Cut a table down. `join` adds the columns of any further files, for the conditions on those.

    The table's own conditions come first, since a join needs each ID once.
    """
    memory.check_fits(table.name, table.estimated_rows, _BYTES_TO_MARK * table.estimated_rows)
    own_names = set(map(name_key, table.names))
    exact, unknown = {}, None
    kept: Booleans | None = None
    joined: Table | None = None
    matched: Table | None = None
    for given, part in in_stages(
        sorted(where, key=lambda one: name_key(one.column) not in own_names), progress
    ):
        if joined is None and name_key(given.column) not in own_names:
            matched = join(table if kept is None else FilteredTable(table, kept))
            joined = matched if kept is None else _whole(matched)
        exact[given] = condition = with_exact_column(given, joined or table)
        meets, missing = rows_meeting(joined or table, condition, part)
        if missing and isinstance(joined, JoinedTable):  # the rows that are gone may have it
            file = next(file for file in joined.files if condition.column in {*file.titles, *file.ready})
            if title := file.titles.get(condition.column):
                missing = rows_meeting(file.table, replace(condition, column=title), unwatched)[1]
        kept, unknown = meets if kept is None else kept & meets, unknown or missing
        if not kept.any():
            raise missing or no_rows_left(where)
    assert kept is not None
    if table.estimated_rows:
        memory.check_fits(table.name, len(kept), _BYTES_A_KEPT_ROW * int(np.count_nonzero(kept)))
    cut = FilteredTable(table, kept, lambda _share: progress(1.0))
    conditions = tuple(dict.fromkeys(exact[given] for given in where))
    return cut, Filtered(conditions, len(kept) - len(cut.rows), cut, matched, unknown)


def _whole(table: Table) -> Table:
    """The table that a filtered one was cut from. Further files have cells for the kept rows only."""
    if not isinstance(table, JoinedTable):
        assert isinstance(table, FilteredTable)
        return table.whole
    cut = table.main
    assert isinstance(cut, FilteredTable)
    places = buffers.index_array(cut.widened(np.arange(len(cut.rows)), -1))

    def widened(file: JoinedFile) -> JoinedFile:
        ready = {name: cells.take(places) for name, cells in file.ready.items()}
        return replace(file, rows=cut.widened(file.rows, -1), ready=ready)

    labels = table.label_file and widened(table.label_file)
    return JoinedTable(cut.whole, labels, list(map(widened, table.score_files)))


def in_whole_table(predictions: Predictions, filtered: Filtered) -> Predictions:
    """Turn the predictions of a filtered table into those of the file, with the file's row numbers."""
    assert filtered.table is not None
    table, kept = _whole(predictions.table), filtered.table.rows
    survey = predictions.survey.in_whole(filtered.table)
    filtered = replace(filtered, joined=filtered.joined or predictions.table)

    def numbered(rows: Integers | None) -> Integers | None:
        return None if rows is None else picked(kept, rows)

    def moved(part: Predictions) -> Predictions:
        return replace(
            part,
            table=table,
            rows=kept if part.rows is None else picked(kept, part.rows),
            findings=tuple(replace(one, rows=numbered(one.rows)) for one in part.findings),
            left_out=tuple(replace(one, rows=picked(kept, one.rows)) for one in part.left_out),
            unlabelled=part.unlabelled and moved(part.unlabelled),
            weightless=part.weightless and moved(part.weightless),
            by_model={name: moved(own) for name, own in part.by_model.items()},
            spare_rows={name: picked(kept, rows) for name, rows in part.spare_rows.items()},
            model_rows=part.model_rows and part.model_rows.renumbered(kept),
            survey=survey,
            filtered=filtered,
        )

    return moved(predictions)


def cut_down(predictions: Predictions) -> tuple[FilteredTable, Integers | None]:
    """The rows that the filter keeps, with any joined columns, and where the predictions are among them."""
    cut = predictions.filtered.table
    assert cut is not None and predictions.rows is not None
    if predictions.table is not cut.whole:
        cut = FilteredTable(predictions.table, cut.kept)
    if len(predictions.rows) == len(cut.rows):
        return cut, None
    places = np.empty(len(predictions.rows), cut.rows.dtype)
    for block in blocks_of(len(places)):
        own = predictions.rows[block].astype(places.dtype)
        first, stop = cut.rows.searchsorted(own[0]), cut.rows.searchsorted(own[-1], "right")
        places[block] = first + cut.rows[first:stop].searchsorted(own)
    return cut, places
