"""Whether the rows in use mix sets, stack models or tasks, or repeat a cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evalgui.core.arrays import Booleans, Integers, picked
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.segments.grouping import count_codes
from evalgui.predictions.stacks import column_kinds as kinds
from evalgui.predictions.stacks.case_keys import order_is_telling
from evalgui.predictions.stacks.paired_models import MOST_MODELS, can_pair
from evalgui.predictions.survey import CaseSample
from evalgui.tables.class_columns import Classes

_NEARLY_ALL = 0.9
_MOSTLY = 0.6


@dataclass(frozen=True)
class MixedSets:
    column: str
    sizes: dict[str, int]
    chosen: str  # the set to choose thresholds on
    judged: str  # the set that neither the model nor the threshold has then seen


@dataclass(frozen=True)
class StackedBlocks:
    column: str
    values: list[str]
    id_column: str | None
    same_labels: bool  # of one case in all blocks
    can_pair: bool


@dataclass(frozen=True)
class RepeatedFolds:
    column: str
    id_column: str | None
    times: int  # that a case is usually there


def _sizes_in(predictions: Predictions, column: str) -> dict[str, int]:
    """Count the rows in use that have each value."""
    values = predictions.survey.values[column]
    counts: Sequence[float] = values.counts
    if predictions.rows is not None:
        codes = picked(values.codes, predictions.rows)
        counts = count_codes(codes[codes >= 0], len(values.names)).tolist()
    return {name: int(count) for name, count in zip(values.names, counts, strict=True) if count}


def mixed_sets(predictions: Predictions) -> list[MixedSets]:
    found = []
    for column in predictions.survey.sets:
        sizes = _sizes_in(predictions, column)
        largest = {kinds.set_kind(column, value): value for value in sorted(sizes, key=sizes.__getitem__)}
        # A train is also a way to travel.
        other = largest.get(None) if kinds.is_named_as_sets(column) else None
        judged = largest.get("test") or largest.get("validation") or other
        if "training" in largest and judged and len(sizes) <= kinds.MOST_SETS:
            chosen = kinds.usual_set_to_choose_on(column, list(largest.values()))
            found.append(MixedSets(column, sizes, chosen, judged))
    return found


def are_even(sizes: Sequence[int]) -> bool:
    return len(sizes) > 1 and min(sizes) >= _NEARLY_ALL * max(sizes)


def _in_use(predictions: Predictions) -> CaseSample | None:
    sample, rows = predictions.survey.sample, predictions.rows
    if sample is None or rows is None:
        return sample
    if not len(rows):
        return None
    return _only(
        sample, rows.take(rows.searchsorted(sample.rows.astype(rows.dtype)), mode="clip") == sample.rows
    )


def _only(sample: CaseSample, kept: Booleans) -> CaseSample | None:
    if not kept.any():
        return None
    return replace(sample, rows=sample.rows[kept], cases=sample.cases[kept], labels=sample.labels[kept])


def _kinds_a_case(sample: CaseSample, *parts: Integers) -> Integers:
    """Count for each case the different combinations of these values that its rows have."""
    keys = sample.cases.astype(np.int64)
    for part in parts:
        keys = np.unique(keys * (int(part.max()) + 2) + part + 1, return_inverse=True)[1]
    counts = np.bincount(sample.cases[np.unique(keys, return_index=True)[1]])
    return counts[counts > 0]


def _same_labels(sample: CaseSample) -> float:
    """The share of the cases whose rows all have one true class."""
    labelled = _only(sample, sample.labels >= 0)
    return float((_kinds_a_case(labelled, labelled.labels) == 1).mean()) if labelled else 0.0


def repeats_cases(sample: CaseSample, models: Classes | None) -> bool:
    """Whether one model has a case several times. A number that starts anew in each fold is no case."""
    blocks = [models.codes[sample.rows]] if models else []
    return (
        bool(_kinds_a_case(sample, *blocks).sum() < len(sample.rows)) and _same_labels(sample) >= _NEARLY_ALL
    )


def _crosses(sample: CaseSample, blocks: Integers) -> bool:
    """Whether most cases are in most blocks, and equally often in each. Chance does not bring that about."""
    cases, blocks = (np.unique(codes, return_inverse=True)[1] for codes in (sample.cases, blocks))
    shape = int(cases.max()) + 1, int(blocks.max()) + 1
    cells = np.bincount(cases * shape[1] + blocks, minlength=shape[0] * shape[1]).reshape(shape)
    filled = (cells > 0).sum(axis=1)
    is_even = cells.max(axis=1) * filled == cells.sum(axis=1)
    return bool(filled.mean() >= _MOSTLY * shape[1] and (filled > 1).mean() >= _MOSTLY) and (
        is_even.mean() >= _NEARLY_ALL
    )


def _fold_codes(predictions: Predictions, sample: CaseSample) -> list[Integers]:
    survey = predictions.survey
    return [survey.values[name].codes[sample.rows] for name in (survey.folds, survey.repeats) if name]


def stack_in(predictions: Predictions) -> StackedBlocks | None:
    survey, sample = predictions.survey, _in_use(predictions)
    for column in survey.stacks:
        sizes, what = _sizes_in(predictions, column), kinds.stacks_what(column)
        if not 1 < len(sizes) <= 10 * MOST_MODELS:
            continue
        codes = survey.values[column].codes
        if sample and _crosses(sample, blocks := codes[sample.rows]):
            same = _same_labels(sample)
            if sample.column or (same == 1 and order_is_telling(sample.labels[blocks == blocks[0]])):
                if not what and same < 1:
                    continue
                keys = _kinds_a_case(sample, blocks, *_fold_codes(predictions, sample))
                is_paired = same == 1 and keys.sum() == len(blocks) and what in ("models", None)
                fits = can_pair(predictions) and len(sizes) <= MOST_MODELS and not predictions.model_rows
                return StackedBlocks(column, list(sizes), sample.column, same == 1, bool(is_paired and fits))
        if what in ("models", "tasks") and not survey.has_ids and not (sample and sample.column):
            known = codes[codes >= 0]
            is_in_blocks = np.count_nonzero(known[1:] != known[:-1]) < len(survey.values[column].names)
            if are_even(list(sizes.values())) and (is_in_blocks or len(set(sizes.values())) == 1):
                return StackedBlocks(column, list(sizes), None, False, False)
    return None


def repeated_folds(predictions: Predictions) -> RepeatedFolds | None:
    survey, sample = predictions.survey, _in_use(predictions)
    if survey.folds is None:
        return None
    if sample and sample.column and _same_labels(sample) >= _NEARLY_ALL:
        times = _kinds_a_case(sample, *_fold_codes(predictions, sample))
        is_repeated = (times > 1).mean() >= _MOSTLY
        # Without a word of repeats, one patient's several rows may merely lie in several folds.
        is_once_a_fold = times.sum() == len(sample.rows)
        if is_repeated and (is_once_a_fold or _repeat_count(predictions) > 1):
            return RepeatedFolds(survey.folds, sample.column, round(float(np.median(times))))
    if not survey.has_ids and (count := _repeat_count(predictions)) > 1:
        return RepeatedFolds(survey.folds, None, count)
    return None


def _repeat_count(predictions: Predictions) -> int:
    survey = predictions.survey
    assert survey.folds is not None
    if survey.repeats:
        return len(_sizes_in(predictions, survey.repeats))
    return len(set(kinds.repeats_in(_sizes_in(predictions, survey.folds))))
