"""Begins an analysis before the window exists, so that reading and Qt's start overlap."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial

from evalgui.analysis.analysing import analyse
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.projects.refresh import open_moves
from evalgui.progress import Cancelled, Progress, stage


def analyse_for_window(choices: Choices, previous: Analysis | None, progress: Progress) -> Analysis:
    return ready_for_window(partial(analyse, choices, previous), progress)


def ready_for_window(analysing: Callable[[Progress], Analysis], progress: Progress) -> Analysis:
    """Run `analysing`, and then compute all that the first screen draws."""
    analysis = analysing(stage(progress, 0, 0.7))
    analysis.compute(stage(progress, 0.7, 0.95))
    open_moves(analysis)  # it takes the other models' thresholds
    target = analysis.target
    if target and target.has_scores:
        target.curve("roc")
        target.curve("pr")
        if (goal := analysis.choices.rule().goal) and goal.requirements:
            target.allowed(goal, analysis.outcome.parameters, stage(progress, 0.95, 1))
    return analysis


class HeadStart:
    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        self._share, self._cancelled = 0.0, False
        self._future: Future[Analysis] = Future()
        threading.Thread(target=self._work, name="evalgui-head-start").start()

    def _work(self) -> None:
        try:
            self._future.set_result(analyse_for_window(self.choices, None, self._note))
        except BaseException as error:
            self._future.set_exception(error)

    def _note(self, share: float) -> None:
        if self._cancelled:
            raise Cancelled
        self._share = share

    def result(self, progress: Progress) -> Analysis:
        """Wait for the analysis, passing its progress on and any cancellation back."""
        try:
            while not wait([self._future], timeout=0.05).done:
                progress(self._share)
            return self._future.result()
        finally:
            self._cancelled = True
            wait([self._future])
            # Letting go of the future frees the data, which a traceback holds too.
            self._future = Future()
