"""The version, and the licences of everything that the application is built on."""

from PySide6.QtWidgets import QWidget

from evalgui import __version__
from evalgui.gui.dialogs.text import show_text
from evalgui.messages import _


def show_about(parent: QWidget) -> None:
    show_text(parent, _("About evalgui"), f"evalgui {__version__}")
