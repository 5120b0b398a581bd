"""Finds the clearest spot, takes its rows away, and searches the rest, so that a cause is found once."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import Integers, picked
from evalgui.core.spots.evidence import Cases, deviance, evidence_of, others_than
from evalgui.core.spots.screening import Candidate, Screen, Totals, best_first, level_counts
from evalgui.core.spots.terms import MOST_TERMS, Feature, Prices, Spot, SpotTerm, rows_in
from evalgui.progress import Progress, stage, unwatched

RISK = 0.05
MOST_ROUNDS = 10
_NEEDED = -math.log(RISK)
_ROUGHNESS = 4.0  # a test finds at most this much more evidence than the screen's merit
_NARROWED_PAIRS, _NARROWED_SINGLES = 3, 2
_TESTED = 8  # of each size
_OPEN_END = 2.0  # the evidence that it takes to give a range another end
_CORE_ODDS = 2.0  # a part of a spot needs this odds ratio to get a sentence of its own
_SAME_RATE, _SAME_ODDS = 3.0, 1.5  # the deviance, and the odds ratio, under which two rates are alike


class FoundSpot(NamedTuple):
    spot: Spot
    p: float  # adjusted for all that could have been found


class _Rest:
    """The rows that no spot so far has explained."""

    def __init__(
        self,
        features: Sequence[Feature],
        codes: Sequence[Integers],
        cases: Cases,
        searches: int,
        progress: Progress,
    ) -> None:
        self._features, self._codes, self._cases = features, list(codes), cases
        self._prices = Prices(features, searches)
        self._screen = Screen(features, self._prices, codes, cases, progress)

    def take_away(self, spot: Spot, progress: Progress) -> None:
        rows = rows_in(spot, self._codes)
        self._screen.take_away([picked(own, rows) for own in self._codes], self._cases.at(rows), progress)
        others = others_than(rows, len(self._cases.errors))
        self._cases = self._cases.at(others)
        for index, own in enumerate(self._codes):
            self._codes[index] = picked(own, others)

    def clearest(self, progress: Progress) -> FoundSpot | None:
        if not _is_mixed(self._cases):
            return None
        totals = Totals.of(self._cases)
        singles, pairs = self._screen.singles(totals), self._screen.pairs(totals)
        narrower = []
        for parent in (*singles[:_NARROWED_SINGLES], *pairs[:_NARROWED_PAIRS]):
            progress(0)
            rows = rows_in(parent.spot, self._codes)
            narrower += self._screen.narrower(parent.spot, rows, self._codes, self._cases, totals)[:2]
        candidates = best_first([*singles[:_TESTED], *pairs[:_TESTED], *best_first(narrower)[:_TESTED]])
        found = self._surest(candidates, self._codes, self._cases, progress)
        found = found and found._replace(spot=self._without_idle_terms(self._with_best_ends(found.spot)))
        while found and len(found.spot) < MOST_TERMS and (core := self._core_of(found.spot, progress)):
            found = FoundSpot(self._with_best_ends(core.spot), max(core.p, found.p))
        return found

    def _surest(
        self, candidates: list[Candidate], codes: Sequence[Integers], cases: Cases, progress: Progress
    ) -> FoundSpot | None:
        best, most = None, _NEEDED
        for merit, spot in candidates:
            if merit + _ROUGHNESS < most:
                break
            progress(0)
            if (evidence := evidence_of(cases, rows_in(spot, codes)) - self._prices.of(spot)) > most:
                best, most = FoundSpot(spot, math.exp(-evidence)), evidence
        return best

    def _core_of(self, spot: Spot, progress: Progress) -> FoundSpot | None:
        """A part of the spot that is clearly worse than its other rows. Those get their own turn later."""
        rows = rows_in(spot, self._codes)
        codes, cases = [picked(own, rows) for own in self._codes], self._cases.at(rows)
        if not _is_mixed(cases):
            return None
        candidates = self._screen.narrower(spot, np.arange(len(rows)), codes, cases, Totals.of(cases))
        core = self._surest(candidates[:_TESTED], codes, cases, progress)
        is_plain = core is None or are_alike(
            cases, rows_in(core.spot, codes), np.arange(len(rows)), _CORE_ODDS
        )
        return None if is_plain else core

    def _without_idle_terms(self, spot: Spot) -> Spot:
        """A term is idle if the rows that it shuts out do as badly."""
        for term in spot:
            others = tuple(one for one in spot if one != term)
            if others and are_alike(self._cases, rows_in(spot, self._codes), rows_in(others, self._codes)):
                spot = others
        return spot

    def _with_best_ends(self, spot: Spot) -> Spot:
        """The screen tries only some ends of a range. Move them to where the errors start and stop."""
        for index, term in enumerate(spot):
            feature, others = self._features[term.feature], (*spot[:index], *spot[index + 1 :])
            if max(term.levels) >= feature.ordered:
                continue
            codes, cases = self._codes[term.feature], self._cases
            if others:
                rows = rows_in(others, self._codes)
                codes, cases = picked(codes, rows), cases.at(rows)
            counts = level_counts(codes, feature.terms.shape[1], cases)[:, : feature.ordered]
            running = np.pad(counts.cumsum(axis=1), ((0, 0), (1, 0)))
            starts, stops = np.triu_indices(feature.ordered + 1, 1)
            right, errors = running[:, stops] - running[:, starts]
            totals, ends = Totals.of(self._cases), (starts > 0).astype(int) + (stops < feature.ordered)
            fits = (
                deviance(errors, right + errors, *totals[:2]) * totals.evidence_per_weight - _OPEN_END * ends
            )
            is_near = (starts <= max(term.levels)) & (stops > min(term.levels))
            if (is_allowed := is_near & (ends > 0) & totals.stands_out(errors, right)).any():
                best = int(np.where(is_allowed, fits, -np.inf).argmax())
                moved = SpotTerm(term.feature, frozenset(range(starts[best], stops[best])))
                spot = (*spot[:index], moved, *spot[index + 1 :])
        return spot


def _is_mixed(cases: Cases) -> bool:
    return bool(cases.errors.any() and not cases.errors.all())


def find_spots(
    features: Sequence[Feature],
    codes: Sequence[Integers],
    cases: Cases,
    searches: int = 1,
    progress: Progress = unwatched,
) -> list[FoundSpot]:
    """Search the cases, whose `codes` these are. So many `searches` share the risk of a false finding."""
    if not (features and _is_mixed(cases)):
        return []
    rest, found = _Rest(features, codes, cases, searches, stage(progress, 0, 0.7)), []
    for turn in range(MOST_ROUNDS):
        step = stage(progress, 0.7 + 0.3 * turn / MOST_ROUNDS, 0.7 + 0.3 * (turn + 1) / MOST_ROUNDS)
        if not (one := rest.clearest(step)):
            break
        found.append(one)
        rest.take_away(one.spot, step)
    return _one_for_each_cause(found, features, codes, cases)


def _one_for_each_cause(
    found: list[FoundSpot], features: Sequence[Feature], codes: Sequence[Integers], cases: Cases
) -> list[FoundSpot]:
    kept: list[FoundSpot] = []
    for one in found:
        for index, earlier in enumerate(kept):
            union = _union(earlier.spot, one.spot, features)
            if union and are_alike(cases, rows_in(earlier.spot, codes), rows_in(one.spot, codes)):
                kept[index] = FoundSpot(union, max(earlier.p, one.p))
                break
            if _is_rim(one.spot, earlier.spot, features):
                break
        else:
            kept.append(one)

    def is_needed(one: FoundSpot) -> bool:
        """Where two causes meet there is no third, and a spot must stand out among all rows.

        A later one was found without the rows of the earlier ones, so it may only be worse than the best.
        """
        inside = cases.at(rows := rows_in(one.spot, codes))
        wider = [
            other.spot for other in kept if len(other.spot) < len(one.spot) and _lies_in(one.spot, other.spot)
        ]
        if wider and (len(wider) > 1 or are_alike(cases, rows, rows_in(wider[0], codes), _CORE_ODDS)):
            return False
        stands_out = Totals.of(cases).stands_out(inside.wrong, inside.total - inside.wrong)
        return bool(stands_out) and evidence_of(cases, rows) > _NEEDED

    return list(filter(is_needed, kept))


def _lies_in(spot: Spot, wider: Spot) -> bool:
    """Whether it has all terms of the other. The ends of a range may differ a little."""
    return all(
        any(
            own.feature == term.feature and len(own.levels & term.levels) > 0.7 * len(own.levels)
            for own in spot
        )
        for term in wider
    )


def _union(first: Spot, second: Spot, features: Sequence[Feature]) -> Spot | None:
    """The two spots as one, if they differ only in the values of one column."""
    differing = set(first) ^ set(second)
    if len(first) != len(second) or len(differing) != 2:
        return None
    one, other = differing
    feature, levels = features[one.feature], one.levels | other.levels
    is_range = max(levels) < feature.ordered and max(levels) - min(levels) < len(levels)
    if (
        one.feature != other.feature
        or not (is_range or feature.can_list)
        or levels >= set(range(feature.ordered or 256))
    ):
        return None
    return (*(term for term in first if term in second), SpotTerm(one.feature, levels))


def are_alike(cases: Cases, rows: Integers, more: Integers, odds_ratio: float = _SAME_ODDS) -> bool:
    """Whether those of `more` that are not among the `rows` have much the same rate of errors."""
    one, other = cases.at(rows), cases.at(more[~np.isin(more, rows, kind="table")])
    odds = sorted((one.wrong * (other.total - other.wrong), other.wrong * (one.total - one.wrong)))
    gap = deviance(one.wrong, one.total, one.wrong + other.wrong, one.total + other.total)
    return bool(gap * cases.evidence_per_weight < _SAME_RATE or odds[1] < odds_ratio * odds[0])


def _is_rim(spot: Spot, core: Spot, features: Sequence[Feature]) -> bool:
    """Whether the spot only carries on the ranges of an earlier one, as where errors grow with a number."""

    def touches(own: SpotTerm, term: SpotTerm) -> bool:
        is_range = max(own.levels | term.levels) < features[term.feature].ordered
        widened = {level + step for level in term.levels for step in (-1, 0, 1)}
        return own == term or (own.feature == term.feature and is_range and bool(own.levels & widened))

    return len(spot) == len(core) and all(any(touches(own, term) for own in spot) for term in core)
