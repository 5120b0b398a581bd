"""Answers the panels' questions about uncertainty: at once where that is quick, else in the background."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from evalgui.gui.session import Session
from evalgui.gui.widgets.basics import Label, button, row
from evalgui.messages import _, language
from evalgui.progress import Cancelled, Progress, unwatched
from evalgui.views.uncertainty.questions import Answer, Question, Topic

_PATIENCE_MS = 300  # quicker work shows no progress


@dataclass
class _Run:
    question: Question[Any]
    share: float = 0.0
    is_wanted: bool = True

    def work(self, progress: Progress) -> Any:
        def checked(share: float) -> None:
            if not self.is_wanted:
                raise Cancelled
            progress(share)

        return self.question.work(checked)


class Estimator(QObject):
    """Works only on what a panel has asked for. A topic has one job at most, so a drag piles up none."""

    answered = Signal()
    progressed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._known: dict[Topic[Any], tuple[object, Any]] = {}
        self._runs: dict[Topic[Any], _Run] = {}
        self._basis: object = None
        session.changed.connect(self._let_go)

    @staticmethod
    def of(session: Session) -> "Estimator":
        return session.findChild(Estimator) or Estimator(session)

    def answer(self, topic: Topic[Answer]) -> Answer | None:
        """None until it is known, which `answered` tells."""
        if (question := self._question(topic)) is None:
            return None
        if topic in self._known and self._known[topic][0] == question.depends_on:
            return self._known[topic][1]
        if question.is_quick:
            self._known[topic] = question.depends_on, question.work(unwatched)
            return self._known[topic][1]
        if topic not in self._runs:
            run = self._runs[topic] = _Run(question)
            handlers = (partial(handler, topic) for handler in (self._arrived, self._failed, self._advance))
            self._session.jobs.run((self, topic), run.work, *handlers)
            self.progressed.emit()
        return None

    @property
    def bootstrap_share(self) -> float | None:
        """How far the bootstrap is, or None while it rests."""
        analysis = self._session.analysis
        shares = [run.share for run in self._runs.values() if run.question.resamples]
        is_on = analysis and analysis.choices.uncertainty.bootstrap
        return sum(shares) / len(shares) if shares and is_on else None

    def _question(self, topic: Topic[Answer]) -> Question[Answer] | None:
        question = topic(self._session.analysis) if self._session.analysis else None
        # Some answers hold words.
        return replace(question, depends_on=(*question.depends_on, language())) if question else None

    def _let_go(self) -> None:
        """Of work that is no longer wanted, and of answers that would keep closed data in memory."""
        for topic, run in self._runs.items():
            question = self._question(topic)
            run.is_wanted &= question is not None and question.depends_on == run.question.depends_on
        if (basis := self._session.analysis and self._session.analysis.basis) is not self._basis:
            self._basis = basis
            current = {topic: self._question(topic) for topic in self._known}
            self._known = {
                topic: self._known[topic]
                for topic, question in current.items()
                if question and question.depends_on == self._known[topic][0]
            }
        self.progressed.emit()

    def _advance(self, topic: Topic[Any], share: float) -> None:
        self._runs[topic].share = share
        self.progressed.emit()

    def _arrived(self, topic: Topic[Any], answer: Any) -> None:
        if (run := self._runs.pop(topic)).is_wanted:
            self._known[topic] = run.question.depends_on, answer
        self.answered.emit()
        self.progressed.emit()

    def _failed(self, topic: Topic[Any], error: BaseException) -> None:
        # Noting that there is no answer keeps the same failure from coming at every refresh.
        self._arrived(topic, None)
        if not isinstance(error, Cancelled):
            self._session.jobs.failed.emit(error)


def change_settings(session: Session, step: str, **changes: Any) -> None:
    choices = session.choices
    session.commit(replace(choices, uncertainty=replace(choices.uncertainty, **changes)), step)


class BootstrapProgress(QWidget):
    """Shown only while the bootstrap keeps the user waiting. Cancelling turns the bootstrap off."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.setObjectName(f"{name}_progress")
        self._estimator = Estimator.of(session)
        self._bar = QProgressBar()
        self._bar.setAccessibleName(_("Resampling…"))
        self._bar.setTextVisible(False)
        self._bar.setFixedWidth(60)
        stop = partial(change_settings, session, _("Cancel the bootstrap"), bootstrap=None)
        cancel = button(_("Cancel"), stop, "flat")
        cancel.setObjectName(f"{name}_cancel")
        self.setLayout(row(Label(_("Resampling…"), "muted", 0.95), self._bar, cancel, spacing=4))
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self.show)
        self._estimator.progressed.connect(self._follow)
        self.hide()

    def _follow(self) -> None:
        if (share := self._estimator.bootstrap_share) is None:
            self._patience.stop()
            self.hide()
            return
        self._bar.setValue(round(100 * share))
        if self.isHidden() and not self._patience.isActive():
            self._patience.start()
