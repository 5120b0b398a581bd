"""The usable rows of a table, as arrays."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import SupportsInt

import numpy as np

from evalgui.core.arrays import Booleans, Floats, Integers, picked, picked_or_none
from evalgui.core.coarse import Groups
from evalgui.core.terms import Terms
from evalgui.messages import InputError, Message, UnknownName, listed, quoted
from evalgui.predictions.class_model import ClassModel, models_at
from evalgui.predictions.column_roles import Roles, Task
from evalgui.predictions.conditions import Condition
from evalgui.predictions.equation import COMBINED, Equation
from evalgui.predictions.left_out import ROWS_SKIPPED, WEIGHTLESS, LeftOut, left_out_message
from evalgui.predictions.model_rows import ModelRows
from evalgui.predictions.survey import Survey
from evalgui.tables.filtered_table import FilteredTable
from evalgui.tables.table import Table


def unknown_target(name: str, names: Collection[str], option: str) -> InputError:
    return UnknownName(
        "unknown_target",
        "There is no model or label {name}; choose one of {names}.",
        option=option,
        name=quoted(name),
        names=listed(names),
    ).about(name, names)


@dataclass(frozen=True)
class Finding:
    """Something the user should know about the reading, with the other reading where there is one."""

    message: Message
    repair_name: Message | None = None
    repair: Roles | None = None
    rows: Integers | None = None  # the table's rows that it is about
    counts_rows_used: bool = False  # its `count` is of those of `rows` that are evaluated

    def among(
        self, is_used: Callable[[Integers], Booleans], count_rows: Callable[[Integers], SupportsInt] = len
    ) -> "Finding | None":
        """Count again where only some rows are used. It is None if it is about none of them."""
        if not self.counts_rows_used or self.rows is None:
            return self
        rows, said = self.rows[is_used(self.rows)], self.message
        message = Message(said.code, said.template, **said.parameters | {"count": int(count_rows(rows))})
        return replace(self, message=message, rows=rows) if count_rows(rows) else None


@dataclass(frozen=True, eq=False)
class TallyFacts:
    """What only a tally has. `Predictions.counts` holds each entry's cases, and `weights` their weight."""

    left_out: int = 0  # rows of the source
    groups: Mapping[str, Groups] = field(default_factory=dict)  # of the models whose scores are coarsened

    @property
    def is_coarse(self) -> bool:
        return bool(self.groups)


@dataclass(frozen=True, eq=False)
class Filtered:
    """What a filter did. The rows that it removes are not left out: it is as if the file never had them."""

    conditions: tuple[Condition, ...] = ()  # in a tally, with those that it was made with
    removed: int = 0  # rows of the user's data
    table: FilteredTable | None = None  # the main file's rows that are kept
    joined: Table | None = None  # with further files' columns, and before any condition on those
    # It names a text that no row has. That is a slip when typed, but not when the filter meets other data.
    unknown_value: InputError | None = None


