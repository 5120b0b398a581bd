"""Costs, amounts, prevalence and volume: the world in which the threshold will be used."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QMenu

from evalgui.analysis import parsing
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.number_text import exact_text, percent_text, share_text
from evalgui.analysis.recorded import cost_columns
from evalgui.core.counts import Cell
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import (
    RIGHT,
    STRETCH,
    Choice,
    FixedSpace,
    Label,
    ShortLabel,
    button,
    caption,
    column,
    empty,
    holder,
    problem_label,
    row,
    scrolling,
    tip,
    title,
)
from evalgui.gui.widgets.menus import menu_button
from evalgui.gui.widgets.number_box import NumberBox
from evalgui.gui.widgets.slider import Slider
from evalgui.messages import _
from evalgui.tables.multiples import find_multiple, multiple_of
from evalgui.views import wording
from evalgui.views.prevalence_scale import place_of, prevalence_at
from evalgui.views.threshold_tables import consequences

_COST_ORDER: tuple[Cell, ...] = ("fn", "fp", "tp", "tn")
_WIDTH_FOR_THREE_PARTS = 820


class CircumstancesPanel(Panel):
    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self.setObjectName("costs_panel")
        self._problem = problem_label()
        self._remark = Label(role="muted", scale=0.95, wrap=True, objectName="prevalence_remark")
        self._remark_about = 0.0  # the prevalence with which the remark is shown
        self._costs = {
            cell: self._box(
                f"cost_{cell}", _(wording.CELL_NAMES[cell]), partial(self._set_cost, cell), "0", 14
            )
            for cell in _COST_ORDER
        }
        self._prevalence = self._box("prevalence_edit", _("Prevalence"), self._set_prevalence)
        self._slider = Slider(_("Prevalence"), objectName="prevalence_slider")
        self._slider.moved.connect(self._slide)
        self._reset = button(_("Reset"), partial(self._set_prevalence, ""), "flat", _("Use the file's mix"))
        self._volume = self._box("volume_edit", _("Cases a day"), self._set_volume)
        self._beta = self._box("beta_edit", _("β of F-beta"), self._set_beta)
        self._amount = Choice(_("Amount"), self._set_amount, 140, objectName="amount_choice")
        self._amount.setToolTip(tip(_("Show this column's money beside the counts. It is not a weight.")))
        self._figures = column(spacing=0)
        self._values: dict[str, Label] = {}

        costs = QGridLayout()
        costs.setSpacing(3)
        for line, (cell, box) in enumerate(self._costs.items()):
            costs.addWidget(ShortLabel(box.accessibleName()), line, 0)
            box.setToolTip(tip(_("Type a number, a column, or a multiple of one such as 0.45*amount.")))
            costs.addWidget(box, line, 1)
            picker = menu_button("", partial(self._offer_columns, cell), hint=_("Choose a column"))
            picker.setFixedWidth(24)
            costs.addWidget(picker, line, 2)
        costs.addWidget(ShortLabel(_("Amount beside the counts")), len(_COST_ORDER), 0)
        costs.addWidget(self._amount, len(_COST_ORDER), 1, 1, 2)
        costs.setColumnStretch(0, 1)
        hint = ShortLabel(_("of one row; a gain is negative"), "muted", 0.95)
        mix = row(ShortLabel(_("Share of positives")), STRETCH, self._reset, self._prevalence, spacing=2)
        others = (row(Label(box.accessibleName()), STRETCH, box) for box in (self._volume, self._beta))
        close = button("×", partial(view.settings_asked.emit, False), "flat", _("Close"))
        heading = row(Label(_("Cost"), scale=1.15, bold=True), hint, STRETCH)
        prices = column(heading, costs, STRETCH, spacing=4)
        cases = column(title(_("Prevalence and volume")), mix, self._slider, *others, STRETCH, spacing=4)
        results = column(self._figures, STRETCH)
        self._parts = row((row((prices, 11), (cases, 9), spacing=16), 2), (results, 1), spacing=16)
        content = column(self._problem, self._remark, self._parts, spacing=2)
        self.setLayout(row(scrolling(content), column(close, STRETCH), spacing=4, margins=(12, 5)))
        self.setFocusProxy(self._costs["fn"])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        is_wide, direction = self.width() >= _WIDTH_FOR_THREE_PARTS, QBoxLayout.Direction
        self._parts.setDirection(direction.LeftToRight if is_wide else direction.TopToBottom)

    def _box(
        self, name: str, label: str, apply: Callable[[str], None], placeholder: str = "", digits: int = 10
    ) -> NumberBox:
        width = self.fontMetrics().horizontalAdvance("0") * digits + 6
        box = NumberBox(label, apply, width, objectName=name, placeholderText=placeholder, alignment=RIGHT)
        box.complained.connect(self._problem.say)
        return box

    def _offer_columns(self, cell: Cell, menu: QMenu) -> None:
        predictions = self.analysis.predictions
        names = cost_columns(predictions)
        for name in names:
            menu.addAction(caption(name), partial(self._use_cost, cell, name))
        if names:
            menu.addSeparator()
            multiples = menu.addMenu(_("A multiple of"))
            for name in names:
                multiples.addAction(caption(name), partial(self._start_multiple, cell, name))
        if not predictions.has_rows and menu.isEmpty():
            menu.addAction(_("This tally has no sums of a column; make it again with an amount")).setEnabled(
                False
            )
        elif menu.isEmpty():
            menu.addAction(_("No other column holds numbers")).setEnabled(False)

    def _start_multiple(self, cell: Cell, name: str) -> None:
        """Write the column after a factor, which is selected so that typing replaces it."""
        box, cost = self._costs[cell], self.session.choices.costs.get(cell, 1.0)
        factor = exact_text(multiple_of(cost).factor if isinstance(cost, str) else cost)
        box.setFocus()
        box.setText(f"{factor}*{name}")
        box.setModified(True)
        box.setSelection(0, len(factor))

    def draw(self, analysis: Analysis) -> None:
        amount = analysis.choices.amount
        names = dict.fromkeys([*cost_columns(analysis.first_file.predictions), *filter(None, [amount])])
        self._amount.offer_names(names, amount, _("None"))

    def follow(self, analysis: Analysis) -> None:
        choices, own = self.session.choices, analysis.outcome.target.subject.ranking
        for cell, box in self._costs.items():
            cost = choices.costs.get(cell, "")
            box.show_text(cost if isinstance(cost, str) else exact_text(cost))
        self._amount.set_value(choices.amount)
        self._prevalence.show_text(percent_text(choices.prevalence) if choices.prevalence else "")
        self._prevalence.setPlaceholderText(share_text(own.prevalence))
        self._slider.show_share(place_of(choices.prevalence or own.prevalence))
        self._remark.setVisible(choices.prevalence == self._remark_about)
        self._reset.setEnabled(choices.prevalence is not None)
        for control in (self._prevalence, self._slider):
            control.setEnabled(own.has_both_classes)
        self._volume.show_text(f"{choices.volume:,}".removesuffix(".0") if choices.volume else "")
        self._beta.show_text(exact_text(choices.beta))
        figures = dict(consequences(analysis.outcome))
        if list(figures) != list(self._values):
            self._list_figures(list(figures))
        for name, entry in figures.items():
            self._values[name].setText(entry.text)

    def _list_figures(self, names: list[str]) -> None:
        empty(self._figures)
        self._values = {name: Label(scale=0.95, bold=True, alignment=RIGHT) for name in names}
        for name, value in self._values.items():
            value.setAccessibleDescription(name)
            room = FixedSpace(value, width=value.fontMetrics().horizontalAdvance("0") * 11)
            room.setFixedHeight(value.fontMetrics().height() + 1)
            self._figures.addWidget(holder(row(ShortLabel(name, "muted", 0.95), STRETCH, room, spacing=0)))

    def _set_cost(self, cell: Cell, text: str) -> None:
        cost = parsing.parse_cost(text) if text.strip() else None
        table = self.analysis.first_file.predictions.table
        self._use_cost(cell, str(find_multiple(table, cost)) if isinstance(cost, str) else cost)

    def _use_cost(self, cell: Cell, cost: float | str | None) -> None:
        costs = {**self.session.choices.costs, cell: cost}
        kept = {key: value for key, value in costs.items() if value is not None}
        self.session.commit(replace(self.session.choices, costs=kept), _("Change the costs"))

    def _set_amount(self, name: str | None) -> None:
        self.session.commit(replace(self.session.choices, amount=name), _("Change the amount"))

    def _set_prevalence(self, text: str) -> None:
        # The box shows a percentage, so 2 can only mean 2%, and 0.2 may have been meant as 0.2%.
        text = text.strip()
        bare = parsing.parse_number(text) if text[-1:].isdigit() else None
        meant = f"{text}%" if bare and 1 <= bare < 100 else text
        prevalence = parsing.parse_prevalence(meant) if text else None
        self._remark_about = bare if bare and bare < 1 else 0.0
        remark = _("{typed} was read as {share}; for a percentage, type {typed}%.")
        self._remark.setText(remark.format(typed=text, share=percent_text(self._remark_about)))
        self.session.commit(replace(self.session.choices, prevalence=prevalence), _("Change the prevalence"))

    def _slide(self, share: float, is_final: bool) -> None:
        choices = replace(self.session.choices, prevalence=prevalence_at(share))
        self.session.move(choices, _("Change the prevalence"), is_final)

    def _set_volume(self, text: str) -> None:
        volume = parsing.parse_positive(text, "--volume", "200000") if text.strip() else None
        self.session.commit(replace(self.session.choices, volume=volume), _("Change the volume"))

    def _set_beta(self, text: str) -> None:
        beta = parsing.parse_positive(text, "--beta", "2")
        self.session.commit(replace(self.session.choices, beta=beta), _("Change β"))
