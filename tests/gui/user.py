"""Drives the window by mouse and keys, and reads what it displays."""

from fnmatch import fnmatchcase

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QLabel,
    QMenu,
    QMessageBox,
    QTabWidget,
    QWidget,
)

from evalgui.analysis.options import Options
from evalgui.tables.table import FileSource

LEFT = Qt.MouseButton.LeftButton
CONTROL = Qt.KeyboardModifier.ControlModifier
PLAIN = Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, qtbot, window, folder, monkeypatch):
        self.qtbot, self.window, self.folder, self._monkeypatch = qtbot, window, folder, monkeypatch
        self.is_open = True
        window.destroyed.connect(lambda: setattr(self, "is_open", False))

    def wait(self):
        """Until no work is left and the list of rows is up to date."""

        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: self.window.session.is_idle, timeout=60_000)
        QApplication.processEvents()

    def open(self, path, **options):
        self.window.session.open(Options(**options).choices(FileSource(path)))
        self.wait()

    def shown(self, kind=QWidget, name=None):
        found = self.window.findChildren(kind) if name is None else self.window.findChildren(kind, name)
        return [widget for widget in found if widget.isVisible()]

    def __getitem__(self, name):
        (widget,) = self.shown(QWidget, name)
        return widget

    def text(self, name):
        return self[name].text()

    def button(self, text):
        return next(button for button in self.shown(QAbstractButton) if button.text() == text)

    def click(self, target, place=None, modifier=PLAIN):
        if isinstance(target, str):
            target = self[target] if self.shown(QWidget, target) else self.button(target)
        QTest.mouseClick(target, LEFT, modifier, place or target.rect().center())
        self.wait()

    def drag(self, widget, *places):
        QTest.mousePress(widget, LEFT, PLAIN, places[0])
        for place in places[1:]:
            QTest.mouseMove(widget, place)
        QTest.mouseRelease(widget, LEFT, PLAIN, places[-1])
        self.wait()

    def press(self, key, modifier=PLAIN):
        # With no window manager, nothing hands the keyboard back after a pop-up.
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        QTest.keyClick(QApplication.focusWidget() or self.window, key, modifier)
        self.wait()

    def undo(self):
        self["tabs"].setFocus()
        self.press(Qt.Key.Key_Z, CONTROL)

    def type(self, target, text):
        box = self[target] if isinstance(target, str) else target
        box.setFocus()
        box.selectAll()
        QTest.keyClick(box, Qt.Key.Key_Delete)
        QTest.keyClicks(box, text)
        QTest.keyClick(box, Qt.Key.Key_Return)
        self.wait()

    def choose(self, target, text):
        box = self[target] if isinstance(target, str) else target
        index = box.findText(text, Qt.MatchFlag.MatchStartsWith | Qt.MatchFlag.MatchCaseSensitive)
        assert index >= 0, [box.itemText(i) for i in range(box.count())]
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(index, 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.wait()

    def pick(self, menu: QMenu, *texts):
        for text in texts:
            menu.popup(QPoint(20, 20))
            action = next(action for action in menu.actions() if action.text().startswith(text))
            if submenu := action.menu():
                menu.hide()
                menu = submenu
            else:
                QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
        self.wait()

    def goal(self, *texts, name="goal"):
        self.pick(self[name].findChild(QMenu), *texts)

    def tab(self, text):
        """Click the tab that has a page of this name, and then the page."""
        tabs = self.window.findChild(QTabWidget, "tabs")
        outer, inner = next(
            (outer, inner)
            for outer in range(tabs.count())
            for inner in range(tabs.widget(outer).count())
            if tabs.widget(outer).tabText(inner) == text
            and tabs.isTabVisible(outer)
            and tabs.widget(outer).isTabVisible(inner)
        )
        for bar, index in ((tabs.tabBar(), outer), (tabs.widget(outer).tabBar(), inner)):
            if bar.isVisible():
                self.click(bar, bar.tabRect(index).center())

    @property
    def page(self):
        return self.window.findChild(QTabWidget, "tabs").current_page.kind.tab_name

    def show_all_metrics(self):
        self.click("pick_metrics")
        self.click("all_metrics")
        self.click("Close")

    def make_positive(self, name):
        self.pick(self["sides_button"].menu(), f"Make “{name}”")

    def click_in_notices(self, text):
        self.click("all_notices")
        self.click(
            next(
                one
                for one in QApplication.activePopupWidget().findChildren(QAbstractButton)
                if one.text() == text
            )
        )

    def click_row(self, name, row, modifier=PLAIN):
        table = self[name]
        table.scrollTo(table.model().index(row, 0))
        self.click(table.viewport(), table.visualRect(table.model().index(row, 0)).center(), modifier)

    def read_row(self, name, row):
        """Double-click a row of a list."""
        table = self[name]
        table.scrollTo(index := table.model().index(row, table.horizontalHeader().logicalIndex(0)))
        for send in (QTest.mouseClick, QTest.mouseDClick):
            send(table.viewport(), LEFT, PLAIN, table.visualRect(index).center())
        self.wait()

    def click_header(self, name, column):
        header = self[name].horizontalHeader()
        self.click(header.viewport(), QPoint(header.sectionViewportPosition(column) + 20, 8))

    def at(self, plot, x, y=0.0):
        return self[plot].to_pixel(x, y).toPoint()

    def save_as(self, name):
        self._monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(self.folder / name), ""))
        return self.folder / name

    def browse_to(self, path):
        self._monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))

    def refuse_files(self):
        """Cancel every dialog that asks for a file or a folder."""
        for name in ("getOpenFileName", "getOpenFileNames", "getSaveFileName"):
            self._monkeypatch.setattr(QFileDialog, name, lambda *_: ("", ""))
        self._monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: "")

    @property
    def cells(self):
        """TP, FP, FN and TN, as displayed."""
        names = (self[f"cell_{cell}"].accessibleName() for cell in ("tp", "fp", "fn", "tn"))
        return tuple(float(name.rpartition(": ")[2].replace(",", "")) for name in names)

    def table(self, name):
        model = self[name].model()
        return [
            [model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())
        ]

    def column(self, index=0):
        return [row[index] for row in self.table("rows_table")]

    @property
    def notices(self):
        """The sentence on the line, and then those in the list, which is opened and closed."""
        texts = [label.text() for label in self.shown(QLabel, "notice")]
        if self.shown(QWidget, "all_notices") and "dismissed" not in self.text("all_notices"):
            self.click("all_notices")
            popup = QApplication.activePopupWidget()
            texts += [label.text() for label in popup.findChildren(QLabel, "notice")]
            popup.close()
        return " ".join(dict.fromkeys(texts))

    def problem(self):
        (box,) = self.shown(QMessageBox)
        text = box.text()
        box.accept()
        self.wait()
        return text


class Keyboard:
    """Sends keys to wherever the focus is, and never moves the focus itself."""

    def __init__(self, user, most_tabs=60):
        self._user, self._most_tabs, self.strokes = user, most_tabs, 0

    @property
    def focus(self):
        top = QApplication.activePopupWidget() or QApplication.activeModalWidget() or self._user.window
        if not top.isActiveWindow():  # with no window manager, nothing hands the keyboard over
            top.activateWindow()
            QApplication.processEvents()
        return top.focusWidget() or top

    def press(self, *keys, modifier=PLAIN):
        for key in keys:
            self.strokes += 1
            QTest.keyClick(self.focus, key, modifier)
            self._user.wait()

    def tab_to(self, name, key=Qt.Key.Key_Tab):
        """Press `key` until the focus is on a widget with this object name or text, where * is any text."""
        for _step in range(self._most_tabs):
            self.press(key)
            focus = self.focus
            if any(fnmatchcase(text, name) for text in (focus.objectName(), focus.property("text") or "")):
                return focus
        pytest.fail(f"the Tab key never reaches {name}")
