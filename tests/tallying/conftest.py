import shutil
import warnings
from itertools import count

import pytest

import evalgui
from evalgui.tallying.request import Request


@pytest.fixture(scope="package")
def spark():
    """One real session on this computer, with the settings that the command uses."""
    pytest.importorskip("pyspark")
    if not shutil.which("java"):
        pytest.skip("Spark needs Java")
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


@pytest.fixture
def tallied(tmp_path):
    numbers = count()

    def make(source, **options):
        return evalgui.tally(source, tmp_path / f"tally{next(numbers)}.parquet", **options)

    return make


@pytest.fixture(params=["duckdb", "spark"])
def engine(request):
    if request.param == "spark":
        request.getfixturevalue("spark")
    return request.param


@pytest.fixture(params=["direct", "duckdb", "spark"])
def report_by(request, tallied):
    """The report on a file: opened directly, or tallied with the options and then opened with none."""
    from tests.tallying.reports import report

    if request.param == "direct":
        return report
    if request.param == "spark":
        request.getfixturevalue("spark")
    return lambda path, **options: report(tallied(path, engine=request.param, **options))
