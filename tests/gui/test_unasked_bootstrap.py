import numpy as np
import pytest
from PySide6.QtCore import QPoint

from evalgui.analysis.command import command_line
from evalgui.progress import unwatched
from evalgui.report.chapters.decision import curve_figures
from evalgui.report.exports.project_file import save_project
from evalgui.report.json_report import json_report
from evalgui.views.manuscript.paper_figures import styled
from evalgui.views.plot import Figure

RESAMPLES_UNASKED = True


@pytest.fixture
def markers(write):
    """200 synthetic patients."""
    ill = np.arange(200) % 10 < 3
    marker = np.random.default_rng(0).normal(size=200) + 1.5 * ill
    return write("\n".join(["label,score", *(f"{int(y)},{x:.3f}" for y, x in zip(ill, marker, strict=True))]))


def test_a_small_file_is_resampled_with_nothing_to_undo_or_save(user, markers):
    user.open(markers)
    analysis = user.window.session.analysis
    low, high = json_report(analysis)["models"]["score"]["intervals"]["f1"]
    assert user.text("f1_interval") == f"{low:.4f}–{high:.4f}"
    assert user.text("expectation").startswith("On new data, expect Youden's J")
    assert "--bootstrap 1000" in command_line(analysis)
    assert not user.window.session.history.count()
    assert not user.window.isWindowModified()


def test_a_bootstrap_that_was_turned_off_stays_off(user, markers, tmp_path):
    user.open(markers)
    user.tab("Uncertainty")
    user.click("bootstrap_tick", QPoint(7, 8))
    assert user.text("f1_interval") == ""
    save_project(user.window.session.analysis, tmp_path / "off.evalgui")
    user.undo()
    assert user.text("f1_interval")
    user.window.opener.open_project(tmp_path / "off.evalgui")
    user.wait()
    assert user.window.session.choices.uncertainty.bootstrap is None
    user.open(markers, bootstrap=0)
    assert user.window.session.choices.uncertainty.bootstrap is None


def test_the_goal_and_its_figure_show_the_interval_of_the_claim(user, markers):
    user.open(markers, maximize="specificity", require="recall>=0.9")
    low, high = json_report(user.window.session.analysis)["models"]["score"]["on_curve"]["interval"]
    assert user.text("specificity_interval") == f"{low:.4f}–{high:.4f}"
    assert f"{low:.4f}–{high:.4f}" in user.text("threshold_verdict")
    user.window.session.move_threshold(1.0)
    user.wait()
    fixed = json_report(user.window.session.analysis)["models"]["score"]["intervals"]["specificity"]
    assert user.text("specificity_interval") == "{:.4f}–{:.4f}".format(*fixed)


def test_confirming_the_prevalence_takes_the_mark_away(user, markers):
    user.open(markers)
    mark, precision = user["precision_prevalence_mark"], user.text("precision_readout")
    user.pick(mark.menu(), "30.0% is the real prevalence")
    assert not mark.isVisible()
    assert user.text("precision_readout") == precision
    user.undo()
    assert mark.isVisible()


def bands_in(plot):
    return [series for series in plot.series if series.style == "band"]


def bands_on_paper(analysis):
    figures = [part for part in curve_figures(analysis, unwatched) if isinstance(part, Figure)]
    return [band for figure in figures for band in bands_in(figure.plot)]


def test_the_curves_stay_bare_until_their_bands_are_asked_for(user, markers):
    user.open(markers)
    session = user.window.session
    assert not bands_in(user["roc_plot"].plot) + bands_on_paper(session.analysis)
    assert "--figure" not in command_line(session.analysis)
    user.tab("Uncertainty")
    user.click("band_tick", QPoint(7, 8))
    user.tab("Curves")
    assert bands_in(user["roc_plot"].plot) and len(bands_on_paper(session.analysis)) == 2
    figure = Figure("ROC", user["roc_plot"].plot)
    assert bands_in(styled(figure, session.choices).plot)
    user.undo()
    assert not bands_in(user["roc_plot"].plot) + bands_in(styled(figure, session.choices).plot)


def test_a_bootstrap_that_was_asked_for_has_its_bands(user, markers):
    user.open(markers, bootstrap=200)
    assert bands_in(user["roc_plot"].plot)
