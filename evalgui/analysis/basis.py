"""What an analysis takes from the data: the rows in use, their sorted scores and their costs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from evalgui.analysis.choice_parts.split import Split
from evalgui.analysis.choices import Choices
from evalgui.analysis.class_set import ClassSet
from evalgui.analysis.combining.fit import MarkerFit
from evalgui.analysis.lazy import Memo, lazy
from evalgui.analysis.subject import Subject
from evalgui.analysis.subsets.applied import AppliedTarget, SegmentTarget
from evalgui.analysis.subsets.partition import Partition
from evalgui.analysis.subsets.splitting import segments_of
from evalgui.analysis.target import Target
from evalgui.core.arrays import Floats, Integers, ratio
from evalgui.core.counts import Costs
from evalgui.messages import InputError
from evalgui.predictions.corrections.placing import Placed
from evalgui.predictions.further_columns import AmountColumn, read_amount_column
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.verification import Verification, corrected, verification_of
from evalgui.progress import Progress, unwatched
from evalgui.tables.access import Snapshot
from evalgui.tables.gathering import release_unused
from evalgui.tables.table import FileSource, Table


class ReadCache:
    """What is read only when it is asked for, and then serves every analysis of the same rows."""

    def __init__(self, predictions: Predictions, joined: Mapping[Path, Snapshot] | None = None) -> None:
        self._predictions = predictions
        self.joined = joined or {}  # the further files that these rows came from, as they were then
        # The latest basis of each model of many classes or labels. The caches of all of them share it.
        self.models: dict[str | None, tuple[Choices, Basis]] = {}
        self._verifications = Memo()
        self._amounts: dict[Predictions, AmountColumn] = {}
        self._latest: tuple[Split, Partition] | None = None
        self._of_folds: ReadCache | None = None
        # Only the latest second file is kept, by its name and the time when it was written.
        self.second_files: dict[tuple[FileSource, int | None], tuple[Choices, Basis]] = {}
        # The latest basis of each set of one partition, with the targets of all rows that it was made from.
        self.sets: dict[Partition, dict[int, tuple[dict[str, Target], Basis]]] = {}

    def verification(self, rows: Predictions) -> Verification | None:
        """How having a label goes with the score, in these rows or in one model's own."""
        return self._verifications(rows, partial(verification_of, rows))

    def amounts(self, rows: Predictions, column: str, progress: Progress = unwatched) -> AmountColumn:
        """The money of these rows, or of one model's own. Only the latest column is kept."""
        kept = self._amounts.get(rows)
        if kept is None or kept.name != column:
            kept = self._amounts[rows] = read_amount_column(rows, column, progress)
        return kept

    def unlabelled_amounts(self, rows: Predictions, column: str) -> AmountColumn:
        """As `amounts`, for rows with no label. Text there stops nothing, but makes their sums NaN."""
        try:
            return self.amounts(rows, column)
        except InputError:
            unknown = self._amounts[rows] = AmountColumn(column, np.full(rows.size, np.nan), 0, False)
            return unknown

    def partition(self, split: Split, progress: Progress) -> Partition:
        latest = self._latest
        if latest is None or latest[0] != split.of_rows:
            segments = segments_of(self._predictions, split, progress)
            release_unused()
            latest = self._latest = split.of_rows, Partition(segments, self._predictions)
        return latest[1]

    def for_folds(self, predictions: Predictions) -> "ReadCache":
        """The folds of these rows have a cache of their own, so that they and the segments both stay."""
        cache = self._of_folds
        if cache is None or cache._predictions is not predictions:
            cache = self._of_folds = ReadCache(predictions)
        return cache


