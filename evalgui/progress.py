"""How long work reports its progress and learns that it is no longer wanted."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

Item = TypeVar("Item")

# Called now and then with the share done, from 0 to 1. It raises Cancelled to stop the work.
Progress = Callable[[float], None]


class Cancelled(Exception):
    """The result is no longer wanted."""


def unwatched(share: float) -> None:
    """The progress of work that nobody watches."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a step that makes up `start` to `end` of the whole."""
    return lambda share: progress(start + (end - start) * share)


def in_stages(items: Collection[Item], progress: Progress) -> Iterator[tuple[Item, Progress]]:
    """Yield each item with an equal part of the progress."""
    for index, item in enumerate(items):
        yield item, stage(progress, index / len(items), (index + 1) / len(items))
