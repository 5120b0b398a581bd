"""The four cells of a confusion matrix."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from evalgui.core.arrays import Floats, Numbers, ratio

Cell = Literal["tp", "fp", "fn", "tn"]
CELLS: tuple[Cell, ...] = ("tp", "fp", "fn", "tn")
Costs = Mapping[Cell, float | Floats]  # for each cell one number, or one for each input row


@dataclass(frozen=True)
class Counts:
    """Weighted totals at one threshold, or arrays of them at many.

    They are floats even when whole: products of counts overflow int64 at 200,000 rows.
    """

    tp: Numbers
    fp: Numbers
    fn: Numbers
    tn: Numbers
    cost: Numbers = float("nan")
    amounts: "Counts | None" = None  # the money in each cell, where an amount column is named

    # Beside the cells: the weight of the rows with no label that pass, and of all those rows.
    unlabelled: tuple[Numbers, float] = field(default=(0.0, 0.0), kw_only=True)

    def __getitem__(self, cell: Cell) -> Numbers:
        return getattr(self, cell)

    def plus(self, other: "Counts", times: float = 1.0) -> "Counts":
        """Add the totals of other labelled rows, or with -1 take them away."""
        tp, fp, fn, tn = (self[cell] + times * other[cell] for cell in CELLS)
        amounts = self.amounts and other.amounts and self.amounts.plus(other.amounts, times)
        passed, total = (
            mine + times * theirs for mine, theirs in zip(self.unlabelled, other.unlabelled, strict=True)
        )
        return Counts(tp, fp, fn, tn, self.cost + times * other.cost, amounts, unlabelled=(passed, total))

    def rate(self, cell: Cell) -> Numbers:
        """Give a cell's share of its true class: that of "tp" is the true positive rate, and so on."""
        return ratio(self[cell], self.positives if cell in ("tp", "fn") else self.negatives)

    @property
    def positives(self) -> Numbers:
        return self.tp + self.fn

    @property
    def negatives(self) -> Numbers:
        return self.fp + self.tn

    @property
    def flagged(self) -> Numbers:
        return self.tp + self.fp

    @property
    def unflagged(self) -> Numbers:
        return self.fn + self.tn

    @property
    def total(self) -> Numbers:
        return self.positives + self.negatives


@dataclass(frozen=True, kw_only=True)
class UnlabelledCounts(Counts):
    """Totals of rows with no label: how many are flagged is known, and every cell is NaN."""

    flags: Numbers
    passes: Numbers

    @classmethod
    def of(cls, flags: Numbers, passes: Numbers) -> "UnlabelledCounts":
        unknown = flags * float("nan")
        return cls(unknown, unknown, unknown, unknown, unknown, flags=flags, passes=passes)

    @property
    def flagged(self) -> Numbers:
        return self.flags

    @property
    def unflagged(self) -> Numbers:
        return self.passes

    @property
    def total(self) -> Numbers:
        return self.flags + self.passes
