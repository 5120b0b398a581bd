"""The sample that a target's intervals rest on."""

from evalgui.analysis.subject import Subject
from evalgui.analysis.subsets.applied import SegmentTarget
from evalgui.analysis.subsets.decided_rows import rescaled_design
from evalgui.analysis.target import Target
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty.sample import Sample
from evalgui.progress import Progress, in_stages, unwatched

# A pass over this many rows fits into one step of a drag.
_QUICK_ROWS = 20_000


def sample_of(subject: Subject, progress: Progress = unwatched) -> Sample:
    """`subject.sample`, in a way that can be cancelled while the rows of clusters are put in order."""
    if subject.design.clusters is not None:
        for rows, part in in_stages(subject.ranking.classes, progress):
            rows.ordered(part)
    return subject.sample


def evidence_of(target: Target, progress: Progress = unwatched) -> tuple[Sample, float | None]:
    """Give the sample that the intervals rest on, and the prevalence where that is taken as known."""
    if _has_estimated_mix(target):
        return target.memo("sample", lambda: _with_scale_as_weights(target)), None
    return sample_of(target.subject, progress), target.prevalence


def is_quick(target: Target) -> bool:
    """Whether the cells at a threshold come quickly enough for the window's own thread."""
    subject = target.subject
    if subject.predictions.size <= _QUICK_ROWS:
        return True
    if _has_estimated_mix(target):
        is_prepared = "sample" in target.memo
    else:
        is_prepared = "sample" in vars(subject) or not subject.design.is_weighted
    return is_prepared and subject.design.clusters is None


def _has_estimated_mix(target: Target) -> bool:
    """A stated prevalence is that of all rows. How it falls to a segment is as uncertain as its counts."""
    return isinstance(target, SegmentTarget) and target.is_rescaled


def _with_scale_as_weights(target: Target) -> Sample:
    subject, design = target.subject, rescaled_design(target.subject.design, target)
    return Sample(
        Ranking.build(subject.actual, subject.scores, design.weights, subject.lower_is_positive), design
    )
