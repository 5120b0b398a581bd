"""Shortens names that stand together, as in a legend, so that they can still be told apart."""

import re
from bisect import bisect_right
from collections.abc import Collection, Sequence

from PySide6.QtGui import QFontMetrics

from evalgui.report.parts import printable

_WORD = re.compile(r"[^\W_]+(?:\.\d+)?")
_LONGEST_WHOLE_WORD = 10
_END_COST = 4  # a name's ends are kept only after the words in which it differs


def shortened(metrics: QFontMetrics, names: Sequence[str], room: float) -> list[str]:
    """Cut each name that is wider than `room`."""
    return [shortened_among(metrics, name, names, room) for name in names]


def shortened_among(metrics: QFontMetrics, name: str, names: Collection[str], room: float) -> str:
    """Cut a name that is wider than `room`. It keeps where it differs from `names`, and then its ends."""
    letters = printable(name)
    if not name or metrics.horizontalAdvance(letters) <= room:
        return letters
    costs = _costs(name, names)

    def up_to(level: float) -> str:
        kept = "".join(letter if cost <= level else "\0" for letter, cost in zip(letters, costs, strict=True))
        text = re.sub(r"[ _,]*\x00[\x00 _,]*", "…", kept)
        # In the least room, one gap is enough to show that the name is cut.
        return text.strip("…") if level < 1 and "…" in text.strip("…") else text

    levels = sorted(set(costs))
    fitting = bisect_right(levels, room, key=lambda level: metrics.horizontalAdvance(up_to(level)))
    return up_to(levels[max(fitting - 1, 0)])


def _costs(name: str, names: Collection[str]) -> list[float]:
    """Give each letter a cost. The higher it is, the sooner the letter is left out."""
    costs = [_END_COST + min(0.7 * at, len(name) - 1.0 - at) for at in range(len(name))]
    words = [range(*word.span()) for word in _WORD.finditer(name)]
    for word in words:
        if len(word) <= _LONGEST_WHOLE_WORD:  # a stump of it would say nothing
            costs[word.start : word.stop] = [max(costs[at] for at in word)] * len(word)
    for fork in {_first_difference(name, other) for other in names if other != name}:
        for at in next((word for word in words if fork in word), [fork]):
            costs[at] = min(costs[at], 0.4 * abs(at - fork))
    return costs


def _first_difference(name: str, other: str) -> int:
    return next((at for at, letter in enumerate(name) if letter != other[at : at + 1]), len(name) - 1)
