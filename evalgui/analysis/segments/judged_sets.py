"""Every set at the thresholds of the one that is chosen on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.segments.group_tests import GroupTests, pair_tests
from evalgui.analysis.segments.results import Group
from evalgui.analysis.segments.segment_cells import count_segments
from evalgui.analysis.segments.standing import standing_of
from evalgui.analysis.subsets.shift import Baseline
from evalgui.analysis.uncertainty.intervals import resampled_intervals
from evalgui.progress import Progress, in_stages, stage, unwatched


@dataclass(frozen=True, eq=False)
class JudgedSet:
    name: str
    analysis: Analysis  # as if this set were in view
    is_second_file: bool
    _in_view: Analysis  # it keeps what is counted, so that a report counts once

    def group(self, name: str, progress: Progress = unwatched) -> Group:
        """Judge one target. The shift in its scores is from the set that is chosen on."""
        return self._in_view.memo(("set", self.analysis.targets[name]), lambda: self._count(name, progress))

    def _count(self, name: str, progress: Progress) -> Group:
        outcome, choices = self.analysis.nearest_outcome(name), self.analysis.choices
        target, settings = outcome.target, choices.uncertainty
        baseline = Baseline(self.analysis.chosen.targets[name].subject)
        standing = standing_of(target, baseline, None, settings, stage(progress, 0, 0.6))
        resampled = resampled_intervals(
            *outcome.deciding, choices.parameters, settings, stage(progress, 0.6, 0.8)
        )
        standing = replace(standing, intervals=standing.intervals | resampled)
        codes = np.broadcast_to(np.uint8(0), target.subject.predictions.size)
        (counted,) = count_segments(*outcome.deciding, codes, 1, stage(progress, 0.8, 1))
        counted = replace(counted, unlabelled=outcome.counts.unlabelled)
        return Group(self.name, standing, counted, choices.parameters, None)


def judged_sets(analysis: Analysis, progress: Progress = unwatched) -> list[JudgedSet]:
    """List the set that is chosen on, then the first file's other sets, and then the second file."""
    sets, found = analysis.sets, []
    for name, part in in_stages(sorted(sets.names, key=lambda name: name != sets.chosen), progress):
        choices = analysis.choices.with_sets(shown=None if name == sets.chosen else name)
        own = Analysis(choices, sets.basis_of(name, part))
        found.append(JudgedSet(name, own, name == sets.second, analysis))
    return found


def set_tests(sets: Sequence[JudgedSet], name: str) -> GroupTests:
    """Test a target's AUC between the sets that have it."""
    return pair_tests(
        [one.group(name) for one in sets if name in one.analysis.targets], first_is_reference=True
    )


def sets_out_of_view(analysis: Analysis) -> list[JudgedSet]:
    """Other sets have no such segment as may be in view, so there are none then."""
    if not analysis.choices.has_sets or analysis.basis.focus:
        return []
    return [one for one in judged_sets(analysis) if one.name != analysis.sets.in_view]
