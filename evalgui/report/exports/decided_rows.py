"""The user's table with its decisions added, written a batch at a time."""

import codecs
import io
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.class_comparison.models import analysis_of
from evalgui.core.arrays import Integers
from evalgui.messages import InputError
from evalgui.predictions.predictions import Predictions
from evalgui.progress import Progress, stage, unwatched
from evalgui.report.exports.decisions import Thresholds, Winner, decisions_of
from evalgui.report.exports.own_columns import written_name
from evalgui.report.saving import PLAIN_NUMBER, STARTS_A_FORMULA, saving, write_rows
from evalgui.tables import buffers
from evalgui.tables.buffers import Column
from evalgui.tables.cell_text import as_text
from evalgui.tables.column_marks import stored_names
from evalgui.tables.formats.arrow_columns import written_out
from evalgui.tables.table import Table, unused_name
from evalgui.tables.tally_table import NO_ROWS
from evalgui.views.rows.combined_column import combined_column, with_combined_column
from evalgui.views.rows.corrected_columns import with_corrected_columns

_GROUP_BYTES = 1 << 26  # of a Parquet row group


def save_decided_rows(analysis: Analysis, path: Path, progress: Progress) -> None:
    if not analysis.predictions.has_rows:
        raise InputError(NO_ROWS.code, NO_ROWS.template)
    if path.suffix.lower() == ".xlsx":
        _save_workbook(analysis, path, progress)
        return
    write = _write_parquet if path.suffix.lower() == ".parquet" else _write_csv
    with saving(path, analysis.choices) as file, closing(_decided_batches(analysis, progress)) as batches:
        write(file, _filtered(batches, analysis.predictions))


def _save_workbook(analysis: Analysis, path: Path, progress: Progress) -> None:
    """A first pass finds which columns are numbers, and anything that a workbook cannot hold."""
    from evalgui.report.exports.decided_workbook import SheetColumn, check_size, write_workbook

    predictions, rows = analysis.predictions, 0
    check_size(predictions.rows_in_file - predictions.filtered.removed, 0)
    columns: list[SheetColumn] = []
    with closing(_decided_batches(analysis, stage(progress, 0, 0.05))) as batches:
        for batch in _filtered(batches, predictions):
            rows += len(batch)
            check_size(rows, batch.num_columns)
            columns = columns or [
                SheetColumn(
                    written_name(predictions.table, name),
                    name in (*predictions.roles.scores, *combined_column(predictions)),
                )
                for name in batch.column_names
            ]
            for column, cells in zip(columns, batch.columns, strict=True):
                column.learn(cells)
    with saving(path, analysis.choices) as file, closing(_decided_batches(analysis, unwatched)) as batches:
        write_workbook(file, columns, _filtered(batches, predictions), rows, stage(progress, 0.05, 1))


def numbered_batches(
    table: Table, names: Sequence[str], progress: Progress
) -> Iterator[tuple[pa.Table, int]]:
    """Yield each batch of the table, and the number of its first row."""
    start = 0
    for batch in table.batches(names, progress):
        yield batch, start
        start += len(batch)


def rows_in_batch(predictions: Predictions, start: int, size: int) -> tuple[slice, Integers | slice]:
    """The predictions that lie in a batch of the table, and their rows in it."""
    if (rows := predictions.rows) is None:
        return slice(start, start + size), slice(None)
    used = slice(*rows.searchsorted(np.array([start, start + size], rows.dtype)))
    return used, rows[used] - start


def _decided_batches(analysis: Analysis, progress: Progress) -> Generator[pa.Table]:
    """The table in batches, with decisions added. A row that lacks a label gets none, unless asked for."""
    table, columns = analysis.predictions.table, []
    is_asked = analysis.choices.decide_unlabelled or not analysis.predictions.has_labels
    for decision in decisions_of(analysis):
        columns.append((decision.column, buffers.text_array(decision.words), _parts(decision, is_asked)))
    batches = numbered_batches(table, stored_names(table.head), progress)
    if analysis.predictions.model_rows and analysis.predictions.model:
        by_column = {name: parts for name, _words, parts in columns}
        for rival in analysis.predictions.rivals:
            model = analysis_of(analysis, rival).of_whole_file()
            with suppress(InputError):  # its goal is out of reach, so its rows get no decision
                for decision in decisions_of(model):
                    by_column.setdefault(decision.column, []).extend(_parts(decision, is_asked))
        for parts in by_column.values():
            batches = _with_stacked(batches, parts)
        columns = []
    elif analysis.predictions.model_rows:
        # the combined model has no rows of its own, and takes a case's first
        stacked, columns = (columns[:-1], columns[-1:]) if analysis.predictions.equation else (columns, [])
        batches = _with_stacked(batches, [part for *_, parts in stacked for part in parts])
    for batch, start in batches:
        numbers = np.arange(start, start + len(batch))
        batch = with_corrected_columns(batch, analysis, numbers)
        batch = with_combined_column(batch, analysis.predictions, numbers)
        for name, words, parts in columns:
            codes = np.full(len(batch), -1)
            for decision in parts:
                used, places = rows_in_batch(decision.predictions, start, len(batch))
                codes[places] = decision.codes(used)
            batch = batch.append_column(name, words.take(buffers.index_array(codes)))
        yield batch


