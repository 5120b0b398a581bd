"""The file's own words for a column's scores: its grades, or its limits such as `<0.6`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Terms:
    """A column has either grades or limits. Plain numbers have no terms."""

    numbers: Mapping[str, float]  # of every grade or limit, in each of its spellings
    grades: Mapping[float, str] = field(default_factory=dict)  # one name for each, from low to high
    limits: tuple[float, ...] = ()
    # A cell such as `<0.6` may be any score up to `below`, and one such as `>1000` any from `above` on.
    below: float = -math.inf
    above: float = math.inf

    @property
    def has_ranges(self) -> bool:
        return self.below > -math.inf or self.above < math.inf

    def grade_reaching(self, threshold: float, lower_is_positive: bool) -> str | None:
        """The loosest grade that the threshold flags, if it flags any."""
        if lower_is_positive:
            return next((self.grades[n] for n in reversed(list(self.grades)) if n <= threshold), None)
        return next((name for number, name in self.grades.items() if number >= threshold), None)

    def limit_beside(self, score: float) -> tuple[str, float] | None:
        """The sign and the limit, where the score lies just beyond one."""
        pairs = ((sign, limit) for limit in self.limits for sign in "<>")
        return next((pair for pair in pairs if just_beyond(*pair) == score), None)


def just_beyond(sign: str, limit: float) -> float:
    """The score of a cell such as `<0.6`: no other number lies between it and the limit."""
    return math.nextafter(limit, -math.inf if sign == "<" else math.inf)
