"""A table and column roles become predictions."""

from dataclasses import replace

import numpy as np

from evalgui.core.arrays import Floats
from evalgui.files.classes import to_classes
from evalgui.files.predictions import Predictions, Question, Roles
from evalgui.files.table import Table
from evalgui.files.values import Origin, class_key, numbers_or_none, to_numbers
from evalgui.messages import listed
from evalgui.progress import Progress, unwatched


def load_predictions(table: Table, roles: Roles, progress: Progress = unwatched) -> Predictions:
    labels = [table.find(name, "--label") for name in roles.labels or ["label"]]
    names = [table.find(name, "--score") for name in roles.scores or ["score"]]
    cells = table.read([labels[0], *names], names, progress)
    classes = to_classes(cells[labels[0]], Origin(labels[0], table.place, "--label"))
    scores = {name: to_numbers(cells[name], Origin(name, table.place, "--score")) for name in names}
    wanted = {class_key(roles.positive)} if roles.positive else {"1", "true", "yes"}
    found = [index for index, key in enumerate(classes.keys) if key in wanted]
    if not found:
        raise Question(
            "which_positive",
            "Choose the positive class from {classes}.",
            option="--positive",
            classes=listed(classes.names),
        )
    positive = classes.names[found[0]]
    negative = next((name for name in classes.names if name != positive), "0")
    usable = classes.codes >= 0
    for values in scores.values():
        usable &= ~np.isnan(values)
    return Predictions(
        table,
        replace(roles, task="binary", labels=(labels[0],), scores=tuple(names), positive=positive),
        "binary",
        (negative, positive),
        classes.rows_of(found)[usable],
        {name: values[usable] for name, values in scores.items()},
        np.flatnonzero(~usable),
        None if usable.all() else np.flatnonzero(usable),
    )


def read_amounts(predictions: Predictions, name: str, option: str, progress: Progress = unwatched) -> Floats:
    table = predictions.table
    name = table.find(name, option)
    amounts = to_numbers(table.read([name], [name], progress)[name], Origin(name, table.place, option))
    return amounts if predictions.rows is None else amounts[predictions.rows]


def classes_in(table: Table, column: str, progress: Progress = unwatched) -> list[tuple[str, int]]:
    """The classes of a column with their row counts, commonest first."""
    name = table.find(column, "--label")
    classes = to_classes(table.read([name], (), progress)[name], Origin(name, table.place, "--label"))
    return [(classes.names[index], classes.counts[index]) for index in classes.commonest_first()]


def numeric_columns(table: Table) -> list[str]:
    return [name for name in table.names if numbers_or_none(table.head[name]) is not None]


def other_scores(predictions: Predictions) -> list[str]:
    used = {*predictions.roles.labels, *predictions.roles.scores}
    return [name for name in numeric_columns(predictions.table) if name not in used]
