"""The filter on the second line: a chip for each condition, and a button that adds one."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.gui.panels.filters.filter_editor import FilterEditor
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import button, caption, empty, holder, row, tip
from evalgui.gui.widgets.menus import menu_button
from evalgui.messages import _, ngettext
from evalgui.predictions.conditions import conditions_text, filter_key
from evalgui.predictions.further_columns import has_further_columns
from evalgui.views.filters import Conditions, chip_text, chips_of, with_chip

_WIDEST_CHIP, _WIDEST_ENTRY, _GAP = 230, 480, 4
# The room that the rest of the line needs: the classes, the count and a notice, and the boxes of the sets.
_FOR_THE_REST, _FOR_SETS = 780, 300


class _ChipLine(QWidget):
    """Shows its chips side by side, or in their place one small button if they do not all fit."""

    def __init__(self, folded: QWidget) -> None:
        super().__init__()
        self._folded, self._line = folded, QWidget(self)
        self.reserved = _FOR_THE_REST
        self._chips = row(spacing=_GAP)
        self._line.setLayout(self._chips)
        folded.setParent(self)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def show_chips(self, chips: list[QFrame]) -> None:
        empty(self._chips)
        for chip in chips:
            self._chips.addWidget(chip)
            chip.show()
        self.setVisible(bool(chips))
        self.updateGeometry()
        self._arrange()

    def minimumSizeHint(self) -> QSize:
        return QSize(min(self._folded.sizeHint().width(), self.sizeHint().width()), self.sizeHint().height())

    def sizeHint(self) -> QSize:
        width, folded = self._chips.sizeHint().width(), self._folded.sizeHint()
        return QSize(width, folded.height()) if width <= self.window().width() - self.reserved else folded

    def showEvent(self, event: QShowEvent) -> None:
        self.window().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.updateGeometry()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        fits = self._chips.sizeHint().width() <= self.width()
        self._line.setVisible(fits)
        self._folded.setVisible(not fits)
        self._line.setGeometry(self.rect())
        self._folded.resize(self._folded.sizeHint())


class FilterChips(Panel):
    shows_threshold = False

    def __init__(self, view: ViewState) -> None:
        super().__init__(view, is_card=False)
        self._folded = menu_button("", self._list_chips, objectName="filter_list")
        self._line = _ChipLine(self._folded)
        hint = _("Use only the rows that meet a condition")
        self._add = button(_("+ Filter"), partial(self._edit, ()), "flat", hint, objectName="add_filter")
        self.setLayout(row(self._line, self._add, spacing=2))

    @staticmethod
    def applies(analysis: Analysis) -> bool:
        return True

    def draw(self, analysis: Analysis) -> None:
        conditions = analysis.first_file.predictions.filtered.conditions
        chips = chips_of(conditions)
        self._add.setVisible(bool(chips) or has_further_columns(analysis.predictions))
        self._folded.setText(
            ngettext("{count} filter", "{count} filters", len(chips)).format(count=len(chips))
        )
        self._folded.setToolTip(tip(conditions_text(conditions)))
        self._line.reserved = _FOR_THE_REST + (_FOR_SETS if analysis.choices.has_sets else 0)
        self._line.show_chips([self._chip(chip) for chip in chips])

    def _is_fixed(self, chip: Conditions) -> bool:
        """Whether it is part of the filter that a tally was made with."""
        return not set(chip) <= set(self.analysis.choices.roles.where)

    def _remark(self, chip: Conditions) -> str:
        applied = set(map(filter_key, self.analysis.file_in_view.predictions.filtered.conditions))
        if not set(map(filter_key, chip)) <= applied:
            return _("not applied to this file")
        return _("fixed in the tally") if self._is_fixed(chip) else ""

    def _title(self, chip: Conditions, width: int) -> str:
        text = " ".join(chip_text(chip).split())
        text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width)
        return f"{text} ({remark})" if (remark := self._remark(chip)) else text

    def _chip(self, chip: Conditions) -> QFrame:
        text = button(self._title(chip, _WIDEST_CHIP), partial(self._edit, chip), "chip", chip_text(chip))
        text.setObjectName("filter_chip")
        remove = button(
            "×", partial(self._remove, chip), "flat", _("Remove this filter"), objectName="remove_filter"
        )
        frame = holder(row(text, remove, spacing=0), "notice")
        frame.setEnabled(not self._is_fixed(chip))
        return frame

    def _list_chips(self, menu: QMenu) -> None:
        for chip in chips_of(self.analysis.first_file.predictions.filtered.conditions):
            entry = menu.addMenu(caption(self._title(chip, _WIDEST_ENTRY)))
            entry.addAction(_("Change…"), partial(self._edit, chip))
            entry.addAction(_("Remove"), partial(self._remove, chip))
            entry.setEnabled(not self._is_fixed(chip))
        menu.addSeparator()
        where = self.session.choices.roles.where
        menu.addAction(_("Remove all filters"), partial(self._remove, where)).setEnabled(bool(where))

    def _edit(self, chip: Conditions) -> None:
        editor = FilterEditor(self, self.session, chip)
        editor.open_below(self)
        editor.focusNextChild()

    def _remove(self, chip: Conditions) -> None:
        choices = self.session.choices
        self.session.commit(
            choices.with_filter(with_chip(choices.roles.where, chip, ())), _("Remove a filter")
        )
