"""The equation of the model that combines other models' scores."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from evalgui.core.arrays import Floats
from evalgui.core.regression.logistic import probabilities
from evalgui.messages import N_, InputError, quoted

COMBINED = "combined"  # programs read the model's name, so it is never translated
TermScale = Literal["plain", "log", "log_odds"]
_OUT_OF_RANGE = {
    "plain": N_(
        "{name} is infinite in some rows ({count:,}), so it cannot be combined; leave those rows out."
    ),
    "log": N_(
        "{name} is zero, negative or infinite in some rows ({count:,}), so it has no logarithm; use it as it "
        "is, or leave those rows out."
    ),
    "log_odds": N_(
        "{name} is not above 0 and below 1 in some rows ({count:,}), so it has no log-odds; use it as it is, "
        "or leave those rows out."
    ),
}


class Term(NamedTuple):
    """A marker, and the scale on which it enters the equation."""

    marker: str
    scale: TermScale = "plain"

    def __str__(self) -> str:
        return {"plain": "{}", "log": "ln({})", "log_odds": "logit({})"}[self.scale].format(self.marker)

    def values(self, scores: Floats) -> Floats:
        """Raises InputError where a score has no finite value on this scale."""
        values = np.asarray(scores, float)
        with np.errstate(all="ignore"):
            if self.scale != "plain":
                values = np.log(values if self.scale == "log" else values / (1 - values))
        if count := len(values) - np.count_nonzero(np.isfinite(values)):
            option = {"plain": "--where", "log": "--log", "log_odds": "--log-odds"}[self.scale]
            raise InputError(
                "marker_out_of_range",
                _OUT_OF_RANGE[self.scale],
                option=option,
                name=quoted(self.marker),
                count=count,
            )
        return values


@dataclass(frozen=True)
class Equation:
    """The log-odds of a positive are the intercept plus each term times its coefficient."""

    terms: tuple[Term, ...]
    numbers: tuple[float, ...]  # the intercept, and then a coefficient for each term

    @property
    def intercept(self) -> float:
        return self.numbers[0]

    @property
    def coefficients(self) -> dict[Term, float]:
        return dict(zip(self.terms, self.numbers[1:], strict=True))

    def scores(self, by_marker: Mapping[str, Floats]) -> Floats:
        """Give each row's probability. Rows that are alike get exactly the same, in whichever file."""
        log_odds = np.full(len(by_marker[self.terms[0].marker]), self.intercept)
        for term, coefficient in self.coefficients.items():
            log_odds += coefficient * term.values(by_marker[term.marker])
        return probabilities(log_odds)
