"""How well one column, taken alone, fits the role of the true class."""

from evalgui.predictions.columns import Columns
from evalgui.tables.name_hints import ANY_SCORE, NEVER_INFERRED, Hint, subject_of

TRAIT, UNNAMED, OUTCOME, LABEL, TRUTH = range(5)  # how strongly a name says "true class"
_MOST_GRADES = 10  # `true_rating` holds classes, `label_score` does not


def name_rank(columns: Columns, name: str) -> int:
    hint = columns.hint(name)
    if hint & Hint.TRAIT:
        return TRAIT
    # `actual_channel` and `class_of_travel` say less than `actual` and `class`.
    subject = subject_of(name, Hint.OUTCOME).rstrip("0123456789")
    qualified = subject not in ("", "name", "id", "text", "test", "val", "valid")
    if hint & Hint.TRUTH:
        return LABEL if qualified and columns.layout.hint_of(name) is None else TRUTH
    if hint & Hint.LABEL:
        return OUTCOME if qualified else LABEL
    return OUTCOME if hint & Hint.OUTCOME else UNNAMED


def could_be_label(columns: Columns, name: str) -> bool:
    hint = columns.hint(name)
    if hint & (NEVER_INFERRED | Hint.PREDICTED):
        return False
    if hint & ANY_SCORE and not hint & (Hint.TRUTH | Hint.LABEL) and columns.sketch(name).is_numeric:
        return False
    sketch, rank = columns.sketch(name), name_rank(columns, name)
    if sketch.classes is None:
        is_list = (sketch.is_nested or sketch.is_vector) and not sketch.names_classes
        return is_list and rank >= OUTCOME and not hint & ANY_SCORE
    if hint & ANY_SCORE and sketch.is_numeric and len(sketch.classes.names) > _MOST_GRADES:
        return False
    if rank >= LABEL:
        return True
    distinct = len(sketch.classes.names)
    repeats = distinct <= 3 or distinct < sum(sketch.classes.counts)
    return distinct > 0 and repeats and not sketch.is_row_number
