"""What the columns' roles say about how the rows were drawn."""

from evalgui.core.uncertainty.sample import Design
from evalgui.predictions.predictions import Predictions


def design_of(predictions: Predictions) -> Design:
    tally = predictions.tally
    squared = tally.squares if tally else None
    is_weighted = squared is not None if tally else predictions.roles.weight is not None
    return Design(predictions.weights, predictions.counts, predictions.clusters, is_weighted, squared)


def cluster_columns(predictions: Predictions) -> list[str]:
    """Those that could say which rows belong together. A tally no longer knows."""
    roles = predictions.roles
    taken = {*roles.labels, *roles.scores, roles.predicted, roles.count, roles.weight} - {roles.cluster}
    return [name for name in predictions.table.names if name not in taken] if predictions.has_rows else []
