"""What an analysis takes from the data: the rows in use, their sorted scores and their costs."""

from dataclasses import dataclass

import numpy as np

from evalgui.analysis.choices import Choices
from evalgui.analysis.class_set import ClassSet
from evalgui.analysis.split import Split
from evalgui.analysis.subject import Subject
from evalgui.analysis.subsets.applied import SegmentTarget
from evalgui.analysis.subsets.partition import Partition
from evalgui.analysis.subsets.splitting import segments_of
from evalgui.analysis.target import Target
from evalgui.core.arrays import Integers
from evalgui.core.counts import Costs
from evalgui.predictions.predictions import Predictions
from evalgui.progress import Progress
from evalgui.tables.table import FileSource, Table


class ReadCache:
    """What is read only when it is asked for, and then serves every analysis of the same rows."""

    def __init__(self, predictions: Predictions) -> None:
        self._predictions = predictions
        self._latest: tuple[Split, Partition] | None = None
        # Only the latest second file is kept, by its name and the time when it was written.
        self.second_files: dict[tuple[FileSource, int | None], tuple[Choices, Basis]] = {}

    def partition(self, split: Split, progress: Progress) -> Partition:
        latest = self._latest
        if latest is None or latest[0] != split.of_rows:
            segments = segments_of(self._predictions, split, progress)
            latest = self._latest = split.of_rows, Partition(segments, self._predictions)
        return latest[1]


@dataclass(frozen=True, eq=False)
class Basis:
    """All that depends on the data. A view that has drawn one basis need only move its markers."""

    table: Table
    predictions: Predictions
    targets: dict[str, Target]
    classes: ClassSet | None  # multiclass and multilabel
    read_cache: ReadCache
    focus: "Focus | None" = None  # where all of the above is that of one segment

    def within(self, partition: Partition, segment: int, earlier: "Basis | None" = None) -> "Basis":
        """Make the basis of one segment. It keeps the rows and sorted scores of an `earlier` one of it."""
        predictions = earlier.predictions if earlier else partition.predictions_in(segment)
        costs: dict[Predictions, Costs] = {}  # targets on the same rows share theirs
        targets: dict[str, Target] = {}
        for name, whole in self.targets.items():
            rows, lower = whole.subject.predictions, whole.subject.lower_is_positive
            if rows not in costs:
                costs[rows] = _costs_at(whole.costs, partition.members(rows)[segment])
            subject = earlier.targets[name].subject if earlier else None
            if subject is None or subject.lower_is_positive != lower:
                subject = Subject(predictions.of(name), whole.subject.index, name, lower)
            targets[name] = SegmentTarget(subject, costs[rows], whole)
        classes, focus = class_set_of(predictions, targets, earlier), Focus(self, partition, segment)
        return Basis(self.table, predictions, targets, classes, self.read_cache, focus)


def _costs_at(costs: Costs, positions: Integers) -> Costs:
    return {cell: cost[positions] if isinstance(cost, np.ndarray) else cost for cell, cost in costs.items()}


@dataclass(frozen=True)
class Focus:
    """The one segment that is being evaluated, and the basis of all rows."""

    whole: Basis
    partition: Partition
    segment: int


def class_set_of(
    predictions: Predictions, targets: dict[str, Target], earlier: Basis | None
) -> ClassSet | None:
    if predictions.task == "binary":
        return None
    subjects, kept = [target.subject for target in targets.values()], earlier and earlier.classes
    return kept if kept and kept.subjects == subjects else ClassSet(predictions, subjects)
