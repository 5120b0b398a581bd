"""One kind of error of one target, as the cases that a search or a check looks at."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.class_comparison.models import analysis_of
from evalgui.analysis.comparison.pairs import flagged_by, has_models
from evalgui.analysis.comparison.shared_rows import shared_rows
from evalgui.core.arrays import Booleans, Floats, Integers, picked, picked_or_none, positions_of
from evalgui.core.spots.evidence import Cases
from evalgui.core.uncertainty.sample import Design

Error = Literal["fn", "fp"]


@dataclass(frozen=True)
class SpotQuestion:
    target: str
    error: Error
    rival: str | None = None  # another model: only the errors that it does not make count
    by_top_class: bool = False  # with many classes, a row is flagged if this class wins, at no threshold

    def can_be_asked(self, analysis: Analysis) -> bool:
        if self.target not in analysis.targets or not analysis.predictions.of(self.target).size:
            return False
        if not (self.by_top_class or analysis.outcome_of(self.target)):
            return False
        if self.rival is None:
            return True
        if self.rival not in rivals_of(analysis, self.target):
            return False
        other, question = self.for_rival(analysis)
        return question.can_be_asked(other)

    def for_rival(self, analysis: Analysis) -> tuple[Analysis, "SpotQuestion"]:
        """The same question about the other model. With many classes, that has an analysis of its own."""
        assert self.rival is not None
        if analysis.predictions.model:
            return analysis_of(analysis, self.rival), replace(self, rival=None)
        return analysis, replace(self, target=self.rival, rival=None)


def model_of(analysis: Analysis, target: str) -> str:
    return analysis.predictions.model or target


def rivals_of(analysis: Analysis, target: str) -> list[str]:
    models = list(analysis.targets) if has_models(analysis) else analysis.predictions.class_models
    return [other for other in models if other != model_of(analysis, target)]


@dataclass(frozen=True, eq=False)
class SideCases:
    """The positives or the negatives. Rows that weigh nothing are not among them."""

    positions: Integers  # in the target's arrays
    table_rows: Integers
    cases: Cases
    all_errors: Booleans  # with those that a rival makes too
    amounts: Floats | None


def _flags(analysis: Analysis, question: SpotQuestion) -> Booleans:
    if question.by_top_class and (classes := analysis.basis.classes):
        return classes.answers[0] == analysis.targets[question.target].subject.index
    return flagged_by(analysis, question.target)


def side_of(analysis: Analysis, question: SpotQuestion) -> SideCases:
    target = analysis.targets[question.target]
    subject, rows = target.subject.for_one_use(), target.subject.predictions
    is_on_side = subject.actual == (question.error == "fn")
    wrong = _flags(analysis, question) != subject.actual
    cases = Cases(wrong, _simplest(subject.design))
    if rows.weights is not None:
        is_on_side &= rows.weights > 0
    if question.rival:
        rival, asked = question.for_rival(analysis)
        other = rival.predictions.of(asked.target)
        is_shared, rival_wrong = np.zeros((2, rows.size), np.bool_)
        is_shared[shared_rows(rows, other)] = True
        rival_flags = _flags(rival, asked)[shared_rows(other, rows)]
        rival_wrong[is_shared] = rival_flags != subject.actual[is_shared]
        is_on_side &= is_shared
        cases = Cases(wrong & ~rival_wrong, cases.design, rival_wrong & ~wrong)
    positions = positions_of(is_on_side)
    amounts = picked_or_none(target.amounts, positions)
    return SideCases(
        positions, rows.table_rows(positions), cases.at(positions), picked(wrong, positions), amounts
    )


def _simplest(design: Design) -> Design:
    """Clusters of one row each are no clusters, and the exact test finds more."""
    if design.clusters is not None and design.counts is None and np.bincount(design.clusters).max() == 1:
        return replace(design, clusters=None)
    return design
