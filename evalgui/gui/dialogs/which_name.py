"""Asks what is meant, where the data lacks a name that the choices have."""

from collections.abc import Callable
from difflib import get_close_matches
from functools import partial

from PySide6.QtWidgets import QWidget

from evalgui.analysis.choices import Choices
from evalgui.analysis.renaming import renamed, without
from evalgui.gui.widgets.basics import STRETCH, Choice, Label, button, column, row
from evalgui.gui.widgets.dialog import Dialog
from evalgui.messages import UnknownName, _, quoted


def ask_which_name(
    parent: QWidget, error: UnknownName, choices: Choices, go_on: Callable[[Choices], object]
) -> None:
    dialog = Dialog(parent, "which_name_dialog", _("Which is meant?"), "projects#names-that-no-longer-match")

    def answer(answered: Choices) -> None:
        dialog.accept()
        go_on(answered)

    def use_picked() -> None:
        answer(renamed(choices, error, names.value))

    use = button(_("Use this one"), use_picked, "primary", enabled=False)
    names = Choice(_("Which is meant?"), lambda _name: use.setEnabled(True), 360, objectName="meant_name")
    # The likeliest come first, but none is picked: a wrong guess would pass unseen.
    names.offer_names(dict.fromkeys([*get_close_matches(error.name, error.known), *error.known]))
    rest = without(choices, error)
    drop = button(_("Go on without it"), partial(answer, rest))
    if rest == choices:
        drop.hide()
    question = Label(_("In place of {name}, use").format(name=quoted(error.name)))
    buttons = row(drop, STRETCH, use, button(_("Cancel"), dialog.reject))
    problem = Label(str(error), wrap=True, objectName="which_name_reason")
    dialog.setLayout(column(problem, row(question, (names, 1)), STRETCH, buttons, margins=(12, 12)))
    dialog.resize(560, 170)
    dialog.open()
