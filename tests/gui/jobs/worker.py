"""A user who does a whole job through the visible controls, and counts the actions."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from tests.gui.user import CONTROL, PLAIN, User

TOO_MANY_ACTIONS = 20


class Worker(User):
    """A click, a drag, a key, a typed entry, a choice from a list and a file picked are one action each."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.actions = []

    def _count(self, verb, target):
        """Note an action, and return the control that `target` names, which must be in view and enabled."""
        control = target
        if isinstance(target, str):
            control = self[target] if self.shown(name=target) else self.button(target)
        name = control.objectName() or control.property("text") or type(control).__name__
        assert control.isEnabled() and not control.visibleRegion().isEmpty(), f"cannot {verb} {name}"
        self.actions.append(f"{verb} {name}")
        return control

    def click(self, target, place=None, modifier=PLAIN):
        super().click(self._count("click", target), place, modifier)

    def read_row(self, name, row):
        self._count("double-click in", name)
        super().read_row(name, row)

    def drag(self, widget, *places):
        super().drag(self._count("drag in", widget), *places)

    def type(self, target, text):
        super().type(self._count("type in", target), text)

    def choose(self, target, text):
        super().choose(self._count("choose in", target), text)

    def press(self, key, modifier=PLAIN):
        self.actions.append(f"press {key.name}")
        super().press(key, modifier)

    def pick(self, menu, *texts):
        self.actions.append("pick " + " > ".join(texts))
        super().pick(menu, *texts)

    def _answer(self, dialog, path):
        def pick_file(*_arguments):
            self.actions.append(f"pick the file {path.name}")
            return str(path), ""

        self._monkeypatch.setattr(QFileDialog, dialog, pick_file)
        return path

    def browse_to(self, path):
        self._answer("getOpenFileName", path)

    def save_as(self, name):
        return self._answer("getSaveFileName", self.folder / name)

    def open(self, path):
        """Ctrl+O, and the file. Every other choice is made in the window."""
        self.browse_to(path)
        self.press(Qt.Key.Key_O, CONTROL)

    def command(self, *texts):
        """Pick from the menu bar, by the starts of the texts as they are shown."""
        menu = self.window.menuBar()
        for text in texts:
            holder, actions = menu, menu.actions()
            action = next(one for one in actions if one.text().replace("&", "").startswith(text))
            menu = action.menu()
        self.pick(holder, action.text())

    def finish(self):
        assert len(self.actions) < TOO_MANY_ACTIONS, "\n".join(self.actions)
