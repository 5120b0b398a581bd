"""The two lists of the columns dialog, for the true class and for the scores, with their search box."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from evalgui.gui.widgets.basics import STRETCH, Label, ShortLabel, button, column, row, tip
from evalgui.gui.widgets.glimpse_list import GlimpseList
from evalgui.messages import _, listed
from evalgui.views.previews import ColumnOffer


class ColumnLists(QWidget):
    label_picked = Signal()
    scores_picked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._offer = ColumnOffer()
        self.used_elsewhere: Collection[str | None] = ()  # columns with a rarer role, such as the weight
        self.labels = GlimpseList(_("True class"), "label_columns")
        self.scores = GlimpseList(_("Scores"), "score_columns")
        self.labels.picked.connect(self._follow_label)
        self.scores.picked.connect(self._follow_scores)
        self._is_own_label = True  # False where the labels are another file's
        self._search = QLineEdit(placeholderText=_("Search columns"))
        self._search.setObjectName("column_search")
        self._search.setAccessibleName(_("Search columns"))
        self._search.textChanged.connect(lambda _text: self._arrange())
        self.label_heading, self.score_heading = Label(_("True class"), bold=True), Label(bold=True)
        self.score_heading.setToolTip(tip(_("Tick one column for each model, or one for each class.")))
        hint = _("Tick every column of numbers in the list, except IDs and similar columns.")
        every = button(_("Tick all numeric"), self._tick_numeric, "flat", hint, objectName="tick_numeric")
        none = button(_("Untick all"), self._untick, "flat", objectName="untick_scores")
        self._shortcuts = self._search, every, none
        self._ticked = ShortLabel(role="muted", scale=0.95, objectName="scores_ticked")
        for heading in (self.label_heading, self.score_heading):
            heading.setMinimumHeight(every.sizeHint().height())
        self.no_labels = QCheckBox(_("There is none"))
        self.no_labels.setObjectName("no_labels")
        self.no_labels.setToolTip(tip(_("The rows have no labels, and only get a decision.")))
        self.no_labels.clicked.connect(self._follow_no_labels)
        truth = column(row(self.label_heading, STRETCH, self.no_labels), self.labels, spacing=2)
        scores = column(row(self.score_heading, STRETCH, every, none, spacing=0), self.scores, spacing=2)
        lists = row((truth, 1), (scores, 1), spacing=12)
        self.setLayout(column(self._search, (lists, 1), self._ticked, spacing=4))

    def offer_labels(self, offer: ColumnOffer, checked: Sequence[str], is_own_file: bool) -> None:
        self._is_own_label = is_own_file
        self.labels.offer_glimpses(offer.ordered([*checked, *offer.labels]), checked)
        self._arrange()

    def offer_scores(self, offer: ColumnOffer, checked: Sequence[str]) -> None:
        self._offer = offer
        self.scores.offer_glimpses(offer.ordered([*checked, *offer.scores]), checked)
        for shortcut in self._shortcuts:
            shortcut.setVisible(self.scores.count() > 2)  # one of them is the true class
        self._arrange()

    def show_inferred(self, labels: Sequence[str], scores: Sequence[str]) -> None:
        if (tuple(labels), tuple(scores)) != (self.labels.checked, self.scores.checked):
            self.labels.set_checked(labels)
            self.scores.set_checked(scores)
            self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter or Down goes from the search box to what it has found, and does not close the dialog."""
        if self._search.hasFocus() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down):
            found = self.scores if self.labels.checked else self.labels
            found.setFocus()
        else:
            super().keyPressEvent(event)

    def _arrange(self) -> None:
        if self.labels.checked:
            self.no_labels.setChecked(False)
        truths = self.labels.checked if self._is_own_label else ()
        self.scores.set_checked(set(self.scores.checked).difference(truths))
        self.labels.show_only(self._search.text())
        self.scores.show_only(self._search.text(), without=truths)
        ticked = self.scores.checked
        self.score_heading.setText(
            _("Scores ({count:,})").format(count=len(ticked)) if ticked else _("Scores")
        )
        self._ticked.setText(_("Ticked: {columns}.").format(columns=listed(ticked, str)) if ticked else "")

    def _follow_no_labels(self) -> None:
        self.labels.set_checked(())
        self._follow_label()

    def _follow_label(self) -> None:
        self._arrange()
        self.label_picked.emit()

    def _follow_scores(self) -> None:
        self._arrange()
        self.scores_picked.emit()

    def _tick_numeric(self) -> None:
        numeric = [name for name in self.scores.in_view if name in self._offer.numeric]
        passed = [name for name in numeric if name in self._offer.bookkeeping or name in self.used_elsewhere]
        self.scores.set_checked(set(numeric).difference(passed).union(self.scores.checked))
        self._follow_scores()
        if passed := [name for name in passed if name not in self.scores.checked]:
            text = _("Not ticked (IDs, counts, money or times): {columns}.")
            self._ticked.setText(text.format(columns=listed(passed, str)))

    def _untick(self) -> None:
        self.scores.set_checked(())
        self._follow_scores()
