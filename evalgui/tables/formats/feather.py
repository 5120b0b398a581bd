"""Feather and Arrow IPC files."""

import pyarrow as pa
import pyarrow.feather
import pyarrow.ipc

from evalgui.progress import Progress
from evalgui.tables import limits
from evalgui.tables.formats.arrow_columns import table_of
from evalgui.tables.table import FileSource, Table


def read(source: FileSource, progress: Progress) -> Table:
    name, size = source.path.name, source.path.stat().st_size
    limits.check_in_memory(name, size)
    # Not mapped into memory, which on Windows would lock the file.
    with pa.OSFile(str(source.path)) as file:
        signature = file.read(6)
        file.seek(0)
        if signature.startswith(b"FEA1"):
            cells = pyarrow.feather.read_table(file, memory_map=False)
        else:
            if signature == b"ARROW1":
                reader = pyarrow.ipc.open_file(file)
                stored = map(reader.get_batch, range(reader.num_record_batches))
            else:
                stored = reader = pyarrow.ipc.open_stream(file)
            batches, unpacked = [], 0
            for batch in stored:
                batches.append(batch)
                unpacked += batch.nbytes
                limits.check_unpacked(name, size, unpacked)
                limits.check_in_memory(name, unpacked)
                progress(min(unpacked / size, 1))
            cells = pa.Table.from_batches(batches, reader.schema)
    cells.validate(full=True)  # the reader trusts the offsets that it finds
    return table_of(name, cells.column_names, cells.columns)
