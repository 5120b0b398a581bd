"""Holds the current choices and their analysis. Every change passes through `preview` and `commit`."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from evalgui.analysis.analysing import reads_again
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.approval import Approval
from evalgui.analysis.choices import Choices
from evalgui.analysis.head_start import analyse_for_window
from evalgui.analysis.options.rules import locked_error
from evalgui.analysis.uncertainty.unasked import with_unasked_bootstrap
from evalgui.gui.computations import Computations
from evalgui.gui.jobs import Jobs, Work
from evalgui.messages import _

_ANALYSIS = "analysis"
_REST_MS = 150


class _Change(QUndoCommand):
    def __init__(
        self, text: str, before: Choices, after: Choices, restore: Callable[[Choices], None]
    ) -> None:
        super().__init__(text)
        self.before, self.after, self._restore, self._is_new = before, after, restore, True

    def undo(self) -> None:
        self._restore(self.before)

    def redo(self) -> None:
        if not self._is_new:
            self._restore(self.after)
        self._is_new = False


class Session(QObject):
    changed = Signal()  # there is a new analysis
    opened = Signal()  # and it is of data that has just been read
    dragged = Signal()  # in place of `changed`, where a drag goes on and only its threshold differs
    # Just before `opened`, with the earlier analysis if the same data was read again, and else None.
    data_replaced = Signal(object)
    pending_changed = Signal()
    progressed = Signal(float)
    # Work that the user asked for once, such as saving: words for while it runs, the work, words for
    # afterwards, and None or what to call with its result.
    errand_asked = Signal(str, object, str, object)
    refused = Signal(object, object)  # the error, and the choices that met it
    announced = Signal(str)  # a few words for the status line

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.computations = Computations(self.jobs)
        self.history = QUndoStack(self)
        self.analysis: Analysis | None = None
        self._wanted: Choices | None = None  # ahead of the analysis while work is pending
        self._committed: Choices | None = None
        self._step: str | None = None  # what to call the undo step once the wanted choices hold
        self._is_opening = self._is_reloading = False
        self._dragged_review: bool | None = None  # None unless the analysis on show came from a drag
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self.changed)  # for whatever the steps of a drag have left out

    @property
    def is_idle(self) -> bool:
        return self.jobs.is_idle and not (self.computations.pending or self._rest.isActive())

    @property
    def choices(self) -> Choices:
        """The choices that a further change starts from. They can be ahead of the analysis on show."""
        assert self.analysis is not None
        return self._wanted if self._wanted and not self.is_reading else self.analysis.choices

    @property
    def is_pending(self) -> bool:
        return self._wanted is not None

    @property
    def is_reading(self) -> bool:
        """Whether the pending work reads the file, and so will replace everything on screen."""
        return self._wanted is not None and (self._is_opening or reads_again(self._wanted, self.analysis))

    def open(self, choices: Choices, work: Work | None = None, is_reload: bool = False) -> None:
        """Start afresh on other data. If that fails, the previous result stays."""
        self._wanted, self._is_opening, self._step = choices, True, None
        self._is_reloading = is_reload
        self._start(work or partial(analyse_for_window, choices, None))

    def preview(self, choices: Choices) -> None:
        """Show `choices` without making an undo step, as during a drag. A lock refuses them."""
        if name := choices.broken_lock(self.choices):
            self._step = None
            self.announced.emit(str(locked_error(name)))
            self.changed.emit()  # so that the control which was moved goes back
        else:
            self._apply(choices)

    def note_saved(self, saved: Choices) -> None:
        """The project now has the approval of `saved`, and no undo brings the earlier one back."""

        def since(choices: Choices) -> Choices:
            is_alike = (choices.roles, choices.lower_is_positive) == (saved.roles, saved.lower_is_positive)
            is_alike &= choices.combining == saved.combining
            approval = saved.approval and saved.approval.turned(saved.model, choices.model)
            return replace(choices, changed_data=(), approval=approval if is_alike else Approval())

        for change in map(self.history.command, range(self.history.count())):
            assert isinstance(change, _Change)
            change.before, change.after = since(change.before), since(change.after)
        self._committed = self._committed and since(self._committed)
        if not self.is_reading:
            self._apply(since(self.choices))

    def _apply(self, choices: Choices) -> None:
        assert self.analysis is not None
        was_reading, self._is_opening = self.is_reading, False
        if self.analysis.covers(choices):
            self.jobs.cancel(_ANALYSIS)
            self._settle(self.analysis.with_thresholds(choices))
            return
        self._wanted = choices
        # Quick work is left to finish, so that a dragged control shows results on its way.
        if was_reading or self.is_reading or not self.jobs.is_running(_ANALYSIS):
            self._start(partial(analyse_for_window, choices, self.analysis))

    def commit(self, choices: Choices, step: str) -> None:
        """Make `choices`, with any previews before them, one undo step."""
        self._step = step
        self.preview(choices)

    def move(self, choices: Choices, step: str, is_final: bool) -> None:
        """Follow a control that is being dragged. Only its final position makes an undo step."""
        if is_final:
            self._step = step
        self.preview(choices)

    def move_threshold(self, threshold: float, review: bool = False, final: bool = True) -> None:
        choices = self.choices.with_threshold(threshold, review)
        if self.analysis and self._dragged_review == review and not (final or self.is_pending):
            # The first step has passed the locks, and has shown all else that a threshold by hand changes.
            self.analysis, self.computations.is_dragged = self.analysis.with_thresholds(choices), True
            self._rest.start()
            self.dragged.emit()
            return
        if not final:
            self.computations.give_way()  # or work for this first step would run on through the drag
        self.move(choices, _("Move the threshold"), final)
        if not final and self.analysis and self.analysis.choices is choices:
            self._dragged_review = review

    def change_uncertainty(self, step: str, **changes: Any) -> None:
        self.commit(replace(self.choices, uncertainty=self.choices.uncertainty.revised(**changes)), step)

    def end_drag(self, step: str | None = None) -> None:
        self.commit(self.choices, step or _("Move the threshold"))

    def cancel(self) -> None:
        if self._wanted is not None:
            self.jobs.cancel(_ANALYSIS)
            self._give_up()

    def close(self, finish: Callable[[Hashable], bool] = lambda _channel: False) -> None:
        self.jobs.shut_down(finish)
        self._rest.stop()
        self.analysis = self._wanted = self._committed = None
        self.computations.clear()
        self.history.clear()

    def _restore(self, choices: Choices) -> None:
        self._committed, self._step = choices, None
        self._apply(choices)

    def _start(self, work: Work) -> None:
        assert self._wanted is not None
        done, failed = partial(self._arrived, self._wanted), partial(self._failed, self._wanted)
        self.jobs.run(_ANALYSIS, work, done, failed, self.progressed.emit)
        self.pending_changed.emit()

    def _arrived(self, asked: Choices, analysis: Analysis) -> None:
        if self._is_opening:
            self._is_opening, self._wanted = False, None
            before = self.analysis if self._is_reloading else None
            analysis = with_unasked_bootstrap(analysis)
            self._show(analysis)
            self._committed = analysis.choices
            self.data_replaced.emit(before)
            self.opened.emit()
            self.history.clear()
            self.pending_changed.emit()
            self.changed.emit()
        elif self._wanted is asked or self._wanted is None:
            self._settle(analysis)
        else:
            self._show(analysis)
            self.changed.emit()
            self._apply(self._wanted)

    def _show(self, analysis: Analysis) -> None:
        before, self.analysis = self.analysis, analysis
        self._dragged_review, self.computations.is_dragged = None, False
        self._rest.stop()
        if before and before.first_file.predictions is not analysis.first_file.predictions:
            self.computations.clear()

    def _settle(self, analysis: Analysis) -> None:
        was_pending, self._wanted = self.is_pending, None
        analysis = with_unasked_bootstrap(analysis)
        self._show(analysis)
        step, self._step = self._step, None
        if step and self._committed and self._committed != analysis.choices:
            self.history.push(_Change(step, self._committed, analysis.choices, self._restore))
            self._committed = analysis.choices
        if was_pending:
            self.pending_changed.emit()
        self.changed.emit()

    def _failed(self, asked: Choices, error: BaseException) -> None:
        self.refused.emit(error, asked)
        if not self.jobs.is_running(_ANALYSIS):  # unless a listener has tried again
            self._give_up()

    def _give_up(self) -> None:
        self._wanted, self._step, self._is_opening = None, None, False
        self._committed = self.analysis.choices if self.analysis else None
        self.pending_changed.emit()
        self.changed.emit()
