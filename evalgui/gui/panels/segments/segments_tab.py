"""The Segments tab. What it holds is imported when it is first opened."""

from evalgui.analysis.analysis import Analysis
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.messages import N_


class SegmentsPanel(Panel):
    tab_name = N_("Segments")
    needs_labels = False  # the shares passed can still be compared

    def __init__(self, view: ViewState) -> None:
        from evalgui.gui.panels.segments.segment_pages import SegmentPages

        super().__init__(view)
        self.hold(SegmentPages(view))

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return True

    @staticmethod
    def leads(analysis: Analysis) -> bool:
        return analysis.choices.split is not None
