"""Reaches the analysis and the reports with the options that a user would give."""

import pandas as pd
import pyarrow as pa

from evalgui.analysis.analysing import analyse
from evalgui.analysis.options import Options
from evalgui.tables.table import FileSource, MemoryTable


def chosen(path, **options):
    """A DataFrame may stand in for the file."""
    is_frame = isinstance(path, pd.DataFrame)
    source = (
        MemoryTable("", pa.Table.from_pandas(path, preserve_index=False)) if is_frame else FileSource(path)
    )
    return Options(**options).choices(source)


def analysed(path, **options):
    return analyse(chosen(path, **options)).compute()


def cells(counts):
    return counts.tp, counts.fp, counts.fn, counts.tn


def key_paths(value, names=()):
    """The dotted paths of all keys in a JSON value. A list adds no step, and a key in `names` is `*`."""
    if isinstance(value, list):
        return set().union(*(key_paths(item, names) for item in value))
    paths = set()
    for key, inner in value.items() if isinstance(value, dict) else ():
        step = "*" if key in names else key
        paths |= {step, *(f"{step}.{rest}" for rest in key_paths(inner, names))}
    return paths


def spelt_out(paths):
    """The words of `paths`, with braces expanded as a shell does: `a.{b,c}` is `a.b` and `a.c`."""
    found = set()
    for path in paths.split():
        start, brace, rest = path.partition("{")
        if not brace:
            found.add(path)
            continue
        depth, ways = 1, [""]
        while depth := depth + (rest[0] == "{") - (rest[0] == "}"):
            if rest[0] == "," and depth == 1:
                ways.append("")
            else:
                ways[-1] += rest[0]
            rest = rest[1:]
        found |= spelt_out(" ".join(start + way + rest[1:] for way in ways))
    return found
