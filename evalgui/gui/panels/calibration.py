"""The Calibration tab."""

from evalgui.gui.panels.panel import Panel
from evalgui.messages import N_


class CalibrationPanel(Panel):
    tab_name = N_("Calibration")
