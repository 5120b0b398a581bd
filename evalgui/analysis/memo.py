"""Slow results, kept by what they depend on."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Value = TypeVar("Value")


class Memo:
    """Two threads may compute one value at once; neither ever waits for the other."""

    def __init__(self) -> None:
        self._known: dict[Hashable, Any] = {}

    def __contains__(self, key: Hashable) -> bool:
        return key in self._known

    def __call__(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        if key not in self._known:
            self._known[key] = compute()
        return self._known[key]
