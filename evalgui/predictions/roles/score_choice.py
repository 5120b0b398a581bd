"""Which columns hold the scores."""

from collections.abc import Sequence
from itertools import islice

from evalgui.messages import N_, Message, listed
from evalgui.predictions.questions import Question
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions
from evalgui.predictions.roles.from_truth import calculated_from_truth, note_from_truth
from evalgui.predictions.roles.graded_columns import grades_beside_marker, ordered_by_user
from evalgui.predictions.roles.positive import which_cases
from evalgui.predictions.roles.predicted_column import only_one, predicted_candidates
from evalgui.predictions.roles.score_columns import (
    class_columns,
    could_be_score,
    named_scores,
    possible_scores,
)
from evalgui.predictions.roles.score_groups import are_class_scores, known_classes, spread_columns
from evalgui.predictions.roles.score_signs import SOURCES, ScoreSearch, likeliest_named
from evalgui.predictions.roles.spelling import prediction_columns
from evalgui.predictions.roles.unnamed_classes import runs_of_shares
from evalgui.tables.class_columns import Classes
from evalgui.tables.name_hints import ANY_SCORE, MODEL_OUTPUT, Hint, subject_of

_MOST_GUESSED = 3
COMPARE = Message("compare_scores", "Compare them")


def likely_scores(reading: Reading, known: Sequence[str]) -> list[str]:
    """The columns worth reading along with the label, whose first rows hold the classes `known`."""
    columns = reading.columns
    if found := spread_columns(columns) or next(iter(class_columns(reading, known)), []):
        return found
    if named := named_scores(reading):
        return likeliest_named(reading, named)[:_MOST_GUESSED]
    fractional = [name for name in possible_scores(reading) if columns.sketch(name).is_fractional]
    return fractional if len(fractional) <= _MOST_GUESSED else []


def choose_scores(reading: Reading, label: Classes) -> None:
    """Settle the scores; or, where there are none, the hard predictions."""
    if not reading.roles.scores:
        reading.settle(scores=ordered_by_user(reading))
    known = known_classes(label)
    predicted = predicted_candidates(reading, known)
    unfit = calculated_from_truth(reading, reading.roles.scores or possible_scores(reading), predicted)
    if not reading.roles.scores:
        two_classes = len(known) - len(conventions.strays(label, or_rare=True)) <= 2
        _infer_scores(ScoreSearch(reading, known, two_classes, predicted, unfit))
    note_from_truth(reading, unfit)


def note_other_scores(
    reading: Reading, others: Sequence[str], button: Message | None = None, scores: Sequence[str] = ()
) -> None:
    """Name the columns that were passed over. `button` offers to use `scores`."""
    message = Message(
        "other_scores",
        "The results are for {used}. These could be a model's scores too, but are not used: {columns}.",
        used=listed(reading.roles.scores or [reading.roles.predicted]),
        columns=listed(others),
    )
    if button:
        reading.note(message, button, scores=tuple(scores))
    else:
        reading.note(message)


def _infer_scores(search: ScoreSearch) -> None:
    reading = search.reading
    known = search.known
    two_classes = search.two_classes
    predicted = search.predicted
    options = next((found for source in SOURCES if (found := source(search)) is not None), [])
    if len(options) > 1 and all(len(names) == 1 for names in options):
        confidences = [names for names in options if reading.columns.hint(names[0]) & Hint.CONFIDENCE]
        if reading.roles.predicted and len(confidences) != 1:
            options = []
        elif predicted and not two_classes and len(confidences) == 1:
            options = confidences
        elif not two_classes and not reading.roles.names_a_side:
            options = _class_scores_or_markers(reading, known, options)
    if len(options) > 1:
        options = _named_after_truth(reading, options)
    if len(options) > 1:
        raise _which_score(reading, [name for names in options for name in names], search.unfit)
    if options:
        scores = options[0]
        reading.settle(scores=tuple(scores))
        is_marker = len(scores) == 1 and not reading.columns.hint(scores[0]) & MODEL_OUTPUT
        if is_marker and two_classes and not predicted and (grades := grades_beside_marker(reading, known)):
            note_other_scores(reading, grades, COMPARE, [*scores, *grades])
        return
    named = prediction_columns(reading, known)
    _choose_predicted(reading, named or predicted_candidates(reading, known, named=False))
    for shares in islice(runs_of_shares(reading, search.numeric, len(known)), 1):
        note_other_scores(reading, shares)


def _named_after_truth(reading: Reading, options: list[list[str]]) -> list[list[str]]:
    """Take `prob_churn` as the score of `churn`, where the others are only some kind of `score`."""
    columns, subjects = reading.columns, set(map(subject_of, reading.roles.labels)) - {""}
    names = [name for names in options for name in names]
    outputs = [name for name in names if columns.hint(name) & MODEL_OUTPUT & ~Hint.SCORE]
    others = [name for name in names if name not in outputs]
    if len(names) > len(options) or len(outputs) != 1 or subject_of(outputs[0]) not in subjects:
        return options
    if any(subject_of(name) in {"", *subjects} for name in others):
        return options
    reading.settle(scores=tuple(outputs))
    note_other_scores(reading, others, COMPARE, [*outputs, *others])
    return [outputs]


def _which_score(reading: Reading, likely: list[str], unfit: list[str]) -> Question:
    template = N_("More than one column could be the score: {columns}; choose one, or several to compare.")
    others = [name for name in _numeric_columns(reading) if name not in {*likely, *unfit}]
    if others:
        template = N_(
            "More than one column could be the score: {columns}, or else {others}; choose one, or several to "
            "compare."
        )
    return Question("which_score", template, option="--score", columns=listed(likely), others=listed(others))


def _numeric_columns(reading: Reading) -> list[str]:
    """Every free column of numbers, with the likeliest score first."""
    columns = reading.columns
    names = [name for name in reading.free_columns() if columns.sketch(name).is_numeric]
    return sorted(names, key=lambda n: (not could_be_score(columns, n), not columns.sketch(n).is_fractional))


def _class_scores_or_markers(reading: Reading, known: list[str], options: list[list[str]]) -> list[list[str]]:
    """Take single columns together if they are one model's scores. For markers, ask which are the cases."""
    names, task = [option[0] for option in options], reading.roles.task
    if len(names) >= len(known) and (task == "multiclass" or are_class_scores(reading.columns, names, known)):
        return [names]
    if task is None and not any(reading.columns.sketch(name).is_vector for name in names):
        raise which_cases(reading.roles.labels[0], known)
    return options


def _choose_predicted(reading: Reading, candidates: list[str]) -> None:
    if not candidates:
        for name in reading.free_columns(ANY_SCORE):
            if not subject_of(name):
                reading.columns.numbers(name)  # raises the more telling error: which cell is no number
                if reading.roles.skips_bad_cells or reading.roles.missing:
                    reading.settle(scores=(name,))
                    return
        offered = dict.fromkeys([*_numeric_columns(reading), *reading.free_columns()])
        raise Question(
            "no_score",
            "No column of {file} is clearly a score or a prediction; choose one of {columns}.",
            option="--score",
            file=reading.columns.table.name,
            columns=listed(offered or reading.columns.names),
        )
    reading.settle(predicted=only_one(candidates))
