"""Which texts contain a word. Chinese has no spaces, so its words may start at any character."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Booleans
from evalgui.tables import buffers

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, Japanese and Chinese
WORD_BREAK = rf"(?:[^\pL\pN\pM]|[{UNSPACED}])"  # a character that is no part of a spaced word


def lowered(cells: pa.Array) -> pa.Array:
    return pc.utf8_lower(cells.cast(pa.large_string()))


def containing(texts: pa.Array, word: str) -> Booleans:
    """Mark the `lowered` texts that have this word or phrase whole: `art` is not in `party`."""
    word = lowered(buffers.text_array([word]))[0].as_py()
    found = buffers.flags(pc.match_substring(texts, word)).copy()
    is_break = buffers.flags(pc.match_substring_regex(buffers.text_array([word[0], word[-1]]), WORD_BREAK))
    if found.any() and not is_break.all():
        before = "" if is_break[0] else f"(?:^|{WORD_BREAK})"
        after = "" if is_break[1] else f"(?:$|{WORD_BREAK})"
        literal = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", word)
        likely = texts.take(buffers.index_array(np.flatnonzero(found)))
        found[found] = buffers.flags(pc.match_substring_regex(likely, before + literal + after))
    return found
