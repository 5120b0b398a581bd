"""What the columns' roles say about how the rows were drawn."""

from evalgui.core.uncertainty.sample import Design
from evalgui.predictions.predictions import Predictions
from evalgui.tables.column_use import Use


def design_of(predictions: Predictions) -> Design:
    is_weighted = predictions.roles.weight is not None
    return Design(
        predictions.weights,
        predictions.counts,
        predictions.clusters,
        is_weighted,
        predictions.squared_weights,
    )


def cluster_columns(predictions: Predictions) -> list[str]:
    """The columns that could say which rows belong together."""
    roles = predictions.roles
    taken = {*roles.labels, *roles.scores, roles.predicted, roles.count, roles.weight} - {roles.cluster}
    return [name for name in predictions.table.columns_for(Use.CLUSTER) if name not in taken]
