"""A project as JSON text. docs/projects.md gives the format.

Every key is written out, in `_KEYS` or in the table of options, so that renaming a field changes no format.
A key may be added if its field has a default. Renaming or removing one takes a new FORMAT and a migration.
"""

import json
import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import cattrs
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from evalgui import __version__
from evalgui.analysis.approval import Approval, Approved
from evalgui.analysis.choice_parts.banding import Banding
from evalgui.analysis.choice_parts.class_names import ClassName
from evalgui.analysis.choice_parts.combining_choice import Combining
from evalgui.analysis.choice_parts.figure_style import CurveName, FigureStyle
from evalgui.analysis.choice_parts.model_names import ModelName
from evalgui.analysis.choice_parts.report_choices import ReportChoices
from evalgui.analysis.choice_parts.split import Sets, Split
from evalgui.analysis.choice_parts.threshold_by import SegmentThreshold, ThresholdBy
from evalgui.analysis.choice_parts.uncertainty_settings import Settings
from evalgui.analysis.choices import Choices, Decision, ModelRules, Pin, Rule
from evalgui.analysis.number_text import exact_text
from evalgui.analysis.options import check_values
from evalgui.analysis.options.table import OPTIONS
from evalgui.analysis.parsing import parse_threshold
from evalgui.analysis.projects.project import Project
from evalgui.core.goals import Goal, Requirement
from evalgui.core.uncertainty.partial import PartialRange
from evalgui.messages import InputError
from evalgui.predictions.column_roles import Joined, Negatives, PredictedAs, Roles, Stacking, Truth
from evalgui.predictions.conditions import Condition
from evalgui.predictions.corrections.correction import Correction
from evalgui.predictions.grade_order import GradeOrder
from evalgui.predictions.segments.merging import Merge
from evalgui.tables.table import FileSource, Source

FORMAT = 2
_Direction = bool | frozenset[str]


@dataclass(frozen=True)
class _Data:
    """A file, as the format names its keys."""

    path: str
    sha256: str | None = None
    encoding: str | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class _Document:
    """The whole project, as the format names its keys."""

    format: int
    written_by: str
    choices: Choices
    approved: Approval | None = None
    given_roles: Roles | None = None
    table_name: str | None = None
    recovers: str | None = None


def _option_keys(part: str) -> dict[str, str | None]:
    """The keys that the table of options gives to the fields of this part of `Choices`."""
    places = {option: option.field.rpartition(".") for option in OPTIONS.values() if option.field}
    return {name: one.saved_as or one.keyword for one, (owner, _, name) in places.items() if owner == part}


