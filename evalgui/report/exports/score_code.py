"""SQL and pandas expressions that read a score column as evalgui did. Each is checked against every row."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Booleans, Floats
from evalgui.messages import InputError, listed, quoted
from evalgui.predictions.missing_codes import codes_for
from evalgui.predictions.predictions import Predictions
from evalgui.progress import Progress
from evalgui.report.exports.decided_rows import numbered_batches, rows_in_batch
from evalgui.tables import buffers
from evalgui.tables.buffers import Column
from evalgui.tables.cell_text import as_text
from evalgui.tables.column_marks import stored_names
from evalgui.tables.score_cells import code_numbers
from evalgui.tables.values import NO_NUMBER, numbers_or_none

# How a confidence in the negative class became a score: what it is taken from, and the places kept.
_COMPLEMENTS = ((1, 12), (1, None), (100, 12), (100, None))


@dataclass(frozen=True)
class Score:
    sql: str
    sql_missing: str  # a condition
    python: str  # a float Series of `df`, with NaN for missing
    has_gaps: bool = False  # in this file, and they leave rows out for the other models too
    grades: Mapping[str, float] = field(default_factory=dict)  # with these, `sql` and `python` give text


def sql_name(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def sql_text(text: str) -> str:
    return "'{}'".format(text.replace("'", "''"))


def scores_as_code(predictions: Predictions, progress: Progress) -> dict[str, Score]:
    """The code that reads each model's, class's or label's score. Raises InputError where none can."""
    roles, table = predictions.roles, predictions.table
    if roles.score_is == "logits":
        raise InputError(
            "no_rule_code",
            "The rule is on the softmax of {columns}, which code may round differently; save the "
            "probabilities in the file, or save the data with its decisions instead.",
            columns=listed(roles.scores),
        )
    columns = list(predictions.scores) if predictions.task == "binary" else list(roles.scores)
    if len(columns) != len(predictions.scores) or not set(columns) <= set(table.names):
        raise _unwritable(roles.scores[0])
    notations = {
        target: _notation(predictions, target, name)
        for target, name in zip(predictions.scores, columns, strict=True)
    }
    recovery = (
        _ScoreFromConfidence(roles.predicted) if roles.confidence_of_predicted and roles.predicted else None
    )
    names = list(dict.fromkeys([*columns, *([recovery.name] if recovery else [])]))
    if nested := sorted(set(names).difference(stored_names(table.head))):
        raise InputError(
            "no_rule_code",
            "{column} is a nested field, which each database reads in its own way; give it a column of its "
            "own, or save the data with its decisions instead.",
            column=quoted(nested[0]),
        )
    for batch, start in numbered_batches(table, names, progress):
        for target, notation in notations.items():
            own = predictions.of(target)
            own = own.unlabelled if own.unlabelled and not own.has_labels else own
            used, places = rows_in_batch(own, start, len(batch))
            numbers, wanted = notation.read(batch[notation.name])[places], own.scores[target][used]
            if recovery and own.predicted is not None:
                rows = buffers.index_array(np.arange(len(batch))[places])
                cells = buffers.whole(batch[recovery.name]).take(rows)
                is_same = recovery.fits(cells, np.asarray(own.predicted[used], bool), numbers, wanted)
            else:
                is_same = np.array_equal(numbers, wanted)
            if not is_same:
                raise _unwritable(notation.name)
    scores = {target: notation.score() for target, notation in notations.items()}
    if roles.own_rows and predictions.task != "multiclass":
        scores = {target: replace(score, has_gaps=False) for target, score in scores.items()}
    return {target: recovery.score(score) for target, score in scores.items()} if recovery else scores


def _notation(predictions: Predictions, target: str, name: str) -> "Notation | GradeNotation":
    terms = predictions.terms_of(target)
    if terms and terms.grades:
        return GradeNotation(name, terms.numbers)
    replacements, missing = (
        _replacements(predictions.table.head[name]),
        codes_for(name, predictions.roles.missing),
    )
    return Notation(
        name,
        replacements,
        limits=terms.numbers if terms else {},
        codes=code_numbers(missing),
        missing=missing,
    )


