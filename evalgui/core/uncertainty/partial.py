"""The area under part of the ROC curve."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from evalgui.core.arrays import Floats, Numbers
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty.placements import placements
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
        """What a row adds to the area: a positive for a range of specificity, else a negative."""
        if self.metric == "specificity":
            return _ramp_area(1 - self.low, above, at_or_above) - _ramp_area(
                1 - self.high, above, at_or_above
            )
        return (
            self.width - _ramp_area(self.high, above, at_or_above) + _ramp_area(self.low, above, at_or_above)
        )


def _ramp_area(stop: float, start: Floats, end: Floats) -> Numbers:
    """The area up to `stop` under a line that rises from 0 at `start` to 1 at `end`, and stays there."""
    run = np.clip(stop, start, end) - start
    return run * run / (2 * np.where(end > start, end - start, 1)) + np.maximum(stop - end, 0)


def partial_auc(ranking: Ranking, span: PartialRange, progress: Progress = unwatched) -> float:
    """The raw area, from all rows; NaN without both classes."""
    if not ranking.has_both_classes:
        return math.nan
    own, others = ranking.classes if span.metric == "specificity" else ranking.classes[::-1]
    blocks = placements(own, others, progress)
    area = math.fsum((b.weights * span.credit(b.above, b.at_or_above)).sum() for b in blocks) / own.total
    return min(max(area, 0.0), span.width)
