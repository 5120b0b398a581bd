"""Chooses a report's title and sections beside a preview of its pages, and saves it."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.report_choices import PAPER
from evalgui.gui.exporting import export
from evalgui.gui.plots.pdf_pages import as_pictures
from evalgui.gui.plots.renderer import renderer
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import Choice, Label, ShortLabel, button, column, form, row, tip
from evalgui.gui.widgets.check_list import CheckList
from evalgui.gui.widgets.dialog import Dialog
from evalgui.gui.widgets.page_view import PageView
from evalgui.messages import GENERAL, N_, InputError, _, field
from evalgui.predictions.further_columns import has_further_columns
from evalgui.predictions.segments.grouping import splittable_columns
from evalgui.progress import Progress, stage
from evalgui.report import formats
from evalgui.report.sections import READY_CHOICES, SECTIONS, asked_for, repeated_in_a_paper, section_keys
from evalgui.report.writers.html_pages import pdf_pieces

_FORMATS = {
    ".pdf": "PDF",
    ".docx": "Word",
    ".html": N_("Web page"),
    ".xlsx": "Excel",
    ".txt": N_("Plain text"),
    ".json": "JSON",
}
_PREVIEW = "report preview"
_PAUSE = 250  # milliseconds after the last change
_MOST_ROWS, _MOST_PAGES, _WIDEST_PAGE = 1000, 20, 1200
_SIDE, _SIZE = 290, QSize(1040, 760)


def _preview(
    analysis: Analysis, include_rows: int, width: int, progress: Progress
) -> tuple[list[QImage], int]:
    analysis = analysis.compute(stage(progress, 0, 0.1))
    report = formats.readable_report(analysis, stage(progress, 0.1, 0.7), include_rows, with_figures=True)
    return as_pictures(report.title, pdf_pieces(report), width, _MOST_PAGES, stage(progress, 0.7, 1))


class ReportDialog(Dialog):
    """Its choices become one undo step when it closes, whether or not a file was saved."""

    def __init__(self, parent: QWidget, view: ViewState) -> None:
        super().__init__(parent, "report_dialog", _("Report"), "reports#sections")
        self._view, self._session = view, view.session
        self._report = view.session.choices.report
        self._offered: dict[str, str] = {}  # the keys of the sections, by their names
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE)
        self._timer.timeout.connect(self._start_preview)
        self._make_controls()
        self._lay_out()
        self._follow()
        self._session.changed.connect(self._follow)  # a slow change may still be on its way
        self.finished.connect(self._finish)

    def _make_controls(self) -> None:
        analysis = self._analysis
        self._title = QLineEdit(self._report.title, placeholderText=analysis.basis.table.name)
        self._title.setAccessibleName(_("Title"))
        self._title.textEdited.connect(lambda text: self._change(title=text.strip()))
        self._ready = Choice(_("Ready choice"), self._choose_ready, widest=_SIDE)
        ask_for_medicine = partial(self._view.report_asked.emit, "medicine")
        self._medicine = button(
            _("Use the words of medicine"), ask_for_medicine, objectName="report_medicine"
        )
        self._medicine.setToolTip(tip(_("Patients, markers and cut-offs. View → Words for changes it back.")))
        self._sections, self._splits = CheckList(_("Sections")), CheckList(_("Also split by"))
        self._sections.setMaximumHeight(_SIZE.height())
        rows = analysis.predictions
        columns = splittable_columns(rows) if rows.has_labels and has_further_columns(rows) else []
        own = analysis.choices.split and analysis.choices.split.title
        columns = [name for name in columns if name not in (own, analysis.choices.sets.column)]
        self._splits.offer(list(dict.fromkeys([*self._report.splits, *columns])), self._report.splits)
        self._sections.itemChanged.connect(self._tick_section)
        self._splits.itemChanged.connect(self._tick_split)
        self._rows = QSpinBox(maximum=_MOST_ROWS, singleStep=5)
        self._rows.setSpecialValueText(_("No rows"))
        self._rows.setAccessibleName(_("Example rows"))
        self._rows.setToolTip(
            tip(_("How many rows to list for each kind of error. Readers see every column."))
        )
        self._rows.setEnabled(analysis.predictions.has_rows and analysis.predictions.has_labels)
        self._rows.valueChanged.connect(self._follow)
        self._format = Choice(_("Format"), self._choose_format)
        self._format.offer((_(name), ending) for ending, name in _FORMATS.items())
        self._chosen_format: str | None = None
        self._suggest_format()
        self._pages, self._status = PageView(_("Preview")), ShortLabel("", "muted")
        for name in ("title", "ready", "sections", "splits", "rows", "format", "pages", "status"):
            getattr(self, f"_{name}").setObjectName(f"report_{name}")

    def _lay_out(self) -> None:
        side = QWidget()
        side.setFixedWidth(_SIDE)
        parts = column(Label(_("Title"), "muted"), self._title, Label(_("Sections"), "muted"), self._ready)
        parts.addWidget(self._medicine)
        parts.addWidget(self._sections, 3)
        if self._splits.count():
            parts.addLayout(column(Label(_("Also split by"), "muted"), self._splits), 1)
        parts.addLayout(form(self._rows, self._format))
        side.setLayout(parts)
        save, close = button(_("Save…"), self._save, "primary"), button(_("Close"), self.reject)
        buttons = row((self._status, 1), save, close)
        self.setLayout(column((row(side, (self._pages, 1), spacing=12), 1), buttons, margins=(12, 12)))
        self.resize(_SIZE.boundedTo(self.screen().availableSize() * 0.92))

    @property
    def _analysis(self) -> Analysis:
        analysis = self._session.analysis
        assert analysis is not None
        return analysis.with_thresholds(replace(analysis.choices, report=self._report))

    @property
    def _keys(self) -> list[str]:
        """The sections that are wanted, with those that do not apply for now."""
        known = (key for key in asked_for(self._report.sections) if key in SECTIONS or key in READY_CHOICES)
        repeated = repeated_in_a_paper(self._analysis)
        return [key for key in section_keys(known) if key not in repeated]

    def _change(self, **changes: Any) -> None:
        self._report = replace(self._report, **changes)
        self._follow()

    def _choose_ready(self, key: str | None) -> None:
        self._change(sections=(key,) if key else self._in_order(self._keys))
        if key:
            self._suggest_format()

    def _choose_format(self, ending: str) -> None:
        self._chosen_format = ending

    def _suggest_format(self) -> None:
        """A paper is there to be edited, so it is for Word until the user says otherwise."""
        usual = ".docx" if PAPER in asked_for(self._report.sections) else ".pdf"
        self._format.set_value(self._chosen_format or usual)

    def _in_order(self, keys: list[str]) -> tuple[str, ...]:
        return tuple(key for key in SECTIONS if key in keys or key == "record")

    def _tick_section(self) -> None:
        out_of_sight = [key for key in self._keys if key not in self._offered.values()]
        ticked = [self._offered[name] for name in self._sections.checked]
        self._change(sections=self._in_order([*ticked, *out_of_sight]))

    def _tick_split(self) -> None:
        if self._splits.checked and "segments" not in self._keys:
            self._report = replace(self._report, sections=self._in_order([*self._keys, "segments"]))
        self._change(splits=self._splits.checked)

    def _follow(self) -> None:
        analysis, keys, asked = self._analysis, self._keys, asked_for(self._report.sections)
        ready = [(_(choice.name), key) for key, choice in READY_CHOICES.items()]
        is_ready = len(asked) == 1 and asked[0] in READY_CHOICES
        self._ready.offer([*ready, (_("As ticked below"), None)], asked[0] if is_ready else None)
        self._medicine.setVisible(PAPER in asked and field() == GENERAL)
        kinds = (kind for key, kind in SECTIONS.items() if key != "record" and kind.is_offered(analysis))
        offered = {_(kind.name): kind.key for kind in kinds}
        ticked = tuple(name for name, key in offered.items() if key in keys)
        if (offered, ticked) != (self._offered, self._sections.checked):
            self._offered = offered
            with QSignalBlocker(self._sections):
                self._sections.offer(list(offered), ticked)
        self._session.jobs.cancel(_PREVIEW)
        self._status.setText(_("Preparing the preview…"))
        self._timer.start()

    def _start_preview(self) -> None:
        width = min(round(self._pages.page_width * self.devicePixelRatioF()), _WIDEST_PAGE)
        work = partial(_preview, self._analysis, self._rows.value(), width)
        self._session.jobs.run(_PREVIEW, work, self._show_preview, self._show_problem)

    def _show_preview(self, preview: tuple[list[QImage], int]) -> None:
        pictures, count = preview
        self._pages.show_pages(pictures)
        text = _("Pages as a PDF: {count:,}")
        if count > len(pictures):
            text = _("Pages as a PDF: {count:,}; the first {shown} are shown")
        self._status.setText(text.format(count=count, shown=len(pictures)))

    def _show_problem(self, error: BaseException) -> None:
        self._pages.show_pages(())
        self._status.setText(str(error) if isinstance(error, InputError) else "")
        if not isinstance(error, InputError):
            self._session.jobs.failed.emit(error)

    def _save(self) -> None:
        write = partial(
            formats.save_report, self._analysis, include_rows=self._rows.value(), renderer=renderer()
        )
        if export(self, self._view, "report", dict.fromkeys([self._format.value, *_FORMATS], write)):
            self.accept()

    def _finish(self) -> None:
        self._timer.stop()
        self._session.changed.disconnect(self._follow)
        self._session.jobs.cancel(_PREVIEW)
        if self._session.analysis and self._report != self._session.choices.report:
            self._session.commit(replace(self._session.choices, report=self._report), _("Change the report"))
