"""The command that gives an analysis again."""

import os
import re
import shlex

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.number_text import exact_text
from evalgui.analysis.options.files import file_flags
from evalgui.analysis.options.rules import rule_flags
from evalgui.analysis.options.table import OPTIONS, PLAIN_OPTIONS
from evalgui.analysis.samples import SampleTable
from evalgui.messages import GENERAL, field
from evalgui.tables.table import FileSource

_PLAIN_ON_WINDOWS = re.compile(r"[\w.:\\/-]+")


def command_line(analysis: Analysis, full_paths: bool = False) -> str | None:
    """The command, quoted for this system's shell. It is None for data that has no file."""
    words = command_words(analysis, full_paths)
    quote = _for_windows if os.name == "nt" else shlex.quote
    return " ".join(map(quote, ["evalgui", *words])) if words else None


def _for_windows(word: str) -> str:
    return word if _PLAIN_ON_WINDOWS.fullmatch(word) else '"{}"'.format(word.replace('"', '""'))


def command_words(analysis: Analysis, full_paths: bool = False) -> list[str] | None:
    """The arguments after `evalgui`, with the flags in the order of the table of options."""

    def text(value: object) -> str:
        if isinstance(value, FileSource):
            return str(value.path) if full_paths else value.path.name
        return exact_text(value) if isinstance(value, float) else str(value)

    choices, order = analysis.choices, list(OPTIONS)
    if isinstance(choices.source, SampleTable):
        words = ["report", "--sample", choices.source.key]
    elif isinstance(choices.source, FileSource):
        words = ["report", re.sub("^-", "./-", text(choices.source))]
    else:
        return None
    flags = [(option.flag, value) for option in PLAIN_OPTIONS for value in option.written(choices)]
    flags += [*file_flags(choices), *rule_flags(analysis)]
    for flag, value in sorted(flags, key=lambda pair: order.index(pair[0])):
        if value is True:
            words.append(flag)
        elif value is not None:
            words += [f"{flag}={text(value)}"] if text(value).startswith("-") else [flag, text(value)]
    return words if field() == GENERAL else [*words, "--field", field()]
