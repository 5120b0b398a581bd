"""The reading of a table with joined files of scores. Each score goes with its own file's predictions."""

from copy import copy
from dataclasses import replace
from typing import Any

from evalgui.core.arrays import Floats, Integers
from evalgui.messages import InputError, Message
from evalgui.predictions import confidence
from evalgui.predictions.columns import Columns
from evalgui.predictions.joins.joined_table import JoinedFile, JoinedTable, score_file_with
from evalgui.predictions.predictions import Predictions, Task
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions
from evalgui.progress import Progress
from evalgui.tables.column_use import Use
from evalgui.tables.values import CellSource


class _JoinedColumns(Columns):
    """Roles are inferred among the main table's columns alone, and a fault is placed in its own file."""

    def __init__(self, table: JoinedTable, main: Columns, ids: set[str | None], progress: Progress) -> None:
        super().__init__(table, progress)
        self.names = [name for name in main.names if name not in ids]
        self.layout = main.layout

    def origin(self, name: str, use: Use | None) -> CellSource:
        if (file := score_file_with(self.table, name)) is None:
            return super().origin(name, use)

        def place(row: int) -> Message:
            own = file.table.place(int(file.rows[row]))
            return Message("place_in_file", "{place} of {file}", place=own, file=file.table.name)

        return CellSource(file.titles[name], place, use)


class _FileReading(Reading):
    """One further file's columns. Its notes offer no repair, as the roles describe the main file."""

    def __init__(self, whole: Reading, file: JoinedFile) -> None:
        columns = copy(whole.columns)
        columns.names = list(file.titles)
        as_written = whole.roles.confidence_of_predicted is False
        roles = replace(whole.roles, predicted=None, confidence_of_predicted=False if as_written else None)
        super().__init__(columns, roles)
        self._whole = whole

    def note(self, message: Message, _name: Any = None, /, *, rows: Integers | None = None, **_: Any) -> None:
        self._whole.note(message, rows=rows)


class JoinedScoresReading(Reading):
    """Takes over from a reading that has only joined its files so far."""

    def __init__(self, begun: Reading, table: JoinedTable, progress: Progress) -> None:
        ids = {one.on for one in begun.roles.joined}
        super().__init__(_JoinedColumns(table, begun.columns, ids, progress), begun.roles)
        self._notes, self._left_out = begun._notes, begun._left_out
        self._joined_models: list[str] = []

    def set_joined_aside(self, singles: list[str]) -> list[str]:
        """The main file's models among `singles`. The others are read at the finish."""
        self._joined_models = [name for name in singles if score_file_with(self.columns.table, name)]
        return [name for name in singles if name not in self._joined_models]

    def finish(
        self,
        task: Task,
        classes: tuple[str, ...],
        actual: Any,
        scores: dict[str, Floats],
        predicted: Any = None,
        confidence: Floats | None = None,
    ) -> Predictions:
        scores.update({name: self._joined_scores(name, classes) for name in self._joined_models})
        for name in filter(scores.__contains__, self.roles.scores):
            scores[name] = scores.pop(name)  # into the order of the roles
        return super().finish(task, classes, actual, scores, predicted, confidence)

    def _joined_scores(self, name: str, classes: tuple[str, ...]) -> Floats:
        file = score_file_with(self.columns.table, name)
        assert file is not None
        own = _FileReading(self, file)
        source = confidence.confidence_source(own, name, list(classes), alone=False)
        if source is None:
            return self.columns.numbers(name)
        predicted = self.columns.classes(source, Use.PREDICTED)
        sides = conventions.counterparts(predicted.names, classes)
        if None in sides:
            raise needs_two_classes()
        self.leave_out_missing(predicted.missing, [source])
        flagged = predicted.rows_of([code for code, side in enumerate(sides) if side == 1])
        return confidence.recover(own, name, source, flagged, classes[1])


def needs_two_classes() -> InputError:
    return InputError(
        "joined_classes",
        "Models from further files can be compared on two classes only; remove those files, "
        "or choose a positive class and one score for each model.",
        option="--join",
    )
