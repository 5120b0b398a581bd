"""The whole of the current row of a table: its text, what was decided about it, and its other columns."""

from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy

from evalgui.analysis.analysis import Analysis
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.rows.rows_table import RowsTable, step_of
from evalgui.gui.theme import colour, font
from evalgui.gui.view_state import THRESHOLD_KEYS, ViewState
from evalgui.gui.widgets.basics import Label, ShortLabel, button, column, row
from evalgui.messages import _
from evalgui.predictions.predictions import Predictions
from evalgui.views.rows.listing import RowList
from evalgui.views.rows.row_facts import position_of, row_facts, unlabelled_facts


class ReadingPane(Panel):
    def __init__(self, view: ViewState, table: RowsTable) -> None:
        super().__init__(view, is_card=False)
        self._table = table
        self._shown: tuple[Predictions, int, object] | None = None  # the data, its row and its columns
        self._position: int | None = None  # of that row among the predictions
        self._place = ShortLabel(bold=True, objectName="reading_place")
        self._previous = button("↑", partial(self._step, -1), hint=_("Previous row (Up or K)"))
        self._previous.setObjectName("reading_previous")
        self._next = button("↓", partial(self._step, 1), hint=_("Next row (Down or J)"))
        self._next.setObjectName("reading_next")
        self._facts = Label(wrap=True, objectName="reading_facts")
        self._facts.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._text = QPlainTextEdit(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        self._text.setObjectName("reading_text")
        self._text.setAccessibleName(_("The whole row"))
        self._text.setFont(font())
        for control in (self._text, self._previous, self._next):
            control.installEventFilter(self)
        heading = row((self._place, 1), self._previous, self._next, spacing=4)
        self.setLayout(column(heading, self._facts, (self._text, 1), spacing=4))
        table.place_changed.connect(self.refresh)

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return True

    def draw(self, analysis: Analysis) -> None:
        self.forget()  # the theme may have changed

    def forget(self) -> None:
        self._shown = None
        self._text.clear()

    def follow(self, analysis: Analysis) -> None:
        model, current = self._table.rows_model, self._table.currentIndex().row()
        rows = model.rows if model.rows and model.rows.is_of(analysis) and current >= 0 else None
        self._previous.setEnabled(rows is not None and current > 0)
        self._next.setEnabled(rows is not None and current < len(rows) - 1)
        if rows is None:
            self._place.setText(_("No row to read"))
            self._facts.setText("")
            self.forget()
            return
        number = model.number(current)
        if self._shown != (shown := (analysis.rows_in_view, number, rows.columns)):
            self._shown, self._position = shown, position_of(analysis.rows_in_view, number)
            self._write_cells(rows, current)
        self._place.setText(_("{position:,} of {count:,}").format(position=current + 1, count=len(rows)))
        facts = (unlabelled_facts(analysis, number) or row_facts(analysis, self._position)).items()
        self._facts.setText(
            "\n".join(_("{name}: {text}").format(name=name, text=text) for name, text in facts)
        )

    def _write_cells(self, rows: RowList, current: int) -> None:
        names, texts = rows.names, rows.columns.texts
        plain, muted = QTextCharFormat(), QTextCharFormat()
        muted.setForeground(colour("muted"))
        self._text.clear()
        cursor = QTextCursor(self._text.document())
        cursor.beginEditBlock()
        for index in dict.fromkeys([*texts, *range(len(names))]):
            cell = self._table.rows_model.text(current, index)
            is_text = index in texts
            cursor.insertText(f"{names[index]}\n" if is_text else f"{names[index]}: ", muted)
            cursor.insertText(f"{cell}\n\n" if is_text else f"{cell}\n", plain)
        cursor.endEditBlock()
        self._text.moveCursor(QTextCursor.MoveOperation.Start)

    def _step(self, rows: int) -> None:
        self._table.setFocus()  # so that the arrow keys go on from here, and leave the threshold alone
        self._table.step(rows)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and (rows := step_of(event)):
            self._table.step(rows)
            return True
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(event.key() in THRESHOLD_KEYS)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        event.accept()
