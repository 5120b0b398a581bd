"""The sets of an analysis. Each has a basis of its own, with the thresholds of the one that is chosen on."""

from dataclasses import replace

import numpy as np

from evalgui.analysis.basis import Basis, SetPlace
from evalgui.analysis.choice_parts.split import Split
from evalgui.analysis.file_basis import FileBasis
from evalgui.analysis.sets import set_names
from evalgui.analysis.sets.second_file import SecondFile, lacks_target, read_second_file
from evalgui.analysis.subsets.partition import Partition
from evalgui.messages import InputError, listed, quoted
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.segments.grouping import count_codes
from evalgui.predictions.stacks.column_kinds import usual_set_to_choose_on
from evalgui.progress import Progress, unwatched
from evalgui.tables.values import class_key


class SetBases:
    """`is_resolved` says whether the names are ones that evalgui gave, and not typed by the user."""

    def __init__(self, file: FileBasis, progress: Progress = unwatched, is_resolved: bool = True) -> None:
        self._file, self._is_resolved = file, is_resolved
        choices, basis = file
        self._partition, column = None, choices.sets.column
        if column is None:
            self.names = [set_names.first_file_name(choices, basis.table.name, basis.table.sheet)]
            self.chosen = self.names[0]
        else:
            self._partition = _partition_by(column, basis, progress)
            self.names = list(self._partition.names)
            self.chosen = self._set_to_choose_on()
        self.second = set_names.second_file_name(choices, self.names) if choices.second_file else None
        self.names += filter(None, [self.second])

    @property
    def in_view(self) -> str:
        return self._file.choices.sets.shown or self.chosen

    def second_file(self, progress: Progress = unwatched) -> SecondFile:
        return read_second_file(self._file, progress)

    def _find(self, typed: str) -> str | None:
        found = (name for name in self.names if class_key(name) == class_key(typed))
        return typed if typed in self.names else next(found, None)

    def _set_to_choose_on(self) -> str:
        typed = self._file.choices.sets.chosen
        if typed is None and not self._is_resolved:
            raise InputError(
                "which_set",
                "Say which set to choose thresholds on: one of {names}.",
                option="--choose-on",
                names=listed(self.names),
            )
        if typed is None:
            usable = [name for name in self.names if self._has_evidence(name) and not self._lacking_in(name)]
            return usual_set_to_choose_on(str(self._file.choices.sets.column), usable or self.names)
        if (name := self._find(typed)) is None:
            raise set_names.unknown_set(typed, self.names, "--choose-on")
        return name

    def _lacking_in(self, name: str) -> list[str]:
        """The models or labels that have their own rows, and none of them in this set."""
        by_model = self._file.basis.predictions.by_model
        return [model for model, rows in by_model.items() if not self._has_evidence(name, rows)]

    def _has_evidence(self, name: str, rows: Predictions | None = None) -> bool:
        assert self._partition is not None
        rows = rows or self._file.basis.predictions
        members = self._partition.members(rows)[self.names.index(name)]
        return bool(len(members) and (rows.weights is None or rows.weights[members].any()))

    def rows_in_chosen_clusters(self) -> dict[str, int]:
        """For each other set that has any, count its rows whose cluster is in the chosen set too."""
        rows = self._file.basis.predictions
        if self._partition is None or rows.clusters is None:
            return {}
        members = self._partition.members(rows)
        is_chosen = np.zeros(rows.size, np.bool_)  # by cluster
        is_chosen[rows.clusters[members[self.names.index(self.chosen)]]] = True
        counts = count_codes(members.codes[is_chosen[rows.clusters]], len(self._partition.names))
        found = zip(self._partition.names, map(int, counts), strict=True)
        return {name: count for name, count in found if count and name != self.chosen}

    def _own_basis(self, name: str, progress: Progress) -> Basis:
        if name == self.second:
            return self.second_file(progress).basis
        if self._partition is None:
            return self._file.basis
        return self._file.basis.of_set(self._partition, self.names.index(name))

    def basis_of(self, name: str, progress: Progress = unwatched) -> Basis:
        first_file = self._file.basis
        chosen = replace(
            self._own_basis(self.chosen, progress), place=SetPlace(self.chosen, first_file, None)
        )
        if name == self.chosen:
            return chosen
        place = SetPlace(name, first_file, chosen, name == self.second)
        return replace(self._own_basis(name, progress).with_thresholds_of(chosen), place=place)

    def shown(self, progress: Progress) -> FileBasis:
        """Give the basis of the set in view, and the choices with the sets' names as the data spells them."""
        choices, typed = self._file.choices, self._file.choices.sets.shown
        name = self.chosen if typed is None else self._find(typed)
        if name is None and not self._is_resolved:
            raise set_names.unknown_set(str(typed), self.names, "--show-set")
        name = name or self.chosen  # the set has gone, as when a filter leaves it no rows
        sets = replace(choices.sets, shown=None if name == self.chosen else name)
        if self._partition:
            sets = replace(sets, column=self._partition.segments.column, chosen=self.chosen)
            if not self._has_evidence(self.chosen):
                raise InputError(
                    "nothing_to_choose_on",
                    "Set {name} has no labelled rows that count; choose thresholds on another set.",
                    option="--choose-on",
                    name=quoted(self.chosen),
                )
            if lacking := self._lacking_in(self.chosen):
                raise InputError(
                    "nothing_to_choose_on",
                    "Set {name} has no usable rows for {models}; choose thresholds on another set, or leave "
                    "those columns out.",
                    option="--choose-on",
                    name=quoted(self.chosen),
                    models=listed(lacking),
                )
        elif name == self.chosen:
            return FileBasis(replace(choices, sets=sets), self._file.basis)
        basis = self.basis_of(name, progress)
        if choices.target is not None and choices.target not in basis.targets:
            raise lacks_target(basis, choices.target)
        return FileBasis(replace(choices, sets=sets), basis)


def _partition_by(column: str, file: Basis, progress: Progress) -> Partition:
    if kept := next((one for one in file.read_cache.sets if one.segments.column == column), None):
        return kept
    try:
        partition = file.read_cache.partition(Split(column, "values"), progress)
    except InputError as error:
        error.option = "--sets"
        raise
    set_names.check_set_count(partition)
    return partition
