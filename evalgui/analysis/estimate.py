"""A reported number with its interval, its doubt and any reason that it is undefined, and their texts."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from evalgui.analysis.number_text import (
    DOUBT,
    PENDING,
    UNDEFINED,
    area_text,
    exact_text,
    number_texts,
    profit_text,
)
from evalgui.analysis.profit import PROFIT_KEYS
from evalgui.analysis.quantities import name_of
from evalgui.analysis.target import Target
from evalgui.core.counts import Counts
from evalgui.core.metrics import WITHOUT_INTERVAL, Metric, Parameters
from evalgui.core.uncertainty.interval import NEEDS_BOOTSTRAP, NO_METHOD, NOT_YET, OF_THIS_FILE, Interval
from evalgui.messages import Message, _

_TOO_FEW_TO_SPLIT = Message("too_few_to_split", "It needs two or more independent cases of each class.")


class Estimate(NamedTuple):
    key: str  # in `QUANTITIES`
    value: float  # NaN where it is undefined
    reason: Message | None = None  # why it is undefined or infinite
    interval: Interval | None = None  # None where no interval is asked for
    own_name: str = ""  # where the quantity's name needs a detail, such as the range of a partial AUC

    def with_interval_from(self, intervals: Mapping[str, Interval], is_complete: bool = True) -> "Estimate":
        """Add this quantity's interval. If `intervals` lacks it and is not complete, it is still to come."""
        missing = OF_THIS_FILE if self.key in WITHOUT_INTERVAL else NO_METHOD if is_complete else NOT_YET
        interval = intervals.get(self.key, missing)
        return Estimate(self.key, self.value, self.reason, interval, self.own_name)

    @property
    def is_profit(self) -> bool:
        return self.key in PROFIT_KEYS and self.value < 0

    @property
    def as_read(self) -> "Estimate":
        """For a figure that has its name beside it: a negative cost becomes a profit."""
        return self.as_profit if self.is_profit else self

    @property
    def as_profit(self) -> "Estimate":
        """A cost with its sign turned, for a column of profits, in which a loss is negative."""
        found = self.interval and self.interval._replace(low=-self.interval.high, high=-self.interval.low)
        limits = found if self.limits else self.interval
        return Estimate(PROFIT_KEYS[self.key], 0 - self.value, self.reason, limits)

    @property
    def name(self) -> str:
        return self.own_name or name_of(self.key)

    @property
    def limits(self) -> tuple[float, float] | None:
        if self.interval is None or not self.interval.exists or math.isnan(self.value):
            return None
        return float(self.interval.low), float(self.interval.high)

    @property
    def doubt(self) -> Message | None:
        """Why the interval may be too narrow."""
        return self.interval.caveat if self.interval and self.interval.caveat and self.limits else None

    @property
    def note(self) -> str:
        """Why the value is undefined, or why its interval is missing or in doubt."""
        if self.reason or self.interval is None:
            return str(self.reason or "")
        return str(self.interval.reason or self.doubt or "")

    @property
    def text(self) -> str:
        """The value, with as many places as its limits have."""
        if self.is_profit:
            return profit_text(self.as_read.text)
        return number_texts(self.key, self.value, *(self.limits or ()))[0]

    @property
    def limit_texts(self) -> tuple[str, str]:
        """The two limits as text: blank where nobody asked for them, and a dash where there can be none."""
        if limits := self.limits:
            _value, low, high = number_texts(self.key, self.value, *limits)
            return low, high
        if math.isnan(self.value) and self.interval:
            return UNDEFINED, UNDEFINED
        if self.interval in (None, NEEDS_BOOTSTRAP, OF_THIS_FILE):
            return "", ""
        return (PENDING, PENDING) if self.interval is NOT_YET else (UNDEFINED, UNDEFINED)

    @property
    def interval_text(self) -> str:
        """The interval as shown beside the value, marked if it is in doubt. An undefined value has none."""
        return self.texts[1]

    @property
    def texts(self) -> tuple[str, str]:
        """`text` and `interval_text`, which are quicker to write together."""
        if self.is_profit:
            return self.text, self.as_read.interval_text
        if (limits := self.limits) is None:
            return self.text, "" if math.isnan(self.value) else self.limit_texts[0]
        value, low, high = number_texts(self.key, self.value, *limits)
        return value, self._joined(low, high)

    @property
    def area_interval_text(self) -> str:
        """The interval that stands beside `area_text`, and so has exactly four places too."""
        return self._joined(*map(area_text, self.limits)) if self.limits else self.interval_text

    @property
    def text_with_interval(self) -> str:
        """The value, followed by its interval in brackets if it has one."""
        value, interval = self.texts
        return f"{value} ({interval})" if self.limits else value

    def _joined(self, low: str, high: str) -> str:
        mark = DOUBT if self.doubt else ""
        if low.startswith("-"):
            return _("{low} to {high}").format(low=low, high=high) + mark
        return f"{low.removesuffix('%')}–{high}{mark}"


def metric_name(metric: Metric, parameters: Parameters) -> str:
    name = name_of(metric.key)
    return f"{name} (β = {exact_text(parameters.beta)})" if "{beta}" in metric.formula else name


def metric_estimate(metric: Metric, counts: Counts, parameters: Parameters) -> Estimate:
    value = float(metric(counts, parameters))
    reason = metric.why_undefined(counts) if math.isnan(value) else None
    own_name = metric_name(metric, parameters) if "{beta}" in metric.formula else ""
    return Estimate(metric.key, value, reason, None, own_name)


def area_estimate(target: Target, key: str) -> Estimate:
    return Estimate(key, getattr(target.areas, key), target.why_undefined(key))


def validated_estimates(target: Target) -> list[Estimate]:
    """The cross-validated AUC, if the target was fitted on its rows. Show it wherever their AUC is shown."""
    if (validation := target.subject.validation) is None:
        return []
    reason = _TOO_FEW_TO_SPLIT if math.isnan(validation.roc_auc) else None
    return [Estimate("cross_validated_roc_auc", validation.roc_auc, reason)]


def validated_text(target: Target) -> str:
    """The same, as words to follow the AUC. It is empty for any other target."""
    values = (area_text(one.value) for one in validated_estimates(target))
    return "".join(_(", cross-validated {auc}").format(auc=value) for value in values)
