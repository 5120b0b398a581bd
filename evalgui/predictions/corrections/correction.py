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


def merged(earlier: Iterable[Correction], later: Iterable[Correction]) -> tuple[Correction, ...]:
    """Of two corrections of one label, the later stays. In one file, rows that share an ID stay apart."""
    found: dict[object, Correction] = {}
    latest_data = {}
    for one in (*earlier, *later):
        place = one.column, one.id_column, one.id, one.data, one.row
        found.pop(place, None)
        found[place], latest_data[one.column, one.id_column, one.id] = one, one.data
    return tuple(
        one
        for one in found.values()
        if not one.id or one.data == latest_data[one.column, one.id_column, one.id]
    )
