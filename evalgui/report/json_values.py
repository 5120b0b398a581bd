"""Numbers as strict JSON holds them."""

import math
from typing import Any

from evalgui.core.counts import CELLS, Counts
from evalgui.model.choices import Choices
from evalgui.model.numbers import exact_text
from evalgui.model.outcome import Point

Json = dict[str, Any]


def number(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def total(value: float) -> float | None:
    return int(value) if math.isfinite(value) and value == int(value) else number(value)


def numbers(values: dict[str, float]) -> Json:
    return {key: number(value) for key, value in values.items()}


def threshold_of(point: Point) -> float | str | None:
    if point.origin in ("unreachable", "hard"):
        return None
    return point.threshold if math.isfinite(point.threshold) else exact_text(point.threshold)


def counts_and_metrics(counts: Counts | None, choices: Choices) -> Json:
    if counts is None:
        return {"counts": None, "metrics": None}
    return {
        "counts": {cell: total(counts[cell]) for cell in CELLS},
        "metrics": {metric.key: number(metric(counts, choices.parameters)) for metric in choices.metrics},
    }
