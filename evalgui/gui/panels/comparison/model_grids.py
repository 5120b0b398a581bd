"""The Models tab's tables that answer a click."""

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.outcome import Outcome
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.grid_view import GridView
from evalgui.messages import _
from evalgui.views.comparison.model_tables import model_headers, model_row, model_table


class ModelTable(GridView):
    """This table follows a drag. A click brings a model into view."""

    def __init__(self, view: ViewState) -> None:
        super().__init__(_("Models"), sortable=True, objectName="models_table")
        self._view = view
        self._outcomes: list[Outcome] = []
        self._in_view: tuple[str | None, object] | None = None  # with the names of the models
        self.picked.connect(self._open)

    def forget(self) -> None:
        self._outcomes = []

    def show_analysis(self, analysis: Analysis) -> None:
        names, before = list(analysis.targets), self._outcomes
        self._outcomes = [analysis.nearest_outcome(name) for name in names]
        is_new = [one.target for one in before] != list(analysis.targets.values())
        in_view = analysis.choices.target, analysis.choices.model_names
        if is_new or self.headers != model_headers(analysis) or in_view != self._in_view:
            self._in_view = in_view
            self.show_grid(model_table(analysis))
            titles = [entries[0].text for entries in self.shown_grid.rows]
            self.selectRow(titles.index(analysis.title_of(analysis.outcome.target.name)))
            return
        for index, name in enumerate(names):
            if self._outcomes[index] is not before[index]:
                self.update_row(index, model_row(analysis, name))

    def _open(self, index: int) -> None:
        self._view.show_target(self._outcomes[index].target.name)