@dataclass(frozen=True, eq=False)
class Basis:
    """All that depends on the data. A view that has drawn one basis need only move its markers."""

    table: Table
    predictions: Predictions
    targets: dict[str, Target]
    classes: ClassSet | None  # multiclass and multilabel
    read_cache: ReadCache
    focus: "Focus | None" = None  # where all of the above is that of one segment
    place: "SetPlace | None" = None  # where it is that of one set, or of a segment of one
    fit: MarkerFit | None = (
        None  # in the first file's basis, if the combined model was fitted on its chosen set
    )
    corrections: Placed | None = None  # in the first file's basis

    @lazy
    def memo(self) -> Memo:
        """Results that outlast a drag."""
        return Memo()

    @lazy
    def class_totals(self) -> tuple[float, float]:
        """The weight of the positives and of the negatives, among the rows that any model uses."""
        if self.predictions.has_own_rows or not self.predictions.has_labels:
            return self.predictions.class_totals
        ranking = next(iter(self.targets.values())).subject.ranking
        return ranking.positives.total, ranking.negatives.total

    @property
    def prevalence(self) -> float:
        """The share of positives among those rows, in the file's own mix."""
        return ratio(self.class_totals[0], sum(self.class_totals))

    def within(self, partition: Partition, segment: int, earlier: "Basis | None" = None) -> "Basis":
        """Make the basis of one segment. It keeps the rows and sorted scores of an `earlier` one of it."""
        part = self._part(
            partition, segment, earlier, partial(SegmentTarget, partition=partition, segment=segment)
        )
        return replace(
            part, read_cache=self.read_cache, focus=Focus(self, partition, segment), place=self.place
        )

    def of_set(self, partition: Partition, index: int) -> "Basis":
        """Give the basis of one set, as if it were a file of its own. What still holds of it is kept."""
        kept = self.read_cache.sets.get(partition, {})
        self.read_cache.sets = {partition: kept}
        made_from, earlier = kept.get(index, ({}, None))

        def target_of(subject: Subject, costs: Costs, whole: Target, amounts: Floats | None) -> Target:
            if earlier and made_from[whole.name] is whole:
                return earlier.targets[whole.name]
            return Target(subject, costs, whole.asked_prevalence, amounts=amounts)

        if earlier and made_from == self.targets:
            return earlier
        fit = self.fit if self.fit and self.fit.set_name == partition.names[index] else None
        basis = self._part(partition, index, earlier, target_of, corrected, fit)
        kept[index] = self.targets, basis
        return basis

    def with_thresholds_of(self, chosen: "Basis") -> "Basis":
        """The same rows, at the thresholds that are chosen on other ones."""
        targets = dict(self.targets)
        for name in targets.keys() & chosen.targets.keys():
            own, other = self.targets[name], chosen.targets[name]
            make = partial(AppliedTarget, own.subject, own.costs, own.asked_prevalence, other, own.amounts)
            targets[name] = own.memo(("applied", other), make)
        return replace(self, targets=targets)

    def _part(
        self,
        partition: Partition,
        segment: int,
        earlier: "Basis | None",
        target_of: Callable[..., Target],
        adapted: Callable[[Predictions], Predictions] = lambda rows: rows,
        fit: MarkerFit | None = None,
    ) -> "Basis":
        predictions = earlier.predictions if earlier else adapted(partition.predictions_in(segment))
        costs: dict[Predictions, Costs] = {}  # targets on the same rows share theirs
        amounts: dict[Predictions, Floats] = {}
        targets: dict[str, Target] = {}
        for name, whole in self.targets.items():
            rows, lower = whole.subject.predictions, whole.subject.lower_is_positive
            if rows not in costs:
                costs[rows] = _costs_at(whole.costs, partition.members(rows)[segment])
                if whole.amounts is not None:
                    amounts[rows] = whole.amounts[partition.members(rows)[segment]]
            subject = earlier.targets[name].subject if earlier else None
            if subject is None or subject.lower_is_positive != lower:
                subject = Subject(
                    predictions.of(name), whole.subject.index, name, lower, fit.validation if fit else None
                )
            targets[name] = target_of(subject, costs[rows], whole, amounts=amounts.get(rows))
        read_cache = earlier.read_cache if earlier else ReadCache(predictions)
        return Basis(
            self.table, predictions, targets, class_set_of(predictions, targets, earlier), read_cache
        )


def _costs_at(costs: Costs, positions: Integers) -> Costs:
    return {cell: cost[positions] if isinstance(cost, np.ndarray) else cost for cell, cost in costs.items()}


@dataclass(frozen=True)
class Focus:
    """The one segment that is being evaluated, and the basis of all rows."""

    whole: Basis
    partition: Partition
    segment: int


@dataclass(frozen=True)
class SetPlace:
    """The one set that is being evaluated, and the rows that it takes its thresholds from."""

    name: str
    first_file: Basis  # all its rows, whichever set they are in
    chosen: Basis | None  # None in the set that is chosen on
    is_second_file: bool = False


def class_set_of(
    predictions: Predictions, targets: dict[str, Target], earlier: Basis | None
) -> ClassSet | None:
    if predictions.task == "binary":
        return None
    subjects, kept = [target.subject for target in targets.values()], earlier and earlier.classes
    return kept if kept and kept.subjects == subjects else ClassSet(predictions, subjects)
