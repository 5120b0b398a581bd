"""Tabs that move closer together before any has to be scrolled out of sight."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QTabBar, QTabWidget

_AIR = QSize(16, 0)


class _TabBar(QTabBar):
    def tabSizeHint(self, index: int) -> QSize:
        return super().tabSizeHint(index) + _AIR

    def minimumTabSizeHint(self, index: int) -> QSize:
        return super().tabSizeHint(index)


class Tabs(QTabWidget):
    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setTabBar(_TabBar(self))
        self.tabBar().setProperty("role", role)
        self.tabBar().setDrawBase(False)
        self.tabBar().setExpanding(False)
