"""The page that starts the blind samples, and sets the results before and after corrections side by side."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMenu

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.checking import marking
from evalgui.analysis.checking.queue import Draw, Queue, Sampled, all_estimates, draw_of, queue_of
from evalgui.analysis.options import corrections_table
from evalgui.gui.exporting import export
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, FixedSpace, ShortLabel, button, caption, column, row
from evalgui.gui.widgets.grid_view import GridView
from evalgui.gui.widgets.menus import menu_button
from evalgui.messages import N_, _, paragraph
from evalgui.predictions.corrections.correction import Correction, merged
from evalgui.predictions.corrections.row_identity import data_hash
from evalgui.progress import Progress
from evalgui.report.saving import save_corrections
from evalgui.views.computation import Computation
from evalgui.views.errors import corrections
from evalgui.views.grid import Grid
from evalgui.views.rows.blind_rows import blind_rows
from evalgui.views.rows.bookmark import Place


def _before(analysis: Analysis) -> Computation[Analysis] | None:
    if not (marking.has_changes(analysis) and analysis.predictions.has_labels):
        return None
    return Computation(partial(marking.before_corrections, analysis), (analysis.basis,))


def _sampled(analysis: Analysis) -> Computation[list[Sampled]] | None:
    choices = analysis.choices
    if not (choices.corrections or choices.new_corrections):
        return None
    depends_on = analysis.basis, choices.new_corrections
    return Computation(lambda _progress: all_estimates(analysis), depends_on, (analysis,), follows_drag=True)


def _ready_queue(analysis: Analysis, draw: Draw, progress: Progress) -> Queue:
    data_hash(analysis.first_file.predictions.table, progress)
    return queue_of(analysis, draw)


class CheckingPanel(Panel):
    tab_name = N_("Check labels")
    needs_labels = False

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._blind = button(_("Read a blind sample"), partial(self._start, False), objectName="blind_sample")
        self._label = button(_("Label a sample"), partial(self._start, True), objectName="label_sample")
        self._labels = QMenu(self)
        self._labels.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self._asked: tuple[str, bool] | None = None  # the class whose sample starts once it is in view
        menu = menu_button(_("Corrections"), self._fill_menu, objectName="corrections_menu")
        self._said = ShortLabel(wrap=True, objectName="checking_text")
        self._table = GridView(_("Before and after"), objectName="before_and_after")
        text = FixedSpace(self._said, lines=3, grows=True)
        heading = row(self._blind, self._label, STRETCH, menu, spacing=5)
        self.setLayout(column(heading, row((text, 1), (self._table, 1), spacing=12), margins=(10, 8)))
        self.watch(_sampled, self._say, lambda task: self._say(task.earlier or []))
        self.watch(self._compared, self._table.show_grid, lambda task: self._table.show_grid(task.earlier))

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return analysis.predictions.has_rows

    def draw(self, analysis: Analysis) -> None:
        self._table.setVisible(_before(analysis) is not None)
        self._table.show_grid(None)
        self._say([])
        self._blind.setVisible(analysis.predictions.has_labels)
        self._label.setVisible(analysis.rows_in_view.unlabelled is not None)
        for one in (self._blind, self._label):
            one.setEnabled(marking.can_correct(analysis))

    def follow(self, analysis: Analysis) -> None:
        if _sampled(analysis) is None:
            self._say([])
        if self._asked and not self.session.is_pending:
            (name, is_unlabelled), self._asked = self._asked, None
            if analysis.choices.target == name:
                self._start(is_unlabelled)

    def _compared(self, analysis: Analysis) -> Computation[Grid] | None:
        if (before := self.result(_before)) is None:
            return None
        before = before.with_thresholds(marking.without_corrections(analysis.choices))
        work = partial(corrections.before_and_after, before, analysis)
        return Computation(work, (analysis.basis,), (analysis,), follows_drag=True)

    def _say(self, samples: list[Sampled]) -> None:
        analysis = self.analysis
        marks, confidence = analysis.choices.all_corrections, analysis.choices.uncertainty.confidence
        texts: list[object] = [corrections.estimate_sentences(one, confidence) for one in samples]
        texts.append(corrections.marks_sentence(marks))
        if marking.has_changes(analysis):
            texts.append(corrections.one_sided_message(marks) or corrections.flattery_note())
        if not marks:
            texts = [
                _(
                    "Read rows that are drawn at random, with the model's score and decision hidden, and "
                    "mark each with one key. The estimates sharpen as you go. Your file is never changed."
                )
            ]
        if not marking.can_correct(analysis):
            texts.append(_("To correct the labels of the second file, open that file itself."))
        self._said.setText(paragraph(texts))

    def _start(self, is_unlabelled: bool) -> None:
        if draw := draw_of(self.analysis, is_unlabelled):
            work, done = partial(_ready_queue, self.analysis, draw), partial(self._read, self.analysis)
            self.session.errand_asked.emit(_("Drawing a sample…"), work, "", done)
        elif self.analysis.target is None:  # a sample is of one class or label
            self._labels.clear()
            for name in self.analysis.targets:
                self._labels.addAction(caption(name), partial(self._start_with, name, is_unlabelled))
            below = self._label if is_unlabelled else self._blind
            self._labels.popup(below.mapToGlobal(below.rect().bottomLeft()))

    def _start_with(self, name: str, is_unlabelled: bool) -> None:
        self._asked = name, is_unlabelled
        self.view.show_target(name)

    def _read(self, asked: Analysis, queue: Queue) -> None:
        if (analysis := self.session.analysis) is None or analysis.basis is not asked.basis:
            return
        if len((selection := blind_rows(analysis, queue)).numbers):
            self.view.read_row(selection, "", Place(0, 0))
        else:
            self.session.announced.emit(_("Every row of the sample has been read."))

    def _fill_menu(self, menu: QMenu) -> None:
        choices, commit = self.session.choices, self.session.commit
        apply, remove = _("Apply the corrections"), _("Remove all corrections")
        has_any = bool(choices.all_corrections)
        for text, run, is_enabled in (
            (apply, partial(commit, marking.with_all_applied(choices), apply), choices.new_corrections),
            (_("Export…"), self._export, has_any),
            (_("Load a table…"), self._ask_for_table, True),
            (remove, partial(commit, marking.without_corrections(choices), remove), has_any),
        ):
            menu.addAction(text, run).setEnabled(bool(is_enabled))

    def _export(self) -> None:
        choices = self.session.choices
        export(
            self, self.view, "corrections", {".csv": lambda path, _progress: save_corrections(choices, path)}
        )

    def _ask_for_table(self) -> None:
        data = self.analysis.first_file.table.path
        folder, kinds = str(data.parent) if data else "", f"{_('All files')} (*)"
        if name := QFileDialog.getOpenFileName(self, _("Open"), folder, kinds)[0]:
            read = corrections_table.read_corrections
            self.session.errand_asked.emit(_("Reading…"), lambda _progress: read(Path(name)), "", self._add)

    def _add(self, loaded: tuple[Correction, ...]) -> None:
        if self.session.analysis:
            choices = marking.with_all_applied(self.session.choices)
            together = merged(choices.corrections, loaded)
            self.session.commit(replace(choices, corrections=together), _("Load corrections"))
