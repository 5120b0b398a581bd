"""A table's columns during one load: each is read once, and converted once."""

from collections.abc import Callable, Iterable

from evalgui.core.arrays import Floats
from evalgui.messages import InputError
from evalgui.predictions.field_roles import field_hint, only_if_named
from evalgui.predictions.known_exports import layout_of_table
from evalgui.progress import Progress, stage
from evalgui.tables import memory
from evalgui.tables.buffers import Column
from evalgui.tables.class_columns import Classes, to_classes
from evalgui.tables.column_marks import Mark, marks_of
from evalgui.tables.column_use import Use
from evalgui.tables.filtered_table import gather_kept
from evalgui.tables.gathering import bytes_a_row, release_unused
from evalgui.tables.name_hints import ANY_SCORE, Hint, hint_of
from evalgui.tables.named_vectors import class_list_column, with_names
from evalgui.tables.score_cells import CellRules, ScoreCells, read_scores, without_missing_classes
from evalgui.tables.sketch import Sketch
from evalgui.tables.table import Table
from evalgui.tables.values import CellSource
from evalgui.tables.vectors import Vectors, to_vectors

_SHARE_OF_A_READ = 0.85  # of the progress that is left: the first read is usually the only one


class Columns:
    def __init__(self, table: Table, progress: Progress) -> None:
        self.table = table
        self.names = table.names
        self.matrices: list[list[str]] = []  # nameless columns that score each class in turn
        self.score_of: dict[str, str] = {}  # the nameless column that scores each label
        self.rules_of: Callable[[str], CellRules] = lambda _name: CellRules()
        self.score_cells: dict[str, ScoreCells] = {}  # what was found on the way to each column's numbers
        self.summed: set[str | None] = set()  # the columns of weights, counts and money
        self.layout = layout_of_table(table.head)
        self.marks = marks_of(table.head)
        self.only_if_named = only_if_named(table.head, self.marks)
        self._class_list = class_list_column(table.head)
        self._progress = progress
        self._done = 0.0
        self._cells: dict[str, Column] = {}
        self._faults: dict[str, InputError] = {}  # why a long column that was read as numbers is not
        self._hinted: set[str] = set()
        self._hints: dict[str, Hint] = {}
        self._sketches: dict[str, Sketch] = {}
        self._classes: dict[str, Classes] = {}
        self._numbers: dict[str, Floats] = {}
        self._vectors: dict[str, Vectors] = {}

    def unfiltered(self, *names: str) -> "Columns":
        """The columns with all of the file's rows. It is `self` without a filter, or for a joined column."""
        whole = self.table.cut_from
        if whole is None or not set(names) <= set(whole.names):
            return self
        return Columns(whole, self.allow_cancel)

    def hint(self, name: str) -> Hint:
        if name not in self._hints:
            mark = self.marks.get(name)
            is_unused = name == self._class_list or mark in (Mark.RECORD, Mark.VISIBILITY)
            known = Hint.BOOKKEEPING if is_unused else self.layout.hint_of(name)
            own = field_hint(name) if mark in (Mark.FIELD, Mark.PART) else hint_of(name)
            self._hints[name] = own if known is None else known
        return self._hints[name]

    def sketch(self, name: str) -> Sketch:
        if name not in self._sketches:
            self._sketches[name] = Sketch(self.table.head[name])
        return self._sketches[name]

    def fetch(self, written: Iterable[str] = (), numeric: Iterable[str] = ()) -> None:
        """Read in one pass whichever of these are not at hand. `written` keeps `01` apart from `1`."""
        as_written = [name for name in written if name not in self._cells or name in self._hinted]
        at_hand = {*as_written, *self._cells, *self._numbers, *self._vectors, *self._faults}
        as_numbers = [name for name in numeric if name not in at_hand]
        names = list(dict.fromkeys([*as_written, *as_numbers]))
        if not names:
            return
        hinted = {name for name in as_numbers if not self.sketch(name).is_vector}
        start, self._done = self._done, self._done + (1 - self._done) * _SHARE_OF_A_READ
        progress = stage(self._progress, start, self._done)
        if rows := self.table.estimated_rows:
            needed = rows * sum(self._bytes_a_row(name, name in hinted) for name in names)
            memory.check_fits(self.table.name, (self.table.cut_from or self.table).estimated_rows, needed)
        if self.table.is_long:
            for name, cells in gather_kept(self.table, names, hinted, progress).items():
                store = self._faults if isinstance(cells, InputError) else self._cells
                store[name] = cells
        else:
            cells = self.table.read(names, hinted, progress)
            self._cells.update(zip(cells.column_names, cells.columns, strict=True))
        self._hinted = self._hinted.difference(as_written) | hinted.difference(self._faults)

    def _bytes_a_row(self, name: str, is_hinted: bool) -> int:
        """What a column needs by the end of the analysis: numbers are kept twice, once in order."""
        if name in self.summed:
            return 24  # the numbers, the order of the scores, and running sums of them and their squares
        if self.sketch(name).is_vector:
            return 2 * bytes_a_row(self.table.head[name])
        if is_hinted:
            return 0 if self.hint(name) & Hint.ID else 16  # an ID is let go before the sorting
        return bytes_a_row(self.table.head[name])

    def cells(self, name: str, *, numeric: bool = False) -> Column:
        if numeric and name not in self._numbers and name not in self._vectors:
            self.fetch(numeric=[name])
        if not numeric or name in self._numbers or name in self._vectors or name in self._faults:
            self.fetch([name])
        return self._cells[name]

    def numeric_cells(self, name: str, use: Use | None = None) -> Column:
        """Cells that have to be numbers. A long column with others is refused, not read as text."""
        self.fetch(numeric=[name])
        if fault := self._faults.get(name):
            fault.option = use.flag if use and fault.code == "not_a_number" else None
            raise fault
        return self.cells(name, numeric=True)

    def classes(self, name: str, use: Use = Use.LABEL) -> Classes:
        if name not in self._classes:
            if use is Use.PREDICTED and self.sketch(name).is_vector and self.vectors(name).names:
                self._classes[name] = self.vectors(name).highest_classes()
            else:
                self._classes[name] = to_classes(self.cells(name), self.origin(name, use))
            if use in (Use.LABEL, Use.PREDICTED) and (rules := self.rules_of(name)).missing:
                self._classes[name] = without_missing_classes(self._classes[name], rules)
        return self._classes[name]

    def numbers(self, name: str, use: Use = Use.SCORE) -> Floats:
        if name not in self._numbers:
            if self.sketch(name).is_vector and self.vectors(name).is_one_score:
                self._numbers[name] = self.vectors(name).highest_scores()
            else:
                rules = self.rules_of(name)
                cells = self.cells(name, numeric=not rules.order)
                self.score_cells[name] = read_scores(cells, self.origin(name, use), rules)
                self._numbers[name] = self.score_cells[name].numbers
                self.release(name)
        return self._numbers[name]

    def vectors(self, name: str, use: Use = Use.SCORE) -> Vectors:
        if name not in self._vectors:
            origin = self.origin(name, use)
            names = self._class_list if self.hint(name) & ANY_SCORE else None
            self.fetch([name, *filter(None, [names])])
            vectors = to_vectors(self.cells(name), origin)
            if names and vectors.names is None:
                vectors = with_names(vectors, self.cells(names), names, origin)
            self._vectors[name] = vectors
            del self._cells[name]
        return self._vectors[name]

    def origin(self, name: str, use: Use | None) -> CellSource:
        return CellSource(name, self.table.place, use)

    def forget(self) -> None:
        """Let go of every array, so that leaving rows out never holds a third copy of the scores."""
        for cache in (self._cells, self._classes, self._numbers, self._vectors, self.score_cells):
            cache.clear()
        release_unused()

    def release(self, name: str) -> None:
        """Let go of cells that were read as numbers."""
        if name in self._hinted:
            self._cells.pop(name, None)
        self.allow_cancel()

    def allow_cancel(self, _share: float = 0) -> None:
        """Report progress during work between reads, which raises if the user has cancelled."""
        self._progress(self._done)
