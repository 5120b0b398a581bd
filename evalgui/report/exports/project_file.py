"""Saves a project, and beside it any data that has no file of its own."""

import hashlib
import re
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.file_hashes import hashes_as_read
from evalgui.analysis.projects.document import as_text
from evalgui.analysis.projects.project import Project
from evalgui.analysis.projects.refresh import approval_of
from evalgui.analysis.typed_thresholds import with_grades_written
from evalgui.progress import Progress, unwatched
from evalgui.report.saving import saving
from evalgui.tables.fingerprint import fingerprint
from evalgui.tables.table import FileSource, Table

_UNFIT_FOR_A_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]')


def save_project(
    analysis: Analysis,
    path: Path,
    progress: Progress = unwatched,
    recovers: Path | None = None,
    approves: bool = True,
) -> Project:
    """Unless it `approves` the thresholds as they are now, the earlier approval is saved again."""
    choices, table = analysis.choices, analysis.first_file.table
    has_file = isinstance(choices.source, FileSource)
    source = choices.source if isinstance(choices.source, FileSource) else _copy(table, path.parent, choices)
    choices = replace(with_grades_written(choices, analysis.first_file.predictions), source=source)
    if approves:
        choices = replace(choices, approval=approval_of(analysis))
    hashes = hashes_as_read(analysis, progress)
    if not has_file:
        hashes[source.path] = fingerprint(source.path, progress)
    name = None if has_file else table.name
    project = Project(choices, analysis.first_file.predictions.given_roles, hashes, name, recovers)
    with saving(path, choices, "utf-8") as file:
        file.write(as_text(project, path.parent))
    return project


def _copy(table: Table, folder: Path, choices: Choices) -> FileSource:
    """Save the table in `folder`. Its content gives its name, so it never takes the place of other data."""
    sink = pa.BufferOutputStream()
    pq.write_table(table.read(table.names), sink)
    content = sink.getvalue()
    mark = hashlib.sha256(content).hexdigest()[:8]
    path = folder.absolute() / f"{_UNFIT_FOR_A_NAME.sub('_', table.name)[:60]} {mark}.parquet"
    if not path.exists():
        with saving(path, choices) as file:
            file.write(content)
    return FileSource(path)
