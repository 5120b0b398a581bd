"""What the threshold does to the rows with no label. It is shown only where there are any."""

from functools import partial

from PySide6.QtWidgets import QMenu, QSizePolicy

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.outcome import BandName
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import FixedSpace, Label, ShortLabel, column, row, tip
from evalgui.gui.widgets.menus import menu_button
from evalgui.messages import _
from evalgui.views import unlabelled
from evalgui.views.rows.selections import UnlabelledRows, counted_title
from evalgui.views.wording import BAND_NAMES


class UnlabelledPanel(Panel):
    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._flagged = ShortLabel(objectName="unlabelled_flagged")
        self._workload = ShortLabel(role="muted", scale=0.95, objectName="unlabelled_workload")
        self._beneath = FixedSpace(self._workload)
        self._is_compact = False
        self._list = menu_button(_("List"), self._fill_list, objectName="unlabelled_list")
        self._list.setProperty("role", "flat_menu")
        heading = row(Label(_("No label"), bold=True), FixedSpace(self._flagged), self._list, spacing=6)
        self.setLayout(column(heading, self._beneath, spacing=0, margins=(12, 2)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return analysis.target is not None and analysis.target.subject.predictions.unlabelled is not None

    def set_compact(self, is_compact: bool) -> None:
        """In a low window the second line goes to the tooltip."""
        self._is_compact = is_compact
        self.refresh()

    def follow(self, analysis: Analysis) -> None:
        outcome = analysis.unlabelled_outcome(analysis.outcome.target.name)
        assert outcome is not None
        flagged, workload = unlabelled.flagged_text(outcome), unlabelled.workload_text(outcome)
        self._flagged.setText(flagged)
        self._flagged.setToolTip(tip(f"{flagged}\n{workload}".strip()))
        self._workload.setText(workload)
        self._beneath.setVisible(
            bool(workload) and not (self._is_compact and analysis.predictions.has_labels)
        )
        self._list.setEnabled(outcome.outcome.main.is_reached)

    def _fill_list(self, menu: QMenu) -> None:
        bands: tuple[BandName, ...] = ("flag", "review", "pass")
        for selection in map(UnlabelledRows, bands):
            if selection.applies(self.analysis):
                name, size = _(BAND_NAMES[selection.band]), selection.size(self.analysis)
                menu.addAction(counted_title(name, size, self.analysis), partial(self.view.select, selection))
