"""The columns of a long file that were read last, kept so that a change of filter need not read it again."""

import threading
from collections.abc import Collection, Hashable, Sequence
from weakref import WeakKeyDictionary

from evalgui.messages import InputError
from evalgui.progress import Progress
from evalgui.tables import limits
from evalgui.tables.buffers import Column
from evalgui.tables.gathering import bytes_a_row, gather
from evalgui.tables.table import Table

_lock = threading.Lock()
_kept: WeakKeyDictionary[Table, dict[Hashable, Column]] = WeakKeyDictionary()  # the latest used come last


def recall(table: Table, key: Hashable) -> Column | None:
    with _lock:
        own = _kept.get(table, {})
        if key in own:
            own[key] = own.pop(key)
        return own.get(key)


def keep(table: Table, key: Hashable, cells: Column) -> None:
    with _lock:
        own = _kept.setdefault(table, {})
        own[key] = cells
        while sum(one.nbytes for one in own.values()) > limits.LARGEST_CELL_CACHE:
            del own[next(iter(own))]


def can_keep(table: Table, names: Sequence[str], numeric: Collection[str]) -> bool:
    row_size = sum(8 if name in numeric else bytes_a_row(table.head[name]) for name in names)
    return row_size * table.estimated_rows <= limits.LARGEST_CELL_CACHE


def gather_once(
    table: Table, names: Sequence[str], numeric: Collection[str], progress: Progress
) -> dict[str, Column | InputError]:
    """As `gather`, but columns of modest size are kept for the next time."""
    found = {name: recall(table, (name, name in numeric)) for name in names}
    if unread := [name for name, cells in found.items() if cells is None]:
        found |= gather(table, unread, numeric, progress)
        if can_keep(table, unread, numeric):
            for name in unread:
                if not isinstance(found[name], InputError):
                    keep(table, (name, name in numeric), found[name])
    return found
