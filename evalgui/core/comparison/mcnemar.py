"""Where two models flag different rows, and McNemar's test of which is right more often."""

import math
from typing import Literal, NamedTuple

import numpy as np

from evalgui.core.arrays import Booleans, Integers
from evalgui.core.comparison.differences import Difference, two_sided
from evalgui.core.uncertainty.distributions import binomial_cdf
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
    actual: Booleans, first: Booleans, second: Booleans, design: Design, totals: tuple[float, float]
) -> dict[Among, Discord]:
    """Compare two models' flags. `totals` are the weights of the positives and of the negatives."""
    differs, is_right = first != second, first == actual
    chosen = {"all": differs, "positives": differs & actual, "negatives": differs & ~actual}
    return {
        among: _discord(chosen[among], is_right, design, total)
        for among, total in zip(AMONG, (sum(totals), *totals), strict=True)
    }


def _weight_of(rows: Booleans, design: Design) -> float:
    return float(np.count_nonzero(rows) if design.weights is None else design.weights.sum(where=rows))


def _discord(differs: Booleans, first_is_right: Booleans, design: Design, total: float) -> Discord:
    if not total:
        return Discord(0.0, 0.0, Difference(reason=NO_SUCH_ROWS))
    won = _weight_of(differs & first_is_right, design)
    lost = _weight_of(differs & ~first_is_right, design)
    if not won + lost:
        return Discord(won, lost, Difference(0.0, z=0.0, p=1.0))
    if is_exact(design):
        z = (won - lost) / math.sqrt(won + lost)
        p = 1.0 if abs(won - lost) <= 1 else 2 * binomial_cdf(min(won, lost), won + lost, 0.5)
    else:
        z, p = _robust(won - lost, differs.nonzero()[0], first_is_right, design)
    return Discord(won, lost, Difference((won - lost) / total, z=z, p=p))


def _robust(lead: float, rows: Integers, first_is_right: Booleans, design: Design) -> tuple[float, float]:
    """McNemar's z and p, where each row or cluster counts by its weighted lead and not by ±1."""
    weights = np.ones(len(rows)) if design.weights is None else design.weights[rows]
    if design.clusters is None:
        squares = float(design.squares(rows).sum())
    else:
        leads = np.where(first_is_right[rows], weights, -weights)
        weights = np.abs(np.bincount(design.clusters[rows], leads))
        squares = float((weights * weights).sum())
    if not squares:
        return 0.0, 1.0
    z = lead / math.sqrt(squares)
    return z, two_sided(z, max(effective_size(float(weights.sum()), squares) - 1, 1))
