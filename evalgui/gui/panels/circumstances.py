"""Costs, prevalence and volume: the world in which the threshold will be used."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from evalgui.core.counts import Cell
from evalgui.files.loading import numeric_columns
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import (
    RIGHT,
    STRETCH,
    Label,
    ShortLabel,
    Steady,
    button,
    caption,
    column,
    empty,
    holder,
    row,
    scrolling,
    title,
)
from evalgui.gui.widgets.number_box import NumberBox
from evalgui.gui.widgets.slider import Slider
from evalgui.messages import _
from evalgui.model import parsing, wording
from evalgui.model.analysis import Analysis
from evalgui.model.numbers import exact_text, percent_text, share_text
from evalgui.model.prevalence_scale import place_of, prevalence_at
from evalgui.model.tables import consequences

_COST_ORDER: tuple[Cell, ...] = ("fn", "fp", "tp", "tn")


class CircumstancesPanel(Panel):
    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self.setObjectName("costs_panel")
        self._problem = Label(role="problem", scale=0.95, wrap=True)
        self._problem.hide()
        self._costs = {
            cell: self._box(f"cost_{cell}", _(wording.CELL_NAMES[cell]), partial(self._set_cost, cell), "0")
            for cell in _COST_ORDER
        }
        self._prevalence = self._box("prevalence_edit", _("Prevalence"), self._set_prevalence)
        self._slider = Slider(_("Prevalence"))
        self._slider.setObjectName("prevalence_slider")
        self._slider.moved.connect(self._slide)
        self._own_mix = button(_("Use the file's mix"), partial(self._set_prevalence, ""), "flat")
        self._volume = self._box("volume_edit", _("Cases a day"), self._set_volume)
        self._beta = self._box("beta_edit", _("β of F-beta"), self._set_beta)
        self._figures = column(spacing=0)
        self._values: dict[str, Label] = {}

        costs = QGridLayout()
        costs.setSpacing(3)
        for line, (cell, box) in enumerate(self._costs.items()):
            costs.addWidget(ShortLabel(box.accessibleName()), line, 0)
            costs.addWidget(box, line, 1)
            costs.addWidget(self._column_picker(cell), line, 2)
        content = column(
            Label(_("Cost of one row"), bold=True),
            Label(_("A number or a column; negative for a gain."), "muted", 0.95, wrap=True),
            costs,
            row(Label(_("Share of positives"), bold=True), STRETCH, self._prevalence, margins=(0, 4)),
            self._slider,
            row(self._own_mix, STRETCH),
            *(
                row(Label(box.accessibleName(), bold=True), STRETCH, box)
                for box in (self._volume, self._beta)
            ),
            self._problem,
            self._figures,
            STRETCH,
            spacing=5,
        )
        close = button("×", partial(view.settings_asked.emit, False), "flat", _("Close"))
        self.setLayout(
            column(row(title(_("Costs and prevalence")), STRETCH, close), scrolling(content), margins=(12, 8))
        )
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 37)
        self.setFocusProxy(self._costs["fn"])

    def _box(self, name: str, label: str, apply: Callable[[str], None], placeholder: str = "") -> NumberBox:
        box = NumberBox(label, apply)
        box.setObjectName(name)
        box.setPlaceholderText(placeholder)
        box.setAlignment(RIGHT)
        box.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 11 + 6)
        box.complained.connect(self._complain)
        return box

    def _column_picker(self, cell: Cell) -> QWidget:
        picker = button("", role="menu", hint=_("Choose a column"))
        picker.setFixedWidth(24)
        menu = QMenu(picker)
        menu.aboutToShow.connect(partial(self._offer_columns, menu, cell))
        picker.setMenu(menu)
        return picker

    def _offer_columns(self, menu: QMenu, cell: Cell) -> None:
        menu.clear()
        roles = self.analysis.choices.roles
        for name in numeric_columns(self.analysis.predictions.table):
            if name not in (*roles.labels, *roles.scores):
                menu.addAction(caption(name), partial(self._use_cost, cell, name))
        if menu.isEmpty():
            menu.addAction(_("No other column holds numbers")).setEnabled(False)

    def _complain(self, text: str) -> None:
        self._problem.setText(text)
        self._problem.setVisible(bool(text))

    def follow(self, analysis: Analysis) -> None:
        choices, own = self.session.choices, analysis.outcome.target.subject.ranking
        for cell, box in self._costs.items():
            cost = choices.costs.get(cell, "")
            box.show_text(cost if isinstance(cost, str) else exact_text(cost))
        self._prevalence.show_text(percent_text(choices.prevalence) if choices.prevalence else "")
        self._prevalence.setPlaceholderText(share_text(own.prevalence))
        self._slider.show_share(place_of(choices.prevalence or own.prevalence))
        self._own_mix.setEnabled(choices.prevalence is not None)
        for control in (self._prevalence, self._slider):
            control.setEnabled(own.has_both_classes)
        self._volume.show_text(exact_text(choices.volume) if choices.volume else "")
        self._beta.show_text(exact_text(choices.beta))
        figures = dict(consequences(analysis.outcome))
        if list(figures) != list(self._values):
            self._list_figures(list(figures))
        for name, entry in figures.items():
            self._values[name].setText(entry.text)

    def _list_figures(self, names: list[str]) -> None:
        empty(self._figures)
        self._figures.setContentsMargins(0, 8, 0, 0)
        self._values = {name: Label(bold=True) for name in names}
        for name, value in self._values.items():
            value.setAlignment(RIGHT)
            value.setAccessibleDescription(name)
            width = self.fontMetrics().horizontalAdvance("0") * 13
            line = row(
                Label(name, "muted", 0.95, wrap=True), Steady(value, width=width), spacing=0, margins=(0, 1)
            )
            self._figures.addWidget(holder(line))

    def _set_cost(self, cell: Cell, text: str) -> None:
        cost = parsing.parse_cost(text) if text.strip() else None
        self._use_cost(cell, self.analysis.predictions.table.find(cost) if isinstance(cost, str) else cost)

    def _use_cost(self, cell: Cell, cost: float | str | None) -> None:
        costs = {**self.session.choices.costs, cell: cost}
        kept = {key: value for key, value in costs.items() if value is not None}
        self.session.commit(replace(self.session.choices, costs=kept), _("Change the costs"))

    def _set_prevalence(self, text: str) -> None:
        prevalence = parsing.parse_prevalence(text) if text.strip() else None
        self.session.commit(replace(self.session.choices, prevalence=prevalence), _("Change the prevalence"))

    def _slide(self, share: float, is_final: bool) -> None:
        choices = replace(self.session.choices, prevalence=prevalence_at(share))
        self.session.commit(choices, _("Change the prevalence")) if is_final else self.session.preview(
            choices
        )

    def _set_volume(self, text: str) -> None:
        volume = parsing.parse_positive(text, "--volume", "200000") if text.strip() else None
        self.session.commit(replace(self.session.choices, volume=volume), _("Change the volume"))

    def _set_beta(self, text: str) -> None:
        beta = parsing.parse_positive(text, "--beta", "2")
        self.session.commit(replace(self.session.choices, beta=beta), _("Change β"))
