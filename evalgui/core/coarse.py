"""For scores that a tally has grouped: the thresholds whose counts are exact, and bounds on the areas."""

import math
from dataclasses import dataclass

import numpy as np

from evalgui.core.arrays import Booleans, Floats
from evalgui.core.counts import Counts
from evalgui.core.ranking import Ranking


@dataclass(frozen=True, eq=False)
class Groups:
    """The lowest and highest score of each group, ascending. No two groups overlap."""

    lows: Floats
    highs: Floats

    @classmethod
    def covering(cls, lows: Floats, highs: Floats) -> "Groups":
        """Make groups from ranges in any order. Ranges that overlap become one group."""
        order = np.argsort(lows)
        lows, reach = lows[order], np.maximum.accumulate(highs[order])
        starts = np.append(True, lows[1:] > reach[:-1])
        return cls(lows[starts], reach[np.append(starts[1:], True)])

    def ends(self, scores: Floats, highest: bool = False) -> Floats:
        """The lowest score of each score's group, or with `highest` the highest."""
        return (self.highs if highest else self.lows)[self.lows.searchsorted(scores, "right") - 1]

    def is_split_by(self, threshold: float, lower_is_positive: bool) -> bool:
        if lower_is_positive:
            index = int(self.lows.searchsorted(threshold, "right")) - 1
            return index >= 0 and bool(threshold < self.highs[index])
        index = int(self.lows.searchsorted(threshold)) - 1
        return index >= 0 and bool(threshold <= self.highs[index])


@dataclass(frozen=True, eq=False, kw_only=True)
class CoarseRanking(Ranking):
    """Every row has the loosest score of its group, so that a candidate threshold flags whole groups."""

    groups: Groups


def with_groups(ranking: Ranking, groups: Groups | None) -> Ranking:
    return ranking if groups is None else CoarseRanking(**vars(ranking), groups=groups)


def _is_inside_a_range(ranking: Ranking, threshold: float) -> bool:
    if not (ranking.terms and ranking.terms.has_ranges):
        return False
    (low, high), level = ranking.range_levels, ranking.turn(threshold)
    # What is measured with a positive lower limit is not negative, so "at least 0" holds for all of it.
    flags_all = level == -math.inf or (not ranking.lower_is_positive and level <= 0 < low)
    return not flags_all and (level <= low or level > high)


def is_offered(ranking: Ranking, threshold: float) -> bool:
    """Whether the counts at this threshold are exact, because it splits no group and no range."""
    if not isinstance(ranking, CoarseRanking):
        return not _is_inside_a_range(ranking, threshold)
    return not ranking.groups.is_split_by(threshold, ranking.lower_is_positive)


def offered(ranking: Ranking, threshold: float) -> float:
    """The threshold itself, or where it would split a group, the next stricter one that does not.

    Inside a range such as `<0.6`, it moves to the limit.
    """
    if is_offered(ranking, threshold):
        return threshold
    if not isinstance(ranking, CoarseRanking):
        low, high = ranking.range_levels
        return ranking.turn(high if ranking.turn(threshold) > high else math.nextafter(low, math.inf))
    # A segment may have no row in the groups above, so the answer comes from the groups and not the rows.
    groups, lower = ranking.groups, ranking.lower_is_positive
    levels = -groups.highs[::-1] if lower else groups.lows
    index = int(levels.searchsorted(ranking.turn(threshold)))
    if index < len(levels):
        return float(ranking.turn(levels[index]))
    top = float(-groups.lows[0] if lower else groups.highs[-1])
    return math.nan if top == math.inf else ranking.turn(math.nextafter(top, math.inf))


def area_bounds(ranking: Ranking) -> dict[str, tuple[float, float]]:
    """The least and the most that each area can be, whatever the order within the groups.

    The result is empty where the scores are exact. An undefined area is left out.
    """
    if not isinstance(ranking, CoarseRanking) or not ranking.positives.total:
        return {}
    groups = ranking.groups
    levels = ranking.turn(groups.highs if ranking.lower_is_positive else groups.lows)
    with_group, above = ranking.counts_at(ranking.cut(levels)), ranking.counts_at(ranking.cut_above(levels))
    held = with_group.tp > above.tp
    tp, fp, tp_above, fp_above = (part[held] for part in (with_group.tp, with_group.fp, above.tp, above.fp))
    is_tie, positives = (groups.lows == groups.highs)[held], tp - tp_above

    def mean(values: Floats) -> float:
        return min(max(float(positives @ values / positives.sum()), 0.0), 1.0)

    # At worst a group's positives follow its negatives one by one: precision is then at least its integral.
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = np.where(fp > 0, 1 - fp / positives * np.log1p(positives / (tp_above + fp)), 1.0)
    tied = tp / (tp + fp)
    best = np.where(is_tie, tied, tp / (tp + fp_above))
    bounds = {"average_precision": (mean(np.where(is_tie, tied, spread)), mean(best))}
    if ranking.has_both_classes:
        negatives, halfway = ranking.negatives.total * ranking.scale[1], (fp + fp_above) / 2
        least, most = (mean(1 - np.where(is_tie, halfway, lost) / negatives) for lost in (fp, fp_above))
        bounds = {"roc_auc": (least, most), **bounds, "gini": (2 * least - 1, 2 * most - 1)}
        bounds["ks"] = _ks_bounds(above, with_group, groups.lows == groups.highs)
    return bounds


def _ks_bounds(above: Counts, with_group: Counts, is_tie: Booleans) -> tuple[float, float]:
    """The gap is known at each group's edge. Inside a group, either class may come first."""
    known = abs(with_group.rate("tp") - with_group.rate("fp"))
    inside = np.maximum(with_group.rate("tp") - above.rate("fp"), with_group.rate("fp") - above.rate("tp"))
    return float(known.max()), float(np.where(is_tie, known, inside).max())
