"""The top line: what is open and how it was read, and the work in progress."""

from dataclasses import replace

from PySide6.QtWidgets import QSizePolicy, QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.subsets.partition import shown_name
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import Choice, Label, ShortLabel, button, holder, row, tip
from evalgui.messages import _
from evalgui.predictions.loading import other_scores
from evalgui.views import wording
from evalgui.views.computation import Computation
from evalgui.views.segments.remarks import focus_notices

_WIDEST_SEGMENT = 230


def _other_scores(analysis: Analysis) -> Computation[list[str]] | None:
    predictions = analysis.predictions
    if predictions.task != "binary":
        return None
    return Computation(lambda _progress: other_scores(predictions), (predictions,))


class HeaderPanel(Panel):
    def __init__(self, view: ViewState, *buttons: QWidget) -> None:
        super().__init__(view, is_card=False)
        self._name = ShortLabel(scale=1.25, bold=True, maximumWidth=330)
        self._summary = ShortLabel(role="muted", objectName="data_summary")
        # The summary gives way first.
        self._summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._segment = ShortLabel(bold=True, objectName="focused_segment")
        back = button(_("Back to all rows"), lambda: view.focus_on(None), "flat")
        back.setObjectName("all_rows_button")
        self._focus = holder(row(self._segment, back, spacing=4, margins=(7, 0)), "notice")
        self._positive_name = Label(_("Positive class"), "muted")
        self._positive = Choice(_("Positive class"), self._choose_positive, widest=150)
        self._positive.setObjectName("positive_choice")
        self._target_name = Label(role="muted")
        self._target = Choice(_("Model or class"), self._choose_target, widest=190)
        self._target.setObjectName("target_choice")
        self._others: list[str] = []
        controls = (self._positive_name, self._positive, self._target_name, self._target)
        self.setLayout(row(self._name, self._focus, (self._summary, 1), *controls, *buttons, margins=(2, 0)))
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
        self._show_focus(analysis)
        is_binary = predictions.task == "binary"
        self._positive_name.setVisible(is_binary)
        self._positive.setVisible(is_binary)
        names = {"binary": _("Model"), "multiclass": _("Class"), "multilabel": _("Label")}
        self._target_name.setText(names[predictions.task])
        self._others = [name for name in self._others if is_binary and name in table.names]
        self._offer_targets(self._others)
        if is_binary:
            self._positive.offer_names(predictions.classes, predictions.classes[1])

    def follow(self, analysis: Analysis) -> None:
        # A choice that was refused or cancelled must not stay on show.
        if not self.session.is_pending:
            self._target.set_value(analysis.choices.target)
            self._positive.set_value(analysis.predictions.classes[-1])

    def _show_focus(self, analysis: Analysis) -> None:
        split, segment = analysis.choices.split, analysis.choices.segment
        self._focus.setVisible(segment is not None)
        if split and segment is not None:
            text = _("Only {column}: {name}").format(column=split.column, name=shown_name(segment))
            self._segment.setText(text)
            self._segment.setFixedWidth(min(self._segment.sizeHint().width() + 2, _WIDEST_SEGMENT))
            self._segment.setToolTip(tip(" ".join(map(str, focus_notices(analysis)))))

    def _offer_targets(self, others: list[str]) -> None:
        analysis, self._others = self.analysis, others
        overviews = {"binary": "", "multiclass": _("All classes"), "multilabel": _("All labels")}
        names = dict.fromkeys([*analysis.targets, *others])
        self._target.offer_names(names, analysis.choices.target, none=overviews[analysis.predictions.task])
        for widget in (self._target_name, self._target):
            widget.setVisible(self._target.count() > 1)

    def _choose_positive(self, name: str) -> None:
        choices = self.session.choices
        if name != self.analysis.predictions.classes[1]:
            roles = replace(choices.roles, positive=name)
            self.session.commit(choices.with_roles(roles), _("Change the positive class"))

    def _choose_target(self, name: str | None) -> None:
        choices = self.session.choices
        if name is None or name in self.analysis.targets:
            self.view.show_target(name)
        else:
            roles = choices.roles.revised(scores=(name,))
            self.session.commit(choices.with_roles(roles), _("Change the model"))
