"""A load under way: the roles settled so far, the rows to leave out and what the user should be told."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, SupportsInt

import numpy as np

from evalgui.core.arrays import Booleans, Floats, Integers, picked, positions_of
from evalgui.messages import InputError, Message, listed
from evalgui.predictions.clusters import cluster_codes
from evalgui.predictions.columns import Columns
from evalgui.predictions.predictions import Finding, Predictions, Question, Roles, Task
from evalgui.predictions.weights import row_weights


@dataclass(frozen=True)
class _Note:
    """A finding whose repair waits for the roles to be complete."""

    message: Message
    repair_name: Message | None
    changes: dict[str, Any]
    rows: Integers | None


class Reading:
    def __init__(self, columns: Columns, roles: Roles) -> None:
        self.columns = columns
        self.roles = roles
        self._notes: list[_Note] = []
        self._left_out: list[tuple[Booleans, Message]] = []

    def free_columns(self) -> list[str]:
        """The columns that have no role yet."""
        roles = self.roles
        taken = {*roles.labels, *roles.scores, roles.predicted, roles.count, roles.weight, roles.first_of}
        taken.add(roles.cluster)
        if roles.truth:
            taken.add(roles.truth.on)
        return [name for name in self.columns.names if name not in taken]

    def settle(self, **changes: Any) -> None:
        self.roles = replace(self.roles, **changes)

    def ask(self, question: Question, **guess: Any) -> Question:
        question.guess = replace(self.roles, **guess)
        return question

    def note(
        self,
        message: Message,
        repair_name: Message | None = None,
        /,
        *,
        rows: Integers | None = None,
        **repair: Any,
    ) -> None:
        self._notes.append(_Note(message, repair_name, repair, rows))

    def leave_out(self, rows: Booleans | None, why: Message) -> None:
        if rows is not None and rows.any():
            self._left_out.append((rows, why))

    def leave_out_missing(self, rows: Booleans | None, names: list[str]) -> None:
        self.leave_out(rows, Message("no_value", "no value in {columns}", columns=listed(names)))

    def leave_out_unscored(self, rows: Booleans, names: Iterable[str]) -> None:
        self.leave_out(rows, Message("no_score", "no score for {names}", names=listed(names)))

    def finish(
        self,
        task: Task,
        classes: tuple[str, ...],
        actual: Booleans | Integers,
        scores: dict[str, Floats],
        predicted: Booleans | Integers | None = None,
        confidence: Floats | None = None,
    ) -> Predictions:
        """Arrays of all rows become those of the usable rows. `scores` is changed in place."""
        self.settle(task=task)
        self._leave_out_gaps(scores, confidence)
        rows, skipped = self._usable_rows()
        weights, counts = row_weights(self.columns, self.roles, rows)
        clusters = cluster_codes(self.columns, self.roles.cluster, rows) if self.roles.cluster else None
        self.columns.forget()
        if rows is not None:
            actual = picked(actual, rows)
            predicted = None if predicted is None else picked(predicted, rows)
            confidence = None if confidence is None else picked(confidence, rows)
            for name in scores:
                scores[name] = picked(scores[name], rows)
        return Predictions(
            table=self.columns.table,
            roles=self.roles,
            task=task,
            classes=classes,
            actual=actual,
            scores=scores,
            skipped=skipped,
            rows=rows,
            predicted=predicted,
            confidence=confidence,
            weights=weights,
            findings=self.findings(),
            counts=counts,
            clusters=clusters,
        )

    def findings(self) -> tuple[Finding, ...]:
        """What the user should be told. Each repair starts from the roles as they are now."""
        return tuple(
            Finding(n.message, n.repair_name, replace(self.roles, **n.changes) if n.changes else None, n.rows)
            for n in self._notes
        )

    def _leave_out_gaps(self, scores: dict[str, Floats], confidence: Floats | None) -> None:
        named = scores if confidence is None else {self.roles.scores[0]: confidence}
        # The minimum is NaN if any value is, and takes no memory to find.
        gaps = [name for name, values in named.items() if np.isnan(values.min())]
        if gaps:
            self.leave_out_unscored(reduce(np.logical_or, (np.isnan(named[name]) for name in gaps)), gaps)

    def _usable_rows(self) -> tuple[Integers | None, Integers]:
        if not self._left_out:
            return None, np.empty(0, np.intp)
        gone, reasons = self._gone(np.count_nonzero)
        why = reduce(
            lambda first, rest: Message("reasons", "{first}; {rest}", first=first, rest=rest), reasons
        )
        skipped = positions_of(gone)
        self._notes.insert(0, _Note(self._rows_skipped(len(skipped), len(gone), why), None, {}, skipped))
        return positions_of(gone, False), skipped

    def _gone(self, count_rows: Callable[[Booleans], SupportsInt]) -> tuple[Booleans, list[Message]]:
        """Which rows are left out, and how many for each reason. A row counts under its first reason."""
        gone, reasons = np.zeros_like(self._left_out[0][0]), []
        for rows, why in self._left_out:
            if count := int(count_rows(rows & ~gone)):
                reasons.append(Message("reason", "{count:,} with {why}", count=count, why=why))
            gone |= rows
        return gone, reasons

    def _rows_skipped(self, count: int, total: int, why: Message) -> Message:
        """The notice that rows are left out. Raises InputError if all are."""
        if count == total:
            raise InputError(
                "no_usable_rows",
                "None of the rows of {file} can be used ({why}); fill them in or choose other columns.",
                file=self.columns.table.name,
                why=why,
            )
        return Message(
            "rows_skipped",
            "Rows left out: {count:,} of {total:,} ({why}).",
            count=count,
            total=total,
            why=why,
        )
