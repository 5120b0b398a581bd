"""The ways in which a file writes a score, each as SQL and as Python."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.analysis.number_text import exact_text
from evalgui.core.arrays import Booleans, Floats
from evalgui.messages import InputError, quoted
from evalgui.report.exports.dialects import Dialect, ambiguous
from evalgui.report.exports.own_columns import OwnColumn
from evalgui.tables import buffers
from evalgui.tables.buffers import Column
from evalgui.tables.cell_text import as_text
from evalgui.tables.values import NO_NUMBER, class_key, numbers_or_none

# How a confidence in the negative class became a score: what it is taken from, and the places kept.
_COMPLEMENTS = ((1, 12), (1, None), (100, 12), (100, None))


class Score(ABC):
    """How code reads one model's, class's or label's score."""

    column: OwnColumn
    has_gaps = False  # in this file, and they leave rows out for the other models too
    sure: float | None = None  # what a confidence is taken from, where that gives the score

    @property
    def columns(self) -> list[OwnColumn]:
        return [self.column]

    @property
    def for_order(self) -> "Score":
        """What to compare with the other classes, to find the winner."""
        return self

    @property
    def named(self) -> Mapping[str, float]:
        """The scores of those cells that a database cannot read as numbers, by their text."""
        return {}

    @abstractmethod
    def missing(self, dialect: Dialect) -> list[str]:
        """The conditions under which a row has no score, in the order in which they are safe to test."""

    @abstractmethod
    def value(self, dialect: Dialect) -> str | None:
        """The score of a cell that is not among the `named`. It is None where all are."""

    @abstractmethod
    def python(self) -> str:
        """A Series of `df`, with NaN for missing. It holds text where there is no `value`."""


def pandas_series(column: OwnColumn) -> str:
    if column.name in column.twins:
        raise ambiguous(column)
    return f"df[{column.name!r}]"


def unwritable(column: str) -> InputError:
    return InputError(
        "no_rule_code",
        "This code cannot read the scores in the form that column {column} has; save them as plain "
        "numbers, one column each, or save the data with its decisions instead.",
        column=quoted(column),
    )


@dataclass
class GradeNotation(Score):
    """A column of grades. Any other text in it counts as missing."""

    column: OwnColumn
    grades: Mapping[str, float]

    def read(self, cells: Column) -> Floats:
        numbers = _looked_up(as_text(cells), self.grades)
        self.has_gaps |= bool(np.isnan(numbers).any())
        return numbers

    @property
    def named(self) -> Mapping[str, float]:
        return {
            text.strip(" "): self.grades[text] for text in sorted(self.grades, key=self.grades.__getitem__)
        }

    def missing(self, dialect: Dialect) -> list[str]:
        cell = dialect.cell(self.column)
        return [dialect.is_empty(cell), dialect.negated(dialect.has_text(cell, self.named))]

    def value(self, dialect: Dialect) -> None:
        return None

    def python(self) -> str:
        texts = f"{pandas_series(self.column)}.astype(str).str.strip(' ')"
        return f"{texts}.where(lambda c: c.isin({list(self.named)!r}))"


def _looked_up(texts: Column, numbers: Mapping[str, float]) -> Floats:
    places = buffers.integers(pc.index_in(texts, value_set=buffers.text_array(list(numbers))))
    return np.array([*numbers.values(), np.nan])[places]


@dataclass
class Notation(Score):
    """How one column writes its numbers."""

    column: OwnColumn
    replacements: Sequence[tuple[str, str]] = ()
    limits: Mapping[str, float] = field(default_factory=dict)  # the score of each text such as <0.6
    missing_words: Sequence[str] = ()  # what the user calls missing
    missing_numbers: Sequence[float] = ()
    words: set[str] = field(default_factory=set)  # those met for a missing score, as they are written
    infinities: dict[str, float] = field(default_factory=dict)  # likewise

    def read(self, cells: Column) -> Floats:
        """Read the cells as numbers in the same way as the exported code will."""
        written = cells = buffers.decoded(cells)
        limits = _looked_up(as_text(cells), self.limits) if self.limits else np.full(len(cells), np.nan)
        try:
            if buffers.is_text(cells.type):
                plain = buffers.index_array(np.where(np.isnan(limits), np.arange(len(cells)), -1))
                cells = self._without_words(buffers.whole(cells).cast(pa.large_string()).take(plain))
                for old, new in self.replacements:
                    cells = pc.replace_substring(cells, old, new)
                cells = pc.utf8_trim(cells, " ")
            numbers = np.empty(len(cells))
            buffers.copy_into(numbers, cells.cast(pa.float64(), safe=False), np.nan)
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            raise unwritable(self.column.name) from None
        numbers = np.where(np.isin(numbers, self.missing_numbers), np.nan, np.fmax(numbers, limits))
        self.has_gaps |= bool(np.isnan(numbers).any())
        for infinity in (np.inf, -np.inf):
            if len(rows := np.flatnonzero(numbers == infinity)):
                texts = as_text(written.take(buffers.index_array(rows))).unique().to_pylist()
                self.infinities |= dict.fromkeys(texts, infinity)
        return numbers

    def _without_words(self, texts: pa.Array) -> pa.Array:
        tidy = pc.utf8_lower(pc.utf8_trim(texts, " "))
        words = NO_NUMBER | {word.lower() for word in self.missing_words}
        missing = pc.is_in(tidy, value_set=buffers.text_array(sorted(words)))
        self.words.update(texts.filter(missing).unique().to_pylist())
        return texts.take(buffers.index_array(np.where(buffers.flags(missing), -1, np.arange(len(texts)))))

    @property
    def named(self) -> Mapping[str, float]:
        return {**self.limits, **self.infinities}

    def missing(self, dialect: Dialect) -> list[str]:
        cell = dialect.cell(self.column)
        conditions = [dialect.lacks_number(cell, self.replacements, self.words)]
        if self.missing_numbers:
            codes = [dialect.number(exact_text(code)) for code in self.missing_numbers]
            conditions.append(dialect.among(self.value(dialect), codes))
        if not self.named:
            return conditions
        is_named = dialect.has_text(cell, self.named)
        return [dialect.is_empty(cell), *(dialect.either(is_named, dialect.false, one) for one in conditions)]

    def value(self, dialect: Dialect) -> str:
        return dialect.as_number(dialect.cell(self.column), self.replacements)

    def python(self) -> str:
        python = series = pandas_series(self.column)
        if masked := self.words | self.limits.keys():
            python += f".mask(lambda c: c.isin({sorted(masked)!r}))"
        python += ".astype(str)" if self.replacements else ""
        for old, new in self.replacements:
            python += f".str.replace({old!r}, {new!r}, regex=False)"
        python += (
            ".astype(float)"  # or a float32 column would have the threshold rounded to its own precision
        )
        if self.limits:
            python += f".fillna({series}.map({dict(self.limits)!r}))"
        if self.missing_numbers:
            python += f".mask(lambda c: c.isin({list(self.missing_numbers)!r}))"
        return python


