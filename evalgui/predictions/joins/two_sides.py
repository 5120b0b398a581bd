"""The positives' scores and the negatives', from two columns or two files, as one table with a true class."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Booleans, Integers, positions_of
from evalgui.messages import InputError, Message, listed, quoted
from evalgui.predictions.column_roles import Negatives, Roles
from evalgui.predictions.columns import Columns
from evalgui.predictions.questions import Question
from evalgui.predictions.roles.score_columns import could_be_score
from evalgui.progress import Progress, stage, unwatched
from evalgui.tables import buffers, memory
from evalgui.tables.buffers import Column
from evalgui.tables.column_marks import marks_of, with_marks
from evalgui.tables.column_use import Use
from evalgui.tables.gathering import bytes_a_row
from evalgui.tables.name_hints import Hint, hint_of
from evalgui.tables.opening import open_table
from evalgui.tables.table import FileSource, MemoryTable, Table, name_key
from evalgui.tables.values import NO_NUMBER

POSITIVE, NEGATIVE = "positive", "negative"


class SideRows:
    """Some rows of a table. `titles` gives each column's title there, by its name once stacked."""

    def __init__(
        self, table: Table, cells: pa.Table, titles: dict[str, str], rows: Integers | None = None
    ) -> None:
        self.table, self.rows = table, rows
        cells = cells if rows is None else cells.take(buffers.index_array(rows))
        self.size = len(cells)
        self.cells = {name: buffers.decoded(cells[title]) for name, title in titles.items()}
        self.titles = titles

    def place(self, row: int) -> Message:
        return self.table.place(row if self.rows is None else int(self.rows[row]))


class SidesTable(MemoryTable):
    """The positives' rows and then the negatives', after a column `label` that says which is which."""

    def __init__(self, positives: SideRows, negatives: SideRows, scores: Sequence[str]) -> None:
        self.own, self.scores = positives.table, list(scores)  # the columns that both sides could score by
        self._sides = positives, negatives
        names = list(dict.fromkeys([*positives.cells, *negatives.cells]))
        self.label = "class"
        while name_key(self.label) in map(name_key, names):
            self.label = f"true {self.label}"
        sides = buffers.index_array(np.repeat([0, 1], [positives.size, negatives.size]))
        classes = buffers.text_array([POSITIVE, NEGATIVE]).take(sides)
        columns = [classes, *(_stacked(name, self._sides) for name in names)]
        marks = marks_of(negatives.table.head) | marks_of(self.own.head)
        super().__init__(
            self.own.name, with_marks(pa.Table.from_arrays(columns, [self.label, *names]), marks)
        )
        self.path, self.sheets, self.sheet = self.own.path, self.own.sheets, self.own.sheet
        self.has_header, self.remarks = self.own.has_header, self.own.remarks
        self.ordered_categories = {
            name: grades
            for name, grades in self.own.ordered_categories.items()
            if grades == negatives.table.ordered_categories.get(negatives.titles.get(name, ""))
        }

    def place(self, row: int) -> Message:
        positives, negatives = self._sides
        side, own = (positives, row) if row < positives.size else (negatives, row - positives.size)
        if positives.table is negatives.table:
            where: object = quoted(side.titles[self.scores[0]])
        else:
            is_one_book = positives.table.name == negatives.table.name and side.table.sheet
            where = quoted(side.table.sheet) if is_one_book else side.table.name
        return Message("place_in_file", "{place} of {file}", place=side.place(own), file=where)


def _stacked(name: str, sides: Sequence[SideRows]) -> Column:
    """One column for both sides. It is empty for a side that lacks it."""
    kinds = {side.cells[name].type for side in sides if name in side.cells} - {pa.null()} or {pa.null()}
    kind = next(iter(kinds))
    if len(kinds) > 1:
        kind = pa.float64() if all(map(buffers.is_number, kinds)) else pa.large_string()
    try:
        parts = [side.cells.get(name, pa.nulls(side.size)).cast(kind, safe=False) for side in sides]
    except pa.ArrowException:
        raise InputError(
            "unlike_columns",
            "Column {column} holds another kind of value for the negatives; save both in the same way.",
            option=Use.NEGATIVES.flag,
            column=quoted(name),
        ) from None
    return pa.chunked_array([chunk for part in parts for chunk in buffers.chunks_of(part)], kind)


def own_table(table: Table) -> Table:
    """The table as its file has it."""
    return table.own if isinstance(table, SidesTable) else table


def inferred_among(table: Table) -> list[str]:
    """The columns that may take a role unasked. Each side may well number its own rows from 1."""
    whole = table.cut_from or table
    return [whole.label, *whole.scores] if isinstance(whole, SidesTable) else table.names


def stack_sides(table: Table, roles: Roles, negatives: Negatives, progress: Progress) -> tuple[Table, Roles]:
    """The table of both sides, and the roles that read it."""
    if negatives.source and negatives.source.path.name in table.names:  # a column with a namesake on disk
        negatives = Negatives(column=negatives.source.path.name)
    if negatives.source:
        stacked = _from_files(table, negatives.source, roles, progress)
    else:
        column = _negatives_column(table, str(negatives.column))
        score = _positives_column(table, column, roles)
        stacked = _from_columns(table, score, column, progress)
        roles, negatives = replace(roles, scores=(score,)), Negatives(column=column)
    has_other_truth = roles.truth or roles.no_labels or roles.labels not in ((), (stacked.label,))
    if has_other_truth or roles.joined or roles.models_in or roles.task not in (None, "binary"):
        raise InputError(
            "negatives_and_labels",
            "Where the negatives' scores are given apart, each score's place is its true class; remove the "
            "other true class, task or joined file.",
            option=Use.NEGATIVES.flag,
        )
    return stacked, replace(roles, labels=(stacked.label,), negative_scores=negatives)


