"""pandas objects are matched by position, though their indexes may say otherwise."""

from collections.abc import Mapping
from typing import Any

from evalgui.messages import Message, quoted


def other_order(given: Mapping[str, Any]) -> tuple[Message, ...]:
    """Say so if two of these Series or DataFrames have one index in different orders."""
    indexes: dict[str, Any] = {}
    for name, values in given.items():
        parts = values if isinstance(values, Mapping) else {name: values}
        for key, part in parts.items():
            if hasattr(part, "iloc"):
                indexes[str(key) if str(key) not in indexes else f"{key} ({name})"] = part.index
    for place, (first, ours) in enumerate(indexes.items()):
        for second, theirs in list(indexes.items())[place + 1 :]:
            if _is_reordered(ours, theirs):
                message = Message(
                    "index_order",
                    "{first} and {second} have the same index in different orders, and are matched by "
                    "position. If the index says which case is which, align them first, as in "
                    "b.reindex(a.index); if not, pass b.to_numpy().",
                    first=quoted(first),
                    second=quoted(second),
                )
                return (message,)
    return ()


def _is_reordered(ours: Any, theirs: Any) -> bool:
    if len(ours) != len(theirs) or ours.nlevels != theirs.nlevels or ours.equals(theirs):
        return False
    return bool(ours.isin(theirs).all() and theirs.isin(ours).all())
