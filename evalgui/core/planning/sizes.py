"""The smallest study that succeeds with a given chance."""

import bisect
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evalgui.core.planning.auc_power import AucTest, LogitTest
from evalgui.core.planning.rate_power import RateClaim
from evalgui.core.uncertainty.distributions import binomial_cdf

LARGEST = 1_000_000  # of the class that a size is counted in
_FEWEST = 2  # of each class, without which there is no interval


def rounded_up(value: float) -> int:
    """Round up, but not for the last digits of a float: 139 × 0.9 / 0.1 is 1,251."""
    return math.ceil(value * (1 - 1e-12))


class Size(NamedTuple):
    positives: int
    negatives: int

    @property
    def total(self) -> int:
        return self.positives + self.negatives

    def before_dropout(self, dropout: float) -> "Size":
        return Size(*(rounded_up(count / (1 - dropout)) for count in self))


@dataclass(frozen=True)
class Study:
    """A test of AUCs, or claims about rates that must all succeed. Its size is a count of one class."""

    ratio: float  # negatives for each positive
    test: AucTest | LogitTest | None = None
    claims: Sequence[RateClaim] = ()

    @property
    def side(self) -> int:
        """The class that is counted: the scarcer of those that the question is about."""
        return self.claims[0].side if len(self.claims) == 1 else int(self.ratio < 1)

    def size(self, count: int) -> Size:
        if self.side:
            return Size(rounded_up(count / self.ratio), count)
        return Size(count, rounded_up(count * self.ratio))

    def chance(self, count: int) -> float:
        return self.test.power(*self.size(count)) if self.test else self._least_chance(count, count)

    def _least_chance(self, first: int, last: int, spare: int = 0) -> float:
        """No count from `first` to `last` has a lower chance, even if it allows `spare` errors fewer."""
        small, large = self.size(first), self.size(last)
        return math.prod(
            claim.chance_of(claim.most_errors(small[claim.side]) - spare, large[claim.side])
            for claim in self.claims
        )

    def count_for_width(self) -> int | None:
        def is_enough(count: int) -> bool:
            return all(self.size(count)[one.side] >= rounded_up(one.size_for_width) for one in self.claims)

        count = bisect.bisect_left(range(LARGEST + 1), True, _FEWEST, key=is_enough)
        return count if count <= LARGEST else None

    def count_for(self, wanted: float) -> int | None:
        """The count from which on the chance is always at least `wanted`, or None if it is too large.

        An exact chance is a saw-tooth: it falls with each further row, until one more error is allowed.
        """
        if self.chance(LARGEST) < wanted:
            return None
        if self.test:
            return bisect.bisect_left(range(LARGEST), wanted, _FEWEST, key=self.chance)
        safe = _FEWEST
        while self._least_chance(safe, safe, spare=1) < wanted:  # a tooth is one error deep
            safe = math.ceil(safe * 1.05)
        safe = bisect.bisect_left(
            range(safe), wanted, int(safe / 1.05), key=lambda count: self._least_chance(count, count, spare=1)
        )
        safe, stride = max(safe, _FEWEST), 1
        while stride and safe > _FEWEST:
            first = max(safe - stride, _FEWEST)
            if self._least_chance(first, safe - 1) >= wanted:
                safe, stride = first, 2 * stride
            else:
                stride //= 2
        return safe


def draws_for(count: int, share: float, chance: float) -> int:
    """How many must be drawn to get, with this chance, `count` of a kind that has this share."""
    most = math.ceil((2 * count + 50) / share)
    return bisect.bisect_left(range(most), chance, key=lambda n: 1 - binomial_cdf(count - 1, n, share))
