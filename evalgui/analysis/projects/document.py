"""A project as JSON text. docs/projects.md gives the format.

The keys are the field names of `Choices` and its parts. A field may be added with a default; renaming
or removing one takes a new FORMAT and a migration, which the files in tests/analysis/projects enforce.
"""

import json
import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cattrs
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from evalgui import __version__
from evalgui.analysis.choices import Choices
from evalgui.analysis.number_text import exact_text
from evalgui.analysis.parsing import parse_threshold
from evalgui.analysis.projects.checks import check_values
from evalgui.analysis.projects.project import Project
from evalgui.messages import InputError
from evalgui.predictions.predictions import Roles
from evalgui.tables.table import FileSource, Source

FORMAT = 1
_UNSAVED: dict[str, Any] = dict.fromkeys(("changed_data", "is_resolved"), override(omit=True))
_UNSAVED["second_file"] = override(rename="trial")
_Direction = bool | frozenset[str]


@dataclass(frozen=True)
class _Data:
    path: str
    sha256: str | None = None
    encoding: str | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class _Document:
    format: int
    written_by: str
    choices: Choices
    given_roles: Roles | None = None
    table_name: str | None = None
    recovers: str | None = None


def as_text(project: Project, folder: Path) -> str:
    """For a project file in `folder`."""

    def data(source: FileSource) -> dict[str, Any]:
        place = _relative(source.path, folder)
        return vars(_Data(place, project.hashes.get(source.path), source.encoding, source.sheet))

    def number(value: float) -> float | str:
        return value if math.isfinite(value) else exact_text(value)

    converter = cattrs.Converter()
    hooks: dict[Any, Callable[[Any], Any]] = {
        float: number,
        FileSource: data,
        Source: data,
        _Direction: lambda lower: lower if isinstance(lower, bool) else sorted(lower),
    }
    for kind, hook in hooks.items():
        converter.register_unstructure_hook(kind, hook)
    converter.register_unstructure_hook(Choices, make_dict_unstructure_fn(Choices, converter, **_UNSAVED))
    recovers = str(project.recovers) if project.recovers else None
    document = _Document(
        FORMAT, f"evalgui {__version__}", project.choices, project.given_roles, project.table_name, recovers
    )
    text = json.dumps(converter.unstructure(document), ensure_ascii=False, allow_nan=False, indent=2)
    # A file name that is not valid Unicode survives as an escape.
    return text.encode(errors="backslashreplace").decode() + "\n"


def from_text(text: bytes, path: Path, moved: Mapping[Path, Path]) -> Project:
    """The project that the file `path` holds. Data at a key of `moved` is now at its value."""
    hashes: dict[Path, str | None] = {}
    converter = _strict_converter()

    def data(value: Any, _kind: Any) -> FileSource:
        saved = converter.structure(value, _Data)
        place = Path(os.path.normpath(path.resolve().parent / saved.path))
        place = moved.get(place, place)
        hashes[place] = saved.sha256
        return FileSource(place, saved.encoding, saved.sheet)

    for kind in (FileSource, Source):
        converter.register_structure_hook(kind, data)
    converter.register_structure_hook(Choices, make_dict_structure_fn(Choices, converter, **_UNSAVED))
    try:
        raw = json.loads(text)
        version = converter.structure(raw["format"], int)
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise not_a_project(path) from error
    if version > FORMAT:
        raise InputError(
            "newer_project",
            "{file} was saved by a newer evalgui (project format {found}; this one reads up to {known});"
            " install a newer version to open it.",
            file=path.name,
            found=version,
            known=FORMAT,
        )
    if version < 1:
        raise not_a_project(path)
    try:
        document = converter.structure(raw, _Document)
        check_values(document.choices)
    except cattrs.BaseValidationError as error:
        place = cattrs.transform_error(error)[0].rpartition("@ $")[2].lstrip(".")
        raise _damaged(path, place or "choices") from error
    except InputError as error:
        raise _damaged(path, error.message) from error
    recovers = Path(document.recovers) if document.recovers else None
    choices = replace(document.choices, is_resolved=True)
    return Project(choices, document.given_roles, hashes, document.table_name, recovers)


def not_a_project(path: Path) -> InputError:
    return InputError(
        "not_a_project",
        "{file} is not an evalgui project, or is cut short; open another copy, or the data itself.",
        file=path.name,
    )


def _damaged(path: Path, detail: object) -> InputError:
    return InputError(
        "damaged_project",
        "{file} holds a value that cannot be used ({detail}); correct it, or open the data itself.",
        file=path.name,
        detail=detail,
    )


def _relative(path: Path, folder: Path) -> str:
    place = path.parent.resolve() / path.name
    try:
        return Path(os.path.relpath(place, folder.resolve())).as_posix()
    except ValueError:  # on another Windows drive
        return place.as_posix()


def _strict_converter() -> cattrs.Converter:
    """By default cattrs would take "false" for true, and a name for a list of letters."""

    def exactly(value: Any, kind: Any) -> Any:
        if type(value) is not kind:
            raise TypeError(kind)
        return value

    def number(value: Any, _kind: Any) -> float:
        if value in ("inf", "-inf", "none"):
            return parse_threshold(value)
        return float(value if type(value) is int else exactly(value, float))

    def names(value: Any, _kind: Any) -> tuple[str, ...]:
        return tuple(exactly(name, str) for name in exactly(value, list))

    converter = cattrs.Converter(forbid_extra_keys=True)
    for kind in (str, bool, int):
        converter.register_structure_hook(kind, exactly)
    converter.register_structure_hook(float, number)
    converter.register_structure_hook_func(lambda kind: kind == tuple[str, ...], names)
    converter.register_structure_hook(
        float | str, lambda value, kind: value if isinstance(value, str) else number(value, kind)
    )
    converter.register_structure_hook(
        _Direction, lambda value, kind: value if isinstance(value, bool) else frozenset(names(value, kind))
    )
    return converter
