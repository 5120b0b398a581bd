"""Numbers that were calculated from the true class, such as Weka's margin. They are no scores."""

from collections.abc import Sequence

import numpy as np

from evalgui.messages import Message, listed
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions, evidence


def calculated_from_truth(reading: Reading, names: Sequence[str], predicted: Sequence[str]) -> list[str]:
    """Return those of `names` whose first rows tell exactly which predictions are right.

    A margin, a loss and the probability of the true class all do. No model can without seeing the answer.
    """
    columns, labels = reading.columns, reading.roles.labels
    if not (labels and predicted):
        return []
    label, guesses = columns.sketch(labels[0]).classes, columns.sketch(predicted[0]).classes
    if label is None or guesses is None:
        return []
    matched = [-1 if at is None else at for at in conventions.counterparts(guesses.names, label.names)]
    guessed = guesses.recoded(matched)
    known = (label.codes >= 0) & (guessed >= 0)
    right, wrong = known & (label.codes == guessed), known & (label.codes != guessed)
    # Where the model is right about one class only, a real score can tell right from wrong too.
    if len(np.unique(guessed[right])) < 2:
        return []

    def tells(name: str) -> bool:
        numbers = columns.sketch(name).numbers
        if numbers is None or evidence.fits_top_score(numbers, len(label.names)):
            return False  # a good confidence is lowest where the model is wrong
        present = ~np.isnan(numbers)
        sizes = int((right & present).sum()), int((wrong & present).sum())
        return evidence.is_beyond_chance(sizes) and evidence.is_cut(numbers, right, wrong)

    return list(filter(tells, names))


def note_from_truth(reading: Reading, names: Sequence[str]) -> None:
    """Tell of such columns, whether they were passed over or the user has chosen them."""
    if chosen := [name for name in names if name in reading.roles.scores]:
        message = Message(
            "score_from_truth",
            "{columns} shows exactly which predictions are right, so it seems to be calculated from the "
            "true class; results for it as a score would be wrong.",
            columns=listed(chosen),
        )
        reading.note(message)
    elif names and not reading.roles.scores:
        message = Message(
            "score_from_truth",
            "{columns} is not used as a score: it shows exactly which predictions are right, so it seems to "
            "be calculated from the true class.",
            columns=listed(names),
        )
        reading.note(message, Message("use_as_score", "Use it as the score"), scores=(names[0],))
