"""The dashes and marks that tell many curves apart without their colours, as in grey print."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QPolygonF

from evalgui.core.arrays import Numbers

_DASHES = ((), (5.5, 3.5), (1.8, 2.4), (9.0, 3.0, 2.0, 3.0))  # in pixels, drawn and left out by turns
_SHAPES = (
    ((-3, -3), (3, -3), (3, 3), (-3, 3)),
    ((0, -4.5), (4, 3), (-4, 3)),
    ((0, -4.5), (4, 0), (0, 4.5), (-4, 0)),
    ((0, 4.5), (4, -3), (-4, -3)),
)  # No circle, since a dot marks a threshold.
_MARK_SPACING = 110  # pixels along a curve
_GOLDEN = 0.618  # staggers the marks of curves that run together


class Pattern(NamedTuple):
    dashes: tuple[float, ...]
    corners: tuple[tuple[float, float], ...] = ()  # of its mark, if it has one
    is_hollow: bool = False


# The first few curves need dashes alone.
_PATTERNS = [
    *(Pattern(dashes) for dashes in _DASHES),
    *(Pattern(dashes, shape, hollow) for dashes in _DASHES for hollow in (False, True) for shape in _SHAPES),
]


def pattern_of(number: int | None) -> Pattern:
    return _PATTERNS[(number or 0) % len(_PATTERNS)]


def marks_at(number: int | None, points: Iterable[QPointF]) -> QPainterPath:
    """Return the outlines of this pattern's mark, one at each point."""
    path = QPainterPath()
    if corners := pattern_of(number).corners:
        for point in points:
            path.addPolygon(QPolygonF([point + QPointF(*corner) for corner in corners]))
            path.closeSubpath()
    return path


def marks_along(number: int | None, x: Numbers, y: Numbers, area: QRectF) -> QPainterPath:
    """Space this pattern's marks evenly along the part of a line, given in pixels, that is inside `area`."""
    if number is None or not pattern_of(number).corners or len(x) < 2:
        return QPainterPath()
    inside = np.clip(x, area.left(), area.right()), np.clip(y, area.top(), area.bottom())
    run = np.append(0, np.nancumsum(np.hypot(*map(np.diff, inside))))
    spacing = min(_MARK_SPACING, run[-1] / 3) or 1
    stops = np.arange(number * _GOLDEN % 1 * spacing, run[-1], spacing)
    points = map(QPointF, np.interp(stops, run, x), np.interp(stops, run, y))
    return marks_at(number, (point for point in points if not np.isnan(point.y()) and area.contains(point)))
