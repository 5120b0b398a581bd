"""The keys and buttons that mark the label of the row that is being read, and then move on."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.checking import marking
from evalgui.analysis.checking.queue import estimates
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.rows.rows_table import RowsTable
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, FixedSpace, ShortLabel, button, caption, column, row
from evalgui.messages import _, quoted
from evalgui.predictions.corrections.correction import NO_LABEL, Correction, Verdict
from evalgui.predictions.corrections.placing import NOT_IN_USE, UNLABELLED, LabelCell, class_names, classes_at
from evalgui.predictions.corrections.row_identity import case_rows, data_hash, id_column, positions_among
from evalgui.tables.table import Table
from evalgui.tables.values import to_ids
from evalgui.views.computation import Computation
from evalgui.views.errors import corrections
from evalgui.views.rows.blind_rows import BlindRows
from evalgui.views.sides import sides_of

_DIGITS = "1234567890"
_NOT_PLAIN = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


def _hashed(analysis: Analysis) -> Computation[str]:
    """A mark needs the file's hash, so that is found before the first key."""
    table = analysis.first_file.predictions.table
    return Computation(partial(data_hash, table), (table,))


def _class_keys(names: tuple[str, ...]) -> list[str]:
    """The keys of the first classes. Classes that are digits have their own."""
    return list(names) if all(len(name) == 1 and name in _DIGITS for name in names) else list(_DIGITS)


