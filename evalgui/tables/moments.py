"""Dates and times as microseconds since 1970, on the clock that they are written in."""

import datetime
import re
import unicodedata
from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Floats
from evalgui.messages import InputError, quoted
from evalgui.tables import buffers, dates
from evalgui.tables.zones import with_usable_zone

_SECOND = 1_000_000
DAY = 86_400 * _SECOND
_EPOCH = datetime.datetime(1970, 1, 1)
_WEEK = re.compile(r"(\d{4})-w(\d\d?)")
_YEAR_FIRST = re.compile(
    r"(\d{4})(?:[-/.年](\d\d?)(?:月|[-/.月](\d\d?)日?(?:[ t](\d\d?):(\d\d)(?::(\d\d)(\.\d{1,6})?)?)?)?|年)?"
)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)?")
_CLOCK = (
    r"(?i)(?P<early>上午|下午)? ?(?P<hour>\d{1,2})[:：](?P<minute>\d\d)"
    r"(?:[:：](?P<second>\d\d(?:\.\d+)?))? ?(?P<late>[ap]m)?"
)
Span = tuple[float, float]  # from the first, up to but not including the second


def span_of(text: str) -> Span | None:
    """The time that a year, month, week, day or instant covers. The year must come first."""
    plain = unicodedata.normalize("NFKC", text).strip().lower()
    try:
        if week := _WEEK.fullmatch(plain):
            start = _moment(datetime.datetime.fromisocalendar(int(week[1]), int(week[2]), 1))
            return start, start + 7 * DAY
        found = _YEAR_FIRST.fullmatch(plain) or _COMPACT.fullmatch(plain)
        return _span([part for part in found.groups() if part]) if found else None
    except ValueError:  # no such day
        return None


def _span(parts: list[str]) -> Span:
    year, month, day, hour, minute, second = (*map(int, parts[:6]), *(1, 1, 0, 0, 0)[len(parts) - 1 :])
    start = _moment(datetime.datetime(year, month, day, hour, minute, second))
    if len(parts) <= 2:
        later_year, later_month = divmod(12 * year + (month if len(parts) == 2 else 12), 12)
        return start, _moment(datetime.datetime(later_year, later_month + 1, 1))
    start += round(float(parts[6]) * _SECOND) if len(parts) > 6 else 0
    return start, start + (DAY if len(parts) == 3 else 1)


def _moment(time: datetime.datetime) -> float:
    return float((time - _EPOCH) // datetime.timedelta(microseconds=1))


def day_text(moment: float) -> str:
    return (_EPOCH + datetime.timedelta(microseconds=moment)).date().isoformat()


class MomentReader:
    """Reads the parts of one column. A cell that is no date gives NaN.

    `all_parts` is called only where the whole column has to say whether the day or the month comes first.
    """

    def __init__(self, column: str, sample: pa.Array, all_parts: Callable[[], Iterable[pa.Array]]) -> None:
        self._column, self._without_clock = column, dates.clock_remover(sample)
        self._days = pc.unique(self._without_clock(sample)).drop_null()
        texts = self._days.to_pylist() if buffers.is_text(self._days.type) else []
        if any(re.match(r"\s*\d\d?[-/. ]+\d", text) for text in texts):
            for cells in all_parts():
                days = self._without_clock(pc.unique(buffers.decoded(cells)))
                self._days = pc.unique(pa.concat_arrays([self._days, days])).drop_null()
        self._starts = self._read(self._days)

    def _read(self, days: pa.Array) -> Floats:
        try:
            found = dates.to_dates(days, self._column, None).days
        except InputError as error:
            raise InputError(
                "unclear_dates",
                "Cannot tell whether the day or the month comes first in column {column} ({value}); write "
                "the dates as 2025-01-31 to filter by them.",
                option="--where",
                column=quoted(self._column),
                value=error.message.parameters["value"],
            ) from None
        return np.array([DAY * (day - _EPOCH.date()).days if day else np.nan for day in found], float)

    def moments(self, cells: pa.Array, with_clock: bool) -> Floats:
        coded = pc.dictionary_encode(self._without_clock(cells))
        is_new = buffers.integers(pc.index_in(coded.dictionary, value_set=self._days)) < 0
        if is_new.any():
            new = coded.dictionary.filter(buffers.flag_array(is_new))
            self._days = pa.concat_arrays([self._days, new])
            self._starts = np.append(self._starts, self._read(new))
        starts = self._starts[buffers.integers(pc.index_in(coded.dictionary, value_set=self._days))]
        days = np.append(starts, np.nan)[buffers.integers(coded.indices)]
        return days + self._clocks(cells) if with_clock else days

    def _clocks(self, cells: pa.Array) -> Floats:
        if pa.types.is_date(cells.type):
            return np.zeros(len(cells))
        if pa.types.is_timestamp(cells.type):
            local = pc.local_timestamp(with_usable_zone(cells)).cast(pa.timestamp("us"), safe=False)
            return (buffers.integers(local.cast(pa.int64())) % DAY).astype(float)
        if not buffers.is_text(self._days.type):
            raise no_clock(self._column)
        found = pc.extract_regex(cells.cast(pa.large_string()), _CLOCK)

        def number(name: str) -> Floats:
            digits = pc.utf8_lpad(pc.struct_field(found, name), 1, "0").cast(pa.float64())
            values = np.empty(len(cells))
            buffers.copy_into(values, digits, 0)
            return values

        def says(early: str, late: str) -> np.ndarray:
            marked = buffers.flags(pc.match_substring(pc.struct_field(found, "early"), early))
            return marked | buffers.flags(
                pc.match_substring(pc.struct_field(found, "late"), late, ignore_case=True)
            )

        hours, is_pm = number("hour"), says("下午", "pm")
        hours = np.where(is_pm | says("上午", "am"), hours % 12 + 12 * is_pm, hours)
        return np.round(((60 * hours + number("minute")) * 60 + number("second")) * _SECOND)


def no_clock(column: str) -> InputError:
    return InputError(
        "no_clock",
        "The time of day cannot be read from column {column}; give a date alone, such as 2025-01-31.",
        option="--where",
        column=quoted(column),
    )
