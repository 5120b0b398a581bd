import re
import subprocess
import sys

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from evalgui.gui.dialogs import manual_pages
from evalgui.gui.dialogs.manual import page_for, show_manual
from evalgui.gui.dialogs.manual_pages import FOLDER, TITLES, blocks, heading, read_into
from evalgui.gui.theme import DARK

Key = Qt.Key
ENGLISH = {
    "guide.md": "# Guide\n\n## Keys\n\n## Rows, `a` & b\n\n## Keys\n\nA <name> in [tally](tally.md#spark).",
    "tally.md": "# Tally\n\n[rows](guide.md#rows-a--b)\n\n[paper](https://example.org/1)\n\n## Spark",
}
CHINESE_GUIDE = "# 指南\n\n[原文](../guide.md)\n\n## 按键\n\n## 行\n\n[计数表](../tally.md#spark)\n\n## 按键"


@pytest.fixture
def small_manual(tmp_path, monkeypatch):
    folder = tmp_path.resolve() / "docs"
    (folder / "zh_CN").mkdir(parents=True)
    for name, text in (ENGLISH | {"zh_CN/guide.md": CHINESE_GUIDE}).items():
        (folder / name).write_text(text, encoding="utf-8")
    monkeypatch.setattr(manual_pages, "FOLDER", folder)
    return folder


def activate(user, window):
    window.activateWindow()
    user.qtbot.waitUntil(window.isActiveWindow)


def title(user):
    return user["manual_text"].document().firstBlock().text()


def line_at_cursor(user):
    return user["manual_text"].textCursor().block().text()


def line_at_top(user):
    return user["manual_text"].cursorForPosition(QPoint(30, 16)).block().text()


def click_text(user, text):
    browser = user["manual_text"]
    cursor = browser.document().find(text)
    cursor.setPosition(cursor.selectionStart() + 1)
    browser.setTextCursor(cursor)
    user.click(browser.viewport(), browser.cursorRect(cursor).center())


def test_f1_opens_the_guide_and_then_the_page_of_the_focused_widget_in_the_same_window(at_payments):
    user = at_payments
    user.window.setProperty("manual_page", "guide")
    user.press(Key.Key_F1)
    first = user["manual_window"]
    user["tabs"].setProperty("manual_page", "metrics#thresholds-and-ties")
    user["tabs"].setFocus()
    user.press(Key.Key_F1)
    assert user["manual_window"] is first
    assert (title(user), line_at_top(user)) == ("Metrics", "Thresholds and ties")


def test_f1_works_with_nothing_open_and_again_after_the_manual_is_closed(user):
    user.press(Key.Key_F1)
    QTest.keyClick(user["manual_text"], Key.Key_Escape)
    assert not user.shown(name="manual_window")
    user.press(Key.Key_F1)
    assert title(user) == "Guide"


def test_the_nearest_page_wins(qtbot):
    outer = QWidget()
    qtbot.addWidget(outer)
    middle = QWidget(outer)
    inner = QWidget(middle)
    assert page_for(inner) == page_for(None) == "guide"
    outer.setProperty("manual_page", "files")
    middle.setProperty("manual_page", "tally")
    assert (page_for(inner), page_for(outer)) == ("tally", "files")


@pytest.mark.parametrize("is_open_before", [False, True])
def test_the_manual_can_be_used_while_a_modal_dialog_is_open(user, is_open_before):
    if is_open_before:
        user.press(Key.Key_F1)
    user.window.opener.make_tally()
    dialog = user["tally_dialog"]
    assert QApplication.activeModalWidget() is dialog
    activate(user, dialog)
    QTest.keyClick(dialog, Key.Key_F1)
    assert title(user) == "Tally"
    manual, pages = user["manual_window"], user["manual_pages"]
    place = pages.viewport().mapTo(manual, pages.visualItemRect(pages.item(1)).center())
    QTest.mouseClick(manual.windowHandle(), Qt.MouseButton.LeftButton, pos=place)  # which a dialog can block
    assert title(user) == "Files"
    dialog.reject()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert user["manual_window"] is manual


def test_a_link_leads_to_a_heading_and_back_returns_to_the_same_place(user):
    show_manual(user.window, "guide#several-classes-or-labels")
    assert not user["manual_back"].isEnabled()
    height = user["manual_text"].verticalScrollBar().value()
    click_text(user, "three averages")
    assert (title(user), line_at_cursor(user)) == ("Metrics", "Several classes or labels")
    assert user["manual_pages"].currentItem().text() == "Metrics"
    user.click("manual_back")
    assert (title(user), user["manual_text"].verticalScrollBar().value()) == ("Guide", height)


def test_anchors_are_those_of_github_and_angle_brackets_stay(user, small_manual):
    show_manual(user.window, "guide#rows-a--b")
    assert line_at_cursor(user) == "Rows, a & b"
    show_manual(user.window, "guide#keys-1")
    assert user["manual_text"].textCursor().block().next().text() == "A <name> in tally."
    show_manual(user.window, "guide#no-such-heading")
    assert line_at_cursor(user) == "Guide"


