"""Values such as 9999 or −1 that stand for a missing score."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from evalgui.core.arrays import Floats, extremes
from evalgui.tables.table import name_key

_USUAL_CODE = re.compile(r"-[1-9]|-?(9+[789]|8{2,}|7{2,})(\.9+)?|-[1-9]0{2,}")
_MOST_CODES = 4
_FEWEST_SCORES = 3
_SAMPLE = 1000
# A marker may well be 99, or 999 beside 800. A code stands far from all real values.
_LEAST_LARGE_CODE, _GAP = 999, 10


def column_and_code(text: str) -> tuple[str | None, str]:
    """Split `COL=V`. A bare value, which may be `<=5`, has no column."""
    found = re.fullmatch(r"(.*?[^<>])=(.+)", text)
    return (found[1], found[2]) if found else (None, text)


def codes_for(column: str, missing: Iterable[str], *, bare: bool = True) -> list[str]:
    """The values that mean missing in this column. `bare` includes those that name no column."""
    pairs = map(column_and_code, missing)
    return [code for name, code in pairs if (bare if name is None else name_key(name) == name_key(column))]


def likely_codes(scores: Floats) -> list[float]:
    """The values at either end of the scores that look like codes. Most columns cost only one pass."""
    rest, codes = scores, list[float]()
    while len(rest):
        low, high = extremes(rest)
        ends = [end for end in (low, high) if _USUAL_CODE.fullmatch(f"{end:.7g}")]
        if not ends:
            return _standing_apart(codes, rest, low, high)
        if len(codes) >= _MOST_CODES:
            break
        codes.append(ends[0])
        rest = rest[rest != ends[0]]
    return []


def _standing_apart(codes: Sequence[float], rest: Floats, low: float, high: float) -> list[float]:
    if not codes:
        return []
    sample = np.unique(rest[:: max(len(rest) // _SAMPLE, 1)])
    sample = sample[np.isfinite(sample)]
    if len(sample) < _FEWEST_SCORES:
        return []
    if low >= 0 and high <= 1:
        return list(codes)
    # Points may run from −1 up, but a measured amount does not.
    is_amount = low >= 0 and bool((sample * 2 % 1).any())
    is_alone = sum(code < 0 for code in codes) == 1
    reach = _GAP * max(-low, high)
    return [
        code
        for code in codes
        if (abs(code) >= max(_LEAST_LARGE_CODE, reach))
        or (code <= -99 and low >= 0)
        or (code in (-1, -9) and is_amount and is_alone)
    ]
