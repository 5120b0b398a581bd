"""The result of testing one difference, and Holm's adjustment for testing several."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from evalgui.core.uncertainty.distributions import (
    two_sided,
    two_sided_quantile,
)
from evalgui.messages import Message

TOO_LITTLE = Message("too_little", "A test needs two or more independent cases of each class.")
ALIKE = Message(
    "alike", "The two give exactly the same results on these rows, so there is no variation to measure."
)
NO_SPREAD = Message(
    "no_spread", "The difference does not vary from row to row here, so its uncertainty cannot be measured."
)
FEW_ERRORS = Message(
    "few_errors_to_compare",
    "So few rows are ranked wrongly that the lead may be luck: a few unlucky cases could undo it.",
)
_NEGLIGIBLE = 1e-15

Key = TypeVar("Key")


@dataclass(frozen=True)
class Difference:
    """The first model's value minus the second's, and its test. `reason` says why any field is NaN."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    z: float = math.nan  # or t, where there is `freedom`
    p: float = math.nan  # two-sided
    p_holm: float = math.nan
    reason: Message | None = None
    freedom: float | None = None
    doubt: Message | None = None  # why a small p-value may mislead

    def is_significant(self, confidence: float) -> bool:
        """Go by the adjusted p-value. Without one it is False."""
        return self.p_holm < 1 - confidence


def wald(value: float, error: float, confidence: float, freedom: float | None) -> Difference:
    """The test and interval of a difference between two shares, from its standard `error`."""
    if error < _NEGLIGIBLE:
        if abs(value) < _NEGLIGIBLE:
            return Difference(0.0, z=0.0, p=1.0, reason=ALIKE, freedom=freedom)
        return Difference(value, reason=NO_SPREAD)
    reach = error * two_sided_quantile(confidence, freedom)
    z = value / error
    limits = max(value - reach, -1.0), min(value + reach, 1.0)
    return Difference(value, *limits, z, two_sided(z, freedom), freedom=freedom)


def with_holm(family: Sequence[Difference]) -> list[Difference]:
    """Fill in `p_holm` by Holm's adjustment. Tests that have no p-value are not counted."""
    tested = sorted((test.p, index) for index, test in enumerate(family) if not math.isnan(test.p))
    adjusted, highest = list(family), 0.0
    for rank, (p, index) in enumerate(tested):
        highest = max(highest, min((len(tested) - rank) * p, 1.0))
        adjusted[index] = replace(family[index], p_holm=highest)
    return adjusted


def with_holm_by_key(family: Mapping[Key, Difference]) -> dict[Key, Difference]:
    return dict(zip(family, with_holm([*family.values()]), strict=True))


def with_doubts(
    family: Sequence[Difference], cautious: Sequence[Difference], confidence: float
) -> list[Difference]:
    """Adjust by Holm, and doubt each finding that does not stand in its `cautious` form as well."""
    return [
        replace(test, doubt=FEW_ERRORS) if test.p_holm < 1 - confidence <= other.p_holm else test
        for test, other in zip(with_holm(family), with_holm(cautious), strict=True)
    ]
