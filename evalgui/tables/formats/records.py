"""The grammar of delimited text: where its records end and how one splits into fields.

A field is quoted only if its closing mark ends the field. Any other quotation mark is an ordinary
character, so that a stray one does not swallow the rows after it.
"""

import csv
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evalgui.core.arrays import Booleans, Integers

_QUOTE, _LINE_FEED, _RETURN = b'"\n\r'
_VECTOR = r"\[[-+0-9.eE, ]*\]"


def _among(characters: bytes) -> Booleans:
    """Make a table that says of each byte value whether it is one of `characters`."""
    table = np.zeros(256, bool)
    table[list(characters)] = True
    return table


def line_ends(data: bytes) -> Integers:
    """The position just past each line end, be it LF, CRLF or CR."""
    codes = np.frombuffer(data, np.uint8)
    ends = codes == _LINE_FEED
    if b"\r" in data:
        returns = codes == _RETURN
        returns[:-1] &= ~ends[1:]
        ends |= returns
    return np.flatnonzero(ends) + 1


def last_line_end(data: bytes, before: int) -> int:
    feed = data.rfind(b"\n", 0, before)
    return max(feed, data.rfind(b"\r", feed + 1, before)) + 1


@dataclass(frozen=True)
class Quoting:
    """The quotation marks that open and close fields in a piece of text."""

    marks: Integers  # ascending; an odd number of them before a position puts it inside quotes
    standard: bool  # whether pyarrow reads the text as this grammar does

    @property
    def unclosed(self) -> int | None:
        return int(self.marks[-1]) if len(self.marks) % 2 else None


@dataclass(frozen=True)
class Dialect:
    separator: str  # a space stands for any run of spaces
    quotes: bool = True
    backslashes: bool = False  # quotation marks inside quotes are written \", as Spark does

    @cached_property
    def blanks(self) -> bytes:
        """A record of these alone is not a row. DOS tools end a file with 0x1A, and chats with ```."""
        return b' \t\r\n"`\x1a' + self.separator.encode()

    @cached_property
    def _inside(self) -> str:
        return r'[^"\\]*(?:(?:""|\\.)[^"\\]*)*' if self.backslashes else '[^"]*(?:""[^"]*)*'

    @cached_property
    def _quoted_field(self) -> re.Pattern[bytes]:
        edge = re.escape(self.separator) + r"\r\n"
        pad = "" if self.separator == " " else " *"
        pattern = rf'(?<![^{edge}]){pad}("){self._inside}(?:("){pad}(?![^{edge}])|\Z)'
        return re.compile(pattern.encode(), re.DOTALL)

    @cached_property
    def _field(self) -> re.Pattern[str]:
        separator = re.escape(self.separator)
        end = " +" if self.separator == " " else separator
        quoted = f' *"({self._inside})" *' if self.quotes else "(?!)()"
        return re.compile(rf"(?:{quoted}|( *{_VECTOR}|[^{separator}]*))({end}|\Z)", re.DOTALL)

    def quoting(self, data: bytes) -> Quoting:
        """Find the quotation marks that enclose fields. `data` must begin at the start of a record."""
        standard = not (self.backslashes and b"\\" in data) and not self._is_padded(data)
        if not self.quotes or b'"' not in data:
            return Quoting(np.empty(0, np.intp), standard)
        codes = np.frombuffer(data, np.uint8)
        marks = np.flatnonzero(codes == _QUOTE)
        edges = _among(b'\r\n"' + self.separator.encode())
        # At either end of the data, clipping gives the mark itself, which counts as an edge.
        before, after = codes.take(marks[::2] - 1, mode="clip"), codes.take(marks[1::2] + 1, mode="clip")
        if standard and edges.take(before).all() and edges.take(after).all():
            return Quoting(marks, standard=True)
        found = [at for field in self._quoted_field.finditer(data) for at in (field.start(1), field.start(2))]
        return Quoting(np.array([at for at in found if at >= 0], np.intp), standard=False)

    def _is_padded(self, data: bytes) -> bool:
        return self.separator == " " and (
            data[:1] == b" "
            or data[-1:] == b" "
            or any(pair in data for pair in (b"  ", b"\n ", b"\r ", b" \n", b" \r"))
        )

    def whole_records(self, data: bytes) -> tuple[int, Quoting]:
        """The length of the records that are complete whatever follows `data`, and their quoting."""
        # A last CR may be half of a CRLF.
        end = last_line_end(data, len(data) - data.endswith(b"\r"))
        quoting = self.quoting(data[:end] if b'"' in data else data)
        marks = quoting.marks
        while (before := int(np.searchsorted(marks, end))) % 2:
            end = last_line_end(data, int(marks[before - 1]))
        return end, Quoting(marks[:before], quoting.standard)

    def rows(self, data: bytes, quoting: Quoting | None = None) -> tuple[Integers, Integers]:
        """The starts and ends of the records that are not blank, line ends included."""
        marks = (quoting or self.quoting(data)).marks
        ends = line_ends(data)
        if len(marks) > 1:
            ends = ends[np.searchsorted(marks[: len(marks) // 2 * 2], ends) % 2 == 0]
        if len(data) > (ends[-1] if len(ends) else 0):
            ends = np.append(ends, len(data))
        starts = np.append(0, ends)[:-1]
        codes = np.frombuffer(data, np.uint8)
        blank = _among(self.blanks)
        if not blank[codes[starts]].any():
            return starts, ends
        filled = np.logical_or.reduceat(~blank[codes], starts)
        return starts[filled], ends[filled]

    def split(self, record: str, is_standard: bool = False) -> list[str]:
        record = record.rstrip("\r\n")
        if self.separator == " ":
            record = record.strip(" ")
        if '"' not in record and "[" not in record:
            fields = record.split(self.separator)
            return [field for field in fields if field] if self.separator == " " else fields
        if is_standard and self.quotes and "[" not in record:
            with suppress(csv.Error):  # such as a cell beyond its limit
                return next(csv.reader([record], delimiter=self.separator, strict=True))
        fields = []
        for match in self._field.finditer(record):
            fields.append(match[2] if match[1] is None else self._unescaped(match[1]))
            if not match[3]:
                break
        return fields

    def _unescaped(self, text: str) -> str:
        return re.sub(r'\\(["\\])|"(")', r"\1\2", text) if self.backslashes else text.replace('""', '"')
