"""Asks where to save, and writes the file in the background."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from evalgui.gui.view_state import ViewState
from evalgui.messages import InputError, _
from evalgui.progress import Progress
from evalgui.report.saving import refuse_other_ending, save_csv, saving
from evalgui.tables.places import exists
from evalgui.views.grid import Grid
from evalgui.views.sets.captions import set_caption

Writer = Callable[[Path, Progress], None]


def view_of(widget: QWidget) -> ViewState:
    """The view state of the main window that holds the widget, or that owns the widget's dialog."""
    while parent := widget.parentWidget():
        widget = parent
    view = widget.findChild(ViewState)
    assert view is not None
    return view


def file_word(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:60]


def export(parent: QWidget, view: ViewState, subject: str, writers: Mapping[str, Writer]) -> bool:
    """Ask where to save, and start writing. Returns False if nothing is to be written.

    `writers` has a writer for each file ending on offer, with the usual ending first.
    """
    data = view.session.analysis.first_file.table.path if view.session.analysis else None
    kinds = {f"{ending[1:].upper()} (*{ending})": ending for ending in writers}
    suggestion = data.with_name(f"{data.stem}-{subject}") if data else Path.home() / subject
    name, kind = QFileDialog.getSaveFileName(
        parent, _("Save as"), f"{suggestion}{next(iter(writers))}", ";;".join(kinds)
    )
    if not name:
        return False
    path = Path(name)
    try:
        refuse_other_ending(path, writers)
    except InputError as error:
        view.session.jobs.failed.emit(error)
        return False
    if path.suffix.lower() not in writers:
        path = _unused(path, kinds.get(kind, next(iter(writers))))
    view.session.errand_asked.emit(
        _("Saving {name}…").format(name=path.name),
        partial(writers[path.suffix.lower()], path),
        _("Saved {name}.").format(name=path.name),
        None,
    )
    return True


def _unused(path: Path, ending: str) -> Path:
    """Add the ending, and a number if that file exists, since nobody was asked about replacing it."""
    result, number = path.with_name(path.name + ending), 1
    while exists(result):
        number += 1
        result = path.with_name(f"{path.name} ({number}){ending}")
    return result


def is_of_set_in_view(widget: QWidget) -> bool:
    """Whether a widget shows that set alone. If not, it or a parent has `is_of_other_sets`."""
    parent = widget.parentWidget()
    return not widget.property("is_of_other_sets") and (parent is None or is_of_set_in_view(parent))


def export_grid(parent: QWidget, view: ViewState, subject: str, grid: Grid) -> None:
    analysis = view.session.analysis
    choices = view.session.choices if analysis else None
    if analysis and is_of_set_in_view(parent) and (caption := set_caption(analysis)):
        grid = grid.with_note(_("Sets"), caption)

    def as_csv(path: Path, progress: Progress) -> None:
        save_csv(path, choices, grid.exported_headers, grid.exported())

    def as_workbook(path: Path, progress: Progress) -> None:
        from evalgui.report.writers.xlsx import table_workbook

        with saving(path, choices) as file:
            file.write(table_workbook(grid))

    export(parent, view, subject, {".csv": as_csv, ".xlsx": as_workbook})
