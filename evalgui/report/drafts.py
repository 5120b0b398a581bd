"""A file is written as a draft, which takes the old file's place only when it is complete."""

import errno
import os
import shutil
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TypeVar

Result = TypeVar("Result")

_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.75, 1.5)  # seconds
_ABANDONED_AFTER = 24 * 3600  # seconds
_DRAFT_NAME = ".evalgui-{}.part"
_OPEN_FILES = Path("/proc/self/fd")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """An old file keeps its permissions and its links. Raises OSError, and then leaves no draft."""
    target = Path(os.path.realpath(path))
    old = _status(target)
    if old and not stat.S_ISREG(old.st_mode):  # a device or a pipe must not be replaced
        with target.open("wb") as device:
            yield device
        return
    if old and not os.access(target, os.W_OK):  # renaming would succeed all the same
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = target.with_name(_DRAFT_NAME.format(os.urandom(6).hex()))
    try:
        nameless = _nameless_file(target.parent)
        if nameless is None:
            _remove_abandoned(target.parent)
        with nameless or draft.open("x+b") as file:
            can_stand_in = old is None or (_give_rights(file, target, old) and old.st_nlink <= 1)
            yield file
            file.flush()
            if not can_stand_in:
                _copy_over(file, target)
                return
            os.fsync(file.fileno())
            if nameless:
                # Only with a folder's descriptor does Python ask the system to follow the link.
                os.link(_OPEN_FILES / str(file.fileno()), draft, src_dir_fd=file.fileno())
        _patiently(lambda: draft.replace(target))
    finally:
        with suppress(OSError):
            if draft.exists():
                _patiently(draft.unlink)


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:
        return None


def _nameless_file(folder: Path) -> IO[bytes] | None:
    """Linux can hold a file that has no name yet, of which even a killed program leaves nothing."""
    if sys.platform == "linux" and _OPEN_FILES.exists():
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), "r+b")
    return None


def _remove_abandoned(folder: Path) -> None:
    with suppress(OSError):
        for draft in folder.glob(_DRAFT_NAME.format("[0-9a-f]" * 12)):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
                draft.unlink()


def _give_rights(file: IO[bytes], target: Path, old: os.stat_result) -> bool:
    """Give the draft the old file's owner and permissions. Returns whether it can have that owner."""
    if sys.platform == "win32":
        return True
    draft = file.fileno()
    with suppress(OSError):  # not every drive has these
        os.fchown(draft, old.st_uid, old.st_gid)
    with suppress(OSError):
        os.fchmod(draft, stat.S_IMODE(old.st_mode))
    if sys.platform == "linux":
        with suppress(OSError):  # access lists are among them
            for name in os.listxattr(target):
                with suppress(OSError):
                    os.setxattr(draft, name, os.getxattr(target, name))
    new = os.fstat(draft)
    return (new.st_uid, new.st_gid) == (old.st_uid, old.st_gid)


def _copy_over(draft: IO[bytes], target: Path) -> None:
    """Fill the old file itself. It grows first, so that a full disk leaves it as it was."""
    with _patiently(lambda: target.open("r+b")) as file:
        old_size = file.seek(0, os.SEEK_END)
        draft.seek(old_size)
        try:
            with target.open("ab") as end:
                shutil.copyfileobj(draft, end)
        except BaseException:
            file.truncate(old_size)
            raise
        draft.seek(0)
        file.seek(0)
        shutil.copyfileobj(draft, file)
        file.truncate()
        os.fsync(file.fileno())


def _patiently(act: Callable[[], Result]) -> Result:
    """A virus scanner or a sync program holds a file for a moment after it is written."""
    for pause in _PAUSES:
        try:
            return act()
        except OSError as error:
            if not isinstance(error, PermissionError) and error.errno != errno.EBUSY:
                raise
        time.sleep(pause)
    return act()
