"""The exports of well-known tools, where their column names say more than the words in them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from evalgui.tables.name_hints import Hint


@dataclass(frozen=True)
class KnownExport:
    """Patterns match whole column names, whatever their letter case."""

    tool: str
    signature: tuple[str, ...]  # each of these matches some column
    hints: Mapping[str, Hint] = field(default_factory=dict)  # the first that matches replaces the name's own
    spread: str | None = None  # this column and the unnamed ones after it hold one score a class
    added: tuple[str, ...] = ()  # exact names of two columns side by side; the first may be the prediction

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
    KnownExport("SAS", ("_level_",), {"_level_": _UNUSED}),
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


def _matches(pattern: str, name: str) -> bool:
    return re.fullmatch(pattern, name.strip(), re.IGNORECASE) is not None
