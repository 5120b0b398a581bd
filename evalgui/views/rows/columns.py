"""Which columns of a list to show first: the label, the score and any free text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from evalgui.analysis.analysis import Analysis
from evalgui.tables.buffers import Column
from evalgui.tables.sketch import Sketch
from evalgui.tables.table import Table
from evalgui.views.rows.combined_column import combined_column
from evalgui.views.rows.corrected_columns import corrected_columns, corrected_name
from evalgui.views.rows.selections import Selection

_FEWEST_WORDS = 3  # in a cell of free text, on average
_MOST_SCORES = 3  # more would leave no room for the text
_READ_CHARACTERS = 1000
# In Thai, Lao, Japanese and Chinese, which have no spaces, two characters count as a word.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{2}|(?<!\S)\W?[^\W\d]")


@dataclass(frozen=True)
class ColumnOrder:
    """Positions among the table's columns. The columns that are not named follow in the file's order."""

    first: tuple[int, ...] = ()  # the label and the score
    texts: tuple[int, ...] = ()  # the longest first
    then: tuple[int, ...] = ()  # scores that are too many to stand before the text
    hidden: tuple[int, ...] = ()

    def of(self, count: int) -> list[int]:
        """Order all of `count` columns."""
        order = dict.fromkeys([*self.first, *self.texts, *self.then, *range(count)])
        return sorted(order, key=self.hidden.__contains__)


def text_columns(table: Table) -> list[str]:
    """Name the columns of free text, the longest first, judging by the first rows."""
    words = {name: _words_a_cell(table.head[name]) for name in table.names}
    texts = [name for name, count in words.items() if count >= _FEWEST_WORDS]
    return sorted(texts, key=words.__getitem__, reverse=True)


def _words_a_cell(cells: Column) -> float:
    sketch = Sketch(cells)
    texts = [cell[:_READ_CHARACTERS] for cell in sketch.sample if isinstance(cell, str)]
    if not texts or sketch.is_vector:
        return 0
    return sum(len(_WORD.findall(text)) for text in texts) / len(texts)


def listed_columns(analysis: Analysis, selection: Selection) -> list[str]:
    predictions = analysis.predictions
    added = *corrected_columns(analysis), *combined_column(predictions), *selection.added_names(analysis)
    return [*predictions.table.names, *added]


def column_order(analysis: Analysis, selection: Selection, texts: Sequence[str]) -> ColumnOrder:
    predictions, targets = analysis.predictions, selection.targets(analysis)
    names = listed_columns(analysis, selection)
    roles, positions = predictions.roles, {name: index for index, name in enumerate(names)}

    def of_targets(columns: Sequence[str]) -> Sequence[str]:
        """Where each class or label has its own column, keep those that the selection is about."""
        if len(columns) != len(predictions.classes):
            return columns
        by_class = dict(zip(predictions.classes, columns, strict=True))
        return [by_class[name] for name in targets]

    def placed(names: Sequence[str | None]) -> tuple[int, ...]:
        return tuple(dict.fromkeys(positions[name] for name in names if name in positions))

    if predictions.task == "binary":
        labels = placed([*roles.labels, corrected_name(predictions), roles.predicted])
        scores = placed([] if predictions.model_rows else targets) or placed(roles.scores)
        if any(map(predictions.is_combined, targets)):
            scores = placed([names[-1], *analysis.choices.combining.markers[: _MOST_SCORES - 1]])
    else:
        answers = selection.added_names(analysis) or [*filter(None, [roles.predicted]), *roles.also_predicted]
        corrected = [corrected_name(predictions, name) for name in targets]
        labels = placed([*of_targets(roles.labels), *corrected, *answers])
        models = predictions.score_columns.values() if selection.added_names(analysis) else ()
        scores = placed([name for own in models or [predictions.own_scores] for name in of_targets(own)])
    with_roles = {*roles.labels, *roles.scores, roles.predicted}
    free = placed([name for name in texts if name not in with_roles])
    if hidden := placed(sorted(selection.hidden_columns(analysis))):
        return ColumnOrder(labels, free, hidden=hidden)
    if len(scores) > _MOST_SCORES:
        return ColumnOrder(labels, free, scores)
    return ColumnOrder(tuple(dict.fromkeys(labels + scores)), free)
