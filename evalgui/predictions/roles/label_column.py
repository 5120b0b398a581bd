"""Which column holds the true class."""

from collections.abc import Callable, Sequence

from evalgui.messages import N_, InputError, Message, listed, quoted
from evalgui.predictions.columns import Columns
from evalgui.predictions.predictions import Question
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions, evidence, suspects
from evalgui.predictions.roles.label_fit import OUTCOME, TRAIT, TRUTH, UNNAMED, could_be_label, name_rank
from evalgui.predictions.roles.matching import Matcher
from evalgui.predictions.roles.predicted_column import share_classes
from evalgui.predictions.roles.score_columns import named_scores
from evalgui.tables.name_hints import MODEL_OUTPUT, Hint, subject_of

_MOST_UNNAMED_CLASSES = 3  # two, and a stray one


def label_candidates(reading: Reading, among: Sequence[str]) -> list[str]:
    """The likeliest column by the first rows, then those that could rival it."""
    columns = reading.columns
    free = set(reading.free_columns())
    names = [name for name in among if name in free and could_be_label(columns, name)]
    if any(name_rank(columns, name) >= OUTCOME and not _is_unique(columns, name) for name in names):
        names = [name for name in names if not _is_unique(columns, name)]  # such as a payment's `reference`
    if not names or (len(names) == 1 and (name_rank(columns, names[0]) > TRAIT or len(columns.names) <= 2)):
        return names
    ranks = {name: name_rank(columns, name) for name in names}
    outputs = {subject_of(name) for name in columns.names if columns.hint(name) & MODEL_OUTPUT}
    for name in names:
        if ranks[name] < OUTCOME and subject_of(name) in outputs - {""}:
            ranks[name] = OUTCOME  # `readmitted` beside `readmitted_probability`
    by_words = [name for name in names if _names_scores(reading, name, by_words=True)]
    if by_words and (max(ranks.values()) < TRUTH or TRUTH in map(ranks.__getitem__, by_words)):
        names = by_words
    elif max(ranks.values()) == TRAIT:
        return []
    best = max(ranks[name] for name in names)
    return [name for name in names if ranks[name] == best]


def _is_unique(columns: Columns, name: str) -> bool:
    classes = columns.sketch(name).classes
    return classes is not None and 3 < len(classes.names) == sum(classes.counts)


def choose_label(reading: Reading, among: Sequence[str], candidates: list[str]) -> None:
    if len(candidates) > 1:
        candidates = _narrow(reading, candidates)
    own = reading.columns.layout.ending[:1]
    if len(candidates) == 2 and candidates[1:] == list(own):
        # The layout may tell the tool's own prediction from the truth before it.
        if suspects.unless_predicted(reading, own[0], candidates) == candidates[:1]:
            candidates = candidates[:1]
    elif len(candidates) == 1:
        candidates = suspects.unless_predicted(reading, candidates[0], among)
    if not candidates:
        raise Question(
            "no_label",
            "No column of {file} is clearly the true class; choose one of {columns}, "
            "or take the labels from a second file.",
            option="--label",
            file=reading.columns.table.name,
            columns=listed(among),
        )
    if len(candidates) > 1:
        if not reading.roles.scores and len(scores := named_scores(reading)) == 1:
            reading.settle(scores=tuple(scores))
        raise Question(
            "which_label",
            "More than one column could be the true class: {columns}; choose one.",
            option="--label",
            columns=listed(candidates),
        )
    _note_if_unsupported(reading, candidates[0])
    reading.settle(labels=(candidates[0],))


def empty_label(name: str) -> InputError:
    return InputError(
        "empty_label",
        "Column {column} has no class in any of its rows; choose another column.",
        option="--label",
        column=quoted(name),
    )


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
    if not 1 < len(names) <= suspects.MOST_COMPARED or any(columns.sketch(n).classes is None for n in names):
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
    cuts = [name for name in names if suspects.follows_scores(reading, name)]
    rest = [name for name in names if name not in cuts]
    if cuts and len(rest) == 1 and suspects.rivals_of(reading, cuts[0], rest):
        suspects.set_aside(reading, cuts[0], rest[0])
        return rest
    return names


def _names_scores(reading: Reading, name: str, *, by_words: bool) -> bool:
    """Whether score columns are named after this column's classes. Any flag has classes 0 and 1."""
    columns = reading.columns
    known = columns.sketch(name).class_names
    if by_words and all(conventions.polarity(n) is not None or n.lstrip("-").isdigit() for n in known):
        return False
    matcher = Matcher(known)
    scores = reading.roles.scores or [n for n in reading.free_columns() if columns.sketch(n).is_fractional]
    families = matcher.families(scores)
    if families and 2 * len(families[0].class_of) > len(known) > 1:
        return True
    named = (score for family in families for score in family.class_of)
    return len(known) <= 3 and any(matcher.class_named_by(n) and columns.sketch(n).is_unit for n in named)


def _note_if_unsupported(reading: Reading, label: str) -> None:
    columns = reading.columns
    if name_rank(columns, label) > UNNAMED or len(columns.names) <= 2 or not columns.table.has_header:
        return
    head = columns.sketch(label).classes
    for name in columns.names:
        predicted = columns.sketch(name).classes if columns.hint(name) & Hint.PREDICTED else None
        if head and predicted and evidence.agreement(head, predicted) >= evidence.RELATED:
            return
    subjects = {subject_of(name) for name in columns.names if columns.hint(name) & MODEL_OUTPUT}
    if subject_of(label) not in subjects and not _names_scores(reading, label, by_words=True):
        template = N_(
            "{column} is used as the true class only because of its values; check that this is right."
        )
        reading.note(Message("label_guessed", template, column=quoted(label)))
