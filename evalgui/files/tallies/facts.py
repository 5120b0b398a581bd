"""What a tally holds beyond the arrays of ordinary predictions, and what it cannot offer."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from evalgui.core.arrays import Booleans, Floats, Integers
from evalgui.core.coarse import Groups
from evalgui.messages import Message

if TYPE_CHECKING:
    from evalgui.files.predictions import Predictions

NO_ROWS = Message("tally_no_rows", "A tally holds counts, not rows, so there are none to list.")
NO_PAIRS = Message(
    "tally_no_pairs", "A tally counts each model apart, so they cannot be compared row by row."
)
NO_CLUSTERS = Message(
    "tally_no_clusters",
    "A tally does not know which rows belong together, so it has no clusters; "
    "open the data itself for those.",
)
NO_COST_INTERVAL = Message("tally_no_cost_interval", "A tally holds sums of amounts, but not their spread.")


@dataclass(frozen=True, eq=False)
class TallyFacts:
    """`Predictions.counts` holds the real cases behind each entry, and `weights` their summed weight.

    All models share one list of entries, so that a segment or a cost is worked out once. An entry
    counts for its own model, and is zero for the others.
    """

    rows: Integers  # how many rows of the source each entry stands for
    left_out: int = 0  # rows of the source
    models: Mapping[str, "Predictions"] = field(default_factory=dict)
    squares: Floats | None = None  # each entry's sum of squared weights, where there are weights
    groups: Mapping[str, Groups] = field(default_factory=dict)  # of the models whose scores are coarsened

    @property
    def is_coarse(self) -> bool:
        return bool(self.groups)

    def take(self, entries: Integers | Booleans) -> "TallyFacts":
        """For some entries of one model's predictions."""
        squares = None if self.squares is None else self.squares[entries]
        return replace(self, rows=self.rows[entries], left_out=0, models={}, squares=squares)


def rows_used(predictions: "Predictions") -> int:
    """How many rows of the user's data are evaluated."""
    return int(predictions.tally.rows.sum()) if predictions.tally else predictions.size


def rows_left_out(predictions: "Predictions") -> int:
    return predictions.tally.left_out if predictions.tally else len(predictions.skipped)


def groups_of(predictions: "Predictions", model: str) -> Groups | None:
    return predictions.tally.groups.get(model) if predictions.tally else None
