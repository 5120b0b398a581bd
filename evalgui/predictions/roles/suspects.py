"""Columns that look like the true class but are the model's own answer."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evalgui.messages import Message, quoted
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import evidence
from evalgui.predictions.roles.label_fit import LABEL, OUTCOME, TRAIT, TRUTH, could_be_label, name_rank
from evalgui.predictions.roles.predicted_column import share_classes
from evalgui.predictions.roles.score_columns import class_columns, named_scores, possible_scores
from evalgui.predictions.roles.score_groups import match_columns
from evalgui.tables.name_hints import Hint
from evalgui.tables.values import numbers_or_none

MOST_COMPARED = 30


def unless_predicted(reading: Reading, label: str, among: Sequence[str]) -> list[str]:
    """The columns that may be the truth, given that one called `label` may be the model's answer."""
    columns = reading.columns
    free = set(reading.free_columns())
    rivals = rivals_of(reading, label, [name for name in among if name in free])
    if name_rank(columns, label) == TRUTH:
        for name in rivals:
            if name_rank(columns, name) == LABEL and follows_scores(reading, name):
                set_aside(reading, name, label)
        return [label]
    if not rivals or name_rank(columns, label) < OUTCOME:
        return [label]
    ending = columns.layout.ending
    if ending[:1] == (label,) and rivals == columns.names[-len(ending) - 1 : -len(ending)]:
        # PyCaret puts its prediction straight after the truth.
        if follows_scores(reading, label):
            set_aside(reading, label, rivals[0])
            return rivals
        if _beside_confidence(reading, label):
            message = Message(
                "label_is_prediction",
                "{column} is used as the model's prediction, because {tool} writes it that way, and {other} "
                "as the true class.",
                column=quoted(label),
                tool=columns.layout.tool,
                other=quoted(rivals[0]),
            )
            _offer_label(reading, message, label)
            return rivals
    if follows_scores(reading, label):
        rivals = [name for name in rivals[:MOST_COMPARED] if not follows_scores(reading, name)]
        rivals = [name for name in rivals if len(columns.classes(name).names) > 1]
        named = [name for name in rivals if name_rank(columns, name) >= OUTCOME]
        if len(named) == 1:
            set_aside(reading, label, named[0])
            return named
        return [label, *rivals]
    if columns.hint(label) & Hint.LABEL and _beside_confidence(reading, label):
        rivals = rivals[:MOST_COMPARED]
        columns.fetch(rivals)
        kappas = {name: evidence.agreement(columns.classes(label), columns.classes(name)) for name in rivals}
        return [label, *(name for name, kappa in kappas.items() if evidence.RELATED <= kappa < 1)]
    return [label]


def note_if_predicted(reading: Reading, label: str) -> None:
    """The user's choice stands, but they should know if it follows from the score and another does not."""
    rivals = rivals_of(reading, label, reading.free_columns(Hint.TRUTH | Hint.LABEL))
    if not rivals or name_rank(reading.columns, label) == TRUTH or not follows_scores(reading, label):
        return
    if rivals := [name for name in rivals if not follows_scores(reading, name)]:
        message = Message(
            "label_is_prediction",
            "{column} agrees exactly with the scores, so it may be the model's prediction, and {other} may "
            "be the true class.",
            column=quoted(label),
            other=quoted(rivals[0]),
        )
        _offer_label(reading, message, rivals[0])


def rivals_of(reading: Reading, label: str, names: Sequence[str]) -> list[str]:
    columns = reading.columns
    known = columns.sketch(label).class_names
    return [
        name
        for name in names
        if name != label
        and known
        and could_be_label(columns, name)
        and name_rank(columns, name) > TRAIT
        and (head := columns.sketch(name).class_names)
        and (share_classes(head, known) or (name_rank(columns, name) >= LABEL and len(head) <= 2))
    ]


def follows_scores(reading: Reading, name: str) -> bool:
    """Whether the column is exactly a cut of a score, or the class with the highest score."""
    columns = reading.columns
    head = columns.sketch(name).classes
    if head is None:
        return False
    if len(head.names) <= 2:
        for score in _model_outputs(reading)[:MOST_COMPARED]:
            first = columns.sketch(score).numbers
            if first is None or not evidence.is_cut(first, head.codes == 0, head.codes == 1):
                continue
            classes, values = columns.classes(name), numbers_or_none(columns.cells(score, numeric=True))
            if len(classes.names) != 2 or values is None:
                continue
            # Beside hard predictions, a label that equals them is a perfect model, not a cut.
            low, high = np.fmin.reduce(values), np.fmax.reduce(values)
            graded = ((low < values) & (values < high)).any()
            if graded and evidence.is_cut(values, classes.codes == 0, classes.codes == 1):
                return True
    return _is_highest(reading, name)


def set_aside(reading: Reading, suspect: str, label: str) -> None:
    message = Message(
        "label_is_prediction",
        "{column} agrees exactly with the scores, so it is used as the model's prediction, and {other} as "
        "the true class.",
        column=quoted(suspect),
        other=quoted(label),
    )
    _offer_label(reading, message, suspect)


def _model_outputs(reading: Reading) -> list[str]:
    columns = reading.columns
    if names := list(reading.roles.scores) or named_scores(reading):
        return names
    numeric = possible_scores(reading)
    return [n for n in numeric if columns.sketch(n).is_fractional or columns.hint(n) & Hint.PREDICTED]


def _is_highest(reading: Reading, name: str) -> bool:
    columns = reading.columns
    head = columns.sketch(name).class_names
    sets = [list(reading.roles.scores)] if reading.roles.scores else class_columns(reading, head)
    if not sets or len(sets[0]) < 3:
        return False
    classes = columns.classes(name)
    group = match_columns(sets[0], classes.names)
    columns.fetch(numeric=group.columns)
    own, best = np.full(len(classes.codes), np.nan), np.full(len(classes.codes), -np.inf)
    code_of = {known: code for code, known in enumerate(classes.names)}
    for column, known in zip(group.columns, group.classes, strict=True):
        np.fmax(best, columns.numbers(column), out=best)
        np.copyto(own, columns.numbers(column), where=classes.codes == code_of.get(known, -2))
    return set(classes.names) <= set(group.classes) and not (own < best).any()


def _beside_confidence(reading: Reading, label: str) -> bool:
    columns, scores = reading.columns, _model_outputs(reading)
    if len(scores) != 1 or (head := columns.sketch(scores[0]).numbers) is None:
        return False
    count = len(columns.classes(label).names)
    return evidence.fits_top_score(head, count) and evidence.fits_top_score(columns.numbers(scores[0]), count)


def _offer_label(reading: Reading, message: Message, label: str) -> None:
    button = Message("use_label", "Use {column} as the true class", column=quoted(label))
    # What was inferred for the old column is inferred again.
    inferred: dict[str, Any] = dict.fromkeys(("task", "predicted", "score_is", "other_classes"))
    inferred |= dict.fromkeys(("positives", "negatives", "predicted_as", "class_order"), ())
    reading.note(message, button, labels=(label,), **inferred)
