"""What the first rows show of a column. It narrows the choice; whole columns decide it."""

import re
import unicodedata
from functools import cached_property

import numpy as np
import pyarrow as pa

from evalgui.core.arrays import Floats, are_probabilities
from evalgui.messages import InputError
from evalgui.tables.buffers import Column, is_number, python_values
from evalgui.tables.class_columns import Classes, to_classes
from evalgui.tables.score_cells import CellRules, read_scores
from evalgui.tables.table import HEAD_ROWS
from evalgui.tables.values import NO_NUMBER, PRINTED_NUMBER, CellSource, numbers_or_none
from evalgui.tables.vectors import looks_like_vector

_SAMPLE = 30
_LONGEST_CLASS = 150
_USUAL_SENTENCE = 40  # letters
_SIGNS = re.compile(r"\([-−+±/]+\)|\(\d\+\)")  # a test's answer, such as (++)
_NUMBER = re.compile(
    r"[*'=\"(]*[-+−–]? ?[$€£¥₹]? ?(\d[\d.,'’ ]*|[.,]\d+|inf\w*|∞)(e[-+]?\d+)? ?[%$€£¥₹元)\"]?"
    f"|{PRINTED_NUMBER}"
)


class Sketch:
    def __init__(self, cells: Column) -> None:
        self._cells = cells

    @cached_property
    def sample(self) -> list[object]:
        """Some cells that are not missing."""
        found: list[object] = []
        for start in range(0, len(self._cells), _SAMPLE):
            for cell in python_values(self._cells.slice(start, _SAMPLE)):
                if cell is not None and not (isinstance(cell, str) and cell.strip().lower() in NO_NUMBER):
                    found.append(cell)
            if len(found) >= _SAMPLE // 2:
                break
        return found

    @cached_property
    def is_vector(self) -> bool:
        cells = (cell for cell in self.sample if not (isinstance(cell, str) and _SIGNS.fullmatch(cell)))
        return 2 * sum(map(looks_like_vector, cells)) > len(self.sample)

    @cached_property
    def names_classes(self) -> bool:
        """Whether cells pair class names with scores."""
        return self.is_vector and "{" in str(self.sample[0]) and ":" in str(self.sample[0])

    @cached_property
    def is_numeric(self) -> bool:
        """Whether most cells are numbers: a score column with a slip in it is still the score column."""
        kind = self._cells.type
        if is_number(kind) or pa.types.is_decimal(kind):
            return True
        texts = (unicodedata.normalize("NFKC", c).strip().lower() for c in self.sample if isinstance(c, str))
        return 2 * sum(_NUMBER.fullmatch(text) is not None for text in texts) > len(self.sample)

    @cached_property
    def has_terms(self) -> bool:
        """Whether the cells read as grades of a known order, or as numbers with limits such as `<0.6`."""
        if not any(isinstance(cell, str) for cell in self.sample):
            return False
        try:
            return read_scores(self._cells, CellSource(), CellRules()).terms is not None
        except InputError:
            return False

    @cached_property
    def numbers(self) -> Floats | None:
        return numbers_or_none(self._cells) if self.is_numeric else None

    @cached_property
    def _present(self) -> Floats:
        return np.empty(0) if self.numbers is None else self.numbers[~np.isnan(self.numbers)]

    @cached_property
    def is_fractional(self) -> bool:
        if self.numbers is None:
            return self.is_numeric and any(re.search(r"[.,]\d*[1-9]", str(cell)) for cell in self.sample)
        return bool((self._present != np.floor(self._present)).any())

    @cached_property
    def is_unit(self) -> bool:
        """Whether the numbers could be probabilities."""
        return len(self._present) > 0 and are_probabilities(self._present.min(), self._present.max())

    @cached_property
    def is_row_number(self) -> bool:
        numbers = self._present
        return len(numbers) > 3 and bool((numbers[1:] == numbers[:-1] + 1).all())

    @cached_property
    def is_nested(self) -> bool:
        return pa.types.is_nested(self._cells.type)

    @cached_property
    def classes(self) -> Classes | None:
        """Read the cells as classes, or return None for fractions, dates, lists and long text."""
        if self.is_nested or self.is_fractional or self.is_vector or pa.types.is_temporal(self._cells.type):
            return None
        return None if self._is_prose else to_classes(self._cells, CellSource())

    @property
    def _is_prose(self) -> bool:
        """Whether a cell is too long to be a class, or many cells are rather long and nearly all differ."""
        lengths = [len(cell) for cell in self.sample if isinstance(cell, str | bytes)]
        if max(lengths, default=0) > _LONGEST_CLASS:
            return True
        if len(self._cells) < HEAD_ROWS or sum(lengths) <= _USUAL_SENTENCE * len(self.sample):
            return False
        return len(set(python_values(self._cells))) > 0.9 * len(self._cells)

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.classes.names if self.classes else ()
