"""The rows that a paper reports on: each set and each segment, at the thresholds that were chosen."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.split import Split
from evalgui.analysis.comparison.pairs import auc_tests, has_models
from evalgui.analysis.segments.judged_sets import judged_sets
from evalgui.analysis.subsets.partition import shown_name
from evalgui.core.comparison.differences import Difference, with_holm_by_key
from evalgui.core.counts import Counts
from evalgui.messages import _, quoted
from evalgui.predictions.predictions import Predictions
from evalgui.progress import Progress, unwatched

MOST_SEGMENTS = 12  # of one split


class PaperGroup(NamedTuple):
    name: str
    analysis: Analysis  # as if these rows were in view


class PaperSplit(NamedTuple):
    title: str
    groups: list[PaperGroup]  # the largest segments, in their natural order
    total: int  # of the segments that have rows

    @property
    def shortening_note(self) -> str:
        text = _("Of the {total:,} segments by {name}, the {shown} largest are given.")
        shown = len(self.groups)
        return (
            text.format(total=self.total, name=quoted(self.title), shown=shown) if self.total > shown else ""
        )


def suits_a_paper(analysis: Analysis) -> bool:
    return has_models(analysis) and analysis.predictions.has_labels


def set_groups(analysis: Analysis, progress: Progress = unwatched) -> list[PaperGroup]:
    """List the sets that have labels, with the chosen one first. Without sets it is all rows."""
    if not analysis.choices.has_sets:
        return [PaperGroup(_("All"), analysis.whole)]
    sets = (one for one in judged_sets(analysis, progress) if one.analysis.predictions.size)
    return [PaperGroup(shown_name(one.name), one.analysis) for one in sets]


def segment_groups(analysis: Analysis, progress: Progress = unwatched) -> list[PaperSplit]:
    """Split the set in view by the window's column, and by each further one of the report."""
    whole, choices = analysis.whole, analysis.choices
    splits = dict.fromkeys(filter(None, [choices.split, *map(Split, choices.report.splits)]))
    return whole.memo("paper_splits", lambda: [_split(whole, one, progress) for one in splits])


def _split(whole: Analysis, split: Split, progress: Progress) -> PaperSplit:
    partition, groups = whole.basis.read_cache.partition(split, progress), []
    sizes, column = partition.members(whole.predictions).sizes, partition.segments.title
    for index in sorted(np.argsort(-sizes, kind="stable")[:MOST_SEGMENTS].tolist()):
        if sizes[index]:
            name, basis = partition.names[index], whole.basis.within(partition, index)
            own = Analysis(replace(whole.choices, split=split, segment=name), basis)
            groups.append(PaperGroup(_("{name}: {text}").format(name=column, text=shown_name(name)), own))
    return PaperSplit(column, groups, int(np.count_nonzero(sizes)))


def class_sizes(rows: Predictions) -> tuple[float, float]:
    """Count the positives and the negatives as they were observed, without their weights."""
    actual = np.asarray(rows.actual, bool)
    if rows.counts is None:
        return int(actual.sum()), int((~actual).sum())
    return float(rows.counts[actual].sum()), float(rows.counts[~actual].sum())


def observed_counts(analysis: Analysis, name: str) -> Counts | None:
    """The 2×2 table before any rescaling to a prevalence, or None where the goal is out of reach."""
    outcome = analysis.outcome_of(name)
    return outcome.deciding.target.subject.ranking.counts(outcome.deciding.threshold) if outcome else None


def reference_of(analysis: Analysis) -> str | None:
    """The model that the others are compared with, if there are others."""
    reference = analysis.choices.report.compare_with
    return reference if reference in analysis.targets and len(analysis.targets) > 1 else None


def reference_tests(analysis: Analysis, progress: Progress = unwatched) -> dict[str, Difference]:
    """Each other model's AUC minus the reference's. Holm's adjustment is for these tests alone."""
    if (reference := reference_of(analysis)) is None:
        return {}
    found = {}
    for (first, second), test in auc_tests(analysis, progress).items():
        if second == reference:
            found[first] = test
        elif first == reference:
            found[second] = replace(test, value=-test.value, low=-test.high, high=-test.low, z=-test.z)
    return with_holm_by_key(found)
