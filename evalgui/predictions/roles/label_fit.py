"""How well one column, taken alone, fits the role of the true class."""

import re

from evalgui.predictions.columns import Columns
from evalgui.predictions.roles.conventions import are_conventional
from evalgui.tables.name_hints import ANY_SCORE, NEVER_INFERRED, Hint, hint_of, subject_of, words_of

TRAIT, UNNAMED, OUTCOME, LABEL, TRUTH = range(5)  # how strongly a name says "true class"
_MOST_GRADES = 10  # `true_rating` holds classes, `label_score` does not
_NOTES = re.compile(
    r"(\b(notes?|comments?|remarks?|reasons?|reasoning|rationale|explanation|justification)"
    r"|备注|備註|说明|說明|理由|原因|意见)[ \d]*$"
)
_FILE_NAME = re.compile(
    r".+\.(jpe?g|png|gif|bmp|tiff?|webp|dcm|nii|svs|wav|mp[34]|flac|ogg|avi|txt|csv|json|xml|pdf|np[yz]|gz)",
    re.IGNORECASE,
)


def name_rank(columns: Columns, name: str) -> int:
    hint = columns.hint(name)
    if hint & Hint.TRAIT or _holds_notes(columns, name):
        return TRAIT
    if name.endswith("_y") and f"{name[:-2]}_x" in columns.names and not hint_of(name[:-2]):
        return UNNAMED  # pandas tells two files' columns apart by _x and _y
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
    if sketch.sample and all(_FILE_NAME.fullmatch(str(cell)) for cell in sketch.sample):
        return False
    distinct = len(sketch.classes.names)
    repeats = distinct <= 3 or distinct < sum(sketch.classes.counts)
    return distinct > 0 and repeats and not sketch.is_row_number


def _holds_notes(columns: Columns, name: str) -> bool:
    """`human_notes` does, but not a `toxic_comment` of yes and no."""
    if not _NOTES.search(" ".join(words_of(name))):
        return False
    sketch = columns.sketch(name)
    return not (sketch.sample and sketch.is_numeric) and not are_conventional(sketch.class_names)
