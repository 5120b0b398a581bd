"""The empty window: open a file, reopen a recent one, or try a sample."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QSizePolicy, QWidget

from evalgui.analysis.samples import SAMPLES
from evalgui.gui import preferences
from evalgui.gui.panels.planning.plan_page import plan_without_pilot
from evalgui.gui.theme import resource
from evalgui.gui.widgets.basics import (
    STRETCH,
    FixedSpace,
    Label,
    ShortLabel,
    button,
    card,
    column,
    empty,
    holder,
    row,
    scrolling,
    title,
)
from evalgui.gui.window.opener import Opener
from evalgui.messages import _

_RECENT = 4  # projects, and as many data files


class WelcomePanel(QWidget):
    def __init__(self, opener: Opener) -> None:
        super().__init__()
        self._opener = opener
        icon = QLabel()
        icon.setPixmap(QIcon(str(resource("icon.svg"))).pixmap(QSize(56, 56)))
        words = column(
            Label(_("Judge a classifier and choose its threshold"), scale=1.7, bold=True),
            Label(
                _("Open or drop a table of true classes and scores. It never leaves this computer."),
                "muted",
            ),
            spacing=2,
        )
        open_file = button(_("Open a file…"), opener.browse, "primary", objectName="open_button")
        plan = button(_("Plan a study's sample size…"), partial(plan_without_pilot, self), "flat")
        samples = QGridLayout()
        for index, (key, sample) in enumerate(SAMPLES.items()):
            tile = self._sample_button(key, _(sample.title), _(sample.description))
            samples.addWidget(tile, *divmod(index, 3))
        self._recent = column(spacing=0)
        self._recent_card = card(title(_("Recent files")), self._recent)
        content = column(
            STRETCH,
            row(icon, words, STRETCH, spacing=14),
            row(open_file, button(_("Paste a table"), opener.paste), STRETCH, plan),
            card(row(title(_("Try a sample")), Label(_("synthetic data"), "muted"), STRETCH), samples),
            self._recent_card,
            STRETCH,
            STRETCH,
            spacing=14,
        )
        self.setLayout(column(scrolling(row(STRETCH, content, STRETCH))))

    def _sample_button(self, key: str, name: str, description: str) -> QPushButton:
        result = button("", partial(self._opener.open_sample, key), objectName=f"sample_{key}")
        result.setAccessibleName(f"{name}: {description}")
        result.setCursor(Qt.CursorShape.PointingHandCursor)
        text = column(
            Label(name, "accent", 1.1, bold=True), Label(description, "muted"), spacing=2, margins=(12, 10)
        )
        result.setLayout(text)
        result.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        result.setMinimumSize(text.sizeHint())
        return result

    def showEvent(self, event: QShowEvent) -> None:
        empty(self._recent)
        sources = preferences.recent_files(_RECENT)
        for source in sources:
            name = self.fontMetrics().elidedText(source.path.name, Qt.TextElideMode.ElideMiddle, 500)
            link = button(name, partial(self._opener.open_source, source), "flat", str(source.path))
            folder = FixedSpace(ShortLabel(str(source.path.parent), "muted", 0.95))
            self._recent.addWidget(holder(row(link, folder)))
        self._recent_card.setVisible(bool(sources))
