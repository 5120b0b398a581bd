"""What the columns' roles say about how the rows were drawn."""

from evalgui.core.uncertainty.sample import Design
from evalgui.files.predictions import Predictions


def design_of(predictions: Predictions) -> Design:
    tally = predictions.tally
    squared = tally.squares if tally else None
    is_weighted = squared is not None if tally else predictions.roles.weight is not None
    return Design(predictions.weights, predictions.counts, predictions.clusters, is_weighted, squared)
