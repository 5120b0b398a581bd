"""The exports of well-known tools, where their column names say more than the words in them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import pyarrow as pa

from evalgui.tables.column_marks import Mark, marks_of, stored_names
from evalgui.tables.name_hints import Hint, hint_of
from evalgui.tables.sketch import Sketch
from evalgui.tables.values import class_key


@dataclass(frozen=True)
class KnownExport:
    """Patterns match whole column names, whatever their letter case."""

    tool: str
    signature: tuple[str, ...]  # each of these matches some column
    hints: Mapping[str, Hint] = field(default_factory=dict)  # the first that matches replaces the name's own
    spread: str | None = None  # this column and the unnamed ones after it hold one score a class
    added: tuple[str, str] | None = (
        None  # the names of two columns side by side; the first may be the prediction
    )

    def hint_of(self, name: str) -> Hint | None:
        return next((hint for pattern, hint in self.hints.items() if _matches(pattern, name)), None)


_UNUSED = Hint.BOOKKEEPING

LAYOUTS = (
    KnownExport(
        "PyCaret",
        ("prediction_label", "prediction_score.*"),
        {"prediction_score": Hint.CONFIDENCE, "prediction_score_.+": Hint.PROBABILITY},
    ),
    KnownExport(
        "Weka",
        ("inst#", "actual", "predicted"),
        {"prediction": Hint.CONFIDENCE, "distribution": Hint.PROBABILITY},
        spread="distribution",
    ),
    KnownExport(
        "OpenML",
        ("row_id", "prediction", "correct"),
        {"correct": Hint.TRUTH, "sample": _UNUSED, r"confidence\..+": Hint.PROBABILITY},
    ),
    KnownExport("ML.NET", ("score", "probability", "assigned|predictedlabel"), {"score|features": _UNUSED}),
    KnownExport(
        "Spark",
        ("probability", "prediction", "rawprediction|features"),
        {"rawprediction|.*features": _UNUSED},
    ),
    KnownExport(
        "H2O", ("predict", "p.+"), {"cal_p.+|stderr": _UNUSED, "p(-?[0-9]+|true|false)": Hint.PROBABILITY}
    ),
    KnownExport(
        "tidymodels",
        (r"\.pred_.+",),
        {r"\.pred_class": Hint.PREDICTED, r"\.pred_.+": Hint.PROBABILITY, r"\.config|\.iter|id2?": _UNUSED},
    ),
    KnownExport(
        "DataRobot",
        (".+_prediction", "positive_class|deployment_approval_status|prediction_status"),
        {"positive_class|deployment_approval_status|prediction_status|explanation_.+": _UNUSED},
    ),
    KnownExport(
        "SAS",
        ("_level_|_into_",),
        {"_level_": _UNUSED, "_from_": Hint.TRUTH, "_into_": Hint.PREDICTED, "ip_.+": Hint.PROBABILITY},
    ),
    KnownExport(
        "SPSS",
        (r"(?-i:PRE)_\d+",),
        {r"pre_\d+": Hint.PROBABILITY, r"pgr_\d+": Hint.PREDICTED, r"(res|[lsz]re|dev|coo|lev)_\d+": _UNUSED},
    ),
    KnownExport("PyCaret 2", (), added=("Label", "Score")),
    KnownExport("AutoGluon", ("pred|label|class", ".+_proba"), {".+_proba": Hint.PROBABILITY}),
    KnownExport("Hugging Face", ("sequence", "labels", "scores"), {"sequence|labels": _UNUSED}),
    KnownExport("scikit-learn", ("y_(true|test|val|valid)",), {"y_(true|test|val|valid)": Hint.TRUTH}),
)
_UNKNOWN = KnownExport("", ())


def layout_of(names: Sequence[str]) -> KnownExport:
    for layout in LAYOUTS:
        has_added = not layout.added or layout.added in pairwise(names)
        if has_added and all(any(_matches(pattern, name) for name in names) for pattern in layout.signature):
            return layout
    return _UNKNOWN


def layout_of_table(head: pa.Table) -> KnownExport:
    """As `layout_of`, with the exports whose columns are named after the user's own target or model."""
    names = stored_names(head)
    found = _named_after_models(head, names) | _named_after_target(head, names)
    found |= {name: Hint.TRUTH for name, mark in marks_of(head).items() if mark is Mark.TRUTH}
    layout = layout_of(names)
    exact = {f"(?-i:{re.escape(name)})": hint for name, hint in found.items()}
    return replace(layout, hints={**exact, **layout.hints}) if exact else layout


def _named_after_target(head: pa.Table, names: Sequence[str]) -> dict[str, Hint]:
    """BigQuery ML adds `predicted_TARGET_probs`; Vertex AI `predicted_TARGET` or `TARGET_CLASS_scores`."""
    found, present = {}, set(names)
    for name in names:
        listed = re.fullmatch(r"predicted_(.+?)(_probs)?", name)
        if listed and Sketch(head[name]).names_classes:
            found[name] = Hint.PROBABILITY
            found |= {listed[1]: Hint.TRUTH} if listed[1] in present else {}
    scores = [name for name in names if re.fullmatch(r".+_.+_scores?", name)]
    for target in {name[:at] for name in scores for at, sign in enumerate(name) if sign == "_"} & present:
        own = [name for name in scores if name.startswith(f"{target}_")]
        classes = [name.removeprefix(f"{target}_").rpartition("_")[0] for name in own]
        if len(own) > 1 and _holds_any(head, target, classes):
            found |= {target: Hint.TRUTH} | dict.fromkeys(own, Hint.PROBABILITY)
    return found


def _named_after_models(head: pa.Table, names: Sequence[str]) -> dict[str, Hint]:
    """Orange adds `MODEL` with the predicted class, `MODEL (CLASS)` and `MODEL (error)`."""
    found, present = {}, set(names)
    columns_of: dict[str, dict[str, str]] = {}
    for name in names:
        model, _, rest = name.partition(" (")
        if model in present and rest.endswith(")") and Sketch(head[name]).is_unit:
            columns_of.setdefault(model, {})[rest[:-1]] = name
    for model, columns in columns_of.items():
        # `disease` beside `disease (yes)` is more likely the truth than a model.
        is_model = not hint_of(model) & (Hint.TRUTH | Hint.LABEL | Hint.OUTCOME)
        if is_model and _holds_any(head, model, list(columns)):
            found[model] = Hint.PREDICTED
            found |= {name: _UNUSED if of == "error" else Hint.PROBABILITY for of, name in columns.items()}
    return found


def _holds_any(head: pa.Table, column: str, classes: Sequence[str]) -> bool:
    return not set(map(class_key, classes)).isdisjoint(map(class_key, Sketch(head[column]).class_names))


def _matches(pattern: str, name: str) -> bool:
    return re.fullmatch(pattern, name.strip(), re.IGNORECASE) is not None
