"""Which of a tally's classes is positive and which count as negative, by the rules for any file."""

from dataclasses import replace

import numpy as np

from evalgui.core.arrays import Booleans, Integers
from evalgui.messages import Message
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

    def leave_out(self, rows: Booleans | None, why: Message) -> None:
        super().leave_out(rows, why)
        if rows is not None:
            self.used &= ~rows

    @property
    def left_out(self) -> int:
        return int(self._rows[~self.used].sum())

    def findings(self) -> tuple[Finding, ...]:
        """They name no rows, since a tally has none to list. Raises InputError where no row is left."""
        found = tuple(replace(finding, rows=None) for finding in super().findings())
        if not self.left_out:
            return found
        _gone, reasons = self._gone(lambda entries: self._rows[entries].sum())
        skipped = self._rows_skipped(self.left_out, int(self._rows.sum()), Message.joined(reasons, "; "))
        return Finding(skipped), *found