# For each class, the key of each field. A field whose key is None is not saved.
_KEYS: dict[type, dict[str, str | None]] = {
    Choices: {
        "source": "source",
        "roles": "roles",
        "for_all": "for_all",
        "decisions": "decisions",
        "rival_rules": "other_models",
        "uncertainty": "uncertainty",
        "sets": "sets",
        "combining": "combining",
        "threshold_by": "threshold_by",
        "split": "split",
        "bands": "score_bands",
        "report": "report",
        "new_corrections": "new_corrections",
        "changed_data": None,
        "rule_chosen_on": None,
        "is_resolved": None,
        "left_behind": None,
        "approval": None,
        "accepts_move": None,
        **_option_keys(""),
    },
    Roles: _option_keys("roles"),
    Settings: {**_option_keys("uncertainty"), "is_unasked": None, "is_declined": "bootstrap_declined"},
    Sets: _option_keys("sets"),
    Combining: _option_keys("combining"),
    ThresholdBy: _option_keys("threshold_by"),
    SegmentThreshold: {"segment": "segment", "threshold": "threshold", "typed": "threshold_text"},
    Split: _option_keys("split"),
    Banding: _option_keys("bands"),
    ReportChoices: _option_keys("report"),
    Truth: {"source": "source", **_option_keys("roles.truth")},
    Joined: {"source": "source", "on": "on", "by_position": "match_by_position"},
    Negatives: {"source": "source", "column": "column"},
    Stacking: {"column": "column", "on": "on"},
    Decision: {"rule": "rule", "review": "review", "pins": "pins", "is_locked": "locked"},
    ModelRules: {"for_all": "for_all", "decisions": "decisions", "min_confidence": "min_confidence"},
    Approval: {
        "file": "file",
        "set_name": "set",
        "where": "filter",
        "prevalence": "prevalence",
        "targets": "targets",
        "rivals": "other_models",
        "equation": "equation",
        "threshold_by": "threshold_by",
        "is_of_earlier_data": "of_earlier_data",
        "lost_class_rules": None,
        "lent": None,
    },
    Approved: {
        "threshold": "threshold",
        "review": "review",
        "figures": "figures",
        "other_sets": "other_sets",
        "segments": "segment_thresholds",
    },
    Rule: {
        "threshold": "threshold",
        "goal": "goal",
        "capacity": "capacity",
        "typed": "threshold_text",
        "segments": "segment_thresholds",
    },
    Correction: {
        "verdict": "verdict",
        "label": "label",
        "was": "file_label",
        "column": "column",
        "id_column": "id_column",
        "id": "id",
        "row": "row",
        "data": "data_hash",
        "model_agreed": "model_agreed",
        "is_blind": "blind",
        "model": "model",
        "threshold": "threshold",
        "loaded_from": "loaded_from",
    },
    Pin: {"name": "name", "threshold": "threshold"},
    ClassName: {"value": "value", "name": "name"},
    ModelName: {"model": "model", "name": "name"},
    FigureStyle: {one.name: one.name for one in fields(FigureStyle)},  # they are the keys of --figure too
    CurveName: {"key": "key", "name": "name"},
    PredictedAs: {"prediction": "prediction", "meaning": "meaning"},
    GradeOrder: {"column": "column", "grades": "grades"},
    Merge: {"name": "name", "values": "values"},
    Condition: {"column": "column", "comparison": "comparison", "values": "values"},
    Goal: {
        "metric": "metric",
        "maximize": "maximize",
        "requirements": "requirements",
        "guaranteed": "guaranteed",
    },
    Requirement: {"metric": "metric", "at_least": "at_least", "value": "value"},
    PartialRange: {"metric": "metric", "low": "low", "high": "high"},
}
_SAVED_IF_USED = {one.saved_as or one.keyword for one in OPTIONS.values() if one.is_saved_if_used}
_SAVED_IF_USED |= {"other_models", "report", "score_bands", "threshold_by", "segment_thresholds"}
_SAVED_IF_USED |= {"new_corrections", "other_sets"}
_SAVED_IF_USED |= {"sets", "combining", "threshold_text", "locked", "bootstrap_declined"}
_SAVED_AS_CONFIDENCE = {None: None, "confidence": True, "probability": False}


def _converter() -> cattrs.Converter:
    """Make a converter that uses `_KEYS`, and raises KeyError for a class or a field that has no key."""

    def needs_keys(kind: Any) -> bool:
        return is_dataclass(kind) and kind not in (_Data, _Document)

    def keys(kind: type) -> dict[str, Any]:
        found = {field.name: _KEYS[kind][field.name] for field in fields(kind)}
        return {
            name: override(rename=key, omit=key is None, omit_if_default=key in _SAVED_IF_USED)
            for name, key in found.items()
        }

    converter = cattrs.Converter(forbid_extra_keys=True)
    converter.register_structure_hook_factory(
        needs_keys, lambda kind: make_dict_structure_fn(kind, converter, **keys(kind))
    )
    converter.register_unstructure_hook_factory(
        needs_keys, lambda kind: make_dict_unstructure_fn(kind, converter, **keys(kind))
    )

    # These two are made when first used, since the caller has yet to add the hooks for files and names.
    def read_roles(saved: dict[str, Any], _kind: Any) -> Roles:
        read = make_dict_structure_fn(Roles, converter, **keys(Roles))
        return read(_with_score_kind(_sides_as_lists(saved)), Roles)

    def write_roles(roles: Roles) -> dict[str, Any]:
        write = make_dict_unstructure_fn(Roles, converter, **keys(Roles))
        return _sides_as_saved(_score_kind_as_saved(write(roles)))

    converter.register_structure_hook(Roles, read_roles)
    converter.register_unstructure_hook(Roles, write_roles)
    return converter


