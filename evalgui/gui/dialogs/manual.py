"""The manual's window, which F1 opens at the page for the current view."""

import html
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QWidget

from evalgui.gui.dialogs.manual_browser import ManualBrowser
from evalgui.gui.dialogs.manual_pages import FIRST_PAGE, TITLES, lacks_translation, linked_file, page_file
from evalgui.gui.theme import colour
from evalgui.gui.widgets.basics import STRETCH, Label, button, column, holder, row
from evalgui.gui.widgets.dialog import outermost
from evalgui.messages import _


def page_for(widget: QWidget | None) -> str:
    """Return the Qt property "manual_page" of `widget`, or of the nearest parent that has one."""
    while widget is not None:
        if page := widget.property("manual_page"):
            return page
        widget = widget.parentWidget()
    return FIRST_PAGE


def show_manual(parent: QWidget, page: str) -> None:
    """Show a page of docs/, such as "segments", or one of its headings, such as "guide#keys"."""
    owner = outermost(parent)
    name, _hash, anchor = page.partition("#")
    file = page_file(name)
    manual = next((one for one in owner.findChildren(ManualWindow) if one.isVisible()), None)
    if manual:
        manual.remember_place()
    else:
        manual = ManualWindow(owner, file)
    manual.setWindowState(manual.windowState() & ~Qt.WindowState.WindowMinimized)
    manual.show()  # first, since a heading's place depends on the width
    manual.show_page(file, anchor)
    manual.raise_()
    manual.activateWindow()


class ManualWindow(QDialog):
    def __init__(self, owner: QWidget, file: Path) -> None:
        super().__init__(owner, Qt.WindowType.Window)
        self.setObjectName("manual_window")
        self.setWindowTitle(_("evalgui manual"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self._earlier: list[tuple[Path, int]] = []  # each page, and how far it was scrolled
        self._browser = ManualBrowser(file)
        self._browser.anchorClicked.connect(self._follow)
        self._pages = _page_list()
        self._pages.currentRowChanged.connect(lambda index: self._turn_to(list(TITLES)[index]))
        self._back = button(_("Back"), self._go_back, objectName="manual_back", enabled=False)
        self._back.setShortcut(QKeySequence("Alt+Left"))
        self._search = _search_box()
        self._search.textEdited.connect(self._find_typed)
        self._search.returnPressed.connect(self._find)
        self._not_found = Label(_("Not found"), "problem", visible=False, objectName="manual_not_found")
        self._language_note = Label(wrap=True, objectName="manual_language_note")
        self._language_note.setTextFormat(Qt.TextFormat.RichText)
        self._language_note.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self._language_note.setText(_language_note())
        self._language_note.linkActivated.connect(self._turn_to)
        self._browser.restyled.connect(lambda: self._language_note.setText(_language_note()))
        self._english_only = holder(row(self._language_note, margins=(8, 4)), "notice")
        previous, following = button(_("Previous"), partial(self._find, True)), button(_("Next"), self._find)
        tools = row(self._back, STRETCH, self._not_found, self._search, previous, following)
        page = column(self._english_only, (self._browser, 1))
        self.setLayout(column(tools, (row(self._pages, (page, 1)), 1), spacing=8, margins=(10, 10)))
        keys = QKeySequence.StandardKey
        QShortcut(keys.Find, self, self._start_search)
        QShortcut(keys.FindNext, self, self._find)
        QShortcut(keys.FindPrevious, self, partial(self._find, True))
        self._browser.setFocus()
        room = owner.screen().availableGeometry()
        self.resize(min(980, room.width() - 40), min(760, room.height() - 80))
        # The owner gives it a theme and a lifetime. The window system must not know of the owner,
        # or the owner's modal dialogs would block the manual too.
        self.winId()
        self.windowHandle().setTransientParent(None)  # type: ignore[arg-type]

    def show_page(self, file: Path, anchor: str = "") -> None:
        self._english_only.setVisible(lacks_translation(file))
        self._not_found.hide()
        self._back.setEnabled(bool(self._earlier))
        with QSignalBlocker(self._pages):
            self._pages.setCurrentRow(list(TITLES).index(file.stem) if file.stem in TITLES else -1)
        self._browser.show_file(file)
        if anchor:
            self._browser.show_heading(anchor)

    def remember_place(self) -> None:
        self._earlier.append((self._browser.file, self._browser.verticalScrollBar().value()))

    def _turn_to(self, name: str) -> None:
        self.remember_place()
        self.show_page(page_file(name))

    def _follow(self, link: QUrl) -> None:
        if file := linked_file(self._browser.file, link.path()):
            self.remember_place()
            self.show_page(file, link.fragment())

    def _go_back(self) -> None:
        file, height = self._earlier.pop()
        self.show_page(file)
        self._browser.scroll_to(height)

    def _start_search(self) -> None:
        self._search.setFocus()
        self._search.selectAll()

    def _find_typed(self) -> None:
        """A longer text may still match at the same place."""
        cursor = self._browser.textCursor()
        cursor.setPosition(cursor.selectionStart())
        self._browser.setTextCursor(cursor)
        self._find()

    def _find(self, is_backward: bool = False) -> None:
        """Select the next match, and go on from the other end of the page after the last one."""
        text, document = self._search.text(), self._browser.document()
        direction = QTextDocument.FindFlag.FindBackward if is_backward else QTextDocument.FindFlag(0)
        match: QTextCursor = document.find(text, self._browser.textCursor(), direction)
        if match.isNull():
            match = document.find(text, document.characterCount() - 1 if is_backward else 0, direction)
        if not match.isNull():
            self._browser.setTextCursor(match)
        self._not_found.setVisible(bool(text) and match.isNull())


def _page_list() -> QListWidget:
    pages = QListWidget()
    pages.setObjectName("manual_pages")
    pages.setAccessibleName(_("Pages"))
    pages.setSpacing(2)
    pages.addItems([_(title) for title in TITLES.values()])
    pages.setFixedWidth(pages.sizeHintForColumn(0) + 48)
    return pages


def _search_box() -> QLineEdit:
    box = QLineEdit(placeholderText=_("Find in this page"))
    box.setObjectName("manual_search")
    box.setAccessibleName(box.placeholderText())
    box.setFixedWidth(220)
    return box


def _language_note() -> str:
    text, link = _("This page is only in English."), _("Read the guide in your language")
    style = f"color: {colour('accent').name()}"
    return f'{html.escape(text)} <a href="{FIRST_PAGE}" style="{style}">{html.escape(link)}</a>'
