"""A virtual screen with a window manager, for trying a real window."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from tools import WORK, run

PATIENCE_SECONDS = 300
_GLANCE_SECONDS = 0.02
Found = TypeVar("Found")


def wait_for(what: str, look: Callable[[], Found | None]) -> Found:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        if time.monotonic() > deadline:
            save_screenshot(picture := WORK / "last-seen.png")
            raise SystemExit(f"Waited in vain for {what}; {picture} shows the screen.")
        time.sleep(_GLANCE_SECONDS)
    return found


@contextmanager
def running(command: list[str], **options: object) -> Iterator[subprocess.Popen]:
    """What the command started ends with it, so that no stray window misleads the next check."""
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def virtual_screen() -> Iterator[None]:
    """Sets DISPLAY, for everything that is started meanwhile."""
    for number in range(60, 70):  # clear of real screens
        # With -r no key repeats, however long a busy machine takes to release it.
        server = ["Xvfb", f":{number}", "-displayfd", "1", "-noreset", "-r", "-screen", "0", "1440x900x24"]
        with running(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            if not process.stdout.readline():
                continue
            os.environ["DISPLAY"] = f":{number}"
            for name in ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY"):
                os.environ.pop(name, None)
            with running(["openbox"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
                wait_for("the window manager", lambda: _ask("get_num_desktops"))
                yield
            return
    raise SystemExit("Xvfb found no free display from :60 to :69.")


def _ask(*question: str) -> str:
    return subprocess.run(["xdotool", *question], capture_output=True, text=True).stdout.strip()


def find_window(title: str) -> str:
    """The ID of a visible window whose title matches the pattern, or nothing."""
    return _ask("search", "--onlyvisible", "--limit", "1", "--name", title)


def press(window: str, *keys: str) -> None:
    wait_for("the keyboard's focus", lambda: _ask("windowactivate", window, "getactivewindow") == window)
    run("xdotool", "key", "--delay", 200, *keys)


def close(window: str) -> None:
    press(window, "alt+F4")


def colours_on_screen() -> int:
    return int(run("import", "-window", "root", "-format", "%k", "info:"))


def wait_until_still() -> None:
    """Until the screen looks as it did some seconds before, which a blinking cursor allows."""
    seen = set()
    for _ in range(20):
        if (look := run("import", "-window", "root", "-format", "%#", "info:")) in seen:
            return
        seen.add(look)
        time.sleep(2)


def save_screenshot(path: Path) -> None:
    run("import", "-window", "root", path)
