"""How numbers are written. Rounding never turns a small value into 0, or nearly all into all."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from evalgui.analysis.profit import PROFIT_KEYS
from evalgui.analysis.quantities import QUANTITIES
from evalgui.core.coarse import is_offered
from evalgui.core.metrics import Metric
from evalgui.core.quantity import Kind
from evalgui.core.ranking import Ranking
from evalgui.messages import _

UNDEFINED = "—"
PENDING = "…"
NO_GRADE = "nothing"  # the threshold that flags no grade; `none` may be one of them
DOUBT = "*"  # marks an interval that may be too narrow
_PLACES, _MOST_PLACES = 4, 12
_WHOLE_DIGITS = 10  # a threshold this short is shown whole
_FEWEST_DIGITS = 6
_NOISE = 1e-12  # a number this near to a whole one is that one
_as_percentages = False
_is_for_programs = ContextVar("is_for_programs", default=False)
_usual_places = ContextVar("usual_places", default=_PLACES)


def set_percentages(as_percentages: bool) -> None:
    """Choose how rates are written from now on: as 95.15% or as 0.9515."""
    global _as_percentages
    _as_percentages = as_percentages


def are_percentages() -> bool:
    return _as_percentages and not _is_for_programs.get()


@contextmanager
def rates_as_decimals() -> Iterator[None]:
    """Write rates as decimals in this thread, whatever was chosen, for output that programs read."""
    token = _is_for_programs.set(True)
    try:
        yield
    finally:
        _is_for_programs.reset(token)


@contextmanager
def using_places(places: int) -> Iterator[None]:
    """Write rates and areas with so many places in this thread, as a paper does throughout."""
    token = _usual_places.set(places)
    try:
        yield
    finally:
        _usual_places.reset(token)


def usual_places() -> int:
    return _usual_places.get()


def _is_tiny(value: float, places: int = _PLACES) -> bool:
    return 0 < abs(value) < 10 ** -(places + 3)


def _looks_whole(value: float, places: int) -> bool:
    """Whether rounding would make it 0 or 1, although it is neither."""
    return round(value, places) in (0, 1) and abs(value - round(value)) > _NOISE


def decimal_text(value: float, places: int | None = None) -> str:
    places = usual_places() if places is None else places
    if math.isnan(value):
        return UNDEFINED
    if _is_tiny(value, places):
        return f"{value:.1e}"
    while places < _MOST_PLACES and _looks_whole(value, places):
        places += 1
    return f"{value + 0.0:,.{places}f}"


def area_text(value: float) -> str:
    """Write an area with exactly the usual places, as its readout promises. Tables use `value_text`."""
    return UNDEFINED if math.isnan(value) else f"{value:.{usual_places()}f}"


def count_text(value: float) -> str:
    """Weighted and rescaled counts keep a decimal, which shows that they are not rows."""
    if math.isnan(value := float(value)):
        return UNDEFINED
    if abs(value - round(value)) <= 1e-9 * min(abs(value), 1e4) or abs(value) >= 1e5:
        return f"{round(value):,}"
    return f"{value:,.1f}" if abs(value) >= 1 else f"{value:.2g}"


def amount_text(value: float) -> str:
    """A cost: to the hundredth where it has a fraction."""
    if math.isnan(value) or abs(value) < 1:
        return decimal_text(value) if value else "0"
    return f"{value:,.2f}".removesuffix(".00") if abs(value) < 1e7 else f"{value:,.0f}"


def _rate_places(rate: float, places: int) -> int:
    """Add places until two digits show how far the rate is from 0 or 1. A last zero is not added."""
    gap = min(abs(rate), abs(1 - abs(rate)))
    if gap <= _NOISE or gap >= 10 ** (1 - places):
        return places
    return min(max(places, len(f"{Decimal(f'{gap:.1e}').normalize():f}".partition(".")[2])), _MOST_PLACES)


def share_text(value: float) -> str:
    """A share within a sentence, which is always a percentage. Tables use `value_text`."""
    return UNDEFINED if math.isnan(value) else f"{value:.{_rate_places(value, 3) - 2}%}"


def rate_text(value: float, places: int | None = None) -> str:
    """Write a rate in the chosen form. `places` is the least that it has as a decimal."""
    if math.isnan(value):
        return UNDEFINED
    if _is_tiny(value):
        return _with_exponent(value, are_percentages())
    return _with_places(value, _rate_places(value, places or usual_places()), are_percentages())


def exact_rate_text(value: float) -> str:
    """Write a round rate, such as a tick of an axis, in the chosen form and with just the digits it has."""
    return percent_text(value) if are_percentages() else f"{Decimal(repr(float(value))).normalize():f}"


def _with_places(value: float, places: int, is_percentage: bool) -> str:
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    return f"{value:z,.{places - 2}%}" if is_percentage else f"{value:z,.{places}f}"


def _with_exponent(value: float, is_percentage: bool) -> str:
    return f"{100 * value:.1e}%" if is_percentage else f"{value:.1e}"


def _alone(kind: Kind, value: float) -> str:
    if math.isinf(value):
        return _with_places(value, 0, False)
    if kind == "share":
        return rate_text(value)
    if kind == "count":
        return count_text(value)
    if kind == "money":
        return amount_text(value)
    return decimal_text(value, 2 if kind == "ratio" and value >= 100 else None)


def _shared_places(kind: Kind, value: float, limits: tuple[float, ...]) -> int:
    """The fewest places that suit the value, part its limits and make none of the three 0 or 1."""
    if kind == "share":
        # A rate of just 0 or 1 has no digits to keep, but its far limit has.
        telling = max(limits, key=lambda limit: abs(limit - value)) if value in (0, 1) else value
        places = _rate_places(telling, usual_places())
    elif _is_tiny(value) or math.isinf(value):
        places = usual_places()
    else:
        places = len(_alone(kind, value).partition(".")[2])
    finite = [one for one in (value, *limits) if math.isfinite(one)]
    while places < _MOST_PLACES:
        hides_width = len({round(limit, places) for limit in limits}) < len(set(limits))
        if not (hides_width or any(_looks_whole(one, places) for one in finite)):
            break
        places += 1
    return places


def number_texts(key: str, value: float, *limits: float) -> tuple[str, ...]:
    """Write a quantity's value and then any limits of its interval, all with the same number of places."""
    kind, numbers = QUANTITIES[key].kind, (value, *limits)
    is_percentage = kind == "share" and are_percentages()
    # Most shares have nothing that rounding could hide, and a drag writes many at each step.
    is_usual = 0.001 < limits[0] < value < limits[1] < 0.999 if limits else 0.001 < value < 0.999
    is_usual = is_usual and usual_places() == _PLACES
    if kind == "share" and is_usual and (not limits or round(limits[0], 4) < round(limits[1], 4)):
        style = ".2%" if is_percentage else ".4f"
        return tuple([format(one, style) for one in numbers])
    if not limits:
        return (_alone(kind, value),)
    if _is_tiny(max(map(abs, numbers))):
        return tuple(_with_exponent(one, is_percentage) for one in numbers)
    places = _shared_places(kind, value, limits)
    return tuple(_with_places(one, places, is_percentage) for one in numbers)


