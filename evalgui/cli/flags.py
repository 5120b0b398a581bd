"""The flags. They are public: docs/reference.md lists them."""

import argparse
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

from evalgui import __version__
from evalgui.analysis.options.option import SWITCH, Option
from evalgui.analysis.options.table import GROUPS, LOCK, VIEW
from evalgui.analysis.samples import SAMPLES
from evalgui.cli.streams import show, tell
from evalgui.core.metrics import METRICS
from evalgui.messages import (
    GENERAL,
    LANGUAGES,
    N_,
    _,
    language_for,
    quoted,
    set_field,
    set_language,
    system_language,
)
from evalgui.report.exports.dialects import DIALECTS
from evalgui.views.fields import FIELDS

_NEGATIVE_NUMBER = re.compile(r"-(\.?\d|inf)", re.IGNORECASE)


# argparse looks its own words up in the system's catalogues, so they are marked for ours.
_ARGPARSE_TEXTS = (
    N_("usage: "),
    N_("options"),
    N_("positional arguments"),
    N_("show this help message and exit"),
    N_("unrecognized arguments: %s"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("expected one argument"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
    N_("invalid %(type)s value: %(value)r"),
    N_("not allowed with argument %s"),
    N_("one of the arguments %s is required"),
    N_("the following arguments are required: %s"),
)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        text = _("{program}: {problem} (see {program} --help).").format(program=self.prog, problem=message)
        tell(text)
        self.exit(2)

    def _print_message(self, message: str, file: object = None) -> None:
        show(message)  # the help or the version, whose failure argparse would pass over

    def add_field(self) -> None:
        self.add_argument("--field", choices=FIELDS, help=_("the field whose words and figures are used"))

    def add_value(self, flag: str, metavar: str, meaning: str) -> None:
        self.add_argument(flag, action=_LastValue, metavar=metavar, help=meaning)

    def add_unlisted(self, options: Sequence[Option]) -> None:
        for option in options:
            self.add_argument(option.flag, **_for_argparse(option)).help = argparse.SUPPRESS

    def add_groups(self, groups: Mapping[str, Sequence[Option]]) -> None:
        for title, options in groups.items():
            group = self.add_argument_group(_(title))
            for option in options:
                group.add_argument(option.flag, **_for_argparse(option))


class _LastValue(argparse.Action):
    """A flag that takes one value. Of several the last is used, so that a script can override its own."""

    def __call__(
        self, parser: argparse.ArgumentParser, flags: argparse.Namespace, value: Any, flag: str | None = None
    ) -> None:
        earlier = getattr(flags, self.dest)
        if earlier is not None and earlier != value:
            text = _("{flag} takes only one value, so {earlier} is ignored in favour of {value}.")
            tell(text.format(flag=flag, earlier=quoted(earlier), value=quoted(value)))
        setattr(flags, self.dest, value)


def _for_argparse(option: Option) -> dict[str, Any]:
    settings: dict[str, Any] = {"help": _(option.help) or None}
    if option.takes is SWITCH:
        return settings | {"action": "store_true"}
    settings["choices" if isinstance(option.takes, tuple) else "metavar"] = option.takes
    if option.if_bare is not None:
        settings |= {"nargs": "?", "const": option.if_bare}
    return settings | {"action": "append" if option.repeats else _LastValue}


def apply_language(arguments: Sequence[str]) -> tuple[str | None, list[str]]:
    """Call this before anything is worded. It returns the language of --language, and the other arguments."""
    set_language(system_language())
    set_field(GENERAL)  # the help explains flags, whose names are the same in every field
    vars(argparse)["_"] = _
    parser = Parser(prog="evalgui", add_help=False, allow_abbrev=False)
    _add_language(parser)
    flags, others = parser.parse_known_args(arguments)
    if flags.language:
        set_language(flags.language)
    return flags.language, others


def _add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--language",
        "--lang",
        type=lambda tag: language_for(tag) or tag,
        choices=LANGUAGES,
        help=_("of all text (default: the system's)"),
    )


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    is_report = list(arguments[:1]) == ["report"]
    parser = Parser(
        prog="evalgui report" if is_report else "evalgui",
        usage="%(prog)s FILE [options]" if is_report else "%(prog)s [FILE] [options]",
        description=_("Evaluate a file of labels and scores with no window.")
        if is_report
        else _(
            "Judge a classifier and choose its threshold. `evalgui report` does it with no window,"
            " `evalgui tally` reduces a table that is too large to open, and `evalgui plan` finds the size"
            " of the next study."
        ),
        epilog=_("Metrics: {keys}.").format(keys=", ".join(METRICS)),
        allow_abbrev=False,
    )
    parser.set_defaults(command="report" if is_report else "window")
    add = parser.add_argument
    add("--version", action="version", version=f"evalgui {__version__}", help=_("show the version and exit"))
    _add_language(parser)
    parser.add_field()
    data = parser.add_mutually_exclusive_group(required=is_report)
    data.add_argument(
        "file", nargs="?", metavar="FILE", help=_("a table of labels and scores, a project or a tally")
    )
    data.add_argument("--sample", choices=SAMPLES, help=_("synthetic data in place of a file"))
    if is_report:
        add("--format", choices=("text", "json"), help=_("what to print (default: text)"))
        add(
            "-o", "--output", type=Path, metavar="PATH", help=_("write a file; its extension sets its format")
        )
        add(
            "--include-rows",
            type=int,
            default=0,
            metavar="N",
            help=_("list up to N rows of each kind of error"),
        )
        export = parser.add_mutually_exclusive_group().add_argument
        export("--dialect", choices=DIALECTS, help=_("give the rule as code in this form, and no report"))
        export("--export-corrections", action="store_true", help=_("make -o x.csv the corrections of labels"))
        export("--decisions", action="store_true", help=_("make -o x.xlsx the data with decisions"))
        for option in (VIEW, LOCK):
            add(option.flag, **_for_argparse(option))
    parser.add_groups(GROUPS)
    if not is_report and (flag := next((a for a in arguments if a in ("-o", "--output", "--format")), None)):
        parser.error(_("{flag} belongs to `evalgui report`").format(flag=flag))
    return parser.parse_args(with_negative_values_attached(arguments[1:] if is_report else arguments))


def with_negative_values_attached(arguments: Sequence[str]) -> list[str]:
    """Attach a value such as -1e-5 or -inf to its flag, since argparse would take it for another flag."""
    joined: list[str] = []
    for argument in arguments:
        if joined and _NEGATIVE_NUMBER.match(argument) and re.fullmatch(r"--[a-z-]+", joined[-1]):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined
