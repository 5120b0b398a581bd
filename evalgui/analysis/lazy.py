"""Slow results that are computed when first needed, and then kept."""

from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class lazy(Generic[Value]):
    """`functools.cached_property` without the lock that Python 3.11 shares among all instances.

    That lock would make the window wait for a job that is computing another object's value.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        return vars(instance).setdefault(self._compute.__name__, self._compute(instance))


def forget_lazy(instance: object) -> None:
    """Drop every value that `lazy` has kept on this object."""
    for kind in type(instance).__mro__:
        for name in (name for name, one in vars(kind).items() if isinstance(one, lazy)):
            vars(instance).pop(name, None)


class Memo(dict[Hashable, Any]):
    """Keeps results by what they depend on. Two threads may compute one at once; neither ever waits."""

    def __call__(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        if key not in self:
            self[key] = compute()
        return self[key]
