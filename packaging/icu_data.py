"""Leaves out of ICU, which Qt carries on Linux, the data that no function called by Qt can reach."""

import re
import struct
from itertools import pairwise
from pathlib import Path

from native import is_native
from tools import run

# Word breaks, transliteration, and the names of currencies, languages and units. Qt has its own, or none.
_UNUSED = (b"brkitr", b"curr", b"lang", b"translit", b"unit")
# Encodings, sorting, letter case and the names of time zones. These read none of the above.
_KNOWN_CALLS = re.compile(
    r"(ucnv_\w+|UCNV_\w+|ucol_(open|close|strcoll|getSortKey|setAttribute)|u_strTo(Lower|Upper)"
    r"|ucal_(open|close|getCanonicalTimeZoneID|getTimeZoneDisplayName))_\d+"
)
_ENTRY = struct.Struct("<II")  # where an item's name and its content start, counted from the table


def trim_icu(folder: Path) -> None:
    (data,) = folder.rglob("libicudata.so.*")
    callers = [path for path in folder.rglob("*") if is_native(path) and not path.name.startswith("libicu")]
    symbols = run("nm", "--dynamic", "--undefined-only", *callers)
    calls = re.findall(rf" (\w+_{data.suffix[1:]})$", symbols, re.MULTILINE)
    if unknown := sorted({call for call in calls if not _KNOWN_CALLS.fullmatch(call)}):
        raise SystemExit(f"Check that {', '.join(unknown)} need no data that {__file__} leaves out.")
    data.write_bytes(without_unused(data.read_bytes()))


def without_unused(library: bytes) -> bytes:
    """Nothing moves. An item leaves the table of contents and becomes zeros, which pack to nothing."""
    header = library.index(b"CmnD") - 12
    table = header + struct.unpack_from("<H", library, header)[0]
    (count,) = struct.unpack_from("<I", library, table)
    entries = list(_ENTRY.iter_unpack(library[table + 4 : table + 4 + count * _ENTRY.size]))
    trimmed, kept = bytearray(library), []
    for (name, start), (_name, end) in pairwise(entries):
        path = library[table + name : library.index(0, table + name)]
        if path.split(b"/")[1] in _UNUSED:
            trimmed[table + start : table + end] = bytes(end - start)
        else:
            kept.append((name, start))
    kept.append(entries[-1])  # its end is not recorded
    contents = struct.pack("<I", len(kept)) + b"".join(_ENTRY.pack(*entry) for entry in kept)
    trimmed[table : table + len(contents)] = contents
    return bytes(trimmed)
