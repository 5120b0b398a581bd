"""Makes a tally and saves it, whole or not at all."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from evalgui.analysis.choices import Choices
from evalgui.messages import InputError, Message
from evalgui.progress import Progress, stage, unwatched
from evalgui.report.saving import saving
from evalgui.tables import tally_format
from evalgui.tables.folders import PARQUET_SUFFIXES
from evalgui.tables.table import MemoryTable
from evalgui.tallying.counting import counting
from evalgui.tallying.request import Request


@dataclass
class SavedTally:
    doubts: Sequence[Message]  # about the columns; the file does not keep them
    notices: Sequence[Message]  # as on opening it
    rows: int = 0
    entries: int = 0
    is_coarse: bool = False


def save_tally(request: Request, path: Path, progress: Progress = unwatched) -> SavedTally:
    _check_destination(path)
    with counting(request, path, stage(progress, 0, 0.98)) as counted:
        saved, first = SavedTally(counted.doubts, counted.notices), counted.description.scores[0]

        def noted() -> Iterator[pa.Table]:
            for part in counted.entries:
                of_first = part.filter(pc.field(tally_format.MODEL) == first)
                saved.rows += pc.sum(of_first[tally_format.ROWS]).as_py() or 0
                saved.entries += len(part)
                saved.is_coarse |= part[tally_format.HIGHEST].null_count < len(part)
                yield part
            progress(1)

        # The count has checked the path against its sources, which need not be on this computer.
        with saving(path, Choices(MemoryTable(path.name, pa.table({})))) as file:
            tally_format.write_tally(file, counted.description, noted())
    return saved


def _check_destination(path: Path) -> None:
    """Refuse a path that cannot be written before the count starts, since that may take hours."""
    if path.suffix.lower() not in PARQUET_SUFFIXES:
        raise InputError(
            "tally_name", "A tally is a Parquet file; give it a name that ends in .parquet.", option="-o"
        )
    if not _can_be_written(path):
        raise InputError(
            "cannot_save",
            "{file} cannot be written; choose a folder that exists and that you can save files in.",
            option="-o",
            file=path,
        )


def _can_be_written(path: Path) -> bool:
    try:
        return not path.is_dir() and path.parent.is_dir() and os.access(path.parent, os.W_OK)
    except OSError:  # such as a name that is too long
        return False