def test_a_table_after_code_starts_with_its_bold_heading(user, small_manual):
    (small_manual / "files.md").write_text("    code\n\n| Key | Holds |\n|---|---|\n| a | b |\n")
    show_manual(user.window, "files")
    (table,) = user["manual_text"].document().rootFrame().childFrames()
    cursor = table.cellAt(0, 0).firstCursorPosition()
    assert (cursor.block().text(), cursor.charFormat().font().bold()) == ("Key", True)


def test_a_web_address_is_shown_and_is_no_link(user, small_manual):
    show_manual(user.window, "tally")
    assert "paper (https://example.org/1)" in user["manual_text"].toPlainText()
    assert re.findall('href="([^"]*)"', user["manual_text"].toHtml()) == ["guide.md#rows-a--b"]


def test_find_goes_round_the_page_and_says_when_there_is_no_match(user, small_manual):
    show_manual(user.window, "guide")
    browser, search = user["manual_text"], user["manual_search"]
    QTest.keyClicks(search, "keys")
    lines = [browser.textCursor().blockNumber()]
    for step in ("Next", "Next", "Previous"):
        user.click(step)
        lines.append(browser.textCursor().blockNumber())
    QTest.keyClick(search, Key.Key_Return)
    assert (lines, browser.textCursor().blockNumber()) == ([1, 3, 1, 3], 1)
    assert not user.shown(name="manual_not_found")
    QTest.keyClicks(search, "!")
    assert user.text("manual_not_found") == "Not found"


def test_chinese_has_its_own_page_where_there_is_one(user, small_manual):
    user.window.set_preference("language", "zh_CN")
    show_manual(user.window, "guide#rows-a--b")
    assert line_at_cursor(user) == "行"
    assert not user.shown(name="manual_language_note")
    click_text(user, "计数表")
    assert line_at_cursor(user) == "Spark"
    note = user["manual_language_note"]
    note.setFocus(Qt.FocusReason.TabFocusReason)
    note.focusNextPrevChild(True)
    QTest.keyClick(note, Key.Key_Return)
    assert title(user) == "指南"
    user.click("manual_back")
    click_text(user, "rows")
    assert line_at_cursor(user) == "行"
    click_text(user, "原文")
    assert title(user) == "Guide"


def test_the_open_page_follows_the_theme(user):
    user.window.set_preference("theme", "light")
    show_manual(user.window, "guide#goals")
    user.window.set_preference("theme", "dark")
    browser = user["manual_text"]
    assert browser.document().find("three averages").charFormat().foreground().color().name() == DARK.accent
    assert browser.grab().toImage().pixelColor(5, 5).name() == DARK.card
    assert line_at_top(user) == "Goals"


def test_every_page_fits_a_small_screen_and_pictures_follow_the_width(user):
    show_manual(user.window, "guide")
    browser = user["manual_text"]
    user["manual_window"].resize(920, 460)
    user.wait()
    assert user["manual_window"].size().toTuple() == (920, 460)
    picture = browser.document().resource(QTextDocument.ResourceType.ImageResource, QUrl("images/labels.png"))
    assert 0 < browser.viewport().width() - picture.deviceIndependentSize().width() < 40
    for page in TITLES:
        show_manual(user.window, page)
        assert browser.document().size().width() <= browser.viewport().width() + 2, page


@pytest.mark.parametrize("file", sorted(FOLDER.rglob("*.md")), ids=lambda file: str(file.relative_to(FOLDER)))
def test_qt_keeps_every_piece_of_code_in_a_page(qapp, file):
    document = QTextDocument()
    read_into(document, file)
    for code in re.findall(r"`([^`]+)`", re.sub(r"(?s)```.*?```", "", file.read_text("utf-8"))):
        assert " ".join(code.replace("\\|", "|").split()) in " ".join(document.toPlainText().split())


def test_every_page_for_users_is_listed():
    unlisted = {file.stem for file in FOLDER.glob("*.md")} - set(TITLES)
    assert unlisted == {"architecture", "maintaining", "performance"}


def heading_levels(file):
    document = QTextDocument()
    read_into(document, file)
    return [level for block in blocks(document) if (level := block.blockFormat().headingLevel())]


def test_a_translation_has_the_headings_of_its_english_page(qapp):
    """An anchor finds a translated heading by its position."""
    for file in FOLDER.rglob("*.md"):
        assert heading_levels(file) == heading_levels(FOLDER / file.name), file


def test_every_page_that_a_widget_names_exists(at_payments):
    user = at_payments
    for index in filter(user["tabs"].isTabVisible, range(user["tabs"].count())):
        user["tabs"].setCurrentIndex(index)
        user.wait()
    menus = {action.text(): action.menu() for action in user.window.menuBar().actions()}
    user.pick(menus["&Help"], "&About")
    user.pick(menus["&File"], "The r&ule")
    pages = {page_for(widget) for widget in user.window.findChildren(QWidget)}
    assert "reports#the-rule-as-code" in pages
    for page in pages:
        name, _, anchor = page.partition("#")
        document = QTextDocument()
        read_into(document, FOLDER / f"{name}.md")
        assert not anchor or heading(document, name, anchor), page


def test_the_manual_is_not_loaded_with_the_window():
    code = "import sys, evalgui.gui.application; print([name for name in sys.modules if 'manual' in name])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
