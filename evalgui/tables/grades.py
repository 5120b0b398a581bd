"""Grades whose order everyone knows. Each has a fixed number, so a threshold means the same in any file."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence

from evalgui.tables.values import class_key

_ROMAN = {
    name: number for number, name in enumerate(["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"], 1)
}
_NUMBERED = re.compile(
    r"(?P<kind>grade|stage|class|category|(?:bi|pi|ti|li|o|c|lung)-?rads|tr|lr|[gtnf])?[-:]?"
    r"(?P<whole>10|\d|[ivx]+)(?:(?P<letter>[a-d])(?P<digit>[1-3])?)?[级級类類期度]?"
)
_ANSWERS = {
    0.0: "- 0 neg negative nonreactive non-reactive notdetected no false absent normal benign "
    "阴性 陰性 阴 未检出 否 正常 良性",
    0.25: "equivocal indeterminate borderline 可疑 可疑阳性",
    0.5: "± +- -+ +/- -/+ trace weakpositive weaklypositive 弱阳性 弱陽性 弱阳 微量",
    1.0: "+ 1+ pos positive reactive detected yes true present abnormal malignant "
    "阳性 陽性 阳 检出 是 有 异常 恶性",
    2.0: "++ 2+",
    3.0: "+++ 3+ strongpositive stronglypositive 强阳性 強陽性 强阳",
    4.0: "++++ 4+",
}
_NUMBER_OF_ANSWER = {word: number for number, words in _ANSWERS.items() for word in words.split()}
# These mean "not done" as well, so they are the negative answer only where nothing else is.
_MAY_BE_NEGATIVE = ("—", "无", "none", "nil")


def _key(text: str) -> str:
    # Excel needs an apostrophe before a sign.
    return class_key(text).replace(" ", "").removeprefix("'")


def _numbered(text: str) -> float | None:
    """IV is 4, 4b is 4.2 and IIIC2 is 3.32."""
    found = _NUMBERED.fullmatch(_key(text))
    whole = found and (found["whole"] if found["whole"].isdecimal() else _ROMAN.get(found["whole"]))
    if not found or not whole:
        return None
    letter = " abcd".index(found["letter"] or " ")
    return float(f"{whole}.{letter}{found['digit'] or ''}")


def _answer(text: str) -> float | None:
    """Read a test's answer. In `阳性(++)` the signs say more than the word."""
    key = _key(text)
    if parts := re.fullmatch(r"(.*)\((.+)\)", key):
        key = parts[2] if not parts[1] or parts[1] in _NUMBER_OF_ANSWER else key
    return _NUMBER_OF_ANSWER.get(key)


def _on_scale(scale: Callable[[str], float | None], texts: Collection[str]) -> dict[str, float]:
    return {text: number for text in texts if (number := scale(text)) is not None}


def known_grades(texts: Collection[str]) -> list[dict[str, float]]:
    """For each scale that some of these texts are on, those texts with their numbers."""
    numbered, answers = _on_scale(_numbered, texts), _on_scale(_answer, texts)
    kinds = {found["kind"] for text in numbered if (found := _NUMBERED.fullmatch(_key(text)))}
    if len(kinds - {None}) > 1:  # T2 and N1 are on different scales
        numbered = {}
    if 0.0 not in answers.values() and answers:
        answers |= {text: 0.0 for text in texts if _key(text) in _MAY_BE_NEGATIVE}
    scales = (numbered, answers)
    return [scale for scale in scales if not all(re.fullmatch(r"\d+|-", _key(text)) for text in scale)]


def ordered_grades(texts: Collection[str], order: Sequence[str]) -> dict[str, float]:
    """Number the grades of `order` from 1, with those of the texts that are other spellings of them."""
    number_of = {class_key(grade): float(place) for place, grade in enumerate(order, 1)}
    return _on_scale(lambda text: number_of.get(class_key(text)), [*texts, *order])


def typed_grade(text: str, numbers: Mapping[str, float]) -> float | None:
    """The number of a grade that is typed in any spelling, given the column's grades and their numbers."""
    for grade, number in numbers.items():
        if _key(grade) == _key(text):
            return number
    for scale in (_numbered, _answer):
        if all(scale(grade) == number for grade, number in numbers.items()):
            return scale(text)
    return None
