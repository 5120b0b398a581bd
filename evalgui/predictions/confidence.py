"""A score that is the confidence of the predicted class: read as written, it gives a false AUC."""

import numpy as np

from evalgui.core.arrays import ROUNDING_PAST_AN_END, Booleans, Floats
from evalgui.messages import InputError, Message, quoted
from evalgui.predictions.questions import Question
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import evidence
from evalgui.predictions.roles.conventions import counterparts, without_strays
from evalgui.predictions.roles.predicted_column import predicted_candidates
from evalgui.predictions.roles.spelling import prediction_columns
from evalgui.tables.column_use import Use
from evalgui.tables.name_hints import Hint

_ENOUGH_ROWS = 20  # with fewer, scores that never fall below a half are no surprise
_MOST_CANDIDATES = 5


def first_rows_fit(reading: Reading, score: str, predicted: str) -> bool:
    """Whether the predictions are worth reading: most files are ruled out by their first rows."""
    columns = reading.columns.unfiltered(score, predicted)  # a filter may keep only the high scores
    scores, classes = columns.sketch(score).numbers, columns.sketch(predicted).classes
    if scores is None or classes is None or np.isnan(scores).all():
        return True
    if len(classes.names) == 2:
        return evidence.fits_confidence(scores, classes.codes == 0, classes.codes == 1)
    if len(classes.names) > 2:
        return evidence.fits_top_score(scores, len(classes.names))
    return bool(np.nanmedian(scores) >= evidence.certainty(scores) / 2)


def confidence_source(reading: Reading, score: str, known: list[str], *, alone: bool) -> str | None:
    """The column of predictions that `score` is to be read as the confidence of, if any.

    `alone` says that there is no other model, so that the user's word is about this score.
    """
    columns, said = reading.columns, reading.roles.confidence_of_predicted
    if columns.sketch(score).is_vector and columns.vectors(score).is_partial:
        return score
    named = prediction_columns(reading, known)
    if said and alone:
        named = named or predicted_candidates(reading, known, named=False)
        if len(named) == 1:
            return named[0]
        raise Question(
            "which_prediction",
            "To read {score} as a confidence, choose the column that holds the predicted class.",
            option="--predicted",
            score=quoted(score),
        )
    verdicts = {name: _is_confidence(reading, score, name, known) for name in named[:_MOST_CANDIDATES]}
    if fitting := [name for name, verdict in verdicts.items() if verdict is not None]:
        first, *others = (columns.classes(name, Use.PREDICTED) for name in fitting)
        plain = verdicts[fitting[0]] or columns.hint(score) & Hint.CONFIDENCE
        if said is not False and plain and all(evidence.agreement(first, other) == 1 for other in others):
            return fitting[0]
        _offer_confidence(reading, score, fitting[0])
    elif alone and not named:
        return _unnamed_source(reading, score, known)
    return None


def recover(reading: Reading, score: str, source: str, flagged: Booleans, positive: str) -> Floats:
    """Turn the confidence of the predicted class into the positive class's probability."""
    scores = reading.columns.numbers(score)
    if (infinite := np.isinf(scores)).any():
        why = Message("infinite_confidence", "an infinite confidence in {column}", column=quoted(score))
        with reading.only_for([score]):
            reading.leave_out(infinite, why)
        scores = np.where(infinite, np.nan, scores)
    sure = evidence.certainty(scores)
    outside = (scores < 0) | (scores > sure * (1 + ROUNDING_PAST_AN_END))
    if outside.any():
        row = int(outside.argmax())
        raise InputError(
            "not_a_confidence",
            "{value} in column {column}, {place}, cannot be a confidence; use the scores as written.",
            option="--score-is probability",
            value=quoted(scores[row]),
            column=quoted(score),
            place=reading.columns.table.place(row),
        )
    complement = sure - scores
    if np.array_equal(scores, scores.round(12), equal_nan=True):
        complement = complement.round(12)  # so that 1 - 0.9 is flagged at a threshold of 0.1
    message = Message(
        "confidence_of_predicted",
        "{score} is read as the confidence of the class in {predicted} (it is never below {lowest:.4g}), so "
        "the probability of {positive} was calculated from the two.",
        score=quoted(score),
        predicted=quoted(source),
        lowest=float(np.fmin.reduce(scores)),
        positive=quoted(positive),
    )
    _note_applied(reading, message, score, source)
    return np.where(flagged, scores, complement)


