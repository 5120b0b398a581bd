"""Paths that the data names. Following one must never reach another computer."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

# A scheme such as https:, or the start of a share or a device on Windows.
_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:|[\\/]{2}|[\\/]\?\?")
_REMOTE_KINDS = re.compile(r"nfs|cifs|smb|autofs|afs|ceph|gluster|lustre|dav|9p|fuse\.")
_MOUNTED_ON_DEMAND = ("/net/", "/Network/", "/smb/", "/afs/")
_REMOTE_DRIVE = 4  # of GetDriveTypeW
_MOST_LINKS = 20


def is_address(text: str) -> bool:
    return bool(_ADDRESS.match(text))


def local_file(text: str, folder: Path | None) -> Path | None:
    """The ordinary file that `text` names, also from `folder`. It is None if that is not on this computer.

    Each step is judged before it is touched, and links are followed by hand. A share that `folder` itself is
    on counts as local, since the user has opened it.
    """
    if is_address(text):
        return None
    start, share_of = Path(os.path.realpath(folder or ".")), _share_finder()
    path = Path(text.replace("\\", "/"))
    here, steps, links = start, list(path.parts), 0
    while steps:
        there = Path(os.path.normpath(here / steps.pop(0)))
        if share_of(there) not in (None, share_of(start)):
            return None
        try:
            target = os.readlink(there).removeprefix("\\\\?\\")  # noqa: PTH115
        except (OSError, ValueError):  # it is no link
            here = there
            continue
        links += 1
        if is_address(target) or target.upper().startswith("UNC\\") or links > _MOST_LINKS:
            return None
        steps[:0] = Path(target).parts
    return here if os.path.isfile(here) else None  # noqa: PTH113


def _share_finder() -> Callable[[Path], str | None]:
    """Give a function that names the network share that a path is on, without touching the path."""
    if sys.platform == "win32":
        import ctypes

        drive_type = ctypes.windll.kernel32.GetDriveTypeW
        return lambda path: (
            path.anchor if is_address(path.anchor) or drive_type(path.anchor) == _REMOTE_DRIVE else None
        )
    mounts = dict.fromkeys(_MOUNTED_ON_DEMAND, "autofs") | mounted_kinds()

    def share_of(path: Path) -> str | None:
        nearest = max((one for one in mounts if f"{path}/".startswith(one)), key=len, default=None)
        return nearest if nearest and _REMOTE_KINDS.match(mounts[nearest]) else None

    return share_of


def mounted_kinds() -> dict[str, str]:
    """The kind of file system at each mount point, which ends with a slash."""
    if sys.platform == "darwin":
        import subprocess

        listing = subprocess.run(["/sbin/mount"], capture_output=True, text=True, check=False).stdout
        found = re.findall(r" on (.+) \((.+)\)$", listing, re.MULTILINE)
        return {f"{at.rstrip('/')}/": "local" if "local" in how.split(", ") else "smb" for at, how in found}
    with suppress(OSError):
        lines = map(str.split, Path("/proc/self/mounts").read_text(errors="replace").splitlines())
        return {line[1].replace("\\040", " ").rstrip("/") + "/": line[2] for line in lines}
    return {}
