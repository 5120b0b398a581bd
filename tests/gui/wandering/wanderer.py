"""Someone who makes random choices in the window, for tests of the features together."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QMessageBox, QTabWidget

from evalgui.analysis.analysing import analyse
from evalgui.analysis.checking import marking
from evalgui.analysis.options import Options
from evalgui.gui.widgets.grid_view import GridView
from evalgui.gui.window.commands import MENUS, Command
from evalgui.messages import InputError
from evalgui.tables.table import FileSource
from evalgui.views.fields import FIELDS
from evalgui.views.rows.selections import CellRows
from tests.gui.user import LEFT, PLAIN
from tests.gui.wandering.choices import CHOICES, FILE_KEYWORDS
from tests.gui.wandering.files import ROLES, write_file

Key = Qt.Key
_LEAVING = ("&Quit", "&Paste a table", "&Manual")


def first_choices(folder, name):
    roles = ROLES[name.rpartition("-")[2]]
    truth = {"truth": write_file(folder, roles["truth"])} if "truth" in roles else {}
    return Options(**roles | truth).choices(FileSource(write_file(folder, name)))


def another_version(choices, version):
    path = choices.source.path
    return write_file(path.parent, version + path.name.rpartition("-")[2])


def with_choice(choices, choice):
    files = {key: another_version(choices, choice[key]) for key in FILE_KEYWORDS if key in choice}
    return Options(**choice | files).over(choices)


class Wanderer:
    """Each method named step_ is one kind of step. Steps are printed, and so shown on a failure."""

    def __init__(self, user, random):
        self.user, self.random, self.session = user, random, user.window.session
        steps = [getattr(self, name) for name in vars(Wanderer) if name.startswith("step_")]
        self.steps = [*steps, *[self.step_choose] * 14, *[self.step_control] * 4, *[self.step_page] * 3]
        user.refuse_files()

    def wander(self):
        """A few steps with no pause, so that later ones meet the work of earlier ones."""
        for step in self.random.choices(self.steps, k=self.random.choice([1, 2, 3, 4])):
            if not self.session.is_reading and not self.user.shown(QDialog):
                print(step.__name__, step() or "")
        self.settle()

    def settle(self):
        """Wait, and close whatever has opened."""
        self.user.wait()
        while opened := QApplication.activePopupWidget() or next(iter(self.user.shown(QDialog)), None):
            print("  closes", opened.text() if isinstance(opened, QMessageBox) else type(opened).__name__)
            opened.close()
            self.user.wait()

    def step_choose(self):
        choice = self.random.choice(CHOICES[self.random.choice([*CHOICES, "goals", "rows"])])
        if "find_failures" in choice and not self.session.analysis.predictions.has_rows:  # it is not offered
            return None
        try:
            choices = with_choice(self.session.choices, choice)
            if self.session.analysis.covers(choices):  # the window trusts its own lists of names
                analyse(replace(choices, is_resolved=False))
            self.session.commit(choices, "a step")
        except InputError as error:
            return choice, error.code
        return choice

    def step_cancel(self):
        self.random.choice([self.open_file, self.step_choose])()
        self.session.cancel()

    def open_file(self):
        name = self.random.choice(list(ROLES))
        self.user.window.opener.start(first_choices(self.user.folder, name))
        return name

    def step_class_or_model(self):
        analysis = self.session.analysis
        overview = [None] if analysis.basis.classes else []
        self.user.window.view.show_target(self.random.choice([*analysis.targets, *overview]))

    def step_threshold(self):
        if self.user.shown(name="threshold_slider"):
            keys = [Key.Key_PageUp, Key.Key_PageDown, Key.Key_Left, Key.Key_End]
            QTest.keyClick(self.user["threshold_slider"], self.random.choice(keys))

    def step_undo(self):
        self.session.history.undo()

    def step_redo(self):
        self.session.history.redo()

    def step_page(self):
        tabs = self.user.window.findChild(QTabWidget, "tabs")
        tabs.show_page(name := self.random.choice(tabs.page_names))
        return name

    def step_control(self):
        """Use any button, list or table that is in sight, most often on the page in view."""
        self.settle()
        area = self.random.choice([self.user.window, *[self.user.window.findChild(QTabWidget, "tabs")] * 2])
        controls = [one for kind in (QAbstractButton, QComboBox, GridView) for one in area.findChildren(kind)]
        if not (controls := [one for one in controls if one.isVisible() and one.isEnabled()]):
            return None
        control = self.random.choice(controls)
        said = control.objectName() or control.accessibleName(), control.property("text")
        if isinstance(control, QComboBox):
            control.setCurrentIndex(index := self.random.randrange(control.count() or 1))
            control.activated.emit(index)
            return said, index
        if isinstance(control, GridView):
            model = control.model()
            place = (self.random.randrange(size or 1) for size in (model.rowCount(), model.columnCount()))
            QTest.mouseClick(
                control.viewport(), LEFT, PLAIN, control.visualRect(model.index(*place)).center()
            )
        elif menu := getattr(control, "menu", lambda: None)():
            return said, self._pick_from(menu)
        else:
            control.click()
        return said

    def _pick_from(self, menu):
        menu.aboutToShow.emit()
        actions = [one for one in menu.actions() if one.text() and one.isEnabled() and one.isVisible()]
        if not actions:
            return None
        action = self.random.choice(actions)
        text = action.text()
        return self._pick_from(action.menu()) if action.menu() else (text, action.trigger())

    def step_command(self):
        commands = [one for menu in MENUS.values() for one in menu if isinstance(one, Command)]
        self._run(command := self.random.choice([one for one in commands if one.text not in _LEAVING]))
        return command.text

    def _run(self, command):
        if command.needs is None or command.needs(self.session.analysis):
            command.run(self.user.window)

    def step_pin_or_lock(self):
        self._run(self.random.choice(MENUS["&Edit"][:2]))

    def step_field(self):
        self.user.window.set_preference("field", field := self.random.choice(list(FIELDS)))
        return field

    def step_correct_labels(self):
        self.settle()
        view, wrong = self.user.window.view, CellRows(self.random.choice(["fp", "fn"]))
        if wrong.applies(self.session.analysis) and marking.can_correct(self.session.analysis):
            view.select(wrong)
            view.set_drawer("full")
            self.user.wait()
            for table in self.user.shown(name="rows_table"):
                for key in (Key.Key_W, Key.Key_R, Key.Key_W):
                    QTest.keyClick(table, key)
                    self.settle()
            view.set_drawer("shut")

    def step_new_data(self):
        """Save a project, and point it at another version of the data."""
        self.settle()
        self.user.save_as("work.evalgui")
        self.user.window.saver.save()
        for question in self.user.shown(QMessageBox, "moved_question"):
            self.random.choice(question.buttons()).click()
        self.settle()
        version = self.random.choice(["", "new-", "new-", "blank-"])
        self.user.browse_to(another_version(self.session.choices, version))
        self.user.window.opener.use_new_data()
        self.user.refuse_files()
        return version
