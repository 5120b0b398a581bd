"""The table of classes and its averages, under the rule that the task calls for."""

import math

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.quantities import short_name_of
from evalgui.core.all_classes import average, class_counts, exact_match
from evalgui.core.areas import Areas
from evalgui.core.arrays import Booleans, Floats, marked_weight, ratio
from evalgui.core.counts import CELLS, Counts
from evalgui.core.metrics import METRICS
from evalgui.messages import N_, Message, listed
from evalgui.progress import Progress, unwatched

AT_THRESHOLD = ("precision", "recall", "f1")
CLASS_AREAS = ("roc_auc", "average_precision")  # those that have averages, with intervals
CLASS_FIGURES = (*AT_THRESHOLD, *CLASS_AREAS)
AVERAGES = {"micro": N_("Micro average"), "macro": N_("Macro average"), "weighted": N_("Weighted average")}
BRIEF_AVERAGES = {"micro": N_("Micro"), "macro": N_("Macro"), "weighted": N_("Weighted")}
# The quantity of each overall figure, by its key in JSON.
OVERALL = {
    "multiclass": {key: key for key in ("accuracy", "mcc", "kappa", "roc_auc_hand_till")},
    "multilabel": {"accuracy": "exact_match", "hamming_loss": "hamming_loss"},
}
# The rows of a multilabel task that are counted across its labels, by their keys in JSON.
ANY_LABEL = {
    "flagged": N_("Flagged by any label"),
    "fn": N_("With misses"),
    "fp": N_("With false alarms"),
}
WHICH_AVERAGE = N_(
    "The micro average follows the large classes; macro counts every class equally; weighted counts each by "
    "its support (its number of rows)."
)


