"""The kinds of report, and the file endings that choose them."""

from collections.abc import Callable
from pathlib import Path

from evalgui.messages import InputError
from evalgui.model.analysis import Analysis
from evalgui.progress import Progress, unwatched
from evalgui.report.json_report import as_text, json_report
from evalgui.report.saving import saving
from evalgui.report.text_report import text_report

RENDERERS: dict[str, Callable[[Analysis], str]] = {
    "text": text_report,
    "json": lambda analysis: as_text(json_report(analysis)),
}
ENDINGS = {".txt": "text", ".json": "json"}


def kind_of(path: Path) -> str:
    if path.suffix.lower() not in ENDINGS:
        raise InputError(
            "unknown_ending",
            "A report cannot be written as {file}; end its name with one of {endings}.",
            option="-o",
            file=path.name,
            endings=", ".join(ENDINGS),
        )
    return ENDINGS[path.suffix.lower()]


def save_report(analysis: Analysis, path: Path, progress: Progress = unwatched) -> None:
    with saving(path, analysis.choices, "utf-8") as file:
        file.write(RENDERERS[kind_of(path)](analysis.compute(progress)))
