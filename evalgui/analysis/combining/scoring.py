"""Adds the combined model's scores to some rows, and takes them away again."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evalgui.analysis.subsets.partition import subset
from evalgui.core.arrays import positions_of
from evalgui.predictions.equation import COMBINED, Equation
from evalgui.predictions.left_out import LeftOut
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.verification import corrected


def rows_with_all(predictions: Predictions, markers: Sequence[str]) -> Predictions:
    """The rows that have every one of the markers, with the scores of them all."""
    if not predictions.by_model:
        return predictions
    each = [predictions.of(name) for name in markers]
    rows = _shared(each)
    unlabelled = [own.unlabelled for own in each if own.unlabelled]
    if len(unlabelled) == len(each) and (shared := _shared(unlabelled)).size:
        rows = replace(rows, unlabelled=shared)
    weightless = [own.weightless for own in each if own.weightless]
    if len(weightless) == len(each) and (shared := _shared(weightless)).size:
        rows = replace(rows, weightless=shared)
    left_out: list[LeftOut] = []
    for one in (one for own in each for one in own.left_out):  # a row stays under its first reason
        new = np.setdiff1d(one.rows, np.concatenate([one.rows[:0], *(seen.rows for seen in left_out)]))
        left_out.append(replace(one, rows=new))
    by_reason = {str(one.why): one.why for one in left_out}
    merged = (
        LeftOut(why, np.sort(np.concatenate([one.rows for one in left_out if str(one.why) == text])))
        for text, why in by_reason.items()
    )
    return corrected(rows.with_left_out(merged))


def _shared(each: Sequence[Predictions]) -> Predictions:
    masks = [own.shared_with(*each) for own in each]
    scores = {
        name: values[mask]
        for own, mask in zip(each, masks, strict=True)
        for name, values in own.scores.items()
    }
    return subset(each[0], positions_of(masks[0]), scores)


def with_combined(predictions: Predictions, equation: Equation) -> Predictions:
    """Score every row that has the markers, whether or not it has a label."""

    def scored(rows: Predictions) -> Predictions:
        scores = {**rows.scores, COMBINED: equation.scores(rows.scores)}
        unlabelled, weightless = (others and scored(others) for others in (rows.unlabelled, rows.weightless))
        return replace(rows, scores=scores, unlabelled=unlabelled, weightless=weightless, equation=equation)

    if not predictions.by_model:
        return scored(predictions)
    own = scored(rows_with_all(predictions, [term.marker for term in equation.terms]))
    return replace(predictions.with_models({**predictions.by_model, COMBINED: own}), equation=equation)


def without_combined(rows: Predictions) -> Predictions:
    if rows.equation is None:
        return rows
    return replace(
        rows,
        scores={name: scores for name, scores in rows.scores.items() if name != COMBINED},
        by_model={name: own for name, own in rows.by_model.items() if name != COMBINED},
        unlabelled=rows.unlabelled and without_combined(rows.unlabelled),
        weightless=rows.weightless and without_combined(rows.weightless),
        equation=None,
    )
