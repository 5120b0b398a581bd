"""Which column holds the true class."""

from collections.abc import Callable, Sequence

import numpy as np

from evalgui.files.columns import Columns
from evalgui.files.predictions import Question
from evalgui.files.reading import Reading
from evalgui.files.roles import conventions, evidence
from evalgui.files.roles.groups import match_columns
from evalgui.files.roles.matching import Matcher
from evalgui.files.roles.predicted import share_classes
from evalgui.files.roles.scores import class_columns, could_be_score, named_scores
from evalgui.files.roles.words import ANY_SCORE, MODEL_OUTPUT, NEVER_INFERRED, Hint, subject_of
from evalgui.files.values import numbers_or_none
from evalgui.messages import Message, listed, quoted

TRAIT, UNNAMED, OUTCOME, LABEL, TRUTH = range(5)  # how strongly a name says "true class"
_MOST_UNNAMED_CLASSES = 3  # two, and a stray one
_MOST_COMPARED = 30


def name_rank(columns: Columns, name: str) -> int:
    hint = columns.hint(name)
    if hint & Hint.TRAIT:
        return TRAIT
    if hint & Hint.TRUTH:
        return TRUTH
    if hint & Hint.LABEL:
        return OUTCOME if subject_of(name).rstrip("0123456789") not in ("", "name", "id", "text") else LABEL
    return OUTCOME if hint & Hint.OUTCOME else UNNAMED


def could_be_label(columns: Columns, name: str) -> bool:
    hint = columns.hint(name)
    if hint & (NEVER_INFERRED | Hint.PREDICTED):
        return False
    if hint & ANY_SCORE and not hint & (Hint.TRUTH | Hint.LABEL) and columns.sketch(name).is_numeric:
        return False
    sketch, rank = columns.sketch(name), name_rank(columns, name)
    if sketch.classes is None:
        return rank >= OUTCOME and not hint & ANY_SCORE and (sketch.is_nested or sketch.is_vector)
    if rank >= LABEL:
        return True
    distinct = len(sketch.classes.names)
    return (
        distinct > 0 and not sketch.is_row_number and (distinct <= 3 or distinct < sum(sketch.classes.counts))
    )


def label_candidates(reading: Reading, among: Sequence[str]) -> list[str]:
    """The likeliest column by the first rows, then those that could rival it."""
    columns = reading.columns
    free = set(reading.free_columns())
    names = [name for name in among if name in free and could_be_label(columns, name)]
    if len(names) < 2:
        return names
    ranks = {name: name_rank(columns, name) for name in names}
    outputs = {subject_of(name) for name in columns.names if columns.hint(name) & MODEL_OUTPUT}
    for name in names:
        if ranks[name] < OUTCOME and subject_of(name) in outputs - {""}:
            ranks[name] = OUTCOME  # `readmitted` beside `readmitted_probability`
    by_words = [name for name in names if _names_scores(reading, name, by_words=True)]
    if by_words and (max(ranks.values()) < TRUTH or TRUTH in map(ranks.__getitem__, by_words)):
        names = by_words
    best = max(ranks[name] for name in names)
    return [name for name in names if ranks[name] == best]


def choose_label(reading: Reading, among: Sequence[str], candidates: list[str]) -> None:
    if len(candidates) > 1:
        candidates = _narrow(reading, candidates)
    if len(candidates) == 1:
        candidates = _unless_predicted(reading, candidates[0], among)
    if not candidates:
        question = Question(
            "no_label",
            "No column of {file} is plainly the true class; choose one of {columns}, "
            "or take the labels from a second file.",
            option="--label",
            file=reading.columns.table.name,
            columns=listed(among),
        )
        raise reading.ask(question)
    if len(candidates) > 1:
        question = Question(
            "which_label",
            "More than one column could be the true class: {columns}; choose one.",
            option="--label",
            columns=listed(candidates),
        )
        scores = named_scores(reading)
        raise reading.ask(question, scores=reading.roles.scores or tuple(scores if len(scores) == 1 else ()))
    _note_if_unsupported(reading, candidates[0])
    reading.settle(labels=(candidates[0],))


