"""The rows that get a decision, with a label or without, as one sample."""

from dataclasses import dataclass

import numpy as np

from evalgui.analysis.outcome import Outcome
from evalgui.analysis.subject import design_of
from evalgui.analysis.target import Target
from evalgui.core.arrays import Booleans, Floats
from evalgui.core.uncertainty.sample import Design
from evalgui.predictions.clusters import clusters_with_gaps
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.verification import without_verification_weights


@dataclass(frozen=True, eq=False)
class DecidedRows:
    parts: tuple[Predictions, ...]
    design: Design  # of the parts, one after the other, at any prevalence that is given

    def flags(self, outcome: Outcome) -> Booleans:
        return np.concatenate([outcome.flags_of(rows) for rows in self.parts])


def labelled_rows(target: Target) -> DecidedRows:
    rows = target.subject.predictions
    return DecidedRows((rows,), rescaled_design(target.subject.design, target))


def decided_rows(target: Target) -> DecidedRows:
    """Give the labelled rows and then the others. Each stands for itself, so no correction is needed."""
    rows = target.subject.predictions
    if (others := rows.unlabelled) is None:
        return labelled_rows(target)
    return target.memo("decided_rows", lambda: _together(target, without_verification_weights(rows), others))


def rescaled_design(design: Design, target: Target) -> Design:
    """Put the factors that give the target its prevalence into the weights of its rows."""
    if not target.is_rescaled:
        return design
    scale = np.where(target.subject.actual, *target.ranking.scale)
    weights = scale if design.weights is None else scale * design.weights
    squared = None if design.squared is None else design.squared * scale**2
    return Design(weights, design.counts, design.clusters, True, squared)


def _together(target: Target, rows: Predictions, others: Predictions) -> DecidedRows:
    own, theirs = rescaled_design(design_of(rows), target), design_of(others)

    def joined(first: Floats | None, second: Floats | None) -> Floats | None:
        if first is None and second is None:
            return None
        return np.append(
            np.ones(rows.size) if first is None else first, np.ones(others.size) if second is None else second
        )

    clusters = None
    if rows.roles.cluster:
        clusters = clusters_with_gaps(
            rows.table, rows.roles.cluster, np.append(rows.all_rows, others.all_rows)
        )
    weights, counts = joined(own.weights, theirs.weights), joined(own.counts, theirs.counts)
    is_weighted = weights is not None and (own.is_weighted or theirs.is_weighted)
    return DecidedRows((rows, others), Design(weights, counts, clusters, is_weighted))
