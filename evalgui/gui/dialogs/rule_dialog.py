"""The rule as SQL and Python, and the command that gives this view again."""

from functools import partial

from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QVBoxLayout, QWidget

from evalgui.analysis.command import command_line
from evalgui.gui.dialogs.report_saving import save_rule
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, Label, button, column, row
from evalgui.gui.widgets.dialog import Dialog
from evalgui.messages import InputError, _
from evalgui.report.exports.rule_code import Code, rule_code


class _Snippet(QVBoxLayout):
    def __init__(self, name: str, title: str, hint: str) -> None:
        super().__init__()
        self._text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._text.setObjectName(f"{name}_text")
        self._text.setAccessibleName(title)
        self._text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._copy = button(_("Copy"), lambda: QGuiApplication.clipboard().setText(self._code))
        self._copy.setObjectName(f"{name}_copy")
        self.addLayout(row(Label(title, bold=True), (Label(hint, "muted", wrap=True), 1), self._copy))
        self.addWidget(self._text)
        self.show_code("", _("Checking the rule against every row…"))

    def show_code(self, code: str, why_none: str = "") -> None:
        self._code = code
        self._text.setPlainText(code or why_none)
        self._copy.setEnabled(bool(code))


class RuleDialog(Dialog):
    def __init__(self, parent: QWidget, view: ViewState) -> None:
        super().__init__(parent, "rule_dialog", _("The rule as code"), "reports#the-rule-as-code")
        self._jobs, analysis = view.session.jobs, view.session.analysis
        assert analysis is not None
        self._sql = _Snippet("sql", "SQL", _("Standard SQL. Put your table's name after FROM."))
        self._python = _Snippet("python", "Python", _("For a pandas DataFrame called df."))
        about = _("Gives the numbers of this view again, with no window.")
        command, line = _Snippet("command", _("Command"), about), command_line(analysis, full_paths=True)
        command.show_code(line or "", _("The command needs a file, and pasted data has none."))
        self._save = button(_("Save the rule…"), partial(save_rule, self, view), enabled=False)
        buttons = row(self._save, STRETCH, button(_("Close"), self.accept))
        self.setLayout(column(self._sql, self._python, command, buttons, spacing=10, margins=(14, 12)))
        self.resize(720, 500)
        whole, channel = analysis.of_whole_file(), object()
        self._jobs.run(
            channel, lambda progress: rule_code(whole.compute(), progress), self._show, self._explain
        )
        self.finished.connect(lambda: view.session.jobs.cancel(channel))

    def _show(self, code: Code) -> None:
        self._sql.show_code(code.sql)
        self._python.show_code(code.python)
        self._save.setEnabled(True)

    def _explain(self, error: BaseException) -> None:
        for snippet in (self._sql, self._python):
            snippet.show_code("", str(error) if isinstance(error, InputError) else "")
        if not isinstance(error, InputError):
            self._jobs.failed.emit(error)
