"""The Segments tab."""

from evalgui.gui.panels.panel import Panel
from evalgui.messages import N_


class SegmentsPanel(Panel):
    tab_name = N_("Segments")
