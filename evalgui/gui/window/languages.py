"""The window's language: our catalogue, and Qt's own for its standard dialogs."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QTranslator

from evalgui.gui import preferences
from evalgui.messages import LANGUAGES, set_language, system_language

_qt_words: QTranslator | None = None


def preferred_language() -> str:
    chosen = preferences.read("language", "system")
    return chosen if chosen in LANGUAGES else system_language()


def speak(language: str) -> None:
    global _qt_words
    set_language(language)
    if _qt_words:
        QCoreApplication.removeTranslator(_qt_words)
    _qt_words = None if language == "en" else QTranslator()
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if _qt_words and _qt_words.load(f"qtbase_{language}", folder):
        QCoreApplication.installTranslator(_qt_words)
