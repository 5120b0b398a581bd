"""A column as scores: numbers, limits such as `<0.6`, or grades. The work is done on its distinct texts."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Booleans, Floats, Integers
from evalgui.core.terms import Terms, just_beyond
from evalgui.messages import N_, InputError, listed, quoted
from evalgui.tables import buffers
from evalgui.tables.buffers import Column
from evalgui.tables.cell_text import as_text
from evalgui.tables.class_columns import Classes
from evalgui.tables.grades import known_grades, ordered_grades
from evalgui.tables.values import (
    MISSING,
    NO_NUMBER,
    CellSource,
    class_key,
    numbers_among,
    numbers_or_none,
    to_numbers,
)

MOST_GRADES = 50
_MOST_SPELLINGS = 1000
_EXAMPLES = 3
_OR_EQUAL = "[=＝]"
_BELOW, _BELOW_OR_AT = "[<＜﹤]|小于|低于", f"[<＜﹤]{_OR_EQUAL}|[≤≦⩽]|小于等于"
_ABOVE, _ABOVE_OR_AT = "[>＞﹥]|大于|高于", f"[>＞﹥]{_OR_EQUAL}|[≥≧⩾]|大于等于"
_SPACE = r"[\s\pZ]*"
# A sign counts only before something that could be a number, so `<NA>` stays what it is.
_LIMIT = rf"^{_SPACE}(?:{_BELOW_OR_AT}|{_ABOVE_OR_AT}|{_BELOW}|{_ABOVE}){_SPACE}([-−+.,]?\pN)"


@dataclass(frozen=True)
class CellRules:
    """What the user has said about one column's cells."""

    order: Sequence[str] = ()  # its grades, from low to high
    missing: Sequence[str] = ()
    missing_here: Sequence[str] = ()  # those of them that were given for this column by name
    skips_bad: bool = False
    value_labels: Mapping[float, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class ScoreCells:
    numbers: Floats  # NaN where a cell is missing or bad
    terms: Terms | None = None
    coded: Booleans | None = None  # the rows with a value that the user calls missing
    bad: Booleans | None = None
    limited: Booleans | None = None


class BadCells(InputError):
    """Cells that are no scores. `words` holds all of the column's texts, if they may be grades."""

    column = ""
    words: tuple[str, ...] = ()
    can_be_left_out = False


def read_scores(cells: Column, origin: CellSource, rules: CellRules) -> ScoreCells:
    """Raises BadCells unless the rules say to pass over them."""
    kind = cells.type.value_type if pa.types.is_dictionary(cells.type) else cells.type
    if pa.types.is_nested(kind) or not (rules.order or buffers.is_text(kind)):
        found = _without_codes(to_numbers(cells, origin), rules.missing)
        return replace(found, terms=_labelled_grades(rules))
    texts = buffers.whole(as_text(buffers.decoded(cells))).cast(pa.large_string())
    if not rules.order:
        with suppress(pa.ArrowInvalid):
            return _without_codes(to_numbers(texts.cast(pa.float64()), origin), rules.missing)
    return _WrittenScores(texts, origin, rules).read()


def _labelled_grades(rules: CellRules) -> Terms | None:
    codes = code_numbers(rules.missing) if rules.value_labels else []
    grades = {code: label for code, label in sorted(rules.value_labels.items()) if code not in codes}
    return Terms({label: code for code, label in grades.items()}, grades) if grades else None


def without_missing_classes(classes: Classes, rules: CellRules) -> Classes:
    """Blank the labels that mean missing. A bare −1 or 0 never takes one of a label's two classes."""

    def others(codes: Sequence[str]) -> list[str]:
        return [name for name in classes.names if class_key(name) not in map(class_key, codes)]

    kept = others(rules.missing)
    if len(kept) < 2:
        kept = others(rules.missing_here)
    if len(kept) == len(classes.names):
        return classes
    counts = tuple(count for name, count in zip(classes.names, classes.counts, strict=True) if name in kept)
    return Classes(tuple(kept), counts, classes.positions_in(kept))


def code_numbers(missing: Sequence[str]) -> list[float]:
    """Give the codes for a missing value that are numbers, such as 999."""
    found = (numbers_or_none(buffers.text_array([text])) for text in missing)
    return [float(numbers[0]) for numbers in found if numbers is not None and np.isfinite(numbers[0])]


def _is_code(numbers: Floats, missing: Sequence[str]) -> Booleans:
    codes = code_numbers(missing)
    # A float32 column holds 99.9 only roughly.
    with np.errstate(over="ignore"):
        return np.isin(numbers, [*codes, *np.array(codes, np.float32).tolist()])


def _without_codes(numbers: Floats, missing: Sequence[str]) -> ScoreCells:
    if not missing or not (coded := _is_code(numbers, missing)).any():
        return ScoreCells(numbers)
    return ScoreCells(np.where(coded, np.nan, numbers), coded=coded)


class _WrittenScores:
    """Every array here has one entry for each distinct text, until `_of_rows` spreads it."""

    def __init__(self, cells: pa.Array, origin: CellSource, rules: CellRules) -> None:
        encoded = pc.dictionary_encode(cells)
        self._texts, self._codes = encoded.dictionary, buffers.integers(encoded.indices)
        self._sizes = np.bincount(self._codes + 1, minlength=len(self._texts) + 1)[1:]
        self._origin, self._rules = origin, rules

    def read(self) -> ScoreCells:
        if self._rules.order:
            found = self._as_grades(ordered_grades(self._words(slice(_MOST_SPELLINGS)), self._rules.order))
        else:
            found = self._as_numbers()
            if self._count(found.bad) and len(self._texts) <= _MOST_SPELLINGS:
                graded = map(self._as_grades, known_grades(self._words(slice(None))))
                found = min([found, *graded], key=lambda reading: self._count(reading.bad))
        if found.bad is not None and found.bad.any():
            has_scores = not np.isnan(found.numbers).all()
            if not (self._rules.skips_bad and has_scores):
                raise self._refusal(found, found.bad, has_scores)
        numbers = np.append(found.numbers, np.nan)[self._codes]
        return ScoreCells(numbers, found.terms, *map(self._of_rows, (found.coded, found.bad, found.limited)))

    def _words(self, which: slice | Integers) -> list[str]:
        texts = (
            self._texts[which] if isinstance(which, slice) else self._texts.take(buffers.index_array(which))
        )
        return list(texts.to_pylist())

    def _count(self, marks: Booleans | None) -> int:
        return 0 if marks is None else int(self._sizes[marks].sum())

    def _of_rows(self, marks: Booleans | None) -> Booleans | None:
        return np.append(marks, False)[self._codes] if marks is not None and marks.any() else None

    def _first_row(self, index: int) -> int:
        return int((self._codes == index).argmax())

    def _matching(self, pattern: str) -> Booleans:
        return buffers.flags(pc.match_substring_regex(self._texts, pattern))

    def _called_missing(self) -> Booleans:
        if not self._rules.missing:
            return np.zeros(len(self._texts), np.bool_)
        tidy = pc.utf8_lower(pc.utf8_trim_whitespace(pc.utf8_normalize(self._texts, form="NFKC")))
        keys = buffers.text_array([class_key(text) for text in self._rules.missing])
        return buffers.flags(pc.is_in(tidy, value_set=keys))

    def _as_numbers(self) -> ScoreCells:
        coded, signed = self._called_missing(), self._matching(_LIMIT)
        bare = pc.replace_substring_regex(self._texts, _LIMIT, r"\1") if signed.any() else self._texts
        bare = buffers.with_nulls(bare, coded)
        origin = replace(self._origin, place=lambda index: self._origin.place(self._first_row(index)))
        numbers, bad = numbers_among(bare, origin)
        coded |= _is_code(numbers, self._rules.missing) & ~signed
        numbers = np.where(coded, np.nan, numbers)
        limited = signed & np.isfinite(numbers)
        return ScoreCells(numbers, self._beyond_limits(numbers, limited), coded, bad, limited)

    def _beyond_limits(self, numbers: Floats, limited: Booleans) -> Terms | None:
        """Move the `limited` numbers just beyond their limits, in place."""
        if not limited.any():
            return None
        is_low = self._matching(f"{_BELOW_OR_AT}|{_BELOW}")
        is_at = self._matching(f"{_BELOW_OR_AT}|{_ABOVE_OR_AT}")
        limits, places = numbers.copy(), np.flatnonzero(limited)
        numbers[places] = [just_beyond("<" if is_low[place] else ">", limits[place]) for place in places]
        ends = np.where(is_at, limits, numbers)
        lows, highs = np.where(limited & is_low, ends, -np.inf), np.where(limited & ~is_low, ends, np.inf)
        if lows.max() >= highs.min():
            first, second = self._words(np.array([lows.argmax(), highs.argmin()]))
            raise InputError(
                "overlapping_limits",
                "The ranges {first} and {second} in column {column} overlap, so no threshold can part them; "
                "correct one, or treat it as missing.",
                option="--missing",
                first=quoted(first),
                second=quoted(second),
                column=quoted(self._origin.column),
            )
        spelt = dict(zip(self._words(places), numbers[places].tolist(), strict=True))
        return Terms(
            spelt, {}, tuple(np.unique(limits[places]).tolist()), float(lows.max()), float(highs.min())
        )

    def _as_grades(self, grades: dict[str, float]) -> ScoreCells:
        texts, codes = self._words(slice(None)), set(map(class_key, self._rules.missing))
        keys = list(map(class_key, texts))
        coded = np.array([key in codes for key in keys], np.bool_)
        grades = {text: number for text, number in grades.items() if class_key(text) not in codes}
        numbers = np.array([grades.get(text, math.nan) for text in texts])
        # Among words, `none` may be a grade that the order lacks.
        blanks = MISSING if self._rules.order else NO_NUMBER
        bad = np.isnan(numbers) & ~coded & np.array([key not in blanks for key in keys], np.bool_)
        size_of = dict(zip(texts, self._sizes.tolist(), strict=True))
        names: dict[float, str] = {}
        for text in sorted(grades, key=lambda text: (grades[text], -size_of.get(text, 0))):
            names.setdefault(grades[text], text.strip())
        return ScoreCells(numbers, Terms(grades, names), coded, bad)

    def _refusal(self, found: ScoreCells, bad: Booleans, has_scores: bool) -> BadCells:
        places, is_graded = np.flatnonzero(bad), bool(found.terms and found.terms.grades)
        words: dict[str, str] = {}
        if (is_graded or not has_scores or 2 * self._count(bad) > self._sizes.sum()) and (
            len(self._texts) <= MOST_GRADES
        ):
            in_order = np.argsort(found.numbers, kind="stable")
            for text in self._words(in_order[~self._called_missing()[in_order]]):
                if class_key(text) not in MISSING:
                    words.setdefault(class_key(text), text.strip())
        shown = self._words(places[:_EXAMPLES])
        more = ["…"] if len(places) > len(shown) else []
        examples = listed([*map(quoted, shown), *more], str)
        if not has_scores and words:
            template = N_(
                "Column {column} holds words ({values}); put them in order as grades, or choose another "
                "column."
            )
        elif not has_scores:
            template = N_(
                "Column {column} holds no numbers, only text such as {first}; choose another column."
            )
        elif is_graded:
            template = N_(
                "Column {column} has cells that are not among its grades ({count:,} in all): {values}; the "
                "first is in {place}. Put all the grades in order, or leave those rows out."
            )
        else:
            template = N_(
                "Column {column} has cells that are not numbers ({count:,} in all): {values}; the first is "
                "in {place}. Correct them, or leave those rows out."
            )
        flags = [flag for flag, helps in (("--order", words), ("--skip-bad-cells", has_scores)) if helps]
        error = BadCells(
            "not_a_number",
            template,
            option=", ".join(flags) or self._origin.option,
            column=quoted(self._origin.column),
            count=self._count(bad),
            values=examples if has_scores else listed(words.values()),
            first=quoted(shown[0]),
            place=self._origin.place(self._first_row(int(places[0]))),
        )
        error.column, error.words, error.can_be_left_out = self._origin.column, (*words.values(),), has_scores
        return error
