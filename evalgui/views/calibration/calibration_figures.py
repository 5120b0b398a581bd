"""The four figures of calibration, each with its meaning."""

import math
from typing import NamedTuple

from evalgui.analysis.assessment import Assessment
from evalgui.analysis.number_text import decimal_text, percent_text
from evalgui.core.calibration.reliability import base_rate_losses
from evalgui.core.uncertainty.interval import Interval
from evalgui.messages import N_, Message, _
from evalgui.views.calibration.bins import limit_entries, limit_headers
from evalgui.views.grid import Entry, Grid
from evalgui.views.uncertainty.interval_wording import DOUBT

NAMES = {
    "brier": N_("Brier score"),
    "log_loss": N_("Log loss"),
    "slope": N_("Calibration slope"),
    "intercept": N_("Calibration intercept"),
}
_MEANINGS = {
    "brier": N_(
        "The mean squared gap between probability and outcome; lower is better."
        " Giving every row the share of positives would score {plain}."
    ),
    "log_loss": N_(
        "It punishes confident mistakes hardest; lower is better."
        " Giving every row the share of positives would score {plain}."
    ),
    "slope": N_("1 is ideal. Under 1 the probabilities are too extreme; over 1 they are too cautious."),
    "intercept": N_("0 is ideal. Under 0 the probabilities are too high on the whole; over 0, too low."),
}


class Reading(NamedTuple):
    value: float
    meaning: str
    reason: Message | None  # why it is undefined or infinite
    limits: Interval | None

    @property
    def text(self) -> str:
        if math.isinf(self.value):
            return "∞"
        return decimal_text(self.value if self.limits is None else round(self.value, 4))

    @property
    def limits_text(self) -> str:
        if not (self.limits and self.limits.exists):
            return ""
        low, high = (decimal_text(round(value, 2), 2) for value in (self.limits.low, self.limits.high))
        return _("{low} to {high}").format(low=low, high=high) + DOUBT * bool(self.limits.caveat)


def readings(assessment: Assessment) -> dict[str, Reading]:
    plain = base_rate_losses(assessment.ranking.prevalence)._asdict()
    found = {
        key: Reading(
            value,
            _(_MEANINGS[key]).format(plain=decimal_text(plain[key])),
            assessment.why_no_log_loss if math.isinf(value) else None,
            None,
        )
        for key, value in assessment.losses()._asdict().items()
    }
    fit, intervals = assessment.fit()
    for key, estimate in (("slope", fit.slope), ("intercept", fit.intercept)):
        found[key] = Reading(estimate.value, _(_MEANINGS[key]), estimate.reason, intervals[key])
    return found


def explanation(reading: Reading, confidence: float) -> str:
    lines: list[object] = [reading.meaning, reading.reason]
    if (limits := reading.limits) and limits.exists:
        low, high = map(decimal_text, (limits.low, limits.high))
        text = _("{level} interval: {low} to {high}.")
        lines += [text.format(level=percent_text(confidence), low=low, high=high), limits.caveat]
    return "\n".join(str(line) for line in lines if line)


def reading_table(assessment: Assessment) -> Grid:
    rows = [
        [
            Entry(_(NAMES[key])),
            Entry(one.text, one.value if not math.isinf(one.value) else None, str(one.reason or "")),
            *([Entry("")] * 2 if one.limits is None else limit_entries(one.limits)),
        ]
        for key, one in readings(assessment).items()
    ]
    return Grid([_("Figure"), _("Value"), *limit_headers(assessment.confidence)], rows)
