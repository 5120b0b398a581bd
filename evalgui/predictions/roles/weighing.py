"""How the signs for a role are weighed against each other."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

Case = TypeVar("Case")


def likeliest(names: Sequence[str], case: Case, signs: Iterable[Callable[[Case, str], float]]) -> list[str]:
    """Keep the columns that show the first sign most. Each later sign only breaks the ties that are left."""
    names = list(names)
    for sign in signs:
        if len(names) < 2:
            break
        weights = [sign(case, name) for name in names]
        most = max(weights)
        names = [name for name, weight in zip(names, weights, strict=True) if weight == most]
    return names
