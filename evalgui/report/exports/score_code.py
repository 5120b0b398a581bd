"""Finds the code that reads each score as evalgui did, and checks it against every row."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from evalgui.analysis.combining.scoring import without_combined
from evalgui.core.arrays import Floats
from evalgui.messages import InputError, listed, quoted
from evalgui.predictions.equation import COMBINED
from evalgui.predictions.missing_codes import codes_for
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.roles.logits import softmax
from evalgui.progress import Progress
from evalgui.report.exports.combined_code import CombinedScore
from evalgui.report.exports.decided_rows import numbered_batches, rows_in_batch
from evalgui.report.exports.own_columns import own_column
from evalgui.report.exports.score_notations import (
    GradeNotation,
    Notation,
    Score,
    ScoreFromConfidence,
    Share,
    unwritable,
)
from evalgui.tables import buffers
from evalgui.tables.buffers import Column
from evalgui.tables.column_marks import stored_names
from evalgui.tables.score_cells import code_numbers
from evalgui.tables.values import NO_NUMBER

_LARGEST_POWER = 700  # past it, EXP is an error in some databases
_MOST_LOGITS = 30  # the code for each class names every other one


def scores_as_code(
    predictions: Predictions, progress: Progress, only_order: bool = False
) -> dict[str, Score]:
    """The code that reads each model's, class's or label's score. Raises InputError where none can.

    With `only_order`, the classes are only compared with each other, so logits do as they are written.
    """
    if equation := predictions.equation:
        markers = scores_as_code(without_combined(predictions), progress)
        return markers | {COMBINED: CombinedScore(equation, markers)}
    roles, table = predictions.roles, predictions.table
    columns = list(predictions.scores) if predictions.task == "binary" else list(predictions.own_scores)
    if len(columns) != len(predictions.scores) or not set(columns) <= set(table.names):
        raise unwritable(roles.scores[0])
    notations = {
        target: _notation(predictions, target, name)
        for target, name in zip(predictions.scores, columns, strict=True)
    }
    logits = {name: group for name in columns if len(group := _logits_with(name, predictions)) > 1}
    by_column = {
        name: _notation(predictions, name, name) for name in set(chain(*logits.values())) - {*columns}
    }
    by_column |= dict(zip(columns, notations.values(), strict=True))
    predicted = roles.predicted if roles.confidence_of_predicted else None
    names = list(dict.fromkeys([*by_column, *filter(None, [predicted])]))
    if nested := sorted(set(names).difference(stored_names(table.head))):
        raise InputError(
            "no_rule_code",
            "{column} is a nested field, which each database reads in its own way; give it a column of its "
            "own, or save the data with its decisions instead.",
            column=quoted(nested[0]),
        )
    scores: dict[str, Score] = dict(notations)
    for target, notation in notations.items() if predicted else ():
        scores[target] = ScoreFromConfidence(notation, own_column(table, str(predicted)))
    for batch, start in numbered_batches(table, names, progress):
        read = {name: one.read(batch[name]) for name, one in by_column.items()}
        for group in set(logits.values()):
            written = [read[name] for name in group]
            if not only_order and (len(group) > _MOST_LOGITS or _are_far_apart(written)):
                raise softmax_refusal(group)
            read |= dict(zip(group, softmax(written), strict=True))
        for (target, score), name in zip(scores.items(), columns, strict=True):
            labelled, numbers = predictions.of(target), read[name]
            for own in (rows for rows in (labelled, labelled.unlabelled) if rows and rows.size):
                used, places = rows_in_batch(own, start, len(batch))
                wanted = own.scores[target][used]
                if isinstance(score, ScoreFromConfidence) and own.predicted is not None:
                    rows = buffers.index_array(np.arange(len(batch))[places])
                    cells = buffers.whole(batch[predicted]).take(rows)
                    is_same = score.fits(
                        cells, np.asarray(own.predicted[used], bool), numbers[places], wanted
                    )
                else:
                    is_same = np.array_equal(numbers[places], wanted)
                if not is_same:
                    raise unwritable(name)
    for target, name in zip(predictions.scores, columns, strict=True):
        if name in logits and not only_order:
            scores[target] = Share(by_column[name], [by_column[one] for one in logits[name] if one != name])
    if roles.own_rows and predictions.task != "multiclass":
        for score in scores.values():
            score.has_gaps = False
    return scores


def _logits_with(column: str, predictions: Predictions) -> tuple[str, ...]:
    """The columns that went through a softmax together with this one."""
    if predictions.roles.score_is != "logits":
        return ()
    if predictions.task == "multiclass":
        return predictions.own_scores
    return predictions.score_columns.get(column, ()) if predictions.task == "binary" else ()


def _are_far_apart(logits: Sequence[Floats]) -> bool:
    rows = np.stack(logits)
    return bool(np.isinf(rows).any() or (np.ptp(rows, axis=0) > _LARGEST_POWER).any())


def softmax_refusal(columns: Sequence[str]) -> InputError:
    return InputError(
        "no_rule_code",
        "The rule is on the softmax of {columns}, which code may round differently; save the "
        "probabilities in the file, or save the data with its decisions instead.",
        columns=listed(columns),
    )


def _notation(predictions: Predictions, target: str, name: str) -> Notation | GradeNotation:
    terms, column = predictions.terms_of(target), own_column(predictions.table, name)
    if terms and terms.grades:
        return GradeNotation(column, terms.numbers)
    missing = codes_for(name, predictions.roles.missing)
    return Notation(
        column,
        _replacements(predictions.table.head[name]),
        limits=terms.numbers if terms else {},
        missing_words=[word for word in missing if not code_numbers([word])],
        missing_numbers=code_numbers(missing),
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
