"""What a reader says of one row's label."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

Verdict = Literal["right", "wrong", "unsure"]
NO_LABEL = ""


@dataclass(frozen=True)
class Correction:
    """It finds its row by `id`, or else by `row` for as long as the data is `data`.

    With several labels, `column` names one of them, and the classes are "1" and "0".
    """

    verdict: Verdict
    label: str | None = None  # the true class, where the verdict is "wrong"
    was: str | None = None  # the class in the file, or NO_LABEL. None where a loaded table does not say.
    column: str = ""  # of the labels
    id_column: str | None = None
    id: str | None = None
    row: int | None = None  # counted from 1
    data: str | None = None  # the hash of the data that `row` is in
    model_agreed: bool | None = None  # with the file's label, when the row was read
    is_blind: bool = False  # the row was drawn at random, and read without the model's output
    model: str | None = None  # whose decisions a blind row was drawn by,
    threshold: float | None = None  # and at which threshold
    loaded_from: str = field(default="", compare=False)  # the name of a table's file

    @property
    def place(self) -> tuple[object, ...]:
        """Two corrections of one place are about the same label of the same row."""
        return (self.column, self.id_column, self.id) if self.id else (self.column, self.data, self.row)


def merged(earlier: Iterable[Correction], later: Iterable[Correction]) -> tuple[Correction, ...]:
    """Of two corrections of one place, the later stays."""
    found: dict[object, Correction] = {}
    for one in (*earlier, *later):
        found.pop(one.place, None)
        found[one.place] = one
    return tuple(found.values())