def note_unrecoverable(reading: Reading, score: str, source: str, positive: str) -> None:
    message = Message(
        "confidence_of_predicted",
        "{score} is read as the confidence of the class in {predicted}; with more than two classes that "
        "does not give the probability of {positive}, so only the predictions are evaluated.",
        score=quoted(score),
        predicted=quoted(source),
        positive=quoted(positive),
    )
    _note_applied(reading, message, score, source)


def _note_applied(reading: Reading, message: Message, score: str, source: str) -> None:
    if source == score:
        reading.note(message)
    else:
        button = Message("as_written", "Use the scores as written")
        reading.note(message, button, score_is="probability")


def _is_confidence(reading: Reading, score: str, predicted: str, known: list[str]) -> bool | None:
    """True if only a confidence fits the predictions, False if a probability fits too, else None."""
    if not first_rows_fit(reading, score, predicted):
        return None
    scores, classes = reading.columns.numbers(score), reading.columns.classes(predicted, Use.PREDICTED)
    usual = without_strays(classes, or_rare=False)
    if not 1 <= len(usual) <= 2:
        return True if evidence.fits_top_score(scores, max(len(known), len(classes.names))) else None
    sides = classes.rows_of(usual[:1]), classes.rows_of(usual[1:])
    if not evidence.fits_confidence(scores, *sides):
        return None
    if len(classes.names) == 1:
        # Where every row is predicted positive, the two readings are the same.
        same = counterparts(classes.names, reading.roles.positives) != [None]
        return None if same else False
    if not evidence.is_cut(scores, *sides):
        return True
    return False if evidence.fits_top_score(scores, 2) else None


def _offer_confidence(reading: Reading, score: str, predicted: str) -> None:
    message = Message(
        "confidence_of_predicted",
        "{score} is used as written, but it is never below {lowest:.4g} and may be the confidence of the "
        "class in {predicted}, which would make these results wrong.",
        score=quoted(score),
        predicted=quoted(predicted),
        lowest=float(np.fmin.reduce(reading.columns.numbers(score))),
    )
    button = Message("as_confidence", "Read as a confidence")
    reading.note(message, button, predicted=predicted, score_is="confidence")


def _unnamed_source(reading: Reading, score: str, known: list[str]) -> str | None:
    """Look for a prediction that is not named as one, among the columns that go with the label."""
    columns = reading.columns
    head, so_named = columns.unfiltered(score).sketch(score), bool(columns.hint(score) & Hint.CONFIDENCE)
    if head.numbers is None or not (so_named or (head.is_unit and head.is_fractional)):
        return None
    if not (evidence.fits_top_score(head.numbers, 2) and evidence.fits_top_score(columns.numbers(score), 2)):
        return None
    label = columns.classes(reading.roles.labels[0]) if reading.roles.labels else None
    related = [
        name
        for name in predicted_candidates(reading, known, named=False)[:_MOST_CANDIDATES]
        if label
        and label.names
        and evidence.agreement(label, columns.classes(name, Use.PREDICTED)) >= evidence.RELATED
    ]
    if so_named and len(related) == 1 and reading.roles.confidence_of_predicted is not False:
        return related[0]
    if related:
        _offer_confidence(reading, score, related[0])
    elif so_named or len(head.numbers) >= _ENOUGH_ROWS:
        message = Message(
            "may_be_confidence",
            "{score} is never below 0.5; if it is the confidence of the predicted class, these results are "
            "wrong, and that class's column must be chosen too.",
            score=quoted(score),
        )
        reading.note(message)
    return None
