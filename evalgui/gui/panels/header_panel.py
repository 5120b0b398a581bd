"""The top line: what is open and how it was read."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import Choice, Label, ShortLabel, row, tip
from evalgui.messages import _
from evalgui.predictions.further_columns import other_scores
from evalgui.views import wording
from evalgui.views.computation import Computation


def _other_scores(analysis: Analysis) -> Computation[list[str]] | None:
    predictions = analysis.predictions
    if predictions.task != "binary":
        return None
    return Computation(lambda _progress: other_scores(predictions), (predictions,))


class HeaderPanel(Panel):
    shows_threshold = False

    def __init__(self, view: ViewState, sets: QWidget, *buttons: QWidget) -> None:
        super().__init__(view, is_card=False)
        self._name = ShortLabel(scale=1.25, bold=True, maximumWidth=330)
        self._summary = ShortLabel(role="muted", objectName="data_summary")
        # The summary gives way first.
        self._summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._target_name = Label(role="muted")
        self._target = Choice(_("Model or class"), self._choose_target, widest=190)
        self._target.setObjectName("target_choice")
        self._others: list[str] = []
        self._model_name = Label(_("Model"), "muted")
        self._model = Choice(_("Model in view"), self._choose_model, 130, objectName="models_in_view")
        controls = (self._model_name, self._model, self._target_name, self._target)
        self.setLayout(row(self._name, (self._summary, 1), sets, *controls, *buttons, margins=(2, 0)))
        self.watch(_other_scores, self._offer_targets)

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return True

    def draw(self, analysis: Analysis) -> None:
        predictions, table = analysis.predictions, analysis.basis.table
        self._name.setText(table.name)
        lines = [wording.data_summary(analysis), str(wording.columns_used(predictions))]
        self._summary.setText(" · ".join(lines))
        self._summary.setToolTip(tip("\n".join([*lines, *map(str, table.remarks)])))
        is_binary = predictions.task == "binary"
        names = {"binary": _("Model"), "multiclass": _("Class"), "multilabel": _("Label")}
        self._target_name.setText(names[predictions.task])
        self._others = [name for name in self._others if is_binary and name in table.names]
        self._offer_targets(self._others)
        models = predictions.class_models
        self._model.offer(((analysis.title_of(name), name) for name in models), predictions.model)
        for widget in (self._model_name, self._model):
            widget.setVisible(len(models) > 1)

    def follow(self, analysis: Analysis) -> None:
        # A choice that was refused or cancelled must not stay on show.
        if not self.session.is_pending:
            self._target.set_value(analysis.choices.target)
            self._model.set_value(analysis.predictions.model)

    def _offer_targets(self, others: list[str]) -> None:
        analysis, self._others = self.analysis, others
        overviews = {"binary": "", "multiclass": _("All classes"), "multilabel": _("All labels")}
        names = dict.fromkeys([*analysis.targets, *others])
        first = [(overview, None)] if (overview := overviews[analysis.predictions.task]) else []
        self._target.offer([*first, *((analysis.title_of(n), n) for n in names)], analysis.choices.target)
        for widget in (self._target_name, self._target):
            widget.setVisible(self._target.count() > 1)

    def _choose_model(self, name: str) -> None:
        self.session.commit(self.session.choices.showing(name), _("Change the view"))

    def _choose_target(self, name: str | None) -> None:
        choices = self.session.choices
        if name is None or name in self.analysis.targets:
            self.view.show_target(name)
        else:
            roles = choices.roles.revised(scores=(name,))
            self.session.commit(choices.with_roles(roles), _("Change the model"))
