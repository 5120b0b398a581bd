"""A filter on the batches of a tally's files, by the rules for any file."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial

import numpy as np
import pyarrow as pa

from evalgui.predictions.cell_matching import CellMatcher, ColumnKind
from evalgui.predictions.conditions import Condition
from evalgui.predictions.filtering import no_rows_left
from evalgui.progress import Progress
from evalgui.tables import buffers
from evalgui.tallying.sources import Batch, Files


class BatchFilter:
    def __init__(self, files: Files, where: Sequence[Condition], progress: Progress) -> None:
        def all_parts(name: str) -> Iterator[pa.Array]:
            with closing(files.batches([name], (), lambda _share: progress(0))) as batches:
                for batch in batches:
                    yield from buffers.chunks_of(batch.cells[name])

        names = dict.fromkeys(condition.column for condition in where)
        kinds = {name: ColumnKind(name, files.head.head[name], partial(all_parts, name)) for name in names}
        self._where = where
        self._matchers = [CellMatcher(condition, kinds[condition.column]) for condition in where]
        self.columns = list(names)
        # The columns that are not only compared with a number, and so must be read as they are written.
        self.written = [one.column.name for one in self._matchers if one.bound is None]
        self.removed = 0  # rows, in the latest pass

    def kept_of(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """Cut each batch down. After the last, it raises InputError for a mistyped value or for no rows."""
        self.removed, has_rows = 0, False
        for batch in batches:
            kept = np.ones(len(batch.cells), np.bool_)
            for matcher in self._matchers:
                kept &= matcher.meets(buffers.whole(batch.cells[matcher.column.name]), batch.place)
            self.removed += len(kept) - int(np.count_nonzero(kept))
            if kept.any():
                has_rows = True
                yield batch if kept.all() else batch.only(kept)
        for matcher in self._matchers:
            if error := matcher.unknown_value():
                raise error
        if not has_rows:
            raise no_rows_left(self._where)
