"""The part of the columns dialog that most files do not need, and that starts folded away."""

import re

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from evalgui.gui.dialogs.labels_file import LabelsFile
from evalgui.gui.dialogs.negatives_field import NegativesField
from evalgui.gui.dialogs.prediction_meanings import PredictionMeanings
from evalgui.gui.jobs import Jobs
from evalgui.gui.widgets.basics import STRETCH, Choice, column, form, row
from evalgui.messages import _
from evalgui.predictions.column_roles import Roles, Stacking
from evalgui.tables.table import Table
from evalgui.views.wording import TASK_NAMES

_WIDEST = 190


class RareRoles(QWidget):
    changed = Signal()  # of anything but the task, the file of labels and the negatives

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.task = Choice(_("Task"), widest=_WIDEST, objectName="task_choice")
        self.task.offer([(_("Automatic"), None), *((_(name), task) for task, name in TASK_NAMES.items())])
        self.predicted = Choice(_("Predicted class"), widest=_WIDEST)
        self.meanings = PredictionMeanings()
        self.meanings.changed.connect(self.changed)
        self.predicted.activated.connect(self.meanings.clear)
        self.count = Choice(_("Count"), widest=_WIDEST)
        self.weight = Choice(_("Weight"), widest=_WIDEST)
        self.cluster = Choice(_("Clusters"), widest=_WIDEST)
        self.cluster.setToolTip(_("Rows that share a value, such as one patient's, are not independent."))
        self.own_rows = QCheckBox(_("Judge each model or label on its own rows"))
        self.own_rows.setObjectName("own_rows_tick")
        self.own_rows.setToolTip(_("Otherwise a row that one of them lacks is left out for all."))
        self.own_rows.clicked.connect(self.changed)
        self._models = Choice(_("Models in"), widest=_WIDEST, objectName="models_in")
        self._models.setToolTip(_("The rows are stacked, one block for each model that this column names."))
        self._paired_on = Choice(_("Paired on"), widest=_WIDEST, objectName="paired_on")
        self.folds = Choice(_("Folds"), widest=_WIDEST, objectName="folds_role")
        self._models.activated.connect(self._arrange)
        self._missing = QLineEdit(placeholderText=_("such as 9999; -1"))
        self._missing.setMaximumWidth(_WIDEST)
        self._missing.setObjectName("missing_values")
        self._missing.setAccessibleName(_("Missing values"))
        self._missing.setToolTip(_("Values that mean missing, with semicolons between them."))
        self._missing.textEdited.connect(self.changed)
        self.second = LabelsFile(jobs)
        self.negatives = NegativesField(jobs, _WIDEST)
        self.negatives.changed.connect(self._arrange)
        self.second.file.changed.connect(self._arrange)
        columns = self.predicted, self.count, self.weight, self.cluster
        for field in (
            *columns,
            self.folds,
            self._models,
            self._paired_on,
            self.second.on,
            self.second.unmatched,
        ):
            field.activated.connect(self.changed)
        fields = form(self.task, *columns)
        fields.insertRow(2, self.meanings)
        fields.setVerticalSpacing(3)
        self._stacking = form(self.folds, self._models, self._paired_on, self._missing, self.negatives.choice)
        self._stacking.setVerticalSpacing(3)
        further = column(self.second, self._stacking, self.negatives, STRETCH, spacing=3)
        self.setLayout(row((column(fields, self.own_rows, STRETCH, spacing=3), 1), (further, 1), spacing=12))

    @property
    def stacking(self) -> Stacking | None:
        return Stacking(self._models.value, self._paired_on.value) if self._models.value else None

    @property
    def missing(self) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, re.split("[;；，、]|, ", self._missing.text()))))

    def _arrange(self) -> None:
        self._stacking.setRowVisible(self._paired_on, self.stacking is not None)
        # Each gives the true class, so the one in use takes the other's room.
        self._stacking.setRowVisible(
            self.negatives.choice, bool(self.negatives.value or not self.second.truth)
        )
        self.second.setVisible(bool(self.second.truth or not self.negatives.value))

    def show_roles(self, table: Table, roles: Roles) -> None:
        self.meanings.clear()
        self.task.set_value(roles.task or ("multilabel" if len(roles.labels) > 1 else None))
        for field, name in (
            (self.predicted, roles.predicted),
            (self.count, roles.count),
            (self.weight, roles.weight),
            (self.cluster, roles.cluster),
            (self.folds, roles.folds),
        ):
            nothing = _("Automatic") if field is self.predicted else _("None")
            # A joined file's column keeps its role, though only the main file's are on offer.
            names = dict.fromkeys([*table.names, name] if name and roles.joined else table.names)
            field.offer_names(names, name if name in names else None, nothing)
        self._missing.setText("; ".join(roles.missing))
        self.own_rows.setChecked(roles.own_rows)
        stacking = roles.models_in if roles.models_in and roles.models_in.column in table.names else None
        self._models.offer_names(table.names, stacking.column if stacking else None, _("None"))
        self._paired_on.offer_names(table.names, stacking.on if stacking else None, _("Automatic"))
        self.negatives.show_negatives(table, roles.negative_scores)
        self.second.show_truth(table, roles.truth)