def _unwritable(column: str) -> InputError:
    return InputError(
        "no_rule_code",
        "One line of code cannot read the scores in the form that column {column} has; save them as plain "
        "numbers, one column each, or save the data with its decisions instead.",
        column=quoted(column),
    )


def _replacements(head: Column) -> list[tuple[str, str]]:
    """The replacements that turn typed numbers into plain ones. `e-2` avoids a rounded division by 100."""
    if not buffers.is_text(buffers.decoded(head).type):
        return []
    texts = (text.strip() for text in buffers.decoded(head).to_pylist() if text)
    marks = {mark for text in texts if text.lower() not in NO_NUMBER for mark in text}
    steps = [(mark, "") for mark in " $€£¥" if mark in marks]
    if "," in marks:
        steps.append((",", "" if "." in marks else "."))
    return [*steps, ("%", "e-2")] if "%" in marks else steps


@dataclass
class GradeNotation:
    """A column of grades. Any other text in it counts as missing."""

    name: str
    grades: Mapping[str, float]
    has_gaps: bool = False

    def read(self, cells: Column) -> Floats:
        numbers = _looked_up(as_text(cells), self.grades)
        self.has_gaps |= bool(np.isnan(numbers).any())
        return numbers

    def score(self) -> Score:
        grades = {
            text.strip(" "): self.grades[text] for text in sorted(self.grades, key=self.grades.__getitem__)
        }
        text = f"TRIM(CAST({sql_name(self.name)} AS VARCHAR))"
        python = f"df[{self.name!r}].astype(str).str.strip(' ').where(lambda c: c.isin({list(grades)!r}))"
        return Score(text, f"{text} IS NULL OR NOT {sql_among(text, grades)}", python, self.has_gaps, grades)


def _looked_up(texts: Column, numbers: Mapping[str, float]) -> Floats:
    places = buffers.integers(pc.index_in(texts, value_set=buffers.text_array(list(numbers))))
    return np.array([*numbers.values(), np.nan])[places]


@dataclass
class Notation:
    """How one column writes its numbers."""

    name: str
    replacements: list[tuple[str, str]]
    words: set[str] = field(default_factory=set)  # those that stand for a missing score, as they are written
    has_gaps: bool = False
    limits: Mapping[str, float] = field(default_factory=dict)  # the score of each text such as <0.6
    missing: Sequence[str] = ()  # what the user calls missing
    codes: Sequence[float] = ()  # those of them that are numbers

    def read(self, cells: Column) -> Floats:
        """Read the cells as numbers in the same way as the exported code will."""
        cells = buffers.decoded(cells)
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
            raise _unwritable(self.name) from None
        numbers = np.where(np.isin(numbers, self.codes), np.nan, np.fmax(numbers, limits))
        self.has_gaps |= bool(np.isnan(numbers).any())
        return numbers

    def _without_words(self, texts: pa.Array) -> pa.Array:
        tidy = pc.utf8_lower(pc.utf8_trim(texts, " "))
        words = NO_NUMBER | {word.lower() for word in self.missing if not code_numbers([word])}
        missing = pc.is_in(tidy, value_set=buffers.text_array(sorted(words)))
        self.words.update(texts.filter(missing).unique().to_pylist())
        return texts.take(buffers.index_array(np.where(buffers.flags(missing), -1, np.arange(len(texts)))))

    def score(self) -> Score:
        column, python = sql_name(self.name), f"df[{self.name!r}]"
        text = f"CAST({column} AS VARCHAR)"
        # Most databases rank NaN above every number.
        words = sorted({"nan", *(word.strip(" ").lower() for word in self.words)})
        missing = f"{column} IS NULL OR LOWER(TRIM({text})) IN ({', '.join(map(sql_text, words))})"
        if masked := self.words | self.limits.keys():
            python += f".mask(lambda c: c.isin({sorted(masked)!r}))"
        if self.replacements:
            column, python = text, f"{python}.astype(str)"
        for old, new in self.replacements:
            column = f"REPLACE({column}, {sql_text(old)}, {sql_text(new)})"
            python += f".str.replace({old!r}, {new!r}, regex=False)"
        # Without the cast, a float32 column would have the threshold rounded to its own precision.
        sql, python = f"CAST({column} AS DOUBLE PRECISION)", f"{python}.astype(float)"
        if self.limits:
            cases = (f"WHEN {sql_text(cell)} THEN {score:.16e}" for cell, score in self.limits.items())
            sql = f"CASE {text} {' '.join(cases)} ELSE {sql} END"
            python += f".fillna(df[{self.name!r}].map({dict(self.limits)!r}))"
        if self.codes:  # a word must not reach the cast
            codes = ", ".join(f"{code:.16e}" if code % 1 else f"{code:.0f}" for code in self.codes)
            missing = f"CASE WHEN {missing} THEN 1 WHEN {sql} IN ({codes}) THEN 1 ELSE 0 END = 1"
            python += f".mask(lambda c: c.isin({list(self.codes)!r}))"
        return Score(sql, missing, python, self.has_gaps)


