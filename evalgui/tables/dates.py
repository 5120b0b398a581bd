"""Cells as calendar days, however they were written. The work is done on distinct values."""

import contextlib
import datetime
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Floats
from evalgui.messages import InputError, quoted
from evalgui.tables import buffers
from evalgui.tables.name_hints import words_of
from evalgui.tables.values import CellSource, numbers_or_none, to_numbers
from evalgui.tables.zones import with_usable_zone

DateOrder = Literal["dmy", "mdy", "ymd"]
Period = Literal["day", "week", "month"]
Day = datetime.date

_CLOCK = (
    r"[ T,]*(上午|下午)? ?\d{1,2}[:：]\d\d([:：]\d\d([.,]\d+)?)?( ?[AaPp][Mm])?"
    r" ?(Z|[A-Z]{2,3}T|UTC)? ?([+-]\d\d(:?\d\d)?\b)?"
)
_PADDED_WIDTH = len("2025-01-31 ")
_PADDED_START = re.compile(r"(\d{4}[./-]\d\d[./-]\d\d|\d\d[./-]\d\d[./-]\d{4})[ T]?|[^\dT]{0,10}")
_MONTHS = "january february march april may june july august september october november december"
_MONTH_OF = {name[:size]: n for n, name in enumerate(_MONTHS.split(), 1) for size in (3, 4, 9)}
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|(星期|周).$")
_PARTS = re.compile(r"[0-9]+|[^\s0-9,./年月日号-]+")
_DATE_WORDS = re.compile(
    r"^(dt|ds|ts|at|day|month|period|ym|yyyymm(dd)?)$|date|time|日期|时间|時間|月份|年月"
)
_SECONDS_A_DAY = 86_400
_EPOCH, _SPREADSHEET_EPOCH = Day(1970, 1, 1), Day(1899, 12, 30)
# What a number must lie between to be taken for a date. The ranges do not overlap.
_SERIALS, _YEAR_MONTHS, _COMPACT_DAYS, _SECONDS = (2e4, 7e4), (19e4, 21e4), (19e6, 21e6), (1e8, 5e9)
_COMPACT_SECONDS = (19e12, 21e12)


class DateQuestion(InputError):
    """Which of the `orders` the dates are written in has to be asked."""

    orders: tuple[DateOrder, ...] = ()


@dataclass(frozen=True)
class Dates:
    days: list[Day | None]  # None for a cell that is no date
    has_days: bool  # rather than months alone
    orders: tuple[DateOrder, ...] = ()  # where more than one fits the cells


def is_named_as_date(column: str) -> bool:
    return any(_DATE_WORDS.search(word) for word in words_of(column))


def clock_remover(sample: pa.Array) -> Callable[[pa.Array], pa.Array]:
    """What drops the time of day from cells like these, and so leaves few distinct values."""
    if pa.types.is_timestamp(sample.type) or pa.types.is_date(sample.type):
        return _calendar_days
    if numbers_or_none(sample) is not None:
        return lambda cells: buffers.number_array(_whole_days(to_numbers(cells, CellSource())))
    return _without_clocks


def _without_clocks(cells: pa.Array) -> pa.Array:
    """Dates of one width are cut off, which is many times faster than searching each cell for its clock."""
    texts = cells.cast(pa.large_string())
    starts = pc.utf8_slice_codeunits(texts, 0, _PADDED_WIDTH)
    if all(map(_PADDED_START.fullmatch, pc.unique(starts).drop_null().to_pylist())):
        return pc.ascii_rtrim(starts, " T")
    return pc.replace_substring_regex(texts, _CLOCK, " ")


def _calendar_days(cells: pa.Array) -> pa.Array:
    return with_usable_zone(cells).cast(pa.date32(), safe=False)


