"""What a cell means: a number, a class name, an ID or nothing, however it was typed."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Booleans, Floats
from evalgui.messages import InputError, Message, quoted
from evalgui.tables import buffers
from evalgui.tables.buffers import Column
from evalgui.tables.column_use import Use
from evalgui.tables.table import numbered_row

_SPREADSHEET_ERRORS = "#n/a #na #div/0! #value! #ref! #name? #num! #null! #spill! #calc! #error! #n/a!"
MISSING = frozenset(
    {"", "#n/a n/a", *f"na n/a n.a. nan -nan <na> null (null) \\n ? . {_SPREADSHEET_ERRORS}".split()}
)
# These can be class names, but never numbers.
NO_NUMBER = MISSING | {"none", "missing", "nil", "-", "--", "---", "—", "/", "缺失", "无", "空"}

_INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff"
_PLAIN_SIGNS = str.maketrans("−–", "--", _INVISIBLE)
_WHOLE_NUMBER = re.compile(
    r"[+-]?(0|[1-9][0-9]*)(\.[0-9]*(e[+-]?[0-9]{1,2})?|(,0+)?e[+-][0-9]{2}|,00?|,0{4,})?"
)

PRINTED_NUMBER = r"(?:tensor|np\.\w+)\(([-+.\de]+)(?:, [^()]*)?\)"  # as PyTorch and numpy print one
_CURRENCY = "[$€£¥₹元]"
_PLAIN = r"^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)$"
_SPACED_THOUSANDS = r"^[+-]?\d{1,3}([ '’]\d{3})+([.,]\d*)?$"
_COMMA_THOUSANDS = r"^[+-]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?$"
_POINT_THOUSANDS = r"^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$"
_EITHER_WAY = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"


@dataclass(frozen=True)
class CellSource:
    """Where cells come from, so that an error can name the place and the flag."""

    column: str = ""
    place: Callable[[int], Message] = numbered_row
    use: Use | None = None

    @property
    def option(self) -> str | None:
        return self.use.flag if self.use else None


@lru_cache(maxsize=1 << 14)
def class_key(text: str) -> str:
    """The identity of a class name: spaces around it, Unicode form, case and `1.0` for `1` don't count."""
    key = " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_SIGNS).casefold().split())
    if len(key) < 40 and _WHOLE_NUMBER.fullmatch(key):
        number = Decimal(key.replace(",", "."))
        if number == int(number):
            return str(int(number))
    return key


def to_ids(column: Column, name: str, use: Use | None = None) -> pa.Array:
    """Return the IDs as trimmed text, in which `1.0` is `1` but `01` is not, with null for an empty cell."""
    # A spreadsheet keeps whole numbers as floats, which would be written as 1e+15.
    cells = buffers.whole_if_possible(buffers.whole(buffers.decoded(column)))
    try:
        text = pc.utf8_trim_whitespace(cells.cast(pa.large_string()))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        raise InputError(
            "not_ids",
            "Column {column} holds neither text nor numbers, so it cannot be an ID; choose another column.",
            option=use.flag if use else None,
            column=quoted(name),
        ) from None
    # pandas writes whole numbers so as soon as one of them is missing. A model's version keeps its name.
    if use is not Use.MODELS and buffers.flags(pc.match_substring(text, ".0")).any():
        text = pc.replace_substring_regex(text, r"^(-?\d+)\.0+$", r"\1")
    empty = buffers.integers(pc.binary_length(text)) == 0
    return buffers.with_nulls(text, empty)


def numbers_or_none(column: Column) -> Floats | None:
    try:
        return to_numbers(column, CellSource())
    except InputError:
        return None