def value_text(key: str, value: float) -> str:
    if key in PROFIT_KEYS and value < 0:
        return profit_text(amount_text(-value))
    return number_texts(key, value)[0]


def doubt_mark(is_doubtful: object) -> str:
    return DOUBT if is_doubtful else ""


def profit_text(amount: str) -> str:
    """How a negative cost reads in a column of costs."""
    return _("{amount} profit").format(amount=amount)


def whole_amount_text(value: float) -> str:
    """A sum of money where room is short: cents go from a thousand up."""
    return f"{value:,.0f}" if abs(value) >= 1000 else amount_text(value)


def exact_text(value: float) -> str:
    """The shortest text that reads back as this very number."""
    if math.isnan(value):
        return "none"
    shortest = repr(float(value) + 0.0)
    return f"{Decimal(shortest):f}" if 1e-6 <= abs(value) < 1e-4 else shortest.removesuffix(".0")


def percent_text(value: float) -> str:
    """A share that the user chose, with all its digits."""
    return f"{Decimal(repr(float(value))).scaleb(2).normalize():f}%"


def limit_text(metric: Metric, value: float) -> str:
    return percent_text(value) if metric.kind == "share" else exact_text(value)


def score_text(score: float, ranking: Ranking) -> str:
    """Write a score or a threshold exactly, and in the file's own terms: as 4b, or as >1000."""
    terms = ranking.terms
    if terms and terms.grades:
        return terms.grade_reaching(score, ranking.lower_is_positive) or NO_GRADE
    if terms and (beside := terms.limit_beside(score)):
        return beside[0] + exact_text(beside[1])
    return exact_text(score)


def comparison_parts(text: str, ranking: Ranking) -> tuple[str, str]:
    """The sign and the value of a rule whose threshold has this text. At least `>1000` is `> 1000`."""
    sign, strict = ("≤", "<") if ranking.lower_is_positive else ("≥", ">")
    return (strict, text[1:]) if text.startswith(strict) and not ranking.has_grades else (sign, text)


def is_in_words(threshold: float, ranking: Ranking) -> bool:
    """Whether it is a grade or a limit, whose number would mean nothing to the user."""
    return bool(ranking.terms and (ranking.terms.grades or ranking.terms.limit_beside(threshold)))


def threshold_text(threshold: float, ranking: Ranking, others: Sequence[Ranking] = ()) -> str:
    """As `short_number_text`, but a grade or a limit is written as the file has it."""
    if is_in_words(threshold, ranking):
        return score_text(threshold, ranking)
    return short_number_text(threshold, ranking, others)


def short_number_text(threshold: float, ranking: Ranking, others: Sequence[Ranking] = ()) -> str:
    """Write the fewest digits that give the same counts, in `others` too; all, if it is no candidate."""
    whole = exact_text(threshold)
    if not math.isfinite(threshold) or float(f"{threshold:.{_WHOLE_DIGITS}g}") == threshold:
        return whole
    if ranking.snap(threshold) != threshold:
        return whole
    cuts = [(one, one.cut_at(threshold)) for one in (ranking, *others)]
    for digits in range(_FEWEST_DIGITS, 17):
        for rounding in (ROUND_FLOOR, ROUND_CEILING):
            rounded = float(Context(digits, rounding).create_decimal(float(threshold)))
            is_same = math.isfinite(rounded) and all(one.cut_at(rounded) == cut for one, cut in cuts)
            if is_same and is_offered(ranking, rounded):
                return exact_text(rounded)
    return whole
