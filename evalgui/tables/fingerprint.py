"""The content hash by which projects and reports name their data."""

import hashlib
from pathlib import Path

from evalgui.messages import InputError
from evalgui.progress import Progress, in_stages, unwatched
from evalgui.tables.access import Snapshot, reading
from evalgui.tables.table import Table

_BLOCK = 1 << 22
_known: dict[tuple[Path, int, int, int], str] = {}


def fingerprint(path: Path, progress: Progress = unwatched) -> str:
    """Return the SHA-256 of a file, or for a folder that of its parts' hashes and relative names."""
    with reading(path.name):
        if not path.is_dir():
            return _of_file(path, progress)
        parts = (part.relative_to(path) for part in path.rglob("*") if part.is_file())
        names = sorted(part.as_posix() for part in parts if _is_data(part))
        listing = hashlib.sha256()
        for name, part in in_stages(names, progress):
            own = _of_file(path / name, part)
            listing.update(f"{own}  {name}\n".encode(errors="surrogateescape"))
        return listing.hexdigest()


def fingerprint_as_read(table: Table, progress: Progress = unwatched) -> str | None:
    """Hash the table's file. Returns None if it has none, or if the file is no longer what was read."""
    if table.path is None or table.snapshot is None:
        return None
    return fingerprint_if_unchanged(table.path, table.snapshot, progress)


def fingerprint_if_unchanged(path: Path, snapshot: Snapshot, progress: Progress = unwatched) -> str | None:
    try:
        with snapshot.reading():
            return fingerprint(path, progress)
    except InputError:
        return None


def snapshot_of(path: Path) -> Snapshot:
    """Note the state of a file, or of a folder's parts."""
    with reading(path.name):
        parts = (part for part in path.rglob("*") if part.is_file() and _is_data(part.relative_to(path)))
        return Snapshot(path.name, parts if path.is_dir() else [path])


def _is_data(part: Path) -> bool:
    """Tell data from the markers that file managers and engines leave, and from a saved project."""
    return part.suffix != ".evalgui" and not any(name.startswith((".", "_", "~$")) for name in part.parts)


def _of_file(path: Path, progress: Progress) -> str:
    status = path.stat()
    stamp = (path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    if stamp in _known:
        return _known[stamp]
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(_BLOCK):
            digest.update(block)
            progress(min(file.tell() / max(status.st_size, 1), 1))
    if status.st_size > _BLOCK:
        _known[stamp] = digest.hexdigest()
    return digest.hexdigest()
