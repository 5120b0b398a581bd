"""Swap sets: the rows that two models or two pins both pass, that only one passes, and that neither does."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Pin
from evalgui.analysis.comparison.pairs import NO_THRESHOLD, pairs_of, why_unpaired
from evalgui.analysis.comparison.shared_rows import shared_rows, shared_subjects
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.segments.results import with_odds_times
from evalgui.core.arrays import Booleans, Floats, Integers, ratio
from evalgui.core.comparison.group_shares import GroupShare, group_shares
from evalgui.messages import Message
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.segments.grouping import count_codes
from evalgui.progress import Progress, unwatched

# A swap set's number has 1 where the second rule flags its rows, and 2 where the first does.
BOTH, FIRST_ONLY, SECOND_ONLY, NEITHER = SWAP_SETS = range(4)
_MOST_IN_ALL_PAIRS = 3  # thresholds
_EMPTY = Message("empty_swap_set", "This set has no rows with a label.")


class Cutoff(NamedTuple):
    """A model at one of its pins, or with None under its rule, in which segments may have own thresholds."""

    model: str
    pin: Pin | None = None

    def threshold(self, analysis: Analysis) -> float:
        return (self.pin or analysis.nearest_outcome(self.model)).threshold

    def flags(self, analysis: Analysis, rows: Predictions) -> Booleans:
        if self.pin is None:
            return analysis.nearest_outcome(self.model).flags_of(rows)
        target = analysis.targets[self.model]
        return target.ranking.flags(target.subject.on(rows).scores, self.pin.threshold)

    def state(self, analysis: Analysis) -> Hashable:
        """Give a key that is equal for equal rules. It has a text, since "flag nothing" is a NaN."""
        own = None if self.pin else analysis.nearest_outcome(self.model).segment_rule
        return analysis.targets[self.model], repr(float(self.threshold(analysis))), own


Swap = tuple[Cutoff, Cutoff]


@dataclass(frozen=True)
class SwapSet:
    """The totals are weighted, but not rescaled to a prevalence. What the data cannot give is NaN."""

    positives: float
    negatives: float
    rate: Estimate  # of positives, at any prevalence that is given
    amount: float
    positive_amount: float
    unlabelled: float
    unlabelled_amount: float


def model_swaps(analysis: Analysis) -> list[Swap]:
    return [(Cutoff(a), Cutoff(b)) for a, b in pairs_of(analysis)]


def pin_swaps(analysis: Analysis) -> list[Swap]:
    """Pair the pins and the threshold of the target in view. Of many, each pin meets only the threshold."""
    name, pins = analysis.choices.target, analysis.choices.decision.pins
    if name is None or not pins:
        return []
    cutoffs, now = [Cutoff(name, pin) for pin in pins], Cutoff(name)
    is_reached = analysis.outcome_of(name) is not None
    if is_reached and all(one.state(analysis) != now.state(analysis) for one in cutoffs):
        cutoffs.append(now)
    if len(cutoffs) <= _MOST_IN_ALL_PAIRS:
        return list(combinations(cutoffs, 2))
    last = now if is_reached else cutoffs[-1]
    return [(one, last) for one in cutoffs if one.state(analysis) != last.state(analysis)]


def why_no_swap(analysis: Analysis, swap: Swap) -> Message | None:
    if swap[0].model != swap[1].model and (reason := why_unpaired(analysis)):
        return reason
    return None if all(one.pin or analysis.outcome_of(one.model) for one in swap) else NO_THRESHOLD


def swap_state(analysis: Analysis, swap: Swap) -> Hashable:
    """Give a key that changes whenever the sets may."""
    return *(one.state(analysis) for one in swap), why_no_swap(analysis, swap) is None


def rows_of(analysis: Analysis, cutoff: Cutoff, is_labelled: bool) -> Predictions | None:
    rows = analysis.predictions.of(cutoff.model)
    return rows if is_labelled else rows.unlabelled


def swap_numbers(analysis: Analysis, swap: Swap, is_labelled: bool) -> tuple[Booleans | slice, Integers]:
    """Select from the first model's rows those that the second has too, and give the set of each."""
    first, second = (rows_of(analysis, one, is_labelled) for one in swap)
    if first is None or second is None:
        return slice(0), np.empty(0, np.int8)
    shared = shared_rows(first, second)
    flags = (
        swap[0].flags(analysis, first)[shared],
        swap[1].flags(analysis, second)[shared_rows(second, first)],
    )
    return shared, np.int8(2) * flags[0] + flags[1]


def swap_sets(analysis: Analysis, swap: Swap, progress: Progress = unwatched) -> list[SwapSet]:
    """Give the four sets in the order of their numbers. Ask `why_no_swap` first."""
    return analysis.memo(("swap_sets", swap), lambda: _swap_sets(analysis, swap, progress))


def _swap_sets(analysis: Analysis, swap: Swap, progress: Progress) -> list[SwapSet]:
    first, second = swap
    target = analysis.targets[first.model]
    subject = target.subject
    if first.model != second.model and subject.predictions.size:
        subject = shared_subjects(analysis, (first.model, second.model))[0]
    shared, numbers = swap_numbers(analysis, swap, is_labelled=True)
    progress(0.3)
    shares = group_shares(subject.actual, numbers, len(SWAP_SETS), subject.design)
    amounts = positive_amounts = np.full(len(SWAP_SETS), np.nan)
    if target.amounts is not None:
        weights = subject.design.weights
        money = target.amounts[shared] * (1 if weights is None else weights)
        amounts, positive_amounts = _totals(numbers, money), _totals(numbers, money * subject.actual)
    progress(0.7)
    odds = float(ratio(*target.ranking.scale))
    sums = np.transpose([amounts, positive_amounts, *_unlabelled_totals(analysis, swap)]).tolist()
    return [
        SwapSet(share.counted, share.others, _rate(share, odds, analysis), *own)
        for share, own in zip(shares, sums, strict=True)
    ]


def _totals(numbers: Integers, weights: Floats | None) -> Floats:
    return count_codes(numbers, len(SWAP_SETS), weights)


def _rate(share: GroupShare, odds: float, analysis: Analysis) -> Estimate:
    value = float(ratio(share.counted * odds, share.counted * odds + share.others))
    if math.isnan(value):
        return Estimate("prevalence", value, _EMPTY)
    found = with_odds_times(share.interval(analysis.choices.parameters), odds)
    return Estimate("prevalence", value, interval=found)


def _unlabelled_totals(analysis: Analysis, swap: Swap) -> tuple[Floats, Floats]:
    """Give the weight and the amount of each set's rows with no label."""
    rows, amounts = rows_of(analysis, swap[0], is_labelled=False), analysis.unlabelled_amounts(swap[0].model)
    unknown = np.full(len(SWAP_SETS), np.nan)
    if rows is None:
        return unknown, unknown
    shared, numbers = swap_numbers(analysis, swap, is_labelled=False)
    weights = None if rows.weights is None else rows.weights[shared]
    if amounts is None or np.isnan(money := amounts[shared]).any():
        return _totals(numbers, weights), unknown
    return _totals(numbers, weights), _totals(numbers, money if weights is None else money * weights)
