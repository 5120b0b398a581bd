"""How numbers are written. Rounding never turns a small value into 0, or nearly all into all."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from evalgui.core.coarse import is_offered
from evalgui.core.metrics import Metric
from evalgui.core.ranking import Ranking

UNDEFINED = "—"
_WHOLE_DIGITS = 10  # a threshold this short is shown whole
_FEWEST_DIGITS = 6


def decimal_text(value: float, places: int = 4) -> str:
    if math.isnan(value):
        return UNDEFINED
    if 0 < abs(value) < 10 ** -(places + 3):
        return f"{value:.1e}"
    while places < 12 and round(value, places) in (0, 1) and abs(value - round(value)) > 1e-12:
        places += 1
    return f"{value + 0.0:,.{places}f}"


def area_text(value: float) -> str:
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
    if math.isnan(value):
        return UNDEFINED
    places = 1
    while places < 8 and round(100 * value, places) in (0, 100) and abs(value - round(value)) > 1e-12:
        places += 1
    return f"{100 * value:.{places}f}%"


def metric_text(metric: Metric, value: float) -> str:
    if metric.kind == "amount":
        return amount_text(value) if metric.setting == "costs" else count_text(value)
    return decimal_text(value, 2 if metric.kind == "ratio" and value >= 100 else 4)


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
    """As few digits as give the same counts when typed back. A number that is no candidate stays whole."""
    whole = exact_text(threshold)
    if not math.isfinite(threshold) or float(f"{threshold:.{_WHOLE_DIGITS}g}") == threshold:
        return whole
    if ranking.snap(threshold) != threshold:
        return whole
    cut = ranking.cut(ranking.turn(threshold))
    for digits in range(_FEWEST_DIGITS, 17):
        for rounding in (ROUND_FLOOR, ROUND_CEILING):
            rounded = float(Context(digits, rounding).create_decimal(float(threshold)))
            if (
                math.isfinite(rounded)
                and ranking.cut(ranking.turn(rounded)) == cut
                and is_offered(ranking, rounded)
            ):
                return exact_text(rounded)
    return whole
