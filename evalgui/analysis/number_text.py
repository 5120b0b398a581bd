"""How numbers are written. Rounding never turns a small value into 0, or nearly all into all."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from evalgui.analysis.quantities import QUANTITIES
from evalgui.core.coarse import is_offered
from evalgui.core.metrics import Metric
from evalgui.core.ranking import Ranking

UNDEFINED = "—"
PENDING = "…"
DOUBT = "*"  # marks an interval that may be too narrow
_PLACES, _MOST_PLACES = 4, 12
_WHOLE_DIGITS = 10  # a threshold this short is shown whole
_FEWEST_DIGITS = 6
_as_percentages = False


def set_percentages(as_percentages: bool) -> None:
    """Choose how rates are written from now on: as 95.15% or as 0.9515."""
    global _as_percentages
    _as_percentages = as_percentages


def _is_tiny(value: float, places: int = _PLACES) -> bool:
    return 0 < abs(value) < 10 ** -(places + 3)


def _looks_whole(value: float, places: int) -> bool:
    """Whether rounding would make it 0 or 1, although it is neither."""
    return round(value, places) in (0, 1) and abs(value - round(value)) > 1e-12


def decimal_text(value: float, places: int = _PLACES) -> str:
    if math.isnan(value):
        return UNDEFINED
    if _is_tiny(value, places):
        return f"{value:.1e}"
    while places < _MOST_PLACES and _looks_whole(value, places):
        places += 1
    return f"{value + 0.0:,.{places}f}"


def area_text(value: float) -> str:
    """Write an area with exactly four places, as its readout promises. Tables use `value_text`."""
    return UNDEFINED if math.isnan(value) else f"{value:.4f}"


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


def share_text(value: float) -> str:
    """A share within a sentence. Tables use `value_text`."""
    if math.isnan(value):
        return UNDEFINED
    places = 1
    while places < 8 and round(100 * value, places) in (0, 100) and abs(value - round(value)) > 1e-12:
        places += 1
    return f"{100 * value:.{places}f}%"


def number_texts(key: str, value: float, *limits: float) -> tuple[str, ...]:
    """Write a quantity's value and then any limits of its interval, all with the same number of places."""
    kind, numbers = QUANTITIES[key].kind, (value, *limits)
    # Most shares have nothing that rounding could hide, and a drag writes many at each step.
    if kind == "share" and limits and 0.001 < limits[0] < value < limits[1] - 0.001 < 0.998:
        return tuple(f"{one:.{_PLACES}f}" for one in numbers)
    if math.isinf(value):
        text = "∞" if value > 0 else "-∞"
    elif kind == "count":
        text = count_text(value)
    elif kind == "money":
        text = amount_text(value)
    else:
        text = decimal_text(value, 2 if kind == "ratio" and value >= 100 else _PLACES)
    if not limits:
        return (text,)
    places = _PLACES if "e" in text else len(text.partition(".")[2])
    while True:
        texts = [f"{one:.1e}" if _is_tiny(one) else f"{one + 0.0:,.{places}f}" for one in numbers]
        hides_width = len(set(texts[1:])) < len(set(limits))
        hides_rest = any(_looks_whole(one, places) for one in numbers if not _is_tiny(one))
        if places >= _MOST_PLACES or not (hides_width or hides_rest):
            return tuple(texts)
        places += 1


def value_text(key: str, value: float) -> str:
    return number_texts(key, value)[0]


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


def threshold_text(threshold: float, ranking: Ranking) -> str:
    """Write the fewest digits that give the same counts when typed back; all, if it is no candidate."""
    whole = exact_text(threshold)
    if not math.isfinite(threshold) or float(f"{threshold:.{_WHOLE_DIGITS}g}") == threshold:
        return whole
    if ranking.snap(threshold) != threshold:
        return whole
    cut = ranking.cut_at(threshold)
    for digits in range(_FEWEST_DIGITS, 17):
        for rounding in (ROUND_FLOOR, ROUND_CEILING):
            rounded = float(Context(digits, rounding).create_decimal(float(threshold)))
            if math.isfinite(rounded) and ranking.cut_at(rounded) == cut and is_offered(ranking, rounded):
                return exact_text(rounded)
    return whole
