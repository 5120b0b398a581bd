"""The Models tab. What it holds is imported when it is first opened."""

from evalgui.analysis.class_comparison.models import has_class_models
from evalgui.analysis.comparison.pairs import has_models
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.messages import N_


class ModelsPanel(Panel):
    tab_name = N_("Models")
    applies = staticmethod(has_models)

    def __init__(self, view: ViewState) -> None:
        from evalgui.gui.panels.comparison.comparison_pages import ModelPages

        super().__init__(view)
        self.hold(ModelPages(view))


class ClassModelsPanel(Panel):
    tab_name = ModelsPanel.tab_name
    applies = staticmethod(has_class_models)

    def __init__(self, view: ViewState) -> None:
        from evalgui.gui.panels.comparison.class_model_pages import ClassModelPages

        super().__init__(view)
        self.hold(ClassModelPages(view))
