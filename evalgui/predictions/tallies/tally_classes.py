"""Which of a tally's classes is positive and which count as negative, by the rules for any file."""

from dataclasses import replace
from typing import Any

import numpy as np

from evalgui.core.arrays import Booleans, Integers
from evalgui.messages import InputError, Message
from evalgui.predictions.columns import Columns
from evalgui.predictions.predictions import Finding, Roles
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions
from evalgui.predictions.roles.label_column import empty_label
from evalgui.predictions.roles.matching import Matcher
from evalgui.predictions.roles.positive import choose_positive, split_others
from evalgui.predictions.roles.score_groups import known_classes
from evalgui.progress import unwatched
from evalgui.tables.buffers import Column
from evalgui.tables.class_columns import Classes, to_classes
from evalgui.tables.column_use import Use
from evalgui.tables.table import Table
from evalgui.tables.values import CellSource


class TallyClasses(Reading):
    """A reading of entries, each of which stands for `rows` rows of the source."""

    def __init__(self, table: Table, roles: Roles, labels: Column, rows: Integers) -> None:
        super().__init__(Columns(table, unwatched), roles)
        self._rows = rows
        self._remarks: list[tuple[Message, Message | None, dict[str, Any]]] = []
        self._reasons: list[Message] = []
        self.used: Booleans = np.ones(len(rows), np.bool_)

        (name,) = roles.labels
        found = to_classes(labels, CellSource(name, use=Use.LABEL))
        if not found.names:
            raise empty_label(name)
        sizes = np.bincount(found.codes.astype(np.intp) + 1, rows, len(found.names) + 1)[1:]
        label = Classes(found.names, tuple(map(int, sizes)), found.codes)
        self.leave_out_missing(label.codes < 0, [name])

        known, odd = known_classes(label), conventions.strays(label, or_rare=True)
        unclear = odd if roles.positive is None else conventions.strays(label, or_rare=False)
        matcher = Matcher([one for one in known if one not in odd])
        named = {column: one for column in roles.scores if (one := matcher.class_named_by(column))}
        positive = choose_positive(self, known, odd, named)
        negatives = split_others(self, label, known, unclear)
        usual = [one for one in negatives if one not in odd] or negatives
        self.classes = (usual[0] if len(usual) == 1 else conventions.all_but(positive), positive)
        self.actual = label.rows_of([label.names.index(positive)] if positive in label.names else [])

    def note(
        self,
        message: Message,
        repair_name: Message | None = None,
        /,
        *,
        rows: Integers | None = None,
        **repair: Any,
    ) -> None:
        self._remarks.append((message, repair_name, repair))

    def leave_out(self, rows: Booleans | None, why: Message) -> None:
        if rows is None:
            return
        if count := int(self._rows[rows & self.used].sum()):
            self._reasons.append(Message("reason", "{count:,} with {why}", count=count, why=why))
        self.used &= ~rows

    @property
    def left_out(self) -> int:
        return int(self._rows[~self.used].sum())

    def findings(self) -> tuple[Finding, ...]:
        """Raises InputError where no row is left."""
        found = [
            Finding(message, name, replace(self.roles, **repair) if repair else None)
            for message, name, repair in self._remarks
        ]
        if not self._reasons:
            return tuple(found)
        why, total = Message.joined(self._reasons, "; "), int(self._rows.sum())
        if self.left_out == total:
            raise InputError(
                "no_usable_rows",
                "None of the rows of {file} can be used ({why}); fill them in or choose other columns.",
                file=self.columns.table.name,
                why=why,
            )
        skipped = Message(
            "rows_skipped",
            "Rows left out: {count:,} of {total:,} ({why}).",
            count=self.left_out,
            total=total,
            why=why,
        )
        return Finding(skipped), *found
