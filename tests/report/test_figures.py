"""Figures for a paper: their legend, their style, the dot plot and TIFF. All data is synthetic."""

import struct
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QImage
from sklearn.metrics import roc_auc_score

from evalgui.analysis.choice_parts.figure_style import CurveName, FigureStyle, parse_style, style_text
from evalgui.analysis.uncertainty.intervals import auc_intervals
from evalgui.gui.plots.figure_files import as_image, as_svg, as_tiff
from evalgui.messages import InputError
from evalgui.report.paper import COLUMN_WIDTH, saved_paper, suitable_paper
from evalgui.report.readable import results
from evalgui.views.dot_plot import MOST_DOTS, dot_figure, dots_of, spaced_scores
from evalgui.views.manuscript.paper_figures import for_paper
from evalgui.views.plot import Figure
from evalgui.views.plot_points import points_table
from tests.running import analysed


def cohort(rows=240, markers=3):
    """Three diagnoses, of which 3 is the disease. Each skewed marker is weaker than the one before."""
    random = np.random.default_rng(0)
    table = pd.DataFrame({"diagnosis": np.arange(rows) % 3 + 1, "site": np.arange(rows) % 2 + 1})
    for index in range(markers):
        table[f"m{index}"] = np.exp(1.5 * random.normal((table.diagnosis == 3) * 2.0 * 0.8**index)).round(4)
    return table


@pytest.fixture
def judged(write):
    def judge(table=None, **options):
        table = cohort() if table is None else table
        scores = [name for name in table if name.startswith("m")]
        roles = {"label": "diagnosis", "positive": "3", "negative": ["1", "2"], "score": scores}
        return analysed(write(table.to_csv(index=False)), **roles | options)

    return judge


def figure_of(analysis, title):
    parts = (part for section in results(analysis, with_figures=True).sections for part in section.parts)
    return next(part for part in parts if isinstance(part, Figure) and title in part.title)


def texts_of(figure, paper):
    svg = ElementTree.fromstring(as_svg(figure, paper))
    return {one.text.strip(): one for one in svg.iter("{http://www.w3.org/2000/svg}text") if one.text}


def test_a_reports_legend_has_each_name_with_its_own_auc_and_interval_in_a_column(judged, qapp):
    analysis, table = judged(model_name={"m1": "A much longer name"}, confidence=0.9), cohort()
    figure = figure_of(analysis, "ROC of each model")
    assert figure.legend.headers == ("AUC (90% CI)",)
    assert [series.name for series, _cells in figure.legend.rows] == ["m0", "A much longer name", "m2"]
    for name, (_series, (text,)) in zip(analysis.targets, figure.legend.rows, strict=True):
        found = auc_intervals(analysis.targets[name].subject, 0.9)["roc_auc"]
        auc, mark = roc_auc_score(table.diagnosis == 3, table[name]), "*" if found.caveat else ""
        assert text == f"{auc:.3f} ({found.low:.3f}–{found.high:.3f}){mark}"
    drawn = texts_of(figure, suitable_paper(figure))
    assert len({drawn[text].get("x") for _series, (text,) in figure.legend.rows}) == 1


def test_a_doubtful_interval_is_marked_and_explained(judged):
    legend = figure_of(judged(cohort(rows=15, markers=1)), "ROC").legend
    assert legend.rows[0][1][0].endswith("*")
    assert legend.notes == ("* may be too narrow",)


def test_a_combined_model_has_its_cross_validated_auc_in_the_legend(judged):
    analysis = judged(combine=True, model_name="combined=Panel")
    expected = f"Panel: cross-validated {analysis.first_file.fit.validation.roc_auc:.3f}"
    assert expected in figure_of(analysis, "ROC of each model").legend.notes


@pytest.mark.parametrize(
    ("markers", "wanted", "corner"),
    [(3, "auto", (True, False)), (11, "auto", None), (11, "inside", (True, False)), (3, "below", None)],
)
def test_the_legend_is_inside_unless_it_would_hide_a_curve(judged, markers, wanted, corner):
    analysis = judged(cohort(markers=markers), figure={"legend": wanted}, sections="models")
    paper = saved_paper(figure_of(analysis, "ROC of each model"))
    assert (paper.width, paper.legend_corner) == (COLUMN_WIDTH, corner)


@pytest.mark.parametrize("size", ["width=120,height=60", "width=60,height=120"])
def test_a_roc_plot_is_square_on_any_paper(judged, qapp, size):
    figure = figure_of(judged(figure=f"{size},axes=sensitivity,legend=none"), "ROC")
    assert {"Sensitivity", "1 − Specificity"} <= texts_of(figure, saved_paper(figure)).keys()
    image = as_image(figure, saved_paper(figure))
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    is_curve = (pixels[..., :3] == (0xB0, 0x39, 0x34)).all(axis=2)
    assert is_curve.any(axis=0).sum() > 100
    down, across = np.nonzero(is_curve)
    assert np.ptp(across) == pytest.approx(np.ptp(down), rel=0.02)


