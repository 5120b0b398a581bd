"""Two lists in which the user ticks the classes that are cases, and those that are controls."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from evalgui.gui.widgets.basics import Label, ShortLabel, column, tip
from evalgui.gui.widgets.glimpse_list import GlimpseList
from evalgui.messages import _, listed, ngettext
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.roles.positive import MOST_NAMED, other_side

_MOST_OFFERED = 1000


def _rows_text(count: int) -> str:
    return ngettext("{count:,} row", "{count:,} rows", count).format(count=count)


class SidesChooser(QWidget):
    """Fill it with `show_classes`. On `changed`, if it `is_complete`, read the answer with `applied_to`."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._sizes: dict[str, int] = {}
        self.positives = GlimpseList(_("Positive (cases)"), "positive_classes")
        self.negatives = GlimpseList(_("Negative (controls)"), "negative_classes")
        self.positives.picked.connect(self._follow_positives)
        self.negatives.picked.connect(self._follow_negatives)
        self._cases: set[str] = set()  # as they were before the latest pick
        self.heading = Label(self.positives.accessibleName(), bold=True)
        self.heading.setToolTip(tip(_("The class that you want to find, such as the disease or the fraud.")))
        controls = Label(self.negatives.accessibleName(), bold=True)
        self._left_out = ShortLabel(role="muted", scale=0.95, objectName="classes_left_out")
        parts = self.heading, (self.positives, 1), controls, (self.negatives, 1), self._left_out
        self.setLayout(column(*parts, spacing=4))
        self._show_state()

    @property
    def classes(self) -> list[str]:
        return list(self._sizes)

    @property
    def is_complete(self) -> bool:
        """Whether each side has a class. A column of one class has none for the other side."""
        return bool(self.positives.checked and self.negatives.checked) or len(self._sizes) < 2

    def show_classes(
        self, sizes: Sequence[tuple[str, int]], positives: Sequence[str] = (), negatives: Sequence[str] = ()
    ) -> None:
        """Offer classes with their numbers of rows, commonest first. By default the rest are negative."""
        if dict(sizes) != self._sizes:
            self._sizes = dict(sizes)
            offered = [*self.classes[:_MOST_OFFERED], *(name for name in positives if name in self._sizes)]
            if all(name.isdecimal() for name in offered):
                offered.sort(key=int)
            for side in (self.positives, self.negatives):
                side.offer_glimpses({name: _rows_text(self._sizes[name]) for name in offered}, ())
                side.set_takes_one(len(sizes) <= 2)
        if positives and not negatives:
            negatives = other_side(self._sizes, positives)
        self.positives.set_checked(positives)
        self.negatives.set_checked(negatives)
        self._show_state()

    def applied_to(self, roles: Roles) -> Roles:
        """Give the roles these sides, in the shortest way that says the same."""
        positives, negatives = self.positives.checked, self.negatives.checked
        roles = replace(roles, positives=positives, negatives=(), other_classes=None)
        if not negatives or (positives and len(self._sizes) <= 2):
            return roles
        if positives and len(negatives) > MOST_NAMED and not self._unticked():
            return replace(roles, other_classes="negative")
        return replace(roles, negatives=negatives)

    def _unticked(self) -> list[str]:
        ticked = {*self.positives.checked, *self.negatives.checked}
        return [name for name in self.positives.in_view if name not in ticked]

    def _follow_positives(self) -> None:
        """A class that stops being a case becomes a control, and the first case makes the rest controls."""
        cases, controls = set(self.positives.checked), set(self.negatives.checked)
        controls = (controls | self._cases) - cases
        if not cases:
            controls = set()
        elif not controls:
            controls = set(other_side(self._sizes, cases))
        self.negatives.set_checked(controls)
        self._announce()

    def _follow_negatives(self) -> None:
        controls = set(self.negatives.checked)
        cases = set(self._sizes) if len(self._sizes) == 2 and controls else self._cases
        self.positives.set_checked(cases - controls)
        self._announce()

    def _announce(self) -> None:
        self._show_state()
        self.changed.emit()

    def _show_state(self) -> None:
        self._cases = set(self.positives.checked)
        names = self._unticked() if self._cases and self.negatives.checked else []
        count = sum(self._sizes[name] for name in names)
        text = _("Rows left out: {count:,} ({classes})").format(count=count, classes=listed(names))
        if not self._sizes:
            self._left_out.setText(_("The true class's values appear here."))
        else:
            self._left_out.setText(text if names else "")
