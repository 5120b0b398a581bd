"""Bins of a number that hold about as many rows each, and have round edges."""

from decimal import ROUND_FLOOR, Context, Decimal
from itertools import pairwise

import numpy as np

from evalgui.core.arrays import Floats

_SLACK = 0.03  # the share of a bin that an edge may move by, to be rounder


def bin_edges(numbers: Floats, masses: Floats, bins: int) -> list[float]:
    """The lowest value of each bin but the first. Ties stay together, which can leave fewer bins."""
    is_used = np.isfinite(numbers) & (masses > 0)
    values, places = np.unique(numbers[is_used], return_inverse=True)
    if len(values) < 2:
        return []
    running = np.cumsum(np.bincount(places, masses[is_used]))
    share = running[-1] / bins
    lasts = np.unique(running.searchsorted(share * np.arange(1, bins) * (1 - 1e-12)).clip(0, len(values) - 2))
    floors = np.minimum(running.searchsorted(running[lasts] - _SLACK * share), lasts)
    edges = (
        roundest(float(values[low]), float(values[last + 1])) for low, last in zip(floors, lasts, strict=True)
    )
    return sorted(set(edges))


def roundest(above: float, at_most: float) -> float:
    if above < 0 <= at_most:
        return 0.0
    candidates = (
        float(Context(digits, ROUND_FLOOR).create_decimal(repr(at_most))) for digits in range(1, 18)
    )
    return next(candidate for candidate in candidates if candidate > above)


def edge_text(edge: float) -> str:
    return (
        f"{Decimal(repr(edge)).normalize():f}" if 1e-6 < abs(edge) < 1e15 else repr(edge).removesuffix(".0")
    )


def bin_names(edges: list[float]) -> list[str]:
    if not edges:
        return ["-∞ – ∞"]
    texts = list(map(edge_text, edges))
    return [f"<{texts[0]}", *(f"{low} – <{high}" for low, high in pairwise(texts)), f"≥{texts[-1]}"]
