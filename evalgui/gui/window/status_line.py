"""Work in progress, with a way to cancel it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from evalgui.gui.jobs import Work
from evalgui.gui.session import Session
from evalgui.gui.widgets.basics import ShortLabel, button, row
from evalgui.messages import _

_PATIENCE_MS = 200  # quicker work shows nothing
_NEWS_MS = 4000


class StatusLine(QFrame):
    """Floats over the window, so that its coming and going moves nothing."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("status_line")
        self.setProperty("role", "notice")
        self._session = session
        self._tasks: dict[object, str] = {}
        self._text = ShortLabel()
        self._text.setObjectName("status_text")
        self._bar = QProgressBar()
        self._bar.setObjectName("progress")
        self._bar.setTextVisible(False)
        self._bar.setFixedWidth(160)
        self._cancel = button("", self.cancel)
        self._cancel.setObjectName("cancel_button")
        self.setLayout(row(self._text, self._bar, self._cancel, margins=(12, 7)))
        self._delay = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._delay.timeout.connect(self._show_work)
        self._news = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._news.timeout.connect(self._follow_work)
        session.pending_changed.connect(self._follow_work)
        session.progressed.connect(self._advance)
        self.hide()

    def run_task(self, doing: str, work: Work, done: str, then: Callable[[], object] | None = None) -> None:
        task = object()
        self._tasks[task] = doing
        self._session.jobs.run(
            task, work, partial(self._finish, task, done, then), partial(self._fail, task), self._advance
        )
        self._follow_work()

    def has_task(self, channel: object) -> bool:
        return channel in self._tasks

    def cancel(self) -> None:
        for task in self._tasks:
            self._session.jobs.cancel(task)
        self._tasks.clear()
        self._session.cancel()
        self._follow_work()

    def _finish(self, task: object, news: str, then: Callable[[], object] | None, _result: object) -> None:
        del self._tasks[task]
        self._say(news, is_work=False)
        self._news.start()
        if then:
            then()

    def _fail(self, task: object, error: BaseException) -> None:
        del self._tasks[task]
        self._follow_work()
        self._session.jobs.failed.emit(error)

    def _advance(self, share: float) -> None:
        self._bar.setValue(round(100 * share))

    def _follow_work(self) -> None:
        if not (self._tasks or self._session.is_pending):
            self._delay.stop()
            self._bar.setValue(0)
            self.setVisible(self._news.isActive())
        elif not self._delay.isActive():
            self._delay.start()

    def _show_work(self) -> None:
        if self._tasks or self._session.is_pending:
            pending = _("Reading…") if self._session.is_reading else _("Updating the numbers…")
            self._news.stop()
            self._say(next(iter(self._tasks.values()), pending), is_work=True)

    def _say(self, text: str, is_work: bool) -> None:
        self._text.setText(text)
        self._cancel.setText(_("Cancel"))  # this line outlives a change of language
        self._bar.setVisible(is_work)
        self._cancel.setVisible(is_work)
        self.place()
        self.show()
        self.raise_()

    def place(self) -> None:
        self.adjustSize()
        if parent := self.parentWidget():
            self.move((parent.width() - self.width()) // 2, parent.height() - self.height() - 18)
