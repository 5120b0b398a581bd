import numpy as np
import pytest

from evalgui.messages import InputError
from evalgui.tables.opening import open_table
from evalgui.tables.table import FileSource


@pytest.fixture
def saved(tmp_path):
    def save(content, name="in.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def opened():
    return lambda path, **options: open_table(FileSource(path, **options))


@pytest.fixture
def cells():
    """A table's columns, once every way of reading them has given the same rows."""

    def of(table):
        whole = table.read(table.names).to_pylist()
        assert [row for part in table.batches(table.names) for row in part.to_pylist()] == whole
        assert table.head.to_pylist() == whole[: len(table.head)]
        rows = np.random.default_rng(0).integers(len(whole), size=min(2 * len(whole), 50))
        assert table.take(rows).to_pylist() == [whole[row] for row in rows]
        assert table.take(rows[:0]).column_names == table.names
        columns = {name: [row[name] for row in whole] for name in table.names}
        for name in table.names:
            assert table.read([name])[name].to_pylist() == columns[name]
        return columns

    return of


@pytest.fixture
def refusal(opened):
    """The error from opening a file and reading all of it."""

    def of(path, **options):
        with pytest.raises(InputError) as caught:
            table = opened(path, **options)
            table.read(table.names)
        return caught.value

    return of
