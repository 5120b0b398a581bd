import os
from pathlib import Path

import pytest

from evalgui.analysis.number_text import set_percentages
from evalgui.messages import GENERAL, set_field, set_language

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"


@pytest.fixture(autouse=True)
def general_english_afterwards():
    yield
    set_language("en")
    set_field(GENERAL)


@pytest.fixture(autouse=True)
def decimals_afterwards():
    yield
    set_percentages(False)


@pytest.fixture
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data in ../shared/data is absent")
    return folder


@pytest.fixture
def write(tmp_path):
    def write_file(text, name="in.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write_file
