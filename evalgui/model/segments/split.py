"""The user's choice of how to split the rows."""

from dataclasses import dataclass
from typing import Literal

Grouping = Literal["values", "bins", "day", "week", "month"]
DateOrder = Literal["dmy", "mdy"]


@dataclass(frozen=True)
class Split:
    """Whatever is None is inferred from the column."""

    column: str
    grouping: Grouping | None = None
    bins: int | None = None
    date_order: DateOrder | None = None
    fixed_prevalence: float | None = None  # at which the segments' precision and AP are also given
