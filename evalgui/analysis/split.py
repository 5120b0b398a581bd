"""The user's choice of how to split the rows."""

from dataclasses import dataclass, replace

from evalgui.predictions.segments.grouping import Grouping
from evalgui.tables.dates import DateOrder

__all__ = ["DateOrder", "Grouping", "Split"]


@dataclass(frozen=True)
class Split:
    """How the rows are split into segments. Whatever is None is inferred from the column."""

    column: str
    grouping: Grouping | None = None
    bins: int | None = None
    date_order: DateOrder | None = None
    fixed_prevalence: float | None = None  # at which the segments' precision and AP are also given

    @property
    def of_rows(self) -> "Split":
        """The part that decides which row falls in which segment."""
        return replace(self, fixed_prevalence=None)
