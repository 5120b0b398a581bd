"""What an engine does for a tally."""

from collections.abc import Generator, Sequence
from typing import Protocol

import pyarrow as pa

from evalgui.core.arrays import Floats
from evalgui.progress import Progress
from evalgui.tables.table import Table
from evalgui.tallying.recipe import Recipe
from evalgui.tallying.score_edges import ScoreGrid

SAMPLED_SCORES = 1_000_000
# The cells of rows that are left out: because they lack this model's score, or another's.
NO_SCORE, NO_OTHER_SCORE = -1, -2


class Engine(Protocol):
    """Runs the SQL of `queries`. Labels and segments come back as text."""

    head: Table  # the first rows
    rows_filtered: int  # known after the survey

    def survey(self, recipe: Recipe, estimate: bool, progress: Progress) -> pa.Table: ...

    def quantiles(self, recipe: Recipe, levels: Floats, rows: int) -> list[Floats]:
        """Find each model's approximate scores at `levels`. `rows` is how many the survey found scored."""

    def count(
        self, recipe: Recipe, grids: Sequence[ScoreGrid] | None, progress: Progress
    ) -> Generator[pa.Table]: ...
