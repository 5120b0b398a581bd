"""The rows of one two-class question, before any costs or prevalence are applied."""

from dataclasses import replace
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from evalgui.analysis.lazy import Memo, lazy
from evalgui.core.areas import Areas, areas
from evalgui.core.arrays import Booleans, Floats, Numbers
from evalgui.core.coarse import with_groups
from evalgui.core.comparison.auc_test import ScoredModel
from evalgui.core.curves import WHOLE, Curve, View, log_fpr_scale, trace
from evalgui.core.hard_scores import hard_ranking
from evalgui.core.metrics import METRICS
from evalgui.core.ranking import Ranking
from evalgui.core.regression.cross_validation import CrossValidation
from evalgui.core.uncertainty.sample import Design, Sample
from evalgui.messages import Message
from evalgui.predictions.predictions import Predictions

CurveKind = Literal["roc", "pr"]
CURVE_METRICS = {"roc": ("fpr", "recall"), "pr": ("recall", "precision")}
_FEW_BEYOND = 0.05  # of all rows; for fewer, a second sort is not worth its time


def trace_curve(ranking: Ranking, kind: CurveKind, view: View = WHOLE) -> Curve:
    """Return the points to draw. Those of a ROC curve serve a linear and a logarithmic axis alike."""
    x, y = CURVE_METRICS[kind]
    log = log_fpr_scale(ranking) if kind == "roc" and ranking.has_both_classes else None
    return trace(ranking, METRICS[x], METRICS[y], view, log=log)


def design_of(predictions: Predictions) -> Design:
    weights = predictions.weights
    is_weighted = predictions.roles.weight is not None or predictions.correction is not None
    return Design(weights, predictions.counts, predictions.clusters, is_weighted, predictions.squared_weights)


class Subject:
    """A target's rows in the file's own mix. It outlives changes of cost, prevalence and goal."""

    def __init__(
        self,
        predictions: Predictions,
        index: int,
        name: str,
        lower_is_positive: bool,
        validation: CrossValidation | None = None,
    ) -> None:
        # Where the scores were fitted on these very rows, this says how they do on others.
        self.validation = validation if predictions.is_combined(name) else None
        self.predictions, self.index, self.name = predictions, index, name
        self.memo = Memo()
        self.design = design_of(predictions)
        self._unlabelled: WeakKeyDictionary[Predictions, Ranking] = WeakKeyDictionary()
        self.terms = predictions.terms_of(name)
        self.has_scores = bool(predictions.scores)
        self.lower_is_positive = lower_is_positive and self.has_scores
        self.negative: str | Message = Message("not_class", "not {name}", name=name)
        self.positive = name
        if predictions.task == "binary":
            self.negative, self.positive = predictions.classes

    def _against_the_rest(self, classes: Numbers) -> Booleans:
        if self.predictions.task == "multiclass":
            return classes == self.index
        return classes if classes.ndim == 1 else classes[self.index]

    @lazy
    def actual(self) -> Booleans:
        return self._against_the_rest(self.predictions.actual)

    @property
    def scored_model(self) -> ScoredModel:
        return ScoredModel(self.scores, self.ranking, self.areas.roc_auc)

    @property
    def scores(self) -> Floats:
        """Hard predictions stand in as scores of 0 and 1, so that counts and rows work alike."""
        if not self.has_scores:
            return self._against_the_rest(self.predictions.predicted).astype(float)
        scores, groups = self.predictions.scores[self.name], self.predictions.groups_of(self.name)
        return groups.ends(scores, highest=True) if groups and self.lower_is_positive else scores

    def on(self, rows: Predictions) -> "Subject":
        """The same question about other rows."""
        return Subject(rows, self.index, self.name, self.lower_is_positive)

    def sample_within(self, rows: Predictions) -> Sample:
        """The sample in which a row is drawn as often as for every other model or label of `rows`."""
        if self.predictions is rows:
            return self.sample
        part_of = design_of(rows), rows.shared_with(self.predictions)
        return Sample(self.ranking, replace(self.design, part_of=part_of))

    def for_one_use(self) -> "Subject":
        """Hard predictions of many classes are a small file, so arrays of its rows for each are not kept."""
        return self.on(self.predictions) if self._is_one_of_many_hard else self

    @property
    def _is_one_of_many_hard(self) -> bool:
        return self.predictions.task == "multiclass" and not self.has_scores

    def ranking_of_unlabelled(self, rows: Predictions) -> Ranking:
        if rows not in self._unlabelled:
            scores = self.on(rows).scores
            ranking = Ranking.unlabelled(scores, rows.weights, self.lower_is_positive)
            self._unlabelled[rows] = replace(ranking, terms=self.terms)
        return self._unlabelled[rows]

    @property
    def unlabelled_beside(self) -> Ranking | None:
        """The rows with no label beside labelled ones, unless those are weighted to stand for them."""
        rows = self.predictions
        if rows.unlabelled is None or not rows.has_labels or rows.correction is not None:
            return None
        return self.ranking_of_unlabelled(rows.unlabelled)

    @lazy
    def ranking(self) -> Ranking:
        """Where no row has a label, this ranks the unlabelled ones, so that a threshold can still move."""
        if (unlabelled := self.predictions.unlabelled) and not self.predictions.has_labels:
            return self.ranking_of_unlabelled(unlabelled)
        rows = self.predictions
        if self._is_one_of_many_hard:
            return hard_ranking(np.asarray(rows.actual), np.asarray(rows.predicted), self.index, rows.weights)
        ranking = Ranking.build(self.actual, self.scores, self.predictions.weights, self.lower_is_positive)
        return with_groups(replace(ranking, terms=self.terms), self.predictions.groups_of(self.name))

    @lazy
    def all_scores(self) -> Ranking | None:
        """The labelled and unlabelled rows together, where many of the latter lie beyond the former."""
        if not (self.has_scores and (rows := self.predictions.unlabelled)):
            return None
        others, own = self.ranking_of_unlabelled(rows), self.ranking
        inside = sum(others.cut_above(own.highest_level)) - sum(others.cut(own.lowest_level))
        if others.size - inside <= _FEW_BEYOND * (own.size + others.size):
            return None
        scores = np.append(self.scores, rows.scores[self.name])
        return replace(Ranking.unlabelled(scores, None, self.lower_is_positive), terms=self.terms)

    @lazy
    def areas(self) -> Areas:
        return areas(self.ranking) if self.has_scores else Areas()

    @lazy
    def sample(self) -> Sample:
        if not self.predictions.has_labels:
            return Sample(Ranking.build(self.actual, self.scores), Design())
        return Sample(self.ranking, self.design)

    def curve(self, kind: CurveKind) -> Curve:
        return self.memo(kind, lambda: trace_curve(self.ranking, kind))
