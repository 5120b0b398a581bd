"""The number that stands for a threshold in code.

A threshold is usually one of the scores. The same score in another program may be a little lower: 0.7 in a
CSV file was 0.69999999 in the float32 column that it came from. So the number lies in the gap under that
score, and so near to it that the rule on new data is still the one that was chosen.
"""

import math
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context

import numpy as np

from evalgui.core.arrays import Floats

_SHORT, _SAFE_DIGITS = 6, 15  # every program reads and keeps 15 digits
_FLOAT32_LIMIT = 1e38
_LOGIT_BLUR = 1e-5  # how far float32 can move the difference of two logits
_SOFTMAX_ROUNDING = 1e-12  # two programs agree on a softmax to within a quarter of this share


@dataclass(frozen=True)
class Gap:
    """What lies between two scores. All numbers are levels, so that higher is flagged."""

    passed: float  # the highest score that is not flagged
    flagged: float  # the lowest that is
    sure: float | None = None  # a score may have been found by taking a stored number from this
    is_of_softmax: bool = False  # the code works the scores out from logits

    @classmethod
    def around(cls, level: float, parts: Iterable[Floats], sure: float | None = None) -> "Gap":
        passed, flagged = -math.inf, math.inf
        for levels in parts:
            passed = float(levels.max(initial=passed, where=levels < level))
            flagged = float(levels.min(initial=flagged, where=levels >= level))
        return cls(passed, flagged, sure)

    @property
    def is_too_narrow_for_excel(self) -> bool:
        return math.isclose(self.passed, self.flagged, rel_tol=1e-13)

    @property
    def is_too_narrow_for_softmax(self) -> bool:
        return self.is_of_softmax and math.isclose(self.passed, self.flagged, rel_tol=_SOFTMAX_ROUNDING)

    def number_for(self, level: float) -> float:
        """A number in the gap that is `level` itself, or else very near it."""
        low, high = max(self._blur(self.passed)), min(self._blur(self.flagged))
        if _has_digits(level, _SAFE_DIGITS) and low < level < high:
            return level
        if not self.is_of_softmax and (_has_digits(level, _SHORT) or level.is_integer()):
            # A typed number stays if it can. So does a score that no type of number changes, such as 7.
            is_exact = _as_float32(level) == level == self.flagged and _as_float32(self.passed) < level
            if is_exact or _as_float32(self.passed) < level < high:
                return level
        if low > high:  # float32 cannot tell these scores apart, so they did not come from it
            quarter = (self.flagged - self.passed) / 4
            low, high = self.passed + quarter, self.flagged - quarter
        number = _short_between(low, min(max(level, low), high), high)
        return number if self.passed < number <= self.flagged else level

    def _blur(self, score: float) -> list[float]:
        """The ends of the range in which the score may lie once it has been a float32."""
        if self.is_of_softmax and math.isfinite(score):
            blur = abs(score) * ((1 - abs(score)) * _LOGIT_BLUR + _SOFTMAX_ROUNDING / 4)
            return [score - blur, score + blur]
        ends = _float32_range(score)
        return ends + [self.sure - end for end in _float32_range(self.sure - score)] if self.sure else ends


def _has_digits(number: float, digits: int) -> bool:
    return float(f"{number:.{digits}g}") == number


def _as_float32(number: float) -> float:
    return float(np.float32(number)) if abs(number) < _FLOAT32_LIMIT else number


def _float32_range(number: float) -> list[float]:
    if not abs(number) < _FLOAT32_LIMIT:
        return [number]
    single = np.float32(number)
    return [(float(single) + float(np.nextafter(single, np.float32(end)))) / 2 for end in (-np.inf, np.inf)]


def _short_between(low: float, aim: float, high: float) -> float:
    """The number of fewest digits that is next to `aim` and lies between the other two."""
    for digits in range(_SHORT, sys.float_info.dig + 2):
        context = Context(digits, ROUND_FLOOR)
        under = context.create_decimal(aim)
        for number in (float(under), float(context.next_plus(under)), float(context.next_minus(under))):
            if low < number < high:
                return number
    return aim
