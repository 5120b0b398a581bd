"""The columns that may show a file to be more than one table. They are read along with the predictions."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from evalgui.core.arrays import Integers
from evalgui.tables.class_columns import Classes
from evalgui.tables.filtered_table import FilteredTable


@dataclass(frozen=True, eq=False)
class CaseSample:
    """All of the table's rows that are about some of its cases."""

    column: str | None  # None where the rows of equal blocks are matched by their order
    rows: Integers  # ascending
    cases: Integers
    labels: Integers


@dataclass(frozen=True, eq=False)
class Survey:
    values: Mapping[str, Classes] = field(default_factory=dict)  # of each column below, for all rows
    sets: tuple[str, ...] = ()  # may tell training rows from test rows
    stacks: tuple[str, ...] = ()  # may name models or tasks, the likeliest first
    folds: str | None = None
    repeats: str | None = None  # numbers the repeats of a cross-validation
    sample: CaseSample | None = None  # only where cases repeat
    fold_columns: tuple[str, ...] = ()  # all that look like folds, whether they were read or not
    has_ids: bool = False

    def in_whole(self, cut: FilteredTable) -> "Survey":
        """Turn the survey of a filtered table into one with the file's row numbers."""
        values = {name: replace(one, codes=cut.widened(one.codes, -1)) for name, one in self.values.items()}
        sample = self.sample and replace(self.sample, rows=cut.rows[self.sample.rows])
        return replace(self, values=values, sample=sample)
