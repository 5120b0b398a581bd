"""The rule as SQL, as an Excel formula and as Python, and the command that gives this view again."""

from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QVBoxLayout, QWidget

from evalgui.analysis.command import command_line
from evalgui.analysis.options.corrections_table import export_reminder
from evalgui.gui.dialogs.report_saving import save_rule
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, Choice, Label, button, column, row
from evalgui.gui.widgets.dialog import Dialog
from evalgui.messages import InputError, _, paragraph
from evalgui.report.exports.dialects import DIALECTS
from evalgui.report.exports.rule_code import RuleCode, rule_code


class _Snippet(QVBoxLayout):
    def __init__(self, name: str, title: str, *controls: QWidget) -> None:
        super().__init__()
        self._code = ""
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.hint = Label("", "muted", wrap=True)
        self.text.setObjectName(f"{name}_text")
        self.text.setAccessibleName(title)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.hint.setMinimumHeight(2 * self.hint.fontMetrics().lineSpacing())
        self._copy = button(_("Copy"), lambda: QGuiApplication.clipboard().setText(self._code))
        self._copy.setObjectName(f"{name}_copy")
        self.addLayout(row(*(controls or [Label(title, bold=True)]), (self.hint, 1), self._copy))
        self.addWidget(self.text)

    def show_code(self, code: str, *remarks: str) -> None:
        """The remarks are shown and not copied. Where there is no code, they say why."""
        self._code = code
        self.text.setPlainText("\n\n".join(filter(None, [code, *remarks])))
        self._copy.setEnabled(bool(code))


class RuleDialog(Dialog):
    def __init__(self, parent: QWidget, view: ViewState) -> None:
        super().__init__(parent, "rule_dialog", _("The rule as code"), "reports#the-rule-as-code")
        self._view, self._jobs, analysis = view, view.session.jobs, view.session.analysis
        assert analysis is not None
        self._of_all_models: RuleCode | None = None
        self._rule: RuleCode | None = None
        self._language = Choice(_("Form of the rule"), self._write, objectName="rule_language", enabled=False)
        titles = {_(dialect.title): name for name, dialect in DIALECTS.items()}  # two names share the first
        self._language.offer([*titles.items(), ("Python", "python")], "postgresql")
        self._column = Choice(_("Column"), self._write, 180, objectName="rule_column", visible=False)
        models = analysis.decided if analysis.predictions.task == "binary" else ()
        self._model = Choice(_("Model"), self._pick_model, 160, objectName="rule_model", visible=False)
        offered = [*((analysis.title_of(name), name) for name in models), (_("All models"), None)]
        # Scores with no labels are not being compared, and may be those of one model's several labels.
        are_rivals = len(models) > 1 and not analysis.choices.roles.no_labels
        self._model.offer(offered, analysis.choices.target if are_rivals else None)
        self._snippet = _Snippet("rule", _("The rule as code"), self._language, self._model, self._column)
        self._snippet.show_code("", _("Checking the rule against every row…"))
        about = _("A number may differ from its threshold in the last digits, so that rounding moves no row.")
        self._snippet.addWidget(Label(about, "muted", wrap=True))
        command, line = _Snippet("command", _("Command")), command_line(analysis, full_paths=True)
        reminder = export_reminder(analysis.choices.corrections) if line else ""
        command.hint.setText(
            paragraph([_("Gives the numbers of this view again, with no window."), reminder])
        )
        command.show_code(
            line or "", "" if line else _("The command needs a file, and pasted data has none.")
        )
        command.text.setFixedHeight(4 * command.text.fontMetrics().lineSpacing() + 12)
        self._save = button(_("Save the rule…"), self._save_rule, enabled=False)
        buttons = row(self._save, STRETCH, button(_("Close"), self.accept))
        self.setLayout(column((self._snippet, 1), command, buttons, spacing=10, margins=(14, 12)))
        self.resize(860, 480)
        whole, channel = analysis.of_whole_file(), object()
        self._jobs.run(
            channel, lambda progress: rule_code(whole.compute(), progress), self._show, self._explain
        )
        self.finished.connect(lambda: view.session.jobs.cancel(channel))

    def _show(self, rule: RuleCode) -> None:
        self._of_all_models = rule
        self._language.setEnabled(True)
        self._model.setVisible(self._model.count() > 2)
        self._pick_model(self._model.value)

    def _pick_model(self, model: str | None) -> None:
        assert self._of_all_models is not None
        self._rule = rule = self._of_all_models if model is None else self._of_all_models.only(model)
        self._column.offer_names(rule.columns, rule.columns[0])
        self._write()

    def _write(self, _choice: object = None) -> None:
        rule, language = self._rule, self._language.value
        assert rule is not None
        self._column.setVisible(language == "excel" and len(rule.columns) > 1)
        self._snippet.hint.setText(_hint(language, rule))
        try:
            if language == "excel":  # a cell takes one formula, and nothing else
                excel = DIALECTS[language]
                self._snippet.show_code(
                    f"={rule.expressions(excel)[self._column.value]}", *rule.remarks(excel)
                )
            else:
                self._snippet.show_code(rule.code(language))
        except InputError as error:
            self._explain(error)
        else:
            self._save.setEnabled(True)

    def _save_rule(self) -> None:
        assert self._rule is not None
        save_rule(self, self._view, self._language.value, self._rule.code(self._language.value))

    def _explain(self, error: BaseException) -> None:
        self._save.setEnabled(False)
        self._snippet.show_code("", str(error) if isinstance(error, InputError) else "")
        if not isinstance(error, InputError):
            self._jobs.failed.emit(error)


def _hint(language: str, rule: RuleCode) -> str:
    if language == "python":
        return _("For a pandas DataFrame called df.")
    if language == "excel":
        hint = _("Paste it into the formula bar for row {row} of an empty column, and fill down.")
        return hint.format(row=rule.first_row)
    return _("Put your table's name after FROM, and keep the t.")
