"""Columns that look like the true class but are the model's own answer."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from evalgui.core.arrays import Floats
from evalgui.messages import N_, Message, listed, quoted
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import evidence
from evalgui.predictions.roles.label_fit import LABEL, OUTCOME, TRAIT, TRUTH, could_be_label, name_rank
from evalgui.predictions.roles.predicted_column import share_classes
from evalgui.predictions.roles.score_columns import class_columns, named_scores, possible_scores
from evalgui.predictions.roles.score_groups import match_columns
from evalgui.tables.class_columns import Classes
from evalgui.tables.name_hints import MODEL_OUTPUT, Hint, subject_of
from evalgui.tables.values import numbers_or_none

MOST_COMPARED = 30


def without_predictions(reading: Reading, names: list[str], among: Sequence[str]) -> list[str]:
    """Return the columns that may be the truth, given that the likeliest `names` may be a model's answers."""
    columns, label = reading.columns, names[0]
    free = set(reading.free_columns())
    rivals = [name for name in rivals_of(reading, label, among) if name in free]
    if len(names) == 1 and name_rank(columns, label) == TRUTH:
        labels = [name for name in rivals if name_rank(columns, name) == LABEL]
        if cuts := cuts_among(reading, labels):
            _set_aside(reading, cuts, label)
        return names
    if truth := _beside_added_label(reading, names, [label, *rivals]):
        return [truth]
    if len(names) == 1 and not (rivals and _is_suspect(reading, label)):
        return names
    cuts = cuts_among(reading, names)
    if not cuts:
        return names if len(names) > 1 else [label, *_answered_by(reading, label, rivals)]
    rest = [name for name in names if name not in cuts]
    if rest:
        sure = rivals_of(reading, cuts[0], rest) if len(rest) == 1 else []
    else:
        rest = [name for name in rivals if name not in cuts][:MOST_COMPARED]
        more_cuts = cuts_among(reading, rest)
        rest = [name for name in rest if name not in more_cuts and len(columns.classes(name).names) > 1]
        # One perfect model is possible, so a column with no telling name is then only offered.
        sure = [name for name in rest if name_rank(columns, name) >= OUTCOME]
        sure = sure or (rest if len(cuts) > 1 else [])
    if len(sure) == 1:
        _set_aside(reading, cuts, sure[0])
        return sure
    return [*rest, *cuts]


def _is_suspect(reading: Reading, name: str) -> bool:
    """Whether the name is one that a model's answer might have."""
    return name_rank(reading.columns, name) >= OUTCOME or bool(_own_scores(reading, [name]))


def _beside_added_label(reading: Reading, names: list[str], alike: list[str]) -> str | None:
    """Return the truth, where a tool such as PyCaret has added its prediction as `Label`."""
    columns = reading.columns
    added = columns.layout.added[0] if columns.layout.added else None
    others = [name for name in (names if len(names) > 1 else alike) if name != added]
    if added is None or added not in names or len(others) != 1:
        return None
    (truth,) = others
    distance = columns.names.index(added) - columns.names.index(truth)
    if truth not in alike or distance < 0 or (distance > 1 and truth not in names):
        return None
    if follows_scores(reading, added):
        _set_aside(reading, [added], truth)
        return truth
    if not _beside_confidence(reading, added):
        return None
    message = Message(
        "label_is_prediction",
        "{column} is used as the model's prediction, because {tool} writes it that way, and {other} "
        "as the true class.",
        column=quoted(added),
        tool=columns.layout.tool,
        other=quoted(truth),
    )
    _offer_label(reading, message, added)
    return truth


def _answered_by(reading: Reading, label: str, rivals: list[str]) -> list[str]:
    """Return the rivals that `label` may be a prediction of, with the one score as its confidence."""
    columns, rivals = reading.columns, rivals[:MOST_COMPARED]
    if not (columns.hint(label) & Hint.LABEL and _beside_confidence(reading, label)):
        return []
    columns.fetch(rivals)
    kappas = {name: evidence.agreement(columns.classes(label), columns.classes(name)) for name in rivals}
    return [name for name, kappa in kappas.items() if evidence.RELATED <= kappa < 1]


