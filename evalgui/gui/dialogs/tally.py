"""Makes a tally of data that is too large to open, and then opens the tally."""

from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QFormLayout, QProgressBar, QWidget

from evalgui.files.opening import open_table
from evalgui.files.predictions import Roles
from evalgui.files.table import FileSource, Table
from evalgui.gui.dialogs.text import show_problem
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, Choice, Label, ShortLabel, button, column, holder, row
from evalgui.gui.widgets.check_list import CheckList
from evalgui.messages import InputError, _
from evalgui.model.choices import Choices
from evalgui.model.tally_start import Start, classes_at_start, tally_start
from evalgui.progress import Progress
from evalgui.report.tally_file import Saved, save_tally
from evalgui.tallying.request import Request


def offer_tally(
    parent: QWidget, view: ViewState, source: FileSource, roles: Roles, reason: str = ""
) -> QDialog:
    dialog = TallyDialog(parent, view, source, roles, reason)
    dialog.open()
    return dialog


class TallyDialog(QDialog):
    def __init__(
        self, parent: QWidget, view: ViewState, source: FileSource, roles: Roles, reason: str
    ) -> None:
        super().__init__(parent)
        self.setObjectName("tally_dialog")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(_("Make a tally"))
        self._session, self._source, self._roles = view.session, source, roles
        self._table: Table | None = None
        self._path = _free_name(source.path)
        self.label = Choice(_("True class"), lambda _name: self._offer_classes(None))
        self.positive = Choice(_("Positive class"))
        self.scores = CheckList(_("Scores"))
        self.weight, self.segments, self.amount = (
            Choice(name) for name in (_("Weight"), _("Keep segments of"), _("Sum for costs"))
        )
        self.coarsen = QCheckBox(
            _("Group close scores if they hardly repeat (counts stay exact; AUC gets bounds)")
        )
        self.coarsen.setChecked(True)
        self._place = ShortLabel(str(self._path))
        self._form = holder(self._fields())
        self._form.setEnabled(False)
        self._problem = Label(role="problem", wrap=True)
        self._problem.setObjectName("tally_problem")
        self._bar = QProgressBar()
        self._bar.setAccessibleName(_("Counting…"))
        self._bar.setTextVisible(False)
        self._start = button(_("Make the tally"), self._count, "primary")
        self._start.setObjectName("tally_start")
        self._start.setDefault(True)
        about = _(
            "A tally counts the rows for each score and class, so it stays small however large the data is. "
            "It gives the curves, the matrix and the goals, but cannot list rows."
        )
        heading = [Label(reason, wrap=True, bold=True)] if reason else []
        buttons = row(self._bar, STRETCH, button(_("Cancel"), self.reject), self._start)
        buttons.setStretch(0, 4)
        self.setLayout(
            column(
                *heading,
                Label(about, wrap=True),
                self._form,
                self._problem,
                buttons,
                spacing=10,
                margins=(14, 12),
            )
        )
        self.resize(680, self.heightForWidth(680))
        self._set_busy(False)
        self._session.jobs.run(self, partial(_look_at, source, roles), self._show_start, self._fail)

    def _fields(self) -> QFormLayout:
        left, right, form = QFormLayout(), QFormLayout(), QFormLayout()
        for field in (self.label, self.positive, self.weight, self.segments, self.amount):
            left.addRow(field.accessibleName(), field)
        right.addRow(self.scores.accessibleName(), self.scores)
        both = row(spacing=24)
        both.addLayout(left, 1)
        both.addLayout(right, 1)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(both)
        form.addRow(self.coarsen)
        place = row(self._place, button(_("Change…"), self._choose_path))
        place.setStretch(0, 1)
        form.addRow(_("Save as"), place)
        return form

    def _show_start(self, start: Start) -> None:
        self._table, roles = start
        names = [(name, name) for name in self._table.names]
        self.label.offer([(_("Automatic"), None), *names], next(iter(roles.labels), None))
        self.scores.offer(self._table.names, roles.scores)
        for field, name in ((self.weight, roles.weight), (self.segments, None), (self.amount, None)):
            field.offer([(_("None"), None), *names], name)
        self._offer_classes(roles.positive)
        self._set_busy(False)

    def _offer_classes(self, chosen: str | None) -> None:
        assert self._table is not None
        names = dict.fromkeys([*classes_at_start(self._table, self.label.value), *filter(None, [chosen])])
        self.positive.offer([(_("Automatic"), None), *((name, name) for name in names)], chosen)

    def _choose_path(self) -> None:
        name, _kind = QFileDialog.getSaveFileName(
            self, _("Save the tally"), str(self._path), "Parquet (*.parquet)"
        )
        if name:
            self._path = Path(name if Path(name).suffix else f"{name}.parquet")
            self._place.setText(str(self._path))

    def _set_busy(self, is_busy: bool, problem: str = "") -> None:
        for control in (self._form, self._start):
            control.setEnabled(self._table is not None and not is_busy)
        self._bar.setValue(0)
        self._bar.setVisible(is_busy)
        self._problem.setText(problem)
        self._problem.setVisible(bool(problem))

    def _count(self) -> None:
        roles = self._roles.revised(
            labels=tuple(filter(None, [self.label.value])),
            scores=self.scores.checked,
            positive=self.positive.value,
            weight=self.weight.value,
        )
        request = Request(
            sources=(str(self._source.path),),
            encoding=self._source.encoding,
            sheet=self._source.sheet,
            roles=replace(roles, cluster=None),
            segments=tuple(filter(None, [self.segments.value])),
            amounts=tuple(filter(None, [self.amount.value])),
            if_too_many="coarsen" if self.coarsen.isChecked() else "keep",
        )
        self._set_busy(True)
        work = partial(save_tally, request, self._path)
        self._session.jobs.run(self, work, self._open, self._fail, self._advance)

    def _advance(self, share: float) -> None:
        self._bar.setValue(round(100 * share))

    def _open(self, saved: Saved) -> None:
        self._session.open(Choices(FileSource(self._path)))
        if saved.doubts and (window := self.parentWidget()):
            show_problem(window, "\n\n".join(map(str, saved.doubts)))
        self.accept()

    def _fail(self, error: BaseException) -> None:
        self._set_busy(False, str(error) if isinstance(error, InputError) else "")
        if not isinstance(error, InputError):
            self._session.jobs.failed.emit(error)

    def done(self, result: int) -> None:
        self._session.jobs.cancel(self)
        super().done(result)


def _look_at(source: FileSource, roles: Roles, progress: Progress) -> Start:
    return tally_start(open_table(source, progress), roles)


def _free_name(source: Path) -> Path:
    stem = source.name.partition(".")[0]
    names = (source.with_name(f"{stem}.tally{f'-{number}' * (number > 1)}.parquet") for number in count(1))
    return next(path for path in names if not path.exists())
