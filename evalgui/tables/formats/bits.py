"""Places in a text as one bit for each byte, so that an operation deals with 64 bytes at once."""

import numpy as np
from numpy.typing import NDArray

from evalgui.core.arrays import Booleans, Integers

Bits = NDArray[np.uint64]  # an earlier byte has a lower bit


def packed(flags: Booleans) -> Bits:
    octets = np.packbits(flags, bitorder="little")
    bits = np.zeros(len(flags) // 64 + 1, "<u8")
    bits.view(np.uint8)[: len(octets)] = octets
    return bits


class Places(dict[int, Bits]):
    """Where each byte value occurs in a text. It is searched for when first asked."""

    def __init__(self, data: bytes) -> None:
        self._codes = np.frombuffer(data, np.uint8)

    def __missing__(self, code: int) -> Bits:
        return self.setdefault(code, packed(self._codes == code))


def count(bits: Bits) -> int:
    return int(np.bitwise_count(bits).sum())


def are_set(bits: Bits, positions: Integers) -> Booleans:
    return (bits.view(np.uint8)[positions >> 3] >> (positions & 7) & 1).astype(bool)


def before(bits: Bits, end: int) -> Bits:
    """A copy with the bits from `end` on cleared."""
    word, bit = divmod(end, 64)
    kept = bits.copy()
    kept[word] &= (1 << bit) - 1
    kept[word + 1 :] = 0
    return kept


def end_of_last(bits: Bits) -> int:
    """The position just past the last set bit, or 0."""
    word = len(bits) - 1 - int((bits[::-1] != 0).argmax())
    return 64 * word + int(bits[word]).bit_length() if bits[word] else 0


def following(bits: Bits) -> Bits:
    """The byte after each of these."""
    moved: Bits = bits << np.uint64(1)
    moved[1:] |= bits[:-1] >> 63
    return moved


def between_pairs(marks: Bits) -> Bits:
    """The bytes from the first mark to just before the second, from the third to the fourth, and so on."""
    odd = marks.copy()
    for shift in (1, 2, 4, 8, 16, 32):
        odd ^= odd << shift
    # A word that follows an odd number of marks is inverted.
    odd[1:] ^= -np.bitwise_xor.accumulate(odd[:-1] >> 63)
    return odd


def positions_of(bits: Bits, ranks: Integers) -> Integers:
    """Where the set bits with these ranks are, counted from 0."""
    counts = np.bitwise_count(bits)
    totals = counts.cumsum(dtype=np.int64)
    words = totals.searchsorted(ranks, side="right")
    found, rank_in_word = bits[words], (ranks - totals[words] + counts[words]).astype(np.uint8)
    # Search by halves for the most low bits that leave the wanted one out.
    low = np.zeros(ranks.shape, np.uint8)
    for step in np.array([32, 16, 8, 4, 2, 1], np.uint8):
        low += step * (np.bitwise_count(found << (64 - step - low)) <= rank_in_word)
    return 64 * words + low