@dataclass(frozen=True, eq=False)
class Predictions:
    """The n usable rows of a table, as arrays.

    task        classes                actual                  scores, each (n,)
    binary      (negative, positive)   bool (n,)               one a model, by column name
    multiclass  K, in column order     index in classes (n,)   one a class, by class name
    multilabel  K, in column order     bool (K, n)             one a label, by label name

    A side that has several classes is named after them, as in `II + III` or `not healthy`.
    `scores` is empty where there are only hard predictions. Scores hold no NaN.

    Where each model or label has its own rows, read its arrays through `of`; a label's `actual` is (n,)
    there. `scores` then differ in length, and the other arrays are of the rows that any of them uses (in a
    tally, the first model's).
    """

    table: Table  # with the columns of any joined files
    # Fully resolved: loading with them gives these predictions again. Where one model has a column for
    # each class, `roles.scores` names them all, and `scores` holds only the positive class's.
    roles: Roles
    task: Task
    classes: tuple[str, ...]
    actual: Booleans | Integers
    scores: Mapping[str, Floats]
    rows: Integers | None = None  # the table's row behind each of the n; None when all are used
    predicted: Booleans | Integers | None = None  # hard predictions, shaped like `actual`
    confidence: Floats | None = None  # multiclass without class scores: how sure `predicted` is
    weights: Floats | None = None  # count times weight; None when every row counts once
    findings: tuple[Finding, ...] = ()
    counts: Floats | None = None  # the count column alone: unlike a weight, it adds evidence
    clusters: Integers | None = None  # each row's cluster, numbered from 0 without gaps
    given_roles: Roles | None = None  # as the user gave them, before any were inferred
    tally: TallyFacts | None = None  # where the rows are a tally's counts, not the cases themselves
    source_rows: Integers | None = None  # how many rows of the user's data each of the n stands for
    squared_weights: Floats | None = None  # the sum of the squared weights of those rows
    by_model: Mapping[str, "Predictions"] = field(default_factory=dict)  # where each has its own rows
    # The columns of each two-class model that has one for each class, or of each of the `class_models`.
    score_columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    model_rows: ModelRows | None = None  # where the models were stacked
    terms: Mapping[str, Terms] = field(default_factory=dict)  # of the scores that have grades or limits
    survey: Survey = field(default_factory=Survey)
    negative_classes: tuple[str, ...] = ()  # binary: those that count as negative, named in `roles` or not
    left_out: tuple[LeftOut, ...] = ()
    # The left-out rows that have scores and no label, as if all were negative.
    unlabelled: "Predictions | None" = None
    # The left-out rows that weigh nothing, which still get a decision.
    weightless: "Predictions | None" = None
    correction: Floats | None = None  # the factor in each of `weights` that stands for unlabelled rows
    filtered: Filtered = field(default_factory=Filtered)
    # For each model or label, the table's rows that are left out only because another one lacks them.
    spare_rows: Mapping[str, Integers] = field(default_factory=dict)
    equation: Equation | None = None  # where one of the models is combined from others, and has no column
    # Where there are several models of many classes or labels: whose scores these are, and the others'.
    model: str | None = None
    rivals: Mapping[str, ClassModel] = field(default_factory=dict)

    @property
    def class_models(self) -> list[str]:
        """The names of the models of many classes or labels, in order. A lone one has no name."""
        return list(self.score_columns) if self.model else []

    @property
    def own_scores(self) -> tuple[str, ...]:
        """The columns that `scores` were read from."""
        if self.model is None or self.confidence is not None:
            return self.roles.scores
        return self.score_columns[self.model] if self.scores else ()

    @property
    def answers(self) -> ClassModel:
        return ClassModel(self.scores, self.predicted, self.confidence, self.terms)

    def showing(self, model: str) -> "Predictions":
        """The same rows, with the scores of another of the `class_models`."""
        if self.model in (None, model):
            return self
        rivals = {**self.rivals, str(self.model): self.answers}
        answers = rivals.pop(model, ClassModel())  # where labels have their own rows, those hold the scores
        turned = replace(
            self,
            **vars(answers),
            model=model,
            rivals=rivals,
            unlabelled=self.unlabelled and self.unlabelled.showing(model),
            weightless=self.weightless and self.weightless.showing(model),
        )
        by_label = {name: own.showing(model) for name, own in self.by_model.items()}
        return turned.with_models(by_label) if by_label else turned

    def is_combined(self, model: str | None) -> bool:
        return model == COMBINED and self.equation is not None

    def with_models(self, by_model: Mapping[str, "Predictions"]) -> "Predictions":
        """Put in models or labels that each have their own rows."""
        scores = {name: own.scores[name] for name, own in by_model.items() if own.scores}
        return replace(self, scores=scores, by_model=by_model)

    @property
    def size(self) -> int:
        return self.actual.shape[-1]

    @property
    def swapped_roles(self) -> Roles:
        """The roles that make the negative side of a binary reading positive, and the reverse."""
        is_plain = len(self.negative_classes) == 1 and not self.roles.groups_classes
        if is_plain:
            return replace(self.roles, positives=self.negative_classes)
        return self.roles.revised(positives=self.negative_classes, negatives=self.roles.positives)

    @property
    def has_rows(self) -> bool:
        """Whether the user's own rows are here to be listed, joined or grouped. A tally has only counts."""
        return self.table.has_rows

    @property
    def has_labels(self) -> bool:
        """Whether any row has a label. If none has, the arrays are empty and the rows are in `unlabelled`."""
        return self.size > 0 or self.unlabelled is None

    @property
    def has_pairs(self) -> bool:
        """Whether it is known which scores of two models belong to one row, as a paired test needs."""
        return self.has_rows or not self.by_model

    @property
    def has_own_rows(self) -> bool:
        """Whether the models or labels are judged on different rows of the table."""
        return self.has_rows and bool(self.by_model)

    @property
    def rows_used(self) -> int:
        """How many rows of the user's data are evaluated."""
        return self.size if self.source_rows is None else int(self.source_rows.sum())

    @property
    def class_totals(self) -> tuple[float, float]:
        """The weight of the positives and that of the negatives, in a binary reading. It visits every row."""
        if not self.has_labels:
            return math.nan, math.nan
        actual, weights = self.actual.astype(np.bool_, copy=False), self.weights
        if weights is None:
            return float(positives := np.count_nonzero(actual)), float(self.size - positives)
        return float(weights.sum(where=actual)), float(weights.sum(where=~actual))

    @property
    def rows_weightless(self) -> int:
        return self.weightless.rows_used if self.weightless else 0

    @property
    def rows_left_out(self) -> int:
        if self.tally:
            return self.tally.left_out + self.rows_weightless
        return sum(len(one.rows) for one in self.left_out)

    @property
    def rows_unused(self) -> tuple[int, int]:
        """Split `rows_left_out`: those that lack only a label, and so get a decision, and the others."""
        unlabelled = self.unlabelled.rows_used if self.unlabelled else 0
        return unlabelled, self.rows_left_out - unlabelled

    @property
    def rows_in_file(self) -> int:
        return self.rows_used + self.rows_left_out + self.filtered.removed

    @property
    def rows_lacking_a_label(self) -> int:
        """How many rows have a score and no label. With their own rows, other labels may still use them."""
        each = self.by_model.values() if self.task == "multilabel" and self.by_model else [self]
        parts = [own.unlabelled.rows for own in each if own.unlabelled and own.unlabelled.rows is not None]
        return len(np.unique(np.concatenate(parts))) if len(parts) > 1 else sum(map(len, parts))

    @property
    def skipped(self) -> Integers:
        """The table's rows that were left out, for any reason."""
        parts = [one.rows for one in self.left_out] or [np.empty(0, np.intp)]
        return parts[0] if len(parts) == 1 else np.sort(np.concatenate(parts))

    def at(self, positions: Integers, scores: Mapping[str, Floats] | None = None) -> "Predictions":
        """Take these positions of every array. Pass their `scores` if you have them, or want only some.

        The clusters keep their numbers, and all that is said of other rows stays. `subset` sees to those.
        """
        rivals = models_at(self.rivals, positions) if scores is None else {}
        if scores is None:
            scores = {name: picked(own, positions) for name, own in self.scores.items()}
        return replace(
            self,
            actual=picked(self.actual, positions),
            scores=scores,
            rivals=rivals,
            rows=positions if self.rows is None else picked(self.rows, positions),
            predicted=picked_or_none(self.predicted, positions),
            confidence=picked_or_none(self.confidence, positions),
            weights=picked_or_none(self.weights, positions),
            correction=picked_or_none(self.correction, positions),
            counts=picked_or_none(self.counts, positions),
            clusters=picked_or_none(self.clusters, positions),
            source_rows=picked_or_none(self.source_rows, positions),
            squared_weights=picked_or_none(self.squared_weights, positions),
        )

    def with_left_out(self, left_out: Iterable[LeftOut]) -> "Predictions":
        """Say which rows are left out, in place of what was said before. Their finding comes first."""
        result = replace(self, left_out=tuple(one for one in left_out if len(one.rows)))
        findings = [finding for finding in self.findings if finding.message.code != ROWS_SKIPPED]
        counts = [(one.why, len(one.rows)) for one in result.left_out]
        if any(why is not WEIGHTLESS for why, _count in counts):  # an empty cell of a table is no news
            findings.insert(0, Finding(left_out_message(counts, self.size), rows=result.skipped))
        return replace(result, findings=tuple(findings))

    def terms_of(self, model: str) -> Terms | None:
        """The file's own words for a model's or a label's scores. Stacked models share one column's."""
        if self.is_combined(model):
            return None
        is_shared = self.model_rows and self.task == "binary"
        return next(iter(self.terms.values()), None) if is_shared else self.terms.get(model)

    def groups_of(self, model: str) -> Groups | None:
        """The groups of close scores, where a tally has coarsened this model's."""
        return self.tally.groups.get(model) if self.tally else None

    def of(self, model: str) -> "Predictions":
        """The rows that a model is judged on. They are these, unless each has its own."""
        return self.by_model.get(model, self)

    def table_rows(self, positions: Integers, model: str | None = None) -> Integers:
        """The table's rows at these positions. Name the `model` to get its own, where models are stacked."""
        rows = positions if self.rows is None else self.rows[positions]
        model = self.model or model  # a class or label is on the rows of the model in view
        if self.model_rows and model and not self.is_combined(model):
            return self.model_rows.own(model, rows)
        return rows

    @property
    def all_rows(self) -> Integers:
        """The table's row behind each of the n."""
        return np.arange(self.size) if self.rows is None else self.rows

    def shared_with(self, *others: "Predictions") -> Booleans:
        """Mark those of these rows that all the others, which are of the same table, use too."""
        return reduce(np.logical_and, (other.uses(self.all_rows) for other in others))

    def uses(self, rows: Integers) -> Booleans:
        """Mark those of the table's `rows` that are among these."""
        return rows < self.size if self.rows is None else np.isin(rows, self.rows, kind="table")

    def with_findings_recounted(self) -> "Predictions":
        counted = self.unlabelled if self.unlabelled and not self.size else self
        found = (finding.among(counted.uses) for finding in self.findings)
        return replace(self, findings=tuple(filter(None, found)))
