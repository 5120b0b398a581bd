"""The kinds of file that a report can be, and the endings that choose them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.messages import InputError
from evalgui.progress import Progress, stage, unwatched
from evalgui.report.paper import Drawing, Paper, Piece
from evalgui.report.parts import Report
from evalgui.report.saving import refuse_data_files, saving

DRAWN = (".html", ".pdf", ".docx")
READABLE = (*DRAWN, ".xlsx", ".txt")
REPORTS = (*READABLE, ".json")
DATA = (".csv", ".parquet")  # the rows, with a decision column
DECIDED = (*DATA, ".xlsx")  # a workbook is a report unless the rows are asked for
CODE = (".sql", ".py")  # the rule
ENDINGS = (*REPORTS, *DATA, *CODE)


@dataclass(frozen=True)
class Renderer:
    """What only Qt can do, handed in by the caller."""

    svg: Callable[[Drawing, Paper], str]
    png: Callable[[Drawing, Paper], bytes]
    pdf: Callable[[str, Sequence[Piece], Progress], bytes]  # given the title


def kind_of(path: Path) -> str:
    ending = ".html" if path.suffix.lower() == ".htm" else path.suffix.lower()
    if ending not in ENDINGS:
        raise InputError(
            "unknown_ending",
            "A report cannot be written as {file}; end its name with one of {endings}.",
            option="-o",
            file=path.name,
            endings=", ".join((*ENDINGS, ".evalgui")),
        )
    return ending


def needs_renderer(path: Path) -> bool:
    return kind_of(path) in DRAWN


# Each writer is imported when it is needed, since the window imports this module before its first picture.
def printed_report(
    analysis: Analysis, kind: str, include_rows: int = 0, progress: Progress = unwatched
) -> str:
    """The report as the command prints it, where `kind` is text or json."""
    if kind == "json":
        from evalgui.report.json_report import as_text, json_report

        return as_text(json_report(analysis, progress), is_ascii=True)
    from evalgui.report.writers.text_report import text_report

    return text_report(analysis, include_rows)


def save_report(
    analysis: Analysis,
    path: Path,
    progress: Progress = unwatched,
    *,
    include_rows: int = 0,
    renderer: Renderer | None = None,
) -> None:
    """`include_rows` is how many rows of each kind of error to list. Those in `DRAWN` need the `renderer`."""
    kind = kind_of(path)
    if kind in DATA:
        save_decisions(analysis, path, progress)
        return
    refuse_data_files(path, analysis.choices)
    analysis, progress = analysis.compute(stage(progress, 0, 0.1)), stage(progress, 0.1, 1)
    content = _content(analysis, kind, include_rows, renderer, progress)
    progress(1)  # the last chance to cancel
    with saving(path, analysis.choices) as file:
        file.write(content if isinstance(content, bytes) else content.encode(errors="replace"))


def save_decisions(analysis: Analysis, path: Path, progress: Progress = unwatched) -> None:
    """Save the rows with their decisions, under one of the endings in `DECIDED`."""
    from evalgui.report.exports.decided_rows import save_decided_rows

    refuse_data_files(path, analysis.choices)
    analysis = analysis.compute(stage(progress, 0, 0.1))
    save_decided_rows(analysis.of_whole_file(), path, stage(progress, 0.1, 1))


def printed_rule(analysis: Analysis, language: str, progress: Progress = unwatched) -> str:
    from evalgui.report.exports.rule_code import rule_code

    return rule_code(analysis.of_whole_file(), progress).code(language) + "\n"


def rule_endings(language: str) -> tuple[str, ...]:
    """The endings under which the rule can be saved in this language, with the usual one first."""
    return {"python": (".py",), "excel": (".txt",)}.get(language, (".sql", ".txt"))


def save_code(code: str, choices: Choices, path: Path) -> None:
    with saving(path, choices) as file:
        file.write(code.encode(errors="replace"))


def readable_report(analysis: Analysis, progress: Progress, include_rows: int, with_figures: bool) -> Report:
    from evalgui.report.readable import whole_report
    from evalgui.report.writers.one_page import on_one_page

    report = whole_report(analysis, progress, include_rows, with_figures)
    return on_one_page(report) if report.is_one_page else report


def _content(
    analysis: Analysis, kind: str, include_rows: int, renderer: Renderer | None, progress: Progress
) -> str | bytes:
    if kind == ".json":
        from evalgui.report.json_report import as_text, json_report

        return as_text(json_report(analysis, progress))
    if kind in CODE:
        return printed_rule(analysis, "standard" if kind == ".sql" else "python", progress)
    report = readable_report(analysis, stage(progress, 0, 0.7), include_rows, with_figures=kind in DRAWN)
    if kind == ".txt":
        from evalgui.report.writers.text_report import plain_text

        return plain_text(report)
    if kind == ".xlsx":
        from evalgui.report.writers.xlsx import report_workbook

        return report_workbook(report, analysis, stage(progress, 0.8, 1))
    assert renderer is not None
    if kind == ".docx":
        from evalgui.report.writers.word import word_file

        return word_file(report, renderer.png, stage(progress, 0.7, 1))
    from evalgui.report.writers.html_pages import html_page, pdf_pieces

    if kind == ".html":
        return html_page(report, renderer.svg)
    return renderer.pdf(report.title, pdf_pieces(report), stage(progress, 0.8, 1))
