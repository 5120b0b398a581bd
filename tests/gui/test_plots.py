"""The plots as pyqtgraph shows them: zoom, logarithmic axes, legends and what is painted."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QGraphicsTextItem

from evalgui.core.curves import LogScale
from evalgui.gui.plots.figure_files import as_svg
from evalgui.gui.plots.legend import Legend
from evalgui.gui.theme import colour
from evalgui.report.chapters.decision import score_figures
from evalgui.report.paper import suitable_paper
from evalgui.views.plot import Axis, Figure, Plot, Series
from evalgui.views.plot_points import points_table
from tests.examples import ANIMALS
from tests.gui.user import PLAIN


@pytest.fixture
def at_fraud(user):
    """10,000 negatives scored 1 to 10,000, and 100 positives among the highest 1,000."""
    scores = np.append(np.arange(1, 10_001), 9000.5 + 10 * np.arange(100))
    rows = pd.DataFrame({"label": np.arange(len(scores)) >= 10_000, "a": scores, "b": scores % 7000})
    rows.to_csv(user.folder / "fraud.csv", index=False)
    user.open(user.folder / "fraud.csv", label="label", score=["a", "b"])
    return user


def turn_wheel(plot, point):
    buttons, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
    place = QPointF(point)
    event = QWheelEvent(
        place, plot.mapToGlobal(place), QPoint(), QPoint(0, 240), buttons, PLAIN, phase, False
    )
    QApplication.sendEvent(plot, event)


def zoomed_axes(plot):
    return [span != whole for span, whole in zip(plot.view, plot.plot.whole, strict=True)]


def svg_texts(figure):
    return [
        text.strip() for text in ElementTree.fromstring(as_svg(figure, suitable_paper(figure))).itertext()
    ]


def shade_at(plot, x, y):
    image = plot.grab().toImage()
    return image.pixelColor((plot.to_pixel(x, y) * image.devicePixelRatio()).toPoint()).name()


def test_the_curves_are_pyqtgraph_items_in_a_pyqtgraph_widget(at_payments):
    for name in ("roc_plot", "pr_plot", "score_plot"):
        plot = at_payments[name]
        assert isinstance(plot, pg.GraphicsView)
        curves = [item for item in plot.scene().items() if isinstance(item, pg.PlotCurveItem)]
        assert len(curves) == len(plot.plot.series)


def test_the_marker_is_painted_at_the_threshold_and_nowhere_else(at_payments):
    user, plot = at_payments, at_payments["roc_plot"]
    user.type("threshold_edit", "0.35")
    assert shade_at(plot, 0.5, 1) == colour("ink").name()
    user.type("threshold_edit", "0.65")
    assert shade_at(plot, 1 / 6, 0.75) == colour("ink").name() != shade_at(plot, 0.5, 1)
    place = user.window.view.axis.position(0.65)
    assert QColor(shade_at(user["score_plot"], float(place), 0.1)).lightness() < 90


@pytest.mark.parametrize("heights", ["Share of each class", "Counts"])
def test_the_slider_lines_up_with_the_score_plot(at_payments, heights):
    at_payments.choose("height_choice", heights)
    plot, slider = at_payments["score_plot"], at_payments["threshold_slider"]
    for share in (0, 1):
        on_plot = plot.mapToGlobal(plot.to_pixel(share, 0))
        assert on_plot.x() == pytest.approx(slider.mapToGlobal(QPointF(slider.x_of(share), 0)).x())


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("way", ["wheel", "drag", "key"])
def test_each_axis_zooms_on_its_own(at_payments, axis, way):
    user, plot = at_payments, at_payments["roc_plot"]
    cells, middle = user.cells, plot.area.center().toPoint()
    on_axis = [QPoint(middle.x(), plot.height() - 22), QPoint(22, middle.y())][axis]
    if way == "wheel":
        turn_wheel(plot, on_axis)
    elif way == "drag":
        user.drag(plot, on_axis, on_axis + QPoint(30, -30))
    else:
        QTest.keyClicks(plot, "xy"[axis])
    assert zoomed_axes(plot) == [axis == 0, axis == 1]
    assert user.cells == cells
    QTest.keyClicks(plot, "0")
    assert plot.zoom is None


def test_a_near_miss_of_the_save_button_leaves_the_threshold(at_payments):
    user, plot, cells = at_payments, at_payments["roc_plot"], at_payments.cells
    user.click(plot, QPoint(plot.width() - 4, 34))
    assert user.cells == cells
    user.click(plot, user.at("roc_plot", 1, 1))
    assert user.cells != cells


def test_the_wheel_zooms_about_the_pointer_and_the_right_button_pans(at_payments):
    plot, point = at_payments["roc_plot"], at_payments.at("roc_plot", 0.4, 0.6)
    turn_wheel(plot, point)
    assert zoomed_axes(plot) == [True, True]
    assert (at_payments.at("roc_plot", 0.4, 0.6) - point).manhattanLength() <= 2
    QTest.mousePress(plot, Qt.MouseButton.RightButton, PLAIN, point)
    QTest.mouseMove(plot, point + QPoint(30, 0))
    QTest.mouseRelease(plot, Qt.MouseButton.RightButton, PLAIN, point + QPoint(30, 0))
    assert (at_payments.at("roc_plot", 0.4, 0.6) - point - QPoint(30, 0)).manhattanLength() <= 2


def test_a_quick_drag_loses_no_step(at_fraud):
    plot, seen = at_fraud["score_plot"], []
    plot.dragged.connect(lambda x, _y, _is_press: seen.append(x))
    at_fraud.drag(plot, *(QPoint(x, 30) for x in range(100, 150)))
    assert len(set(seen)) == 50


def test_a_log_axis_picks_small_false_positive_rates_and_zero(at_fraud):
    user = at_fraud
    user.click("log_fpr")
    left, middle, right = (user.at("roc_plot", rate).x() for rate in (1e-4, 1e-2, 1))
    assert middle == pytest.approx((left + right) / 2, abs=1)
    user.click("roc_plot", user.at("roc_plot", 0.0005, 0))
    assert user.cells[:2] == (0, 5)
    assert shade_at(user["roc_plot"], 0.0005, 0) == colour("ink").name()
    user["roc_plot"].hovered.emit(0.0005, 0)
    assert user["roc_plot"].hover[1].endswith("false positive rate 0.0005")
    user.click("roc_plot", user.at("roc_plot", 0, 0))
    assert user.cells[1] == 0
    assert user["pr_plot"].plot.x.log is None


@pytest.mark.parametrize(("tab", "name"), [("Curves", "roc_plot"), ("Models", "models_roc_plot")])
def test_a_saved_figure_has_the_log_axis_and_its_points_are_true_rates(at_fraud, tab, name):
    user = at_fraud
    user.tab(tab)
    linear = points_table(user[name].figure())
    user[name].zoom_by(4)
    user.click("log_fpr")
    figure = user[name].figure()
    assert figure.view is None
    assert {"0", "0.001", "0.01", "0.1", "1"} <= set(svg_texts(figure))
    assert any(text.endswith("log scale") for text in svg_texts(figure))
    assert [[entry.text for entry in row] for row in points_table(figure).rows] == [
        [entry.text for entry in row] for row in linear.rows
    ]


def test_a_hover_note_keeps_the_digits_of_a_tiny_rate(user, write):
    user.open(write("label,score,n\n0,0.9,1\n1,0.8,10\n0,0.1,79999\n"), count="n")
    user["roc_plot"].hovered.emit(0.0001, 1)
    assert user["roc_plot"].hover[1].endswith(("rate 0.000012", "rate 0.000013"))


def test_class_curves_follow_the_log_switch(user, write):
    user.open(write(ANIMALS))
    user.tab("ROC")
    user.click("log_fpr")
    assert user["class_roc_plot"].plot.x.log
    user.click("log_fpr")
    assert user["class_roc_plot"].plot.x.log is None


def test_a_straight_line_bends_on_a_log_axis_and_keeps_its_gaps():
    line = Series(np.array([0, 0.5, 0.7, 0.9, 1]), np.array([0, 0.5, np.nan, 0.9, 1]))
    plot = Plot(Axis(log=LogScale(1e-4)), Axis())
    places, heights = plot.places(line)
    known = ~np.isnan(heights)
    assert plot.x.value(places[known]) == pytest.approx(heights[known])
    assert np.diff(places[heights <= 0.5]).max() < 0.03
    assert (~known).sum() == 1


def test_a_skewed_marker_has_a_log_axis_in_the_window_and_in_a_report(user, write):
    values = np.append(np.geomspace(1, 1000, 99), 0)
    user.open(write("label,score\n" + "".join(f"{n % 2},{value}\n" for n, value in enumerate(values))))
    assert user["axis_choice"].currentText() == "Axis: logarithmic"
    parts = score_figures(user.window.session.analysis)
    histogram = [part for part in parts if isinstance(part, Figure)][-1]
    assert histogram.plot.x.ticks == user["score_plot"].plot.x.ticks
    assert {"0", "10", "100"} <= set(svg_texts(histogram))


@pytest.mark.parametrize("wraps", [False, True])
def test_a_narrow_legend_keeps_every_name_as_text_and_in_sight(qtbot, wraps):
    names = ["<unk>", "<b>a & b</b>", "a very long name that cannot fit in so narrow a legend"]
    legend = Legend(wraps)
    qtbot.addWidget(legend)
    legend.show_series(Series(np.zeros(1), np.zeros(1), name=name) for name in names)
    legend.resize(320, legend.heightForWidth(320))
    legend.show()
    QApplication.processEvents()
    labels = [item for item in legend.scene().items() if isinstance(item, QGraphicsTextItem)]
    second, first, third = sorted(label.toPlainText() for label in labels)
    assert (first, second) == tuple(names[:2]) and third.startswith("a very") and "…" in third
    assert all(legend.rect().contains(label.sceneBoundingRect().toRect()) for label in labels)


def test_redrawing_leaves_no_items_behind(at_fraud):
    user = at_fraud
    user.window.view.pin("first")
    user.wait()
    before = [len(view.scene().items()) for view in user.shown(pg.GraphicsView)]
    for theme in ("dark", "light"):
        user.window.set_preference("theme", theme)
        user.click("log_fpr")
    assert [len(view.scene().items()) for view in user.shown(pg.GraphicsView)] == before


def test_a_hosts_pyqtgraph_options_are_neither_changed_nor_followed(user, write, monkeypatch):
    monkeypatch.setitem(pg.CONFIG_OPTIONS, "imageAxisOrder", "col-major")
    monkeypatch.setitem(pg.CONFIG_OPTIONS, "leftButtonPan", False)
    options = dict(pg.CONFIG_OPTIONS)
    user.open(write(ANIMALS))
    user.tab("Confusion matrix")
    heat = user["heat_map"]
    image = heat.grab().toImage()
    cat_as_fox, fox_as_cat = (
        image.pixelColor(heat.cell_rect(*cell).topLeft().toPoint() + QPoint(8, 8))
        for cell in ((0, 2), (2, 0))
    )
    assert cat_as_fox == colour("card") != fox_as_cat
    assert options == pg.CONFIG_OPTIONS
