"""What all panels have in common: they draw the session's analysis, and only while they are shown."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtGui import QHideEvent, QPalette, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.basis import Basis
from evalgui.gui.computations import Task
from evalgui.gui.theme import colour
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import column
from evalgui.views.computation import Result, Topic

_CORNER = 8  # the radius of a card's corners in the style sheet


@dataclass
class _Watch:
    topic: Topic[Any]
    show: Callable[[Any], None]
    wait: Callable[[Task[Any]], None] | None
    version: int | None = None  # of the task, when it was last shown


class Panel(QFrame):
    tab_name = ""
    needs_labels = True  # as a page of a tab, it is not offered where no row has a label
    shows_threshold = True  # False spares a drag a panel in which nothing depends on one

    def __init__(self, view: ViewState, is_card: bool = True) -> None:
        super().__init__()
        self.view, self.session = view, view.session
        self._drawn: Basis | None = None
        self._names: object = None  # of the classes and the models, as drawn
        self._watches: list[_Watch] = []
        self._topics: set[Topic[Any]] = set()  # those asked for in the last refresh
        self._follows_steps = False
        self.setProperty("role", "card" if is_card else "")
        # Qt paints nothing behind an opaque widget, so new text no longer has the rounded card drawn again.
        self._ground = QWidget(self, autoFillBackground=True) if is_card else None
        self._colour_ground()
        self.session.changed.connect(self.refresh)

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return analysis.target is not None

    @staticmethod
    def leads(analysis: Analysis) -> bool:
        """Whether this tab should be the first on show when `analysis` is opened."""
        return False

    def draw(self, analysis: Analysis) -> None:
        """Show what depends on the data."""

    def follow(self, analysis: Analysis) -> None:
        """Show what depends on the threshold. It runs at every change, and when a result comes."""

    def follow_drag(self, analysis: Analysis) -> None:
        """Show a further step of a drag. A panel may do less here, since only the threshold has moved."""
        self.follow(analysis)
        self.deliver_results()

    def deliver_results(self) -> None:
        """Bring all that is watched up to date."""
        for watch in self._watches:
            self._deliver(watch)

    def forget(self) -> None:
        """Let go of data that is no longer open."""

    def result(self, topic: Topic[Result]) -> Result | None:
        """Return the topic's result for the analysis on show, or None until it is known."""
        task = self._task_of(topic)
        return task.result if task else None

    def watch(
        self,
        topic: Topic[Result],
        show: Callable[[Result], None],
        wait: Callable[[Task[Result]], None] | None = None,
    ) -> None:
        """Call `show` with each new result of the topic, and `wait` when the one on show no longer holds."""
        self._watches.append(_Watch(topic, show, wait))

    @property
    def analysis(self) -> Analysis:
        assert self.session.analysis is not None
        return self.session.analysis

    def refresh(self) -> None:
        analysis = self.session.analysis
        if analysis is None or not self.isVisible() or not self.applies(analysis):
            self._stop_listening()
            if analysis is None or (self._drawn and analysis.predictions is not self._drawn.predictions):
                self._drawn = None
                self.forget()
            return
        self._follow_steps(self.shows_threshold)
        before, self._topics = self._topics, set()
        names = analysis.choices.class_names, analysis.choices.model_names
        if analysis.basis is not self._drawn or names != self._names:
            self._drawn, self._names = analysis.basis, names
            for watch in self._watches:
                watch.version = None
            self.draw(analysis)
        self.follow(analysis)
        self.deliver_results()
        self.session.computations.release(self.refresh, before - self._topics)

    def hold(self, contents: QWidget) -> None:
        """Fill the panel with one widget. A tab does so if it imports its contents only when it is opened."""
        self.setLayout(column(contents, margins=(10, 6)))
        self.setFocusProxy(contents)

    def redraw(self) -> None:
        self._drawn = None
        self._colour_ground()
        self.refresh()

    def _colour_ground(self) -> None:
        if self._ground:
            self._ground.setPalette(QPalette(colour("card")))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._ground:
            self._ground.setGeometry(self.rect().adjusted(_CORNER, 1, -_CORNER, -1))

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # in a minimised window the work goes on
            self._stop_listening()

    def _task_of(self, topic: Topic[Result]) -> Task[Result] | None:
        if (computation := topic(self.analysis)) is None:
            return None
        self._topics.add(topic)
        return self.session.computations.ask(topic, computation, self.refresh)

    def _deliver(self, watch: _Watch) -> None:
        task, shown = self._task_of(watch.topic), watch.version
        watch.version = task.version if task else None
        if task is None or task.version == shown:
            return
        if task.is_done:
            watch.show(task.result)
        elif watch.wait:
            watch.wait(task)

    def _follow_steps(self, follows: bool) -> None:
        if follows != self._follows_steps:
            self._follows_steps, dragged = follows, self.session.dragged
            (dragged.connect if follows else dragged.disconnect)(self._take_step)

    def _take_step(self) -> None:
        self.follow_drag(self.analysis)

    def _stop_listening(self) -> None:
        self._follow_steps(False)
        topics, self._topics = self._topics, set()
        self.session.computations.release(self.refresh, topics)
