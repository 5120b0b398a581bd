"""A system with no table of time zones is simulated: Arrow is given a zone that only Python can find."""

import zoneinfo
from importlib.resources import files

import pandas as pd
import pyarrow as pa
import pytest

from evalgui.messages import InputError
from evalgui.tables.dates import clock_remover
from evalgui.tables.moments import MomentReader
from evalgui.tables.zones import with_usable_zone

TIMES = pd.date_range("2025-03-07", "2025-11-04", freq="47min", tz="America/St_Johns")


@pytest.fixture
def zone(tmp_path):
    (tmp_path / "Elsewhere").write_bytes((files("tzdata") / "zoneinfo/America/St_Johns").read_bytes())
    zoneinfo.reset_tzpath([tmp_path])
    yield "Elsewhere"
    zoneinfo.reset_tzpath()


def cells_in(zone, unit="us"):
    return pa.array([*TIMES, None], pa.timestamp(unit, "UTC")).cast(pa.timestamp(unit, zone))


@pytest.mark.parametrize("unit", ["s", "ns"])
def test_days_and_clocks_are_still_the_zones_own(zone, unit):
    cells = cells_in(zone, unit)
    assert with_usable_zone(cells).to_pylist() == [*TIMES.tz_localize(None), None]
    assert clock_remover(cells)(cells).to_pylist() == [*TIMES.date, None]
    moments = MomentReader("at", cells, list).moments(cells, with_clock=True)
    assert moments[:-1].tolist() == TIMES.tz_localize(None).as_unit("us").asi8.tolist()


def test_a_zone_that_nobody_knows_is_not_taken_for_utc():
    cells = cells_in("Nowhere/At_All")
    with pytest.raises(InputError, match="Nowhere/At_All"):
        clock_remover(cells)(cells)
