"""The one runner of background work. Work must not touch Qt."""

import gc
import itertools
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from evalgui.progress import Cancelled, Progress

Work = Callable[[Progress], Any]


@dataclass
class _Job:
    channel: Hashable
    thread: threading.Thread
    done: Callable[[Any], None]
    failed: Callable[[BaseException], None] | None
    progressed: Progress | None
    cancelled: threading.Event = field(default_factory=threading.Event)


class Jobs(QObject):
    """A job supersedes the one before it on its channel, whose result is then dropped."""

    failed = Signal(object)  # errors of jobs that have no handler of their own
    _ended = Signal(int)
    _advanced = Signal(int, float)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._generations = itertools.count()
        self._running: dict[int, _Job] = {}
        self._results: dict[int, tuple[Any, BaseException | None]] = {}
        self._paused_collector = self._is_shut_down = False
        self._ended.connect(self._finish, Qt.ConnectionType.QueuedConnection)
        self._advanced.connect(self._advance, Qt.ConnectionType.QueuedConnection)

    @property
    def is_idle(self) -> bool:
        return not self._running

    def is_running(self, channel: Hashable) -> bool:
        return any(job.channel == channel and not job.cancelled.is_set() for job in self._running.values())

    def run(
        self,
        channel: Hashable,
        work: Work,
        done: Callable[[Any], None],
        failed: Callable[[BaseException], None] | None = None,
        progressed: Progress | None = None,
    ) -> None:
        if self._is_shut_down:
            return
        self.cancel(channel)
        # A collection on a worker thread could destroy a Qt object there.
        self._paused_collector |= gc.isenabled()
        gc.disable()
        generation, cancelled = next(self._generations), threading.Event()
        arguments = (generation, work, cancelled, progressed is not None)
        thread = threading.Thread(target=self._work, args=arguments, name="evalgui-job")
        self._running[generation] = _Job(channel, thread, done, failed, progressed, cancelled)
        thread.start()

    def cancel(self, channel: Hashable) -> None:
        for job in self._running.values():
            if job.channel == channel:
                job.cancelled.set()

    def shut_down(self, finish: Callable[[Hashable], bool]) -> None:
        """Wait for every job, cancelling all but those on the channels to `finish`."""
        self._is_shut_down = True
        for job in self._running.values():
            if not finish(job.channel):
                job.cancelled.set()
        for job in self._running.values():
            job.thread.join()
        self._running.clear()
        self._results.clear()
        self._resume_collector()

    def _work(self, generation: int, work: Work, cancelled: threading.Event, is_watched: bool) -> None:
        told = 0.0

        def progress(share: float) -> None:
            nonlocal told
            if cancelled.is_set():
                raise Cancelled
            if is_watched and share > told + 0.01:
                told = share
                self._advanced.emit(generation, share)

        try:
            self._results[generation] = (work(progress), None)
        except BaseException as error:
            self._results[generation] = (None, error)
        self._ended.emit(generation)

    def _advance(self, generation: int, share: float) -> None:
        job = self._running.get(generation)
        if job and job.progressed and not job.cancelled.is_set():
            job.progressed(share)

    def _finish(self, generation: int) -> None:
        job = self._running.pop(generation, None)
        if job is None:
            return
        job.thread.join()
        result, error = self._results.pop(generation)
        try:
            if job.cancelled.is_set():
                return
            if error is None:
                job.done(result)
            else:
                (job.failed or self.failed.emit)(error)
        finally:
            if self.is_idle:
                self._resume_collector()

    def _resume_collector(self) -> None:
        if self._paused_collector:
            self._paused_collector = False
            gc.enable()
