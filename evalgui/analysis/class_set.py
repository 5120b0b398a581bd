"""What all the classes of a file give together, whatever their thresholds."""

import math
from dataclasses import dataclass

import numpy as np

from evalgui.analysis.lazy import lazy
from evalgui.analysis.subject import Subject, trace_curve
from evalgui.analysis.subsets.partition import subset
from evalgui.core import all_classes
from evalgui.core.areas import Areas, areas
from evalgui.core.arrays import Booleans, Floats, Integers, in_parallel, positions_of
from evalgui.core.curves import Curve
from evalgui.core.metrics import METRICS
from evalgui.core.ranking import Ranking
from evalgui.messages import InputError
from evalgui.predictions.predictions import Predictions
from evalgui.progress import Progress

MOST_CLASSES = 5000
_LISTED_PAIRS = 100


@dataclass(frozen=True, eq=False)
class Pooled:
    """Every pair of a row and a class as one two-class problem: the micro average."""

    areas: Areas
    roc: Curve
    pr: Curve


class ClassSet:
    def __init__(self, predictions: Predictions, subjects: list[Subject]) -> None:
        if predictions.task == "multiclass" and len(subjects) > MOST_CLASSES:
            raise InputError(
                "too_many_classes",
                "The labels have {classes:,} classes, and the limit is {limit:,}; check the label column.",
                option="--label",
                classes=len(subjects),
                limit=MOST_CLASSES,
            )
        self.predictions, self.subjects = predictions, subjects
        self.names = [subject.name for subject in subjects]
        self._hand_till: float | None = None

    def compute(self, progress: Progress) -> None:
        # The pooled copy of the scores comes and goes before the classes' copies are made.
        _ = self.pooled
        progress(0.9)
        if self.predictions.task == "multiclass":
            _ = self.most_confused

    @lazy
    def pooled(self) -> Pooled | None:
        if not self.predictions.scores:
            return None
        parts = [(subject.actual, subject.scores) for subject in self.subjects]
        weights = self.predictions.weights
        if self.predictions.by_model and weights is not None:  # each label has its own weights
            actual, scores = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
            parts = [(actual, scores)]
            weights = np.concatenate([weights[self.places_of(subject)] for subject in self.subjects])
        ranking = Ranking.pooled(parts, weights, self.subjects[0].lower_is_positive)
        return Pooled(areas(ranking), trace_curve(ranking, "roc"), trace_curve(ranking, "pr"))

    def places_of(self, subject: Subject) -> Booleans:
        """Mark a label's own rows among those that any label has."""
        return self.predictions.shared_with(subject.predictions)

    @lazy
    def complete(self) -> Predictions:
        """The rows that every label has. Only which they are and how they were drawn is of use."""
        predictions = self.predictions
        if not predictions.by_model:
            return predictions
        return subset(predictions, positions_of(predictions.shared_with(*predictions.by_model.values())), {})

    @lazy
    def answers(self) -> tuple[Integers, Floats | None]:
        """Multiclass: each row's predicted class, and how sure the model is of it."""
        predictions = self.predictions
        if predictions.scores:
            scores = [subject.scores for subject in self.subjects]
            return all_classes.highest_scores(scores, self.subjects[0].lower_is_positive)
        return np.asarray(predictions.predicted, np.int32), predictions.confidence

    @property
    def has_confidence(self) -> bool:
        predictions = self.predictions
        is_known = bool(predictions.scores) or predictions.confidence is not None
        return predictions.task == "multiclass" and is_known

    @lazy
    def matrix(self) -> Floats:
        actual, weights = np.asarray(self.predictions.actual, np.int32), self.predictions.weights
        return all_classes.confusion_matrix(actual, self.answers[0], weights, len(self.names))

    @lazy
    def agreement(self) -> dict[str, float]:
        return all_classes.agreement(self.matrix)

    @lazy
    def sureness(self) -> Ranking:
        """Right answers against wrong ones: precision is accuracy, and the share flagged is coverage."""
        predicted, confidence = self.answers
        assert confidence is not None
        right = predicted == self.predictions.actual
        return Ranking.build(right, confidence, self.predictions.weights, self.subjects[0].lower_is_positive)

    def least_confidence(self, chosen: float | None) -> float:
        """How sure the model must be to answer; unless chosen, it answers every row."""
        return self.sureness.turn(self.sureness.lowest_level) if chosen is None else chosen

    def confidence_for(self, coverage: float) -> float:
        """The least confidence that answers no more than this share of the rows."""
        return self.sureness.loosest_within(coverage * float(self.sureness.counts(0.0).total))

    def coverage(self, chosen: float | None) -> dict[str, float]:
        threshold = self.least_confidence(chosen)
        counts = self.sureness.counts(threshold)
        return {
            "min_confidence": threshold,
            "coverage": float(METRICS["flagged_share"](counts)),
            "accuracy": float(METRICS["precision"](counts)),
            "answered": float(counts.flagged),
            "wrong": float(counts.fp),
        }

    def hand_till(self, progress: Progress) -> float:
        if not self.predictions.scores:
            return math.nan
        if self._hand_till is None:
            actual, weights = np.asarray(self.predictions.actual, np.int32), self.predictions.weights
            scores = [subject.scores for subject in self.subjects]
            rankings = in_parallel(lambda subject: subject.ranking, self.subjects, len(actual) * len(scores))
            self._hand_till = all_classes.hand_till(actual, scores, rankings, weights, progress)
        return self._hand_till

    @lazy
    def most_confused(self) -> list[tuple[int, int]]:
        """The actual and the predicted class of each of the largest cells off the diagonal."""
        actual, predicted = self.matrix.nonzero()
        wrong = actual != predicted
        actual, predicted = actual[wrong], predicted[wrong]
        order = np.argsort(-self.matrix[actual, predicted], kind="stable")[:_LISTED_PAIRS]
        return list(zip(actual[order].tolist(), predicted[order].tolist(), strict=True))
