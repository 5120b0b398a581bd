"""`evalgui tally`. Its flags are public: docs/tally.md lists them."""

import argparse
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import get_args

from evalgui.analysis.options import ALLOWED_VALUES
from evalgui.analysis.tallies.tally_options import TallyOptions
from evalgui.cli.flags import Parser
from evalgui.messages import _
from evalgui.progress import Progress, unwatched
from evalgui.report.exports.tally_file import save_tally
from evalgui.report.parts import printable
from evalgui.tallying.request import USUAL_GROUPS, EngineName


def run_tally(arguments: Sequence[str]) -> None:
    flags = _parser().parse_intermixed_args(arguments)
    options = TallyOptions(**{option.name: getattr(flags, option.name) for option in fields(TallyOptions)})
    request = options.request(flags.source)
    with _tidy_when_terminated(), _progress_line() as progress:
        saved = save_tally(request, flags.output, progress)
    for notice in (*saved.doubts, *saved.notices):
        print(printable(str(notice)), file=sys.stderr)
    summary = (
        _("{file}: {rows:,} rows in {entries:,} entries, with close scores grouped.")
        if saved.is_coarse
        else _("{file}: {rows:,} rows in {entries:,} entries, exact.")
    )
    print(printable(summary.format(file=flags.output, rows=saved.rows, entries=saved.entries)))


@contextmanager
def _tidy_when_terminated() -> Iterator[None]:
    """A scheduler's request to stop removes the temporary files, as Ctrl+C does."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def _progress_line() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield unwatched
        return
    show = partial(print, end="\r", file=sys.stderr, flush=True)
    try:
        yield lambda share: show(f"{share:4.0%}")
    finally:
        show(" " * len("100%"))


def _parser() -> argparse.ArgumentParser:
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

    add = parser.add_argument_group(
        _("columns (those left out are inferred from the first rows)")
    ).add_argument
    column = partial(add, metavar="COL")
    column("--label", action="append", help=_("the true class"))
    column("--score", action="append", help=_("repeat it for several models, or one per class"))
    add("--positive", metavar="VALUE", help=_("the positive class"))
    add("--lower-is-positive", action="store_true", help=_("flag score <= threshold"))
    column("--lower-is-positive-for", action="append", help=_("the same for one of several models"))
    column("--count", help=_("each row stands for that many identical rows"))
    column("--weight", help=_("sampling weights"))
    column("--by", action="append", help=_("keep the segments of this column apart; repeatable"))
    column("--amount", action="append", help=_("sum this column, for use as a cost; repeatable"))
    add("--cost", action="append", metavar="fp=1,fn=amount", help=_("record costs, and sum their columns"))
    add("--other-classes", choices=ALLOWED_VALUES["other_classes"], help=_("rows in neither of two classes"))
    add(
        "--score-is",
        choices=["probability"],
        help=_("take a score as written, though it looks like a confidence"),
    )
    add("--encoding", metavar="NAME", help=_("of a text file (default: UTF-8)"))
    add("--sheet", metavar="NAME", help=_("of a workbook"))

    add = parser.add_argument_group(_("scores that hardly repeat")).add_argument
    add(
        "--coarsen",
        nargs="?",
        const=True,
        metavar="N",
        help=_("group close scores into about N groups, finest in the tails (default: {groups})").format(
            groups=USUAL_GROUPS
        ),
    )
    add("--exact", action="store_true", help=_("keep every score, however many there are"))

    add = parser.add_argument_group(_("engine")).add_argument
    add("--engine", choices=get_args(EngineName), help=_("default: duckdb"))
    add("--memory-limit", metavar="SIZE", help=_("such as 2GiB (default: half of the free memory)"))
    add("--temp-dir", metavar="FOLDER", help=_("for what does not fit in memory"))
    add("--master", metavar="URL", help=_("the Spark cluster (default: this computer)"))
    add("--table", action="store_true", help=_("SOURCE names a table that Spark knows"))
    return parser
