"""The small controls that stand beside a plot."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout

from evalgui.gui.plots.plot_view import PlotView
from evalgui.gui.plots.scene_view import SceneView, zoom_help
from evalgui.gui.theme import font
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, button, column, row, tip
from evalgui.messages import _


def zoom_buttons(plot: SceneView) -> QHBoxLayout:
    """Offer zoom to those who have no wheel, or do not know of it."""
    closer = button("+", partial(plot.zoom_by, 2), "flat", _("Zoom in"))
    closer.setToolTip(tip(f"{_('Zoom in')}\n{zoom_help()}"))
    further = button("−", partial(plot.zoom_by, 0.5), "flat", _("Zoom out"))
    reset = button(_("Reset"), plot.reset_zoom, "flat", _("Show the whole plot"))
    policy = reset.sizePolicy()
    policy.setRetainSizeWhenHidden(True)  # so that + stays under the pointer
    reset.setSizePolicy(policy)
    reset.hide()
    plot.zoomed.connect(lambda: reset.setVisible(plot.zoom is not None))
    return row(reset, closer, further, spacing=0)


def add_log_switch(plot: PlotView, view: ViewState) -> None:
    """Put a switch for the scale at the end of a ROC plot's x axis. All ROC plots follow any such switch."""
    hint = _("Show the false positive rate on a log scale, to see small rates.")
    switch = button(_("Log"), role="flat", hint=hint, objectName="log_fpr", checkable=True)
    switch.setFont(font(0.95))
    switch.setFixedHeight(switch.fontMetrics().height() + 3)
    switch.setCursor(Qt.CursorShape.ArrowCursor)
    switch.setChecked(view.log_fpr)
    switch.clicked.connect(view.set_log_fpr)
    view.log_fpr_changed.connect(switch.setChecked)
    plot.corner_width = switch.fontMetrics().horizontalAdvance(switch.text()) + 12
    plot.setLayout(column(STRETCH, row(STRETCH, switch)))