def _read_whole(table: Table, progress: Progress) -> pa.Table:
    if rows := table.estimated_rows:
        each = sum(bytes_a_row(column) for column in table.head.columns)
        memory.check_fits(table.name, rows, rows * (2 * each + 40))
    return table.read(table.names, (), progress)


def _score_columns(table: Table) -> list[str]:
    columns = Columns(table, unwatched)
    return [name for name in table.names if could_be_score(columns, name)]


def _from_files(table: Table, source: FileSource, roles: Roles, progress: Progress) -> SidesTable:
    other = open_table(source)
    is_same_file = table.path is not None and table.path.resolve() == source.path.resolve()
    if (is_same_file and other.sheet == table.sheet) or not other.has_rows:
        raise InputError(
            "not_negatives",
            "{file} cannot be the file of negatives; choose another file, sheet or column with their scores.",
            option=Use.NEGATIVES.flag,
            file=other.name,
        )
    return stack_tables(table, other, roles.scores, progress)


def stack_tables(table: Table, other: Table, chosen: Sequence[str], progress: Progress) -> SidesTable:
    """Put the negatives' table under the positives'. `chosen` are the score columns that the user names."""
    titles = _paired_titles(table, other)
    scores = [name for name in table.names if name in titles and not hint_of(name) & Hint.ID]
    wanted = [table.find(name, Use.SCORE) for name in chosen] or _score_columns(table)
    lacking = [name for name in wanted if name not in titles]
    if not scores or (lacking and (chosen or lacking == wanted)):
        raise InputError(
            "no_negative_scores",
            "{second} has no column {columns}; give the scores the same name in both files.",
            option=Use.NEGATIVES.flag,
            second=other.name,
            columns=listed(lacking or table.names),
        )
    own = dict(zip(table.names, table.names, strict=True))
    positives = SideRows(table, _read_whole(table, stage(progress, 0, 0.5)), own)
    return SidesTable(positives, SideRows(other, _read_whole(other, stage(progress, 0.5, 1)), titles), scores)


def _paired_titles(table: Table, other: Table) -> dict[str, str]:
    """Columns go together by name. So do the only scores of two files, whatever they are called."""
    names = {name_key(name): name for name in table.names}
    titles = {names.get(name_key(title), title): title for title in other.names}
    ours, theirs = (one.names if len(one.names) == 1 else _score_columns(one) for one in (table, other))
    if len(ours) == len(theirs) == 1:
        return {name: title for name, title in titles.items() if title != theirs[0]} | {ours[0]: theirs[0]}
    return titles


def _negatives_column(table: Table, name: str) -> str:
    if name_key(name) not in map(name_key, table.names):
        raise InputError(
            "unknown_negatives",
            "{name} is neither a file nor a column of {file}; choose a file, or one of {columns}.",
            option=Use.NEGATIVES.flag,
            name=quoted(name),
            file=table.name,
            columns=listed(table.names),
        )
    return table.find(name, Use.NEGATIVES)


def _positives_column(table: Table, negatives: str, roles: Roles) -> str:
    others = [name for name in table.names if name != negatives]
    found = [table.find(name, Use.SCORE) for name in roles.scores]
    if not found:
        found = others if len(others) == 1 else [name for name in _score_columns(table) if name in others]
    if len(found) != 1 or found == [negatives]:
        question = Question(
            "which_positives",
            "Column {column} holds the negatives' scores; choose the one column with the positives', from "
            "{columns}.",
            option=Use.SCORE.flag,
            column=quoted(negatives),
            columns=listed(others),
        )
        question.guess = roles
        raise question
    return found[0]


def _from_columns(table: Table, score: str, negatives: str, progress: Progress) -> SidesTable:
    """A row's other cells go with both of its scores."""
    cells = _read_whole(table, progress)
    filled = {title: is_filled(cells[title]) for title in (score, negatives)}
    take_turns = not (filled[score] & filled[negatives]).any()
    sides = []
    for title, other in ((score, negatives), (negatives, score)):
        if not len(present := positions_of(filled[title])):
            raise InputError(
                "empty_side",
                "Column {column} has no score in any of its rows; choose another column.",
                option=Use.NEGATIVES.flag if title == negatives else Use.SCORE.flag,
                column=quoted(title),
            )
        # The shorter list ends in blanks. Only a gap within a list is a case with no score.
        rows = np.arange(present[0] if take_turns else 0, present[-1] + 1)
        titles = {name: name for name in table.names if name != negatives} | {score: title}
        sides.append(SideRows(table, cells, titles, rows[~filled[other][rows]] if take_turns else rows))
    return SidesTable(sides[0], sides[1], [score])


def is_filled(cells: Column) -> Booleans:
    cells = buffers.decoded(cells)
    if not buffers.is_text(cells.type):
        return ~buffers.flags(pc.is_null(cells, nan_is_null=True))
    text = pc.utf8_lower(pc.utf8_trim_whitespace(cells.cast(pa.large_string())))
    is_blank = pc.is_in(text, value_set=buffers.text_array(sorted(NO_NUMBER)))
    return buffers.flags(cells.is_valid()) & ~buffers.flags(is_blank)
