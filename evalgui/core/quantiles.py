"""Quantiles of weighted values that are not in a `Ranking`."""

from typing import Literal

import numpy as np

from evalgui.core.arrays import Floats, Numbers


class Quantiles:
    def __init__(self, values: Floats, weights: Floats | None) -> None:
        if weights is None:
            self.ordered, self._running = np.sort(values), np.arange(1.0, len(values) + 1)
        else:
            order = values.argsort()
            self.ordered, self._running = values[order], weights[order].cumsum()

    def at(self, shares: Numbers, side: Literal["left", "right"] = "left") -> Numbers:
        """Give the first value at which the running weight reaches each share; with "right", passes it."""
        return self.ordered[self._running.searchsorted(shares * self._running[-1], side)]

    @property
    def median(self) -> float:
        return float(self.at(0.5)) / 2 + float(self.at(0.5, "right")) / 2