def note_if_no_truth(reading: Reading, labels: Sequence[str]) -> None:
    """Tell the user if the columns that were taken for the truth, as the only ones, follow the scores."""
    columns, scores = reading.columns, reading.roles.scores
    if len(labels) == 1 and not any(columns.hint(name) & MODEL_OUTPUT for name in scores):
        return  # a marker may well separate two groups
    heads = {name: columns.sketch(name).classes for name in labels if not columns.hint(name) & Hint.TRUTH}
    if len(labels) == 1:  # the first rows of a sorted file hold one class
        heads = {name: columns.classes(name) for name, head in heads.items() if head}
    large = [name for name, head in heads.items() if head and evidence.is_beyond_chance(head.counts)]
    cuts = cuts_among(reading, large)
    if 2 * len(cuts) < len(labels):
        return
    message = Message(
        "may_lack_truth",
        "The scores give exactly the classes in {columns}, so these may be the model's predictions, and the "
        "file may have no true class.",
        columns=listed(cuts),
    )
    if len(labels) == len(scores) == 1 and not (reading.roles.truth or columns.sketch(scores[0]).is_vector):
        button = Message("use_no_labels", "Open without labels")
        reading.note(message, button, labels=(), no_labels=True)
    else:
        reading.note(message)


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


def cuts_among(reading: Reading, names: Sequence[str]) -> list[str]:
    """Return the columns that follow the scores. Of very many, each is tried against its own score only."""
    own = _own_scores(reading, names)
    return [
        name
        for name in names
        if any(is_cut_of(reading, name, score) for score in own.get(name, ()))
        or (len(names) <= MOST_COMPARED and follows_scores(reading, name))
    ]


def follows_scores(reading: Reading, name: str) -> bool:
    """Whether the column is exactly a cut of a score, or the class with the highest score."""
    if reading.columns.sketch(name).classes is None:
        return False
    scores = _model_outputs(reading)[:MOST_COMPARED]
    return any(is_cut_of(reading, name, score) for score in scores) or _is_highest(reading, name)


def is_cut_of(reading: Reading, name: str, score: str) -> bool:
    columns = reading.columns
    head, first = columns.sketch(name).classes, columns.sketch(score).numbers
    if head is None or first is None or len(head.names) > 2:
        return False
    if not evidence.is_cut(first, head.codes == 0, head.codes == 1):
        return False
    classes, values = columns.classes(name), numbers_or_none(columns.cells(score, numeric=True))
    if len(classes.names) != 2 or values is None:
        return False
    # Beside hard predictions, a label that equals them is a perfect model, not a cut.
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    is_graded = bool(((low < values) & (values < high)).any())
    return is_graded and evidence.is_cut(values, classes.codes == 0, classes.codes == 1)


def _own_scores(reading: Reading, names: Sequence[str]) -> dict[str, list[str]]:
    """Find the scores that are named after each column, as `forest_prob` is after `forest`."""
    columns, chosen = reading.columns, reading.roles.scores
    # Where the user has chosen a model, another `toxic_score` may be what the truth was made from.
    unchosen = [n for n in named_scores(reading) if not chosen or columns.hint(n) & Hint.PROBABILITY]
    about = defaultdict(list)
    for score in (*chosen, *unchosen):
        about[subject_of(score)].append(score)
    return {name: about[subject] for name in names if (subject := subject_of(name)) and subject in about}


def _set_aside(reading: Reading, cuts: list[str], label: str) -> None:
    template = N_(
        "{column} agrees exactly with the scores, so it is used as the model's prediction, and {other} as "
        "the true class."
    )
    if len(cuts) > 1:
        template = N_(
            "{column} agree exactly with the scores, so they are taken for predictions, and {other} is used "
            "as the true class."
        )
    message = Message("label_is_prediction", template, column=listed(cuts), other=quoted(label))
    _offer_label(reading, message, cuts[0])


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
    heads = {n: numbers for n in sets[0] if (numbers := columns.sketch(n).numbers) is not None}
    first = columns.sketch(name).classes
    if first and len(heads) == len(sets[0]) and not _is_always_highest(first, sets[0], heads.__getitem__):
        return False
    columns.fetch(numeric=sets[0])
    return _is_always_highest(columns.classes(name), sets[0], columns.numbers)


def _is_always_highest(classes: Classes, scores: list[str], numbers: Callable[[str], Floats]) -> bool:
    group = match_columns(scores, classes.names)
    own, best = np.full(len(classes.codes), np.nan), np.full(len(classes.codes), -np.inf)
    code_of = {known: code for code, known in enumerate(classes.names)}
    for column, known in zip(group.columns, group.classes, strict=True):
        np.fmax(best, numbers(column), out=best)
        np.copyto(own, numbers(column), where=classes.codes == code_of.get(known, -2))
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