def to_numbers(column: Column, origin: CellSource, *, counting: bool = False) -> Floats:
    """Any column as float64, with NaN for missing. It may be a read-only view of the column.

    `counting` says that the numbers are whole, which settles what `1,234` means.
    """
    column = buffers.decoded(column)
    if pa.types.is_null(column.type):
        return np.full(len(column), np.nan)
    if buffers.is_number(column.type) or pa.types.is_boolean(column.type):
        return _floats(column)
    try:
        text = column.cast(pa.large_string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        present = buffers.flags(column.is_valid())
        raise _not_a_number(column, int(present.argmax()), origin) from None
    if not counting:
        with suppress(pa.ArrowInvalid):
            return _floats(text.cast(pa.float64()))
    return _TypedNumbers(text, origin).numbers(counting)


def numbers_among(texts: pa.Array, origin: CellSource) -> tuple[Floats, Booleans]:
    """As `to_numbers`, but the texts that are no numbers become NaN and are marked."""
    typed = _TypedNumbers(texts, origin)
    return typed.numbers(counting=False, allows_words=True), typed.words


def _floats(column: Column) -> Floats:
    chunks = buffers.chunks_of(column)
    if len(chunks) == 1 and column.type == pa.float64() and not column.null_count:
        return buffers.view(chunks[0])
    numbers = np.empty(len(column))
    buffers.copy_into(numbers, column, np.nan)
    return numbers


def _not_a_number(column: Column, row: int, origin: CellSource) -> InputError:
    return InputError(
        "not_a_number",
        "{value} in column {column}, {place}, is not a number; correct it or choose another column.",
        option=origin.option,
        value=quoted(column[row].as_py() if len(column) else ""),
        column=quoted(origin.column),
        place=origin.place(row),
    )


class _TypedNumbers:
    """Numbers as people type them. The text is rewritten and parsed once, so no digit is lost."""

    def __init__(self, written: Column, origin: CellSource) -> None:
        self._written = self._text = buffers.whole(written)
        self._origin = origin
        self.words: Booleans = np.zeros(len(written), np.bool_)

    def numbers(self, counting: bool, allows_words: bool = False) -> Floats:
        self._tidy()
        missing = buffers.flags(pc.is_in(self._text, value_set=buffers.text_array(sorted(NO_NUMBER))))
        present = buffers.flags(self._text.is_valid()) & ~missing
        self._keep(present)
        percent = self._where("%$")
        self._drop_marks()
        self._settle_separators(counting)
        self.words = present & ~self._where(_PLAIN)
        if self.words.any():
            if not allows_words:
                raise _not_a_number(self._written, int(self.words.argmax()), self._origin)
            present, percent = present & ~self.words, percent & ~self.words
            self._keep(present)
        if not percent.any():
            return _floats(self._text.cast(pa.float64()))
        bare = present & ~percent & ~self._where(r"^[+-]?(0*\.?0*|inf.*)$")
        self._refuse_both(percent, bare)
        # Moving the point in the text gives exactly the float that 0.07 would; dividing 7 by 100 may not.
        exponent = self._where("e")
        self._replace(r"^([^ei]+)$", r"\1e-2")
        numbers = _floats(self._text.cast(pa.float64()))
        return np.where(exponent, numbers / 100, numbers)

    def _keep(self, rows: Booleans) -> None:
        self._text = self._text.take(buffers.index_array(np.where(rows, np.arange(len(rows)), -1)))

    def _tidy(self) -> None:
        if not buffers.flags(pc.invert(pc.string_is_ascii(self._text))).any():
            self._text = pc.ascii_lower(pc.ascii_trim_whitespace(self._text))
            return
        self._text = pc.utf8_normalize(self._text, form="NFKC")
        self._replace(f"[{_INVISIBLE}]", "")
        self._replace("[−–]", "-")
        self._replace("∞", "inf")
        self._text = pc.utf8_lower(pc.utf8_trim_whitespace(self._text))

    def _drop_marks(self) -> None:
        if not self._where(r"[^0-9.,e+-]").any():
            return
        currencies = [rows for sign in _CURRENCY[1:-1] if (rows := self._where(re.escape(sign))).any()]
        if len(currencies) > 1:
            self._refuse_both(currencies[0], currencies[1] & ~currencies[0])
        self._replace(f"^{PRINTED_NUMBER}$", r"\1")
        # Weka stars the highest probability; Excel marks text with an apostrophe or as ="0.5".
        self._replace(rf"""^[*']|^="|"$| ?%$| ?{_CURRENCY} ?""", "")
        self._replace(r"^\(([^+-]+)\)$", r"-\1")
        self._replace(r"^([+-]) ", r"\1")
        spaced = self._match(_SPACED_THOUSANDS)
        if buffers.flags(spaced).any():
            joined = pc.replace_substring_regex(self._text, "[ '’]", "")
            self._text = pc.if_else(spaced, joined, self._text)

    def _settle_separators(self, counting: bool) -> None:
        """Decide from the whole column whether the comma or the point marks the decimals."""
        commas = self._where(",")
        if not commas.any() and not counting:
            return
        unclear = self._where(_EITHER_WAY)
        by_comma, by_point = self._where(_COMMA_THOUSANDS), self._where(_POINT_THOUSANDS)
        decimal_comma = (self._where(r"^[+-]?\d*,\d+(e[+-]?\d+)?$") | by_point) & ~unclear
        decimal_point = (self._where(r"^[+-]?\d*\.\d+(e[+-]?\d+)?$") | by_comma) & ~unclear
        self._refuse_both(decimal_comma, decimal_point)
        if decimal_comma.any():
            if not (by_point & ~unclear).any():
                self._refuse_both(decimal_comma, by_point)
            self._drop_thousands(_POINT_THOUSANDS, ".")
            self._text = pc.replace_substring(self._text, ",", ".")
        elif decimal_point.any():
            # Among probabilities, 1,000 is a one that was typed the other way.
            if not (by_comma & ~unclear).any() and self._where(r"^0?\.")[decimal_point].all():
                self._refuse_both(decimal_point, by_comma)
            self._drop_thousands(_COMMA_THOUSANDS, ",")
        elif counting and self._where(r"^\d{1,3}$").any():
            # Beside bare whole numbers such as 250, a count of 1,000 or 1.000 is a thousand.
            self._refuse_both(by_comma, by_point)
            self._drop_thousands(_COMMA_THOUSANDS, ",")
            if self._where(r"\.\d\d0$")[by_point].any():
                self._drop_thousands(_POINT_THOUSANDS, ".")
        elif counting and not self._where(",000$")[by_comma].all():
            self._drop_thousands(_COMMA_THOUSANDS, ",")
        elif by_comma.any():
            row = int(by_comma.argmax())
            raise InputError(
                "ambiguous_number",
                "The comma of {value} in column {column}, {place}, could mark decimals or thousands; "
                "save the numbers with a decimal point and no thousands separator.",
                value=quoted(self._written[row].as_py()),
                column=quoted(self._origin.column),
                place=self._origin.place(row),
            )

    def _drop_thousands(self, pattern: str, separator: str) -> None:
        joined = pc.replace_substring(self._text, separator, "")
        self._text = pc.if_else(self._match(pattern), joined, self._text)

    def _refuse_both(self, one: Booleans, other: Booleans) -> None:
        if one.any() and other.any():
            first, second = sorted((int(one.argmax()), int(other.argmax())))
            raise InputError(
                "mixed_numbers",
                "Column {column} writes numbers in two ways, {first} in {first_place} and {second} in "
                "{second_place}; write them all in one way.",
                column=quoted(self._origin.column),
                first=quoted(self._written[first].as_py()),
                first_place=self._origin.place(first),
                second=quoted(self._written[second].as_py()),
                second_place=self._origin.place(second),
            )

    def _match(self, pattern: str) -> pa.Array:
        return pc.match_substring_regex(self._text, pattern)

    def _where(self, pattern: str) -> Booleans:
        return buffers.flags(self._match(pattern))

    def _replace(self, pattern: str, replacement: str) -> None:
        self._text = pc.replace_substring_regex(self._text, pattern, replacement)


def missing_keys(texts: Iterable[str]) -> frozenset[str]:
    """The keys that mean missing in a column with these values."""
    filled = [text for text in texts if class_key(text) not in MISSING]
    if filled and all(re.fullmatch("[A-Z]{2,5}", text) for text in filled):
        return MISSING - {"na"}  # among such codes, it is North America or Namibia
    return MISSING
