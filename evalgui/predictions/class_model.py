"""One model's answers about many classes or labels, and what to call such a model."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from evalgui.core.arrays import Booleans, Floats, Integers, picked, picked_or_none
from evalgui.core.terms import Terms
from evalgui.tables.table import unused_name

_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|.", re.DOTALL)
_SEPARATORS = " _.-:/"


@dataclass(frozen=True, eq=False)
class ClassModel:
    """The fields of `Predictions` that differ from one model to another."""

    scores: Mapping[str, Floats] = field(default_factory=dict)
    predicted: Booleans | Integers | None = None
    confidence: Floats | None = None
    terms: Mapping[str, Terms] = field(default_factory=dict)

    def at(self, positions: Integers) -> "ClassModel":
        return replace(
            self,
            scores={name: picked(scores, positions) for name, scores in self.scores.items()},
            predicted=picked_or_none(self.predicted, positions),
            confidence=picked_or_none(self.confidence, positions),
        )

    def of_label(self, name: str, index: int) -> "ClassModel":
        if self.scores or self.predicted is None:
            return replace(self, scores={name: self.scores[name]}, predicted=None)
        return replace(self, predicted=self.predicted[index])


def models_at(models: Mapping[str, ClassModel], positions: Integers) -> dict[str, ClassModel]:
    return {name: model.at(positions) for name, model in models.items()}


def model_name(columns: Sequence[str], taken: Sequence[str]) -> str:
    """Call a model by what its columns' names share: `new_cat` and `new_dog` are the model `new`."""
    if len(columns) == 1:
        return unused_name(columns[0], taken)
    pieces = [_PIECE.findall(name) for name in columns]
    start, end = _shared_start(pieces), _shared_start([own[::-1] for own in pieces])[::-1]
    name = " ".join(filter(None, ("".join(part).strip(_SEPARATORS) for part in (start, end))))
    if name.startswith("(") and name.endswith(")"):  # only a joined file's name is left
        name = name[1:-1]
    return unused_name(name.replace("( )", "").replace("[ ]", "") or "score", taken)


def _shared_start(names: list[list[str]]) -> list[str]:
    return [alike[0] for alike in takewhile(lambda alike: len(set(alike)) == 1, zip(*names, strict=False))]
