"""The column that says which rows belong together."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Integers
from evalgui.messages import InputError, quoted
from evalgui.predictions.columns import Columns
from evalgui.progress import unwatched
from evalgui.tables import buffers
from evalgui.tables.column_use import Use
from evalgui.tables.table import Table
from evalgui.tables.values import to_ids


def numbered_in_order(ids: pa.Array) -> Integers:
    """Number the IDs from 0 in order of first appearance. A missing one is -1."""
    return buffers.integers(pc.dictionary_encode(ids).indices)


def id_codes(columns: Columns, name: str, use: Use, rows: Integers | None = None) -> Integers:
    """Number the IDs of a column, or only of these `rows`, as `numbered_in_order` does."""
    cells = columns.cells(name)
    # Whole numbers are their own IDs, and as text they would take several times the memory.
    ids = buffers.whole(cells) if pa.types.is_integer(cells.type) else to_ids(cells, name, use)
    if rows is not None:
        ids = ids.take(buffers.index_array(rows))
    return numbered_in_order(ids)


def clusters_with_gaps(table: Table, name: str, rows: Integers) -> Integers:
    """Give the cluster of each of these rows. A row with no label may have none, and so stands alone."""
    codes = id_codes(Columns(table, unwatched), name, Use.CLUSTER, rows)
    return np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)


def cluster_codes(columns: Columns, name: str, rows: Integers | None) -> Integers:
    """The cluster of each row in use."""
    codes = id_codes(columns, name, Use.CLUSTER, rows)
    if codes.min() < 0:
        position = int(codes.argmin())
        raise InputError(
            "missing_cluster",
            "Column {column} has no value in {place}; every row needs a cluster, so fill it in.",
            option="--cluster",
            column=quoted(name),
            place=columns.table.place(position if rows is None else int(rows[position])),
        )
    if not codes.any():
        raise InputError(
            "one_cluster",
            "Column {column} puts every row in one cluster; choose one such as a patient's ID.",
            option="--cluster",
            column=quoted(name),
        )
    return codes
