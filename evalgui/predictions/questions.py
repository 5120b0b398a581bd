"""What the user is asked where a file can be read in more than one way."""

from dataclasses import replace
from typing import Any

from evalgui.messages import InputError, Message
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.grade_order import GradeOrder
from evalgui.tables.score_cells import BadCells


class Question(InputError):
    """More than one reading is plausible. `guess` holds what is known, for the dialog to start from."""

    guess = Roles()
    answers: tuple[tuple[Message, dict[str, Any]], ...] = ()  # a button's text, and its changes to the roles


class CellsQuestion(Question):
    """Asks what to do with cells that are no scores. `unordered` holds the words that may be grades."""

    unordered: GradeOrder | None = None

    @classmethod
    def about(cls, bad: BadCells, guess: Roles) -> "CellsQuestion":
        question = cls(bad.code, bad.message.template, option=bad.option, **bad.message.parameters)
        question.guess = replace(guess, scores=guess.scores or (bad.column,))
        if len(bad.words) > 1:
            question.unordered = GradeOrder(bad.column, bad.words)
        if bad.can_be_left_out:
            question.answers = ((Message("skip_bad", "Leave those rows out"), {"skips_bad_cells": True}),)
        return question
