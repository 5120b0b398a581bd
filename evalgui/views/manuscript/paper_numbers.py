"""Numbers as a journal prints them, with the places and the form of rates that the user chose."""

import math
from decimal import Decimal

from evalgui.analysis.choices import Choices
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import DOUBT, UNDEFINED, are_percentages, decimal_text, percent_text
from evalgui.analysis.quantities import QUANTITIES
from evalgui.messages import _

_SMALLEST_P = 0.001


class PaperNumbers:
    def __init__(self, choices: Choices) -> None:
        self._places, rates = choices.report.table_places, choices.report.table_rates
        self._are_percentages = are_percentages() if rates is None else rates == "percent"
        self._risk = round(1 - choices.uncertainty.confidence, 12)
        self.level = percent_text(choices.uncertainty.confidence)

    def unit(self, key: str) -> str:
        return "%" if self._are_percentages and QUANTITIES[key].kind == "share" else ""

    def number(self, key: str, value: float) -> str:
        """Write a value without its unit. A ratio has one place fewer than an area."""
        if math.isinf(value):
            return "∞"
        text = decimal_text(value, self._places - (QUANTITIES[key].kind == "ratio"))
        if self.unit(key) and text != UNDEFINED:
            text = f"{Decimal(text).scaleb(2):f}"
        return text.replace("-", "−")

    def limits(self, estimate: Estimate, unit: str = "") -> str:
        low, high = (self.number(estimate.key, limit) + unit for limit in estimate.limits or ())
        text = _("{low} to {high}") if low.startswith("−") else _("{low}–{high}")
        return text.format(low=low, high=high) + DOUBT * bool(estimate.doubt)

    def in_cell(self, estimate: Estimate) -> str:
        value = self.number(estimate.key, estimate.value)
        return f"{value} ({self.limits(estimate)})" if estimate.limits else value

    def in_sentence(self, estimate: Estimate) -> str:
        if math.isnan(estimate.value):
            return _("undefined")
        unit = self.unit(estimate.key)
        value = self.number(estimate.key, estimate.value) + unit
        if not estimate.limits:
            return value
        text = _("{value} ({level} CI {limits})")
        return text.format(value=value, level=self.level, limits=self.limits(estimate, unit))

    def p(self, p: float) -> str:
        """It has three places, or more where those would hide on which side of the limit it lies."""
        if math.isnan(p):
            return UNDEFINED
        if p < _SMALLEST_P:
            return f"<{_SMALLEST_P}"
        places = next((n for n in range(3, 10) if (round(p, n) < self._risk) == (p < self._risk)), 10)
        return f"{p:.{places}f}"

    def p_clause(self, p: float, is_doubtful: bool) -> str:
        return ("P" if p < _SMALLEST_P else "P=") + self.p(p) + DOUBT * is_doubtful
