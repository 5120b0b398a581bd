"""Where two models flag different rows, and McNemar's test of which is right more often."""

import math
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from evalgui.core.arrays import Booleans, Integers, marked_weight
from evalgui.core.comparison.differences import Difference, wald
from evalgui.core.uncertainty.distributions import binomial_cdf, normal_quantile
from evalgui.core.uncertainty.sample import Design, effective_size
from evalgui.messages import Message

Among = Literal["all", "positives", "negatives"]
AMONG: tuple[Among, ...] = ("all", "positives", "negatives")

NO_SUCH_ROWS = Message("no_such_rows", "There are no rows of this class.")


class Discord(NamedTuple):
    """The weight of the rows on which only one of two models is right."""

    first_only: float = math.nan
    second_only: float = math.nan
    test: Difference = Difference()  # compares the shares of the rows that the two models get right


def is_exact(design: Design) -> bool:
    """Whether the disagreements are independent and count alike, as the binomial test needs."""
    return design.clusters is None and not design.is_weighted


def discords(
    actual: Booleans,
    first: Booleans,
    second: Booleans,
    design: Design,
    totals: tuple[float, float],
    confidence: float,
) -> dict[Among, Discord]:
    """Compare two models' flags. `totals` are the weights of the positives and of the negatives."""
    differs, is_right = first != second, first == actual
    chosen = {"all": differs, "positives": differs & actual, "negatives": differs & ~actual}
    return {
        among: _discord(chosen[among], is_right, design, total, confidence)
        for among, total in zip(AMONG, (sum(totals), *totals), strict=True)
    }


def _discord(
    differs: Booleans, first_is_right: Booleans, design: Design, total: float, confidence: float
) -> Discord:
    if not total:
        return Discord(0.0, 0.0, Difference(reason=NO_SUCH_ROWS))
    won = marked_weight(design.weights, differs & first_is_right)
    lost = marked_weight(design.weights, differs & ~first_is_right)
    if is_exact(design):
        return Discord(won, lost, _exact(won, lost, total, confidence))
    return Discord(
        won, lost, _robust(won - lost, total, differs.nonzero()[0], first_is_right, design, confidence)
    )


def _exact(won: float, lost: float, total: float, confidence: float) -> Difference:
    """The binomial test, with Bonett and Price's interval, which adds one row to each side."""
    z = (won - lost) / math.sqrt(won + lost or 1)
    p = 1.0 if abs(won - lost) <= 1 else 2 * binomial_cdf(min(won, lost), won + lost, 0.5)
    centre, size = (won - lost) / (total + 2), total + 2
    reach = normal_quantile(confidence) * math.sqrt(((won + lost + 2) / size - centre**2) / size)
    return Difference((won - lost) / total, max(centre - reach, -1.0), min(centre + reach, 1.0), z, p)


def _robust(
    lead: float, total: float, rows: Integers, first_is_right: Booleans, design: Design, confidence: float
) -> Difference:
    """McNemar's test, where each row or cluster counts by its weighted lead and not by ±1."""
    weights = np.ones(len(rows)) if design.weights is None else design.weights[rows]
    if design.clusters is None:
        squares = float(design.squares(rows).sum())
    else:
        leads = np.where(first_is_right[rows], weights, -weights)
        weights = np.abs(np.bincount(design.clusters[rows], leads))
        squares = float((weights * weights).sum())
    freedom = max(effective_size(float(weights.sum()), squares) - 1, 1)
    return replace(wald(lead / total, math.sqrt(squares) / total, confidence, freedom), reason=None)
