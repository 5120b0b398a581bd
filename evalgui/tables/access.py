"""Touching a user's file: failures become sentences, and changes are noticed."""

import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from evalgui.messages import InputError
from evalgui.progress import Cancelled
from evalgui.tables import limits


def damaged(file: str) -> InputError:
    return InputError(
        "damaged",
        "{file} is damaged, incomplete, still being written or not the type of file that its name says; "
        "wait until it is complete, or export it again.",
        file=file,
    )


def no_rows(file: str) -> InputError:
    return InputError("no_rows", "{file} has no rows of data; export it again with its rows.", file=file)


def empty(file: str) -> InputError:
    return InputError("empty", "{file} is empty; choose a file that holds rows of predictions.", file=file)


def protected(file: str) -> InputError:
    return InputError("password", "{file} is protected by a password; save a copy without one.", file=file)


def _explained(file: str, error: BaseException) -> InputError:
    match error:
        case FileNotFoundError() | NotADirectoryError():
            return InputError("no_file", "There is no file {file}; check its name and folder.", file=file)
        case PermissionError():
            return InputError(
                "locked",
                "{file} is locked or you have no permission to read it; close it in other programs, or open "
                "a copy.",
                file=file,
            )
        case MemoryError():
            return InputError(
                "out_of_memory",
                "There is not enough memory to read {file}; close other programs, or save a part of it.",
                file=file,
            )
        case UnicodeError():
            return InputError(
                "encoding",
                "{file} holds text in another encoding; choose the one it was saved in, such as GB18030.",
                option="--encoding",
                file=file,
            )
        case OSError(errno=int(), strerror=str(reason)):
            return InputError(
                "unreadable",
                "{file} cannot be read ({reason}); check its name, or copy it to this computer.",
                file=file,
                reason=reason,
            )
    return damaged(file)


@contextmanager
def reading(file: str) -> Iterator[None]:
    """Turn whatever a library raises on a bad file into an InputError."""
    try:
        yield
    except (InputError, Cancelled):
        raise
    except BaseException as error:
        # A Rust panic is no Exception, and its class cannot be imported.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise _explained(file, error) from error


class Snapshot:
    """Files as they were when a table was opened."""

    def __init__(self, name: str, paths: Iterable[Path]) -> None:
        self._name = name
        self._paths = list(paths)
        self._stamps = self._stamped()

    def _stamped(self) -> list[tuple[int, int]]:
        return [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, self._paths)]

    def check(self) -> None:
        try:
            same = self._stamped() == self._stamps
        except OSError:
            same = False
        if not same:
            raise InputError(
                "changed",
                "{file} has changed or moved since it was opened, or is still being written; "
                "open it again when it is complete.",
                file=self._name,
            )

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Guard a read of the files. If they have changed, that is told in place of any other error."""
        self.check()
        try:
            with reading(self._name):
                yield
        except InputError:
            self.check()
            raise
        self.check()


def first_bytes(path: Path, count: int) -> bytes:
    with path.open("rb") as file:
        return file.read(count)


def check_archive(path: Path, archive: zipfile.ZipFile) -> None:
    """Refuse a zip-based file that is encrypted or unpacks past the limits."""
    members = archive.infolist()
    if any(member.flag_bits & 1 for member in members):
        raise protected(path.name)
    unpacked = sum(member.file_size for member in members)
    limits.check_unpacked(path.name, path.stat().st_size, unpacked)
    limits.check_in_memory(path.name, unpacked)
