"""Reads a table's other columns: costs, amounts, and those that could take a role."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evalgui.core.arrays import Floats
from evalgui.core.counts import Cell
from evalgui.predictions.columns import Columns
from evalgui.predictions.joins.joined_table import score_files
from evalgui.predictions.joins.two_sides import inferred_among
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles.score_columns import could_be_score
from evalgui.predictions.weights import amounts
from evalgui.progress import Progress, unwatched
from evalgui.tables.column_marks import Mark
from evalgui.tables.column_use import Use
from evalgui.tables.name_hints import ANY_SCORE
from evalgui.tables.sketch import Sketch
from evalgui.tables.table import Table


def read_amounts(predictions: Predictions, name: str, progress: Progress = unwatched) -> Floats:
    """Read a column's numbers for the rows in use. Raises InputError unless all are finite."""
    table = predictions.table
    return amounts(Columns(table, progress), table.find(name, Use.COST), predictions.rows)


class AmountColumn(NamedTuple):
    name: str
    values: Floats  # for the rows in use; a blank is 0
    blanks: int
    has_negatives: bool


def read_amount_column(predictions: Predictions, name: str, progress: Progress) -> AmountColumn:
    values = amounts(Columns(predictions.table, progress), name, predictions.rows, Use.AMOUNT)
    if blanks := int(np.count_nonzero(np.isnan(values))):
        values = np.nan_to_num(values)
    return AmountColumn(name, values, blanks, bool(values.min(initial=0) < 0))


def read_cost(predictions: Predictions, name: str, cells: Collection[Cell], progress: Progress) -> Floats:
    """Read a column as the cost of `cells`. It can be blank in rows of a class that never falls in them."""
    sides = {cell in ("tp", "fn") for cell in cells}
    if predictions.task != "binary" or not predictions.has_rows or len(sides) > 1:
        return read_amounts(predictions, name, progress)
    costs = np.zeros(predictions.size)
    paying = np.flatnonzero(predictions.actual == sides.pop())
    costs[paying] = read_amounts(replace(predictions, rows=predictions.table_rows(paying)), name, progress)
    return costs


def classes_in(table: Table, column: str, progress: Progress = unwatched) -> list[tuple[str, int]]:
    """The classes of a column with their row counts, commonest first."""
    if (known := table.known_class_sizes()) is not None:
        return known
    return Columns(table, progress).classes(table.find(column, Use.LABEL)).commonest_first()


def has_further_columns(predictions: Predictions) -> bool:
    """Whether the file has more than a label and a score, and so something to filter or to split by."""
    return len(predictions.table.names) > 2 or not predictions.has_rows


def numeric_columns(table: Table) -> list[str]:
    """The columns whose first rows are numbers."""
    return [name for name in table.names if Sketch(table.head[name]).numbers is not None]


def other_scores(predictions: Predictions) -> list[str]:
    """The unused columns that could be another model's score, going by the first rows."""
    if not predictions.has_rows:
        return [n for n in predictions.table.columns_for(Use.SCORE) if n not in predictions.roles.scores]
    if predictions.model_rows:
        return []
    columns = Columns(predictions.table, unwatched)
    columns.names = inferred_among(predictions.table)
    columns.only_if_named -= {name for name, mark in columns.marks.items() if mark is Mark.FIELD}
    free = Reading(columns, predictions.roles).free_columns()
    if files := score_files(predictions.table):
        # A further file's copy of the label or of an amount is no model.
        ids = {one.on for one in predictions.roles.joined}
        titles = {name: title for file in files for name, title in file.titles.items()}
        own = set(columns.names).difference(titles)
        copies = {name for name, title in titles.items() if title in own}
        free = [n for n in free if n not in ids and (n not in copies or columns.hint(titles[n]) & ANY_SCORE)]
    return [n for n in free if could_be_score(columns, n) and columns.sketch(n).numbers is not None]
