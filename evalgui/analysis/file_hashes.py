"""The hashes of the files that an analysis was computed from."""

from pathlib import Path

from evalgui.analysis.analysis import Analysis
from evalgui.progress import Progress
from evalgui.tables.fingerprint import fingerprint, fingerprint_as_read, fingerprint_if_unchanged
from evalgui.tables.places import exists
from evalgui.tables.table import FileSource


def hashes_as_read(analysis: Analysis, progress: Progress) -> dict[Path, str | None]:
    """A file that has changed since it was read has no hash, for its new one is not that of these numbers."""
    choices, file = analysis.choices, analysis.first_file
    hashes = {
        path: fingerprint_if_unchanged(path, one, progress) for path, one in file.read_cache.joined.items()
    }
    if isinstance(choices.source, FileSource):
        hashes[choices.source.path] = fingerprint_as_read(file.table, progress)
    if (second := choices.second_file) and second.path not in hashes:
        read = [basis for (source, _), (_, basis) in file.read_cache.second_files.items() if source == second]
        if read:
            hashes[second.path] = fingerprint_as_read(read[0].table, progress)
        else:
            hashes[second.path] = fingerprint(second.path, progress) if exists(second.path) else None
    return hashes
