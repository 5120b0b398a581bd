"""What is remembered between runs: theme, language, recent files and their encodings. Never any rows."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

from evalgui.tables.table import FileSource

_RECENT_FILES = 8
_REMEMBERED_FILES = 200


def _settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "evalgui", "evalgui")


def folder() -> Path:
    return Path(_settings().fileName()).parent


def read(key: str, default: Any = None) -> Any:
    return _settings().value(key, default)


def write(key: str, value: object) -> None:
    _settings().setValue(key, value)


def _known_files() -> list[FileSource]:
    settings, found = _settings(), []
    for index in range(settings.beginReadArray("files")):
        settings.setArrayIndex(index)
        path, encoding, sheet = (str(settings.value(key) or "") for key in ("path", "encoding", "sheet"))
        found.append(FileSource(Path(path), encoding or None, sheet or None))
    return found


def recent_files() -> list[FileSource]:
    return _known_files()[:_RECENT_FILES]


def remembered_encoding(path: Path) -> str | None:
    return next((known.encoding for known in _known_files() if known.path == path), None)


def remember(source: FileSource) -> None:
    sources = [source, *(known for known in _known_files() if known.path != source.path)]
    settings = _settings()
    settings.beginWriteArray("files")
    for index, known in enumerate(sources[:_REMEMBERED_FILES]):
        settings.setArrayIndex(index)
        for key, value in vars(known).items():
            settings.setValue(key, str(value or ""))
    settings.endArray()


def forget_files() -> None:
    _settings().remove("files")