def note_if_predicted(reading: Reading, label: str) -> None:
    """The user's choice stands, but they should know if it follows from the score and another does not."""
    columns = reading.columns
    rivals = [name for name in reading.free_columns() if columns.hint(name) & (Hint.TRUTH | Hint.LABEL)]
    rivals = _rivals(reading, label, rivals)
    if rivals and name_rank(columns, label) < TRUTH and _follows_scores(reading, label):
        rivals = [name for name in rivals if not _follows_scores(reading, name)]
        for rival in rivals[:1]:
            message = Message(
                "label_is_prediction",
                "{column} follows exactly from the scores, so it may be the model's prediction, "
                "and {other} the true class.",
                column=quoted(label),
                other=quoted(rival),
            )
            _offer(reading, message, rival)


def _narrow(reading: Reading, names: list[str]) -> list[str]:
    columns = reading.columns

    def prefer(test: Callable[[str], object]) -> None:
        if len(names) > 1:
            names[:] = [name for name in names if test(name)] or names

    names = list(names)
    outputs = [n for n in columns.names if columns.hint(n) & Hint.PREDICTED or n == reading.roles.predicted]
    predicted = [classes for name in outputs if (classes := columns.sketch(name).class_names)]
    prefer(lambda name: any(share_classes(columns.sketch(name).class_names, known) for known in predicted))
    if name_rank(columns, names[0]) <= UNNAMED:
        prefer(lambda name: _names_scores(reading, name, by_words=False))
        prefer(lambda name: len(columns.sketch(name).class_names) <= _MOST_UNNAMED_CLASSES)
    if (
        len(names) == 1
        or len(names) > _MOST_COMPARED
        or any(columns.sketch(n).classes is None for n in names)
    ):
        return names
    columns.fetch(names)
    prefer(lambda name: len(columns.classes(name).names) > 0)
    if name_rank(columns, names[0]) <= UNNAMED:
        prefer(lambda name: len(columns.classes(name).names) > 1)
    if all(evidence.are_relabelled(columns.classes(names[0]), columns.classes(name)) for name in names[1:]):
        prefer(lambda name: _names_scores(reading, name, by_words=False))
        prefer(lambda name: conventions.are_conventional(columns.classes(name).names))
        if len({frozenset(columns.classes(name).keys) for name in names}) > 1 or all(
            evidence.agreement(columns.classes(names[0]), columns.classes(name)) == 1 for name in names
        ):
            return names[:1]
    suspects = [name for name in names if _follows_scores(reading, name)]
    rest = [name for name in names if name not in suspects]
    if suspects and len(rest) == 1 and _rivals(reading, suspects[0], rest):
        _set_aside(reading, suspects[0], rest[0])
        return rest
    return names


def _unless_predicted(reading: Reading, label: str, among: Sequence[str]) -> list[str]:
    """A column called `label` is sometimes the model's answer."""
    columns = reading.columns
    free = set(reading.free_columns())
    rivals = _rivals(reading, label, [name for name in among if name in free])
    if name_rank(columns, label) == TRUTH:
        for name in rivals:
            if name_rank(columns, name) == LABEL and _follows_scores(reading, name):
                _set_aside(reading, name, label)
        return [label]
    if not rivals or name_rank(columns, label) <= UNNAMED:
        return [label]
    if _follows_scores(reading, label):
        rivals = [name for name in rivals[:_MOST_COMPARED] if not _follows_scores(reading, name)]
        rivals = [name for name in rivals if len(columns.classes(name).names) > 1]
        named = [name for name in rivals if name_rank(columns, name) >= OUTCOME]
        if len(named) == 1:
            _set_aside(reading, label, named[0])
            return named
        return [label, *rivals]
    if columns.hint(label) & Hint.LABEL and _beside_confidence(reading, label):
        columns.fetch(rivals[:_MOST_COMPARED])
        kappas = {
            n: evidence.agreement(columns.classes(label), columns.classes(n)) for n in rivals[:_MOST_COMPARED]
        }
        return [label, *(name for name, kappa in kappas.items() if evidence.RELATED <= kappa < 1)]
    return [label]


def _rivals(reading: Reading, label: str, names: Sequence[str]) -> list[str]:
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


