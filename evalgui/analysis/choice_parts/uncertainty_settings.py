"""The user's choices about uncertainty, and how they are typed."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from typing import Any

from evalgui.analysis.number_text import exact_text
from evalgui.analysis.parsing import parse_number, refusal
from evalgui.core.uncertainty.partial import PartialMetric, PartialRange
from evalgui.core.uncertainty.whole_draws import Plan
from evalgui.messages import N_, InputError, quoted
from evalgui.predictions.predictions import Predictions
from evalgui.tables.column_use import Use

USUAL_SAMPLES = 1000
_FEWEST_SAMPLES, _MOST_SAMPLES = 100, 100_000
_RANGE = re.compile(r"\s*(?P<metric>\w+)\s*=(?P<low>[^:]+):(?P<high>[^:]+)")


@dataclass(frozen=True)
class Settings:
    confidence: float = 0.95
    bootstrap: int | None = None  # how many samples; None resamples nothing
    seed: int = 0
    partial: PartialRange | None = None
    exact_binomial: bool = False
    is_unasked: bool = field(default=False, compare=False)  # the window has turned the bootstrap on
    is_declined: bool = field(default=False, compare=False)  # the user has turned it off

    def revised(self, **changes: Any) -> "Settings":
        """Apply the user's changes. Once they have decided about the bootstrap, the window does not."""
        if "bootstrap" in changes:
            changes |= {"is_unasked": False, "is_declined": changes["bootstrap"] is None}
        return replace(self, **changes)

    @property
    def plan(self) -> Plan | None:
        return Plan(self.bootstrap, self.seed, self.confidence) if self.bootstrap else None


def cluster_columns(predictions: Predictions) -> list[str]:
    """The columns that could say which rows belong together."""
    roles = predictions.roles
    taken = {*roles.labels, *roles.scores, roles.predicted, roles.count, roles.weight} - {roles.cluster}
    return [name for name in predictions.table.columns_for(Use.CLUSTER) if name not in taken]


def parse_confidence(text: object) -> float:
    """Read a confidence level. 0.95, 95% and 95 are the same."""
    number = parse_number(text)
    if number is not None and number >= 50:
        number = parse_number(f"{text}%")
    if number is None or not 0.5 <= number <= 0.9999:
        template = N_("{text} is not a confidence level; give one from 50% to 99.99%, such as 0.95 or 95%.")
        raise refusal(text, "bad_confidence", template)
    return number


def parse_bootstrap(text: object) -> int | None:
    """Read a number of samples. 0 gives None, which turns the bootstrap off."""
    number = parse_number(text)
    if number == 0:
        return None
    if number is None or not _FEWEST_SAMPLES <= number <= _MOST_SAMPLES or not number.is_integer():
        template = N_(
            "{text} is not a number of samples; give a whole number from {least} to {most:,}, such as 1000."
        )
        raise refusal(text, "bad_bootstrap", template, least=_FEWEST_SAMPLES, most=_MOST_SAMPLES)
    return int(number)


def parse_seed(text: object) -> int:
    number = parse_number(text)
    if number is None or not 0 <= number < 1e15 or not number.is_integer():
        template = N_("{text} is not a seed; give a whole number of up to 15 digits, such as 0 or 42.")
        raise refusal(text, "bad_seed", template)
    return int(number)


def parse_range(metric: PartialMetric, start: str, end: str) -> PartialRange:
    low, high = parse_number(start), parse_number(end)
    has_sign = "%" in start + end
    if low is not None and high is not None and high > 1 and not 0 < low < 1 and not has_sign:
        low, high = parse_number(f"{start}%"), parse_number(f"{end}%")
    if low is None or high is None or not 0 <= low < low + 1e-9 < high <= 1:
        template = N_(
            "{start} to {end} is not a range; give a lower and a higher share, such as 90% and 100%."
        )
        raise InputError("bad_partial_range", template, start=quoted(start), end=quoted(end))
    return PartialRange(metric, low, high)


def parse_partial(text: object) -> PartialRange:
    if parts := _RANGE.fullmatch(unicodedata.normalize("NFKC", str(text)).lower()):
        if parts["metric"] in ("specificity", "tnr"):
            return parse_range("specificity", parts["low"], parts["high"])
        if parts["metric"] in ("recall", "sensitivity", "tpr"):
            return parse_range("recall", parts["low"], parts["high"])
    template = N_(
        "{text} is not a range of specificity or recall;"
        " write one as in specificity=0.9:1 or recall=80%:100%."
    )
    raise refusal(text, "bad_partial_range", template)


def partial_text(span: PartialRange) -> str:
    """Write a range as `parse_partial` reads it."""
    return f"{span.metric}={exact_text(span.low)}:{exact_text(span.high)}"
