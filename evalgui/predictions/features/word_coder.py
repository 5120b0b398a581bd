"""The frequent words of a text column. In Chinese they are found as pairs of characters, and then grown."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.core.arrays import Booleans, Integers, blocks_of
from evalgui.core.spots.terms import Feature
from evalgui.predictions.cell_matching import ColumnKind
from evalgui.predictions.conditions import BLANK, Condition
from evalgui.predictions.features.coders import Coder
from evalgui.tables import buffers
from evalgui.tables.words import UNSPACED, WORD_BREAK, lowered

_BITS = (np.arange(256) >> np.arange(8)[:, None] & 1).astype(float)
_FEWEST_TEXTS, _LARGEST_SHARE = 5, 0.7  # that have a word
_LONGEST_GROWN, _GROWN_FROM, _AGREEING = 6, 60, 0.95
_BYTES_AT_ONCE = 1 << 21
_CHARACTER_BITS = 21
_EMPTY_WORDS = frozenset(
    re.findall(r"\w+", "an and are as at be by for from in is it of on or so that the this to was were with")
)
_IS_UNSPACED = np.zeros(0x10000, np.bool_)
for _first, _last in re.findall("(.)-(.)", UNSPACED):
    _IS_UNSPACED[ord(_first) : ord(_last) + 1] = True


def _spaced_words(texts: pa.Array) -> tuple[Integers, pa.Array]:
    """Each word of the texts, and the text that it is in."""
    pieces = pc.ascii_split_whitespace(texts)  # quick, and only the distinct pieces need the pattern
    coded = pc.dictionary_encode(pc.list_flatten(pieces))
    words = pc.split_pattern_regex(coded.dictionary, f"{WORD_BREAK}+")
    distinct = pc.dictionary_encode(pc.list_flatten(words))
    each = type(words).from_arrays(words.offsets, distinct.indices).take(coded.indices)
    rows = buffers.view(pc.list_parent_indices(pieces))[buffers.view(pc.list_parent_indices(each))]
    return rows, pa.DictionaryArray.from_arrays(pc.list_flatten(each), distinct.dictionary)


def _character_pairs(texts: pa.Array) -> tuple[Integers, Integers]:
    """Each two neighbouring characters of a script without spaces, as one number, and their text."""
    joined = buffers.text_bytes(texts).to_pybytes().decode()
    characters = np.frombuffer(joined.encode("utf-32-le"), np.uint32)
    is_unspaced = _IS_UNSPACED.take(characters, mode="clip")
    firsts = np.flatnonzero(is_unspaced[:-1] & is_unspaced[1:])
    ends = buffers.integers(pc.utf8_length(texts)).cumsum()
    rows = ends.searchsorted(firsts, "right")
    is_inside = firsts + 1 < ends[rows]
    firsts = firsts[is_inside]
    return rows[is_inside], characters[firsts].astype(np.int64) << _CHARACTER_BITS | characters[firsts + 1]


def _plain(cells: pa.Array) -> pa.Array:
    texts = lowered(cells)
    return pc.coalesce(texts, buffers.text_array([""])[0]) if texts.null_count else texts


def _frequent(rows: Integers, codes: Integers, texts: int) -> list[tuple[int, int]]:
    """Each code that enough texts have, and not nearly all, with their number."""
    counts = np.bincount(np.unique(codes.astype(np.int64) * texts + rows) // texts)
    kept = np.flatnonzero((counts >= _FEWEST_TEXTS) & (counts <= _LARGEST_SHARE * texts))
    return list(zip(kept.tolist(), counts[kept].tolist(), strict=True))


def _grown(word: str, texts: list[str]) -> str:
    """Add the characters that nearly always stand beside the word, in some texts that have it."""
    for pattern in ("{word}[{script}]", "[{script}]{word}"):
        while len(word) < _LONGEST_GROWN:
            longer = re.compile(pattern.format(word=word, script=UNSPACED))
            seen = Counter(found[0] for found in map(longer.search, texts) if found).most_common(1)
            if not seen or seen[0][1] < _AGREEING * len(texts):
                break
            word = seen[0][0]
    return word


def _vocabulary(texts: pa.Array, most: int) -> list[str]:
    rows, words = _spaced_words(texts)
    names = words.dictionary.to_pylist()
    found = [
        (count, names[code], -1) for code, count in _frequent(rows, buffers.view(words.indices), len(texts))
    ]
    found = [one for one in found if len(one[1]) > 1 and one[1] not in _EMPTY_WORDS]
    rows, pairs = _character_pairs(texts)
    keys, codes = np.unique(pairs, return_inverse=True)
    for code, count in _frequent(rows, codes, len(texts)):
        found.append((count, "".join(map(chr, divmod(int(keys[code]), 1 << _CHARACTER_BITS))), code))
    vocabulary: dict[str, int] = {}
    for count, word, code in sorted(found, key=lambda one: (-one[0], -len(one[1]), one[1])):
        if len(vocabulary) == most:
            break
        if code < 0:
            vocabulary[word] = count
        elif not any(
            word in known and _AGREEING * known_count <= count for known, known_count in vocabulary.items()
        ):
            having = np.unique(rows[codes == code])
            some = having[:: -(-len(having) // _GROWN_FROM)]
            vocabulary.setdefault(_grown(word, texts.take(buffers.index_array(some)).to_pylist()), count)
    return list(vocabulary)


class Words(Coder):
    """A bit for each word, and the first bit for a blank."""

    def __init__(self, kind: ColumnKind, sample: pa.Array, most_features: int) -> None:
        super().__init__(kind)
        self.words = [BLANK, *_vocabulary(_plain(sample), 8 * most_features - 1)]
        self._spaced = buffers.text_array(self.words[1:])
        unspaced = (one for one in enumerate(self.words) if re.match(f"[{UNSPACED}]", one[1]))
        self._unspaced = {bit: ord(word[0]) << _CHARACTER_BITS | ord(word[1]) for bit, word in unspaced}

    def code(self, cells: pa.Array) -> Integers:
        if pa.types.is_dictionary(cells.type):
            values = cells.dictionary
            codes = self.code(pa.concat_arrays([values, pa.nulls(1, values.type)]))
            return codes[:, buffers.integers(cells.indices)]
        step = max(_BYTES_AT_ONCE * len(cells) // max(cells.nbytes, 1), 1)
        parts = (self._marks(cells[block]) for block in blocks_of(len(cells), min(step, 1 << 15)))
        return np.hstack([np.packbits(marks, axis=1, bitorder="little").T for marks in parts])

    def _marks(self, cells: pa.Array) -> Booleans:
        """(cells, words)"""
        texts, marks = _plain(cells), np.zeros((len(cells), len(self.words)), np.bool_)
        rows, words = _spaced_words(texts)
        bits = buffers.integers(pc.index_in(words.dictionary, value_set=self._spaced)) + 1
        marks[rows, bits[buffers.view(words.indices)]] = True
        if self._unspaced:
            rows, pairs = _character_pairs(texts)
            order = pairs.argsort()
            rows, pairs = rows[order], pairs[order]
            for bit, pair in self._unspaced.items():
                having = rows[slice(*pairs.searchsorted([pair, pair + 1]))]
                if len(self.words[bit]) > 2:
                    likely = texts.take(buffers.index_array(having))
                    having = having[buffers.flags(pc.match_substring(likely, self.words[bit]))]
                marks[having, bit] = True
        marks[:, 0] = False  # so far it stood for all other words
        marks[self._are_blank(cells), 0] = True
        return marks

    def features(self, codes: Integers) -> list[Feature]:
        bits = (_BITS[: len(self.words) - 8 * index] for index in range(len(codes)))
        return [
            Feature(self.name, own, terms, has_words=True) for own, terms in zip(codes, bits, strict=True)
        ]

    def conditions(self, feature: int, levels: frozenset[int]) -> tuple[Condition, ...]:
        word = self.words[8 * feature + min(levels).bit_length() - 1]
        return (Condition(self.name, "~" if word else "=", (word,)),)
