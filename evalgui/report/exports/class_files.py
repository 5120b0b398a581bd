"""The table of classes as CSV, and a multilabel file's thresholds as JSON."""

from collections.abc import Callable
from pathlib import Path

from evalgui.analysis.overview import Overview
from evalgui.messages import _
from evalgui.progress import Progress
from evalgui.report.json_report import as_text, thresholds_report
from evalgui.report.saving import save_csv, saving
from evalgui.views.class_tables import class_table, shows_thresholds
from evalgui.views.grid import Entry, Grid


def class_files(overview: Overview) -> dict[str, Callable[[Path, Progress], None]]:
    choices = overview.analysis.choices

    def as_csv(path: Path, progress: Progress) -> None:
        grid = class_table(overview)
        if shows_thresholds(overview):  # a program will read these, and averages are no labels
            grid = Grid(grid.headers, grid.rows[: len(overview.names)])
        if model := overview.analysis.predictions.model:  # one of several
            name = Entry(overview.analysis.title_of(model))
            grid = Grid([*grid.headers, _("Model")], [[*row, name] for row in grid.rows])
        save_csv(path, choices, grid.exported_headers, grid.exported())

    def as_json(path: Path, progress: Progress) -> None:
        with saving(path, choices, "utf-8") as file:
            file.write(as_text(thresholds_report(overview.analysis)))

    return {".csv": as_csv, ".json": as_json} if shows_thresholds(overview) else {".csv": as_csv}