def _parts(decision: Thresholds | Winner, with_unlabelled: bool) -> list[Thresholds | Winner]:
    """The decision about the rows in use, and the same about those that count for nothing."""
    rows = decision.predictions
    others = filter(None, (rows.unlabelled if with_unlabelled else None, rows.weightless))
    return [decision, *(decision.on(one) for one in others)]


def _with_stacked(
    batches: Iterator[tuple[pa.Table, int]], decisions: list[Thresholds | Winner]
) -> Iterator[tuple[pa.Table, int]]:
    """Stacked models get one column, in which each row has its own model's decision."""
    rows, codes = [], []
    for decision in decisions:
        own = decision.predictions
        model = decision.outcome.target.name if isinstance(decision, Thresholds) else None
        rows.append(own.table_rows(np.arange(own.size), model))
        codes.append(decision.codes(slice(None)))
    decided, words = np.concatenate(rows), buffers.text_array(decisions[0].words)
    by_row = np.full(int(decided.max()) + 2, -1, np.int16)  # the last stands for all later rows
    by_row[decided] = np.concatenate(codes)
    for batch, start in batches:
        found = by_row.take(np.arange(start, start + len(batch)), mode="clip").astype(np.int32)
        yield batch.append_column(decisions[0].column, words.take(buffers.index_array(found))), start


def _filtered(batches: Iterator[pa.Table], predictions: Predictions) -> Iterator[pa.Table]:
    """Keep the rows that meet the filter, with a last column that names it."""
    if (cut := predictions.filtered.table) is None:
        yield from batches
        return
    text = "; ".join(map(str, predictions.filtered.conditions))
    for batch in cut.kept_of(batches):
        yield batch.append_column(
            unused_name("filter", batch.column_names), buffers.repeated(text, len(batch))
        )


def _write_parquet(file: IO[bytes], batches: Iterator[pa.Table]) -> None:
    batches = map(_for_parquet, batches)
    group = [next(batches)]
    with pq.ParquetWriter(file, group[0].schema) as writer:
        for batch in batches:
            if sum(part.nbytes for part in group) > _GROUP_BYTES:
                writer.write_table(pa.concat_tables(group))
                group = []
            group.append(batch.cast(writer.schema))
        writer.write_table(pa.concat_tables(group))


def _for_parquet(batch: pa.Table) -> pa.Table:
    """Parquet cannot hold a record with no fields, so a column that has one is written as JSON."""
    for at, field in enumerate(batch.schema):
        if buffers.with_text_for(field.type, lambda kind: kind == pa.struct([])) != field.type:
            texts = [None if cell is None else written_out(cell) for cell in buffers.python_values(batch[at])]
            batch = batch.set_column(at, field.name, buffers.plain_array(texts, str))
    return batch


def _write_csv(file: IO[bytes], batches: Iterator[pa.Table]) -> None:
    options = pyarrow.csv.WriteOptions(include_header=False, eol="\r\n")
    for index, batch in enumerate(batches):
        if index == 0:
            header = io.StringIO()
            write_rows(header, [batch.column_names])
            file.write(codecs.BOM_UTF8 + header.getvalue().encode())  # by the mark, Excel knows UTF-8
        cells = pa.Table.from_arrays(list(map(_for_a_spreadsheet, batch.columns)), batch.column_names)
        pyarrow.csv.write_csv(cells, file, options)


def _for_a_spreadsheet(column: Column) -> Column:
    """`as_spreadsheet_text` for a whole column. A float32 gets the digits that its decision was made on."""
    column = buffers.decoded(column)
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return column if pa.types.is_integer(column.type) else column.cast(pa.float64())
    texts = as_text(column)
    suspects = pc.match_substring_regex(texts, STARTS_A_FORMULA.pattern)
    if not buffers.flags(suspects).any():
        return texts
    formulas = pc.and_not(suspects, pc.match_substring_regex(texts, PLAIN_NUMBER.pattern))
    return pc.if_else(formulas, pc.utf8_replace_slice(texts, 0, 0, "'"), texts)
