"""Asks where to save, and writes the file in the background."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QWidget

from evalgui.gui.view_state import ViewState
from evalgui.messages import _
from evalgui.model.tables import Grid
from evalgui.progress import Progress
from evalgui.report import formats
from evalgui.report.saving import save_csv, saving

Writer = Callable[[Path, Progress], None]
_USUAL_ROWS, _MOST_ROWS = 10, 1000


def view_of(widget: QWidget) -> ViewState:
    """That of the main window which holds the widget, or the widget's dialog."""
    while parent := widget.parentWidget():
        widget = parent
    view = widget.findChild(ViewState)
    assert view is not None
    return view


def file_word(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:60]


def export(parent: QWidget, view: ViewState, subject: str, writers: Mapping[str, Writer]) -> bool:
    """`writers` holds one for each file ending on offer, the usual one first. False if nothing is saved."""
    assert view.session.analysis is not None
    data = view.session.analysis.basis.table.path
    kinds = {f"{ending[1:].upper()} (*{ending})": ending for ending in writers}
    suggestion = data.with_name(f"{data.stem}-{subject}") if data else Path.home() / subject
    name, kind = QFileDialog.getSaveFileName(
        parent, _("Save as"), f"{suggestion}{next(iter(writers))}", ";;".join(kinds)
    )
    if not name:
        return False
    path = Path(name)
    if path.suffix.lower() not in writers:
        path = _unused(path, kinds.get(kind, next(iter(writers))))
    view.task_asked.emit(
        _("Saving {name}…").format(name=path.name),
        partial(writers[path.suffix.lower()], path),
        _("Saved {name}.").format(name=path.name),
    )
    return True


def _unused(path: Path, ending: str) -> Path:
    """With the ending added it is another name, and nobody was asked about overwriting that one."""
    result, number = path.with_name(path.name + ending), 1
    while result.exists():
        number += 1
        result = path.with_name(f"{path.name} ({number}){ending}")
    return result


def export_grid(parent: QWidget, view: ViewState, subject: str, grid: Grid) -> None:
    choices = view.session.choices

    def as_csv(path: Path, progress: Progress) -> None:
        save_csv(path, choices, grid.headers, grid.exported())

    def as_workbook(path: Path, progress: Progress) -> None:
        from evalgui.report.workbook import table_workbook

        with saving(path, choices) as file:
            file.write(table_workbook(grid))

    export(parent, view, subject, {".csv": as_csv, ".xlsx": as_workbook})


def _export_as(
    parent: QWidget, view: ViewState, subject: str, endings: Iterable[str], include_rows: int = 0
) -> None:
    from evalgui.gui.plots.paper import renderer

    assert view.session.analysis is not None
    writer = partial(
        formats.save_report, view.session.analysis, include_rows=include_rows, renderer=renderer()
    )
    export(parent, view, subject, dict.fromkeys(endings, writer))


def save_report(parent: QWidget, view: ViewState) -> None:
    _export_as(parent, view, "report", formats.REPORTS)


def save_report_with_rows(parent: QWidget, view: ViewState) -> None:
    dialog = QInputDialog(parent.window())
    dialog.setObjectName("rows_dialog")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(_("Report with example rows"))
    dialog.setLabelText(
        _("Readers will see every column of these rows.\nRows to list of each kind of error:")
    )
    dialog.setIntRange(1, _MOST_ROWS)
    dialog.setIntValue(_USUAL_ROWS)
    dialog.intValueSelected.connect(partial(_export_as, parent, view, "report", formats.READABLE))
    dialog.open()


def save_decisions(parent: QWidget, view: ViewState) -> None:
    _export_as(parent, view, "decisions", formats.DATA)


def save_rule(parent: QWidget, view: ViewState) -> None:
    _export_as(parent, view, "rule", formats.CODE)


def show_rule(parent: QWidget, view: ViewState) -> None:
    from evalgui.gui.dialogs.rule_code import RuleDialog

    RuleDialog(parent, view).open()
