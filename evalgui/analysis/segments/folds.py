"""The folds of a cross-validation. They are judged as segments are, and their AUCs are averaged."""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.split import Split
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.segments.results import partition_of
from evalgui.analysis.subject import Subject
from evalgui.analysis.subsets.partition import Partition, subset
from evalgui.analysis.target import NO_SCORES
from evalgui.core.arrays import Floats, Integers
from evalgui.core.curves import Polyline, exact_outlines, mean_curve
from evalgui.core.uncertainty.fold_mean import Fold, add_influence, mean_interval, variance_of
from evalgui.messages import InputError, Message, quoted
from evalgui.predictions.segments.grouping import MISSING_NAME, Segments
from evalgui.predictions.stacks.column_kinds import repeats_in
from evalgui.progress import Progress, in_stages, stage, unwatched

MOST_FOLDS = 1000
_NO_FOLD = Message("no_fold_with_both", "No fold has rows of both classes.")


@dataclass(frozen=True, eq=False)
class FoldMean:
    estimate: Estimate
    aucs: dict[str, float]  # of the folds that have one
    curves: dict[str, Polyline]  # their ROC curves

    @property
    def spread(self) -> float:
        """The standard deviation of the folds' AUCs."""
        return float(np.std(list(self.aucs.values()), ddof=1)) if len(self.aucs) > 1 else math.nan


def by_folds(analysis: Analysis, progress: Progress = unwatched) -> Analysis:
    """The rows in view at the same thresholds, with the folds as their segments."""
    return analysis.memo("folds", lambda: _split_into_folds(analysis, progress))


def _split_into_folds(analysis: Analysis, progress: Progress) -> Analysis:
    choices, basis, predictions = analysis.choices, analysis.basis, analysis.predictions
    assert choices.roles.folds is not None
    # The first fold of one repeat has nothing to do with the first fold of another.
    split = Split(choices.roles.folds, "values", cross=predictions.survey.repeats)
    basis = replace(basis, focus=None, read_cache=basis.read_cache.for_folds(predictions))
    outcomes = {name: analysis.nearest_outcome(name) for name in {*analysis.decided, choices.target} if name}
    found = Analysis(replace(choices, split=split, segment=None), basis, outcomes)
    try:
        count = len(partition_of(found, progress).names)
    except InputError as error:
        error.option = "--folds"
        raise
    if count > MOST_FOLDS:
        raise InputError(
            "too_many_folds",
            "Column {column} has {count:,} values, too many to be folds; choose another column.",
            option="--folds",
            column=quoted(split.column),
            count=count,
        )
    return found


def fold_means(analysis: Analysis, progress: Progress = unwatched) -> dict[str | None, FoldMean]:
    """Average each target's AUC over the folds. With several classes, None has their macro average."""
    partition = partition_of(by_folds(analysis, stage(progress, 0, 0.2)))
    subjects = tuple(target.subject for target in analysis.targets.values())
    confidence = analysis.choices.uncertainty.confidence
    return subjects[0].memo(
        ("fold_means", partition, subjects, confidence),
        lambda: _Averager(partition, confidence).means(subjects, stage(progress, 0.2, 1)),
    )


class _Averager:
    def __init__(self, partition: Partition, confidence: float) -> None:
        self._partition, self._confidence, self._rows = partition, confidence, partition.predictions
        self._design = Subject(self._rows, 0, "", False).design
        of_folds = _repeat_of_each(partition.segments) if self._design.clusters is None else []
        self._repeat_count = max(len(set(of_folds)), 1)
        self._repeats: Integers | None = None
        if self._repeat_count > 1:
            numbers = np.unique(of_folds, return_inverse=True)[1]
            self._repeats = numbers[partition.segments.of(self._rows)]

    def means(self, subjects: tuple[Subject, ...], progress: Progress) -> dict[str | None, FoldMean]:
        folds = {subject: self._folds_of(subject, part) for subject, part in in_stages(subjects, progress)}
        means: dict[str | None, FoldMean] = {one.name: self._mean({one: folds[one]}) for one in subjects}
        return means if self._rows.task == "binary" else means | {None: self._mean(folds)}

    def _folds_of(self, subject: Subject, progress: Progress) -> dict[str, Fold]:
        own, found = subject.predictions, {}
        members, names = self._partition.members(own), self._partition.names
        for index, name in enumerate(names if subject.has_scores else ()):
            progress(index / len(names))
            if _is_blank(self._partition.segments, name) or not len(positions := members[index]):
                continue
            rows = subset(own, positions, {subject.name: own.scores[subject.name][positions]})
            part = subject.on(rows)
            if own is not self._rows:
                positions = self._rows.all_rows.searchsorted(rows.all_rows)
            if part.ranking.has_both_classes:
                found[name] = Fold(part.ranking, positions, part.areas.roc_auc)
        return found

    def _mean(self, folds: dict[Subject, dict[str, Fold]]) -> FoldMean:
        """Average over the subjects within each fold, and then over the folds."""
        sizes = Counter(name for own in folds.values() for name in own)
        in_fold = {
            name: [own[name] for own in folds.values() if name in own]
            for name in self._partition.names
            if sizes[name]
        }
        aucs = {name: _mean_of([fold.auc for fold in own]) for name, own in in_fold.items()}
        if not aucs:
            reason = _NO_FOLD if self._rows.scores else NO_SCORES
            return FoldMean(Estimate("mean_roc_auc", math.nan, reason), {}, {})
        influence: Floats = np.zeros(self._rows.size)
        for own in filter(None, folds.values()):
            centre = _mean_of([fold.auc for fold in own.values()])
            for name, fold in own.items():
                add_influence(influence, fold, centre, 1 / (len(aucs) * sizes[name]))
        mean, variance = _mean_of(list(aucs.values())), variance_of(influence, self._design, self._repeats)
        cases = min(subject.sample.fewest_cases for subject in folds if folds[subject]) / self._repeat_count
        interval = mean_interval(mean, variance, cases, self._confidence)
        curves = {
            name: mean_curve([exact_outlines(fold.ranking)[0] for fold in own])
            for name, own in in_fold.items()
        }
        return FoldMean(Estimate("mean_roc_auc", mean, interval=interval), aucs, curves)


def _mean_of(values: list[float]) -> float:
    return math.fsum(values) / len(values)


def _is_blank(segments: Segments, name: str) -> bool:
    if crossing := segments.crossing:
        name = crossing.first.names[crossing.pairs[name][0]]
    return name == MISSING_NAME


def _repeat_of_each(segments: Segments) -> list[int]:
    """Number each fold's repeat. It is empty where nothing says that there are repeats."""
    if crossing := segments.crossing:
        return [crossing.pairs[name][1] for name in segments.names]
    numbers = repeats_in(name for name in segments.names if name != MISSING_NAME)
    return numbers + numbers[:1] * (len(segments.names) - len(numbers))
