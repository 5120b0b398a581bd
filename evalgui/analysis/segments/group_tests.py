"""Whether a target's AUC differs between segments, or between sets."""

from collections.abc import Sequence
from itertools import combinations

from evalgui.analysis.segments.results import Group
from evalgui.core.comparison import between_groups
from evalgui.core.comparison.differences import Difference

MOST_COMPARED = 10  # groups, which make 45 pairs
GroupTests = dict[tuple[Group, Group], Difference]


def pair_tests(groups: Sequence[Group], first_is_reference: bool = False) -> GroupTests:
    """Test every two groups in order. Of too many, none is tested, or each against the first alone."""
    groups = [group for group in groups if group.rows]
    if len(groups) <= MOST_COMPARED:
        pairs = list(combinations(groups, 2))
    else:
        pairs = [(groups[0], group) for group in groups[1:] if first_is_reference]
    if not pairs:
        return {}
    aucs = [(first.standing.auc, second.standing.auc) for first, second in pairs]
    return dict(zip(pairs, between_groups.compare_groups(aucs, groups[0].parameters.confidence), strict=True))


def homogeneity(groups: Sequence[Group]) -> tuple[float, list[Group]]:
    """Give the p-value of one AUC in all the groups that have enough cases, and those groups."""
    tested = [group for group in groups if between_groups.enters_homogeneity(group.standing.auc)]
    return between_groups.homogeneity([group.standing.auc for group in tested]), tested
