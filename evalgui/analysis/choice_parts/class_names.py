"""The names that the user gives to two classes. They are shown to people, and never stand in data."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from evalgui.messages import N_, InputError, UnknownName, listed, quoted
from evalgui.predictions.column_roles import PredictedAs
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.roles.conventions import is_all_but
from evalgui.tables.values import class_key

_VALUE_AND_NAME = re.compile(r"(.*?[^<>!])=(.*\S.*)")  # a value may be one such as >=50K


@dataclass(frozen=True)
class ClassName:
    value: str  # in the file
    name: str

    def __str__(self) -> str:
        return f"{self.value}={self.name}"


def _two_parts(text: str, code: str, template: str) -> tuple[str, str]:
    found = _VALUE_AND_NAME.fullmatch(text)
    if found is None:
        raise InputError(code, template, text=quoted(text))
    return found[1].strip(), found[2].strip()


def parse_class_name(text: str) -> ClassName:
    template = N_("{text} does not name a class; write VALUE=NAME, such as 1=Cancer.")
    return ClassName(*_two_parts(text, "bad_class_name", template))


def parse_predicted_as(text: str) -> PredictedAs:
    template = N_("{text} does not say what a prediction means; write PREDICTION=CLASS, such as spam=1.")
    return PredictedAs(*_two_parts(text, "bad_predicted_as", template))


def known_class_names(
    names: tuple[ClassName, ...], predictions: Predictions, may_drop: Callable[[str], bool]
) -> tuple[ClassName, ...]:
    """Keep the names of the two classes, with the values as the file spells them. A later name wins.

    Any other name is an error, unless a change of roles has left it behind, which `may_drop` tells.
    """
    classes = predictions.classes if predictions.task == "binary" else ()
    spellings = {class_key(value): value for value in classes}
    known = {}
    for one in names:
        if value := spellings.get(class_key(one.value)):
            known[value] = one.name
        elif classes and all(is_all_but(value, classes[1]) for value in (one.value, classes[0])):
            known[classes[0]] = one.name  # it was named in another language
        elif not may_drop(one.value):
            raise _unknown_class(one.value, classes)
    return tuple(ClassName(value, name) for value, name in known.items())


def _unknown_class(value: str, classes: tuple[str, ...]) -> InputError:
    if not classes:
        return UnknownName(
            "class_name_not_binary", "Only a task of two classes takes names for them.", option="--class-name"
        ).about(value, classes)
    return UnknownName(
        "unknown_class_name",
        "There is no class {value} to name; choose one of {classes}.",
        option="--class-name",
        value=quoted(value),
        classes=listed(classes),
    ).about(value, classes)
