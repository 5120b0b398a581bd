"""The decided rows as a workbook, in which a text that looks like a number or a formula stays that text."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from tempfile import TemporaryDirectory
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from evalgui.messages import InputError, quoted
from evalgui.progress import Progress
from evalgui.report.parts import NO_DATE
from evalgui.report.writers.xlsx import Exact, write_text
from evalgui.tables import buffers
from evalgui.tables.buffers import Column
from evalgui.tables.cell_text import as_text
from evalgui.tables.values import NO_NUMBER

MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 1_048_575, 16_384, 32_767  # under a heading
# No leading zero or plus, and too few digits for an ID or for Excel to show as 1.2E+11.
_QUANTITY = r"^-?(0|[1-9]\d{0,10})(\.\d+)?([eE][-+][012]?\d\d?)?$"
_UNIX_DAY, _FIRST_DAY, _END_DAY = 25_569, 61, 2_958_466  # as Excel counts: 1970, March 1900 and 10000
_CELLS_AT_ONCE = 20_000


def check_size(rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise InputError(
            "too_large_for_excel",
            "A workbook holds at most {rows:,} rows and {columns:,} columns; save as CSV or Parquet instead.",
            option="-o",
            rows=MOST_ROWS,
            columns=MOST_COLUMNS,
        )


@dataclass
class SheetColumn:
    """Learns from all of a column's cells whether they can be numbers without any of them changing."""

    heading: str
    is_score: bool = False  # so its numbers are numbers, whatever else it holds
    is_text: bool = False
    date_format: str = ""
    places: set[int] = field(default_factory=set)  # how many decimals its numbers are written with
    has_last_zeros: bool = False

    def learn(self, cells: Column) -> None:
        kind = (cells := buffers.decoded(cells)).type
        if pa.types.is_floating(kind) or pa.types.is_boolean(kind):
            return
        if pa.types.is_date(kind) or (pa.types.is_timestamp(kind) and kind.tz is None):
            days = _days(cells)
            self.is_text |= bool(((days < _FIRST_DAY) | (days >= _END_DAY)).any())
            self.date_format = "yyyy-mm-dd" if pa.types.is_date(kind) else "yyyy-mm-dd hh:mm:ss"
            return
        texts = as_text(cells).drop_null()
        if (pc.max(pc.utf8_length(texts)).as_py() or 0) > LONGEST_TEXT:
            raise InputError(
                "too_large_for_excel",
                "Column {column} has a text of more than {count:,} characters, which a workbook cannot "
                "hold; save as CSV or Parquet instead.",
                option="-o",
                column=quoted(self.heading),
                count=LONGEST_TEXT,
            )
        if self.is_text or self.is_score:
            return
        is_number = pc.match_substring_regex(texts, _QUANTITY)
        is_blank = pc.is_in(pc.utf8_lower(texts), value_set=buffers.text_array(sorted(NO_NUMBER)))
        self.is_text = not buffers.flags(pc.or_(is_number, is_blank)).all()
        decimals = pc.replace_substring_regex(texts.filter(is_number), r"^[^.]*\.?", "")
        self.places.update(pc.utf8_length(decimals).unique().to_pylist())
        self.has_last_zeros |= bool(buffers.flags(pc.match_substring_regex(decimals, r"^\d+0$")).any())

    @property
    def number_format(self) -> str:
        """Amounts such as 12.50 keep their places. Codes such as 1.1 and 1.10 are text, which is `@`."""
        if self.is_text or (self.has_last_zeros and len(self.places) > 1):
            return "@"
        return self.date_format or ("0." + "0" * max(self.places) if self.has_last_zeros else "General")

    def values(self, cells: Column) -> list[str | float | bool | None]:
        kind = (cells := buffers.decoded(cells)).type
        if pa.types.is_boolean(kind):
            return list(cells.to_pylist())
        if pa.types.is_floating(kind):  # a float32 gets the digits that its decision was made on
            numbers = cells.cast(pa.float64()).to_pylist()
            return [one if one is None or math.isfinite(one) else str(one) for one in numbers]
        if self.number_format == "@":
            return list(as_text(cells).to_pylist())
        if self.date_format:
            return [None if math.isnan(day) else day for day in _days(cells).tolist()]
        texts = as_text(cells)
        pairs = zip(texts.to_pylist(), pc.match_substring_regex(texts, _QUANTITY).to_pylist(), strict=True)
        return [float(text) if is_number else text for text, is_number in pairs]


def _days(cells: Column) -> Any:
    milliseconds = np.empty(len(cells))
    whole = cells.cast(pa.timestamp("ms"), safe=False).cast(pa.int64())
    buffers.copy_into(milliseconds, whole.cast(pa.float64(), safe=False), np.nan)
    return milliseconds / 86_400_000 + _UNIX_DAY


@contextmanager
def _workbook(file: IO[bytes]) -> Iterator[Any]:
    """Nothing reaches `file` until all is packed. A full disk raises OSError, as in any other writer."""
    packed = io.BytesIO()
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        try:
            with xlsxwriter.Workbook(packed, options) as book:
                book.set_properties({"created": NO_DATE})
                yield book
        except FileCreateError as error:  # in the folder of its drafts
            raise error.args[0] from None
    file.write(packed.getbuffer())


def write_workbook(
    file: IO[bytes],
    columns: Sequence[SheetColumn],
    batches: Iterable[pa.Table],
    rows: int,
    progress: Progress,
) -> None:
    """The `columns` must have learnt these batches."""
    with _workbook(file) as book:
        sheet, bold = book.add_worksheet("decisions"), book.add_format({"bold": True, "num_format": "@"})
        styles = [book.add_format({"num_format": column.number_format}) for column in columns]
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(columns) - 1, 20)
        for at, column in enumerate(columns):
            write_text(sheet, 0, at, column.heading, bold)
        row, step = 0, max(_CELLS_AT_ONCE // len(columns), 1)
        for part in (batch.slice(start, step) for batch in batches for start in range(0, len(batch), step)):
            progress(row / rows)
            for line in zip(*map(SheetColumn.values, columns, part.columns), strict=True):
                row += 1
                for at, value in enumerate(line):
                    if isinstance(value, str):
                        write_text(sheet, row, at, value, styles[at])
                    elif isinstance(value, bool):
                        sheet.write_boolean(row, at, value)
                    elif value is not None:
                        sheet.write_number(row, at, Exact(value), styles[at])
