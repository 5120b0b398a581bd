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


def parts_of(report, title):
    return [part for one in report.sections if one.title.startswith(title) for part in one.parts]


@pytest.mark.parametrize(("options", "places"), [({}, 3), ({"table_places": 4}, 4)])
def test_further_tables_have_the_places_of_the_first(paper, options, places):
    (table,) = (part for part in parts_of(paper(**options), "Models compared") if isinstance(part, Grid))
    rows = DATA.dropna()
    difference = roc_auc_score(rows.ill, rows.b) - roc_auc_score(rows.ill, rows.a)
    assert table.rows[0][2].text == f"{difference:.{places}f}"


def test_markers_that_shifted_share_a_sentence(paper):
    moved = 5 * (DATA.cohort == "second")
    data = DATA.assign(a=DATA.a + moved, b=DATA.b + moved).sample(1000, replace=True, random_state=0)
    report = paper(data, **SETS)
    said = [text for text in (*report.doubts, *parts_of(report, "Notices")) if "shifted" in text]
    assert said == ["The scores of “b”, “a” have shifted in “second”."]


def test_a_validation_set_names_its_segments_and_has_a_short_threshold(paper):
    report = paper(combine=True, maximize="youden", by="sex", show_set="second", **SETS)
    table, _notes = parts_of(report, "Diagnostic performance")
    headings = [row[0].text for row in table.rows if row[0].is_heading]
    assert headings == ["first", "second", "second, sex: F", "second, sex: M"]
    threshold = table.rows[-1][table.headers.index("Threshold")].text
    assert parts_of(report, "Dot plot")[-1].plot.series[-1].name == f"Threshold {threshold}"
