"""The style of figures and the dot plot, by mouse and keys."""

import pytest
from PySide6.QtGui import QImageReader

from evalgui.analysis.choice_parts.figure_style import PLAIN
from tests.gui.test_exports import choose
from tests.report.test_figures import cohort


@pytest.fixture
def at_cohort(user, write):
    sides = {"label": "diagnosis", "positive": "3", "negative": ["1", "2"]}
    user.open(write(cohort().to_csv(index=False)), score=["m0", "m1"], **sides)
    return user


def test_the_preview_follows_and_saving_keeps_the_choices_as_one_step(at_cohort):
    user, session = at_cohort, at_cohort.window.session
    basis, path = session.analysis.basis, user.save_as("roc.tif")
    choose(user, "roc_plot", "Save as a figure")
    assert user["figure_dialog"].width() <= 960 and user["figure_dialog"].height() <= 510
    user.choose("figure_file", "TIFF")
    user["figure_pages"].setCurrentIndex(1)
    assert not user["figure_preview"].pixmap().toImage().allGray()
    user.choose("figure_lines", "Grey, with dashes")
    assert user["figure_preview"].pixmap().toImage().allGray()
    user["figure_pages"].setCurrentIndex(2)
    user["figure_name_0"].setText("m0")
    assert "Two models" in user.text("figure_status") and not user.button("Save…").isEnabled()
    user["figure_name_0"].setText("CEA")
    user.click("Save…")
    assert QImageReader(str(path)).format() == b"tiff"
    assert (session.choices.figures.lines, session.choices.title_of("m1")) == ("grey", "CEA")
    assert session.analysis.basis is basis
    user.undo()
    assert (session.choices.figures, session.choices.model_names) == (PLAIN, ())


def test_cancel_keeps_nothing(at_cohort):
    choose(at_cohort, "roc_plot", "Save as a figure")
    at_cohort.choose("figure_font", "Times New Roman")
    at_cohort.click("Cancel")
    assert at_cohort.window.session.choices.figures == PLAIN


def test_the_dot_plot_moves_the_threshold_and_takes_names_for_its_groups(at_cohort):
    user = at_cohort
    user.tab("Dot plot")
    plot = user["dot_plot"]
    user.drag(plot, user.at("dot_plot", 1, 0.4), user.at("dot_plot", 1, 0.6))
    assert plot.plot.series[-1].y == pytest.approx([0.6, 0.6], abs=0.02)
    assert user.window.session.choices.rule().threshold == plot.plot.y.value_at(plot.plot.series[-1].y)[0]
    choose(user, "dot_plot", "Save as a figure")
    user["figure_pages"].setCurrentIndex(2)
    user["figure_name_0"].setText("Healthy")
    user.click("Apply")
    assert plot.plot.x.ticks[0] == (0, "Healthy\nn = 80")
    user.choose("dot_axis", "Axis: linear")
    assert plot.plot.y.label == "m0"
