"""The command line: flags become choices, and then a window or a report."""

import argparse
import io
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from evalgui.analysis.analysing import analyse
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.locks import locked
from evalgui.analysis.options import Options
from evalgui.analysis.options.option import given_among
from evalgui.analysis.options.table import OPTIONS
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.parsing import parse_file
from evalgui.analysis.projects.project import is_project
from evalgui.cli.flags import apply_language, parse
from evalgui.cli.streams import show, tell
from evalgui.importing import collector_paused, load_pyqtgraph, load_pyside
from evalgui.messages import GENERAL, InputError, _, listed, quoted, set_field
from evalgui.tables.table import SheetQuestion

DONE, REQUIREMENT_NOT_MET, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


def run(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        # Windows would write to a pipe in a code page that lacks most of the world's letters.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    asked_language, arguments = apply_language(arguments)
    try:
        if list(arguments[:1]) == ["tally"]:
            from evalgui.cli.tally import run_tally

            with _tidy_when_terminated():
                run_tally(arguments[1:])
            return DONE
        if list(arguments[:1]) == ["plan"]:
            from evalgui.cli.plan import run_plan

            with _tidy_when_terminated():
                run_plan(arguments[1:], lambda flags: _with_in_view(_analysis(flags), flags.view))
            return DONE
        flags = parse(arguments)
        set_field(flags.field or GENERAL)
        if flags.command != "report":
            return _window(flags, asked_language)
        with _tidy_when_terminated():
            return _report(flags)
    except InputError as error:
        with_option = _("{problem} ({option}).").format(problem=str(error).rstrip(".。"), option=error.option)
        tell(with_option if error.option else str(error))
        # A goal that is out of reach leaves no rule and no decided rows to write.
        return REQUIREMENT_NOT_MET if error.code == "no_decision" else BAD_INPUT
    except MemoryError:
        tell(_("There is not enough memory for this file; close other programs, or use fewer rows."))
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED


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


def _project(flags: argparse.Namespace) -> Path | None:
    if flags.file and is_project(Path(flags.file)):
        return Path(flags.file).absolute()
    if flags.data is not None:
        raise InputError("no_project", "Only a project can be given other data.", option="--data")
    for flag in ("--keep-threshold", "--move-threshold", "--unlock"):
        if getattr(flags, OPTIONS[flag].keyword):
            raise InputError("no_project", "Only a project has saved thresholds.", option=flag)
    return None


def _options(flags: argparse.Namespace) -> Options:
    if flags.sections:
        from evalgui.report.sections import section_keys

        section_keys(OPTIONS["--sections"].read(flags.sections))  # a slip is told before the data is read
    return Options(**given_among(OPTIONS.values(), vars(flags)))


def _data(flags: argparse.Namespace) -> Path | None:
    return None if flags.data is None else Path(flags.data)


def _choices(flags: argparse.Namespace) -> Choices | None:
    if flags.sample:
        from evalgui.analysis.samples import SAMPLES

        return SAMPLES[flags.sample].choices(_options(flags))
    if flags.file is None:
        return None
    return _options(flags).choices(parse_file(flags.file))


def _window(flags: argparse.Namespace, asked_language: str | None) -> int:
    with collector_paused():
        # PySide's start walks over sys.modules, and aborts if another thread imports meanwhile.
        load_pyside()
        from evalgui.analysis.head_start import HeadStart

        project = _project(flags)
        choices = None if project else _choices(flags)
        head_start = HeadStart(choices) if choices else None  # the file is read while Qt loads
        load_pyqtgraph()
        from evalgui.gui.application import run_window
        from evalgui.gui.window.main_window import MainWindow

    def start(window: MainWindow) -> None:
        if project:
            window.opener.open_project(project, _options(flags), _data(flags))
        elif head_start:
            window.open_started(head_start)

    run_window(start, is_main_program=True, language=asked_language, field=flags.field)
    return DONE


def _analysis(flags: argparse.Namespace) -> Analysis:
    if path := _project(flags):
        from evalgui.analysis.projects.project_opening import analyse_project, read_project

        return analyse_project(read_project(path, data=_data(flags)), _options(flags))
    choices = _choices(flags)
    assert choices is not None
    return analyse(choices)


def _with_in_view(analysis: Analysis, name: str | None) -> Analysis:
    """Apply --view. It comes after the reading, which alone can tell the names of the classes."""
    if name is None:
        return analysis
    return analyse(replace(analysis.choices, target=name, is_resolved=False), analysis)


def _check_output(flags: argparse.Namespace) -> None:
    """Refuse an output that cannot be written, and name any flag that will have no effect."""
    from evalgui.report.formats import READABLE, kind_of

    if flags.lock and not (flags.output and is_project(flags.output)):
        raise InputError("no_project", "Only a project can hold a lock; save one.", option="--lock, -o")
    if flags.include_rows < 0:
        raise InputError("bad_rows", "The number of rows cannot be negative.", option="--include-rows")
    if flags.dialect or flags.decisions or flags.export_corrections:
        _check_export(flags)
        return
    kind = printed = ".json" if flags.format == "json" else ".txt"
    if flags.output:
        kind = flags.output.suffix if is_project(flags.output) else kind_of(flags.output)
    if flags.format and kind != printed:
        tell(
            _("The extension of {file} sets its format, so --format is ignored.").format(
                file=flags.output.name
            )
        )
    if flags.include_rows and kind not in READABLE:
        tell(_("Only a report for reading lists rows, so --include-rows is ignored."))
    if (flags.title or flags.sections) and kind not in READABLE and not is_project(flags.output or Path()):
        tell(_("Only a report for reading has a title and sections, so they are ignored."))


def _tell_of_absent_sections(analysis: Analysis) -> None:
    from evalgui.report.sections import SECTIONS, chosen_sections

    named = (SECTIONS[key] for key in analysis.choices.report.sections if key in SECTIONS)
    if absent := [kind.key for kind in named if not kind.is_offered(analysis)]:
        tell(_("These sections do not apply here, and are left out: {names}.").format(names=listed(absent)))
    chosen = {kind.key for kind in chosen_sections(analysis)}
    if SECTIONS["segments"].is_offered(analysis) and not chosen & {"segments", "ratios"}:
        tell(_("The rows are split, but {name} is not among the sections.").format(name=quoted("segments")))
    if analysis.choices.report.finds_failures and "weak-spots" not in chosen:
        tell(
            _("Weak spots are asked for, but {name} is not among the sections.").format(
                name=quoted("weak-spots")
            )
        )


def _tell_of_unused_names(analysis: Analysis) -> None:
    from evalgui.report.readable import unused_curve_names

    if unused := unused_curve_names(analysis):
        text = _("No figure of this report has {keys}, so the new name is not used.")
        tell(text.format(keys=listed(unused)))


def _check_export(flags: argparse.Namespace) -> None:
    from evalgui.report.formats import DECIDED, rule_endings

    flag, endings = ("--dialect", rule_endings(flags.dialect)) if flags.dialect else ("--decisions", DECIDED)
    if flags.export_corrections:
        flag, endings = "--export-corrections", (".csv",)
    if flags.output.suffix.lower() not in endings if flags.output else not flags.dialect:
        raise InputError(
            "unknown_ending",
            "With {flag}, name a file that ends with one of {endings}.",
            option="-o",
            flag=flag,
            endings=", ".join(endings),
        )
    if flags.format or flags.include_rows:
        ignored = "--format" if flags.format else "--include-rows"
        tell(_("{flag} gives no report, so {ignored} is ignored.").format(flag=flag, ignored=ignored))


def _export(analysis: Analysis, flags: argparse.Namespace) -> None:
    from evalgui.report.formats import printed_rule, save_code, save_decisions
    from evalgui.report.saving import save_corrections

    if flags.export_corrections:
        save_corrections(analysis.choices, flags.output)
    elif flags.decisions:
        save_decisions(analysis, flags.output)
    elif flags.output:
        save_code(printed_rule(analysis, flags.dialect), analysis.choices, flags.output)
    else:
        show(printed_rule(analysis, flags.dialect))


def _has_review_too_strict(outcome: Outcome) -> bool:
    asked = outcome.review.rule.threshold if outcome.review else None
    if asked is None or not outcome.main.is_reached:
        return False
    return bool(outcome.target.ranking.counts(asked).flagged < outcome.counts.flagged)


def _save_project(analysis: Analysis, flags: argparse.Namespace) -> None:
    """Thresholds that new data has moved replace a project's approved ones only when that is asked."""
    from evalgui.analysis.projects.refresh import open_moves
    from evalgui.report.exports.project_file import save_project

    if flags.lock:
        analysis = analysis.with_thresholds(locked(analysis, analysis.decided))
    opened = _project(flags)
    is_same_project = opened is not None and opened.resolve() == flags.output.resolve()
    has_new_goal = flags.maximize or flags.minimize
    keeps_approval = is_same_project and not has_new_goal and bool(open_moves(analysis))
    save_project(analysis, flags.output, approves=not keeps_approval)
    if keeps_approval:
        tell(_("The project still records the approved threshold; to replace it, give --move-threshold."))


def _report(flags: argparse.Namespace) -> int:
    with collector_paused():
        from evalgui.report.chapters.contents import report_notices
        from evalgui.report.formats import needs_renderer, printed_report, save_report

    _check_output(flags)
    try:
        analysis = _with_in_view(_analysis(flags), flags.view).compute()
    except SheetQuestion as question:
        if flags.truth or flags.join:
            question.option = "--sheet, --per-file"
        raise
    analysis.check_goals()
    if flags.min_confidence is not None and analysis.predictions.task != "multiclass":
        tell(_("Only a multiclass task has a minimum confidence, so --min-confidence is ignored."))
    if any(map(_has_review_too_strict, map(analysis.nearest_outcome, analysis.decided))):
        tell(_("The review threshold is stricter than the main one, so the review band is empty."))
    if flags.sections:
        _tell_of_absent_sections(analysis)
    if flags.dialect or flags.decisions or flags.export_corrections:
        _export(analysis, flags)
    elif flags.output is None:
        show(printed_report(analysis, flags.format or "text", flags.include_rows))
    elif is_project(flags.output):
        _save_project(analysis, flags)
    elif needs_renderer(flags.output):
        if flags.figure:
            _tell_of_unused_names(analysis)
        from evalgui.gui.plots.renderer import windowless_renderer

        save_report(analysis, flags.output, include_rows=flags.include_rows, renderer=windowless_renderer())
    else:
        save_report(analysis, flags.output, include_rows=flags.include_rows)
    for notice in report_notices(analysis):
        tell(str(notice))
    fails = any(point.fails for name in analysis.decided for point in analysis.nearest_outcome(name).points)
    return REQUIREMENT_NOT_MET if fails else DONE
