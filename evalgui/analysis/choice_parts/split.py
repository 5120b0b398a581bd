"""The user's choices of how to split the rows: into segments, and into sets."""

from dataclasses import dataclass, replace
from typing import Any

from evalgui.messages import N_, InputError
from evalgui.predictions.conditions import Condition
from evalgui.predictions.segments.grouping import CROSS, Grouping, SharedClass
from evalgui.predictions.segments.merging import Merge
from evalgui.tables.dates import DateOrder
from evalgui.tables.values import class_key

__all__ = ["DateOrder", "Grouping", "Sets", "SharedClass", "Split"]


@dataclass(frozen=True)
class Split:
    """How the rows are split into segments. Whatever is None is inferred from the column."""

    column: str
    grouping: Grouping | None = None
    bins: int | None = None
    date_order: DateOrder | None = None
    fixed_prevalence: float | None = None  # at which the segments' precision and AP are also given
    edges: tuple[float, ...] = ()  # the lowest value of each bin but the first, in place of `bins`
    merges: tuple[Merge, ...] = ()
    cross: str | None = None  # a second column, whose grouping is always inferred
    against_all: SharedClass | None = None  # every segment is given all rows of this class
    reference: str | None = None  # the segment that the others' rates are divided by
    where: tuple[Condition, ...] = ()  # two segments: the rows that meet all of these, and the rest

    def revised(self, **changes: Any) -> "Split":
        """Make the changes. What was chosen for another way of grouping goes."""
        implied: dict[str, Any] = {}
        if changes.get("merges"):
            implied["grouping"] = "values"
        if changes.get("bins") or changes.get("edges"):
            implied |= {"grouping": "bins", "bins": None, "edges": ()}
        grouping = (implied | changes).get("grouping", self.grouping)
        if grouping != "bins":
            implied["edges"] = ()
        if grouping != "values":
            implied["merges"] = ()
        if changes.keys() - {"fixed_prevalence"}:
            implied["reference"] = None  # the new segments may not have it
        return replace(self, **implied | changes)

    def check(self) -> None:
        """Refuse choices that cannot hold together."""
        if self.where and (self.grouping or self.merges or self.column != self.where[0].column):
            template = N_("Conditions make the segments by themselves; give no other column and no grouping.")
            raise InputError("conditions_not_alone", template, option="--by-where")
        if self.edges and (self.bins or self.grouping != "bins"):
            template = N_("Edges set the bins by themselves; give no number of bins and no other grouping.")
            raise InputError("edges_not_alone", template, option="--edges")
        if self.merges and self.grouping != "values":
            template = N_("Only values can be merged, and not bins or periods.")
            raise InputError("merge_needs_values", template, option="--merge")
        if self.cross is not None and class_key(self.cross) == class_key(self.column):
            template = N_("A column cannot be crossed with itself; choose another.")
            raise InputError("crossed_with_itself", template, option="--cross")
        if self.cross is not None and self.against_all:
            template = N_("Crossed columns cannot share a class; filter on the second column instead.")
            raise InputError("crossed_and_shared", template, option="--against-all")
        if self.reference is not None and self.against_all:
            template = N_("Segments that share a class have no ratios; give no reference, or share no class.")
            raise InputError("reference_and_shared", template, option="--reference")

    @property
    def title(self) -> str:
        columns = dict.fromkeys([self.column, *(one.column for one in self.where)])
        return CROSS.join([*columns, *filter(None, [self.cross])])

    @property
    def of_rows(self) -> "Split":
        """The part that decides which row falls in which segment."""
        return replace(self, fixed_prevalence=None, reference=None)


@dataclass(frozen=True)
class Sets:
    """Thresholds are chosen on one set of rows, and frozen for the others. A second file is one more set."""

    column: str | None = None  # without one, the whole first file is the set that is chosen on
    chosen: str | None = None
    shown: str | None = None  # None shows the set that is chosen on
    second_name: str | None = None  # what the user calls the second file
