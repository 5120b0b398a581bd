"""Some rows of predictions, as predictions that still know their rows in the table."""

from dataclasses import replace
from typing import Any

import numpy as np

from evalgui.core.arrays import Floats, Integers, picked
from evalgui.predictions.predictions import Predictions


def subset(
    predictions: Predictions, positions: Integers, scores: dict[str, Floats] | None = None
) -> Predictions:
    """`scores` are those of these rows, where they are at hand or not all are wanted."""

    def taken(values: Any) -> Any:
        return None if values is None else picked(values, positions)

    clusters, tally = taken(predictions.clusters), predictions.tally
    return replace(
        predictions,
        actual=taken(predictions.actual),
        scores={name: taken(own) for name, own in predictions.scores.items()} if scores is None else scores,
        rows=positions if predictions.rows is None else taken(predictions.rows),
        predicted=taken(predictions.predicted),
        confidence=taken(predictions.confidence),
        weights=taken(predictions.weights),
        counts=taken(predictions.counts),
        clusters=None if clusters is None else np.unique(clusters, return_inverse=True)[1],
        tally=tally and tally.take(positions),
    )
