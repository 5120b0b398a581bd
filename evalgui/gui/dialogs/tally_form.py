"""The questions of the tally dialog: which columns are counted."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from evalgui.analysis.choices import Choices
from evalgui.analysis.tallies.start import TallyStart
from evalgui.gui.widgets.basics import STRETCH, Choice, column, form, row, tip
from evalgui.gui.widgets.check_list import CheckList
from evalgui.messages import _
from evalgui.predictions.roles.positive import side_name
from evalgui.tables.multiples import columns_of
from evalgui.tallying.request import Request


class TallyForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._start: TallyStart | None = None
        self.label = Choice(_("True class"), lambda _name: self._offer_classes(None))
        # It can be typed, since a rare class may be missing from the first rows.
        self.positive = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.positive.setAccessibleName(_("Positive class"))
        self.positive.setCompleter(None)  # type: ignore[arg-type]
        self.positive.setMaximumWidth(self.label.maximumWidth())
        self.positive.setToolTip(tip(_("The list has the classes of the first rows. You can type another.")))
        if edit := self.positive.lineEdit():
            edit.setPlaceholderText(_("Automatic"))
        self.scores = CheckList(_("Scores"))
        self.count, self.weight = Choice(_("Count")), Choice(_("Weight"))
        self.segments, self.amount = Choice(_("Segments")), Choice(_("Amount"))
        self.coarsen = QCheckBox(_("If there are millions of different scores, group close ones"))
        hint = _("Counts stay exact at every threshold offered, and AUC is given with its bounds.")
        self.coarsen.setToolTip(tip(hint))
        self.coarsen.setChecked(True)
        left = column(form(self.label, self.positive, self.scores), STRETCH)
        right = column(form(self.segments, self.amount, self.count, self.weight), STRETCH)
        self.setLayout(column(row((left, 1), (right, 1), spacing=24), self.coarsen, spacing=10))

    def show_start(self, start: TallyStart) -> None:
        self._start, choices = start, start.choices
        roles, names = choices.roles, start.head.names if start.head else []
        self.label.offer_names(names, next(iter(roles.labels), None), none=_("Automatic"))
        self._offer_classes(side_name(roles.positives))
        self.scores.offer(names, roles.scores)
        for field, name in (
            (self.count, roles.count),
            (self.weight, roles.weight),
            (self.segments, choices.split and choices.split.column),
            (self.amount, choices.amount or next(iter(columns_of(choices.costs.values(), ())), None)),
        ):
            field.offer_names(names, start.column(name), none=_("None"))

    def _offer_classes(self, chosen: str | None) -> None:
        assert self._start is not None
        self.positive.clear()
        self.positive.addItems(self._start.classes(self.label.value))
        self.positive.setEditText(chosen or "")

    def answers(self, tally: Path) -> tuple[Request, Choices]:
        assert self._start is not None
        roles, typed = self._start.choices.roles, self.positive.currentText().strip()
        labels = tuple(filter(None, [self.label.value]))
        if (labels, typed) != (roles.labels, side_name(roles.positives)):
            roles = roles.revised(positives=(typed,) if typed else (), negatives=())
        roles = roles.revised(
            labels=labels,
            scores=self.scores.checked,
            count=self.count.value,
            weight=self.weight.value,
        )
        may_coarsen = self.coarsen.isChecked()
        return self._start.answered(roles, self.segments.value, self.amount.value, may_coarsen, tally)
