"""Decides what each of the other columns holds, from a sample of the rows, and codes them in one pass."""

import re
from contextlib import closing
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Floats, Integers, positions_of
from evalgui.core.spots.terms import Feature, Spot
from evalgui.messages import InputError
from evalgui.predictions.cell_matching import ColumnKind, comparable
from evalgui.predictions.conditions import Condition
from evalgui.predictions.features.coders import Categories, Coder, Periods, Ranges
from evalgui.predictions.features.word_coder import Words
from evalgui.predictions.filtering import kind_of
from evalgui.predictions.predictions import Predictions
from evalgui.progress import Progress, in_stages, stage
from evalgui.tables import buffers, dates
from evalgui.tables.column_marks import Mark, marks_of
from evalgui.tables.name_hints import Hint, hint_of
from evalgui.tables.table import numbered_row
from evalgui.tables.words import UNSPACED

Reason = Literal["id", "restates", "one_value", "unreadable", "too_many"]

_SAMPLED, _SAMPLED_BYTES = 10_000, 16_000_000
_MOST_BYTES, _MOST_COLUMNS = 400_000_000, 300  # of codes; the search needs twice as much again
_WORD_BYTES, _WORD_FEATURES = 100_000_000, 50  # of one column
_FEW_VALUES = 50  # up to these, a column may be named as an ID and still be searched
_FEW_TEXTS = 20  # up to these, texts are categories however long they are
_PROSE = re.compile(rf"\w\W*\s+\W*\w+\W*\s+\W*\w|[{UNSPACED}]\W?[{UNSPACED}]{{4}}")
_TWO_WORDS = re.compile(rf"[^\W\d]\W*\s+\W*[^\W\d]|[{UNSPACED}]{{4}}")


@dataclass(frozen=True, eq=False)
class CodedColumns:
    """The codes are of all the table's rows, so that each model, label and set can pick its own."""

    features: list[Feature]  # in the file's order
    coders: dict[str, Coder]
    left_out: dict[str, Reason]
    sampled: Integers  # the table's rows that the coders were made from

    def conditions(self, spot: Spot) -> tuple[Condition, ...]:
        found: list[Condition] = []
        columns = [one.column for one in self.features]
        for feature, levels in sorted(spot, key=lambda term: (term.feature, min(term.levels))):
            found += self.coders[columns[feature]].conditions(
                feature - columns.index(columns[feature]), levels
            )
        return tuple(found)


def other_columns(predictions: Predictions) -> list[str]:
    """The columns that have no role."""
    roles, head = predictions.roles, predictions.table.head
    keys = (one.on for one in (roles.truth, roles.models_in, *roles.joined) if one)
    used = {*roles.labels, *roles.scores, roles.predicted, roles.count, roles.weight, roles.cluster, *keys}
    used |= {
        *roles.also_predicted,
        roles.first_of,
        roles.folds,
        roles.models_in.column if roles.models_in else None,
    }
    used |= {name for names in predictions.score_columns.values() for name in names}
    used |= {name for name, mark in marks_of(head).items() if mark is Mark.PART}
    return [one.name for one in head.schema if one.name not in used and not pa.types.is_nested(one.type)]


