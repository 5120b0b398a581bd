"""The one dialog that shows a preview and asks how to read a table."""

from dataclasses import replace

from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget, QWidget

from evalgui.analysis.choices import Choices
from evalgui.analysis.comparison.choosing import with_roles
from evalgui.analysis.comparison.pairs import pairs_of
from evalgui.gui.dialogs.file_picker import FilePicker
from evalgui.gui.dialogs.roles_form import RolesForm
from evalgui.gui.exporting import view_of
from evalgui.gui.session import Session
from evalgui.gui.widgets.basics import STRETCH, Label, ShortLabel, button, column, row
from evalgui.gui.widgets.dialog import Dialog
from evalgui.gui.widgets.grid_view import GridView
from evalgui.messages import InputError, _
from evalgui.predictions.predictions import Question
from evalgui.tables.opening import text_preview
from evalgui.tables.table import FileSource, Table
from evalgui.views.previews import preview_grid


class ColumnsDialog(Dialog):
    """The dialog stays open until its answers have been read, so that a further question appears in it."""

    def __init__(self, parent: QWidget, session: Session, choices: Choices) -> None:
        super().__init__(parent, "columns_dialog", _("Columns"))
        self._session, self._choices, self._source = session, choices, choices.source
        self._is_submitted = self._adds_scores = False
        self._reason = Label(wrap=True, bold=True, objectName="columns_reason")
        self._picker = FilePicker(session.jobs, "sheet_choice", "encoding_choice")
        self._picker.chosen.connect(self._read_as)
        self._picker.opened.connect(self._show_table)
        self._picker.refused.connect(self._show_refusal)
        self._remarks = ShortLabel(role="muted", scale=0.95)
        self._cells = GridView(_("Preview"), objectName="preview_table")
        self._cells.save_button.hide()
        self._raw = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self._raw.setObjectName("preview_text")
        self._preview = QStackedWidget()
        self._preview.addWidget(self._cells)
        self._preview.addWidget(self._raw)
        self._preview.setMinimumHeight(110)
        self.form = RolesForm(session.jobs)
        self._apply = button(_("Show the result"), self._submit, "primary", objectName="columns_apply")
        self._apply.setDefault(True)
        reading = row(self._remarks, STRETCH, self._picker)
        buttons = row(STRETCH, button(_("Cancel"), self.reject), self._apply)
        parts = self._reason, reading, (self._preview, 1), self.form, buttons
        self.setLayout(column(*parts, spacing=8, margins=(14, 12)))
        self.resize(780, 580)
        session.changed.connect(self._close_when_read)
        self._load_preview()

    def show_reason(self, reason: InputError | None) -> None:
        # A further question takes the place of the last, and must not pass for it.
        self._reason.set_role("accent" if self._is_submitted else "")
        self._is_submitted = False
        self._apply.setEnabled(self.form.isEnabled())
        self._say(str(reason) if reason else "")
        if isinstance(reason, Question):
            self._choices = replace(self._choices, roles=reason.guess)
            self.form.show_choices(self._choices)
        if reason and reason.option:
            self.form.point_at(reason.option)

    def _say(self, text: str) -> None:
        usual = _("Say which column is what. Whatever is left on Automatic is worked out.")
        self._reason.setText(text or usual)

    def _read_as(self, source: FileSource) -> None:
        self._source = source
        self._say("")
        self._load_preview()

    def _load_preview(self) -> None:
        self._session.jobs.cancel(self)
        self.form.setEnabled(False)
        self._apply.setEnabled(False)
        analysis = self._session.analysis
        is_open = analysis is not None and analysis.choices.source == self._source
        self._picker.open(self._source, analysis.basis.table if analysis and is_open else None)

    def _show_table(self, table: Table) -> None:
        self._remarks.setText(" ".join([f"{table.name}.", *map(str, table.remarks)]))
        self._cells.show_grid(preview_grid(table))
        self._preview.setCurrentWidget(self._cells)
        self.form.setEnabled(True)
        self._apply.setEnabled(True)
        self.form.show_table(table, self._choices)

    def _show_refusal(self, error: InputError) -> None:
        self._say(str(error))
        self._preview.setCurrentWidget(self._raw)
        self._raw.clear()
        self._picker.take_focus()
        if isinstance(self._source, FileSource) and self._picker.offers_encodings:
            path, encoding = self._source.path, self._source.encoding or "utf-8"
            self._session.jobs.run(
                self, lambda _progress: text_preview(path, encoding), self._raw.setPlainText
            )

    def _submit(self) -> None:
        analysis, (roles, lower) = self._session.analysis, self.form.answers()
        self._is_submitted = True
        self._adds_scores |= len(roles.scores) > len(self._choices.roles.scores)
        self._apply.setEnabled(False)
        if analysis and analysis.choices.source == self._source:
            choices = analysis.choices if roles == analysis.choices.roles else with_roles(analysis, roles)
            choices = choices if lower is None else choices.with_direction(lower)
            self._session.commit(choices, _("Change the columns"))
        else:
            choices = replace(self._choices, source=self._source, roles=roles)
            self._session.open(choices if lower is None else replace(choices, lower_is_positive=lower))

    def _close_when_read(self) -> None:
        if self._is_submitted and not self._session.is_pending:
            analysis = self._session.analysis
            self.accept()
            if analysis and pairs_of(analysis) and self._adds_scores:
                view_of(self).models_added.emit()

    def done(self, result: int) -> None:
        self._session.jobs.cancel(self)
        self._picker.stop()
        self.form.stop()
        if self._is_submitted:
            self._is_submitted = False
            self._session.cancel()
        super().done(result)
