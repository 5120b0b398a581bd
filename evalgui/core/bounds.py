"""What a metric can be between two thresholds, without visiting those in between."""

import numpy as np

from evalgui.core.arrays import Floats
from evalgui.core.metrics import Metric, Parameters
from evalgui.core.ranking import Cut, Ranking


def corner_values(ranking: Ranking, metric: Metric, parameters: Parameters, low: Cut, high: Cut) -> Floats:
    """(4, n) values at the corners of the boxes that hold every cut from `low` to `high`."""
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
        positives, negatives = (
            scale * np.array(costs.extremes(cuts))
            for scale, costs, cuts in zip(ranking.scale, ranking.costs, edges, strict=True)
        )
        least, greatest = positives + negatives
        return least, greatest
    low, high = Cut(*(cuts[:-1] for cuts in edges)), Cut(*(cuts[1:] for cuts in edges))
    corners = corner_values(ranking, metric, parameters, low, high)
    unknown = np.isnan(corners).any(axis=0)
    return np.where(unknown, -np.inf, corners.min(axis=0)), np.where(unknown, np.inf, corners.max(axis=0))
