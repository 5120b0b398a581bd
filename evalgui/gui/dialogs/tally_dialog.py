"""Makes a tally of data that is too large to open, or combines tallies."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, count
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QFormLayout, QProgressBar, QWidget

from evalgui.analysis.choices import Choices
from evalgui.analysis.tallies.start import TallyStart, tally_start
from evalgui.gui import preferences
from evalgui.gui.dialogs.file_picker import FilePicker
from evalgui.gui.dialogs.message_boxes import show_problem
from evalgui.gui.dialogs.save_place import ask_where_to_save
from evalgui.gui.dialogs.tally_form import TallyForm
from evalgui.gui.jobs import Jobs
from evalgui.gui.widgets.basics import STRETCH, Label, ShortLabel, button, column, holder, row, tip
from evalgui.gui.widgets.dialog import Dialog
from evalgui.messages import InputError, _, ngettext
from evalgui.report.exports.tally_file import SavedTally, save_tally
from evalgui.tables.folders import PARQUET_SUFFIXES
from evalgui.tables.places import exists
from evalgui.tables.table import FileSource

Opening = Callable[[Choices], object]


def offer_tally(
    parent: QWidget, jobs: Jobs, open_result: Opening, choices: Choices | None, reason: str = ""
) -> None:
    """Open the tally dialog. Without `choices`, the user chooses the data in it."""
    if any(dialog.isVisible() for dialog in parent.findChildren(TallyDialog)):
        return
    dialog = TallyDialog(parent, jobs, open_result, reason)
    if choices:
        dialog.look_at(choices)
    dialog.open()


class TallyDialog(Dialog):
    def __init__(self, parent: QWidget, jobs: Jobs, open_result: Opening, reason: str) -> None:
        super().__init__(parent, "tally_dialog", _("Make a tally"), "tally")
        self._window, self._jobs, self._open_result = parent, jobs, open_result
        self._choices: Choices | None = None
        self._further: Sequence[Path] = ()
        self._start: TallyStart | None = None
        self._path, self._height = Path(), 0
        self._reason = Label(wrap=True, bold=True, objectName="tally_reason")
        self._data, self._place = ShortLabel(_("Choose files or a folder")), ShortLabel()
        self._data.setObjectName("tally_data")
        self._picker = FilePicker(jobs, "sheet_choice", "encoding_choice")
        self._picker.chosen.connect(self._read_as)
        self._change = button(_("Change…"), self._choose_path)
        self.form = TallyForm()
        self._questions = holder(column(self._places_form(), self.form, spacing=14))
        self._remark = Label(role="muted", wrap=True, objectName="tally_remark")
        self._problem = Label(role="problem", wrap=True, objectName="tally_problem")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(_("Counting…"))
        self._share = Label(role="muted")
        self._make = button(_("Make the tally"), self._count, "primary", objectName="tally_start")
        self._make.setDefault(True)
        about = _(
            "A tally counts the rows for each score and class, so it stays small even when the data is very "
            "large. It gives the curves, the matrix and the goals, but cannot list rows."
        )
        buttons = row((self._bar, 4), self._share, STRETCH, button(_("Cancel"), self.reject), self._make)
        top = (self._reason, Label(about, wrap=True), self._questions, self._remark, self._problem)
        self.setLayout(column(*top, STRETCH, buttons, spacing=10, margins=(14, 12)))
        self.setMinimumWidth(700)
        self._reason.say(reason)
        self._show_state()

    def _places_form(self) -> QFormLayout:
        files, folder = button(_("Files…"), self._choose_files), button(_("Folder…"), self._choose_folder)
        form = QFormLayout()
        form.addRow(_("Data"), row((self._data, 1), files, folder))
        form.addRow("", row(self._picker, STRETCH))
        form.addRow(_("Save as"), row((self._place, 1), self._change))
        return form

    def _choose_files(self) -> None:
        names, _kind = QFileDialog.getOpenFileNames(self, _("Files to count"), str(self._path.parent))
        self._choose([Path(name) for name in names])

    def _choose_folder(self) -> None:
        name = QFileDialog.getExistingDirectory(self, _("Folder to count"), str(self._path.parent))
        self._choose([Path(name)] if name else [])

    def _choose(self, paths: Sequence[Path]) -> None:
        if paths:
            self._reason.hide()
            self.look_at(Choices(FileSource(paths[0], preferences.remembered_encoding(paths[0]))), paths[1:])

    def _read_as(self, source: FileSource) -> None:
        assert self._choices is not None
        path = self._path
        self.look_at(replace(self._choices, source=source), self._further)
        self._save_as(path)

    def look_at(self, choices: Choices, further: Sequence[Path] = ()) -> None:
        source = choices.source
        assert isinstance(source, FileSource)
        self._choices, self._further, self._start = choices, further, None
        several = ngettext("{name} and {count:,} more file", "{name} and {count:,} more files", len(further))
        name = source.path.name
        self._data.setText(several.format(name=name, count=len(further)) if further else name)
        self._data.setToolTip(tip(str(source.path)))
        self._picker.show_source(source)
        self._save_as(_free_name(source.path))
        self._show_state()
        self._jobs.run(self, partial(tally_start, choices, further), self._show_start, self._fail)

    def _show_start(self, start: TallyStart) -> None:
        self._start = start
        if start.head:
            self._picker.show_table(start.head)
        self.form.show_start(start)
        self._show_state()
        self._make.setFocus()

    def _choose_path(self) -> None:
        ask_where_to_save(self, _("Save the tally"), self._path, "Parquet", PARQUET_SUFFIXES, self._save_as)

    def _save_as(self, path: Path) -> None:
        self._path = path
        self._place.setText(str(path))

    def _show_state(self, is_counting: bool = False, problem: str = "") -> None:
        start = self._start
        self._questions.setEnabled(not is_counting)
        self.form.setVisible(bool(start and start.head))
        self._change.setEnabled(self._choices is not None)
        self._make.setEnabled(start is not None and not is_counting)
        self._advance(0)
        for widget in (self._bar, self._share):
            widget.setVisible(is_counting)
        self._remark.say(_remark(start) if start else "")
        self._problem.say(problem)
        if layout := self.layout():
            layout.activate()
        # It grows both ways, so that its buttons stay on a small screen.
        growth = self.heightForWidth(self.width()) - self._height
        self._height += growth
        self.resize(self.width(), self._height)
        if self.isVisible():
            self.move(self.x(), max(self.y() - growth // 2, self.screen().availableGeometry().top()))

    def _count(self) -> None:
        request, choices = self.form.answers(self._path)
        self._show_state(is_counting=True)
        work = partial(save_tally, request, self._path)
        self._jobs.run(self, work, partial(self._open, choices), self._fail, self._advance)

    def _advance(self, share: float) -> None:
        self._bar.setValue(round(100 * share))
        self._share.setText(f"{share:.0%}")

    def _open(self, choices: Choices, saved: SavedTally) -> None:
        self.accept()
        self._open_result(choices)
        if saved.doubts:
            show_problem(self._window, "\n\n".join(map(str, saved.doubts)))

    def _fail(self, error: BaseException) -> None:
        if not isinstance(error, InputError):
            self._show_state()
            self._jobs.failed.emit(error)
            return
        self._picker.show_refusal(error)
        self._show_state(problem=str(error))

    def done(self, result: int) -> None:
        self._jobs.cancel(self)
        super().done(result)


def _remark(start: TallyStart) -> str:
    if start.head is None:
        return _("These are tallies, and will be combined into one.")
    if start.choices.roles.cluster:
        return _(
            "A tally has no clusters, so its intervals assume that all rows are independent, and may be too "
            "narrow."
        )
    return ""


def _free_name(source: Path) -> Path:
    stem = source.name.partition(".")[0]
    endings = chain([""], (f"-{number}" for number in count(2)))
    names = (source.parent / f"{stem}.tally{ending}.parquet" for ending in endings)
    return next(path for path in names if not exists(path))
