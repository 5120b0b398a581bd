"""The two-class confusion matrix, whose cells open their rows."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.number_text import count_text, rate_text, whole_amount_text
from evalgui.analysis.recorded import likely_amount
from evalgui.core.counts import Cell
from evalgui.gui.panels.panel import Panel
from evalgui.gui.theme import colour, font, inks
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import (
    RIGHT,
    STRETCH,
    FixedSpace,
    Label,
    ShortLabel,
    button,
    column,
    row,
    tip,
    title,
)
from evalgui.gui.widgets.grid_view import PICKING_KEYS, GridButton
from evalgui.messages import _, quoted
from evalgui.report.chapters.decision import binary_matrix
from evalgui.views import wording
from evalgui.views.heat import cell_colour
from evalgui.views.rows.selections import CellRows
from evalgui.views.sides import sides_of

_PLACES: dict[Cell, tuple[int, int]] = {"tp": (1, 1), "fn": (1, 2), "fp": (2, 1), "tn": (2, 2)}
_TOP = (Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop).value
_BOTTOM = (Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom).value
_MIDDLE = Qt.AlignmentFlag.AlignCenter.value
_SMOOTH, _NO_PEN = QPainter.RenderHint.Antialiasing, QPen(Qt.PenStyle.NoPen)
_MONEY_LINE = 0.9  # of the height of a line


class CellButton(QAbstractButton):
    def __init__(self, cell: Cell) -> None:
        super().__init__()
        self.setObjectName(f"cell_{cell}")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._name = _(wording.CELL_NAMES[cell])
        self._is_right = cell in ("tp", "tn")
        self._of_row = _("{share} of row")
        self._fonts = font(0.95), font(1.75, bold=True), font(1.2, bold=True)
        self.count, self.share, self.money, self._strength = "", "", "", 0.0
        self.is_selected = self.is_lit = self.is_dimmed = False
        self._is_compact = False

    def sizeHint(self) -> QSize:
        lines = (2.45 if self._is_compact else 4.3) + _MONEY_LINE * bool(self.money)
        return QSize(100, round(self.fontMetrics().height() * lines))

    def set_compact(self, is_compact: bool) -> None:
        """A compact cell has its name over its count, and leaves its share to the tooltip."""
        self._is_compact = is_compact
        self.updateGeometry()
        self.update()

    def show_count(self, count: float, share: float) -> None:
        texts = count_text(count), self._of_row.format(share=rate_text(share))
        if texts != (self.count, self.share):
            self.count, self.share = texts
            self._strength = min(share, 1.0) if share > 0 else 0.0
            self.setAccessibleName(f"{self._name}: {self.count}")
            self.update()

    def show_money(self, money: str) -> None:
        """Show the cell's sum of the amounts in a line of its own. An empty text takes the line away."""
        if money != self.money:
            had_line, self.money = bool(self.money), money
            self.setAccessibleDescription(money)
            if had_line != bool(money):
                self.updateGeometry()
            self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in PICKING_KEYS:
            self.click()
        else:
            event.ignore()  # the arrow keys go on to move the threshold

    def paintEvent(self, event: QPaintEvent) -> None:
        width, height = self.width() - 2, self.height() - 2
        small, large, medium = self._fonts
        with QPainter(self) as painter:
            painter.setRenderHint(_SMOOTH)
            if self.is_dimmed or not self.isEnabled():
                painter.setOpacity(0.3)
            painter.setBrush(QColor(*cell_colour(self._strength, self._is_right, inks())))
            if self.is_lit or self.is_selected or self.hasFocus():
                style = Qt.PenStyle.SolidLine if self.is_lit or self.is_selected else Qt.PenStyle.DotLine
                painter.setPen(QPen(colour("accent" if self.is_lit else "ink"), 2, style))
            else:
                painter.setPen(_NO_PEN if self._strength else QPen(colour("line")))
            painter.drawRoundedRect(1, 1, width, height, 6, 6)
            painter.setPen(colour("ink"))
            painter.setFont(small)
            if self.money:
                painter.drawText(1, 1, width, height - 2, _BOTTOM, self.money)
                height -= round(_MONEY_LINE * self.fontMetrics().height())
            if self._is_compact:
                painter.drawText(1, 2, width, height, _TOP, self._name)
                painter.setFont(medium if len(self.count) < 12 else small)
                painter.drawText(1, 1, width, height, _BOTTOM, self.count)
                return
            painter.drawText(1, 4, width, height, _TOP, self._name)
            painter.drawText(1, 1, width, height - 3, _BOTTOM, self.share)
            painter.setFont(large)
            if len(self.count) > 5 and painter.fontMetrics().horizontalAdvance(self.count) > width - 6:
                painter.setFont(medium if len(self.count) < 15 else small)
            painter.drawText(1, 1, width, height, _MIDDLE, self.count)


