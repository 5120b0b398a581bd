import sys
from pathlib import Path

import pytest

# The folder is not a package, which would hide the `packaging` library.
_SCRIPTS = Path(__file__).resolve().parents[2] / "packaging"
sys.path += [str(_SCRIPTS), str(_SCRIPTS / "windows")]


@pytest.fixture
def tree(tmp_path):
    """Writes files, given as texts by path, and returns their folder."""

    def write_tree(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path

    return write_tree
