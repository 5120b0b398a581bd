import sys

from PySide6.QtWidgets import QLabel, QListWidget, QPlainTextEdit

from evalgui import __version__
from evalgui.gui.licences import FOLDER_NAME


def open_about(user):
    menu = next(action.menu() for action in user.window.menuBar().actions() if action.text() == "&Help")
    user.pick(menu, "&About")
    return user["about_dialog"]


def read_licences(user):
    """Clicks each name in turn."""
    dialog = open_about(user)
    names, page, texts = dialog.findChild(QListWidget), dialog.findChild(QPlainTextEdit), {}
    for item in map(names.item, range(names.count())):
        names.scrollToItem(item)
        user.click(names.viewport(), names.visualItemRect(item).center())
        texts[item.text().split()[0]] = page.toPlainText()
    dialog.accept()
    return texts


def test_about_gives_the_version_and_the_terms_of_qt(user):
    dialog = open_about(user)
    words = " ".join(label.text() for label in dialog.findChildren(QLabel))
    assert f"evalgui {__version__}" in words
    assert "Lesser General Public License" in words
    dialog.accept()


def test_the_licences_are_those_of_what_evalgui_needs(user):
    texts = read_licences(user)
    assert "NumPy Developers" in texts["numpy"]
    assert "LGPL" in texts["shiboken6"]  # which only PySide6 asks for
    assert "pytest" not in texts


def test_an_installed_program_shows_the_licences_that_came_with_it(user, tmp_path, monkeypatch):
    (tmp_path / FOLDER_NAME).mkdir()
    (tmp_path / FOLDER_NAME / "Qt 6.12.1.txt").write_text("© <Qt>", encoding="utf-8")
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert read_licences(user) == {"Qt": "© <Qt>"}
