"""Quick access to any span of a text, also one that is compressed or in another encoding."""

import shutil
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from evalgui.tables import limits
from evalgui.tables.formats.blocks import Block

_IN_MEMORY = 128 * limits.MEGABYTE


def read_spans(file: IO[bytes], spans: Sequence[tuple[int, int]]) -> list[bytes]:
    found = []
    for start, end in spans:
        file.seek(start)
        found.append(file.read(end - start))
    return found


class Spool:
    """A plain copy of a text. A large one lies in a temporary file that the system deletes."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._lock = threading.Lock()
        self.close = weakref.finalize(self, self._file.close)

    @staticmethod
    def has_room(size: int) -> bool:
        try:
            return size <= _IN_MEMORY or 2 * size < shutil.disk_usage(tempfile.gettempdir()).free
        except OSError:
            return False

    def copying(self, blocks: Iterable[Block]) -> Iterator[Block]:
        for block in blocks:
            self._file.seek(block.offset)
            self._file.write(block.data)
            yield block

    def spans(self, spans: Sequence[tuple[int, int]]) -> list[bytes]:
        with self._lock:
            return read_spans(self._file, spans)
