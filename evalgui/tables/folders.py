"""Folders of data files as engines write them, with a subfolder such as month=3 for each partition."""

from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

PARQUET_SUFFIXES = (".parquet", ".parq", ".pq")
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


def is_bookkeeping(path: Path) -> bool:
    is_lock = path.name.startswith("~$")  # Excel's, beside a file that it has open
    return is_lock or (path.name.startswith(("_", ".")) and "=" not in path.name)


def files_in(folder: Path) -> Iterator[Path]:
    """Yield the files of a folder and of its partitions, in order."""
    for path in sorted(folder.iterdir()):
        if path.is_dir() and "=" in path.name:
            yield from files_in(path)
        elif not path.is_dir() and not is_bookkeeping(path):
            yield path


def partition_of(folders: Iterable[str], taken: Container[str]) -> dict[str, str | None]:
    """Return the columns that these folder names add to those that are `taken`, each with its value."""
    pairs = (name.split("=", 1) for name in map(unquote, folders) if "=" in name)
    return {key: None if value == _NO_VALUE else value for key, value in pairs if key and key not in taken}
