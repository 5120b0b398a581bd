"""The version, and the licences of everything that the application is built on."""

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import QDialog, QLabel, QListWidget, QPlainTextEdit, QWidget

from evalgui import __version__
from evalgui.gui.error_log import log_path
from evalgui.gui.widgets.basics import STRETCH, button, column, row, title
from evalgui.messages import _


def show_about(parent: QWidget) -> None:
    dialog = QDialog(parent.window())
    dialog.setObjectName("about_dialog")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(_("About evalgui"))
    names, page = _licence_browser()
    layout = column(
        title(f"evalgui {__version__}"),
        _paragraph(_("Judge a classifier and choose its threshold. Nothing leaves this computer.")),
        _paragraph(
            _(
                "It uses Qt {version} and PySide6 under the GNU Lesser General Public License, version 3, "
                "and you may replace their libraries. It is built on the following."
            ).format(version=qVersion())
        ),
        spacing=8,
        margins=(12, 12),
    )
    layout.addLayout(row(names, page), 1)
    layout.addWidget(_paragraph(_("Unexpected errors are logged in {path}").format(path=log_path())))
    layout.addLayout(row(STRETCH, button(_("Close"), dialog.accept)))
    dialog.setLayout(layout)
    dialog.resize(900, 560)
    dialog.show()


def _paragraph(text: str) -> QLabel:
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    label.setWordWrap(True)
    return label


def _licence_browser() -> tuple[QListWidget, QPlainTextEdit]:
    from evalgui.gui.licences import licences  # importlib.metadata would delay the first picture

    texts = licences()
    page = QPlainTextEdit()
    page.setReadOnly(True)
    page.setAccessibleName(_("Licence"))
    names = QListWidget()
    names.setAccessibleName(_("Libraries"))
    names.setFixedWidth(250)
    names.addItems(list(texts))
    names.currentTextChanged.connect(lambda name: page.setPlainText(texts.get(name, "")))
    names.setCurrentRow(0)
    return names, page
