from itertools import count

import pytest

import evalgui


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
