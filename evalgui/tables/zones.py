"""Times that have a zone, on a system where Arrow finds no table of zones, such as an early Windows 10."""

import datetime
import zoneinfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalgui.messages import InputError, quoted
from evalgui.tables import buffers

_TICKS_A_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_QUARTER_HOUR = 900  # seconds; clocks are changed only at these steps
_PYTHONS_SECONDS = (-62e9, 253e9)  # since 1970, within the years 1 to 9999


def with_usable_zone(cells: pa.Array) -> pa.Array:
    """The cells as they are or, if Arrow does not know their zone, as the times on that zone's clock."""
    if not pa.types.is_timestamp(cells.type) or not cells.type.tz or _arrow_knows(cells.type):
        return cells
    zone, ticks = _zone(cells.type.tz), _TICKS_A_SECOND[cells.type.unit]
    moments = buffers.whole(cells).cast(pa.int64())
    quarters, places = np.unique(buffers.integers(moments) // (_QUARTER_HOUR * ticks), return_inverse=True)
    seconds = np.clip(quarters * float(_QUARTER_HOUR), *_PYTHONS_SECONDS).tolist()
    offsets = np.array([_offset(zone, second) * ticks for second in seconds], np.int64)
    return pc.add(moments, buffers.number_array(offsets[places])).cast(pa.timestamp(cells.type.unit))


def _arrow_knows(kind: pa.DataType) -> bool:
    try:
        pc.local_timestamp(buffers.number_array(np.zeros(1, np.int64)).cast(kind))
    except pa.ArrowException:
        return False
    return True


def _zone(name: str) -> zoneinfo.ZoneInfo:
    try:
        return zoneinfo.ZoneInfo(name)  # from the package tzdata, where the system has none
    except (KeyError, ValueError, OSError):
        raise InputError(
            "unknown_zone",
            "The time zone {zone} is not known, so its days cannot be told; save the times without a zone.",
            zone=quoted(name),
        ) from None


def _offset(zone: zoneinfo.ZoneInfo, second: float) -> int:
    moment = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC) + datetime.timedelta(seconds=second)
    return int((moment.astimezone(zone).utcoffset() or datetime.timedelta()).total_seconds())
