"""How far inference sees nested fields. Any of them can be named for a role."""

import re
from collections.abc import Mapping

import pyarrow as pa

from evalgui.tables.column_marks import Mark, stored_names
from evalgui.tables.name_hints import ANY_SCORE, MODEL_OUTPUT, NEVER_INFERRED, Hint, hint_of
from evalgui.tables.sketch import Sketch

_ANY_TRUTH = Hint.TRUTH | Hint.LABEL | Hint.OUTCOME
_FEW_CLASSES = 10
_OUTPUT = re.compile(r"(?<![a-z])outputs?(?![a-z])", re.IGNORECASE)


def _own_hint(path: str) -> Hint:
    key = path.rpartition(".")[2]
    return hint_of(key if _OUTPUT.fullmatch(key) else _OUTPUT.sub("", key))  # `output_tokens` is no score


def field_hint(path: str) -> Hint:
    """A field has its records' role: `output.class` is a prediction, `instance.y` no row number."""
    records = _OUTPUT.sub("predicted", path.rpartition(".")[0])
    return _own_hint(path) | hint_of(records) & (MODEL_OUTPUT | Hint.TRUTH | Hint.LABEL)


def only_if_named(head: pa.Table, marks: Mapping[str, Mark]) -> set[str]:
    """The columns that inference passes over. Fields are among them if the file's own columns will do."""
    passed = {name for name, mark in marks.items() if mark in (Mark.RECORD, Mark.PART, Mark.VISIBILITY)}
    fields = {name for name, mark in marks.items() if mark is Mark.FIELD}
    own = [name for name in stored_names(head) if name not in passed] if fields else []
    if any(map(_names_a_truth, own)) and any(_is_a_score(name, head) for name in own):
        return passed | fields
    return passed | {name for name in fields if _only_describes(name, Sketch(head[name]))}


def _only_describes(path: str, sketch: Sketch) -> bool:
    """Whether neither its own key nor its values suggest a role, as with `score.type` or `output.seconds`."""
    if _own_hint(path) or sketch.is_vector:
        return False
    is_among_scores = bool(field_hint(path) & ANY_SCORE)
    if not sketch.is_numeric:
        return is_among_scores
    distinct = len(sketch.class_names)
    return distinct == 1 or not (is_among_scores or sketch.is_unit or 0 < distinct <= _FEW_CLASSES)


def _names_a_truth(name: str) -> bool:
    return bool(hint_of(name) & _ANY_TRUTH) and not hint_of(name) & (MODEL_OUTPUT | NEVER_INFERRED)


def _is_a_score(name: str, head: pa.Table) -> bool:
    hint, sketch = hint_of(name), Sketch(head[name])
    if not hint & MODEL_OUTPUT:
        return False
    return sketch.is_vector or (sketch.is_numeric if hint & ANY_SCORE else sketch.is_fractional)
