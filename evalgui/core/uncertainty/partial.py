"""The area under part of the ROC curve."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from evalgui.core.arrays import CACHE_BLOCK, Floats, blocks_of
from evalgui.core.ranking import Ranking
from evalgui.progress import Progress, unwatched

PartialMetric = Literal["specificity", "recall"]


@dataclass(frozen=True)
class PartialRange:
    """The area is that of the other rate, over this range of `metric`."""

    metric: PartialMetric
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low

    def standardised(self, raw: float) -> float:
        """McClish's scale, on which chance is 0.5 and a perfect model 1."""
        return 1 - (self.width - raw) / (self.width * (self.high + self.low))

    def credit(self, above: Floats, at_or_above: Floats) -> Floats:
        """Give what a row adds to the area: a positive for a range of specificity, else a negative."""
        # The row's line rises from 0 at `above` to 1 at `at_or_above`, and stays there.
        climb = np.where(at_or_above > above, at_or_above - above, 1)

        def area_up_to(stop: float) -> Floats:
            run = np.clip(stop, above, at_or_above) - above
            return run * run / (2 * climb) + np.maximum(stop - at_or_above, 0)

        if self.metric == "specificity":
            return area_up_to(1 - self.low) - area_up_to(1 - self.high)
        return self.width - area_up_to(self.high) + area_up_to(self.low)


def partial_auc(ranking: Ranking, span: PartialRange, progress: Progress = unwatched) -> float:
    """Compute the partial AUC from all rows, not standardised. It is NaN unless both classes have rows."""
    if not ranking.has_both_classes:
        return math.nan
    own, others = ranking.classes if span.metric == "specificity" else ranking.classes[::-1]
    areas = []
    for block in blocks_of(own.size, CACHE_BLOCK, progress=progress):
        above, at_or_above = others.outranking(own.scores[block])
        credit = span.credit(above / others.total, at_or_above / others.total)
        areas.append((own.weights_in(block) * credit).sum())
    return min(max(math.fsum(areas) / own.total, 0.0), span.width)
