"""The rows on which a newer model answers otherwise than an older one."""

from typing import Literal, NamedTuple

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.pairs import flagged_by
from evalgui.analysis.overview import Overview
from evalgui.core.arrays import Booleans, marked_weight
from evalgui.predictions.predictions import Predictions

Change = Literal["mended", "broken", "still_wrong"]
CHANGES: tuple[Change, ...] = ("mended", "broken", "still_wrong")


class Decided(NamedTuple):
    """One class or label that is decided in each row: at its threshold, or else by the highest score."""

    name: str
    at_threshold: bool


class Changes(NamedTuple):
    rows: Predictions
    marks: dict[Change, Booleans]  # of those rows; a decision of yes or no has no `still_wrong`

    def weight(self, change: Change) -> float:
        return marked_weight(self.rows.weights, self.marks[change]) if change in self.marks else 0.0


def decisions_compared(models: list[Analysis]) -> list[Decided]:
    """Each class or label as the overview has it, and then each class that some model has a threshold for."""
    first = models[0]
    found = [Decided(name, first.predictions.task == "multilabel") for name in first.targets]
    ruled = {name for model in models for name in model.decided if first.predictions.task == "multiclass"}
    return found + [Decided(name, True) for name in first.targets if name in ruled]


def flags_of(model: Analysis, decided: Decided) -> Booleans | None:
    """Mark the rows that a model gives this class or label. It is None where its goal is out of reach."""
    if decided.at_threshold:
        return flagged_by(model, decided.name) if model.outcome_of(decided.name) else None
    assert model.basis.classes is not None
    return model.basis.classes.answers[0] == model.targets[decided.name].subject.index


def changes_between(old: Analysis, new: Analysis, decided: Decided | None = None) -> Changes | None:
    """Compare one label's decisions, the answers for one class's rows, or with None each row's whole answer.

    It is None where a goal is out of reach.
    """
    assert old.basis.classes is not None and new.basis.classes is not None
    if decided and decided.at_threshold:
        before, after = flags_of(old, decided), flags_of(new, decided)
        if before is None or after is None:
            return None
        subject, differs = old.targets[decided.name].subject, before != after
        is_right = after == subject.actual
        return Changes(subject.predictions, {"mended": differs & is_right, "broken": differs & ~is_right})
    rows = old.basis.classes.complete
    if rows.task == "multiclass":
        answers = old.basis.classes.answers[0], new.basis.classes.answers[0]
        was_wrong, is_wrong = (answer != rows.actual for answer in answers)
        differs = answers[0] != answers[1]
        if decided:
            differs &= rows.actual == old.targets[decided.name].subject.index
    elif not all(model.outcome_of(name) for model in (old, new) for name in old.targets):
        return None
    else:
        was_wrong, is_wrong = (Overview(model).wrong_rows() for model in (old, new))
        differs = np.zeros(rows.size, np.bool_)
        for name in old.targets:
            own, changed = old.predictions.of(name), flagged_by(old, name) != flagged_by(new, name)
            differs |= changed if own is rows else changed[own.shared_with(rows)]
    marks = differs & ~is_wrong, differs & ~was_wrong, differs & was_wrong & is_wrong
    return Changes(rows, dict(zip(CHANGES, marks, strict=True)))
