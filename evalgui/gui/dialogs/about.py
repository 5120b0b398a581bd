"""The version, and the licences of everything that the application is built on."""

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QWidget

from evalgui import __version__
from evalgui.gui.error_log import log_path
from evalgui.gui.widgets.basics import STRETCH, Label, button, column, row, title
from evalgui.gui.widgets.dialog import Dialog
from evalgui.messages import _


def show_about(parent: QWidget) -> None:
    dialog = Dialog(parent, "about_dialog", _("About evalgui"), "installing#where-things-are")
    built_on = _(
        "It uses Qt {version} and PySide6 under the GNU Lesser General Public License, version 3, and you "
        "may replace their libraries. All the libraries that it needs are listed below."
    )
    parts = (
        title(f"evalgui {__version__}"),
        _paragraph(_("Judge a classifier and choose its threshold. Nothing leaves this computer.")),
        _paragraph(built_on.format(version=qVersion())),
        (row(*_licence_browser()), 1),
        _paragraph(_("Unexpected errors are logged in {path}").format(path=log_path())),
        row(STRETCH, button(_("Close"), dialog.accept)),
    )
    dialog.setLayout(column(*parts, spacing=8, margins=(12, 12)))
    dialog.resize(900, 560)
    dialog.show()


def _paragraph(text: str) -> Label:
    return Label(text, wrap=True, textInteractionFlags=Qt.TextInteractionFlag.TextSelectableByMouse)


def _licence_browser() -> tuple[QListWidget, QPlainTextEdit]:
    from evalgui.gui.licences import licences  # importlib.metadata would delay the first picture

    texts = licences()
    page = QPlainTextEdit(readOnly=True)
    page.setAccessibleName(_("Licence"))
    names = QListWidget()
    names.setAccessibleName(_("Libraries"))
    names.setFixedWidth(250)
    names.addItems(list(texts))
    names.currentTextChanged.connect(lambda name: page.setPlainText(texts.get(name, "")))
    names.setCurrentRow(0)
    return names, page
