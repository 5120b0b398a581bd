"""Counts that point to the spots worth testing. They prove nothing, so they may cut corners."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import Floats, Integers, Numbers, blocks_of, picked
from evalgui.core.spots.evidence import Cases, deviance
from evalgui.core.spots.terms import Feature, Prices, Spot, term_of
from evalgui.progress import Progress, unwatched

LEAST_ODDS_RATIO = 1.3  # in a long file, a smaller difference can be sure and still be no weak spot
_BLOCK = 1 << 18
_PAIRED_TERMS = 56  # of a feature; rarer values join a pair only by way of `narrower`
_MOST_PAIRED, _FEWEST_PAIRED, _PAIR_VISITS = 72, 8, 2.5e9
_PARTNERS = 2  # proposed for each feature


class Candidate(NamedTuple):
    merit: float  # its rough evidence, less its price
    spot: Spot


class Totals(NamedTuple):
    errors: float
    size: float
    evidence_per_weight: float

    @classmethod
    def of(cls, cases: Cases) -> "Totals":
        return cls(cases.wrong, cases.total, cases.evidence_per_weight)

    def stands_out(self, errors: Numbers, right: Numbers) -> Numbers:
        return errors * (self.size - self.errors - right) > LEAST_ODDS_RATIO * right * (self.errors - errors)

    def merits(self, counts: Floats, prices: Numbers) -> Floats:
        """Rate each cell of `counts`, whose first axis is right and wrong. A hopeless one gets -inf."""
        right, errors = counts
        rate, size = self.errors / self.size, right + errors
        excess = errors - rate * size
        variance = size * (self.size - size) * (rate * (1 - rate) / self.size / self.evidence_per_weight)
        cells = np.nonzero(excess * np.abs(excess) > prices * variance + 1e-9 * self.errors)
        right, errors = right[cells], errors[cells]
        fits = deviance(errors, right + errors, self.errors, self.size) * self.evidence_per_weight
        merits = np.full(size.shape, -np.inf)
        merits[cells] = np.where(self.stands_out(errors, right), fits, -np.inf)
        return merits - prices


def level_counts(codes: Integers, levels: int, cases: Cases) -> Floats:
    """(2, levels): the weight of the right rows and of the errors."""
    counts, weights = np.zeros(2 * levels), cases.design.weights
    for block in blocks_of(len(codes), _BLOCK):
        keys = cases.errors[block] * np.uint16(levels) + codes[block]
        counts += np.bincount(keys, None if weights is None else weights[block], 2 * levels)
    return counts.reshape(2, levels)


def most_paired(rows: int) -> int:
    """How many features have all their pairs counted."""
    return min(max(int(math.sqrt(2 * _PAIR_VISITS / max(rows, 1))), _FEWEST_PAIRED), _MOST_PAIRED)


class Screen:
    """The counts of every term and of every pair of terms, in rows from which spots can be taken away."""

    def __init__(
        self,
        features: Sequence[Feature],
        prices: Prices,
        codes: Sequence[Integers],
        cases: Cases,
        progress: Progress,
    ) -> None:
        self._features, self._prices = features, prices
        self._singles = self._count_singles(codes, cases)
        totals = Totals.of(cases)
        worst = [deviance(one[1], one.sum(axis=0), *totals[:2]).max() for one in self._singles]
        paired = sorted(np.argsort(prices.of_features - worst)[: most_paired(len(cases.errors))].tolist())
        partners = {
            one: [other for other in paired if other > one and features[other].column != features[one].column]
            for one in paired
        }
        self._partners = {one: others for one, others in partners.items() if others}
        self._pairs = self._count_pairs(codes, cases, progress)

    def _count_singles(self, codes: Sequence[Integers], cases: Cases) -> list[Floats]:
        each = zip(self._features, codes, strict=True)
        return [level_counts(own, one.terms.shape[1], cases) @ one.terms.T for one, own in each]

    def _count_pairs(self, codes: Sequence[Integers], cases: Cases, progress: Progress) -> dict[int, Floats]:
        """For each feature: (2, its terms, the terms of all its partners)."""
        terms = [one.terms[:_PAIRED_TERMS] for one in self._features]
        weights = cases.design.weights
        found = {}
        done, work = 0, sum(map(len, self._partners.values()))
        for one, others in self._partners.items():
            levels = 2 * terms[one].shape[1]
            tables = [np.zeros(terms[other].shape[1] * levels) for other in others]
            width = max(terms[other].shape[1] for other in others)
            for block in blocks_of(len(cases.errors), _BLOCK):
                progress((done + len(others) * block.start / len(cases.errors)) / work)
                first = (cases.errors[block] * (levels // 2) + codes[one][block]) * width
                keys, own = np.empty_like(first), None if weights is None else weights[block]
                for other, table in zip(others, tables, strict=True):
                    counts = np.bincount(np.add(first, codes[other][block], out=keys), own, levels * width)
                    table += counts.reshape(levels, width)[:, : terms[other].shape[1]].ravel()
            by_level = [
                table.reshape(levels, -1) @ terms[other].T
                for other, table in zip(others, tables, strict=True)
            ]
            found[one] = terms[one] @ np.hstack(by_level).reshape(2, levels // 2, -1)
            done += len(others)
        return found

    def take_away(self, codes: Sequence[Integers], cases: Cases, progress: Progress = unwatched) -> None:
        for counts, gone in zip(self._singles, self._count_singles(codes, cases), strict=True):
            counts -= gone
        for one, gone in self._count_pairs(codes, cases, progress).items():
            self._pairs[one] -= gone

    def singles(self, totals: Totals) -> list[Candidate]:
        """The best term of each feature, the best first."""
        return self._best_terms((), self._singles, totals)

    def narrower(
        self, spot: Spot, rows: Integers, codes: Sequence[Integers], cases: Cases, totals: Totals
    ) -> list[Candidate]:
        """The spot, whose `rows` these are, with one more term."""
        counts = self._count_singles([picked(own, rows) for own in codes], cases.at(rows))
        return self._best_terms(spot, counts, totals)

    def _best_terms(self, spot: Spot, counts: list[Floats], totals: Totals) -> list[Candidate]:
        sizes = [one.shape[1] for one in counts]
        prices = np.repeat(self._prices.of_features + self._prices.of(spot, 1), sizes)
        merits = np.split(totals.merits(np.hstack(counts), prices), np.cumsum(sizes)[:-1])
        used = {term.feature for term in spot if not self._features[term.feature].has_words}
        found = [
            Candidate(float(own.max()), (*spot, term_of(self._features, feature, int(own.argmax()))))
            for feature, own in enumerate(merits)
            if feature not in used and own.max() > -np.inf
        ]
        return best_first([one for one in found if one.spot[-1] not in spot])

    def pairs(self, totals: Totals) -> list[Candidate]:
        return best_first([found for one in self._pairs for found in self._pairs_with(one, totals)])

    def _pairs_with(self, one: int, totals: Totals) -> Iterator[Candidate]:
        features, prices, others = self._features, self._prices, self._partners[one]
        owners = np.repeat(others, [min(len(features[other].terms), _PAIRED_TERMS) for other in others])
        price = prices.of_size(2) + prices.of_features[one] + prices.of_features[owners]
        merits = totals.merits(self._pairs[one], price)
        best = merits.max(axis=0)
        for _ in range(_PARTNERS):
            if best[place := int(best.argmax())] == -np.inf:
                return
            other = int(owners[place])
            first = term_of(features, one, int(merits[:, place].argmax()))
            second = term_of(features, other, place - int(owners.searchsorted(other)))
            yield Candidate(float(best[place]), (first, second))
            best[owners == other] = -np.inf


def best_first(candidates: list[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda one: -one.merit)
