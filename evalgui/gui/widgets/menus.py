"""Menus whose entries are made anew each time that they open."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QMenu, QPushButton

from evalgui.gui.widgets.basics import button, caption


def menu_button(text: str, fill: Callable[[QMenu], None], **properties: Any) -> QPushButton:
    result = button(text, role="menu", **properties)
    menu = QMenu(result)
    result.setMenu(menu)
    menu.setStyleSheet("QMenu { menu-scrollable: 1; }")

    def refill() -> None:
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return result


def add_tick(menu: QMenu, text: str, is_ticked: bool, toggle: Callable[[], object]) -> None:
    action = menu.addAction(caption(text), toggle)
    action.setCheckable(True)
    action.setChecked(is_ticked)
