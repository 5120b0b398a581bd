"""The command line: flags become choices, and then a window or a report."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from evalgui.cli.flags import parse
from evalgui.files.table import FileSource
from evalgui.messages import InputError, _
from evalgui.model.analysis import analyse
from evalgui.model.choices import Choices
from evalgui.model.options import Options

DONE, REQUIREMENT_NOT_MET, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


def run(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        # Windows would write to a pipe in a code page that lacks most of the world's letters.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        if list(arguments[:1]) == ["tally"]:
            from evalgui.cli.tally import run_tally

            run_tally(arguments[1:])
            return DONE
        flags = parse(arguments)
        return _report(flags) if flags.command == "report" else _window(flags)
    except InputError as error:
        _tell(f"{str(error).removesuffix('.')} ({error.option})." if error.option else str(error))
        return BAD_INPUT
    except MemoryError:
        _tell(_("There is not enough memory for this file; close other programs, or use fewer rows."))
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has seen enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE


def _tell(text: str) -> None:
    from evalgui.report.text_report import printable

    print(printable(text), file=sys.stderr)


def _choices(flags: argparse.Namespace) -> Choices | None:
    options = Options.among(vars(flags))
    if flags.sample:
        from evalgui.model.samples import SAMPLES

        return SAMPLES[flags.sample].choices(options)
    if flags.file is None:
        return None
    return options.choices(FileSource(Path(flags.file).absolute(), flags.encoding, flags.sheet))


def _window(flags: argparse.Namespace) -> int:
    from evalgui.model.head_start import HeadStart

    choices = _choices(flags)
    head_start = HeadStart(choices) if choices else None  # the file is read while Qt loads
    from evalgui.gui.application import run_window

    run_window(head_start, is_main_program=True)
    return DONE


def _report(flags: argparse.Namespace) -> int:
    from evalgui.report.chapters import report_notices
    from evalgui.report.formats import RENDERERS, kind_of, save_report

    kind = kind_of(flags.output) if flags.output else flags.format or "text"
    choices = _choices(flags)
    assert choices is not None
    analysis = analyse(choices).compute()
    analysis.check_goals()
    if flags.output:
        save_report(analysis, flags.output)
    else:
        print(RENDERERS[kind](analysis), end="", flush=True)
    for notice in report_notices(analysis):
        _tell(str(notice))
    fails = any(point.fails for name in analysis.decided for point in analysis.outcome_of(name).points)
    return REQUIREMENT_NOT_MET if fails else DONE
