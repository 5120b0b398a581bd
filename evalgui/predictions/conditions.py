"""A condition on a column. It is data, and is never evaluated as code."""

import math
import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Literal

from evalgui.messages import N_, InputError, _, listed, quoted
from evalgui.tables import buffers
from evalgui.tables.moments import span_of
from evalgui.tables.table import name_key
from evalgui.tables.values import CellSource, class_key, to_numbers

Comparison = Literal["=", "!=", "<", "<=", ">", ">=", "~", "!~"]
BLANK = ""

SIGNS: dict[Comparison, str] = {"=": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_SPELLINGS: dict[str, Comparison] = {"==": "=", "<>": "!=", "＝": "=", "＜": "<", "＞": ">", "！=": "!="}
_SPELLINGS |= {spelling: one for one, sign in SIGNS.items() for spelling in (one, sign)}
_ANY_SPELLING = "|".join(sorted(_SPELLINGS, key=len, reverse=True))
_QUOTED = r'"(?:[^"]|"")*"'
_CONDITION = re.compile(rf"\s*({_QUOTED}|.*?)\s*({_ANY_SPELLING})(.*)", re.DOTALL)
_VALUE = re.compile(rf"\s*({_QUOTED}|[^|]*?)\s*\|")
WORD_COMPARISONS: dict[Comparison, str] = {
    "~": N_("{column} contains {words}"),
    "!~": N_("{column} does not contain {words}"),
}
# No other sign may stand outside quotes, so `a~b=1` is still about the column `a~b`.
_NO_SIGN = "(?:(?!" + _ANY_SPELLING + ")[^|])"
_WORD = rf"(?:\s*{_QUOTED}\s*|{_NO_SIGN}*)"
_ON_WORDS = re.compile(rf"\s*({_QUOTED}|{_NO_SIGN}*?)\s*([!！]?[~～])({_WORD}(?:\|{_WORD})*)", re.DOTALL)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+")


@dataclass(frozen=True)
class Condition:
    """Which rows to keep. `=` and `!=` take several values, and the other comparisons one number or date.

    A value is a text as the user would type it: BLANK, a cell, a period such as `2025-01`, or a range of
    numbers such as `10..<20`. `~` keeps the texts that contain any of its words, and `!~` the others.
    """

    column: str
    comparison: Comparison
    values: tuple[str, ...]

    @property
    def is_bound(self) -> bool:
        return self.comparison in ("<", "<=", ">", ">=")

    @property
    def is_on_words(self) -> bool:
        return self.comparison in WORD_COMPARISONS

    def __str__(self) -> str:
        """Write it as `parse_condition` reads it."""
        in_value, in_name = r"\||^[=>]", '[~～].*"'
        if self.is_on_words:
            in_value, in_name = rf"\||{_ANY_SPELLING}", "[~～|]"
        values = "|".join(_quoted_if(value, in_value) for value in self.values)
        return _quoted_if(self.column, f"{_ANY_SPELLING}|[!！]$|{in_name}") + self.comparison + values

    @property
    def text(self) -> str:
        """Write it for people to read, as in `site = A, B`."""
        if self.is_on_words:
            words = _(", ").join(map(quoted, self.values))
            return _(WORD_COMPARISONS[self.comparison]).format(column=self.column, words=words)
        values = _(", ").join(value or _("(missing)") for value in self.values)
        return f"{self.column} {SIGNS[self.comparison]} {values}"


def filter_key(condition: Condition) -> Hashable:
    """Conditions with the same key are the same, however they were typed."""
    return name_key(condition.column), condition.comparison, frozenset(map(class_key, condition.values))


def conditions_text(conditions: Iterable[Condition]) -> str:
    return _("; ").join(condition.text for condition in conditions)


def _quoted_if(text: str, special: str) -> str:
    is_plain = text == text.strip() and not text.startswith('"') and not re.search(special, text)
    return text if is_plain else '"{}"'.format(text.replace('"', '""'))


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, text) else text


def parse_condition(text: str) -> Condition:
    found = _ON_WORDS.fullmatch(text) or _CONDITION.fullmatch(text)
    if not found or not found[1]:
        raise InputError(
            "bad_condition",
            "{text} is not a condition; write a column, a comparison and a value, such as site=A or age>=18.",
            option="--where",
            text=quoted(text),
        )
    values = tuple(dict.fromkeys(map(_unquoted, _VALUE.findall(found[3] + "|"))))
    comparison = _SPELLINGS.get(found[2]) or ("~" if len(found[2]) == 1 else "!~")
    return checked(Condition(_unquoted(found[1]), comparison, values))


def checked(condition: Condition) -> Condition:
    """Return the condition, or raise InputError if its bound is neither a number nor a date."""
    values = condition.values
    if condition.is_on_words and not (values and all(values)):
        template = N_("Give a word to look for in column {column}.")
        raise InputError("bad_condition", template, option="--where", column=quoted(condition.column))
    if condition.is_bound and (len(values) != 1 or (number_of(values[0]) is None and not span_of(values[0]))):
        raise InputError(
            "bad_bound",
            "Column {column} can be compared with one number, or one date such as 2025-01-31, but not with "
            "{values}.",
            option="--where",
            column=quoted(condition.column),
            values=listed(values),
        )
    return condition


def number_of(value: str) -> float | None:
    """Read a value as a cell would be read, except that 1,500 always has a thousands separator."""
    plain = value.replace(",", "") if _GROUPED.fullmatch(value) else value
    try:
        number = float(to_numbers(buffers.text_array([plain]), CellSource())[0])
    except InputError:
        return None
    return None if math.isnan(number) else number


def range_of(value: str) -> tuple[float | None, float | None] | None:
    """The two ends of a value such as `10..<20`, `..<20` or `10..`. The upper one is outside the range."""
    found = re.fullmatch(r"(.*?)\.\.(?:<(.+))?", value)
    if not found:
        return None
    low, high = number_of(found[1]), number_of(found[2] or "")
    is_sound = bool(found[1]) == (low is not None) and bool(found[2]) == (high is not None)
    return (low, high) if is_sound and value != ".." else None
