"""The card in which one chip of the filter is made or changed."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from evalgui.gui.panels.filters.value_list import ValueList
from evalgui.gui.session import Session
from evalgui.gui.widgets.basics import (
    STRETCH,
    Choice,
    Label,
    button,
    column,
    holder,
    problem_label,
    row,
    stacked,
)
from evalgui.gui.widgets.popup import Popup
from evalgui.messages import InputError, _
from evalgui.predictions.column_contents import ColumnContents, filterable_columns, read_contents
from evalgui.predictions.conditions import SIGNS, WORD_COMPARISONS, Comparison, Condition, checked
from evalgui.predictions.segments.grouping import likely_columns
from evalgui.views.filters import Conditions, with_chip

_WIDTH, _RANGE = 340, "range"


class _Bound(QWidget):
    """One end of a range."""

    def __init__(self, name: str, object_name: str, *comparisons: Comparison) -> None:
        super().__init__()
        self._comparisons = comparisons
        self._sign = Choice(_("Comparison"), objectName=f"{object_name}_sign")
        self._box = QLineEdit()
        self._box.setObjectName(object_name)
        self._box.setAccessibleName(name)
        self._sign.offer((SIGNS[one], one) for one in comparisons)
        self.setLayout(row(Label(name, minimumWidth=40), self._sign, (self._box, 1)))

    def show_bound(self, chip: Conditions, hint: str) -> None:
        own = next((one for one in chip if one.comparison in self._comparisons), None)
        self._sign.set_value(own.comparison if own else self._comparisons[0])
        self._box.setText(own.values[0] if own else "")
        self._box.setPlaceholderText(hint)

    def conditions(self, name: str) -> Conditions:
        typed = self._box.text().strip()
        return (checked(Condition(name, self._sign.value, (typed,))),) if typed else ()


class FilterEditor(Popup):
    def __init__(self, parent: QWidget, session: Session, chip: Conditions = ()) -> None:
        super().__init__(parent)
        assert session.analysis is not None
        self._session, self._chip, self._predictions = session, chip, session.analysis.first_file.predictions
        self._column = Choice(_("Column"), self._read, widest=_WIDTH, objectName="filter_column")
        self._how = Choice(_("Comparison"), lambda _how: self._show_page(), objectName="filter_how")
        self._values, self._waiting = ValueList(), Label(_("Reading…"), "muted")
        self._bounds = _Bound(_("From"), "filter_from", ">=", ">"), _Bound(_("To"), "filter_to", "<=", "<")
        self._range_hint = Label(role="muted", scale=0.95, wrap=True)
        self._range = holder(column(*self._bounds, self._range_hint, STRETCH))
        self._words = QLineEdit()
        self._words.setObjectName("filter_words")
        self._words.setAccessibleName(_("Words"))
        words_hint = _("A word or a phrase. Put | between several, to look for any of them.")
        self._words_page = holder(column(self._words, Label(words_hint, "muted", 0.95, wrap=True), STRETCH))
        self._pages = stacked(self._waiting, self._values, self._range, self._words_page)
        self._problem = problem_label(objectName="filter_problem")
        self._apply = button(_("Apply"), self._submit, "primary", default=True, objectName="filter_apply")
        self._column.setMinimumWidth(80)
        self.fill(row((self._column, 1), self._how), self._pages, self._problem, row(STRETCH, self._apply))
        self.setFixedWidth(_WIDTH)
        self.setProperty("manual_page", "rows-in-use#filter")
        self._channel = channel = object()
        self.finished.connect(lambda: session.jobs.cancel(channel))
        names = filterable_columns(self._predictions)
        used = {one.column for one in session.choices.roles.where}
        likely = [name for name in likely_columns(self._predictions) if name not in used]
        self._column.offer_names(names, chip[0].column if chip else next(iter(likely or names)))
        self._read(self._column.value)

    def _read(self, name: str) -> None:
        self._pages.setCurrentWidget(self._waiting)
        self._problem.say("")
        for control in (self._how, self._apply):
            control.setEnabled(False)
        self._session.jobs.run(
            self._channel, partial(read_contents, self._predictions, name), self._show, self._fail
        )

    def _show(self, contents: ColumnContents) -> None:
        chip = tuple(one for one in self._chip if one.column == self._column.value)
        span, has_bounds = contents.range, any(one.is_bound for one in chip)
        ways = [(_("is one of"), "="), (_("is not one of"), "!=")]
        if span or has_bounds:
            ways.append((_("is in a range"), _RANGE))
        has_words = any(one.is_on_words for one in chip)
        if has_words or not span:
            ways += [(_("contains"), "~"), (_("does not contain"), "!~")]
        self._words.setText("|".join(chip[0].values) if has_words else "")
        way = chip[0].comparison if chip else _RANGE if contents.is_best_as_range else "="
        self._how.offer(ways, _RANGE if has_bounds else way)
        self._values.offer(contents.rows_of, chip[0].values if chip and not (has_bounds or has_words) else ())
        for bound, hint in zip(self._bounds, (span.lowest, span.highest) if span else ("", ""), strict=True):
            bound.show_bound(chip, hint)
        hint = _("Leave one end empty for no limit. Rows with a blank in this column are in no range.")
        of_dates = _("A date stands for its whole day, and 2025-01 for the whole month.")
        self._range_hint.setText(f"{hint}\n{of_dates}" if span and span.of == "dates" else hint)
        for control in (self._how, self._apply):
            control.setEnabled(True)
        self._show_page()

    def _show_page(self) -> None:
        of_cells = self._words_page if self._how.value in WORD_COMPARISONS else self._values
        self._pages.setCurrentWidget(self._range if self._how.value == _RANGE else of_cells)

    def _fail(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self._complain(str(error))
        else:
            self._session.jobs.failed.emit(error)

    def _complain(self, problem: str) -> None:
        self._problem.say(problem)
        self.adjustSize()

    def _conditions(self) -> Conditions:
        name = self._column.value
        if self._how.value == _RANGE:
            return tuple(one for bound in self._bounds for one in bound.conditions(name))
        if self._how.value in WORD_COMPARISONS:
            words = filter(None, map(str.strip, self._words.text().split("|")))
            return (checked(Condition(name, self._how.value, tuple(words))),)
        return (Condition(name, self._how.value, self._values.ticked),) if self._values.ticked else ()

    def _submit(self) -> None:
        try:
            conditions = self._conditions()
        except InputError as error:
            self._complain(str(error))
            return
        if not conditions:
            self._complain(_("Tick a value, or give one end of a range."))
            return
        choices = self._session.choices
        self.accept()
        where = with_chip(choices.roles.where, self._chip, conditions)
        self._session.commit(choices.with_filter(where), _("Change the filter"))
