"""Which shared libraries a program loads, on Linux and on Windows."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from tools import run


def is_native(path: Path) -> bool:
    return bool(re.search(r"\.(dll|pyd|so(\.\d+)*)$", path.name, re.IGNORECASE))


def needs_of(binary: Path) -> list[str]:
    headers = run("objdump", "--private-headers", binary)
    return re.findall(r"^\s+(?:NEEDED\s+|DLL Name: )(\S+)$", headers, re.MULTILINE)


def keep_needed(folder: Path, roots: Iterable[Path]) -> set[str]:
    """Delete the shared libraries that `roots` never load. Returns the names needed but not found."""
    libraries = defaultdict(list)
    for path in filter(is_native, folder.rglob("*")):
        libraries[path.name.lower()].append(path)
    needed, absent, waiting = set(), set(), list(roots)
    while waiting:
        binary = waiting.pop()
        if binary not in needed:
            needed.add(binary)
            for name in needs_of(binary):
                waiting += libraries.get(name.lower(), [])
                if name.lower() not in libraries:
                    absent.add(name)
    for link in [path for path in needed if path.is_symlink()]:
        content = link.read_bytes()
        link.unlink()
        link.write_bytes(content)
    for paths in libraries.values():
        for path in set(paths) - needed:
            path.unlink()
    return absent
