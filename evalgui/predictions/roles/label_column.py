"""Which column holds the true class."""

from collections.abc import Sequence

from evalgui.messages import N_, InputError, Message, listed, quoted
from evalgui.predictions.questions import Question
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import evidence, suspects
from evalgui.predictions.roles.label_fit import could_be_label
from evalgui.predictions.roles.label_signs import AMONG_COPIES, IN_ALL_ROWS, IN_FIRST_ROWS, LabelSigns
from evalgui.predictions.roles.score_columns import named_scores
from evalgui.predictions.roles.weighing import likeliest
from evalgui.tables.name_hints import Hint


def label_candidates(reading: Reading, among: Sequence[str]) -> list[str]:
    """The columns that the first rows show to be likeliest."""
    columns = reading.columns
    free = set(reading.free_columns())
    names = [name for name in among if name in free and could_be_label(columns, name)]
    if len(names) == 1 and len(columns.names) <= 2:
        return names
    signs = LabelSigns(reading, names)
    return likeliest(list(filter(signs.is_possible, names)), signs, IN_FIRST_ROWS)


def choose_label(reading: Reading, among: Sequence[str], candidates: list[str]) -> None:
    if not candidates:
        raise Question(
            "no_label",
            "No column of {file} is clearly the true class; choose one of {columns}, "
            "or take the labels from a second file.",
            option="--label",
            file=reading.columns.table.name,
            columns=listed(among),
        )
    signs = LabelSigns(reading, candidates)
    candidates = suspects.without_predictions(reading, _by_all_rows(reading, signs, candidates), among)
    if len(candidates) > 1:
        if not reading.roles.scores and len(scores := named_scores(reading)) == 1:
            reading.settle(scores=tuple(scores))
        raise Question(
            "which_label",
            "More than one column could be the true class: {columns}; choose one.",
            option="--label",
            columns=listed(candidates),
        )
    if not signs.is_supported(candidates[0]):
        _note_if_guessed(reading, candidates[0])
    reading.settle(labels=(candidates[0],))


def empty_label(name: str) -> InputError:
    return InputError(
        "empty_label",
        "Column {column} has no class in any of its rows; choose another column.",
        option="--label",
        column=quoted(name),
    )


def _by_all_rows(reading: Reading, signs: LabelSigns, names: list[str]) -> list[str]:
    columns = reading.columns
    if not 1 < len(names) <= suspects.MOST_COMPARED or any(columns.sketch(n).classes is None for n in names):
        return names
    columns.fetch(names)
    names = likeliest(names, signs, IN_ALL_ROWS)
    if not all(evidence.are_relabelled(columns.classes(names[0]), columns.classes(n)) for n in names[1:]):
        return names
    names = likeliest(names, signs, AMONG_COPIES)
    first, *others = map(columns.classes, names)
    # Two columns with the same classes the other way round leave a real choice.
    is_respelt = any(set(other.keys) != set(first.keys) for other in others)
    return names[:1] if is_respelt or all(evidence.agreement(first, one) == 1 for one in others) else names


def _note_if_guessed(reading: Reading, label: str) -> None:
    columns = reading.columns
    if len(columns.names) <= 2 or not columns.table.has_header:
        return
    head = columns.sketch(label).classes
    for name in columns.names:
        predicted = columns.sketch(name).classes if columns.hint(name) & Hint.PREDICTED else None
        if head and predicted and evidence.agreement(head, predicted) >= evidence.RELATED:
            return
    template = N_("{column} is used as the true class only because of its values; check that this is right.")
    reading.note(Message("label_guessed", template, column=quoted(label)))