def _scores(reading: Reading) -> list[str]:
    columns = reading.columns
    names = list(reading.roles.scores) or named_scores(reading)
    if not names:
        names = [
            n
            for n in reading.free_columns()
            if could_be_score(columns, n) and columns.sketch(n).is_fractional
        ]
    return names


def _names_scores(reading: Reading, name: str, *, by_words: bool) -> bool:
    """Whether score columns are named after this column's classes. Any flag has classes 0 and 1."""
    known = reading.columns.sketch(name).class_names
    if by_words and all(conventions.polarity(n) is not None or n.lstrip("-").isdigit() for n in known):
        return False
    matcher = Matcher(known)
    scores = list(reading.roles.scores) or [
        n for n in reading.free_columns() if reading.columns.sketch(n).is_fractional
    ]
    families = matcher.families(scores)
    if families and 2 * len(families[0].class_of) > len(known) > 1:
        return True
    named = (score for family in families for score in family.class_of)
    return len(known) <= 3 and any(
        matcher.class_named_by(score) and reading.columns.sketch(score).is_unit for score in named
    )


def _follows_scores(reading: Reading, name: str) -> bool:
    """Whether the column is exactly a cut of a score, or the class with the highest score."""
    columns = reading.columns
    head = columns.sketch(name).classes
    if head is None:
        return False
    if len(head.names) <= 2:
        for score in _scores(reading)[:_MOST_COMPARED]:
            first = columns.sketch(score).numbers
            if first is None or not evidence.is_cut(first, head.codes == 0, head.codes == 1):
                continue
            classes, values = columns.classes(name), numbers_or_none(columns.cells(score, numeric=True))
            if len(classes.names) != 2 or values is None:
                continue
            if evidence.is_cut(values, classes.codes == 0, classes.codes == 1):
                return True
    return _is_highest(reading, name)


def _is_highest(reading: Reading, name: str) -> bool:
    columns = reading.columns
    head = columns.sketch(name).class_names
    sets = [list(reading.roles.scores)] if reading.roles.scores else class_columns(reading, head)
    for names in sets[:1]:
        if len(names) < 3:
            continue
        classes = columns.classes(name)
        group = match_columns(names, classes.names)
        columns.fetch(numeric=names)
        own, best = np.full(len(classes.codes), np.nan), np.full(len(classes.codes), -np.inf)
        code_of = {known: code for code, known in enumerate(classes.names)}
        for column, known in zip(group.columns, group.classes, strict=True):
            np.fmax(best, columns.numbers(column), out=best)
            np.copyto(own, columns.numbers(column), where=classes.codes == code_of.get(known, -2))
        return set(classes.names) <= set(group.classes) and not (own < best).any()
    return False


def _beside_confidence(reading: Reading, label: str) -> bool:
    columns, scores = reading.columns, _scores(reading)
    if len(scores) != 1 or (head := columns.sketch(scores[0]).numbers) is None:
        return False
    class_count = len(columns.classes(label).names)
    return evidence.fits_top_score(head, class_count) and evidence.fits_top_score(
        columns.numbers(scores[0]), class_count
    )


def _set_aside(reading: Reading, suspect: str, label: str) -> None:
    message = Message(
        "label_is_prediction",
        "{column} follows exactly from the scores, so it is taken for the model's prediction, "
        "and {other} for the true class.",
        column=quoted(suspect),
        other=quoted(label),
    )
    _offer(reading, message, suspect)


def _offer(reading: Reading, message: Message, label: str) -> None:
    reading.note(
        message,
        Message("use_label", "Use {column} as the true class", column=quoted(label)),
        labels=(label,),
        task=None,
        positive=None,
        predicted=None,
        confidence_of_predicted=None,
        other_classes=None,
    )


def _note_if_unsupported(reading: Reading, label: str) -> None:
    columns = reading.columns
    if name_rank(columns, label) > UNNAMED or len(columns.names) <= 2 or not columns.table.has_header:
        return
    subjects = {subject_of(name) for name in columns.names if columns.hint(name) & MODEL_OUTPUT}
    if subject_of(label) not in subjects and not _names_scores(reading, label, by_words=True):
        reading.note(
            Message(
                "label_guessed",
                "{column} is taken for the true class by its values alone; check that it is.",
                column=quoted(label),
            )
        )
