import os
import shutil
import warnings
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


@pytest.fixture(scope="session")
def spark():
    """One real session on this computer, with the settings that the command uses."""
    pytest.importorskip("pyspark")
    if not shutil.which("java"):
        pytest.skip("Spark needs Java")
    from evalgui.tallying.request import Request
    from evalgui.tallying.spark_sources import start_session

    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings():
        warnings.simplefilter("ignore", ResourceWarning)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        # For small tables, compiling takes longer than running.
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        session = start_session(Request(master="local[2]"))
    session.conf.set("spark.sql.shuffle.partitions", "2")
    assert session.conf.get("spark.driver.bindAddress") == "127.0.0.1"
    yield session
    session.stop()
