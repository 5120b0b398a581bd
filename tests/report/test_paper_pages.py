"""What the pages of a paper have, and what they leave to its table. All data is synthetic."""

import pytest
from sklearn.metrics import roc_auc_score

from evalgui.report.readable import whole_report
from evalgui.views.grid import Grid
from tests.running import analysed
from tests.views.test_manuscript import DATA, SETS

FIRST = ["Results in words", "Flow of the counts", "Diagnostic performance"]


@pytest.fixture
def paper(write):
    def make(data=DATA, on_pages=True, **options):
        options = {"label": "ill", "score": ["b", "a"], "sections": "paper"} | options
        return whole_report(analysed(write(data.to_csv(index=False)), **options), with_figures=on_pages)

    return make


def titles(report):
    return [section.title for section in report.sections]


def test_it_opens_with_its_text_and_table_and_does_not_repeat_them(paper):
    assert titles(paper(by="sex")) == [
        *FIRST,
        "Models compared",
        "Dot plot",
        "Segments by sex",
        "Methods",
        "Record",
    ]
    assert titles(paper(score="b")) == [*FIRST, "Curves", "Dot plot", "Methods", "Record"]
    assert "Results for b" in titles(paper(on_pages=False))


@pytest.mark.parametrize(
    ("options", "title"),
    [
        ({"cost": "fp=1,fn=5"}, "Results for b"),
        ({"review_threshold": "-1"}, "Results for b"),
        ({"sections": "paper,metrics"}, "Results for b"),
        ({"sections": "paper,scores"}, "Curves"),
        ({"maximize": "specificity", "require": "recall>=0.8", "guarantee": True}, "Uncertainty"),
        ({"require": ["recall>=1", "specificity>=1"]}, "Results for b"),
        ({"by": "age", "edges": ",".join(map(str, range(22, 66, 3)))}, "b by age"),
    ],
)
def test_what_was_asked_for_stays(paper, options, title):
    assert title in titles(paper(**options))


@pytest.mark.parametrize("shown", ["first", "second"])
def test_its_first_page_has_every_set_whichever_is_in_view(paper, shown):
    said = " ".join(paper(**SETS, show_set=shown).lead)
    for name, rows in DATA.dropna().groupby("cohort"):
        assert f"In “{name}”, the AUC of b was {roc_auc_score(rows.ill, rows.b):.3f}" in said


def test_each_marker_has_its_dot_plot(paper):
    (section,) = (one for one in paper().sections if one.title == "Dot plot")
    assert [figure.title.split()[0] for figure in section.parts] == ["b", "a"]


def test_each_model_is_tested_between_the_segments(paper):
    (section,) = (one for one in paper(by="sex").sections if one.title == "Segments by sex")
    (table,) = (part for part in section.parts if isinstance(part, Grid))
    women, men = (rows for _sex, rows in DATA.dropna().groupby("sex"))
    expected = {one: roc_auc_score(women.ill, women[one]) - roc_auc_score(men.ill, men[one]) for one in "ab"}
    assert {row[0].text: row[3].value for row in table.rows} == pytest.approx(expected)


@pytest.mark.parametrize("ill", [None, 0])
@pytest.mark.parametrize("options", [{}, {"show_set": "second"}, {"own_rows": True, "by": "sex"}])
def test_a_set_with_no_labels_or_no_cases_keeps_its_place(paper, ill, options):
    data = DATA.assign(ill=DATA.ill.astype("Int64").mask(DATA.cohort == "second", ill))
    assert "b in each set" in titles(paper(data, combine=True, **SETS, **options))
