"""Which column holds the hard predictions."""

from collections.abc import Sequence

from evalgui.messages import listed
from evalgui.predictions.questions import Question
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions, evidence
from evalgui.tables.column_use import Use
from evalgui.tables.name_hints import ANY_SCORE, NEVER_INFERRED, Hint, subject_of


def share_classes(names: Sequence[str], known: Sequence[str]) -> bool:
    """Whether `names`, which may come from the first rows alone, are classes of the same kind as `known`."""
    if len(known) == 1:
        known = [known[0], conventions.opposite(known[0])]
    matched = sum(index is not None for index in conventions.counterparts(names, known))
    return 2 * matched > len(names) or (matched > 0 and len(names) <= 2)


def predicted_candidates(reading: Reading, known: Sequence[str], *, named: bool = True) -> list[str]:
    """Columns with the label's classes. `named` keeps those whose names fit a prediction."""
    if reading.roles.predicted:
        return [reading.roles.predicted]
    columns = reading.columns

    def fits(name: str) -> bool:
        hint, sketch = columns.hint(name), columns.sketch(name)
        unfit = NEVER_INFERRED | Hint.TRUTH | Hint.TRAIT
        if hint & Hint.PREDICTED and subject_of(name) in map(subject_of, reading.roles.labels):
            unfit = NEVER_INFERRED  # `real_news_pred` beside `real_news`
        # `predicted_risk_class` speaks of a class, despite its word for a score.
        if hint & unfit or (hint & ANY_SCORE and not hint & Hint.LABEL and sketch.is_numeric):
            return False
        return share_classes(sketch.class_names, known)

    alike = list(filter(fits, reading.free_columns(Hint.PREDICTED | Hint.LABEL if named else None)))
    outright = [name for name in alike if columns.hint(name) & Hint.PREDICTED]
    return outright or [name for name in alike if not _copies_label(reading, name)]


def only_one(candidates: list[str]) -> str:
    if len(candidates) > 1:
        raise Question(
            "which_prediction",
            "More than one column could be the prediction: {columns}; choose one, and the others can then "
            "be compared with it.",
            option="--predicted, --also-predicted",
            columns=listed(candidates),
        )
    return candidates[0]


def _copies_label(reading: Reading, name: str) -> bool:
    columns, labels = reading.columns, reading.roles.labels
    if len(labels) != 1:
        return False
    heads = columns.sketch(labels[0]).classes, columns.sketch(name).classes
    if heads[0] is None or heads[1] is None or not evidence.are_relabelled(heads[0], heads[1]):
        return False
    return evidence.are_relabelled(columns.classes(labels[0]), columns.classes(name, Use.PREDICTED))
