"""The exact chance that the lower limit of a rate reaches a bound."""

import math
from dataclasses import dataclass
from statistics import NormalDist

from evalgui.core.uncertainty.distributions import binomial_cdf


@dataclass(frozen=True)
class RateClaim:
    """That a rate, which is really `expected`, is at least `bound`."""

    side: int  # 0 for a rate among the positives, and 1 for one among the negatives
    expected: float
    bound: float
    risk: float  # of the lower limit alone
    is_exact: bool  # Clopper–Pearson's limit, which is also a guarantee's test; or else Wilson's

    @property
    def z(self) -> float:
        return -NormalDist().inv_cdf(self.risk)

    @property
    def size_for_width(self) -> float:
        """The usual size (Buderer 1996), at which Wald's interval reaches as far as the bound."""
        return self.expected * (1 - self.expected) * (self.z / (self.expected - self.bound)) ** 2

    def most_errors(self, size: int) -> int:
        """The most errors with which the limit still reaches the bound; negative where even none do not."""
        rate = 1 - self.bound
        errors = math.floor(size * rate - self.z * math.sqrt(size * rate * self.bound))
        if self.is_exact:
            # Wilson's count is within a few steps, so this is much quicker than a search.
            while binomial_cdf(errors, size, rate) > self.risk:
                errors -= 1
            while binomial_cdf(errors + 1, size, rate) <= self.risk:
                errors += 1
        return errors

    def chance_of(self, errors: int, size: int) -> float:
        """The chance of at most this many errors."""
        return binomial_cdf(errors, size, 1 - self.expected)
