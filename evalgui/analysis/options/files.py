"""The flags that name the files and say how each is read. They act together."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from evalgui.analysis.choices import Choices
from evalgui.analysis.options.option import Flag, Given, value_at, with_value
from evalgui.analysis.options.table import OPTIONS, PLAIN_OPTIONS
from evalgui.analysis.parsing import parse_file, refusal
from evalgui.messages import N_, InputError, listed
from evalgui.predictions.column_roles import Joined, Negatives, Stacking, Truth
from evalgui.tables.table import FileSource

_FILE_OPTIONS = [option for option in PLAIN_OPTIONS if option.parse is parse_file]


def joining_roles(given: Given) -> dict[str, Any]:
    """The fields of `Roles` that --truth, --join, --negatives and --models-in set."""
    on, encoding, roles = given.get("on"), given.get("encoding"), dict[str, Any]()
    unmatched = OPTIONS["--unmatched"].read(given["unmatched"]) if "unmatched" in given else None
    if "truth" in given:
        roles["truth"] = Truth(parse_file(given["truth"], encoding), on, unmatched)
    elif unmatched or (on and not given.keys() & {"join", "models_in"}):
        raise InputError("no_truth", "Name the second file, which holds the labels.", option="--truth")
    if "join" in given:
        roles["joined"] = tuple(Joined(parse_file(path, encoding), on) for path in given["join"])
    if "negatives" in given:
        name = str(given["negatives"])
        file = parse_file(name, encoding)
        roles["negative_scores"] = Negatives(file) if _is_there(name) else Negatives(column=name)
    if "models_in" in given:
        roles["models_in"] = Stacking(str(given["models_in"]), on)
    return roles


def _is_there(name: str) -> bool:
    try:
        return bool(name) and Path(name).exists()
    except OSError:  # a column's name need not be fit for a file
        return False


def with_file_settings(choices: Choices, given: Given) -> Choices:
    """--sheet is for the main file, --encoding for it and for each file named, and --per-file for one."""
    if isinstance(choices.source, FileSource):
        encoding = given.get("encoding") or choices.source.encoding
        source = replace(choices.source, encoding=encoding, sheet=given.get("sheet", choices.source.sheet))
        choices = replace(choices, source=source)
    for option in _FILE_OPTIONS:
        if option.keyword in given:
            choices = with_value(choices, f"{option.field}.encoding", given.get("encoding"))
    fields = _per_file_fields(choices)
    for text in given.get("per_file", ()):
        name, equals, value = text.partition("=")
        if not fields:
            raise InputError(
                "no_further_file",
                "There is no other file that this setting can apply to.",
                option="--per-file",
            )
        if not equals or name not in fields:
            template = N_(
                "{text} is not a setting of a file; write NAME=VALUE, where NAME is one of {names}."
            )
            raise refusal(text, "bad_file_setting", template, "--per-file", names=listed(fields))
        choices = with_value(choices, fields[name], value or None)
    return _by_position(choices) if "match_by_position" in given else choices


def _by_position(choices: Choices) -> Choices:
    roles = choices.roles.with_position(True)
    if not roles.matches_by_position:
        raise InputError(
            "nothing_to_match",
            "Only a file of labels or scores with no ID named can be matched by position.",
            option="--match-by-position",
        )
    return replace(choices, roles=roles)


def _per_file_fields(choices: Choices) -> dict[str, str]:
    """Find the field of each setting that --per-file can name, such as "join2:sheet"."""
    joins = {"truth": "roles.truth"} if choices.roles.truth else {}
    joins |= {f"join{index + 1}": f"roles.joined.{index}" for index in range(len(choices.roles.joined))}
    files = {name: f"{field}.source" for name, field in joins.items()}
    if value_at(choices, "roles.negative_scores.source"):
        files["negatives"] = "roles.negative_scores.source"
    files |= {one.flag.removeprefix("--"): one.field for one in _FILE_OPTIONS if one.value(choices)}
    fields = {
        f"{name}:{key}": f"{file}.{key}" for name, file in files.items() for key in ("sheet", "encoding")
    }
    if choices.roles.models_in:
        joins["models-in"] = "roles.models_in"
    return fields | {f"{name}:on": f"{field}.on" for name, field in joins.items()}


def file_flags(choices: Choices) -> Iterator[Flag]:
    """The flags that give these files again. A flag whose value is None is not needed."""
    source, truth, joined = choices.source, choices.roles.truth, choices.roles.joined
    stacking = choices.roles.models_in
    on = next((one.on for one in (truth, *joined, stacking) if one), None)
    shared = {"sheet": None, "encoding": None, "on": on}
    if isinstance(source, FileSource):
        shared["encoding"] = source.encoding
        yield "--encoding", source.encoding
        yield "--sheet", source.sheet
    if truth:
        yield "--truth", truth.source
        yield "--unmatched", truth.unmatched
    for one in joined:
        yield "--join", one.source
    yield "--match-by-position", choices.roles.matches_by_position or None
    if negatives := choices.roles.negative_scores:
        yield "--negatives", negatives.source or negatives.column
    yield "--models-in", stacking and stacking.column
    yield "--on", shared["on"]
    for name, field in _per_file_fields(choices).items():
        if (value := value_at(choices, field)) != shared[name.partition(":")[2]]:
            yield "--per-file", f"{name}={value or ''}"
