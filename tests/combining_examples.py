"""Synthetic markers for the tests of the combined model."""

import numpy as np
import pandas as pd


def markers(size=240, seed=0):
    """`a` and `b` tell the classes apart, `b` on the scale of its logarithm. `noise` does not."""
    random = np.random.default_rng(seed)
    label = (np.arange(size) % 3 == 0).astype(int)
    return pd.DataFrame(
        {
            "label": label,
            "a": (random.normal(size=size) + label).round(3),
            "b": (100 * np.exp(random.normal(size=size) + label)).round(2),
            "noise": random.normal(size=size).round(3),
            "site": np.where(np.arange(size) < size * 0.6, "north", "south"),
            "ward": [f"w{row // 6}" for row in range(size)],
            "times": random.integers(1, 4, size),
        }
    )
