"""The whole of the current row of a table: its text, what was decided about it, and its other columns."""

from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.checking.marking import can_correct
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.rows.marking_bar import MarkingBar
from evalgui.gui.panels.rows.picture import Picture, picture_among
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
        self._picture, self._marking = Picture(self.session.jobs), MarkingBar(view, table)
        self._picture.hide()
        for control in (self._text, self._previous, self._next, table):
            control.installEventFilter(self)
        heading = row((self._place, 1), self._previous, self._next, spacing=4)
        self.setLayout(
            column(heading, self._facts, (self._picture, 2), (self._text, 1), self._marking, spacing=4)
        )
        table.place_changed.connect(self.refresh)

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return True

    def draw(self, analysis: Analysis) -> None:
        self.forget()  # the theme may have changed
        self._picture.hide()
        self._marking.setVisible(can_correct(analysis))

    def forget(self) -> None:
        self._shown = None
        self._text.clear()
        self._picture.show_file(None)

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
        facts = self._marking.blind_facts() or unlabelled_facts(analysis, number)
        facts = facts or row_facts(analysis, self._position)
        self._facts.setText(
            "\n".join(_("{name}: {text}").format(name=name, text=text) for name, text in facts.items())
        )

    def _write_cells(self, rows: RowList, current: int) -> None:
        names, texts = rows.names, rows.columns.texts
        plain, muted = QTextCharFormat(), QTextCharFormat()
        muted.setForeground(colour("muted"))
        self._text.clear()
        cursor = QTextCursor(self._text.document())
        cursor.beginEditBlock()
        shown = (index for index in (*texts, *range(len(names))) if index not in rows.columns.hidden)
        cells = {index: self._table.rows_model.text(current, index) for index in shown}
        self._show_picture(picture_among(cells.values()))
        for index, cell in cells.items():
            is_text = index in texts
            cursor.insertText(f"{names[index]}\n" if is_text else f"{names[index]}: ", muted)
            cursor.insertText(f"{cell}\n\n" if is_text else f"{cell}\n", plain)
        cursor.endEditBlock()
        self._text.moveCursor(QTextCursor.MoveOperation.Start)

    def _show_picture(self, named: str | None) -> None:
        """Once a row has had a picture its room stays, so that the text does not jump."""
        data = self.analysis.file_in_view.table.path
        self._picture.show_file(named, data.parent if data else None)
        if named:
            self._picture.show()

    def _step(self, rows: int) -> None:
        self._table.setFocus()  # so that the arrow keys go on from here, and leave the threshold alone
        self._table.step(rows)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        if rows := step_of(event):
            self._table.step(rows)
        return bool(rows) or self._marking.take_key(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(event.key() in THRESHOLD_KEYS or self._marking.take_key(event))

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        event.accept()
