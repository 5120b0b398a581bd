"""The Segments tab. What it holds is imported when it is first opened."""

from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import column
from evalgui.messages import N_
from evalgui.model.analysis import Analysis


class SegmentsPanel(Panel):
    tab_name = N_("Segments")

    def __init__(self, view: ViewState) -> None:
        from evalgui.gui.panels.segments_pages import SegmentPages

        super().__init__(view)
        self._pages = SegmentPages(view)
        self.setLayout(column(self._pages, margins=(10, 6)))

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return True

    def follow(self, analysis: Analysis) -> None:
        self._pages.show_analysis(analysis)

    def forget(self) -> None:
        self._pages.forget()