def _whole_days(numbers: Floats) -> Floats:
    """Times since 1970, in any unit from seconds to nanoseconds, become the second that starts the day."""
    numbers = np.where(np.isfinite(numbers), numbers, np.nan)
    numbers = np.where(
        (numbers > _COMPACT_SECONDS[0]) & (numbers < _COMPACT_SECONDS[1]), numbers / 1e6, numbers
    )
    for _unit in ("nano", "micro", "milli"):
        numbers = np.where(numbers >= 1000 * _SECONDS[0], numbers / 1000, numbers)
    return np.where(numbers >= _SECONDS[0], numbers // _SECONDS_A_DAY * _SECONDS_A_DAY, np.floor(numbers))


def is_compact(numbers: Floats) -> bool:
    """Whether these are all like 20250131 or all like 202501, which need no telling name."""
    spans = (_YEAR_MONTHS, _COMPACT_DAYS)
    return any(bool(((numbers > low) & (numbers < high)).all()) for low, high in spans) and all(
        number.is_integer() and _from_number(number)[0] for number in numbers.tolist()
    )


def _day(year: int, month: int, day: int) -> Day | None:
    with contextlib.suppress(ValueError, OverflowError):
        # Databases write an unknown date as the year 1 or 9999.
        return Day(year, month, day) if 1000 < year < 3000 else None
    return None


def _from_number(number: float) -> tuple[Day | None, bool]:
    """The day, and whether the number names more than a month."""
    if _YEAR_MONTHS[0] < number < _YEAR_MONTHS[1]:
        return _day(*divmod(int(number), 100), 1), False
    if _COMPACT_DAYS[0] < number < _COMPACT_DAYS[1]:
        return _day(int(number // 10_000), *divmod(int(number % 10_000), 100)), True
    if _SERIALS[0] < number < _SERIALS[1]:
        return _SPREADSHEET_EPOCH + datetime.timedelta(number), True
    is_time = _SECONDS[0] < number < _SECONDS[1]
    return _EPOCH + datetime.timedelta(seconds=number) if is_time else None, True


def _year(digits: str) -> int:
    return int(digits) + (0 if len(digits) != 2 else 2000 if int(digits) < 69 else 1900)


def _in_any_order(day: Day | None) -> dict[DateOrder, Day | None]:
    return dict.fromkeys(get_args(DateOrder), day)


def _from_text(text: str) -> tuple[dict[DateOrder, Day | None], bool]:
    """The day under each order, and whether the text names more than a month."""
    parts = _PARTS.findall(_WEEKDAY.sub("", unicodedata.normalize("NFKC", text[:60]).casefold().strip()))
    digits = [part for part in parts if part.isascii() and part.isdigit()]
    words = [part for part in parts if part not in digits]
    long_first = bool(digits) and len(digits[0]) == 4
    plain: Day | None = None
    if len(words) == 1 and words[0] in _MONTH_OF and len(digits) in (1, 2):
        year, *day = digits if long_first else digits[::-1]
        if day or len(year) == 4:  # Jan-25 may be a day or a year
            plain = _day(_year(year), _MONTH_OF[words[0]], int(day[0]) if day else 1)
    elif not words and len(digits) == 1 and len(digits[0]) == 8:
        return _in_any_order(_from_number(float(digits[0]))[0]), True
    elif not words and len(digits) == 2:
        year, month = digits if long_first else digits[::-1]
        plain = _day(int(year), int(month), 1) if len(month) <= 2 else None
    elif not words and len(digits) == 3 and long_first:
        plain = _day(*map(int, digits))
    elif not words and len(digits) == 3 and len(digits[0]) <= 2:
        first, second, last = digits
        return {
            "dmy": _day(_year(last), int(second), int(first)),
            "mdy": _day(_year(last), int(first), int(second)),
            "ymd": _day(_year(first), int(second), int(last)),
        }, True
    return _in_any_order(plain), len(parts) == 3


def count_dates(values: pa.Array) -> int:
    """How many of these distinct values, without their clocks, can be read as dates in some way."""
    return sum(any(readings.values()) for readings, _has_day in _readings(values))


def _readings(values: pa.Array) -> list[tuple[dict[DateOrder, Day | None], bool]]:
    if pa.types.is_floating(values.type):
        days = map(_from_number, buffers.view(values).tolist())
        return [(_in_any_order(day), has_day) for day, has_day in days]
    return [_from_text(text) for text in values.cast(pa.large_string()).to_pylist()]


def to_dates(values: pa.Array, column: str, order: DateOrder | None) -> Dates:
    """The whole column decides the order of day and month. Raises DateQuestion where it cannot."""
    readings = _readings(values)
    known = [index for index, (days, _has_day) in enumerate(readings) if any(days.values())]
    under = {one: [readings[index][0][one] for index in known] for one in get_args(DateOrder)}
    fitting: list[DateOrder] = [one for one, days in under.items() if None not in days]
    if "ymd" in fitting and len(fitting) > 1 and _span(under["ymd"]) >= _span(under[fitting[0]]):
        fitting.remove("ymd")  # a short year comes last, unless that scatters the days over many years
    differing = [known[i] for i in range(len(known)) if len({under[one][i] for one in fitting}) > 1]
    if order is None and differing:
        example = str(values[differing[0]].as_py()).strip()
        question = DateQuestion(
            "date_order",
            "{value} in column {column} can be read as more than one date; say whether the day, "
            "the month or the year comes first.",
            option="--date-order",
            value=quoted(example),
            column=quoted(column),
        )
        question.orders = tuple(fitting)
        raise question
    order = order or (fitting[0] if fitting else min(under, key=lambda one: under[one].count(None)))
    if None in under[order]:
        raise InputError(
            "mixed_dates",
            "{value} in column {column} does not fit the order of day and month that is used for the rest; "
            "write all dates in one way, such as 2025-01-31.",
            option="--date-order" if fitting else "--by",
            value=quoted(str(values[known[under[order].index(None)]].as_py()).strip()),
            column=quoted(column),
        )
    return Dates(
        [days[order] for days, _has_day in readings],
        all(readings[index][1] for index in known),
        tuple(fitting) if differing else (),
    )


def _span(days: Sequence[Day | None]) -> int:
    ordinals = [day.toordinal() for day in days if day]
    return max(ordinals, default=0) - min(ordinals, default=0)


def usual_period(dates: Dates) -> Period:
    if not dates.has_days or all(day.day == 1 for day in dates.days if day):
        return "month"
    span = _span(dates.days)
    return "day" if span <= 31 else "week" if span <= 84 else "month"


def period_of(day: Day, period: Period) -> tuple[int, str]:
    """Give the number and the name of the period that a date is in. Weeks are ISO weeks, from Monday."""
    if period == "month":
        return 12 * day.year + day.month, day.isoformat()[:7]
    if period == "week":
        year, week, _weekday = day.isocalendar()
        return (day.toordinal() - 1) // 7, f"{year}-W{week:02}"
    return day.toordinal(), day.isoformat()
