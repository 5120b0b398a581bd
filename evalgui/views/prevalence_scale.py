"""The prevalence slider's scale: log-odds, from one in 10,000 to 99%, at round values."""

import math

_LOWEST, _HIGHEST = math.log(1e-4 / (1 - 1e-4)), math.log(99)


def prevalence_at(place: float) -> float:
    return float(f"{1 / (1 + math.exp(-(_LOWEST + place * (_HIGHEST - _LOWEST)))):.3g}")


def place_of(prevalence: float) -> float:
    share = min(max(prevalence, 1e-4), 0.99)
    return (math.log(share / (1 - share)) - _LOWEST) / (_HIGHEST - _LOWEST)
