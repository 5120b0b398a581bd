"""The combined model with the scores that cross-validation gave, each from a fit that left its row out."""

from dataclasses import replace

from evalgui.analysis.subsets.partition import subset
from evalgui.analysis.target import Target


def held_out_target(target: Target) -> Target:
    """Any target whose scores were not fitted on its own rows is given back as it is."""
    validation = target.subject.validation
    if validation is None or (held := validation.held_out) is None:
        return target

    def make() -> Target:
        rows = subset(target.subject.predictions, held.positions, {target.name: held.scores})
        if rows.counts is not None and rows.weights is not None:
            rows = replace(
                rows, counts=(rows.counts * held.shares).round(), weights=rows.weights * held.shares
            )
        return Target(target.subject.on(rows), {}, target.asked_prevalence)

    return target.memo("held_out", make)
