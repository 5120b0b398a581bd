"""How far inference sees nested fields. Any of them can be named for a role."""

from collections.abc import Mapping

import pyarrow as pa

from evalgui.tables.column_marks import Mark, stored_names
from evalgui.tables.name_hints import ANY_SCORE, MODEL_OUTPUT, NEVER_INFERRED, Hint, hint_of
from evalgui.tables.sketch import Sketch

_ANY_TRUTH = Hint.TRUTH | Hint.LABEL | Hint.OUTCOME


def _own_hint(path: str) -> Hint:
    return hint_of(path.rpartition(".")[2])


def field_hint(path: str) -> Hint:
    """`prediction.class` is a prediction, but `instance.label` is no row number."""
    of_last_key = NEVER_INFERRED | Hint.TRAIT | Hint.MONEY_OR_TIME | Hint.OUTCOME
    return hint_of(path) & ~of_last_key | _own_hint(path) & of_last_key


def only_if_named(head: pa.Table, marks: Mapping[str, Mark]) -> set[str]:
    """The columns that inference passes over. Fields are among them if the file's own columns will do."""
    passed = {name for name, mark in marks.items() if mark in (Mark.RECORD, Mark.PART, Mark.VISIBILITY)}
    fields = {name for name, mark in marks.items() if mark is Mark.FIELD}
    own = [name for name in stored_names(head) if name not in passed] if fields else []
    if any(map(_names_a_truth, own)) and any(_is_a_score(name, head) for name in own):
        return passed | fields
    return passed | {name for name in fields if _only_describes(name, Sketch(head[name]))}


def _only_describes(path: str, sketch: Sketch) -> bool:
    """Whether a field says something about a score and is none, as `score.type` and `scores[0].begin` do."""
    if _own_hint(path) or not hint_of(path) & ANY_SCORE or sketch.is_vector:
        return False
    return not sketch.is_numeric or len(sketch.class_names) == 1


def _names_a_truth(name: str) -> bool:
    return bool(hint_of(name) & _ANY_TRUTH) and not hint_of(name) & (MODEL_OUTPUT | NEVER_INFERRED)


def _is_a_score(name: str, head: pa.Table) -> bool:
    hint, sketch = hint_of(name), Sketch(head[name])
    if not hint & MODEL_OUTPUT:
        return False
    return sketch.is_vector or (sketch.is_numeric if hint & ANY_SCORE else sketch.is_fractional)