class MarkingBar(Panel):
    applies = staticmethod(marking.can_correct)

    def __init__(self, view: ViewState, table: RowsTable) -> None:
        super().__init__(view, is_card=False)
        self._table = table
        self._id_column: str | None = None
        self._marked: Table | None = None  # the data that was marked since the pane was opened
        self._said: object = None  # what the note was last written for
        self._read_at: dict[int, int] = {}  # the table's row that was marked, by the undo step before it
        self._buttons = {
            key: button("", partial(self.press, key), objectName=f"mark_{name}")
            for key, name in (("R", "right"), ("W", "wrong"), ("1", "positive"), ("0", "negative"))
        }
        self._buttons["U"] = button(_("Unsure (U)"), partial(self.press, "U"), objectName="mark_unsure")
        self.setStyleSheet("QPushButton { padding-left: 4px; padding-right: 4px; }")  # for a narrow pane
        self._mark = ShortLabel(bold=True, objectName="mark_state")
        self._note = ShortLabel(role="muted", scale=0.95, wrap=True, objectName="mark_note")
        self._menu = QMenu(self)
        self._menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        parts = (
            FixedSpace(self._mark),
            row(*self._buttons.values(), STRETCH, spacing=3),
            FixedSpace(self._note, lines=2),
        )
        self.setLayout(column(*parts, spacing=2))
        table.place_changed.connect(self.refresh)
        self.session.history.indexChanged.connect(self._go_back)
        view.drawer_changed.connect(self._apply_on_leaving)

    def draw(self, analysis: Analysis) -> None:
        self._id_column, self._said = id_column(analysis.first_file.predictions), None

    def follow(self, analysis: Analysis) -> None:
        is_hashed, spot = self.result(_hashed) is not None, self._spot()
        now = NOT_IN_USE if spot is None else self._class_shown(spot)
        blind, is_binary = self._blind, analysis.predictions.task != "multiclass"
        is_unlabelled = now == UNLABELLED or bool(blind and blind.queue.draw.is_unlabelled)
        gives_a_side = is_unlabelled and is_binary and analysis.target is not None
        wrong = _("Wrong (W)") if is_binary and analysis.target else _("Wrong… (W)")
        texts = {
            "R": "" if is_unlabelled else _("Right (R)"),
            "W": "" if gives_a_side else _("Class… (W)") if is_unlabelled else wrong,
            "1": _("Positive (1)") if gives_a_side else "",
            "0": _("Negative (0)") if gives_a_side else "",
            "U": _("Unsure (U)"),
        }
        for key, one in self._buttons.items():
            one.setText(texts[key])
            one.setVisible(bool(texts[key]))
            one.setEnabled(now != NOT_IN_USE)
        if not is_hashed and analysis.choices.new_corrections:
            return
        marks = marking.marks_of(analysis)
        found = [marks[one] for one in self._spots_like(spot) if one in marks] if spot else []
        self._mark.setText(self._mark_text([one for one in found if one.is_blind or not blind]))
        state = analysis.choices.new_corrections, blind, blind and analysis
        if self._said != state:
            self._said = state
            self._note.setText(self._note_text(analysis))

    def forget(self) -> None:
        self._said = None

    @property
    def _blind(self) -> BlindRows | None:
        rows = self._table.rows_model.rows
        selection = rows.query.selection if rows is not None else None
        return selection if isinstance(selection, BlindRows) else None

    def _spot(self) -> LabelCell | None:
        """The label that a key would mark. There is none while the table is on its way to another row."""
        model, current = self._table.rows_model, self._table.currentIndex().row()
        if model.rows is None or not model.rows.is_of(self.analysis) or current != self._table.place.current:
            return None
        number = case_rows(self.analysis.first_file.predictions, np.array([model.number(current)]))[0]
        predictions = self.analysis.predictions
        first = predictions.classes[0] if predictions.task == "multilabel" else None
        return LabelCell(int(number), marking.label_in_view(self.analysis) or first)

    @property
    def _is_whole_row(self) -> bool:
        return self.analysis.predictions.task == "multilabel" and self.analysis.target is None

    def _spots_like(self, spot: LabelCell) -> list[LabelCell]:
        """With all labels in view, a mark is about each of the row's labels."""
        labels = self.analysis.predictions.classes if self._is_whole_row else [spot.label]
        return [LabelCell(spot.row, label) for label in labels]

    def _class_shown(self, spot: LabelCell) -> int:
        """The class that "right" and "wrong" are about. A blind reader is shown the file's own."""
        rows = marking.as_read(self.analysis) if self._blind else self.analysis.first_file.predictions
        return int(classes_at(rows, np.array([spot.row]), spot.label)[0])

    def _name_of(self, index: int) -> str:
        analysis = self.analysis
        if analysis.predictions.task == "multiclass" or analysis.target is None:
            return class_names(analysis.predictions)[index]
        return sides_of(analysis.target.subject, analysis.choices)[1 - index].word

    def blind_facts(self) -> dict[str, str] | None:
        """All that a blind reader is told of the row, or None in any other list."""
        if self._blind is None:
            return None
        now = self._class_shown(spot) if (spot := self._spot()) else UNLABELLED
        return {_("True class"): _("no label") if now < 0 else self._name_of(now)}

    def _mark_text(self, marks: list[Correction]) -> str:
        if self._is_whole_row and (turned := [one for one in marks if one.label]):
            texts = {"1": _("Added {name}"), "0": _("Removed {name}")}
            return _(", ").join(texts[str(one.label)].format(name=quoted(one.column)) for one in turned)
        if not marks:
            return (
                _("Is the label right?") if not (self._blind and self._blind.queue.draw.is_unlabelled) else ""
            )
        if not (mark := marks[0]).label:
            return _("Marked as right") if mark.verdict == "right" else _("Marked as unsure")
        names = class_names(self.analysis.predictions)
        name = self._name_of(names.index(mark.label)) if mark.label in names else mark.label
        return (_("Labelled as {name}") if mark.was == NO_LABEL else _("Corrected to {name}")).format(
            name=name
        )

    def _note_text(self, analysis: Analysis) -> str:
        if blind := self._blind:
            sampled = estimates(analysis, blind.queue)
            read = _("Rows counted: {count:,}").format(count=sampled.read)
            return f"{read} · {corrections.brief_estimates(sampled)}"
        warning = corrections.one_sided_message(analysis.choices.all_corrections)
        if not analysis.basis.classes or (warning and analysis.target):  # an overview needs its keys
            return str(warning or "")
        names = analysis.predictions.classes
        return "  ".join(f"{key}: {name}" for key, name in zip(_class_keys(names), names, strict=False))

    def take_key(self, event: QKeyEvent) -> bool:
        """A held key marks only one row, since the others would go unread."""
        key = chr(event.key()) if event.key() < 128 else ""
        if not self.isVisible() or event.modifiers() & _NOT_PLAIN or not key or key not in f"RWUM{_DIGITS}":
            return False
        if not event.isAutoRepeat():
            self.press(key)
        return True

    def press(self, key: str) -> None:
        if self.session.is_pending or (spot := self._spot()) is None:
            self.session.announced.emit(_("The row is not ready, so it was not marked."))
            return
        analysis, now = self.analysis, self._class_shown(spot)
        task, classes = analysis.predictions.task, analysis.basis.classes
        spots, answers = self._spots_like(spot), self._class_answers(spot)
        if key == "U":
            self._record(dict.fromkeys(spots, "unsure"))
        elif key == "R" and now >= 0:
            self._record({one: known for one in spots if (known := self._class_shown(one)) >= 0})
        elif key == "W" and (task == "multiclass" or self._is_whole_row):
            self._offer(answers)
        elif key == "W" and now >= 0:
            self._record({spot: 1 - now})
        elif key == "M" and classes and task == "multiclass" and not self._blind:
            if (position := positions_among(analysis.predictions, np.array([spot.row]))[0]) >= 0:
                self._record({spot: int(classes.answers[0][position])})
        elif found := [answer for own, _name, answer in answers if own == key]:
            found[0]()

    def _class_answers(self, spot: LabelCell) -> list[tuple[str, str, Callable[[], None]]]:
        """Each class or label that can be given: its key if it has one, its name, and what gives it."""
        predictions = self.analysis.predictions
        asks_one_label = self._blind or (self.analysis.target and self._class_shown(spot) == UNLABELLED)
        if predictions.task == "binary" or (predictions.task == "multilabel" and asks_one_label):
            return [(str(side), self._name_of(side), partial(self._record, {spot: side})) for side in (1, 0)]
        keys = _class_keys(predictions.classes)
        return [
            (
                keys[index] if index < len(keys) else "",
                self._answer_name(spot, name),
                partial(self._give, spot, index),
            )
            for index, name in enumerate(predictions.classes)
        ]

    def _answer_name(self, spot: LabelCell, name: str) -> str:
        if spot.label is None:
            return name
        has_it = self._class_shown(LabelCell(spot.row, name)) == 1
        return (_("Remove {name}") if has_it else _("Add {name}")).format(name=quoted(name))

    def _give(self, spot: LabelCell, index: int) -> None:
        """Give the row this class. One label of several is added, or taken away if the row has it."""
        if spot.label is None:
            self._record({spot: index})
        else:
            spot = LabelCell(spot.row, self.analysis.predictions.classes[index])
            self._record({spot: int(self._class_shown(spot) != 1)})

    def _offer(self, answers: list[tuple[str, str, Callable[[], None]]]) -> None:
        self._menu.clear()
        for key, name, give in answers:
            self._menu.addAction(f"&{key}  {caption(name)}" if key else caption(name), give)
        self._menu.popup(self._buttons["W"].mapToGlobal(self._buttons["W"].rect().bottomLeft()))

    def _record(self, answers: dict[LabelCell, int | Verdict]) -> None:
        analysis, current = self.analysis, self._table.currentIndex().row()
        if (shown := self._spot()) is None or any(spot.row != shown.row for spot in answers):
            return  # the list has changed under an open menu
        name, blind, earlier = self._id_column, self._blind, marking.marks_of(analysis)
        row_id = to_ids(self._table.rows_model.cell(current, name), name)[0].as_py() if name else None
        found = []
        for spot, answer in answers.items():
            if (one := marking.correction_of(analysis, spot, answer)) is None:
                continue
            one = replace(one, id_column=name if row_id else None, id=row_id)
            if blind:
                one = replace(
                    one, is_blind=True, model=blind.queue.draw.model, threshold=blind.queue.draw.threshold
                )
            elif (old := earlier.get(spot)) and old.is_blind:  # the row is still one that was drawn at random
                one = replace(one, is_blind=True, model=old.model, threshold=old.threshold)
            found.append(one)
        if not found:
            return
        self._marked = analysis.first_file.table
        self._read_at[self.session.history.index()] = self._table.rows_model.number(current)
        self.session.commit(marking.with_new(self.session.choices, found), _("Mark a label"))
        if current + 1 == len(self._table.rows_model.rows or ()):
            self.session.announced.emit(_("That was the last row. Press Esc to apply the corrections."))
        self._table.setFocus()  # so that the keys go on from here after a click
        self._table.step(1)

    def _go_back(self, step: int) -> None:
        """Undoing a mark returns to its row, so that the next key mends the slip."""
        number, current = self._read_at.pop(step, None), self._table.place.current
        listed = None if number is None else self._table.rows_model.row_of(number)
        if listed is not None and current is not None and self.isVisible():
            self._table.step(listed - current)

    def _apply_on_leaving(self) -> None:
        analysis = self.session.analysis
        if self.view.drawer == "full" or analysis is None:
            return
        marked, self._marked, self._read_at = self._marked, None, {}
        if marked is analysis.first_file.table and self.session.choices.new_corrections:
            self.session.commit(marking.with_all_applied(self.session.choices), _("Apply the corrections"))
