"""Numbers as a journal prints them, with the places and the form of rates that the user chose."""

import math

from evalgui.analysis.choices import Choices
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import (
    UNDEFINED,
    are_percentages,
    decimal_text,
    doubt_mark,
    percent_text,
)
from evalgui.analysis.quantities import QUANTITIES
from evalgui.messages import _, field
from evalgui.views.difference_table import p_digits

_SMALLEST_P = 0.001


class PaperNumbers:
    def __init__(self, choices: Choices) -> None:
        self._places, rates = choices.report.table_places, choices.report.table_rates
        usual = are_percentages() or field() == "medicine"
        self.are_percentages = usual if rates is None else rates == "percent"
        self._confidence = choices.uncertainty.confidence
        self.level = percent_text(self._confidence)

    def unit(self, key: str) -> str:
        return "%" if self.are_percentages and QUANTITIES[key].kind == "share" else ""

    def texts(self, estimate: Estimate) -> list[str]:
        """Write the value and any limits without their unit, and all with the same places.

        A ratio has one place fewer than an area. Places are added where rounding would make 0 or 1.
        """
        values = [estimate.value, *(estimate.limits or ())]
        least = self._places - (QUANTITIES[estimate.key].kind == "ratio")
        needed = (decimal_text(one, least).partition(".")[2] for one in values if math.isfinite(one))
        places = max([least, *(len(digits) for digits in needed if digits.isdecimal())])
        scale = 100 if self.unit(estimate.key) else 1
        places -= 2 * (scale == 100)
        texts = (UNDEFINED if math.isnan(one) else f"{scale * one:z.{places}f}" for one in values)
        return [text.replace("inf", "∞").replace("-", "−") for text in texts]

    def limits(self, estimate: Estimate, unit: str = "") -> str:
        _value, low, high = self.texts(estimate)
        text = _("{low} to {high}") if low.startswith("−") else _("{low}–{high}")
        return text.format(low=low + unit, high=high + unit) + doubt_mark(estimate.doubt)

    def in_cell(self, estimate: Estimate) -> str:
        value = self.texts(estimate)[0]
        return f"{value} ({self.limits(estimate)})" if estimate.limits else value

    def in_sentence(self, estimate: Estimate, test: str = "") -> str:
        if math.isnan(estimate.value):
            return _("undefined")
        unit = self.unit(estimate.key)
        value = self.texts(estimate)[0] + unit
        if not estimate.limits:
            return value
        text = _("{value} ({level} CI {limits}; {p})") if test else _("{value} ({level} CI {limits})")
        return text.format(value=value, level=self.level, limits=self.limits(estimate, unit), p=test)

    def p(self, p: float) -> str:
        if math.isnan(p):
            return UNDEFINED
        if p < _SMALLEST_P:
            return f"<{_SMALLEST_P}"
        return p_digits(p, self._confidence, 3)

    def p_clause(self, p: float, is_doubtful: bool) -> str:
        return ("P" if p < _SMALLEST_P else "P=") + self.p(p) + doubt_mark(is_doubtful)
