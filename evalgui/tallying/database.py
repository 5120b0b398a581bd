"""An embedded DuckDB that groups a stream of rows within a memory limit, spilling to disk.

It sees only the stream: it opens none of the user's files, loads no extension and has no network.
"""

import os
import tempfile
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from evalgui.messages import InputError
from evalgui.progress import Cancelled, Progress
from evalgui.tables import memory
from evalgui.tables.limits import MEGABYTE
from evalgui.tallying.request import Request

STREAM = "stream"
Stream = Callable[[Progress], Generator[pa.RecordBatch]]

_LEAST_MEMORY = _MEMORY_A_THREAD = 128 * MEGABYTE
_RESULT_ROWS = 2**18
_PATIENCE = 0.05  # seconds between looks at whether the work is still wanted


@contextmanager
def database(request: Request) -> Iterator["Database"]:
    parent = request.temp_dir or Path(tempfile.gettempdir())
    try:
        spill = tempfile.TemporaryDirectory(prefix="evalgui-tally-", dir=parent, ignore_cleanup_errors=True)
    except OSError as error:
        raise _no_room(parent) from error
    # The other half is for Python, and for the rows on their way in and out.
    room = max((request.memory_limit or memory.available() // 2) // 2, _LEAST_MEMORY)
    with spill as folder:
        settings: dict[str, Any] = {
            "memory_limit": f"{room}B",
            "threads": max(min(os.cpu_count() or 1, room // _MEMORY_A_THREAD), 1),
            "temp_directory": folder,
            "preserve_insertion_order": False,
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
        }
        with closing(duckdb.connect(config=settings)) as connection:
            connection.execute("SET enable_progress_bar = false; SET enable_external_access = false")
            yield Database(connection, parent)


def _no_room(folder: Path) -> InputError:
    return InputError(
        "no_room_to_spill",
        "Temporary files cannot be written in {folder}; free some space there, or choose another folder.",
        option="--temp-dir",
        folder=folder,
    )


class Database:
    def __init__(self, connection: duckdb.DuckDBPyConnection, temp_dir: Path) -> None:
        self._connection, self._temp_dir = connection, temp_dir
        self._share, self._is_stopped = 0.0, False
        self._error: BaseException | None = None

    def run(self, query: str, stream: Stream, progress: Progress) -> Generator[pa.Table]:
        """The result of a query on the table STREAM, a part at a time. The stream must not be empty."""
        self._share = 0.0
        with closing(self._remembering_errors(stream(self._note))) as batches, ThreadPoolExecutor(1) as pool:
            watched = partial(self._watched, pool, progress)
            first = watched(partial(next, batches))
            rows = pa.RecordBatchReader.from_batches(first.schema, chain([first], batches))
            # As a bare stream, since pyarrow's scanner would read ahead without a limit.
            self._connection.register(STREAM, rows.__arrow_c_stream__())
            with watched(lambda: self._connection.sql(query).to_arrow_reader(_RESULT_ROWS)) as result:
                while (part := watched(partial(next, result, None))) is not None:
                    yield pa.Table.from_batches([part])

    def _note(self, share: float) -> None:
        if self._is_stopped:
            raise Cancelled
        self._share = share

    def _remembering_errors(self, batches: Generator[pa.RecordBatch]) -> Generator[pa.RecordBatch]:
        """Pass the batches on, and keep any error itself, which DuckDB would turn into text."""
        try:
            yield from batches
        except Exception as error:
            self._error = error
            raise

    def _watched(self, pool: ThreadPoolExecutor, progress: Progress, work: Callable[[], Any]) -> Any:
        """Do the work on another thread, so that this one can report progress and be interrupted."""
        future = pool.submit(work)
        try:
            progress(self._share)
            while not wait([future], _PATIENCE).done:
                progress(self._share)
        except BaseException:
            self._is_stopped = True
            while not wait([future], _PATIENCE).done:
                self._connection.interrupt()
            raise
        error = future.exception()
        if error is None:
            return future.result()
        if self._error:
            raise self._error from None
        # Errors that pass through Arrow's reader keep only their text.
        if str(error).startswith("Out of Memory") and "max_temp_directory_size" not in str(error):
            raise InputError(
                "tally_memory",
                "The memory limit is too low for this tally; raise it.",
                option="--memory-limit",
            ) from error
        if str(error).startswith(("IO Error", "Out of Memory")):
            raise _no_room(self._temp_dir) from error
        raise error
