"""How the window speaks: its language, with Qt's own for standard dialogs, its field and its rates."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QTranslator

from evalgui.analysis.number_text import set_percentages
from evalgui.gui import preferences
from evalgui.messages import GENERAL, LANGUAGES, set_field, set_language, system_language
from evalgui.views.fields import FIELDS

_qt_words: QTranslator | None = None


def preferred_language() -> str:
    chosen = preferences.read("language", "system")
    return chosen if chosen in LANGUAGES else system_language()


def preferred_field() -> str:
    chosen = preferences.read("field")
    return chosen if chosen in FIELDS else GENERAL


def apply_wording(key: str) -> None:
    """Put one preference into effect. The others stay, as a flag may have set them."""
    if key == "language":
        speak(preferred_language())
    elif key == "field":
        set_field(preferred_field())
    else:
        set_percentages(preferences.read("rates") == "percentages")


def speak(language: str) -> None:
    global _qt_words
    set_language(language)
    if _qt_words:
        QCoreApplication.removeTranslator(_qt_words)
    _qt_words = None if language == "en" else QTranslator()
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if _qt_words and _qt_words.load(f"qtbase_{language}", folder):
        QCoreApplication.installTranslator(_qt_words)
