"""Questions about paths, which have an answer for any name and on any drive."""

import os
from collections.abc import Iterable
from pathlib import Path

from evalgui.messages import InputError


def exists(path: Path) -> bool:
    """Unlike `Path.exists`, it raises nothing for a name that is too long or a folder that is closed."""
    return os.path.exists(path)  # noqa: PTH110


def _identity(path: Path) -> object:
    status = path.stat()
    # Some network and cloud drives give every file the number 0. They also tend to ignore case.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path).casefold()


def refuse_overwriting(output: Path, sources: Iterable[Path]) -> None:
    """Refuse an output that is one of the sources by any name, or lies in a folder that is one."""
    places = filter(exists, (output, *Path(os.path.realpath(output)).parents))
    if not set(map(_identity, places)).isdisjoint(map(_identity, filter(exists, sources))):
        raise InputError(
            "would_overwrite",
            "Writing {file} would change your data; choose another name or folder.",
            option="-o",
            file=output.name,
        )
