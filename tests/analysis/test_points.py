import math

import pytest

from evalgui.analysis.analysing import analyse
from evalgui.analysis.choices import Choices
from evalgui.tables.table import FileSource
from evalgui.views.curve_plots import curve_plot
from evalgui.views.plot import Figure
from evalgui.views.plot_points import points_table
from tests.examples import PAYMENTS


@pytest.mark.parametrize(("kind", "at_065"), [("roc", (1 / 6, 3 / 4)), ("pr", (3 / 4, 3 / 4))])
def test_a_curves_points_carry_their_thresholds(write, kind, at_065):
    plot, _curve = curve_plot(analyse(Choices(FileSource(write(PAYMENTS)))), kind)
    grid = points_table(Figure(kind, plot))
    points = {cut.value: (x.value, y.value) for _name, x, y, cut in grid.rows if not math.isnan(cut.value)}
    assert grid.headers[-1] == "Threshold"
    assert points[0.65] == pytest.approx(at_065)