class Overview:
    """Multiclass counts follow the highest score, in the file's own mix; multilabel ones, the thresholds."""

    support: Floats
    _areas: dict[str, Floats]
    _cells: Floats  # (4, K)

    def __init__(self, analysis: Analysis, same_basis: "Overview | None" = None) -> None:
        """Pass an overview of the `same_basis` to spare a drag the work that thresholds do not affect."""
        assert analysis.basis.classes is not None
        self.analysis, self.classes = analysis, analysis.basis.classes
        self.names = self.classes.names
        self.is_multilabel = analysis.predictions.task == "multilabel"
        self.is_rescaled = self.is_multilabel and analysis.choices.prevalence is not None
        if same_basis is None:
            self._read_basis()
        else:
            self.support, self._areas, self._cells = same_basis.support, same_basis._areas, same_basis._cells
        self.changed = [] if same_basis else list(range(len(self.names)))  # since `same_basis`
        if self.is_multilabel:
            self._read_thresholds(same_basis)
        self.counts = Counts(*self._cells)
        self.values = {key: METRICS[key](self.counts) for key in AT_THRESHOLD} | self._areas

    def _read_basis(self) -> None:
        targets = self.analysis.targets.values()
        found = [target.areas if self.is_multilabel else target.subject.areas for target in targets]
        self._areas = {key: np.array([getattr(areas, key) for areas in found]) for key in CLASS_AREAS}
        if self.is_multilabel:
            self.support = np.array([target.ranking.positives.total for target in targets])
            self._cells = np.empty((len(CELLS), len(self.names)))
        else:
            counts = class_counts(self.classes.matrix)
            self.support = self.classes.matrix.sum(axis=1)
            self._cells = np.array([counts[cell] for cell in CELLS])

    def _read_thresholds(self, earlier: "Overview | None") -> None:
        if earlier:
            old, new = earlier.analysis.choices, self.analysis.choices
            names = {*old.decisions, *new.decisions} if old.for_all is new.for_all else self.names
            moved = {name for name in names if old.decision_for(name) is not new.decision_for(name)}
            self.changed = [index for index, name in enumerate(self.names) if name in moved]
        self._cells = self._cells.copy()
        for index in self.changed:
            outcome = self.analysis.outcome_of(self.names[index])
            # A goal out of reach has no counts, so it has no say in the averages.
            self._cells[:, index] = [outcome.counts[cell] if outcome else math.nan for cell in CELLS]

    def shortfall(self) -> Message | None:
        failing = [name for index, name in enumerate(self.names) if self._is_out_of_reach(index)]
        template = N_("No threshold meets the goal for {names}. Open a label to see how close it comes.")
        return Message("goal_unreachable", template, names=listed(failing)) if failing else None

    def _is_out_of_reach(self, index: int) -> bool:
        """Rows with no label have no counts either, though their goal was met on other rows."""
        return math.isnan(self.counts.tp[index]) and self.analysis.outcome_of(self.names[index]) is None

    def counts_of(self, index: int) -> Counts:
        return Counts(*self._cells[:, index].astype(float).tolist())

    @property
    def rule(self) -> Message:
        if not self.analysis.predictions.scores:
            return Message("rule_hard", "Rule: the file's own predictions.")
        if self.is_multilabel:
            return Message("rule_each", "Rule: each label is flagged at its own threshold.")
        if self.classes.subjects[0].lower_is_positive:
            return Message("rule_lowest", "Rule: the lowest score wins.")
        return Message("rule_highest", "Rule: the highest score wins.")

    @property
    def averages(self) -> dict[str, dict[str, float]]:
        pooled = self.classes.pooled
        summed = Counts(*np.nansum(self._cells, axis=1, dtype=float).tolist())
        micro = {key: float(METRICS[key](summed)) for key in AT_THRESHOLD}
        areas = pooled.areas if pooled and not self.is_rescaled else Areas()
        return {
            "micro": micro | {key: getattr(areas, key) for key in CLASS_AREAS},
            "macro": {key: average(values) for key, values in self.values.items()},
            "weighted": {key: average(values, self.support) for key, values in self.values.items()},
        }

    def left_out(self) -> Message | None:
        """Say which classes the macro and weighted averages lack, and for which metrics."""
        keys_of: dict[tuple[int, ...], list[str]] = {}
        for key, values in self.values.items():
            undefined = tuple(np.flatnonzero(np.isnan(values)).tolist())
            if undefined and (key in AT_THRESHOLD or self.analysis.predictions.scores):
                keys_of.setdefault(undefined, []).append(key)
        parts = []
        for undefined, keys in keys_of.items():
            names, metrics = listed(self.names[i] for i in undefined), ", ".join(map(short_name_of, keys))
            parts.append(Message("left_out_of", "{names} for {metrics}", names=names, metrics=metrics))
        if not parts:
            return None
        template = N_("Left out of the averages, where they are undefined: {parts}.")
        return Message("left_out_of_average", template, parts=Message.joined(parts, "; "))

    def estimate(self, index: int, key: str) -> Estimate:
        """One of `CLASS_FIGURES` for the class at this index."""
        value = float(self.values[key][index])
        return Estimate(key, value, self.why_undefined(index, key) if math.isnan(value) else None)

    def summary(self, key: str, value: float) -> Estimate:
        """An average or an overall figure, with the reason if it is undefined."""
        return Estimate(key, value, self._why_no_summary(key) if math.isnan(value) else None)

    def overall_estimates(self, progress: Progress = unwatched) -> dict[str, Estimate]:
        """The figures of `overall`, under the same keys."""
        quantities = OVERALL[self.analysis.predictions.task]
        return {key: self.summary(quantities[key], value) for key, value in self.overall(progress).items()}

    def why_undefined(self, index: int, key: str) -> Message | None:
        if key not in AT_THRESHOLD:
            return self.analysis.targets[self.names[index]].why_undefined(key)
        if self._is_out_of_reach(index):
            return Message("goal_unreachable", "No threshold meets this label's goal.")
        return METRICS[key].why_undefined(self.counts_of(index))

    def overall(self, progress: Progress = unwatched) -> dict[str, float]:
        """Compute the figures in `OVERALL`. This is slow, since it visits every score."""
        if not self.is_multilabel:
            return self.classes.agreement | {"roc_auc_hand_till": self.classes.hand_till(progress)}
        hamming_loss = float(ratio((self.counts.fp + self.counts.fn).sum(), self.counts.total.sum()))
        if self.is_rescaled or math.isnan(hamming_loss):
            return {"accuracy": math.nan, "hamming_loss": hamming_loss}
        accuracy = exact_match(self.wrong_rows(progress), self.classes.complete.weights)
        return {"accuracy": accuracy, "hamming_loss": hamming_loss}

    def flagged_rows(self, index: int) -> Booleans:
        """Mark the rows that are given this class, or that this label's threshold flags."""
        if not self.is_multilabel:
            return self.classes.answers[0] == index
        subject = self.classes.subjects[index]
        return subject.ranking.flags(subject.scores, self.analysis.nearest_outcome(subject.name).threshold)

    def wrong_rows(self, progress: Progress = unwatched) -> Booleans:
        """Of the rows of a multilabel task that have every label, mark those with some wrong one."""
        complete = self.classes.complete
        wrong = np.zeros(complete.size, bool)
        for index, subject in enumerate(self.classes.subjects):
            progress(index / len(self.names))
            errors, own = self.flagged_rows(index) != subject.actual, subject.predictions
            wrong |= errors if own is complete else errors[own.shared_with(complete)]
        return wrong

    def any_label_rows(self, progress: Progress = unwatched) -> dict[str, Booleans]:
        """Mark the rows of `ANY_LABEL`, among all that some label has."""
        rows = self.analysis.predictions
        found = {key: np.zeros(rows.size, np.bool_) for key in ANY_LABEL}
        for index, subject in enumerate(self.classes.subjects):
            progress(index / len(self.names))
            flagged = self.flagged_rows(index)
            own = self.classes.places_of(subject) if rows.by_model else slice(None)
            found["flagged"][own] |= flagged
            found["fn"][own] |= subject.actual & ~flagged
            found["fp"][own] |= flagged & ~subject.actual
        return found

    def any_label(self, progress: Progress = unwatched) -> dict[str, float]:
        """Count those rows in the file's own mix. They are undefined while a goal is out of reach."""
        if not self.is_multilabel:
            return {}
        if np.isnan(self.counts.tp).any():
            return dict.fromkeys(ANY_LABEL, math.nan)
        weights, found = self.analysis.predictions.weights, self.any_label_rows(progress)
        return {key: marked_weight(weights, rows) for key, rows in found.items()}

    def whole_rows(self) -> Message | None:
        """Say which rows the figures of all labels together are of, where the labels have different rows."""
        if not self.analysis.predictions.by_model:
            return None
        return Message(
            "whole_rows",
            "The averages and the Hamming loss use each label's own rows. Exact match uses only the rows "
            "that have every label ({count:,}).",
            count=self.classes.complete.size,
        )

    def _why_no_summary(self, key: str) -> Message:
        if key == "exact_match" and not self.classes.complete.size:
            return Message("no_whole_rows", "No row has every label.")
        if self.is_rescaled:
            return Message("rescaled", "It combines several labels, but each label is rescaled separately.")
        if not self.analysis.predictions.scores:
            return Message("no_scores", "It needs class scores, and rows of more than one class.")
        return Message("undefined_parts", "The values that it is calculated from are undefined.")
