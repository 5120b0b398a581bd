"""The one dialog that shows a preview and asks how to read a table."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from evalgui.analysis.choices import Choices
from evalgui.analysis.comparison.choosing import with_roles
from evalgui.analysis.comparison.pairs import pairs_of
from evalgui.gui.dialogs.file_picker import FilePicker
from evalgui.gui.dialogs.grade_list import ask_class_order, ask_order
from evalgui.gui.dialogs.roles_form import RolesForm
from evalgui.gui.exporting import view_of
from evalgui.gui.session import Session
from evalgui.gui.widgets.basics import Label, ShortLabel, button, column, holder, row, stacked, tip
from evalgui.gui.widgets.dialog import Dialog
from evalgui.gui.widgets.grid_view import GridView
from evalgui.gui.widgets.tab_order import step_focus
from evalgui.messages import InputError, _, paragraph
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.grade_order import GradeOrder
from evalgui.predictions.questions import CellsQuestion, Question
from evalgui.predictions.roles.class_order import OrderQuestion
from evalgui.predictions.roles.positive import BY_MEANING
from evalgui.tables.opening import text_preview
from evalgui.tables.table import FileSource, Table
from evalgui.views.open_questions import ready_text
from evalgui.views.previews import preview_grid

_USUAL_SIZE = QSize(940, 620)
_MOST_ANSWERS, _WIDEST_ANSWER = 2, 170
_FRAME = QSize(20, 40)  # room for the window manager's border and title


class ColumnsDialog(Dialog):
    """The dialog stays open until its answers have been read, so that a late problem appears in it."""

    def __init__(self, parent: QWidget, session: Session, choices: Choices) -> None:
        super().__init__(parent, "columns_dialog", _("Columns"), "columns")
        self._session, self._choices, self._source = session, choices, choices.source
        self._is_submitted = self._adds_scores = False
        self._is_new = True  # until the first question has the keyboard
        self._waits_to_submit = False  # the user was quicker than the check of their picks
        self._refusal: tuple[Roles, InputError] | None = None  # what reading all rows said to these roles
        self._opened_with: Question | None = None  # the picks in a large file would not raise it again
        self._has_answered = False  # with one of a question's own answers
        self._reason = Label(wrap=True, bold=True, objectName="columns_reason")
        self._reason.setMinimumHeight(2 * self._reason.fontMetrics().lineSpacing())  # so that nothing jumps
        self._picker = FilePicker(session.jobs, "sheet_choice", "encoding_choice")
        self._picker.chosen.connect(self._read_as)
        self._picker.opened.connect(self._show_table)
        self._picker.refused.connect(self._show_refusal)
        self._remarks = ShortLabel(role="muted", scale=0.95)
        self._cells = GridView(_("Preview"), objectName="preview_table")
        self._cells.save_button.hide()
        self._raw = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self._raw.setObjectName("preview_text")
        self.form = RolesForm(session.jobs, self._cells)
        self.form.checked.connect(self._show_questions)
        self._pages = stacked(self.form, self._raw)
        self._apply = button(_("Show the result"), self._submit, "primary", objectName="columns_apply")
        self._apply.setDefault(True)
        self._further = holder(self.form.further_buttons)
        self._answers = [
            button("", partial(self._answer, index), objectName=f"columns_answer{index + 1}")
            for index in range(_MOST_ANSWERS)
        ]
        self._offer_answers(None)
        top = row(
            (column(self._reason, self._remarks, spacing=0), 1),
            column(*self._answers, spacing=2),
            self._picker,
        )
        buttons = row((self._further, 1), button(_("Cancel"), self.reject), self._apply)
        self.setLayout(column(top, (self._pages, 1), buttons, margins=(12, 9)))
        self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize() - _FRAME))
        session.changed.connect(self._close_when_read)
        self._load_preview()

    def focusNextPrevChild(self, forward: bool) -> bool:
        return step_focus(self, forward)

    def show_reason(self, reason: InputError | None) -> None:
        """Say why the data could not be read. The user's picks stay as they are."""
        if reason and self._is_submitted:
            self._refusal = self.form.answers()[0], reason
            self.form.show_refusal(reason)
        elif isinstance(reason, CellsQuestion | OrderQuestion) or (
            isinstance(reason, Question) and reason.answers
        ):
            self._opened_with = reason
        self._is_submitted = False
        self._apply.setEnabled(self.form.isEnabled())
        if reason:
            self._say(str(reason), "problem" if self._refusal else "", reason if self._refusal else None)

    def _say(self, text: str, role: str = "", about: InputError | None = None) -> None:
        self._reason.setText(text)
        self._reason.set_role(role)
        self._offer_answers(about)

    def _offer_answers(self, problem: InputError | None) -> None:
        answers = problem.answers if isinstance(problem, Question) else ()
        self._offered = [(str(text), partial(self._take, changes)) for text, changes in answers]
        if isinstance(problem, CellsQuestion) and problem.unordered:
            self._offered.insert(0, (_("Put in order…"), partial(self._ask_order, problem.unordered)))
        if isinstance(problem, OrderQuestion):
            self._offered.append((_("Put in order…"), partial(self._ask_class_order, problem.classes)))
        elif problem is None and (classes := self.form.proposal.roles.class_order):
            self._offered.append((_("Order of classes…"), partial(self._ask_class_order, classes)))
        for order in self.form.proposal.roles.orders if problem is None else ():
            name = _("Order of {column}…").format(column=order.column)
            self._offered.append((name, partial(self._ask_order, order)))
        for index, answer in enumerate(self._answers):
            text = self._offered[index][0] if index < len(self._offered) else ""
            short = answer.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, _WIDEST_ANSWER)
            answer.setText(short.replace("&", "&&"))
            answer.setToolTip(tip(text) if short != text else "")
            answer.setHidden(not text)

    def _answer(self, index: int) -> None:
        self._offered[index][1]()

    def _ask_order(self, start: GradeOrder) -> None:
        def use(order: GradeOrder) -> None:
            others = (one for one in self.form.answers()[0].orders if one.column != order.column)
            self._take({"orders": (*others, order)})

        ask_order(self, start, use)

    def _ask_class_order(self, classes: tuple[str, ...]) -> None:
        ask_class_order(self, classes, lambda order: self._take({"class_order": order}))

    def _take(self, changes: dict[str, Any]) -> None:
        """Take one of the question's own answers, and show the result unless more is open."""
        roles = self.form.answers()[0].revised(**changes)
        self._say("")
        self._refusal, self._waits_to_submit, self._has_answered = None, True, True
        self.form.show_roles(roles)

    def _show_questions(self) -> None:
        questions = self.form.questions
        if self._is_new and self._opened_with and not self.form.proposal.problem:
            self._refusal = self.form.answers()[0], self._opened_with
        if self._refusal and self._refusal[0] == self.form.answers()[0]:
            self._say(str(self._refusal[1]), "problem", self._refusal[1])
        else:
            text = paragraph(one.text for one in questions) or ready_text(self.form.proposal.roles)
            self._say(text, about=self.form.proposal.problem)
        if self._is_new:
            self._is_new = False
            self.form.go_to_question()
            if len(self._offered) == 1:
                self._answers[0].setFocus()
        if self._waits_to_submit:
            self._submit()

    def _read_as(self, source: FileSource) -> None:
        self._source, self._refusal = source, None
        self._say("")
        self._load_preview()

    def _load_preview(self) -> None:
        self._session.jobs.cancel(self)
        self.form.stop()
        self._allow_answers(False)
        analysis = self._session.analysis
        is_open = analysis is not None and analysis.choices.source == self._source
        self._picker.open(self._source, analysis.first_file.table if analysis and is_open else None)

    def _allow_answers(self, is_allowed: bool) -> None:
        for part in (self.form, self._further, self._apply):
            part.setEnabled(is_allowed)

    def _show_table(self, table: Table) -> None:
        self._remarks.setText(paragraph([f"{table.name}.", *table.remarks]))
        self._cells.show_grid(preview_grid(table))
        self._pages.setCurrentWidget(self.form)
        self._allow_answers(True)
        self.form.show_table(table, self._choices)

    def _show_refusal(self, error: InputError) -> None:
        self._say(str(error))
        self._pages.setCurrentWidget(self._raw)
        self._raw.clear()
        self._picker.take_focus()
        if isinstance(self._source, FileSource) and self._picker.offers_encodings:
            path, encoding = self._source.path, self._source.encoding or "utf-8"
            self._session.jobs.run(
                self, lambda _progress: text_preview(path, encoding), self._raw.setPlainText
            )

    def _submit(self) -> None:
        self._waits_to_submit = self.form.is_checking
        if self._waits_to_submit:
            return
        is_settled, self._has_answered = self._has_answered and not self.form.proposal.problem, False
        if not is_settled and any(question.must_be_answered for question in self.form.questions):
            self._reason.set_role("problem")
            self.form.go_to_question()
            return
        analysis, (roles, lower) = self._session.analysis, self.form.answers()
        self._is_submitted = True
        self._adds_scores |= len(roles.scores) > len(self._choices.roles.scores)
        self._apply.setEnabled(False)
        if analysis and analysis.choices.source == self._source:
            findings = analysis.first_file.predictions.findings  # the user has now seen the positive class
            view_of(self).dismiss(*(one.message for one in findings if one.message.code == BY_MEANING))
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
            if analysis and (pairs_of(analysis) or analysis.predictions.class_models) and self._adds_scores:
                view_of(self).models_added.emit()

    def done(self, result: int) -> None:
        self._session.jobs.cancel(self)
        self._picker.stop()
        self.form.stop()
        if self._is_submitted:
            self._is_submitted = False
            self._session.cancel()
        super().done(result)
