"""The Tab key follows the layout. Qt's own order is that of creation, and panels are made when shown."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

_DIRECT = Qt.FindChildOption.FindDirectChildrenOnly


def _laid_out(layout: QLayout | None) -> Iterator[QWidget]:
    for index in range(layout.count() if layout else 0):
        if layout and (item := layout.itemAt(index)):
            yield from [widget] if (widget := item.widget()) else _laid_out(item.layout())


def _stops(widget: QWidget, current: QWidget | None) -> Iterator[QWidget]:
    takes_tab = widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
    if widget is current or (takes_tab and widget.focusProxy() is None):
        yield widget
    children = sorted(widget.findChildren(QWidget, options=_DIRECT), key=lambda one: (one.y(), one.x()))
    for child in dict.fromkeys([*_laid_out(widget.layout()), *children]):
        if child.isVisible() and child.isEnabled() and not child.isWindow():
            yield from _stops(child, current)


def step_focus(root: QWidget, forward: bool) -> bool:
    """Move the focus to the next or the previous control under `root`. Returns False if it has none."""
    current = root.focusWidget()
    if not (stops := list(_stops(root, current))):
        return False
    index = stops.index(current) + (1 if forward else -1) if current and current in stops else 0
    reason = Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason
    stop = stops[index % len(stops)]
    stop.setFocus(reason)
    for area in reversed(root.findChildren(QScrollArea)):  # inner ones first
        if area.isAncestorOf(stop):
            area.ensureWidgetVisible(stop, 0, 0)
    return True
