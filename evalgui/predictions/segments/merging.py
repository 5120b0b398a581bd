"""Several values of a column as one segment, under a name that the user gives."""

import re
from dataclasses import dataclass, replace

import numpy as np

from evalgui.core.arrays import picked
from evalgui.messages import N_, InputError, listed, quoted
from evalgui.predictions.segments.grouping import MISSING_NAME, Segments
from evalgui.tables.values import class_key

_PART = r"(?:\\.|[^\\|])"  # a character, or one that a backslash protects
_NAME_AND_VALUES = re.compile(rf"((?:\\.|[^\\=])+)=({_PART}*(?:\|{_PART}*)*)", re.DOTALL)


@dataclass(frozen=True)
class Merge:
    name: str
    values: tuple[str, ...]

    def __str__(self) -> str:
        values = (re.sub(r"[\\|]", r"\\\g<0>", value) for value in self.values)
        return re.sub(r"[\\=]", r"\\\g<0>", self.name) + "=" + "|".join(values)


def parse_merge(text: str) -> Merge:
    """Read NAME=A|B. An empty value stands for the blank cells."""
    found = _NAME_AND_VALUES.fullmatch(text)
    if found is None or not found[1].strip():
        template = N_('{text} does not merge values; write a name and the values, such as "Early=I|II".')
        raise InputError("bad_merge", template, text=quoted(text))
    parts = [found[1], *re.findall(rf"({_PART}*)\|", f"{found[2]}|", re.DOTALL)]
    name, *values = (re.sub(r"\\(.)", r"\1", part).strip() for part in parts)
    return Merge(name, tuple(value or MISSING_NAME for value in values))


def merged(segments: Segments, merges: tuple[Merge, ...], is_filtered: bool = False) -> Segments:
    """A merged segment stands where the first of its values stood. A filter may have removed some values."""
    spellings = {class_key(name): name for name in segments.names}
    merge_of: dict[str, Merge] = {}
    for merge in merges:
        for value in merge.values:
            if (known := spellings.get(class_key(value))) is None:
                if is_filtered:
                    continue
                template = N_("Column {column} has no value {value} to merge; choose from {values}.")
                raise _refusal("unknown_merged_value", template, segments, value)
            if merge_of.setdefault(known, merge) is not merge:
                template = N_("The value {value} is merged twice; keep it in one segment only.")
                raise _refusal("merged_twice", template, segments, value)
    taken = {key for key, name in spellings.items() if name not in merge_of}
    for merge in merges:
        if class_key(merge.name) in taken:
            template = N_("There is already a segment {value}; give the merged values another name.")
            raise _refusal("merged_name_taken", template, segments, merge.name)
        taken.add(class_key(merge.name))
    new_names = [merge_of[name].name if name in merge_of else name for name in segments.names]
    code_of = {name: code for code, name in enumerate(dict.fromkeys(new_names))}
    new_codes = [*(code_of[name] for name in new_names), len(code_of)]
    codes = picked(np.array(new_codes, segments.codes.dtype), segments.codes)
    values = {one.name: tuple(name for name in merge_of if merge_of[name] is one) for one in merges}
    return replace(segments, names=tuple(code_of), codes=codes, merged=values)


def _refusal(code: str, template: str, segments: Segments, value: str) -> InputError:
    words = {"column": quoted(segments.column), "value": quoted(value), "values": listed(segments.names)}
    return InputError(code, template, option="--merge", **words)
