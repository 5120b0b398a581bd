"""The widths of a list's columns, such that the label, the score and the text are in view together."""

import re

from PySide6.QtGui import QFontMetrics

from evalgui.views.rows.listing import RowList, RowPage

_MEASURED_ROWS, _MEASURED_TEXTS, _MEASURED_COLUMNS = 12, 60, 60
_PADDING, _WIDEST, _WIDEST_LABEL, _NARROWEST = 22, 520, 130, 48
_ROOM_FOR_TEXT = 200  # to make this much room, the names over the label and the score are cut short
_LONG_DECIMAL = re.compile(r"-?\d\.\d{7,}")
_NUMBER = re.compile(r"[-+.,\deE]+")


def _measured(text: str) -> str:
    """A long decimal leaves room for an exponent in other rows: cut off, 1.9e-05 would read as 1.9."""
    return f"{text}e-00" if _LONG_DECIMAL.fullmatch(text) else text[:200]


class ColumnWidths:
    """Measures the first rows of a list once, and then fits its columns into any room."""

    def __init__(self, rows: RowList, page: RowPage, metrics: QFontMetrics) -> None:
        self.columns = rows.columns
        self._natural: dict[int, int] = {}
        self._least: dict[int, int] = {}
        names = rows.names
        for column in self.columns.of(len(names))[:_MEASURED_COLUMNS]:
            is_text = column in self.columns.texts
            count = min(len(page.numbers), _MEASURED_TEXTS if is_text else _MEASURED_ROWS)
            texts = [_measured(page.text(row, column)) for row in range(count)]
            cells = max(map(metrics.horizontalAdvance, texts), default=0) + _PADDING
            natural = max(cells, metrics.horizontalAdvance(f"{names[column]}   ") + _PADDING)
            self._natural[column] = natural if is_text else min(natural, _WIDEST)
            least = cells if all(map(_NUMBER.fullmatch, texts)) else min(cells, _WIDEST_LABEL)
            self._least[column] = min(max(least - _PADDING // 3, _NARROWEST), natural)

    def fitted(self, room: int) -> dict[int, int]:
        """Return the widths by column. Free text takes the room that the label and the score leave."""
        widths, first = dict(self._natural), self.columns.first
        texts = [column for column in self.columns.texts if column in widths]
        if (spare := room - sum(widths.values())) >= 0:
            growing = texts or list(widths)
            return widths | {column: widths[column] + spare // len(growing) for column in growing}
        if sum(widths[column] for column in first) + (_ROOM_FOR_TEXT if texts else 0) > room:
            widths |= {column: self._least[column] for column in first}
        left = room - sum(widths[column] for column in first)
        for done, column in enumerate(sorted(texts, key=widths.__getitem__)):
            widths[column] = max(min(widths[column], left // (len(texts) - done)), _NARROWEST)
            left -= widths[column]
        return widths
