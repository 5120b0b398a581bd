"""Runs what the panels need in the background, and keeps the latest result of each topic."""

import itertools
import time
from collections.abc import Callable, Collection
from functools import partial
from operator import attrgetter
from typing import Any, Generic

from PySide6.QtCore import QObject, QTimer, Signal

from evalgui.gui.jobs import Jobs
from evalgui.messages import _
from evalgui.progress import Cancelled, Progress, unwatched
from evalgui.views.computation import Computation, Result, Topic

Listener = Callable[[], object]
_REST_SECONDS = 0.07  # a drag has to rest this long before work starts again
_FOLLOW_SECONDS = 0.35  # between two runs of work that follows a drag
_DRAWING_SECONDS = 0.1
_TICK_MS = 20
_YIELD_SECONDS = 0.001
_versions = itertools.count()


class Task(Generic[Result]):
    """One topic's computation, and how far it has come."""

    def __init__(self, computation: Computation[Result]) -> None:
        self.computation = computation
        self.result: Result | None = None  # of this very computation, and never of an earlier one
        self.earlier: Result | None = None  # from before `moving` changed; show it only as out of date
        self.is_done = False
        self.is_stopped = False  # by the user or by an error
        self.has_failed = False  # where it is stopped: whether by an error
        self.version = next(_versions)  # changes whenever there is something else to show
        self.listeners: set[Listener] = set()
        self.share = 0.0
        self.ready_at = 0.0
        self.running: Computation[Result] | None = None
        self.is_abandoned = False  # the running work is to end as soon as it can

    @property
    def is_pending(self) -> bool:
        return bool(self.listeners) and not (self.is_done or self.is_stopped)

    @property
    def note(self) -> str:
        """What to show in place of the result."""
        return self.note_or(_("Calculating…"))

    def note_or(self, while_working: str) -> str:
        return _("The work was stopped.") if self.is_stopped else while_working

    def change_to(self, computation: Computation[Result], is_dragged: bool) -> None:
        if computation.depends_on != self.computation.depends_on:
            self.abandon()
            self.ready_at = 0.0
        elif computation.moving != self.computation.moving:
            if self.is_done:
                self.earlier = self.result
            if not computation.follows_drag and (is_dragged or time.monotonic() < self.ready_at):
                self.ready_at = time.monotonic() + _REST_SECONDS
            if self.is_pending:  # what is on show stays, so a drag is spared drawing it again
                self.computation = computation
                return
        else:
            return
        self.computation, self.result = computation, None
        self.is_done = self.is_stopped = False
        self.version = next(_versions)

    def abandon(self) -> None:
        self.earlier, self.is_abandoned = None, True

    def stop(self, has_failed: bool = False) -> None:
        self.has_failed = has_failed
        self.abandon()
        self.set_stopped(True)

    def set_stopped(self, is_stopped: bool) -> None:
        self.is_stopped, self.version = is_stopped, next(_versions)

    def take(self, computation: Computation[Result], result: Result) -> None:
        if computation is self.computation:
            self.result, self.earlier, self.is_done = result, None, True
        else:
            self.earlier = result
        self.version = next(_versions)


class Computations(QObject):
    """Works only on what a listener still wants. A topic has one thread at most, so a drag piles up none."""

    changed = Signal()  # work has started, advanced, ended or been stopped

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self.is_dragged = False  # threads then start between the steps, so as to hold up none
        self._tasks: dict[Topic[Any], Task[Any]] = {}
        self._waits_until = 0.0
        self._ticks = QTimer(self, singleShot=True)
        self._ticks.timeout.connect(self._start_waiting)

    @property
    def pending(self) -> list[Task[Any]]:
        return [task for task in self._tasks.values() if task.is_pending]

    @property
    def stopped(self) -> list[Task[Any]]:
        return [task for task in self._tasks.values() if task.listeners and task.is_stopped]

    def ask(self, topic: Topic[Result], computation: Computation[Result], listener: Listener) -> Task[Result]:
        """The topic's task, started if need be. `listener` is called when it has more to show."""
        if (task := self._tasks.get(topic)) is None:
            task = self._tasks[topic] = Task(computation)
        was_stopped = task.is_stopped
        task.change_to(computation, self.is_dragged)
        task.listeners.add(listener)
        self._start(task, must_wait=self.is_dragged)
        if was_stopped:
            self.changed.emit()
        return task

    def release(self, listener: Listener, topics: Collection[Topic[Any]]) -> None:
        """Work that nobody listens to any more ends, and starts again when it is next asked for."""
        for task in filter(None, map(self._tasks.get, topics)):
            task.listeners.discard(listener)
            if not (task.listeners or task.is_done):
                task.abandon()
                task.set_stopped(False)
                self.changed.emit()

    def give_way(self) -> None:
        """Start no work for a moment, since its threads would slow the drawing of the whole window."""
        self._waits_until = time.monotonic() + _DRAWING_SECONDS

    def stop(self) -> None:
        tasks = self.pending
        for task in tasks:
            task.stop()
        self._tell(*tasks)

    def start_again(self) -> None:
        tasks = self.stopped
        for task in tasks:
            task.set_stopped(False)
        self._tell(*tasks)

    def clear(self) -> None:
        """Forget all work and results, which would otherwise keep closed data in memory."""
        for task in self._tasks.values():
            self._jobs.cancel(task)
        self._tasks = {}
        self.changed.emit()

    def _start_waiting(self) -> None:
        """In a drag one thread starts at a time, so that their results do not all come in one step."""
        must_wait = False
        for task in sorted(self.pending, key=attrgetter("ready_at")):
            was_running = task.running
            self._start(task, must_wait)
            must_wait |= self.is_dragged and task.running is not was_running

    def _start(self, task: Task[Any], must_wait: bool = False) -> None:
        computation = task.computation
        if task.is_pending and computation.is_quick:
            task.abandon()
            task.take(computation, computation.work(unwatched))
        if not task.is_pending or task.running:
            return
        if (wait := max(task.ready_at, self._waits_until) - time.monotonic()) > 0 or must_wait:
            delay = max(round(1000 * wait), _TICK_MS)
            if not self._ticks.isActive() or delay < self._ticks.remainingTime():
                self._ticks.start(delay)
            return
        task.ready_at = time.monotonic() + (_FOLLOW_SECONDS if computation.follows_drag else _REST_SECONDS)
        task.running, task.is_abandoned, task.share = computation, False, 0.0
        handlers = (partial(handler, task) for handler in (self._finish, self._fail, self._advance))
        self._jobs.run(task, partial(_work, task, computation), *handlers)
        self.changed.emit()

    def _advance(self, task: Task[Any], share: float) -> None:
        task.share = share
        self.changed.emit()

    def _finish(self, task: Task[Any], result: object) -> None:
        if task.running and not task.is_abandoned:
            task.take(task.running, result)
        task.running = None
        self._tell(task)

    def _fail(self, task: Task[Any], error: BaseException) -> None:
        is_wanted, task.running = not task.is_abandoned, None
        if is_wanted:
            task.stop(has_failed=True)  # or the same error would come again at every refresh
        self._tell(task)
        if is_wanted:
            self._jobs.failed.emit(error)

    def _tell(self, *tasks: Task[Any]) -> None:
        for listener in {listener for task in tasks for listener in task.listeners}:
            listener()
        self.changed.emit()


def _work(task: Task[Result], computation: Computation[Result], progress: Progress) -> Result:
    def checked(share: float) -> None:
        if task.is_abandoned:
            raise Cancelled
        progress(share)

    time.sleep(_YIELD_SECONDS)  # or the window, which has just started this thread, would wait for its turn
    return computation.work(checked)
