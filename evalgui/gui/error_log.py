"""The local log of unexpected errors. It imports no Qt, so it can record that Qt failed to load.

It says where in the program an error arose, and never its message or any value: those may quote cells.
"""

import os
import platform
import sys
import traceback
from datetime import datetime
from pathlib import Path

from evalgui import __version__

LARGEST_LOG = 500_000
_DEEPEST_TRACE = 60


def log_path() -> Path:
    if sys.platform == "win32":
        folder = os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local"
    elif sys.platform == "darwin":
        folder = Path.home() / "Library" / "Logs"
    else:
        folder = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state"
    return Path(folder) / "evalgui" / "errors.log"


def describe(error: BaseException) -> str:
    """The kinds of `error` and of its causes, each with the modules and lines it passed through."""
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and not any(link is seen for seen in chain):
        chain.append(link)
        link = link.__cause__ or link.__context__
    return "\nwhich led to:\n".join(map(_trace, reversed(chain)))


def _trace(error: BaseException) -> str:
    # Modules rather than files, whose paths hold the user's name.
    places = [
        f"  {frame.f_globals.get('__name__', '?')}, line {line}, in {frame.f_code.co_name}"
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    kind = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    if isinstance(error, OSError) and isinstance(error.errno, int):
        kind += f" (errno {error.errno})"
    return "\n".join(["Traceback (most recent call last):", *places[-_DEEPEST_TRACE:], kind])


def record(description: str) -> Path | None:
    """Returns the log's path, or None where it cannot be written."""
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    system = f"Python {platform.python_version()}, {platform.platform()}"
    try:
        path = log_path()
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > LARGEST_LOG:
            path.replace(path.with_suffix(".old.log"))
        with path.open("a", encoding="utf-8") as log:
            log.write(f"{now} evalgui {__version__}, {system}\n{description}\n\n")
    except (OSError, RuntimeError):  # the latter where there is no home folder
        return None
    return path
