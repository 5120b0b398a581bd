"""`evalgui tally`. Its flags are public: docs/tally.md lists them."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from evalgui.analysis.options.table import OPTIONS
from evalgui.analysis.tallies.tally_options import TALLY_GROUPS, TALLY_OPTIONS, tally_request
from evalgui.cli.flags import Parser
from evalgui.cli.streams import show, tell
from evalgui.messages import GENERAL, InputError, _, set_field
from evalgui.progress import Progress, unwatched
from evalgui.report.exports.tally_file import save_tally
from evalgui.report.parts import printable


def run_tally(arguments: Sequence[str]) -> None:
    _refuse_report_flags(arguments)
    flags = _parser().parse_intermixed_args(arguments)
    set_field(flags.field or GENERAL)
    request = tally_request(flags.source, vars(flags))
    with _progress_line() as progress:
        saved = save_tally(request, flags.output, progress)
    for notice in (*saved.doubts, *saved.notices):
        tell(str(notice))
    summary = (
        _("{file}: {rows:,} rows in {entries:,} entries, with close scores grouped.")
        if saved.is_coarse
        else _("{file}: {rows:,} rows in {entries:,} entries, exact.")
    )
    show(printable(summary.format(file=flags.output, rows=saved.rows, entries=saved.entries)) + "\n")


def _refuse_report_flags(arguments: Sequence[str]) -> None:
    only_for_reports = set(OPTIONS) - {option.flag for option in TALLY_OPTIONS} - {"--field"}
    for flag in (argument.partition("=")[0] for argument in arguments):
        if flag in only_for_reports:
            raise InputError(
                "tally_usage",
                "A tally cannot be made with {flag}; that choice is for `evalgui report` and the window.",
                flag=flag,
            )


@contextmanager
def _progress_line() -> Iterator[Progress]:
    if not sys.stderr or not sys.stderr.isatty():
        yield unwatched
        return
    overwrite = partial(print, end="\r", file=sys.stderr, flush=True)
    try:
        yield lambda share: overwrite(f"{share:4.0%}")
    finally:
        overwrite(" " * len("100%"))


def _parser() -> Parser:
    parser = Parser(
        prog="evalgui tally",
        usage="%(prog)s SOURCE [SOURCE ...] -o OUT.parquet [options]",
        description=_(
            "Reduce a table of any size to a file of counts, which the window and `evalgui report` "
            "open with no flags. Tallies given as sources are combined."
        ),
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("source", nargs="+", metavar="SOURCE", help=_("a file, a folder of parts, or a pattern with *"))
    add("-o", "--output", type=Path, required=True, metavar="OUT.parquet", help=_("the tally to write"))
    parser.add_field()
    parser.add_groups(TALLY_GROUPS)
    return parser
