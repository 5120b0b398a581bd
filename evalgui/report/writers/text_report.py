"""The report as plain text, for a terminal."""

from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.report.parts import HighlightNote, Report, printable, text_width
from evalgui.report.readable import results
from evalgui.views.grid import Grid, doubt_note


def text_report(analysis: Analysis, include_rows: int = 0) -> str:
    """Write the brief report for a terminal, where a long one would scroll the decision out of sight."""
    report = results(analysis, include_rows=include_rows)
    sections = [
        replace(one, parts=one.in_brief or one.parts) for one in report.sections if one.is_in_terminal
    ]
    return plain_text(replace(report, sections=sections))


def plain_text(report: Report) -> str:
    lines = [*_heading(report.title), *map(printable, (*report.lead, report.about, "", *report.doubts)), ""]
    for section in report.sections:
        parts = [part for part in section.parts if isinstance(part, str | Grid)] or section.in_brief or []
        if parts:
            lines += _heading(section.title)
        for part in parts:
            if isinstance(part, Grid):
                lines += ["", *_aligned(part), doubt_note(part.rows), ""]
            elif isinstance(part, str) and not isinstance(part, HighlightNote):
                lines.append(printable(part))
        lines.append("")
    kept = [line for before, line in zip(["", *lines], lines, strict=False) if line or before]
    return "\n".join(kept)


def _heading(title: str) -> list[str]:
    return [printable(title), "=" * text_width(title)]


def _aligned(grid: Grid) -> list[str]:
    rows = [[printable(entry.text) for entry in row] for row in grid.rows]
    rows = [list(map(printable, grid.headers)), *rows] if grid.headers else rows
    widths = [max(map(text_width, column)) for column in zip(*rows, strict=True)]
    numeric = [any(row[index].value is not None for row in grid.rows) for index in range(len(widths))]
    return [
        "  ".join(
            " " * (width - text_width(text)) + text if right else text + " " * (width - text_width(text))
            for text, width, right in zip(row, widths, numeric, strict=True)
        ).rstrip()
        for row in rows
    ]
