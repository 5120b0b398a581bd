"""An installed evalgui, as the smoke script drives it."""

import re
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import screen
from tools import WORK, run

failures: list[str] = []


@dataclass(frozen=True)
class Installed:
    """Commands that start in `folder`, and where this script finds the installation's files."""

    name: str
    console: list[str]
    window: list[str]
    double_click: list[str]
    python: list[str]
    folder: Path
    runtime: Path
    error_log: Path

    def output(self, *arguments: str, **options: object) -> str:
        return run(*self.console, *arguments, cwd=self.folder, **options)

    def outputs(self, commands: Iterable[Sequence[str]]) -> list[str]:
        """Several at a time, since under wine each spends most of its time waiting."""
        with ThreadPoolExecutor(8) as pool:
            return list(pool.map(lambda arguments: self.output(*arguments), commands))

    def picture(self, subject: str) -> Path:
        """Where a picture for people to look at goes."""
        path = WORK / f"{self.name}-{subject}.png"
        print(f"picture: {path}")
        return path

    def attempt(self, *arguments: str) -> subprocess.CompletedProcess:
        command = [*self.console, *arguments]
        options = {"stdin": subprocess.DEVNULL, "timeout": screen.PATIENCE_SECONDS}
        return subprocess.run(command, cwd=self.folder, capture_output=True, **options)


def expect(is_so: object, claim: str) -> None:
    """A trial goes on after a failure, since it takes minutes to get this far again."""
    print(f"{'ok' if is_so else 'FAILED'}: {claim}")
    if not is_so:
        failures.append(claim)


def title_showing(ending: str) -> str:
    """The main window's title once a file with that ending is open. xdotool sees the dash as three bytes."""
    return f"{re.escape(ending)} .+ evalgui$"


@contextmanager
def opened_window(command: list[str], folder: Path, title: str, **options: object) -> Iterator[str]:
    """Yields the ID of the window with that title. Closing what is open afterwards must end the program."""
    with screen.running(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options
    ) as app:

        def look() -> str:
            if app.poll() is not None:
                raise SystemExit(f"{app.stdout.read().decode(errors='replace')}\nIt ended with no window.")
            return screen.find_window(title)

        yield screen.wait_for(f"the window {title}", look)
        screen.close(screen.wait_for("the main window", lambda: screen.find_window("(^| )evalgui$")))
        said, _ = app.communicate(timeout=screen.PATIENCE_SECONDS)
        if app.returncode:
            raise SystemExit(f"{said.decode(errors='replace')}\nIt ended with status {app.returncode}.")


def close_dialog(title: str) -> None:
    screen.close(screen.find_window(title))
    screen.wait_for(f"{title} to close", lambda: not screen.find_window(title))
