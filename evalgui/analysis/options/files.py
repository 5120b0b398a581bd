"""The flags that name the files and say how each is read. They act together."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from evalgui.analysis.choices import Choices
from evalgui.analysis.options.option import Flag, Given, value_at, with_value
from evalgui.analysis.options.table import OPTIONS, PLAIN_OPTIONS
from evalgui.analysis.parsing import parse_file, refusal
from evalgui.messages import N_, InputError, listed
from evalgui.predictions.predictions import Joined, Stacking, Truth
from evalgui.tables.table import FileSource

_FILE_OPTIONS = [option for option in PLAIN_OPTIONS if option.parse is parse_file]


def joining_roles(given: Given) -> dict[str, Any]:
    """The fields of `Roles` that --truth, --join and --models-in set."""
    on, encoding, roles = given.get("on"), given.get("encoding"), dict[str, Any]()
    unmatched = OPTIONS["--unmatched"].read(given["unmatched"]) if "unmatched" in given else None
    if "truth" in given:
        roles["truth"] = Truth(parse_file(given["truth"], encoding), on, unmatched)
    elif unmatched or (on and not given.keys() & {"join", "models_in"}):
        raise InputError("no_truth", "Name the second file, which holds the labels.", option="--truth")
    if "join" in given:
        roles["joined"] = tuple(Joined(parse_file(path, encoding), on) for path in given["join"])
    if "models_in" in given:
        roles["models_in"] = Stacking(str(given["models_in"]), on)
    return roles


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
    return choices


def _per_file_fields(choices: Choices) -> dict[str, str]:
    """Find the field of each setting that --per-file can name, such as "join2:sheet"."""
    joins = {"truth": "roles.truth"} if choices.roles.truth else {}
    joins |= {f"join{index + 1}": f"roles.joined.{index}" for index in range(len(choices.roles.joined))}
    files = {name: f"{field}.source" for name, field in joins.items()}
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
    yield "--models-in", stacking and stacking.column
    yield "--on", shared["on"]
    for name, field in _per_file_fields(choices).items():
        if (value := value_at(choices, field)) != shared[name.partition(":")[2]]:
            yield "--per-file", f"{name}={value or ''}"
