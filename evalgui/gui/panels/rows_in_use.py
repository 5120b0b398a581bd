"""The second line: which classes are set against each other, and which rows are in use."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.subsets.partition import shown_name
from evalgui.gui.dialogs.naming import name_classes, name_models
from evalgui.gui.panels.filters.filter_chips import FilterChips
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import Label, ShortLabel, button, caption, holder, row, tip
from evalgui.gui.widgets.menus import menu_button
from evalgui.messages import N_, _, paragraph, quoted
from evalgui.views.segments.remarks import focus_notices
from evalgui.views.sides import sides_of
from evalgui.views.wording import sides_text

_WITH_ALL = {
    "negatives": N_("{segment}, with all negatives"),
    "positives": N_("{segment}, with all positives"),
}
_WIDEST_CHIP = 260
_IN_THE_MIDDLE = Qt.TextElideMode.ElideMiddle


class RowsInUsePanel(Panel):
    shows_threshold = False

    def __init__(self, view: ViewState) -> None:
        super().__init__(view, is_card=False)
        self._sides = menu_button("", self._fill_sides, objectName="sides_button")
        self._count = Label(role="muted", objectName="rows_in_use")
        self._segment = ShortLabel(bold=True, objectName="focused_segment")
        back = button("×", partial(view.focus_on, None), "flat", _("Back to all rows"))
        back.setObjectName("all_rows_button")
        self._focus = holder(row(self._segment, back, spacing=2, margins=(7, 1)), "notice")
        self._focus.setFixedHeight(self._sides.sizeHint().height())
        self.setLayout(row(self._sides, FilterChips(view), self._focus, self._count, spacing=6))

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return True

    def draw(self, analysis: Analysis) -> None:
        predictions = analysis.predictions
        self._sides.setVisible(predictions.task == "binary")
        if predictions.task == "binary":
            text = sides_text(analysis)
            self._sides.setText(caption(self.fontMetrics().elidedText(text, _IN_THE_MIDDLE, _WIDEST_CHIP)))
            self._sides.setToolTip(tip(text))
        split, segment = analysis.choices.split, analysis.choices.segment
        self._focus.setVisible(segment is not None)
        if split and segment is not None:
            text = _("Only {column}: {name}").format(column=split.title, name=shown_name(segment))
            if split.against_all:
                text = _(_WITH_ALL[split.against_all]).format(segment=text)
            self._segment.setText(text)
            self._segment.setFixedWidth(min(self._segment.sizeHint().width() + 2, _WIDEST_CHIP))
            self._segment.setToolTip(tip(paragraph(map(str, focus_notices(analysis)))))

    def follow(self, analysis: Analysis) -> None:
        whole = analysis.file_in_view.predictions
        used, total = analysis.rows_in_view.rows_used, whole.rows_in_file
        if not used and (unlabelled := analysis.rows_in_view.unlabelled):
            used = unlabelled.size
        counted = _("All {total:,} rows") if used == total else _("{used:,} of {total:,} rows")
        self._count.setText(counted.format(used=used, total=total))

    def _fill_sides(self, menu: QMenu) -> None:
        negative = sides_of(self.analysis.outcome.target.subject, self.analysis.choices)[1]
        swap = _("Make {name} the positive class").format(name=quoted(negative.name or negative.value))
        action = menu.addAction(caption(swap), self._swap)
        action.setEnabled(bool(self.analysis.predictions.negative_classes))
        menu.addAction(_("Choose the classes on each side…"), self.view.columns_asked.emit)
        menu.addAction(_("Name the classes…"), partial(name_classes, self, self.session))
        menu.addAction(_("Name the models…"), partial(name_models, self, self.session))

    def _swap(self) -> None:
        choices = self.session.choices.with_roles(self.analysis.first_file.predictions.swapped_roles)
        self.session.commit(choices, _("Change the positive class"))
