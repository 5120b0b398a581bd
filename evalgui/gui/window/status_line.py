"""The one line that shows work in progress, and cancels it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from evalgui.gui.jobs import Work
from evalgui.gui.session import Session
from evalgui.gui.widgets.basics import ShortLabel, button, row
from evalgui.messages import N_, _

_PATIENCE_MS = 200  # quicker work shows nothing
_PANEL_PATIENCE_MS = 500  # a panel shows by itself that it is waiting
_NEWS_MS = 4000
_CANCEL_BOOTSTRAP = N_("Cancel the bootstrap")  # the undo step that starting again takes back


class StatusLine(QFrame):
    """Floats over the window, so that its coming and going moves nothing."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("status_line")
        self.setProperty("role", "notice")
        self._session, self._computations = session, session.computations
        self._errands: dict[object, str] = {}  # what to say of each while it runs
        self._is_slow = False
        self._text = ShortLabel(objectName="status_text")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setObjectName("progress")
        self._bar.setFixedWidth(160)
        self._cancel = button("", self.cancel, objectName="cancel_button")
        self._again = button("", self._start_again, objectName="start_again_button")
        self.setLayout(row(self._text, self._bar, self._cancel, self._again, margins=(12, 7)))
        self._delay = QTimer(self, singleShot=True)
        self._delay.timeout.connect(self._lose_patience)
        self._news = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._news.timeout.connect(self._follow)
        session.pending_changed.connect(self._follow)
        session.progressed.connect(self._advance)
        session.announced.connect(self._announce)
        session.errand_asked.connect(self._run_errand)
        self._computations.changed.connect(self._follow)
        self.hide()

    def has_errand(self, channel: object) -> bool:
        return channel in self._errands

    def cancel(self) -> None:
        """Stop all work: saving, reading, and whatever the panels are waiting for."""
        for errand in self._errands:
            self._session.jobs.cancel(errand)
        self._errands.clear()
        self._session.cancel()
        if self._is_resampling and not self._session.choices.uncertainty.is_unasked:
            self._session.change_uncertainty(_(_CANCEL_BOOTSTRAP), bootstrap=None)
        self._computations.stop()

    def _start_again(self) -> None:
        if self._session.history.undoText() == _(_CANCEL_BOOTSTRAP):
            self._session.history.undo()
        self._computations.start_again()

    def place(self) -> None:
        self.adjustSize()
        if parent := self.parentWidget():
            self.move((parent.width() - self.width()) // 2, parent.height() - self.height() - 18)

    def _run_errand(self, doing: str, work: Work, done: str, then: Callable[[Any], object] | None) -> None:
        errand = object()
        self._errands[errand] = doing
        finish, fail = partial(self._finish, errand, done, then), partial(self._fail, errand)
        self._session.jobs.run(errand, work, finish, fail, self._advance)
        self._follow()

    def _finish(self, errand: object, news: str, then: Callable[[Any], object] | None, result: Any) -> None:
        del self._errands[errand]
        if news:
            self._announce(news)
        self._follow()
        if then:
            then(result)

    def _announce(self, news: str) -> None:
        self._is_slow = False
        self._news.start()
        self._say(news)

    def _fail(self, errand: object, error: BaseException) -> None:
        del self._errands[errand]
        self._follow()
        self._session.jobs.failed.emit(error)

    def _advance(self, share: float) -> None:
        self._bar.setValue(round(100 * share))

    @property
    def _is_resampling(self) -> bool:
        is_on = self._session.analysis is not None and bool(self._session.choices.uncertainty.bootstrap)
        return is_on and any(task.computation.resamples for task in self._computations.pending)

    def _lose_patience(self) -> None:
        self._is_slow = True
        self._follow()

    def _follow(self) -> None:
        is_awaited = bool(self._errands) or self._session.is_pending
        shares = [task.share for task in self._computations.pending if task.running]
        if not (is_awaited or shares):
            self._is_slow = False
            self._delay.stop()
            if stopped := self._computations.stopped:
                self._say(stopped[0].note, self._again)
            elif not self._news.isActive():
                self.hide()
            self._advance(0)  # last, since a bar in view would have the whole window painted at once
        elif self._is_slow:
            if not is_awaited:
                self._advance(sum(shares) / len(shares))
            self._news.stop()
            self._say(self._doing, self._bar, self._cancel)
        elif not self._delay.isActive():
            self._delay.start(_PATIENCE_MS if is_awaited else _PANEL_PATIENCE_MS)
            self.setVisible(self._news.isActive())

    @property
    def _doing(self) -> str:
        if self._errands:
            return next(iter(self._errands.values()))
        if self._session.is_pending:
            return _("Reading…") if self._session.is_reading else _("Updating the numbers…")
        return _("Resampling…") if self._is_resampling else _("Calculating…")

    def _say(self, text: str, *controls: QWidget) -> None:
        self._text.setText(text)
        self._cancel.setText(_("Cancel"))  # this line outlives a change of language
        self._again.setText(_("Start again"))
        for control in (self._bar, self._cancel, self._again):
            control.setVisible(control in controls)
        self.place()
        self.show()
        self.raise_()
