"""A block of delimited text becomes columns: through pyarrow as it is, or else after tidying."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from evalgui.messages import InputError
from evalgui.tables import buffers
from evalgui.tables.formats.blocks import Block, line_at
from evalgui.tables.formats.header import is_number
from evalgui.tables.formats.narrowing import narrowed
from evalgui.tables.formats.records import line_ends
from evalgui.tables.formats.text import Text, check_utf8
from evalgui.tables.formats.text_layout import TextLayout

TEXT = pa.string()
NUMBER = pa.float64()
CODED = pa.dictionary(pa.int32(), TEXT)
LETTER = pa.binary(1)  # asks for CODED, of cells that probably have one character each

_MISSING = ["", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "?"]
_MISSING_PATTERN = f"^(?:{'|'.join(map(re.escape, _MISSING))})$"

Types = Mapping[str, pa.DataType]


def as_numbers(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """The cells as float64 if each is a plain number or missing, and otherwise as they are."""
    with suppress(pa.ArrowInvalid):
        return cells.cast(NUMBER)
    trimmed = pc.ascii_trim(cells, " \t")
    missing = pc.match_substring_regex(trimmed, _MISSING_PATTERN)
    try:
        return pc.if_else(missing, pa.nulls(len(cells), TEXT), trimmed).cast(NUMBER)
    except pa.ArrowInvalid:
        return cells


def _coded(column: pa.ChunkedArray) -> pa.Array:
    """Labels such as 0 and 1 are told apart without hashing them, which is several times quicker."""
    cells = buffers.whole(column)
    lengths = buffers.view(pc.binary_length(cells))
    if len(cells) and (lengths == 1).all():
        letters = np.frombuffer(cells.buffers()[2], np.uint8, len(cells))
        differs = letters != letters[0]
        firsts = np.array(sorted({0, int(differs.argmax())}))
        if not (differs & (letters != letters[firsts[-1]])).any():
            codes = buffers.number_array(differs.astype(np.int32))
            return pa.DictionaryArray.from_arrays(codes, cells.take(buffers.index_array(firsts)), safe=False)
    return pc.dictionary_encode(cells)


class BlockParser:
    def __init__(self, text: Text, layout: TextLayout) -> None:
        self._text = text
        self._layout = layout
        self._dialect = layout.dialect
        # No real name starts with a space.
        self._fields = layout.names + [f" {at}" for at in range(len(layout.names), layout.fields)]
        self._blank = "^[" + "".join(rf"\x{code:02x}" for code in layout.dialect.blanks) + "]*$"

    def parse(self, block: Block, types: Types, narrows: bool = False) -> pa.Table:
        """The block's rows. A NUMBER column that holds anything else here comes as TEXT."""
        check_utf8(block.data)
        if self._dialect.separator == "\t" and block.quoting.has_quotes:
            self._check_no_rows_are_quoted(block)
        if block.quoting.standard:
            narrow = narrowed(block, self._dialect.separator, self._fields, types) if narrows else None
            data, fields = narrow or (block.data, self._fields)
            with suppress(pa.ArrowInvalid):
                cells = self._read(data, fields, types, quotes=block.quoting.has_quotes)
                if not all(map(self._has_blank, cells.itercolumns())):
                    return cells
        starts, ends = self._dialect.rows(block.data, block.quoting)
        spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
        if block.quoting.standard:
            with suppress(pa.ArrowInvalid):
                return self._read_leniently(b"".join([block.data[start:end] for start, end in spans]), types)
        records = ((block.offset + start, block.data[start:end]) for start, end in spans)
        return self.parse_records(records, types)

    def _check_no_rows_are_quoted(self, block: Block) -> None:
        """Text between tabs is often unquoted, and two stray marks would make one cell of many rows."""
        starts, ends = self._dialect.rows(block.data, block.quoting)
        breaks = line_ends(block.data)
        for row in np.flatnonzero(np.searchsorted(breaks, ends) > np.searchsorted(breaks, starts, "right")):
            record = block.data[starts[row] : ends[row]].decode()
            lines = [text.split("\t") for text in record.split("\n") if text]
            are_rows = (len(cells) == len(self._fields) and any(map(is_number, cells)) for cells in lines)
            if len(lines) > 1 and all(are_rows):
                raise InputError(
                    "quoted_rows",
                    "{file}, {place}, opens a quotation mark that includes the rows below it; delete that "
                    "mark, or export the file again with quoted text.",
                    file=self._text.name,
                    place=line_at(self._text, block.offset + int(starts[row])),
                )

    def parse_records(self, records: Iterable[tuple[int, bytes]], types: Types) -> pa.Table:
        """Parse (offset, record) pairs into rows, splitting each record by itself."""
        tidied = "\n".join([self._tidied(offset, record.decode()) for offset, record in records])
        return self._read_leniently(tidied.encode(), types, tidied=True)

    def _tidied(self, offset: int, record: str) -> str:
        separator = self._dialect.separator
        is_plain = separator != " " and '"' not in record and "[" not in record
        if is_plain and record.count(separator) == len(self._fields) - 1:
            return record
        fields = self._dialect.split(record)
        width = len(self._layout.names)
        if len(fields) < self._layout.fewest_cells or any(map(str.strip, fields[len(self._fields) :])):
            raise InputError(
                "ragged",
                "{file}, {place}, has a different number of cells ({found:,}) than the table has columns "
                "({width:,}); correct or delete that line, or export the file again if it is incomplete.",
                file=self._text.name,
                place=line_at(self._text, offset),
                found=len(fields),
                width=width,
            )
        fields = fields[:width] + [""] * (len(self._fields) - min(len(fields), width))
        if '"' in record:
            fields = [field.replace('"', '""') for field in fields]
        return '"' + f'"{separator}"'.join(fields) + '"'

    def _read_leniently(self, data: bytes, types: Types, tidied: bool = False) -> pa.Table:
        as_text = {name: TEXT if kind == NUMBER else kind for name, kind in types.items()}
        cells = self._read(data, self._fields, as_text, quotes=tidied or self._dialect.quotes)
        columns = [as_numbers(cells[name]) if kind == NUMBER else cells[name] for name, kind in types.items()]
        return pa.Table.from_arrays(columns, list(types))

    def _read(self, data: bytes | pa.Buffer, fields: list[str], types: Types, quotes: bool) -> pa.Table:
        plain = {name: TEXT if kind == LETTER else kind for name, kind in types.items()}
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(data or b"\n"),
            pyarrow.csv.ReadOptions(column_names=fields, use_threads=False, block_size=len(data) + 1),
            pyarrow.csv.ParseOptions(
                delimiter=self._dialect.separator, quote_char=quotes and '"', newlines_in_values=quotes
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False, column_types=plain, include_columns=list(types), null_values=_MISSING
            ),
        )
        columns = [_coded(cells[name]) if kind == LETTER else cells[name] for name, kind in types.items()]
        return pa.Table.from_arrays(columns, list(types))

    def _has_blank(self, cells: pa.ChunkedArray) -> bool:
        """Whether any cell is blank. If none is, no row is, and the text needs no second look."""
        if cells.type == NUMBER:
            return cells.null_count > 0
        parts = [chunk.dictionary for chunk in cells.chunks] if cells.type == CODED else cells.chunks
        return any(pc.match_substring_regex(part, self._blank).true_count for part in parts)
