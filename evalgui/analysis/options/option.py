"""The record that describes one flag, and the ways to reach its value in `Choices`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from evalgui.analysis.choices import DEFAULT_CHOICES, Choices
from evalgui.analysis.parsing import as_typed, check_among
from evalgui.messages import InputError

SWITCH = None  # what a flag takes if it has no value
Given = Mapping[str, Any]  # by keyword, what the user typed or passed; a repeated flag has a tuple of texts
Flag = tuple[str, object]  # a flag to print, with its value; True stands for a switch


class Line(NamedTuple):
    """A line in a report's record of settings."""

    title: str
    text: Callable[[Any], str] = str
    if_unset: object = None  # the value to show for a choice that is None; by default the line is left out


@dataclass(frozen=True, eq=False)
class Option:
    """One flag, which is also a Python keyword. Give it `together` unless it simply sets its `field`."""

    flag: str
    takes: str | tuple[str, ...] | None  # the value's name in the help, or the allowed values, or SWITCH
    help: str = ""
    field: str = ""  # where `Choices` holds it, such as "uncertainty.seed"
    parse: Callable[[Any], Any] = str  # turns typed text into the value, or raises InputError
    _: KW_ONLY
    write: Callable[[Any], object] = lambda value: value  # the reverse of `parse`; None prints no flag
    check: Callable[[Any], object] | None = None  # of a project's value; by default it is written and parsed
    repeats: bool = False  # the field is a tuple, and `parse` and `write` work on one item
    joined_by: str = ""  # or else the texts of a repeated flag are joined by this, and parsed as one
    if_bare: object = None  # what the flag means with no value, if that is allowed
    together: bool = False  # it acts with other flags, so `rules.py` or `files.py` sets and prints it
    is_keyword: bool = True  # of `evaluate` and `show`
    saved_as: str = ""  # its key in a project, if that is not its keyword
    is_saved_if_used: bool = False  # so that an older evalgui still opens the projects that do not use it
    in_json: str = ""  # its place in the JSON report, such as "settings.seed"
    in_record: Line | None = None
    on_second_file: Literal["same", "if it has the column", "no"] = "same"

    @property
    def keyword(self) -> str:
        return self.flag.removeprefix("--").replace("-", "_")

    def read(self, given: Any) -> Any:
        """Parse what the user gave. An error names this flag."""
        try:
            if self.takes is SWITCH:
                return True
            if self.joined_by:
                return self._parsed(self.joined_by.join(given))
            return tuple(map(self._parsed, given)) if self.repeats else self._parsed(given)
        except InputError as error:
            error.option = self.flag
            raise

    def _parsed(self, text: Any) -> Any:
        if isinstance(self.takes, tuple):
            check_among(text, self.takes)
        return self.parse(text)

    def value(self, choices: Choices) -> Any:
        return value_at(choices, self.field)

    def written(self, choices: Choices) -> list[object]:
        """Write the value as it is typed, once for each use of the flag. The default needs no flag."""
        value = self.value(choices)
        if value is None or value == self.value(DEFAULT_CHOICES):
            return []
        items = value if self.repeats and not self.joined_by else [value]
        return [typed for typed in map(self.write, items) if typed is not None]


def given_among(options: Iterable[Option], values: Mapping[str, Any]) -> Given:
    """The values that these options were really given. None, False and an empty list give nothing."""
    given = {}
    if np.iterable(lower := values.get("lower_is_positive")):
        # Names, as a project holds them, must not turn every model round.
        names = _several(lower) + _several(values.get("lower_is_positive_for"))
        values = {**values, "lower_is_positive": None, "lower_is_positive_for": names}
    for option in options:
        value = values.get(option.keyword)
        if option.repeats:
            value = _several(value) or None
        elif option.takes is SWITCH:
            value = bool(value) or None
        if value is not None:
            given[option.keyword] = value
    return given


def _several(value: Any) -> tuple[str, ...]:
    """One value, a list or a mapping becomes the texts that a repeated flag would give."""
    if value is None:
        return ()
    if isinstance(value, Mapping):
        return tuple(f"{name}={as_typed(one)}" for name, one in value.items())
    is_several = np.iterable(value) and not isinstance(value, str | bytes)
    return tuple(map(as_typed, value if is_several else [value]))


def value_at(whole: Any, field: str) -> Any:
    """The value at a dotted path such as "roles.joined.0.on". It is None if a part on the way is None."""
    for name in field.split("."):
        if whole is not None:
            whole = whole[int(name)] if name.isdecimal() else getattr(whole, name)
    return whole


def with_value(whole: Any, field: str, value: Any) -> Any:
    """A copy of a frozen `whole` that has `value` at this dotted path."""
    name, _, rest = field.partition(".")
    if rest:
        value = with_value(value_at(whole, name), rest, value)
    if name.isdecimal():
        return (*whole[: int(name)], value, *whole[int(name) + 1 :])
    return replace(whole, **{name: value})
