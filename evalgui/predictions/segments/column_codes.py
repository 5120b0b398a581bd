"""A column of any length as its distinct values and a small code a row, read a part at a time."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Floats, Integers
from evalgui.progress import Progress
from evalgui.tables import buffers
from evalgui.tables.column_use import Use
from evalgui.tables.table import Table
from evalgui.tables.values import CellSource, to_numbers

MOST_VALUES = 50_000


@dataclass(frozen=True, eq=False)
class DistinctValues:
    values: pa.Array  # without null; only the first ones where there are too many
    parts: list[Integers] | None  # each row's place in `values` plus one, or 0; None where there are too many

    def recoded(self, codes: Integers, missing: int) -> Integers:
        """Give each row's new code, from the new code of each value."""
        assert self.parts is not None
        lookup = np.append(missing, codes).astype(np.min_scalar_type(missing))
        return np.concatenate([lookup.take(part) for part in self.parts])


def _parts(table: Table, column: str, progress: Progress) -> Generator[pa.Array, None, None]:
    for batch in table.batches([column], progress):
        yield from buffers.chunks_of(batch[column])


def read_distinct(
    table: Table, column: str, progress: Progress, simplified: Callable[[pa.Array], pa.Array] | None = None
) -> DistinctValues:
    known: pa.Array | None = None
    parts = []
    with closing(_parts(table, column, progress)) as chunks:
        for cells in chunks:
            is_encoded = pa.types.is_dictionary(cells.type)
            if not is_encoded:
                cells = pc.dictionary_encode(simplified(_hashable(cells)) if simplified else _hashable(cells))
            values = simplified(cells.dictionary) if simplified and is_encoded else cells.dictionary
            known = pc.unique(values if known is None else pa.concat_arrays([known, values])).drop_null()
            if len(known) > MOST_VALUES:
                return DistinctValues(known, None)
            places = buffers.integers(pc.index_in(values, value_set=known)) + 1
            parts.append(
                np.append(places, 0).astype(np.min_scalar_type(len(known)))[buffers.integers(cells.indices)]
            )
    return DistinctValues(known, parts)


def _hashable(cells: pa.Array) -> pa.Array:
    if pa.types.is_float16(cells.type):
        return cells.cast(pa.float64())
    is_odd = pa.types.is_null(cells.type) or pa.types.is_string_view(cells.type)
    return cells.cast(pa.large_string()) if is_odd else cells


def read_numbers(table: Table, column: str, progress: Progress) -> Iterator[tuple[int, Floats]]:
    """Yield the column in parts, each as the index of its first row and its numbers."""
    start = 0
    origin = CellSource(column, lambda row: table.place(start + row), Use.SEGMENT)
    with closing(_parts(table, column, progress)) as chunks:
        for cells in chunks:
            yield start, to_numbers(cells, origin)
            start += len(cells)
