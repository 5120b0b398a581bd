"""What a tally holds beyond the arrays of ordinary predictions, and what it cannot offer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from evalgui.core.arrays import Floats
from evalgui.messages import Message

if TYPE_CHECKING:
    from evalgui.files.predictions import Predictions

NO_ROWS = Message("tally_no_rows", "A tally holds counts, not rows, so there are none to list.")
NO_PAIRS = Message(
    "tally_no_pairs", "A tally counts each model apart, so they cannot be compared row by row."
)
NO_COST_INTERVAL = Message("tally_no_cost_interval", "A tally holds sums of amounts, but not their spread.")


@dataclass(frozen=True, eq=False)
class TallyFacts:
    """`Predictions.counts` holds the real rows behind each entry, and `weights` their summed weight."""

    models: Mapping[str, "Predictions"] = field(default_factory=dict)
    squares: Floats | None = None  # each entry's sum of squared weights, where there are weights
