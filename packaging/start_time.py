"""How soon the installed program shows its window, beside the development one. A measure, not a check."""

import os
import statistics
import sys
import time

from installed import Installed, opened_window, title_showing
from smoke_files import NAME
from tools import WORK, emptied

_STARTS = 7


def compare_time_to_window(program: Installed) -> None:
    """Until the window is on screen with the file's name in its title. The two take turns."""
    apart = {**os.environ, "XDG_CONFIG_HOME": str(emptied(WORK / "development-settings"))}
    apart.pop("PYTHONDONTWRITEBYTECODE", None)
    starts = {"installed": (program.window, None), "development": ([sys.executable, "-m", "evalgui"], apart)}
    seconds: dict[str, list[float]] = {name: [] for name in starts}
    for _ in range(1 + _STARTS):
        for name, (command, settings) in starts.items():
            start = time.perf_counter()
            with opened_window(
                [*command, f"{NAME}.csv"], program.folder, title_showing(".csv"), env=settings
            ):
                seconds[name].append(time.perf_counter() - start)
    for name, (_warming_up, *times) in seconds.items():
        spread = f"{min(times):.2f} to {max(times):.2f}"
        print(f"time to window, {name}: median {statistics.median(times):.2f} s ({spread})")
