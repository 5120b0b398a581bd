"""The user's choice of which markers to combine, and how."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from evalgui.analysis.number_text import exact_text
from evalgui.analysis.parsing import parse_number, refusal
from evalgui.messages import N_, _
from evalgui.predictions.equation import Term


@dataclass(frozen=True)
class Combining:
    is_on: bool = False
    markers: tuple[str, ...] = ()  # none means all models, until the data is read
    logged: tuple[str, ...] = ()
    as_log_odds: tuple[str, ...] = ()
    kept: tuple[float, ...] = ()  # an intercept and the markers' coefficients, to use in place of a fit

    @classmethod
    def of(cls, terms: Sequence[Term]) -> "Combining":
        logged = tuple(term.marker for term in terms if term.scale == "log")
        as_log_odds = tuple(term.marker for term in terms if term.scale == "log_odds")
        return cls(bool(terms), tuple(term.marker for term in terms), logged, as_log_odds)

    @property
    def terms(self) -> tuple[Term, ...]:
        return tuple(
            Term(name, "log" if name in self.logged else "log_odds" if name in self.as_log_odds else "plain")
            for name in self.markers
        )

    @property
    def title(self) -> str:
        """What people read for the model. One marker alone is only put on the scale of probabilities."""
        return (
            _("{name}, recalibrated").format(name=self.markers[0])
            if len(self.markers) == 1
            else _("combined")
        )

    @property
    def refitted(self) -> "Combining":
        return replace(self, kept=())


def parse_equation(text: object) -> tuple[float, ...]:
    numbers = [parse_number(part) for part in str(text).split(",")]
    found = tuple(number for number in numbers if number is not None and math.isfinite(number))
    if len(found) < max(len(numbers), 2):
        template = N_(
            "{text} is not an equation; give the intercept and each coefficient, such as -2,0.5,1.3."
        )
        raise refusal(text, "bad_equation", template, "--equation")
    return found


def equation_text(numbers: tuple[float, ...]) -> str | None:
    return ",".join(map(exact_text, numbers)) or None
