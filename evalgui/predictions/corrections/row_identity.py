"""What tells a row from all others: its ID, or its number together with the hash of its data."""

import hashlib
import uuid
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Integers
from evalgui.predictions.filtering import column_parts
from evalgui.predictions.identifiers import repeats
from evalgui.predictions.joins.joined_table import main_table
from evalgui.predictions.joins.two_sides import SidesTable
from evalgui.predictions.predictions import Predictions
from evalgui.progress import Progress, in_stages, unwatched
from evalgui.tables import buffers
from evalgui.tables.cell_text import as_text
from evalgui.tables.fingerprint import fingerprint_as_read
from evalgui.tables.name_hints import Hint, hint_of
from evalgui.tables.table import Table
from evalgui.tables.values import to_ids

_hashes: WeakKeyDictionary[Table, str] = WeakKeyDictionary()


def data_hash(table: Table, progress: Progress = unwatched) -> str:
    """The hash under which the table's row numbers hold. The first call reads the whole file."""
    table = main_table(table)
    if table not in _hashes:
        if table.path is None or isinstance(table, SidesTable):
            found = _hash_of_cells(table, progress)
        else:  # a file that has changed since it was read is like no other
            found = fingerprint_as_read(table, progress) or uuid.uuid4().hex
        _hashes.setdefault(table, f"{found} {table.sheet}" if table.sheet else found)
    return _hashes[table]


def _hash_of_cells(table: Table, progress: Progress) -> str:
    """It goes by the cells as text, so the copy that a project saves has the same hash."""
    digest = hashlib.sha256()
    for name, step in in_stages(table.names, progress):
        step(0)
        texts = buffers.whole(as_text(table.read([name])[name])).cast(pa.large_string()).fill_null("")
        ends = np.frombuffer(texts.buffers()[1], np.int64)[texts.offset :][: len(texts) + 1]
        digest.update(np.diff(ends).tobytes())
        digest.update(memoryview(texts.buffers()[2] or b"")[ends[0] : ends[-1]])
    return digest.hexdigest()


def id_column(predictions: Predictions) -> str | None:
    """The column that tells one case from another, if there is one."""
    roles, head = predictions.roles, predictions.table.head
    for name in (roles.first_of, *(one.on for one in (roles.models_in, roles.truth, *roles.joined) if one)):
        if name in head.column_names:
            return name
    if any(finding.message.code == "repeated_ids" for finding in predictions.findings):
        return None
    for name in head.column_names:
        is_named_so = hint_of(name) & Hint.ID and name not in (roles.cluster, *roles.labels, *roles.scores)
        if is_named_so and not pa.types.is_nested(head[name].type):
            ids = to_ids(head[name], name)
            if ids.null_count < len(ids) and not repeats(ids).any():
                return name
    return None


def rows_with_ids(table: Table, name: str, ids: list[str], progress: Progress) -> dict[str, list[int]]:
    """Find all rows that have each of these IDs, in one pass."""
    found: dict[str, list[int]] = {}
    wanted, start = pa.array(ids, pa.large_string()), 0
    for cells in column_parts(table, name, progress):
        places = buffers.integers(pc.index_in(to_ids(cells, name), wanted))
        for row in np.flatnonzero(places >= 0).tolist():
            found.setdefault(ids[places[row]], []).append(start + row)
        start += len(cells)
    return found


def case_rows(predictions: Predictions, rows: Integers) -> Integers:
    """Give the row that stands for the case of each of `rows`. It differs only where models are stacked."""
    first_of: dict[int, int] = {}
    for stacked in (
        one.model_rows for one in (predictions, predictions.unlabelled) if one and one.model_rows
    ):
        for own in stacked.by_model.values():
            cases = np.flatnonzero(np.isin(own, rows))
            first_of.update(zip(own[cases].tolist(), stacked.first[cases].tolist(), strict=True))
    return np.array([first_of.get(row, row) for row in rows.tolist()], np.int64)


def positions_among(predictions: Predictions | None, rows: Integers) -> Integers:
    """Give the position among the predictions of each of the table's `rows`, or -1."""
    if predictions is None or not predictions.size:
        return np.full(len(rows), -1)
    if predictions.rows is None:
        return np.where(rows < predictions.size, rows, -1)
    used = predictions.rows
    places = np.minimum(used.searchsorted(rows.astype(used.dtype)), len(used) - 1)
    return np.where(used[places] == rows, places, -1)
