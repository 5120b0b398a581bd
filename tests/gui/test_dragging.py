"""The steps of a drag take short cuts, which must not change what is seen."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QRect
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit

from evalgui.gui.plots.plot_view import PlotView
from evalgui.gui.widgets.grid_view import GridView
from tests.gui.user import LEFT, PLAIN


@pytest.fixture
def payments(write):
    random = np.random.default_rng(0)
    labels = (random.random(4000) < 0.3).astype(int)
    new, old = (1 / (1 + np.exp(-random.normal(size=4000) - gap * (labels - 0.5))) for gap in (2, 1))
    rows = zip(
        labels, new, old, random.integers(1, 900, 4000), random.choice(["web", "shop"], 4000), strict=True
    )
    return write("label,new,old,amount,channel\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))


def hold_at(user, *shares):
    """Drag through these places, and keep the button down."""
    slider = user["threshold_slider"]
    first, *others = (QPoint(round(slider.x_of(share)), 10) for share in shares)
    QTest.mousePress(slider, LEFT, PLAIN, first)
    user.wait()
    for place in others:
        QTest.mouseMove(slider, place)


def let_go(user):
    QTest.mouseRelease(user["threshold_slider"], LEFT)
    user.wait()


def in_sight(user):
    texts = [one.text() for kind in (QLabel, QLineEdit) for one in user.shown(kind)]
    buttons = [(one.text(), one.accessibleName(), one.isEnabled()) for one in user.shown(QAbstractButton)]
    rows = [
        [entry.text for entry in grid.model().entries[index]]
        for grid in user.shown(GridView)
        for index in grid.rows_in_view
    ]
    return texts, buttons, rows, [plot.markers for plot in user.shown(PlotView)]


def test_a_step_shows_what_a_whole_refresh_would_on_every_page(user, payments):
    options = {"amount": "amount", "by": "channel", "maximize": "recall", "require": "precision>=0.7"}
    user.open(payments, score=["new", "old"], review_threshold=0.2, **options)
    user.click("pin_button")
    user.click("cell_fp")
    pages = user["tabs"].page_names
    assert {"Pins", "Models", "Uncertainty", "Worst errors", "Dot plot"} <= set(pages)
    for page in (page for page in pages if page != "Dot plot"):
        user.tab(page)
        if page == "Models":
            user.click("models_table_button")
        before = user.cells
        hold_at(user, 0.3, 0.5, 0.8 if user.cells[0] > 600 else 0.35)
        seen = in_sight(user)
        user.window.session.changed.emit()
        assert seen == in_sight(user), page
        assert user.cells != before
        let_go(user)


def test_the_dot_plot_s_line_follows_and_gets_its_value_when_the_drag_rests(user, payments):
    user.open(payments, score="new")
    user.tab("Dot plot")
    plot = user["dot_plot"]
    hold_at(user, 0.3, 0.5, 0.7)
    (marker,) = plot.markers
    assert plot.legend.accessibleName().endswith("Threshold")
    user.wait()
    assert not plot.markers and plot.plot.series[-1].y.tolist() == [marker.y] * 2
    assert plot.legend.accessibleName().endswith(user.text("threshold_edit"))
    let_go(user)


def test_rows_that_follow_a_drag_are_those_of_its_threshold(user, payments):
    user.open(payments, score="new")
    user.click("cell_tn")
    labels, all_scores = np.loadtxt(payments, delimiter=",", skiprows=1, usecols=(0, 1), unpack=True)
    negatives = all_scores[labels == 0]
    for share in (0.9, 0.7):
        hold_at(user, 0.8, share)
        user.wait()
        scores, threshold = np.array(user.column(1), float), user.window.session.analysis.outcome.threshold
        passed = negatives[negatives < threshold]
        assert scores.tolist() == sorted(passed, reverse=True)[:1000]
        seen = user.window.screen().grabWindow(user.window.winId()).toImage()
        user.window.repaint()
        assert seen == user.window.screen().grabWindow(user.window.winId()).toImage()
        let_go(user)


def test_new_row_numbers_are_never_painted_beside_the_old_cells(user, payments):
    user.open(payments, score="new")
    user.click("cell_fn")  # a short list, whose length changes
    table, window, torn = user["rows_table"], user.window, []
    area = QRect(table.mapTo(window, QPoint()), table.size())

    def compare_with_a_whole_repaint():
        QApplication.sendPostedEvents(window, QEvent.Type.UpdateRequest)
        seen = window.screen().grabWindow(window.winId()).toImage().copy(area)
        table.doItemsLayout()
        table.repaint()
        torn.append(seen != window.screen().grabWindow(window.winId()).toImage().copy(area))

    hold_at(user, 0.5)
    table.place_changed.connect(compare_with_a_whole_repaint)
    for share in (0.3, 0.6):
        QTest.mouseMove(user["threshold_slider"], QPoint(round(user["threshold_slider"].x_of(share)), 10))
        user.wait()
    table.place_changed.disconnect(compare_with_a_whole_repaint)
    let_go(user)
    assert torn and not any(torn)


def test_the_slider_s_knob_leaves_no_trace(user, payments):
    user.open(payments, score="new")
    hold_at(user, 0.5)
    slider, window = user["threshold_slider"], user.window
    area = QRect(slider.mapTo(window, QPoint()), slider.size())
    for share in (0.9, 0.2, 0.21):
        QTest.mouseMove(slider, QPoint(round(slider.x_of(share)), 10))
        QApplication.processEvents()
        seen = window.screen().grabWindow(window.winId()).toImage().copy(area)
        slider.repaint()
        assert seen == window.screen().grabWindow(window.winId()).toImage().copy(area)
    let_go(user)


@pytest.mark.parametrize("name", ["rows_table", "models_table"])
def test_cells_are_painted_as_qt_paints_them(user, payments, monkeypatch, name):
    user.open(payments, score=["new", "old"])
    user.click("cell_fp")
    user.tab("Models")
    user.click("models_table_button")
    table = user[name]
    assert QApplication.focusWidget() is not table
    own = table.viewport().grab().toImage()
    monkeypatch.setattr(table, "hasFocus", lambda: True)
    assert own == table.viewport().grab().toImage()
