"""numpy's .npy and .npz files. Pickled objects are never loaded: loading one runs its code."""

import math
import zipfile
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from evalgui.messages import InputError
from evalgui.progress import Progress
from evalgui.tables import limits
from evalgui.tables.access import check_archive, damaged, no_rows
from evalgui.tables.formats.arrow_columns import column_of_array, passed_over, table_of
from evalgui.tables.table import FileSource, Table


def _load(file: IO[bytes], name: str, size: int) -> NDArray[Any]:
    first_version = npy.read_magic(file) == (1, 0)
    shape, _, dtype = npy.read_array_header_1_0(file) if first_version else npy.read_array_header_2_0(file)
    if dtype.hasobject:
        raise InputError(
            "pickle",
            "{file} holds pickled Python objects, which are unsafe to open; "
            "save arrays of numbers or strings, or a CSV file.",
            file=name,
        )
    if math.prod(shape) * max(dtype.itemsize, 1) > size:
        raise damaged(name)
    file.seek(0)
    return npy.read_array(file, allow_pickle=False)


def _table_of_array(name: str, array: NDArray[Any]) -> Table:
    if not array.ndim or not array.size:
        raise no_rows(name)
    if array.dtype.names:
        return table_of(name, array.dtype.names, [column_of_array(array[key]) for key in array.dtype.names])
    if array.ndim > 2:
        raise InputError(
            "dimensions",
            "{file} holds an array of {count} dimensions; save one with a row for each case.",
            file=name,
            count=array.ndim,
        )
    columns = array.reshape(len(array), -1).T
    limits.check_columns(name, len(columns))
    return table_of(name, [""] * len(columns), list(map(column_of_array, columns)))


def read_npy(source: FileSource, progress: Progress) -> Table:
    name, size = source.path.name, source.path.stat().st_size
    limits.check_in_memory(name, size)
    with source.path.open("rb") as file:
        return _table_of_array(name, _load(file, name, size))


def read_npz(source: FileSource, progress: Progress) -> Table:
    name = source.path.name
    arrays = {}
    with zipfile.ZipFile(source.path) as archive:
        check_archive(source.path, archive)
        members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
        limits.check_columns(name, len(members))
        for done, member in enumerate(members):
            progress(done / len(members))
            with archive.open(member) as file:
                arrays[member.filename.removesuffix(".npy")] = _load(file, name, member.file_size)
    lengths = {key: len(array) for key, array in arrays.items() if array.ndim}
    longest = max(lengths.values(), default=0)
    widths = {array.shape[1] for array in arrays.values() if array.ndim > 1}
    # Class names or a threshold may lie beside the columns; an array of nearly their length is a fault.
    kept = [
        key
        for key, length in lengths.items()
        if length == longest or (2 * length > longest and length not in widths)
    ]
    if len(kept) == 1 and (arrays[kept[0]].ndim > 1 or arrays[kept[0]].dtype.names):
        table = _table_of_array(name, arrays[kept[0]])
    else:
        table = table_of(name, kept, [column_of_array(np.asarray(arrays[key])) for key in kept])
    table.remarks = passed_over([key for key in arrays if key not in kept]) or table.remarks
    return table