@dataclass
class _ScoreFromConfidence:
    """Gets the score back from a column that holds the confidence of the class in column `name`."""

    name: str
    complements: list[tuple[int, int | None]] = field(default_factory=lambda: list(_COMPLEMENTS))
    positives: set[str] = field(default_factory=set)
    negatives: set[str] = field(default_factory=set)

    def fits(self, cells: Column, flagged: Booleans, numbers: Floats, wanted: Floats) -> bool:
        texts = buffers.whole(as_text(cells))
        for spellings, rows in ((self.positives, flagged), (self.negatives, ~flagged)):
            spellings.update(texts.take(buffers.index_array(np.flatnonzero(rows))).unique().to_pylist())

        def gives_the_scores(sure: int, places: int | None) -> bool:
            other = sure - numbers if places is None else (sure - numbers).round(places)
            return np.array_equal(np.where(flagged, numbers, other), wanted)

        self.complements = [one for one in self.complements if gives_the_scores(*one)]
        return bool(self.complements)

    def score(self, confidence: Score) -> Score:
        (sure, places), column, series = self.complements[0], sql_name(self.name), f"df[{self.name!r}]"
        sql, python = f"{sure} - {confidence.sql}", f"({sure} - s)"
        if places:
            sql, python = f"ROUND(({sql}) * 1e{places}) / 1e{places}", f"{python}.round({places})"
        known = self.positives | self.negatives
        return Score(
            f"CASE WHEN {sql_among(column, self.positives)} THEN {confidence.sql} ELSE {sql} END",
            f"{confidence.sql_missing} OR {column} IS NULL OR NOT {sql_among(column, known)}",
            f"{confidence.python}.pipe(lambda s: s.where({_python_among(series, self.positives)}, {python}))"
            f".where({_python_among(series, known)})",
        )


def sql_among(column: str, texts: Collection[str]) -> str:
    return f"({column} IN ({', '.join(map(sql_text, sorted(texts)))}))" if texts else "(1 = 0)"


def _python_among(series: str, texts: set[str]) -> str:
    """Code that tests for any of `texts`, also where pandas has read them as numbers or Booleans."""
    values: list[object] = [*sorted(texts)]
    for text in sorted(texts):
        number = numbers_or_none(buffers.text_array([text]))
        if text.lower() in ("true", "false"):
            values.append(text.lower() == "true")
        elif number is not None and np.isfinite(number[0]):
            values.append(float(number[0]))
    return f"{series}.isin({values!r})"
