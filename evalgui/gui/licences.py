"""The licences of what the application is built on, as texts by name."""

import platform
import re
import sys
from importlib import metadata
from pathlib import Path

# An installer puts this folder beside its Python, with a text file for each thing it bundles.
FOLDER_NAME = "evalgui-licences"
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def licences() -> dict[str, str]:
    folder = Path(sys.prefix) / FOLDER_NAME
    if folder.is_dir():
        found = {path.stem: path.read_text(encoding="utf-8") for path in folder.glob("*.txt")}
    else:
        found = {title_of(library): licence_of(library) for library in _libraries_under("evalgui")}
        found[f"Python {platform.python_version()}"] = "Python Software Foundation License Version 2"
    return dict(sorted(found.items(), key=lambda entry: entry[0].casefold()))


def title_of(library: metadata.Distribution) -> str:
    return f"{library.name} {library.version}"


def licence_of(library: metadata.Distribution) -> str:
    """The licence that a library declares, then every licence file that it comes with."""
    parts = [
        *(library.metadata.get_all("License-Expression") or library.metadata.get_all("License") or []),
        *(library.metadata.get_all("Project-URL") or []),
    ]
    for file in library.files or []:
        inside = "/".join(file.parts[1:])
        path = Path(str(file.locate()))
        if file.parts[0].endswith(".dist-info") and _LICENCE_FILE.search(inside) and path.is_file():
            parts.append(f"\n--- {inside} ---\n\n{path.read_text(encoding='utf-8', errors='replace')}")
    return "\n".join(parts)


def _libraries_under(name: str) -> list[metadata.Distribution]:
    found: dict[str, metadata.Distribution] = {}
    waiting = [name]
    while waiting:
        try:
            library = metadata.distribution(waiting.pop())
        except metadata.PackageNotFoundError:  # needed on another platform only
            continue
        if library.name not in found:
            found[library.name] = library
            needs = [need for need in library.requires or [] if not re.search(r"\bextra\s*==", need)]
            waiting += [re.split(r"[^\w.-]", need)[0] for need in needs]
    return [library for library in found.values() if library.name != name]
