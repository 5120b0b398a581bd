"""The list that says how a further file's rows are matched with the main file's."""

from typing import Any

from evalgui.gui.widgets.basics import Choice
from evalgui.messages import _
from evalgui.predictions.column_roles import Joined, Truth
from evalgui.tables.table import Table

_POSITION = object()


class JoinKey(Choice):
    def __init__(self, **properties: Any) -> None:
        super().__init__(_("Joined on"), **properties)

    def show_file(self, main: Table, file: Truth | Joined | None) -> None:
        known = file.on if file and file.on in main.names else None
        items = [(_("Automatic"), None), *((name, name) for name in main.names), (_("Position"), _POSITION)]
        self.offer(items, _POSITION if file and file.by_position else known)

    @property
    def by_position(self) -> bool:
        return self.value is _POSITION

    @property
    def column(self) -> str | None:
        return None if self.by_position else self.value
