"""What is remembered between runs: the look, the words, recent files and their encodings. Never any rows."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

from evalgui.analysis.projects.project import is_project
from evalgui.tables.table import FileSource

_RECENT_FILES = 8
_REMEMBERED_FILES = 200


def _settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "evalgui", "evalgui")


def folder() -> Path:
    return Path(_settings().fileName()).parent


def read(key: str, default: Any = None) -> Any:
    saved = _settings().value(key, default)
    return default if isinstance(saved, list) else saved  # as which a stray comma in the file is read


def write(key: str, value: object) -> None:
    _settings().setValue(key, value)


def read_list(key: str, default: Iterable[str]) -> list[str]:
    saved = read(key)
    return list(default) if saved is None else [part for part in str(saved).split("|") if part]


def write_list(key: str, values: Iterable[str]) -> None:
    """Save one text, since QSettings reads a list of one back as something else."""
    write(key, "|".join(values))


def _known_files() -> list[FileSource]:
    settings, found = _settings(), []
    for index in range(settings.beginReadArray("files")):
        settings.setArrayIndex(index)
        path, encoding, sheet = (str(settings.value(key) or "") for key in ("path", "encoding", "sheet"))
        found.append(FileSource(Path(path), encoding or None, sheet or None))
    return found


def _latest_of_each_kind(sources: list[FileSource], most: int) -> list[FileSource]:
    """Count projects and data files apart, so that many of one kind never push out the other."""
    projects = [source for source in sources if is_project(source.path)]
    data_files = [source for source in sources if not is_project(source.path)]
    kept = {*projects[:most], *data_files[:most]}
    return [source for source in sources if source in kept]


def recent_files(most: int = _RECENT_FILES) -> list[FileSource]:
    """Return the latest first: at most `most` projects, and as many data files."""
    return _latest_of_each_kind(_known_files(), most)


def remembered_encoding(path: Path) -> str | None:
    return next((known.encoding for known in _known_files() if known.path == path), None)


def remember(source: FileSource) -> None:
    sources = [source, *(known for known in _known_files() if known.path != source.path)]
    settings = _settings()
    settings.beginWriteArray("files")
    for index, known in enumerate(_latest_of_each_kind(sources, _REMEMBERED_FILES)):
        settings.setArrayIndex(index)
        for key, value in vars(known).items():
            settings.setValue(key, str(value or ""))
    settings.endArray()


def forget_files() -> None:
    _settings().remove("files")