class MatrixPanel(Panel):
    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._caveat = ShortLabel(role="accent", scale=0.95, bold=True, objectName="matrix_caveat")
        rule = _("Rule: this class's score against the threshold, not “the highest score wins”.")
        self._rule = Label(rule, "muted", 0.95, wrap=True)
        grid = QGridLayout()
        grid.setSpacing(3)
        self._cells = {cell: CellButton(cell) for cell in _PLACES}
        for cell, widget in self._cells.items():
            grid.addWidget(widget, *_PLACES[cell])
            widget.clicked.connect(partial(self._open, cell))
        self._predicted = [ShortLabel(role="muted", scale=0.95) for _index in range(2)]
        self._actual = [ShortLabel(role="muted", scale=0.95, alignment=RIGHT) for _index in range(2)]
        for place, (predicted, actual) in enumerate(zip(self._predicted, self._actual, strict=True), 1):
            predicted.setAlignment(Qt.AlignmentFlag.AlignCenter)
            predicted.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            actual.setMaximumWidth(72)
            word = Label(_("Actual"), "muted", 0.95, alignment=RIGHT)
            grid.addWidget(predicted, 0, place)
            grid.addLayout(column(STRETCH, word, actual, STRETCH, spacing=0), place, 0)
            grid.setColumnStretch(place, 1)
        self._sentence = Label(role="muted", scale=0.95, wrap=True, objectName="effect_sentence")
        save = GridButton(
            self, _("Confusion matrix"), lambda: binary_matrix(self.analysis.outcome, self.analysis.choices)
        )
        self._offer = button(_("Show money"), self._show_money, "flat", objectName="show_money")
        self._offer.setFixedHeight(save.height())
        self._offer.hide()
        heading = row(title(_("Confusion matrix")), STRETCH, self._caveat, self._offer, save)
        self._beneath = FixedSpace(self._sentence, 2)
        self._is_compact = self._has_rule = False
        self._column = column(heading, self._rule, grid, self._beneath, spacing=4, margins=(12, 7))
        self.setLayout(self._column)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        view.selection_changed.connect(self._mark_selection)
        view.cells_lit.connect(self._light)

    def set_compact(self, is_compact: bool) -> None:
        """Save height in a low window: the cells lose a line, and the sentences go to the tooltip."""
        if is_compact == self._is_compact:
            return
        self._is_compact = is_compact
        for widget in self._cells.values():
            widget.set_compact(is_compact)
        self._beneath.setVisible(not is_compact)
        self._rule.setVisible(self._has_rule and not is_compact)
        margin = 3 if is_compact else 7
        self._column.setContentsMargins(12, margin, 12, margin)
        self._column.setSpacing(0 if is_compact else 4)
        self._hint()

    def _hint(self) -> None:
        """Give a compact matrix the texts that it has no room for as tooltips."""
        sentences = f"{self._sentence.text()}\n{self._rule.text() if self._has_rule else ''}".strip()
        self.setToolTip(tip(sentences) if self._is_compact else "")
        for widget in self._cells.values():
            widget.setToolTip(tip(f"{widget.share}\n{sentences}") if self._is_compact else "")

    def _open(self, cell: Cell, _checked: bool = False) -> None:
        self.view.select(CellRows(cell))

    def _show_money(self) -> None:
        amount = likely_amount(self.analysis.first_file.predictions)
        self.session.commit(replace(self.session.choices, amount=amount), _("Change the amount"))

    def draw(self, analysis: Analysis) -> None:
        subject = analysis.outcome.target.subject
        sides = sides_of(subject, analysis.choices)
        for predicted, actual, side in zip(self._predicted, self._actual, sides, strict=True):
            predicted.setText(side.predicted)
            actual.setText(side.word)
        amount = analysis.choices.amount
        self._caveat.setText(wording.counts_caveat(analysis) or (f"Σ {amount}" if amount else ""))
        offered = None if self._caveat.text() else likely_amount(analysis.first_file.predictions)
        self._offer.setVisible(offered is not None)
        self._offer.setToolTip(tip(_("Add up {column} in each cell.").format(column=quoted(offered))))
        self._has_rule = analysis.predictions.task == "multiclass" and subject.has_scores
        self._rule.setVisible(self._has_rule and not self._is_compact)
        self._mark_selection()

    def follow(self, analysis: Analysis) -> None:
        outcome, money = analysis.outcome, analysis.outcome.counts.amounts
        for cell, widget in self._cells.items():
            widget.show_count(outcome.counts[cell], outcome.share_of_class(cell))
            widget.show_money(f"Σ {whole_amount_text(float(money[cell]))}" if money else "")
        sentence = wording.money_sentence(outcome, analysis.choices)
        self._sentence.setText(sentence or wording.effect_sentence(outcome, analysis.choices))
        if self._is_compact:
            self._hint()

    def _mark_selection(self) -> None:
        for cell, widget in self._cells.items():
            widget.is_selected = self.view.selection == CellRows(cell)
            widget.update()

    def _light(self, cells: tuple[Cell, ...]) -> None:
        for cell, widget in self._cells.items():
            widget.is_lit, widget.is_dimmed = cell in cells, bool(cells) and cell not in cells
            widget.update()
