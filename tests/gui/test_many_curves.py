"""Twenty curves, long names, and the colours of the matrix, on screen and on paper."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF, QSize
from PySide6.QtGui import QFontMetrics, QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QGraphicsTextItem, QLabel, QStyleOptionViewItem, QTabWidget

from evalgui.gui.panels.matrix import MatrixPanel
from evalgui.gui.plots.figure_files import as_svg
from evalgui.gui.plots.frame import heat_frame
from evalgui.gui.plots.legend import Legend
from evalgui.gui.plots.look import PAPER, SCREEN
from evalgui.gui.plots.renderer import renderer
from evalgui.gui.theme import font
from evalgui.gui.widgets.short_names import shortened
from evalgui.report.formats import save_report
from evalgui.report.paper import suitable_paper
from evalgui.views.heat import Heat
from evalgui.views.manuscript.paper_figures import for_paper
from evalgui.views.plot import Series
from tests.examples import ANIMALS, PAYMENTS, POSTS

MODELS = [
    f"gradient_boosting_depth_{depth}_learning_rate_{rate}_final"
    for depth in (3, 6, 12, 13)
    for rate in (0.1, 0.01, 0.3, 0.03, 0.5)
]
DISEASES = [
    f"Diseases of the {organs} system, {course}"
    for organs in ("circulatory", "respiratory", "reproductive", "nervous")
    for course in ("acute", "chronic", "congenital")
]


@pytest.fixture
def at_twenty(user):
    random, is_positive = np.random.default_rng(0), np.arange(400) % 2
    scores = {name: random.normal(is_positive * (3 - 0.14 * index)) for index, name in enumerate(MODELS)}
    pd.DataFrame({"label": is_positive, **scores}).to_csv(user.folder / "twenty.csv", index=False)
    user.open(user.folder / "twenty.csv", label="label", score=MODELS)
    return user


def entries_of(legend):
    labels = [item for item in legend.scene().items() if isinstance(item, QGraphicsTextItem)]
    assert all(legend.rect().contains(label.sceneBoundingRect().toRect()) for label in labels)
    labels.sort(key=lambda label: (label.scenePos().y(), label.scenePos().x()))
    return [label.toPlainText() for label in labels]


def shade_of(widget, point):
    image = widget.grab().toImage()
    return image.pixelColor(point * image.devicePixelRatio()).name()


def report_shades(user):
    save_report(user.window.session.analysis, user.folder / "report.html", renderer=renderer())
    return re.findall(r'bgcolor="(#\w+)"', (user.folder / "report.html").read_text("utf-8"))


@pytest.mark.parametrize("look", [SCREEN, PAPER])
def test_twenty_samples_differ_even_in_one_colour(qtbot, look):
    pictures = set()
    for number in range(20):
        image = QImage(40, 14, QImage.Format.Format_Grayscale8)
        image.fill(255)
        with QPainter(image) as painter:
            look.paint_swatch(painter, Series(np.empty(0), np.empty(0), "ink", pattern=number), QPointF(2, 7))
        pictures.add(bytes(image.constBits()))
    assert len(pictures) == 20


@pytest.mark.parametrize("room", [60, 110, 190])
@pytest.mark.parametrize("names", [MODELS, DISEASES, [f"{'循环系统疾病' * 3}{end}型" for end in "甲乙丙"]])
def test_shortened_names_fit_and_still_differ(qtbot, names, room):
    metrics = QFontMetrics(font())
    texts = shortened(metrics, names, room)
    assert len(set(texts)) == len(names)
    assert all(text.strip("…") and metrics.horizontalAdvance(text) <= room for text in texts)


@pytest.mark.parametrize("look", [SCREEN, PAPER])
def test_the_classes_of_a_heat_map_still_differ(qtbot, look):
    heat = Heat(DISEASES, np.eye(len(DISEASES)), "counts")
    frame = heat_frame(heat, heat.whole, QSize(570, 360), look)
    for side in (frame.x, frame.y):
        assert len({text for _place, text in side.ticks}) == len(DISEASES)


def test_the_curves_tab_names_the_model_in_view_first_and_opens_the_rest(at_twenty):
    user = at_twenty
    user.window.view.show_target(MODELS[7])
    user.wait()
    plot = user["roc_plot"]
    assert plot.legend.accessibleName().startswith(MODELS[7])
    assert sorted(one.pattern for one in plot.plot.series if one.name) == list(range(20))
    shown, (more, _of_pr) = entries_of(plot.legend), user.shown(name="legend_more")
    assert "6" in shown[0] and "0.3" in shown[0]
    assert more.text() == f"+{20 - len(shown)} more"
    assert plot.legend.height() < 2 * plot.legend.fontMetrics().height()
    user.click(more)
    popup = QApplication.activePopupWidget()
    assert len(set(entries_of(popup.findChild(Legend)))) == 20
    popup.close()


def test_pointing_at_a_curve_names_it(user, write):
    user.open(write("label,a,b\n1,0.9,0.1\n0,0.1,0.9\n"), score=["a", "b"])
    plot = user["roc_plot"]
    QTest.mouseMove(plot, user.at("roc_plot", 0.6, 0.01))
    assert plot.hover[1] == "b"
    QTest.mouseMove(plot, user.at("roc_plot", 0.01, 0.99))
    assert plot.hover[1].startswith("a\nscore ≥ 0.9")
    QTest.mouseMove(plot, user.at("roc_plot", 0.5, 0.5))
    assert plot.hover is None


def test_the_models_tab_and_its_figure_name_all_twenty(at_twenty):
    user = at_twenty
    user.tab("Models")
    legend, figure = user["models_legend"], user["models_roc_plot"].figure()
    figure = for_paper(figure, user.window.session.analysis)
    assert len({legend.item(index).text() for index in range(legend.count())}) == 20
    texts = "".join(ElementTree.fromstring(as_svg(figure, suitable_paper(figure))).itertext())
    assert all(name in texts for name in MODELS)
    user.click("models_table_button")
    table, painted = user["models_table"], set()
    for row in range(20):
        option, index = QStyleOptionViewItem(), table.model().index(row, 0)
        table.itemDelegateForIndex(index).initStyleOption(option, index)
        assert table.fontMetrics().horizontalAdvance(option.text) < table.columnWidth(0)
        painted.add(option.text)
    assert len(painted) == 20


def test_two_classes_have_the_same_colours_on_screen_and_in_a_report(at_payments):
    cells = (at_payments[f"cell_{cell}"] for cell in ("tp", "fn", "fp", "tn"))
    on_screen = [shade_of(cell, QPoint(8, cell.height() // 2)) for cell in cells]
    assert on_screen == report_shades(at_payments)
    assert len(set(on_screen)) == 4


def test_many_classes_have_the_same_colours_on_screen_in_a_report_and_in_a_figure(user, write):
    user.open(write(ANIMALS))
    user.tab("Confusion matrix")
    heat = user["heat_map"]
    corners = (heat.cell_rect(row, column).topLeft().toPoint() for row in range(3) for column in range(3))
    on_screen = [shade_of(heat, corner + QPoint(8, 8)) for corner in corners]
    assert on_screen == report_shades(user)
    svg = as_svg(heat.figure(), suitable_paper(heat.figure()))
    assert all(f'fill="{shade}"' in svg for shade in on_screen)


def test_a_compact_matrix_is_low_and_keeps_its_sentence_as_a_tooltip(at_payments):
    user, (matrix,) = at_payments, at_payments.shown(MatrixPanel)
    usual = matrix.sizeHint().height()
    matrix.set_compact(True)
    user.type("threshold_edit", "0.35")
    assert matrix.sizeHint().height() <= 9 * matrix.fontMetrics().height() < usual
    assert not user.shown(name="effect_sentence")
    assert "Catches 4 of 4" in matrix.toolTip() and "1.0000 of row" in user["cell_tp"].toolTip()
    matrix.set_compact(False)
    user.wait()
    assert (matrix.sizeHint().height(), matrix.toolTip()) == (usual, "")


def test_the_window_writes_rates_in_the_chosen_form(at_payments):
    user = at_payments
    user.type("threshold_edit", "0.65")
    assert (user.text("recall_readout"), user["cell_tp"].share) == ("0.7500", "0.7500 of row")
    area = user.text("roc_auc_readout")
    user.window.set_preference("rates", "percentages")
    user.wait()
    assert (user.text("recall_readout"), user["cell_tp"].share) == ("75.00%", "75.00% of row")
    assert user.text("roc_auc_readout") == area
    user["roc_plot"].hovered.emit(1 / 6, 0.75)
    assert "recall 75.00%" in user["roc_plot"].hover[1]


@pytest.mark.parametrize("text", [PAYMENTS, ANIMALS, POSTS], ids=["two classes", "classes", "labels"])
def test_another_theme_changes_no_text_on_any_tab(user, write, text):
    user.open(write(text))
    tabs = user.window.findChild(QTabWidget, "tabs")
    for turn, index in enumerate(filter(tabs.isTabVisible, range(tabs.count()))):
        tabs.setCurrentIndex(index)
        user.wait()
        before = sorted(label.text() for label in user.shown(QLabel))
        user.window.set_preference("theme", "light" if turn % 2 else "dark")
        user.wait()
        assert sorted(label.text() for label in user.shown(QLabel)) == before
    user.window.set_preference("theme", "light")
