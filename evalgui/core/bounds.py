"""Bounds on a metric between two thresholds, found without visiting the thresholds in between."""

import numpy as np

from evalgui.core.arrays import Floats
from evalgui.core.metrics import Metric, Parameters
from evalgui.core.ranking import Cut, Ranking


def corner_values(ranking: Ranking, metric: Metric, parameters: Parameters, low: Cut, high: Cut) -> Floats:
    """The metric, with shape (4, n), where each class is cut at either `low` or `high`."""
    corners = Cut(
        np.stack([low.positives, low.positives, high.positives, high.positives]),
        np.stack([low.negatives, high.negatives, low.negatives, high.negatives]),
    )
    return metric(ranking.counts_at(corners), parameters)


def bounds(ranking: Ranking, metric: Metric, parameters: Parameters, edges: Cut) -> tuple[Floats, Floats]:
    """Limits on the metric between each two neighbours of the ascending `edges`.

    They are infinite wherever the metric may be undefined.
    """
    if metric.setting == "costs" and ranking.costs:
        # A column of costs may change sign from row to row, so the corners do not bound it.
        positives = ranking.scale[0] * np.array(ranking.costs[0].extremes(edges.positives))
        negatives = ranking.scale[1] * np.array(ranking.costs[1].extremes(edges.negatives))
        least, greatest = positives + negatives
        return least, greatest
    if metric.setting == "amount" and ranking.has_negative_amounts:
        # Sums with refunds in them rise and fall between the corners.
        unbounded = np.full(len(edges.positives) - 1, np.inf)
        return -unbounded, unbounded
    low, high = Cut(*(cuts[:-1] for cuts in edges)), Cut(*(cuts[1:] for cuts in edges))
    corners = corner_values(ranking, metric, parameters, low, high)
    unknown = np.isnan(corners).any(axis=0)
    return np.where(unknown, -np.inf, corners.min(axis=0)), np.where(unknown, np.inf, corners.max(axis=0))
