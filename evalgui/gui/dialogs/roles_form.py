"""The questions of the columns dialog: which column is what."""

from functools import partial

from PySide6.QtWidgets import QWidget

from evalgui.analysis.choices import Choices
from evalgui.gui.dialogs.joined_files import FileColumn, JoinedFiles, ask_scores_file
from evalgui.gui.dialogs.labels_file import LabelsFile
from evalgui.gui.jobs import Jobs
from evalgui.gui.widgets.basics import STRETCH, Choice, button, column, form, holder, row
from evalgui.gui.widgets.check_list import CheckList
from evalgui.messages import _
from evalgui.predictions.loading import classes_in
from evalgui.predictions.predictions import Joined, Roles
from evalgui.tables.column_use import Use
from evalgui.tables.table import Table
from evalgui.views.wording import TASK_NAMES

_MOST_CLASSES_OFFERED = 200


class RolesForm(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._table: Table | None = None
        self._start, self._start_lower, self._positive = Roles(), False, ""
        self.task = Choice(_("Task"), lambda _task: self._arrange())
        self.task.offer([(_("Automatic"), None), *((_(name), task) for task, name in TASK_NAMES.items())])
        self.label = Choice(_("True class"), lambda _name: self._find_classes())
        self.labels = CheckList(_("True labels"))
        self.positive = Choice(_("Positive class"))
        self.direction = Choice(_("Direction"))
        self.direction.offer([(_("Higher means positive"), False), (_("Lower means positive"), True)], False)
        self.scores = CheckList(_("Scores"))
        self.scores.setSpacing(1)
        self.scores.setToolTip(_("Tick one column; several for several models, or one for each class."))
        self.positive.setToolTip(_("The class that you want to find, such as the disease or the fraud."))
        self.predicted = Choice(_("Hard prediction"))
        self.count, self.weight = Choice(_("Count")), Choice(_("Weight"))
        self.cluster = Choice(_("Clusters"))
        self.cluster.setToolTip(_("Rows that share a value, such as one patient's, are not independent."))
        self.second = LabelsFile(jobs)
        self.second.file.changed.connect(self._offer_labels)
        self.joined = JoinedFiles(jobs)
        self.joined.changed.connect(self._offer_scores)
        self._origins: dict[str, FileColumn] = {}
        self._awaited: tuple[str, ...] = ()  # ticked scores of files that are still being opened
        self._option: str | None = None
        self._left = form(self.task, self.label, self.labels, self.positive, self.direction)
        usual = row((column(self._left, STRETCH), 1), (form(self.scores), 1), spacing=24)
        rare = form(self.predicted, self.count, self.weight, self.cluster)
        self._more = holder(row((column(rare, STRETCH), 1), (self.second, 1), spacing=24))
        self._more.hide()
        more = _("Hard predictions, counts, weights, or labels in a second file…")
        self._show_more = button(more, self._reveal, "flat")
        self._add = button(_("Scores from another file…"), self._add_file, "flat")
        self.setLayout(column(usual, self.joined, row(self._show_more, STRETCH, self._add), self._more))
        self._arrange()

    def _reveal(self) -> None:
        self._show_more.hide()
        self._more.show()

    def show_table(self, table: Table, choices: Choices) -> None:
        self._table = table
        if not table.has_rows:
            for part in (self.task, self.label, self.labels, self._show_more, self._more, self._add):
                part.setEnabled(False)
                part.setToolTip(_("A tally's columns were settled when it was made."))
        self.show_choices(choices)
        if self._option:
            self.point_at(self._option)

    def show_choices(self, choices: Choices) -> None:
        if (table := self._table) is None:
            return
        roles = self._start = choices.roles
        self._positive = roles.positive or ""
        self.task.set_value(roles.task or ("multilabel" if len(roles.labels) > 1 else None))
        self.joined.show_files(table, roles.joined)
        self._origins, self._awaited = {}, roles.scores
        self.scores.clear()
        self._offer_scores()
        for field, name in (
            (self.predicted, roles.predicted),
            (self.count, roles.count),
            (self.weight, roles.weight),
            (self.cluster, roles.cluster),
        ):
            nothing = _("Automatic") if field is self.predicted else _("None")
            # A joined file's column keeps its role, though only the main file's are on offer.
            names = dict.fromkeys([*table.names, name] if name and roles.joined else table.names)
            field.offer_names(names, name if name in names else None, nothing)
        self._start_lower = choices.lower_is_positive is True
        self.direction.set_value(self._start_lower)
        self.second.show_truth(table, roles.truth)
        has_only_predictions = roles.predicted and not roles.scores
        if roles.truth or roles.count or roles.weight or roles.cluster or has_only_predictions:
            self._reveal()
        self._offer_labels()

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
            joined = [name for name, (file, _title) in origins.items() if file]
            self.scores.offer([*self._table.columns_for(Use.SCORE), *joined], wanted)

    def _offer_labels(self) -> None:
        table = self.second.file.table or self._table
        names = table.names if table else []
        known = [name for name in self._start.labels if name in names]
        self.label.offer_names(names, next(iter(known), None), none=_("Automatic"))
        self.labels.offer(names, known)
        self._arrange()
        self._find_classes()

    def _arrange(self) -> None:
        task = self.task.value
        self._left.setRowVisible(self.label, task != "multilabel")
        self._left.setRowVisible(self.labels, task == "multilabel")
        self._left.setRowVisible(self.positive, task in (None, "binary"))

    def _find_classes(self) -> None:
        table, name = self.second.file.table or self._table, self.label.value
        self._offer_classes([])
        self._jobs.cancel(self)
        if table and name:
            self._jobs.run(self, partial(classes_in, table, name), self._offer_classes, lambda _error: None)

    def _offer_classes(self, classes: list[tuple[str, int]]) -> None:
        items = {name: f"{name} ({count:,})" for name, count in classes[:_MOST_CLASSES_OFFERED]}
        same_column = self._start.labels[:1] in ((), (self.label.value,)) or self._start.truth
        chosen = self._positive if same_column and self._positive else None
        if chosen:
            items.setdefault(chosen, chosen)
        self.positive.offer([(_("Automatic"), None), *((text, name) for name, text in items.items())], chosen)

    def point_at(self, option: str) -> None:
        """Go to the field that a flag stands for."""
        flag, self._option = option.split(" ")[0], option
        if flag in (Use.JOIN_ID.flag, "--join") and self.joined.joined and not self.second.truth:
            self.joined.point_at_id()
            return
        usual: dict[str, QWidget] = {
            Use.LABEL.flag: self.label,
            Use.SCORE.flag: self.scores,
            "--positive": self.positive,
        }
        if self._table and flag not in (*usual, "--task", "--encoding", "--sheet"):
            self._reveal()
        if flag in usual:
            usual[flag].setFocus()

    def stop(self) -> None:
        self._jobs.cancel(self)
        self.second.file.stop()
        self.joined.clear()

    def _chosen_scores(self) -> tuple[str, ...]:
        """Return the ticked scores. Those that stay keep their order, and so their colours."""
        chosen = (*self.scores.checked, *self._awaited)
        return tuple(dict.fromkeys([*(name for name in self._start.scores if name in chosen), *chosen]))

    def answers(self) -> tuple[Roles, bool | None]:
        """Return the roles, and the direction if the user changed it."""
        task, label = self.task.value, tuple(filter(None, [self.label.value]))
        roles = self._start.revised(
            task=task,
            labels=self.labels.checked if task == "multilabel" else label,
            scores=self._chosen_scores(),
            joined=self.joined.joined,
            positive=self.positive.value if task in (None, "binary") else None,
            predicted=self.predicted.value,
            count=self.count.value,
            weight=self.weight.value,
            cluster=self.cluster.value,
            truth=self.second.truth,
        )
        return roles, None if self.direction.value == self._start_lower else self.direction.value
