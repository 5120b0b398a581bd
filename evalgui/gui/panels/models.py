"""The Models tab."""

from evalgui.gui.panels.panel import Panel
from evalgui.messages import N_


class ModelsPanel(Panel):
    tab_name = N_("Models")
