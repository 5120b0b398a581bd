"""A field's own words, which are laid over the general texts of one language.

They are in resources/locale/FIELD.LANGUAGE.toml. docs/architecture.md says how to write such a file.
"""

import re
import tomllib
from collections.abc import Mapping
from importlib.resources import files

# In an English text with one of these, a row is a line of a file, and need not be one whole case.
_ABOUT_FILES = re.compile(
    r"\{(file|second|place|number)\b|\b(columns?|tables?|tally|header|arrays?|ID|clusters?|weight\w*|memory"
    r"|first rows?|patient's|belong together)\b",
    re.IGNORECASE,
)
# Placeholders, flags, commands and keys as they are typed, such as recall>=0.9.
_NOT_PROSE = r"\{[^}]*\}|--[a-z-]+|`[^`]*`|[a-z_]+[<>]?="
_ACCELERATOR = re.compile(r"(?<!\()&(\w)")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


class Replacer:
    """Replaces words and phrases in one pass. Of those that start at one place, the longest wins."""

    def __init__(self, terms: Mapping[str, str]) -> None:
        self._terms = {capitalised(old): capitalised(new) for old, new in terms.items()} | dict(terms)
        any_term = "|".join(map(re.escape, sorted(self._terms, key=len, reverse=True)))
        self._pattern = re.compile(
            rf"{_NOT_PROSE}|(?<![A-Za-z_])(?:(?P<article>[Aa])n? )??(?P<term>{any_term})(?![A-Za-z_<>=])"
        )

    def replace_in(self, text: str) -> str:
        return self._pattern.sub(self._replacement, text)

    def _replacement(self, found: re.Match[str]) -> str:
        new = self._terms.get(found["term"])
        if new is None or new == found["term"]:
            return found[0]
        if not found["article"]:
            return new
        return found["article"] + ("n " if new[0] in "aeiou" else " ") + new


class Glossary:
    def __init__(self, field: str, language: str) -> None:
        path = files("evalgui.resources") / "locale" / f"{field}.{language}.toml"
        self.parts = tomllib.loads(path.read_text("utf-8"))
        terms = self.parts["terms"] | {phrase: phrase for phrase in self.parts["keep"]}
        self._about_files, self._about_cases = Replacer(terms), Replacer(terms | self.parts["rows"])

    def reword(self, english: str, general: str) -> str:
        """Put `general`, which is the text `english` in this language, into the field's words."""
        if english in self.parts["texts"]:
            return self.parts["texts"][english]
        terms = self._about_files if _ABOUT_FILES.search(english) else self._about_cases
        plain = _ACCELERATOR.sub(r"\1", general)
        text = terms.replace_in(plain)
        if text == plain:
            return general
        # A menu's entry keeps its key, since another letter may be taken.
        accelerator = _ACCELERATOR.search(general)
        return _with_accelerator(text, accelerator[1]) if accelerator else text


def _with_accelerator(text: str, letter: str) -> str:
    found = re.search(rf"(?i)\b{letter}", text) or re.search(f"(?i){letter}", text)
    return f"{text[: found.start()]}&{text[found.start() :]}" if found else text
