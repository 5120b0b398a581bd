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
from evalgui.tables.formats import bits
from evalgui.tables.formats.bits import Bits, Places

_QUOTE, LINE_FEED, RETURN = b'"\n\r'
_VECTOR = r"\[[-+0-9.eE, ]*\]"


def _among(characters: bytes) -> Booleans:
    """Make a table that says of each byte value whether it is one of `characters`."""
    table = np.zeros(256, bool)
    table[list(characters)] = True
    return table


def line_ends(data: bytes) -> Integers:
    """The position just past each line end, be it LF, CRLF or CR."""
    codes = np.frombuffer(data, np.uint8)
    ends = codes == LINE_FEED
    if b"\r" in data:
        returns = codes == RETURN
        returns[:-1] &= ~ends[1:]
        ends |= returns
    return np.flatnonzero(ends) + 1


def last_line_end(data: bytes, before: int) -> int:
    feed = data.rfind(b"\n", 0, before)
    return max(feed, data.rfind(b"\r", feed + 1, before)) + 1


@dataclass(frozen=True)
class Quoting:
    """Which bytes of a piece of text are inside quotes."""

    places: Places
    standard: bool  # whether pyarrow reads the text as this grammar does
    inside: Bits | None = None  # None where nothing is quoted
    unclosed: int | None = None  # the position of a last mark that has no pair, and so quotes nothing

    @classmethod
    def of_marks(cls, places: Places, standard: bool, marks: Bits, inside: Bits) -> "Quoting":
        unclosed = bits.end_of_last(marks) - 1 if bits.count(marks) % 2 else None
        return cls(places, standard, inside if unclosed is None else bits.before(inside, unclosed), unclosed)

    @property
    def has_quotes(self) -> bool:
        return self.inside is not None and bool(self.inside.any())

    def unquoted(self, places: Bits) -> Bits:
        return places if self.inside is None else places & ~self.inside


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
        places = Places(data)
        if not self.quotes or b'"' not in data:
            return Quoting(places, standard)
        marks = places[_QUOTE]
        inside = bits.between_pairs(marks)
        plain = bits.before(
            ~(marks | places[ord(self.separator)] | places[LINE_FEED] | places[RETURN]), len(data)
        )
        # No plain character may stand before a mark that opens, or after one that closes.
        misplaced = (bits.following(plain) & marks & inside) | (bits.following(marks & ~inside) & plain)
        if standard and not misplaced.any():
            return Quoting.of_marks(places, True, marks, inside)
        found = [at for field in self._quoted_field.finditer(data) for at in (field.start(1), field.start(2))]
        is_mark = np.zeros(len(data), bool)
        is_mark[[at for at in found if at >= 0]] = True
        marks = bits.packed(is_mark)
        return Quoting.of_marks(places, False, marks, bits.between_pairs(marks))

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
        if quoting.inside is None:
            return end, quoting
        if quoting.unclosed is not None:
            breaks = quoting.unquoted(quoting.places[LINE_FEED] | quoting.places[RETURN])
            end = bits.end_of_last(bits.before(breaks, quoting.unclosed))
        return end, Quoting(quoting.places, quoting.standard, bits.before(quoting.inside, end))

    def rows(self, data: bytes, quoting: Quoting | None = None) -> tuple[Integers, Integers]:
        """The starts and ends of the records that are not blank, line ends included."""
        inside = (quoting or self.quoting(data)).inside
        ends = line_ends(data)
        if inside is not None:
            ends = ends[~bits.are_set(inside, ends - 1)]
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
