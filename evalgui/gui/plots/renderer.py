"""Hands the report layer the drawing that only Qt can do."""

import sys

from PySide6.QtWidgets import QApplication

from evalgui.gui.plots.figure_files import as_png, as_svg
from evalgui.gui.plots.pdf_pages import as_pages
from evalgui.report.formats import Renderer

_own_application: QApplication | None = None


def renderer() -> Renderer:
    return Renderer(as_svg, as_png, as_pages)


def windowless_renderer() -> Renderer:
    """Return a renderer for the command line, which may have no display."""
    global _own_application
    if QApplication.instance() is None:
        # Qt's offscreen platform finds no fonts on Windows, where the usual one needs no display.
        platform = {"win32": "windows", "darwin": "cocoa"}.get(sys.platform, "offscreen")
        _own_application = QApplication(["evalgui", "-platform", platform])
    return renderer()
