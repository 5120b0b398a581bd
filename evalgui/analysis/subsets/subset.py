"""Some rows of predictions, as predictions that still know their rows in the table."""

from dataclasses import replace
from typing import Any

import numpy as np

from evalgui.core.arrays import Floats, Integers, picked
from evalgui.predictions.predictions import Predictions


def subset(
    predictions: Predictions, positions: Integers, scores: dict[str, Floats] | None = None
) -> Predictions:
    """The rows at `positions`. Pass their `scores` if you have them already, or want only some models."""

    def taken(values: Any) -> Any:
        return None if values is None else picked(values, positions)

    assert not predictions.by_model, "each model has its own positions"
    clusters = taken(predictions.clusters)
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
        source_rows=taken(predictions.source_rows),
        squared_weights=taken(predictions.squared_weights),
        tally=predictions.tally and replace(predictions.tally, left_out=0),
    )
