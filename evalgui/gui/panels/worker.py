"""Runs a tab's work in the background, and keeps it out of the way of a drag."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from evalgui.gui.jobs import Jobs, Work
from evalgui.gui.widgets.basics import Label, button, row
from evalgui.messages import _

_REST_MS = 70  # a threshold has to rest this long before the rows are counted again
_PATIENCE_MS = 300  # quicker work shows no progress


class Worker(QWidget):
    """A new `question` cancels the work at once. New `thresholds` wait until they have come to rest."""

    def __init__(
        self,
        jobs: Jobs,
        done: Callable[[Any], None],
        failed: Callable[[BaseException], None],
        cancelled: Callable[[], None],
    ) -> None:
        super().__init__()
        self._jobs, self._done, self._failed = jobs, done, failed
        self._question: object = None
        self._thresholds: object = None
        self._work: Work | None = None  # until its result is shown
        self._status = Label(role="muted", scale=0.95)
        self._status.setObjectName("segments_status")
        self._bar = QProgressBar()
        self._bar.setTextVisible(False)
        self._bar.setFixedWidth(70)
        self._cancel = button(_("Cancel"), self._rest, "flat")
        self._cancel.setObjectName("segments_cancel")
        self._cancel.clicked.connect(cancelled)
        self.setLayout(row(self._status, self._bar, self._cancel, spacing=4))
        self._pause = QTimer(self, singleShot=True, interval=_REST_MS)
        self._pause.timeout.connect(self._start)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(partial(self._show_progress, True))
        self._show_progress(False)

    def ask(self, question: object, thresholds: object, work: Work) -> None:
        is_new = question != self._question
        if is_new or thresholds != self._thresholds:
            self._question, self._thresholds, self._work = question, thresholds, work
            self._status.setText(_("updating…"))
            if is_new:
                self._jobs.cancel(self)
            self._start() if is_new else self._pause.start()

    def stop(self) -> None:
        """Whatever is asked next is worked out anew."""
        self._question = None
        self._rest()

    @property
    def is_busy(self) -> bool:
        return self._work is not None

    def _rest(self) -> None:
        self._jobs.cancel(self)
        self._work = None
        self._pause.stop()
        self._status.setText("")
        self._show_progress(False)

    def _show_progress(self, is_shown: bool) -> None:
        self._patience.stop()
        self._bar.setVisible(is_shown)
        self._cancel.setVisible(is_shown)

    def _start(self) -> None:
        # Running work is left to finish: most of it holds at any threshold, and is kept.
        if self._work and not self._jobs.is_running(self):
            self._bar.setValue(0)
            self._patience.start()
            self._jobs.run(self, self._work, partial(self._arrived, self._work), self._refused, self._advance)

    def _advance(self, share: float) -> None:
        self._bar.setValue(round(100 * share))

    def _arrived(self, work: Work, result: Any) -> None:
        if work is self._work:
            self._rest()
            self._done(result)
        else:
            self._patience.stop()
            self._pause.start()

    def _refused(self, error: BaseException) -> None:
        self._rest()
        self._failed(error)
