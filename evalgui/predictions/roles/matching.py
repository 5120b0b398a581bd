"""Which class a score column is about, going by its name and never by its position."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evalgui.predictions.roles import conventions
from evalgui.tables.name_hints import Hint, hint_of, subject_of, words_of
from evalgui.tables.values import class_key

# A class name may start or end anywhere but inside a word or a number; Chinese has no gaps between words.
_PIECE = re.compile(r"\d+(?:\.0+(?!\d))?|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_\u3400-\u9fff]+|.", re.DOTALL)
_NEGATION = re.compile(r"(?:(?<![a-z])(?:not|non|no)[ _.-]*|[非不未无])$")
_PUNCTUATION = re.compile(r"[\W_]+")
_SAYS_CLASS = Hint.PROBABILITY | Hint.CONFIDENCE | Hint.PREDICTED | Hint.LABEL


@dataclass(frozen=True)
class Family:
    """Columns named alike but for the class, such as `p_cat` and `p_dog`."""

    prefix: str
    suffix: str
    class_of: dict[str, str]  # by column

    def rest_of(self, column: str) -> str | None:
        """What stands in the class's place, if the column is named like the family's."""
        name = _tidy(column)
        end = len(name) - len(self.suffix)
        alike = name[: len(self.prefix)].lower() == self.prefix and name[end:].lower() == self.suffix
        return name[len(self.prefix) : end] or None if alike else None


class Matcher:
    def __init__(self, classes: Sequence[str]) -> None:
        self._exact: dict[str, str] = {}
        if conventions.are_conventional(classes):
            for name in classes:
                words = conventions.POSITIVES if conventions.polarity(name) else conventions.NEGATIVES
                self._exact |= {word: name for word in words if len(word) > 1 or word.isdigit()}
            self._exact.pop("-1", None)
        self._exact |= {conventions.plain_key(name): name for name in classes}
        self._exact |= {class_key(name): name for name in classes}
        # R and SQL replace the spaces and signs in a name, which is harmless unless two names then clash.
        loose = defaultdict(list)
        for name in classes:
            loose[_PUNCTUATION.sub("", class_key(name))].append(name)
        self._loose = {k: names[0] for k, names in loose.items() if len(names) == 1 and not k.isdigit() and k}
        self._longest = max(map(len, self._exact), default=0) + len(".000")

    def families(self, columns: Sequence[str]) -> list[Family]:
        """Group the columns into families, each column once. The family with most classes comes first."""
        found: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for column in columns:
            for prefix, name, suffix in self._readings(column):
                found[prefix, suffix].setdefault(name, column)
        families = []
        taken: set[str] = set()
        for affixes in sorted(found, key=lambda pair: (-len(found[pair]), len(pair[0] + pair[1]))):
            class_of = {column: name for name, column in found[affixes].items() if column not in taken}
            if class_of:
                taken.update(class_of)
                families.append(Family(*affixes, class_of))
        return families

    def class_named_by(self, column: str) -> str | None:
        """The class of a column that stands alone, where `model_1` and `score_b` name none."""
        for family in self.families([column]):
            name, rest = family.class_of[column], family.rest_of(column) or ""
            around = f"{family.prefix} {family.suffix}"
            spelt_out = (
                class_key(rest) in (class_key(name), conventions.plain_key(name)) or rest not in self._exact
            )
            is_short = rest.isascii() and (len(rest) == 1 or not any(map(str.isalpha, rest)))
            if spelt_out and not is_short and conventions.polarity(rest) is None:
                return name
            if not words_of(around):
                return None if hint_of(column) & Hint.PROBABILITY else name
            if not subject_of(around) and (hint_of(around) & _SAYS_CLASS or not is_short):
                return name
        return None

    def _readings(self, column: str) -> Iterator[tuple[str, str, str]]:
        text = _tidy(column)
        edges = [0, *(piece.end() for piece in _PIECE.finditer(text))]
        if text[:1] == "p" and 1 not in edges:
            edges.insert(1, 1)  # H2O writes pyes and pno
        for first, start in enumerate(edges):
            prefix = text[:start].lower()
            if _NEGATION.search(prefix):
                continue
            for end in edges[first + 1 :]:
                if end - start > self._longest:
                    break
                if name := self._class_of(text[start:end]):
                    yield prefix, name, text[end:].lower()

    def _class_of(self, part: str) -> str | None:
        key = class_key(part) if "." in part else part.casefold()
        if key in self._exact:
            return self._exact[key]
        return self._loose.get(_PUNCTUATION.sub("", key)) if key[0].isalnum() and key[-1].isalnum() else None


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).replace("−", "-").split())
