"""What all panels have in common: they draw the session's analysis, and only while they are shown."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from evalgui.analysis.analysis import Analysis, Basis
from evalgui.gui.jobs import Work
from evalgui.gui.view_state import ViewState


class Panel(QFrame):
    tab_name = ""

    def __init__(self, view: ViewState, is_card: bool = True) -> None:
        super().__init__()
        self.view, self.session = view, view.session
        self._drawn: Basis | None = None
        self.setProperty("role", "card" if is_card else "")
        self.session.changed.connect(self.refresh)

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return analysis.target is not None

    @staticmethod
    def leads(analysis: Analysis) -> bool:
        """Whether work that is being opened was plainly about this tab."""
        return False

    def draw(self, analysis: Analysis) -> None:
        """Show what depends on the data."""

    def follow(self, analysis: Analysis) -> None:
        """Show what depends on the threshold. It runs at every step of a drag."""

    @property
    def analysis(self) -> Analysis:
        assert self.session.analysis is not None
        return self.session.analysis

    def refresh(self) -> None:
        analysis = self.session.analysis
        if analysis is None or not self.isVisible() or not self.applies(analysis):
            if analysis is None or (self._drawn and analysis.predictions is not self._drawn.predictions):
                self._drawn = None
                self.forget()
            return
        if analysis.basis is not self._drawn:
            self._drawn = analysis.basis
            self.draw(analysis)
        self.follow(analysis)

    def forget(self) -> None:
        """Let go of data that is no longer open."""

    def redraw(self) -> None:
        self._drawn = None
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def compute(self, work: Work, done: Callable[[Any], None]) -> None:
        """Run `work` in the background. Its result is dropped if the data has changed meanwhile."""
        basis = self.analysis.basis

        def deliver(result: Any) -> None:
            if self.session.analysis and self.session.analysis.basis is basis:
                done(result)

        self.session.jobs.run(self, work, deliver)


def has_threshold(analysis: Analysis) -> bool:
    return analysis.target is not None and analysis.target.has_scores
