"""How much memory is free, so that work which cannot fit is refused before it starts."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from evalgui.messages import N_, InputError
from evalgui.tables import limits

_ALWAYS_TRIED = 128 * limits.MEGABYTE
_OWN_GROUPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# In both versions of Linux's control groups, by folder: the limit, the use, and the use that is only cache.
_GROUP_FILES = {
    "": ("memory.max", "memory.current", ("inactive_file", "active_file")),
    "memory": (
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        ("total_inactive_file", "total_active_file"),
    ),
}


def available() -> int:
    """The bytes that this process can still get without swapping."""
    import psutil

    rooms = [psutil.virtual_memory().available, *_room_in_containers()]
    if sys.platform == "linux":
        process = psutil.Process()
        limit, _ = process.rlimit(psutil.RLIMIT_AS)
        if limit != psutil.RLIM_INFINITY:
            rooms.append(limit - process.memory_info().vms)
    return max(min(rooms), 0)


def _room_in_containers() -> Iterator[int]:
    """psutil tells of the whole machine, whatever the limit on a container or a job."""
    try:
        lines = _OWN_GROUPS.read_text().splitlines()
    except OSError:
        return
    for _, controller, group in (line.split(":", 2) for line in lines):
        if controller in _GROUP_FILES:
            limit, used, droppable = _GROUP_FILES[controller]
            own = Path(group.lstrip("/"))
            for folder in (_GROUPS / controller / level for level in (own, *own.parents)):
                with suppress(OSError, ValueError):  # no limit here
                    room = int((folder / limit).read_text()) - int((folder / used).read_text())
                    figures = dict(line.split() for line in (folder / "memory.stat").read_text().splitlines())
                    yield room + sum(int(figures.get(name, 0)) for name in droppable)


def shortage(needed: int) -> dict[str, float] | None:
    """Return the gigabytes `needed` and `free` if the work clearly will not fit, and otherwise None."""
    # The system can usually find a little more than it reports, by setting idle programs aside.
    if needed <= _ALWAYS_TRIED or needed <= 1.1 * (free := available()):
        return None
    return {"needed": needed / limits.GIGABYTE, "free": free / limits.GIGABYTE}


def require(needed: int, code: str, template: str, **more: object) -> None:
    """Refuse work that will not fit. The template is given the gigabytes `needed` and `free`."""
    if short := shortage(needed):
        raise InputError(code, template, needed=short["needed"], free=short["free"], option=None, **more)


def check_fits(file: str, rows: int, needed: int) -> None:
    template = N_(
        "{file} has about {rows:,} rows, which need {needed:,.1f} GB of memory, and {free:,.1f} GB is "
        "free; close other programs, or make a tally of it (evalgui tally), which works at any size."
    )
    require(needed, "too_large_for_memory", template, file=file, rows=int(float(f"{rows:.2g}")))
