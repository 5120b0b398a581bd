"""Runs in the installed Python: shows each page of the manual in each language, and loads its pictures."""

import re

import shiboken6
from PySide6.QtCore import QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QApplication, QTextBrowser, QWidget

from evalgui.gui.dialogs.manual import show_manual
from evalgui.gui.dialogs.manual_pages import TITLES
from evalgui.messages import LANGUAGES, set_language


def count_pictures(window: QWidget, page: str) -> int:
    """Show the page, and end the script if it is empty or lacks a picture."""
    show_manual(window, page)
    document = window.findChild(QTextBrowser).document()
    if document.isEmpty():
        raise SystemExit(f"The page {page} is empty.")
    names = re.findall(r'<img src="([^"]+)"', document.toHtml())
    for name in names:
        if not isinstance(document.resource(QTextDocument.ResourceType.ImageResource, QUrl(name)), QImage):
            raise SystemExit(f"The page {page} lacks the picture {name}.")
    return len(names)


if __name__ == "__main__":
    application = QApplication(["evalgui"])
    owner = QWidget()
    for language in LANGUAGES:
        set_language(language)
        pictures = sum(count_pictures(owner, page) for page in TITLES)
        if not pictures:
            raise SystemExit(f"The manual in {language} has no pictures.")
    shiboken6.delete(owner)  # on Windows, a widget that outlives the application crashes Python's exit
    print(f"the manual shows {len(TITLES)} pages with their pictures, in {' and '.join(LANGUAGES)}")
