"""Rows whose chance of a label depends on their score, and the correction for it (Begg and Greenes)."""

from dataclasses import dataclass, replace

import numpy as np

from evalgui.core.arrays import Floats, total_weight
from evalgui.core.labelling import Labelling, Rows, ScoreRange
from evalgui.predictions.predictions import Predictions

_LEAST_RATIO = 1.1  # of the highest share of labelled rows to the lowest
_LEAST_MISSING = 0.02  # labels that the uneven shares cost, for each labelled positive


@dataclass(frozen=True, eq=False)
class Verification:
    """How having a label goes with `column`, the score or prediction that explains it best."""

    column: str
    labelling: Labelling
    matters: bool  # the shares differ beyond chance, and by enough to move the figures
    unlabelled_share: float  # of the weight of all rows

    @property
    def gap(self) -> ScoreRange | None:
        """The largest range of scores in which no row has a label."""
        gaps = [one for one in self.labelling.ranges if self.matters and not one.labelled]
        return max(gaps, key=lambda one: one.total, default=None)


def outputs_of(rows: Predictions) -> dict[str, Floats]:
    """The scores that the file has of each model, or the hard predictions as 0 and 1."""
    scores = {name: own for name, own in rows.scores.items() if not rows.is_combined(name)}
    return scores or {str(rows.roles.predicted): np.asarray(rows.predicted, float)}


def verification_of(predictions: Predictions) -> Verification | None:
    """Examine two-class rows, where some have a label and some have not."""
    others = predictions.unlabelled
    if predictions.task != "binary" or others is None:
        return None
    cases, other_cases, other_scores = _cases(predictions), _cases(others), outputs_of(others)
    if not predictions.size or not all(one is None or one.any() for one in (cases, other_cases)):
        return None
    found = {
        name: Labelling(Rows(scores, cases), Rows(other_scores[name], other_cases))
        for name, scores in outputs_of(predictions).items()
    }
    column = max(found, key=lambda name: found[name].evidence)
    ranges = found[column].ranges
    highest, lowest = (pick(one.share for one in ranges) for pick in (max, min))
    missing = sum(highest * one.total - one.labelled for one in ranges)
    positives = np.count_nonzero(predictions.actual) if cases is None else cases[predictions.actual].sum()
    matters = highest >= _LEAST_RATIO * lowest and missing >= _LEAST_MISSING * positives
    without, with_label = (
        total_weight(rows.weights, rows.size) for rows in (others, without_verification_weights(predictions))
    )
    unlabelled_share = without / (without + with_label)
    return Verification(column, found[column], bool(matters), unlabelled_share)


def _cases(rows: Predictions) -> Floats | None:
    """How many cases each row is. A sampling weight adds no evidence, but one of zero takes the row out."""
    if rows.roles.weight is None or rows.weights is None:
        return rows.counts
    return np.where(rows.weights > 0, 1.0 if rows.counts is None else rows.counts, 0.0)


def lacks_weights(predictions: Predictions) -> bool:
    """Whether the labelled rows have counts or weights that the unlabelled ones lack."""
    roles, others = predictions.roles, predictions.unlabelled
    return others is not None and (roles.count, roles.weight) != (others.roles.count, others.roles.weight)


def corrected(predictions: Predictions) -> Predictions:
    """If the roles ask, weigh labelled rows to stand for the unlabelled ones of similar score.

    It replaces any earlier correction, such as that of a larger set of rows. Where it cannot be done, the
    rows are as they were read.
    """
    if not predictions.roles.correct_verification or predictions.tally:
        return predictions
    if predictions.by_model:
        return predictions.with_models({name: corrected(own) for name, own in predictions.by_model.items()})
    rows = without_verification_weights(predictions)
    found, others = verification_of(rows), rows.unlabelled
    if found is None or others is None or found.gap or lacks_weights(rows):
        return rows
    factors = found.labelling.factors(
        Rows(outputs_of(rows)[found.column], rows.weights),
        Rows(outputs_of(others)[found.column], others.weights),
    )
    return replace(
        rows, weights=factors if rows.weights is None else factors * rows.weights, correction=factors
    )


def without_verification_weights(rows: Predictions) -> Predictions:
    if rows.correction is None or rows.weights is None:
        return rows
    weights = rows.weights / rows.correction if rows.roles.weight else rows.counts
    return replace(rows, weights=weights, correction=None)
