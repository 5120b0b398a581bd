"""The report as plain text, for a terminal."""

import unicodedata

from evalgui.model.analysis import Analysis
from evalgui.model.tables import Grid
from evalgui.report.content import sections


def text_report(analysis: Analysis) -> str:
    lines: list[str] = []
    for section in sections(analysis):
        title = printable(section.title)
        lines += [title, "=" * _width(title)]
        for part in section.parts:
            if isinstance(part, Grid):
                lines += ["", *_aligned(part), ""]
            elif isinstance(part, str):
                lines.append(printable(part))
        lines.append("")
    kept = [line for before, line in zip(["", *lines], lines, strict=False) if line or before]
    return "\n".join(kept)


def printable(text: str) -> str:
    """Control characters in a user's names must not drive the terminal."""
    return "".join(" " if unicodedata.category(character) == "Cc" else character for character in text)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def _aligned(grid: Grid) -> list[str]:
    rows = [[printable(entry.text) for entry in row] for row in grid.rows]
    rows = [list(map(printable, grid.headers)), *rows] if grid.headers else rows
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    numeric = [any(row[index].value is not None for row in grid.rows) for index in range(len(widths))]
    return [
        "  ".join(
            " " * (width - _width(text)) + text if right else text + " " * (width - _width(text))
            for text, width, right in zip(row, widths, numeric, strict=True)
        ).rstrip()
        for row in rows
    ]
