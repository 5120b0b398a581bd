"""A tally as a table, under the column names of the data that was counted."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Floats, Integers
from evalgui.messages import N_, InputError, Message, quoted
from evalgui.progress import Progress, unwatched
from evalgui.tables import buffers, tally_format
from evalgui.tables.access import damaged, reading
from evalgui.tables.class_columns import to_classes
from evalgui.tables.column_use import Use
from evalgui.tables.table import MemoryTable, Table, name_key
from evalgui.tables.tally_format import Description, description_of
from evalgui.tables.values import CellSource, to_numbers

_NOT_SUMMED = N_("The tally {file} holds no sums of {name}; make it again with that column as an amount.")
_NOT_KEPT = {
    Use.COST: _NOT_SUMMED,
    Use.AMOUNT: _NOT_SUMMED,
    Use.SCORE: N_("The tally {file} holds no counts for {name}; make it again with that column as a score."),
    Use.SEGMENT: N_("The tally {file} is not split by {name}; make it again with that column as a segment."),
    Use.FILTER: N_("The tally {file} is not split by {name}, so make it again with that filter."),
}


def as_tally(table: Table) -> Table:
    """Return a TallyTable if the file is a tally, and otherwise the table itself."""
    if isinstance(table, TallyTable):
        return table
    if table.path and (description := description_of(table.path)):
        return TallyTable(table, table.path, description)
    if {tally_format.MODEL, tally_format.SCORE, tally_format.ROWS} <= set(table.names):
        # Read as an ordinary table, each entry would count as one row.
        raise InputError(
            "loose_tally",
            "{file} holds the counts of a tally without its description; open the tally's own file, "
            "or combine several tallies into one first.",
            file=table.name,
        )
    return table


def numbers_in(entries: pa.Table, name: str) -> Floats:
    return to_numbers(entries[name], CellSource(name))


class TallyTable(MemoryTable):
    """One row an entry. An amount is the entry's mean, so that the entry's weight gives back the sum."""

    has_rows = False

    def __init__(self, stored: Table, path: Path, description: Description) -> None:
        import pyarrow.parquet as pq

        self.description = description
        texts = [field.name for field in description.schema if field.type == pa.string()]
        with reading(path.name), pa.OSFile(str(path)) as file:
            parquet = pq.ParquetFile(file, read_dictionary=texts, page_checksum_verification=True)
            self.entries = entries = parquet.read(description.schema.names)
            if entries.column_names != description.schema.names or entries[tally_format.ROWS].null_count:
                raise damaged(path.name)
            columns = {description.label: entries[tally_format.LABEL].cast(pa.string())}
            columns |= dict.fromkeys(description.scores, entries[tally_format.SCORE])
            for name in description.amounts:
                sums, total = numbers_in(entries, tally_format.amount_column(name)), self.weights
                means = np.divide(sums, total, out=np.zeros(len(sums)), where=total != 0)
                columns[name] = buffers.number_array(means)
            for name in description.segments:
                columns[name] = entries[tally_format.segment_column(name)].cast(pa.string())
        super().__init__(stored.name, pa.table(columns))
        self.path, self.snapshot = path, stored.snapshot
        self.remarks = (Message("tally", "This is a tally: it holds counts for each score, not the rows."),)

    @property
    def counts(self) -> Floats:
        return numbers_in(self.entries, tally_format.COUNT if self.description.count else tally_format.ROWS)

    @property
    def weights(self) -> Floats:
        return numbers_in(self.entries, tally_format.WEIGHT) if self.description.weight else self.counts

    @property
    def rows_of_entries(self) -> Integers:
        """How many rows each of the first model's entries stands for. The other models' have 0."""
        rows, own = np.zeros(len(self.entries), np.int64), self.entries_of(self.description.scores[0])
        rows[own] = buffers.integers(self.entries[tally_format.ROWS])[own]
        return rows

    def entries_of(self, model: str) -> Integers:
        """The positions of the entries that count this model's scores."""
        name = buffers.plain_array([model], str)[0]  # a plain string would load pandas, which is slow
        return np.flatnonzero(buffers.flags(pc.equal(self.entries[tally_format.MODEL], name)))

    def known_class_sizes(self) -> list[tuple[str, int]]:
        own = self.entries_of(self.description.scores[0])  # every model counts the same rows
        found = to_classes(self.entries[tally_format.LABEL], CellSource(self.description.label))
        rows = buffers.integers(self.entries[tally_format.ROWS])[own]
        return replace(found, codes=found.codes[own]).weighted(rows).commonest_first()

    def take(self, rows: Integers, progress: Progress = unwatched) -> pa.Table:
        raise InputError(NO_ROWS.code, NO_ROWS.template)

    @property
    def preview(self) -> pa.Table:
        return self.entries

    def columns_for(self, use: Use) -> list[str]:
        recorded = self.description
        kept = {Use.COST: recorded.amounts, Use.SCORE: recorded.scores, Use.SEGMENT: recorded.segments}
        kept[Use.AMOUNT] = recorded.amounts
        kept[Use.FILTER] = (*recorded.segments, recorded.label)
        return list(kept.get(use, ()))

    def find(self, name: str, use: Use | None = None) -> str:
        if use in _NOT_KEPT and name_key(name) not in map(name_key, self.columns_for(use)):
            raise InputError(
                "not_in_tally", _NOT_KEPT[use], option=use.flag, file=self.name, name=quoted(name)
            )
        return super().find(name, use)


NO_ROWS = Message("tally_no_rows", "A tally holds counts, not rows, so there are none to list.")
NO_PAIRS = Message(
    "tally_no_pairs", "A tally counts each model separately, so they cannot be compared row by row."
)
NO_CLUSTERS = Message(
    "tally_no_clusters",
    "A tally does not know which rows belong together, so it has no clusters; "
    "open the data itself for those.",
)
NO_COST_INTERVAL = Message(
    "tally_no_cost_interval", "A tally holds sums of amounts, but not how much they vary."
)
