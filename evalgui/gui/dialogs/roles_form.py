"""The questions of the columns dialog: which column is what, and which classes are the cases."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from evalgui.analysis.choices import Choices
from evalgui.gui.dialogs.column_lists import ColumnLists
from evalgui.gui.dialogs.joined_files import FileColumn, JoinedFiles, ask_scores_file
from evalgui.gui.dialogs.rare_roles import RareRoles
from evalgui.gui.dialogs.sides_chooser import SidesChooser
from evalgui.gui.jobs import Jobs
from evalgui.gui.widgets.basics import STRETCH, Choice, button, column, row
from evalgui.messages import InputError, _
from evalgui.predictions.column_roles import Joined, Roles
from evalgui.predictions.further_columns import classes_in
from evalgui.predictions.proposal import Proposal, propose
from evalgui.predictions.roles.conventions import respelt
from evalgui.predictions.roles.spelling import SpellingQuestion
from evalgui.tables.table import Table
from evalgui.views.open_questions import OpenQuestion, Part, open_questions
from evalgui.views.previews import ColumnOffer, column_offer


class RolesForm(QWidget):
    """Every pick is tried in the background. What follows from it is ticked, and what is open is marked."""

    checked = Signal()  # the picks have been tried, and `questions` is up to date

    def __init__(self, jobs: Jobs, preview: QWidget) -> None:
        super().__init__()
        self._jobs = jobs
        self._channels = {work: object() for work in ("offer", "label_offer", "classes", "proposal")}
        self._table: Table | None = None
        self._start, self._start_lower = Roles(), False
        self._offer, self._proposal = ColumnOffer(), Proposal(Roles())
        self._class_sizes: list[tuple[str, int]] = []
        # Until the user has a say in these, they are inferred again after every pick.
        self._has_own_scores = self._has_own_sides = False
        self._has_picked_sides = False
        self._origins: dict[str, FileColumn] = {}
        self._awaited: tuple[str, ...] = ()  # ticked scores of files that are still being opened
        self.questions: list[OpenQuestion] = []

        self._lists = ColumnLists()
        self.labels, self.scores = self._lists.labels, self._lists.scores
        self._lists.label_picked.connect(self._follow_label)
        self._lists.scores_picked.connect(self._follow_scores)
        self.sides = SidesChooser()
        self.sides.changed.connect(self._follow_sides)
        self.direction = Choice(_("Direction"))
        self.direction.offer([(_("Higher means positive"), False), (_("Lower means positive"), True)], False)
        self.rare = RareRoles(jobs)
        self.second = self.rare.second
        self.rare.changed.connect(self._try_picks)
        self.rare.task.activated.connect(self._follow_task)
        self.second.file.changed.connect(self._find_label_offer)
        self.rare.negatives.changed.connect(self._follow_negatives)
        self.joined = JoinedFiles(jobs)
        self.joined.changed.connect(self._follow_joined)

        self._lower = QStackedWidget()
        preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # the lists come first
        self._lower.addWidget(preview)
        self._lower.addWidget(self.rare)
        more = _("Predicted classes, counts, weights, or labels in a second file…")
        self._show_more = button(more, role="flat", checkable=True)
        self._show_more.toggled.connect(self._lower.setCurrentIndex)
        self._add = button(_("Scores from another file…"), self._add_file, "flat")
        self.further_buttons = row(self._show_more, self._add, STRETCH, spacing=0)
        columns = column((self._lists, 1), self.joined, self._lower, spacing=4)
        self.setLayout(row((columns, 5), (column((self.sides, 1), self.direction), 2), spacing=12))

    @property
    def is_checking(self) -> bool:
        is_opening = self.second.file.is_opening or not self.joined.are_open
        return is_opening or any(map(self._jobs.is_running, self._channels.values()))

    @property
    def proposal(self) -> Proposal:
        return self._proposal

    def show_table(self, table: Table, choices: Choices) -> None:
        self.stop()
        self._table, self._start = table, choices.roles
        self._start_lower = choices.lower_is_positive is True
        self.direction.set_value(self._start_lower)
        self._lists.no_labels.setChecked(choices.roles.no_labels)
        for part in (self.labels, self._lists.no_labels, self._show_more, self._add):
            part.setEnabled(table.has_rows)
            part.setToolTip("" if table.has_rows else _("A tally's columns were fixed when it was made."))
        showing = partial(self._show_offer, table)
        self._jobs.run(self._channels["offer"], partial(column_offer, table), showing)

    def show_roles(self, roles: Roles) -> None:
        """Start again from other roles, for the same table."""
        assert self._table is not None
        self.stop()
        self._start = roles
        self._show_offer(self._table, self._offer)
        self._find_label_offer()

    def _show_offer(self, table: Table, offer: ColumnOffer) -> None:
        roles = self._start
        self._offer, self._origins, self._awaited = offer, {}, roles.scores
        self._has_own_scores, self._has_own_sides = bool(roles.scores), roles.names_a_side
        self._has_picked_sides = False
        self._lists.offer_scores(ColumnOffer(), ())
        self.joined.show_files(table, roles.joined)
        self._offer_scores()
        self.rare.show_roles(table, roles)
        has_only_predictions = roles.predicted and not roles.scores
        has_rare_role = roles.truth or roles.count or roles.weight or roles.cluster or has_only_predictions
        has_rare_role = has_rare_role or bool(roles.missing)
        if (has_rare_role or roles.own_rows or roles.models_in or roles.negative_scores) and table.has_rows:
            self._show_more.setChecked(True)

    def _find_label_offer(self) -> None:
        self._jobs.cancel(self._channels["label_offer"])
        if table := self.second.file.table:
            self._jobs.run(self._channels["label_offer"], partial(column_offer, table), self._offer_labels)
        else:
            self._offer_labels(ColumnOffer() if self.second.truth else self._offer)

    def _offer_labels(self, offer: ColumnOffer) -> None:
        if self.rare.negatives.value:  # a score's place is its true class
            offer = ColumnOffer()
            self._lists.no_labels.setChecked(False)
        known = [name for name in self._start.labels if name in offer.labels]
        self._lists.offer_labels(offer, known, is_own_file=self.second.truth is None)
        self._show_task()
        self._count_classes()
        self._try_picks()

    def _add_file(self) -> None:
        assert self._table is not None
        if source := ask_scores_file(self, self._table.path):
            self.joined.add(self._table, Joined(source))

    def _offer_scores(self) -> None:
        """A tick stays with its column, though a change of files may rename that."""
        assert self._table is not None
        ticked = {self._origins[name] for name in self.scores.checked}
        if self.joined.are_open or not self._origins:
            origins = self._origins = self.joined.origins(self._table)
            wanted = [name for name in origins if origins[name] in ticked or name in self._awaited]
            missing = tuple(name for name in self._awaited if name not in origins)
            self._awaited = () if self.joined.are_open else missing
            joined = {name: file.name for name, (file, _title) in origins.items() if file}
            self._lists.offer_scores(self._offer.with_scores(joined), wanted)

    def _follow_joined(self) -> None:
        self._offer_scores()
        self._try_picks()

    def _follow_negatives(self) -> None:
        negatives = self.rare.negatives.value
        self._lists.show_inferred(
            (), [n for n in self.scores.checked if not negatives or n != negatives.column]
        )
        self._has_own_scores = bool(self._has_own_scores and self.scores.checked)
        self._has_own_sides = self._has_picked_sides = False
        self.rare.task.set_value(None)
        self._find_label_offer()

    def _follow_label(self) -> None:
        """The classes and the task that went with the old column do not hold for the new one."""
        self._has_own_sides = self._has_picked_sides = False
        if self.rare.task.value == self._start.task != "multilabel":
            self.rare.task.set_value(None)
        self._proposal = Proposal(Roles())
        self.rare.meanings.clear()
        self._count_classes()
        self._try_picks()

    def _follow_scores(self) -> None:
        self._has_own_scores = True
        self._try_picks()

    def _follow_sides(self) -> None:
        self._has_own_sides = self._has_picked_sides = True
        self.rare.task.set_value(None)  # it follows from whether a case is ticked
        self._try_picks()

    def _follow_task(self) -> None:
        if self.rare.task.value in ("multiclass", "multilabel"):
            self._has_own_sides = self._has_picked_sides = False
        if self.rare.task.value != "multilabel":
            self._lists.show_inferred(self.labels.checked[:1], self.scores.checked)
        self._show_task()
        self._count_classes()
        self._try_picks()

    def _show_task(self) -> None:
        is_multilabel = self.rare.task.value == "multilabel"
        self.labels.set_takes_one(not is_multilabel)
        self._lists.label_heading.setText(_("True labels") if is_multilabel else _("True class"))
        self.sides.setEnabled(not is_multilabel)

    def _count_classes(self) -> None:
        table, labels = self.second.file.table or self._table, self.labels.checked
        self._jobs.cancel(self._channels["classes"])
        self._class_sizes = []
        self.sides.show_classes([])
        if table and len(labels) == 1 and self.rare.task.value != "multilabel":
            counting = partial(classes_in, table, labels[0])
            self._jobs.run(self._channels["classes"], counting, self._show_classes, self._show_no_classes)

    def _show_classes(self, sizes: list[tuple[str, int]]) -> None:
        self._class_sizes = sizes
        self._show_state()

    def _show_no_classes(self, error: BaseException) -> None:
        if not isinstance(error, InputError):  # trying the picks tells of bad input
            self._jobs.failed.emit(error)
        self._show_classes([])

    def _try_picks(self) -> None:
        assert self._table is not None
        roles = self._picked_roles()
        self._lists.used_elsewhere = {roles.count, roles.weight, roles.cluster, roles.predicted}
        if not self._has_own_scores:
            roles = replace(roles, scores=())
        self._jobs.run(self._channels["proposal"], partial(propose, self._table, roles), self._show_proposal)

    def _show_proposal(self, proposal: Proposal) -> None:
        self._proposal, found = proposal, proposal.roles
        labels, scores = self.labels.checked, self.scores.checked
        if len(found.labels) > 1 and not labels:
            self.rare.task.set_value("multilabel")
            self._show_task()
        self._lists.show_inferred(labels or found.labels, scores if self._has_own_scores else found.scores)
        if self.labels.checked != labels:
            self._count_classes()
        self._show_state()

    def _show_state(self) -> None:
        """Tick the sides that follow from the picks, and mark what is still open."""
        if not self._has_picked_sides:
            found, names = self._proposal.roles, [name for name, _size in self._class_sizes]
            negatives = self._proposal.negative_classes or found.negatives
            positives = respelt(found.positives, names)
            self.sides.show_classes(self._class_sizes, positives, respelt(negatives, names))
        if self.is_checking:
            return
        self.rare.meanings.show_proposal(self._proposal, [name for name, _size in self._class_sizes])
        lacks_sides = bool(self._class_sizes or self._proposal.problem) and not self.sides.is_complete
        self.questions = open_questions(self._proposal, self.answers()[0], self.sides.classes, lacks_sides)
        parts = {question.part for question in self.questions}
        headings = {
            "label": self._lists.label_heading,
            "scores": self._lists.score_heading,
            "sides": self.sides.heading,
        }
        for part, heading in headings.items():
            heading.set_role("accent" if part in parts else "")
        if "rare" in parts:
            self._show_more.setChecked(True)
        self.checked.emit()

    def show_refusal(self, reason: InputError) -> None:
        """All rows of a large file may raise a question that its first rows did not."""
        if isinstance(reason, SpellingQuestion):
            self.rare.meanings.ask(reason)
            self._show_more.setChecked(True)

    def go_to_question(self) -> None:
        """Give the keyboard to the first part that is open."""
        fields: dict[Part, QWidget] = {
            "label": self.labels,
            "scores": self.scores,
            "sides": self.sides.positives,
            "rare": self.second.unmatched if self.second.truth else self.rare.predicted,
        }
        if isinstance(self._proposal.problem, SpellingQuestion):
            fields["rare"] = self.rare.meanings.meaning
        part = self.questions[0].part if self.questions else "scores"
        if part == "joined":
            self.joined.point_at_id()
        else:
            fields[part].setFocus()

    def stop(self) -> None:
        for channel in self._channels.values():
            self._jobs.cancel(channel)
        self.second.file.stop()
        self.rare.negatives.file.stop()
        self.joined.clear()

    def _picked_roles(self) -> Roles:
        """The roles that are ticked, without any sides that were only inferred."""
        start, rare = self._start, self.rare
        label_table = self.second.file.table or self._table
        assert label_table is not None
        roles = start.revised(
            task=rare.task.value,
            labels=_in_order(self.labels.checked, [*start.labels, *label_table.names]),
            # Scores that stay keep their order, and so their colours.
            scores=_in_order([*self.scores.checked, *self._awaited], [*start.scores, *self._origins]),
            joined=self.joined.joined,
            predicted=rare.predicted.value,
            count=rare.count.value,
            weight=rare.weight.value,
            cluster=rare.cluster.value,
            truth=self.second.truth,
            negative_scores=rare.negatives.value,
            own_rows=rare.own_rows.isChecked(),
            no_labels=self._lists.no_labels.isChecked() and not self.second.truth,
            missing=rare.missing,
            folds=rare.folds.value,
            models_in=rare.stacking,
        )
        # The order of a score goes when its tick does.
        unticked = set(start.scores).difference(roles.scores)
        roles = replace(roles, orders=tuple(one for one in roles.orders if one.column not in unticked))
        if rare.meanings.answers is not None:
            roles = replace(roles, predicted_as=rare.meanings.answers)
        if self._has_picked_sides:
            return self.sides.applied_to(roles)
        return roles if self._has_own_sides else replace(roles, positives=(), negatives=())

    def answers(self) -> tuple[Roles, bool | None]:
        """Return the roles as they are shown, and the direction if the user changed it."""
        roles = self._picked_roles()
        is_settled = self._has_own_sides or self._proposal.negative_classes
        if self.sides.positives.checked and not is_settled:
            roles = self.sides.applied_to(roles)  # a guess that the user has let stand
        elif self._proposal.guesses_positive and not roles.names_a_side:
            roles = replace(roles, positives=self._proposal.roles.positives)
        return roles, None if self.direction.value == self._start_lower else self.direction.value


def _in_order(names: Iterable[str], order: Iterable[str]) -> tuple[str, ...]:
    wanted = set(names)
    return tuple(name for name in dict.fromkeys(order) if name in wanted)