class Share(Score):
    """One class's probability, by a softmax of its logit and those of the `others`."""

    def __init__(self, own: Score, others: Sequence[Score]) -> None:
        self._own, self._others = own, others
        self.has_gaps = any(one.has_gaps for one in (own, *others))

    @property
    def columns(self) -> list[OwnColumn]:
        return [one.column for one in (self._own, *self._others)]

    @property
    def for_order(self) -> Score:
        return self._own  # equal logits may give shares that differ in the last digit

    def missing(self, dialect: Dialect) -> list[str]:
        return [condition for one in (self._own, *self._others) for condition in one.missing(dialect)]

    def value(self, dialect: Dialect) -> str:
        powers = (f"EXP({one.value(dialect)} - {self._own.value(dialect)})" for one in self._others)
        return f"1 / (1 + {' + '.join(powers)})"

    def python(self) -> str:
        powers = (f"np.exp({one.python()} - {self._own.python()})" for one in self._others)
        return f"(1 / (1 + {' + '.join(powers)}))"


@dataclass
class ScoreFromConfidence(Score):
    """Gets the score back from the confidence of the class that is in the column `predicted`."""

    confidence: Notation | GradeNotation
    predicted: OwnColumn
    complements: list[tuple[int, int | None]] = field(default_factory=lambda: list(_COMPLEMENTS))
    positives: set[str] = field(default_factory=set)
    negatives: set[str] = field(default_factory=set)

    @property
    def columns(self) -> list[OwnColumn]:
        return [self.confidence.column, self.predicted]

    def fits(self, cells: Column, flagged: Booleans, numbers: Floats, wanted: Floats) -> bool:
        texts = buffers.whole(as_text(cells))
        for spellings, rows in ((self.positives, flagged), (self.negatives, ~flagged)):
            spellings.update(texts.take(buffers.index_array(np.flatnonzero(rows))).unique().to_pylist())

        def gives_the_scores(sure: int, places: int | None) -> bool:
            other = sure - numbers if places is None else (sure - numbers).round(places)
            return np.array_equal(np.where(flagged, numbers, other), wanted)

        self.complements = [one for one in self.complements if gives_the_scores(*one)]
        if not self.complements or self.confidence.named:
            return False
        self.sure = self.complements[0][0]
        return True

    def missing(self, dialect: Dialect) -> list[str]:
        cell, known = dialect.cell(self.predicted), _spellings(self.positives | self.negatives, set())
        is_unknown = dialect.negated(dialect.has_text(cell, known))
        return [*self.confidence.missing(dialect), dialect.is_empty(cell), is_unknown]

    def value(self, dialect: Dialect) -> str:
        (sure, places), confidence = self.complements[0], str(self.confidence.value(dialect))
        other = f"{sure} - {confidence}"
        if places:
            other = f"{dialect.rounded(f'({other}) * 1e{places}')} / 1e{places}"
        positives = _spellings(self.positives, self.negatives)
        return dialect.either(dialect.has_text(dialect.cell(self.predicted), positives), confidence, other)

    def python(self) -> str:
        (sure, places), series = self.complements[0], pandas_series(self.predicted)
        other = f"({sure} - s).round({places})" if places else f"({sure} - s)"
        is_positive = _python_among(series, _spellings(self.positives, self.negatives))
        is_known = _python_among(series, _spellings(self.positives | self.negatives, set()))
        return f"{self.confidence.python()}.pipe(lambda s: s.where({is_positive}, {other})).where({is_known})"


def _spellings(texts: set[str], others: set[str]) -> list[str]:
    """The texts, and what they turn into where a program stores them as Booleans or numbers."""
    found = set(texts)
    for text in texts:
        if (key := class_key(text)) in ("true", "false"):
            found |= {key, key.title(), key.upper(), str(int(key == "true"))}
        elif key.removeprefix("-").isdecimal():
            found |= {key, f"{key}.0"}
    return sorted(found - others)


def _python_among(series: str, texts: Sequence[str]) -> str:
    """Code that tests for any of `texts`, also where pandas has read them as numbers or Booleans."""
    values: list[object] = [*texts]
    for text in texts:
        number = numbers_or_none(buffers.text_array([text]))
        if text.lower() in ("true", "false"):
            values.append(text.lower() == "true")
        elif number is not None and np.isfinite(number[0]):
            values.append(float(number[0]))
    return f"{series}.isin({list(dict.fromkeys(values))!r})"
