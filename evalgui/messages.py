"""Words for the user. Notices and errors are a code with parameters, worded when shown."""

import gettext
import locale
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files

from evalgui.glossary import Glossary

# Each under its own name, so that anyone can find theirs.
LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
_language, _catalogue = "en", gettext.NullTranslations()
GENERAL = "general"  # the field whose words the texts are written in
_field = GENERAL
_field_of_block: ContextVar[str | None] = ContextVar("field", default=None)

_CHINESE = "[\u3000-\u9fff\uff00-\uffef“”]"
_CHINESE_STOPS = ("。", "？", "！")
_BESIDE_PLACEHOLDER = re.compile(r" (?=\{)|(?<=\}) ")
_SOFT_SPACE = "\ufdd0"  # no text holds this code point
_WITHIN_CHINESE = re.compile(f"(?<={_CHINESE}){_SOFT_SPACE}(?={_CHINESE})")

LONGEST_QUOTE = 60
LONGEST_LIST = 12


def language_for(tag: str) -> str | None:
    """The key in LANGUAGES for a tag such as zh-Hans, zh_CN.UTF-8 or en_GB, or None if we have none."""
    prefix = tag.lower().replace("-", "_").replace(".", "_").partition("_")[0]
    return next((code for code in LANGUAGES if code.partition("_")[0] == prefix), None)


def system_language() -> str:
    tag = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if sys.platform == "win32" and not tag:
        import ctypes

        tag = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return next(filter(None, map(language_for, tag.split(":"))), "en")


def language() -> str:
    return _language


def set_language(code: str) -> None:
    global _language, _catalogue
    _language, _catalogue = code, gettext.NullTranslations()
    if code != "en":
        with (files("evalgui.resources") / "locale" / f"{code}.mo").open("rb") as file:
            _catalogue = gettext.GNUTranslations(file)


def field() -> str:
    return _field_of_block.get() or _field


def set_field(key: str) -> None:
    global _field
    _field = key


@contextmanager
def using_field(key: str) -> Iterator[None]:
    """Use this field's words within the block. Other threads, such as the window's, keep theirs."""
    token = _field_of_block.set(key)
    try:
        yield
    finally:
        _field_of_block.reset(token)


class _Translation(str):
    """Chinese has a space beside a Latin name that is filled in, but none beside a Chinese one."""

    def format(self, /, *values: object, **named: object) -> str:
        filled = _BESIDE_PLACEHOLDER.sub(_SOFT_SPACE, self).format(*values, **named)
        return _WITHIN_CHINESE.sub("", filled).replace(_SOFT_SPACE, " ")


_glossary = cache(Glossary)


@cache
def _worded(english: str, general: str, field: str, language: str) -> str:
    text = general if field == GENERAL else _glossary(field, language).reword(english, general)
    return _Translation(text) if language != "en" and "{" in text else text


def _(text: str) -> str:
    # The empty text would give the catalogue's header.
    return text and _worded(text, _catalogue.gettext(text), field(), _language)


def ngettext(singular: str, plural: str, number: int) -> str:
    english = singular if number == 1 else plural
    return _worded(english, _catalogue.ngettext(singular, plural, number), field(), _language)


def N_(text: str) -> str:
    """Mark `text` for the catalogue; it is translated where it is shown."""
    return text


def quoted(value: object) -> str:
    """A user's value on one line, short enough for a sentence."""
    text = " ".join(str(value).splitlines())
    return f"“{text}”" if len(text) <= LONGEST_QUOTE else f"“{text[:LONGEST_QUOTE]}…”"


def listed(values: Iterable[object], written: Callable[[object], str] = quoted) -> str:
    names = list(values)
    text = _(", ").join(map(written, names[:LONGEST_LIST]))
    return f"{text}{_(', ')}…" if len(names) > LONGEST_LIST else text


def paragraph(sentences: Iterable[object]) -> str:
    """Join the sentences that are not empty. No space follows a Chinese full stop."""
    texts = [str(sentence) for sentence in sentences if sentence]
    return "".join(text if text.endswith(_CHINESE_STOPS) else f"{text} " for text in texts).removesuffix(" ")


class Message:
    """A stable `code`, and a `str.format` template whose parameters may be messages themselves."""

    def __init__(self, code: str, template: str, /, **parameters: object) -> None:
        self.code = code
        self.template = template
        self.parameters = parameters

    @classmethod
    def joined(cls, parts: Sequence[object], separator: str) -> "Message":
        named = {f"part{index}": part for index, part in enumerate(parts)}
        return cls("joined", separator.join(f"{{{name}}}" for name in named), **named)

    def __str__(self) -> str:
        return _(self.template).format(**self.parameters)

    def __repr__(self) -> str:
        return f"Message({self.code!r}, {str(self)!r})"


class InputError(ValueError):
    """Bad input, told in one sentence that names the cause, the place and what to do.

    The sentence names no flag, since the window shows it too. `option` is the flag that settles
    the matter, and the command line adds it.
    """

    def __init__(
        self, code: str, template: str, /, *, option: str | None = None, **parameters: object
    ) -> None:
        super().__init__(code, template)
        self.message = Message(code, template, **parameters)
        self.code = code
        self.option = option

    def __str__(self) -> str:
        return str(self.message)


class UnknownName(InputError):
    """The data has nothing that is called `name`. The window asks which of those `known` is meant."""

    name = ""
    known: tuple[str, ...] = ()

    def about(self, name: str, known: Iterable[str]) -> "UnknownName":
        self.name, self.known = name, tuple(known)
        return self
