"""What a spot is made of: columns as small codes, and terms that pick some of the codes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import Floats, Integers, picked, positions_of

MOST_TERMS = 3
_SHARES = (0.4, 0.4, 0.2)  # of the risk of a false finding, for spots of one, two and three terms


@dataclass(frozen=True, eq=False)
class Feature:
    """A column with one byte a row. A column of text gives several, each with a bit for eight words."""

    column: str
    codes: Integers
    terms: Floats  # (terms, levels): 1 where a term takes in a level. The likeliest terms come first.
    ordered: int = 0  # how many of the first levels are in order, as numbers and periods are
    has_words: bool = False
    can_list: bool = False  # whether any of its levels can be named together, and not only neighbours


class SpotTerm(NamedTuple):
    feature: int
    levels: frozenset[int]


Spot = tuple[SpotTerm, ...]


def term_of(features: Sequence[Feature], feature: int, index: int) -> SpotTerm:
    return SpotTerm(feature, frozenset(np.flatnonzero(features[feature].terms[index]).tolist()))


def rows_in(spot: Spot, codes: Sequence[Integers]) -> Integers:
    """The positions that meet all terms. `codes` has an array for each feature."""
    rows = None
    for feature, levels in spot:
        is_taken = np.zeros(256, np.bool_)
        is_taken[list(levels)] = True
        if rows is None:
            rows = positions_of(picked(is_taken, codes[feature]))
        else:
            rows = rows[picked(is_taken, picked(codes[feature], rows))]
    assert rows is not None
    return rows


class Prices:
    """Shares out the risk of a false finding among all spots that could be tried (weighted Bonferroni).

    A price is minus the logarithm of a share. Each column gets an equal share, which its terms divide, so a
    column with many ranges or words does not hide what a plain one shows.
    """

    def __init__(self, features: Sequence[Feature], searches: int) -> None:
        terms = dict.fromkeys((one.column for one in features), 0)
        for one in features:
            terms[one.column] += len(one.terms)
        self.of_features = np.log([len(terms) * terms[one.column] for one in features])
        self._searches = searches

    def of_size(self, size: int) -> float:
        return math.log(self._searches / _SHARES[size - 1] / math.factorial(size))

    def of(self, spot: Spot, more_terms: int = 0) -> float:
        return self.of_size(len(spot) + more_terms) + sum(self.of_features[term.feature] for term in spot)