def test_a_tiff_for_grey_print_is_lossless_and_has_its_resolution(judged, qapp):
    figure = figure_of(judged(figure="lines=grey,dpi=600"), "ROC of each model")
    content, drawn = as_tiff(figure, saved_paper(figure)), as_image(figure, saved_paper(figure))
    (start,) = struct.unpack_from("<I", content, 4)
    (count,) = struct.unpack_from("<H", content, start)
    tags = dict(struct.unpack_from("<H6xI", content, start + 2 + 12 * index) for index in range(count))
    assert (tags[256], tags[259], tags[258], tags[296]) == (2008, 5, 8, 2)  # wide, LZW, 8 bits, inches
    dots, inches = struct.unpack_from("<II", content, tags[282])
    assert dots / inches == 600
    assert drawn.allGray()
    assert QImage.fromData(content).convertToFormat(drawn.format()) == drawn
    assert len({series.pattern for series, _cells in figure.legend.rows}) == 3


def test_a_half_width_figure_keeps_its_whole_caption(judged, qapp):
    table = cohort().assign(site=lambda rows: rows.site.map({1: "derivation cohort", 2: "validation cohort"}))
    figure = figure_of(
        judged(table, sets="site", choose_on="derivation cohort", show_set="validation cohort"), "ROC"
    )
    assert "judged on" in figure.title
    assert figure.title in " ".join(texts_of(figure, suitable_paper(figure)))


def test_a_name_belongs_to_a_value_of_one_column(judged):
    analysis = judged(sets="site", choose_on="1", figure="site:1=Derivation,diagnosis:2=Benign")
    assert [one.name for one, _cells in figure_of(analysis, "ROC of each set").legend.rows] == [
        "Derivation",
        "2",
    ]
    names = [text for _place, text in figure_of(analysis, "m0 by actual class").plot.x.ticks]
    assert names == ["1\nn = 40", "Benign\nn = 40", "3\nn = 40"]


@pytest.mark.parametrize("more", [{}, {"where": "site=2"}, {"by": "site", "segment": "2"}])
def test_the_dot_plot_has_every_row_in_its_own_group(judged, more):
    table = cohort()
    table.loc[:9, "m0"] = np.nan
    analysis = judged(table, threshold=2.5, **more)
    plot = for_paper(dot_figure(analysis, dots_of(analysis)), analysis).plot
    *swarms, medians, cutoff = plot.series
    groups = (table[table.site == 2] if more else table).dropna().groupby("diagnosis").m0
    for place, (swarm, (_value, scores)) in enumerate(zip(swarms, groups, strict=True)):
        assert plot.y.value_at(swarm.y) == pytest.approx(sorted(scores))
        assert abs(swarm.x - place).max() < 0.5
    assert plot.y.value_at(medians.y[::3]) == pytest.approx(groups.median().tolist())
    assert [one.colour for one in swarms] == ["negative", "negative", "positive"]
    assert (cutoff.name, plot.y.label) == ("Threshold ≥ 2.5", "m0, log scale")
    assert plot.y.value_at(cutoff.y) == pytest.approx([2.5, 2.5])


def test_a_large_group_is_thinned_evenly_and_says_so(judged):
    table = cohort(rows=6000, markers=1)
    analysis = judged(table)
    figure = for_paper(dot_figure(analysis, dots_of(analysis)), analysis)
    shown, scores = figure.plot.y.value_at(figure.plot.series[2].y), table.m0[table.diagnosis == 3]
    assert (len(shown), shown.min(), shown.max()) == pytest.approx((MOST_DOTS, scores.min(), scores.max()))
    assert (shown > 10).mean() == pytest.approx((scores > 10).mean(), abs=1 / MOST_DOTS)
    assert figure.plot.x.ticks[2][1] == "3\nn = 2,000"
    assert "At most 300 dots a group, evenly spaced by rank" in [
        one.name for one, _cells in figure.legend.rows
    ]


def test_the_dot_plots_points_are_the_scores_themselves_even_a_zero_on_a_log_axis(judged):
    table = cohort(markers=1)
    table.loc[0, "m0"] = 0
    analysis = judged(table, figure="dot_axis=log")
    rows = points_table(dot_figure(analysis, dots_of(analysis))).rows
    assert [row[2].value for row in rows if row[0].text == "1"] == sorted(table.m0[table.diagnosis == 1])


def test_counted_rows_are_drawn_as_if_they_were_repeated():
    picked, median = spaced_scores(np.array([5.0, 1.0, 3.0]), np.array([3.0, 2.0, 1.0]), 6)
    assert (picked.tolist(), median) == ([1, 1, 3, 5, 5, 5], 4)


def test_a_style_is_read_as_it_is_written():
    style = replace(FigureStyle(), grid=False, places=2, names=(CurveName("site:1", 'A, "early" = B'),))
    assert parse_style(style_text(style)) == style


@pytest.mark.parametrize("text", ["colour=red", "grid=maybe", "dpi=5", "width=8.5", "legend", "site:1="])
def test_a_setting_that_means_nothing_is_refused(text):
    with pytest.raises(InputError):
        parse_style(text)