def _sides_as_saved(roles: dict[str, Any]) -> dict[str, Any]:
    """One positive class is saved as `positive`. The two lists are written only where that is not enough."""
    positives, negatives = roles.pop("positives"), roles.pop("negatives")
    if len(positives) > 1 or negatives:
        return roles | {"positive": None, "positives": positives, "negatives": negatives}
    return roles | {"positive": positives[0] if positives else None}


def _sides_as_lists(saved: dict[str, Any]) -> dict[str, Any]:
    roles = {**saved}
    if (positive := roles.pop("positive", None)) is not None:
        roles["positives"] = [positive, *roles.get("positives", [])]
    return roles


def _score_kind_as_saved(roles: dict[str, Any]) -> dict[str, Any]:
    """`score_is` is written only where `confidence_of_predicted` cannot say it."""
    kind = roles.pop("score_is")
    if kind in _SAVED_AS_CONFIDENCE:
        return roles | {"confidence_of_predicted": _SAVED_AS_CONFIDENCE[kind]}
    return roles | {"confidence_of_predicted": None, "score_is": kind}


def _with_score_kind(saved: dict[str, Any]) -> dict[str, Any]:
    roles = {**saved}
    value = roles.get("confidence_of_predicted")
    for kind, is_confidence in _SAVED_AS_CONFIDENCE.items():
        if value is is_confidence:  # any other value stays, and is refused under its own key
            roles.pop("confidence_of_predicted", None)
            roles.setdefault("score_is", kind)
    return roles


def as_text(project: Project, folder: Path) -> str:
    """The text of a project file that will be saved in `folder`."""

    def data(source: FileSource) -> dict[str, Any]:
        place = _relative(source.path, folder)
        return vars(_Data(place, project.hashes.get(source.path), source.encoding, source.sheet))

    def number(value: float) -> float | str:
        return value if math.isfinite(value) else exact_text(value)

    def direction(lower: _Direction) -> bool | list[str]:
        return lower if isinstance(lower, bool) else sorted(lower)

    converter = _converter()
    for kind, hook in ((float, number), (FileSource, data), (Source, data), (_Direction, direction)):
        converter.register_unstructure_hook(kind, hook)
    recovers = str(project.recovers) if project.recovers else None
    choices, written_by = project.choices, f"evalgui {__version__}"
    document = _Document(
        FORMAT, written_by, choices, choices.approval, project.given_roles, project.table_name, recovers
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
        document = converter.structure(_from_format_1(raw) if version == 1 else raw, _Document)
        check_values(document.choices)
    except cattrs.BaseValidationError as error:
        raise _damaged(path, _place_of(error) or "choices") from error
    except InputError as error:
        raise _damaged(path, error.message) from error
    recovers = Path(document.recovers) if document.recovers else None
    choices = replace(document.choices, approval=document.approved or Approval())
    return Project(choices, document.given_roles, hashes, document.table_name, recovers)


def _from_format_1(raw: dict[str, Any]) -> dict[str, Any]:
    """Format 1 has the same choices, and no record of what they came to."""
    return raw | {"format": 2, "approved": None}


def _place_of(error: cattrs.BaseValidationError) -> str:
    """Name the place of the first bad value. cattrs names the fields, and the user must be told the keys."""
    renamed = {name: key for keys in _KEYS.values() for name, key in keys.items() if key and key != name}
    place = cattrs.transform_error(error)[0].rpartition("@ $")[2]
    return re.sub(r"(?<=\.)\w+", lambda name: renamed.get(name[0], name[0]), place).lstrip(".")


def not_a_project(path: Path) -> InputError:
    return InputError(
        "not_a_project",
        "{file} is not an evalgui project, or is incomplete; open another copy, or the data itself.",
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
    """Make a converter that checks types: cattrs would take "false" for true, and a name for a list."""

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

    converter = _converter()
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
