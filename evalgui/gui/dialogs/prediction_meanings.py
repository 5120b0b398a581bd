"""A line of the columns dialog that asks which class each prediction means, where the spellings differ."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from evalgui.gui.widgets.basics import STRETCH, Choice, Label, row
from evalgui.messages import _
from evalgui.predictions.column_roles import PredictedAs
from evalgui.predictions.proposal import Proposal
from evalgui.predictions.roles.spelling import SpellingQuestion

_WIDEST = 130


class PredictionMeanings(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.answers: tuple[PredictedAs, ...] | None = None  # until the user gives one
        self._meanings: dict[str, str | None] = {}
        self._classes: Sequence[str] = ()
        self._prediction = Choice(_("Prediction"), self._show_meaning, _WIDEST, objectName="prediction_value")
        self.meaning = Choice(_("Its class"), self._answer, _WIDEST, objectName="prediction_meaning")
        self.setLayout(row(self._prediction, Label(_("means")), self.meaning, STRETCH))
        self.hide()

    def clear(self) -> None:
        self.answers = None
        self.hide()

    def show_proposal(self, proposal: Proposal, classes: Sequence[str]) -> None:
        """`classes` are those of the true class."""
        settled = {one.prediction: one.meaning for one in proposal.roles.predicted_as}
        if isinstance(proposal.problem, SpellingQuestion):
            self.ask(proposal.problem)
        elif self.answers is None and settled and classes:
            self._offer(dict(settled), classes)
        elif self.answers is None:
            self.hide()

    def ask(self, question: SpellingQuestion) -> None:
        given = {one.prediction: one.meaning for one in self.answers or question.guess.predicted_as}
        self._offer({name: given.get(name) for name in question.predictions}, question.classes)

    def _offer(self, meanings: dict[str, str | None], classes: Sequence[str]) -> None:
        self._meanings, self._classes = meanings, classes
        self._prediction.offer_names(meanings, next(iter(meanings), None))
        self._go_to_open_one()
        self.show()

    def _go_to_open_one(self) -> None:
        still_open = (name for name, meaning in self._meanings.items() if meaning is None)
        self._prediction.set_value(next(still_open, self._prediction.value))
        self._show_meaning(self._prediction.value)

    def _show_meaning(self, prediction: str) -> None:
        self.meaning.offer_names(self._classes, self._meanings.get(prediction), _("Choose…"))

    def _answer(self, meaning: str | None) -> None:
        prediction = self._prediction.value
        if meaning and len(self._meanings) == len(self._classes) == 2:  # one answer settles both
            other = next(name for name in self._classes if name != meaning)
            self._meanings = dict.fromkeys(self._meanings, other)
        self._meanings[prediction] = meaning
        self.answers = tuple(PredictedAs(name, one) for name, one in self._meanings.items() if one)
        self._go_to_open_one()
        self.changed.emit()
