"""A block of long rows is cut down to the wanted cells, which is quicker than parsing all the others."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa

from evalgui.core.arrays import Integers
from evalgui.tables import buffers
from evalgui.tables.formats import bits
from evalgui.tables.formats.blocks import Block
from evalgui.tables.formats.records import LINE_FEED, RETURN


def narrowed(
    block: Block, separator: str, fields: list[str], wanted: Collection[str]
) -> tuple[pa.Buffer, list[str]] | None:
    """The text with fewer fields, and their names. None unless every line is a row with all the fields."""
    kept = {at for at, name in enumerate(fields) if name in wanted}
    if kept == {0}:
        kept.add(1)  # or a blank cell would leave an empty line
    cuts = sorted({*kept, *(at - 1 for at in kept if at), len(fields) - 1})
    ends = _ends_of_fields(block, separator, cuts, len(fields))
    if ends is None:
        return None
    # Rows fall into pieces at the cuts. A kept piece is a separator with its cell, or the line feed.
    offsets = np.append(0, np.column_stack([ends, ends[:, -1] + 1]))
    is_kept = np.tile([*(at in kept for at in cuts), True], len(ends))
    memory = [None, pa.py_buffer(offsets), pa.py_buffer(block.data)]
    pieces = pa.Array.from_buffers(pa.large_binary(), len(is_kept), memory)
    text = buffers.text_bytes(pieces.filter(buffers.flag_array(is_kept)))
    return text, [fields[at] for at in sorted({0, *kept})]  # an unwanted first field is left empty


def _ends_of_fields(block: Block, separator: str, chosen: list[int], fields: int) -> Integers | None:
    """The position of the separator or line feed after each of the `chosen` fields, row by row."""
    places, size = block.quoting.places, len(block.data)
    separators, feeds, returns = (
        bits.before(block.quoting.unquoted(places[code]), size)
        for code in (ord(separator), LINE_FEED, RETURN)
    )
    rows = bits.count(feeds)
    has_only_feeds = bits.end_of_last(feeds) == size and not (bits.following(returns) & ~feeds).any()
    if not has_only_feeds or bits.count(separators) != rows * (fields - 1):
        return None
    ends = bits.positions_of(separators | feeds, fields * np.arange(rows)[:, None] + chosen)
    return ends if bits.are_set(feeds, ends[:, -1]).all() else None
