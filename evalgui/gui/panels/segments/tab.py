"""The Segments tab. What it holds is imported when it is first opened."""

from dataclasses import replace

from evalgui.gui.panels.panel import Panel
from evalgui.gui.session import Session
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import column
from evalgui.messages import N_, _
from evalgui.model.analysis import Analysis


def focus_on(session: Session, segment: str | None) -> None:
    step = _("Back to all rows") if segment is None else _("Focus on a segment")
    session.commit(replace(session.choices, segment=segment), step)


class SegmentsPanel(Panel):
    tab_name = N_("Segments")

    def __init__(self, view: ViewState) -> None:
        from evalgui.gui.panels.segments.pages import SegmentPages

        super().__init__(view)
        self._pages = SegmentPages(view)
        self.setLayout(column(self._pages, margins=(10, 6)))
        self.setFocusProxy(self._pages)

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return True

    @staticmethod
    def leads(analysis: Analysis) -> bool:
        return bool(analysis.choices.split or analysis.choices.trial)

    def follow(self, analysis: Analysis) -> None:
        self._pages.show_analysis(analysis)

    def forget(self) -> None:
        self._pages.forget()
