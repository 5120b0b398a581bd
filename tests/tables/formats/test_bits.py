import numpy as np
import pytest

from evalgui.tables.formats import bits


@pytest.mark.parametrize("size", [1, 63, 64, 65, 1000])
@pytest.mark.parametrize("share", [0, 0.01, 0.5, 1])
def test_bits_behave_as_the_flags_that_they_pack(size, share):
    flags = np.random.default_rng(size).random(size) < share
    packed, positions = bits.packed(flags), np.flatnonzero(flags)

    def unpacked(words):
        return bits.are_set(words, np.arange(size)).tolist()

    assert unpacked(packed) == flags.tolist()
    assert bits.count(packed) == len(positions)
    assert bits.end_of_last(packed) == max(positions, default=-1) + 1
    assert bits.positions_of(packed, np.arange(len(positions))).tolist() == positions.tolist()
    assert unpacked(bits.following(packed)) == [False, *flags[:-1]]
    assert unpacked(bits.between_pairs(packed)) == (flags.cumsum() % 2 == 1).tolist()
    for end in (0, size // 2, size):
        assert unpacked(bits.before(packed, end)) == (flags & (np.arange(size) < end)).tolist()
