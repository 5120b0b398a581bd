"""The Uncertainty tab."""

from evalgui.gui.panels.panel import Panel
from evalgui.messages import N_


class UncertaintyPanel(Panel):
    tab_name = N_("Uncertainty")