def _sampled_rows(predictions: Predictions) -> Integers:
    """With two classes each gets half of the sample, so that the values of a rare one are seen."""
    head = predictions.table.head
    size = min(_SAMPLED, max(_SAMPLED_BYTES * len(head) // max(head.nbytes, 1), 500))
    if predictions.size <= size:
        return predictions.all_rows
    random = np.random.default_rng(0)  # even steps could keep time with a pattern in the file
    if predictions.task != "binary":
        return predictions.table_rows(np.sort(random.choice(predictions.size, size, replace=False)))
    sides = (positions_of(predictions.actual.astype(np.bool_, copy=False), side) for side in (True, False))
    drawn = [random.choice(rows, min(len(rows), size // 2), replace=False) for rows in sides]
    return predictions.table_rows(np.sort(np.concatenate(drawn)))


def _are_ids(name: str, numbers: Floats) -> bool:
    """Whole numbers that never repeat, and are in order, long, or too close together for that to be luck."""
    values = np.unique(numbers)
    if len(values) <= _FEW_VALUES or (values != np.floor(values)).any() or hint_of(name) & Hint.TRAIT:
        return False
    if (np.diff(numbers) >= 0).all() and len(values) > 0.9 * len(numbers):
        return True
    span = values[-1] - values[0]
    return len(values) == len(numbers) and (len(values) ** 2 > 10 * span or values[0] > max(span / 10, 1e5))


def _numbers_or_none(kind: ColumnKind, sample: pa.Array) -> Floats | None:
    if not kind.has_numbers or kind.has_codes or pa.types.is_boolean(sample.type):
        return None
    try:
        return kind.numbers(sample, numbered_row)
    except InputError:  # such as stage X among the stages 1 to 4
        return None


def _coder_for(kind: ColumnKind, sample: pa.Array, word_features: int) -> Coder | Reason:
    values, numbers = pc.unique(sample), _numbers_or_none(kind, sample)
    if len(values) < 2:
        return "one_value"
    if hint_of(kind.name) & Hint.ID and len(values) > min(_FEW_VALUES, len(sample) / 2):
        return "id"
    filled = np.empty(0) if numbers is None else numbers[np.isfinite(numbers)]
    may_be_dates = not len(filled) or dates.is_named_as_date(kind.name) or dates.is_compact(filled)
    if may_be_dates and kind.may_have_dates and not np.isnan(moments := kind.moments(sample)).all():
        return Periods(kind, moments)
    if len(filled):
        return "id" if _are_ids(kind.name, filled) else Ranges(kind, filled)
    if len(values) <= _FEW_TEXTS:
        return Categories(kind, sample)
    texts = values.drop_null()[:200].to_pylist() if buffers.is_text(values.type) else []
    are_many = 2 * len(values) > len(sample) - sample.null_count
    if 2 * sum(bool((_TWO_WORDS if are_many else _PROSE).search(text)) for text in texts) > len(texts):
        return Words(kind, sample, word_features)
    if are_many:
        return "unreadable" if kind.has_numbers and not kind.has_codes else "id"
    return Categories(kind, sample)


def code_columns(predictions: Predictions, names: list[str], progress: Progress) -> CodedColumns:
    table, sampled = predictions.table, _sampled_rows(predictions)
    sample = table.take(sampled, stage(progress, 0, 0.25))
    rows = max(predictions.rows_in_file, table.estimated_rows)
    room = min(_MOST_BYTES // rows, _MOST_COLUMNS)
    coders: dict[str, Coder] = {}
    left_out: dict[str, Reason] = {}
    # The coders outlive this work. If they held its progress, they would keep all of its data in memory.
    watchers: list[Progress] = []

    def report(share: float) -> None:
        for watcher in watchers:
            watcher(share)

    for name, step in in_stages(names, stage(progress, 0.25, 0.3)):
        step(0)
        watchers[:] = [step]
        word_features = max(min(_WORD_BYTES // rows, _WORD_FEATURES, room), 1)
        try:
            cells = comparable(buffers.whole(sample[name]))
            coder = _coder_for(kind_of(table, name, report), cells, word_features) if room > 0 else "too_many"
        except InputError:
            coder = "unreadable"
        if isinstance(coder, Coder):
            coders[name] = coder
            room -= -(-len(coder.words) // 8) if isinstance(coder, Words) else 1
        else:
            left_out[name] = coder
    parts: dict[str, list[Integers]] = {name: [] for name in coders}
    numeric = [name for name, coder in coders.items() if isinstance(coder, Ranges)]
    if coders:
        with closing(table.typed_batches(list(coders), numeric, stage(progress, 0.3, 1))) as batches:
            for batch in batches:
                for name in list(parts):
                    try:
                        parts[name] += map(coders[name].code, filter(len, buffers.chunks_of(batch[name])))
                    except InputError:
                        left_out[name] = "unreadable"
                        del parts[name], coders[name]
    watchers.clear()
    features = [one for name, coder in coders.items() for one in coder.features(np.hstack(parts.pop(name)))]
    left_out |= {one.column: "one_value" for one in features if not len(one.terms)}
    return CodedColumns([one for one in features if len(one.terms)], coders, left_out, sampled)
