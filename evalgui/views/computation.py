"""Slow work that a view needs, described as a value so that one runner can start, keep and cancel it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from evalgui.analysis.analysis import Analysis
from evalgui.messages import InputError
from evalgui.progress import Progress

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Computation(Generic[Result]):
    """The result of `work` holds for as long as both `depends_on` and `moving` stay equal.

    A change of `depends_on` cancels the work at once. `moving` is for what changes at each step of a
    drag, such as thresholds: running work is then left to finish, since most of it is kept, and the
    next starts when the drag rests.
    """

    work: Callable[[Progress], Result]
    depends_on: tuple[object, ...]
    moving: tuple[object, ...] = ()
    follows_drag: bool = False  # it also runs a few times a second while the drag goes on
    is_quick: bool = False  # it fits into one step of a drag, and so needs no thread
    resamples: bool = False  # cancelling it turns the bootstrap off


# Says what has to be computed for an analysis, or gives None where nothing has.
Topic = Callable[[Analysis], Computation[Result] | None]


def result_or_problem(work: Callable[[Progress], Result], progress: Progress) -> Result | InputError:
    """For a page that shows a problem with its column or file itself, where the user can mend it."""
    try:
        return work(progress)
    except InputError as problem:
        return problem
