"""Limits, grades, codes for missing values and bad cells. All data is synthetic."""

import itertools
import json
import math
import sqlite3

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from sklearn.metrics import roc_auc_score

import evalgui
from evalgui.analysis.assessment import why_no_probabilities
from evalgui.analysis.command import command_words
from evalgui.analysis.projects.project_opening import analyse_project, read_project
from evalgui.core.score_axis import ScoreAxis
from evalgui.messages import InputError
from evalgui.predictions.loading import load_predictions
from evalgui.predictions.missing_codes import likely_codes
from evalgui.progress import unwatched
from evalgui.report.exports.project_file import save_project
from evalgui.report.exports.rule_code import rule_code
from evalgui.report.json_report import json_report
from evalgui.tables import limits
from evalgui.views.notices import all_notices
from evalgui.views.score_plots import histogram_plot
from evalgui.views.threshold_tables import threshold_table
from evalgui.views.wording import rule_text
from tests.running import analysed

LABELS = [0, 0, 1, 0, 1, 1, 0, 1]
BI_RADS = ["2", "3", "4a", "4A", "4b", "5", "3", "4c"]
TITRES = ["<0.1", "0.3", "<0.6", "0.7", "5", ">100", "150", ">200"]


@pytest.fixture
def judged(tmp_path):
    def judge(scores, labels=LABELS, name="score", **options):
        path = tmp_path / "in.csv"
        pd.DataFrame({"label": labels, name: scores}).to_csv(path, index=False)
        return analysed(path, **options)

    return judge


def codes(analysis):
    return [notice.message.code for notice in all_notices(analysis)]


def scores_of(analysis):
    return analysis.predictions.scores[analysis.choices.target].tolist()


def ranks(values):
    return np.unique(values, return_inverse=True)[1].tolist()


@pytest.mark.parametrize(
    "rising",
    [
        "I II III IV",
        "Ⅰ期 Ⅱa期 Ⅱb期 Ⅲ期 Ⅳ期",
        "0 IA1 IA2 IB IIIC2 IV",
        "1 2 3 4a 4B 4c 5",
        "BI-RADS2 BI-RADS4a BI-RADS5",
        "G1 G2 G3",
        "− ± + ++ +++",
        "－ ＋－ ＋ ＋＋",
        "0 1+ 2+ 3+",
        "(-) (+) (++)",
        "阴性 弱阳性 阳性 强阳性",
        "阴性(-) 阳性(+) 阳性(++)",
        "negative trace positive",
        "<0.1 0.1 0.3 <0.6 0.6 1000 >1000 1001",
        "≤0.6 0.7 ≥1000",
        "＜0,6 0,6 7,5 ＞\u00a07,5",
        "<=5 6 >=7",
        "<1% 1% 50% >50%",
    ],
)
def test_the_order_is_known(judged, rising):
    cells = rising.split(" ")[::-1] * 2
    size = len(cells) // 2
    analysis = judged(cells, [1] * size + [0] * size)
    assert ranks(scores_of(analysis)) == list(range(size))[::-1] * 2


def test_a_dash_among_numbered_grades_is_missing(judged):
    assert judged(["I", "-", "III", "II"], [0, 0, 1, 1]).predictions.skipped.tolist() == [1]


def test_grades_with_an_ordinary_name_are_the_score_where_nothing_else_is(judged):
    assert judged(["I", "II", "III", "II"] * 2, name="Nottingham").choices.roles.scores == ("Nottingham",)


def test_words_are_put_in_order_once(judged):
    cells = ["none", "Low", "high", "low", "medium", "high", "none", "NA"]
    with pytest.raises(InputError, match="put them in order") as asked:
        judged(cells)
    assert (asked.value.code, asked.value.option) == ("not_a_number", "--order")
    with pytest.raises(InputError, match=r"2 in all.*“none”"):
        judged(cells, order="score=low,medium,high")
    assert scores_of(judged(cells, name="x", order="x=none,low,medium,high")) == [1, 2, 4, 2, 3, 4, 1]


def test_a_grade_that_is_a_digit_is_typed_by_its_name(judged):
    analysis = judged([3, 3, 1, 2, 1, 1, 3, 2], order="score=3,2,1", threshold="1")
    assert (analysis.outcome.counts.tp, analysis.outcome.counts.fp) == (3, 0)


@pytest.mark.parametrize("form", ["frame", "parquet", "feather"])
def test_ordered_categories_keep_their_order(tmp_path, form):
    cells = ["mild", "mild", "severe", "moderate", "severe", "moderate", "mild", "severe"]
    order = ["absent", "mild", "moderate", "severe"]
    data = pd.DataFrame({"label": LABELS, "finding": pd.Categorical(cells, order, ordered=True)})
    if form == "frame":
        result = evalgui.evaluate(LABELS, data["finding"])
        area, counts = result.roc_auc, result.at("severe")
    else:
        getattr(data, f"to_{form}")(tmp_path / f"in.{form}")
        analysis = analysed(tmp_path / f"in.{form}", threshold="severe")
        area, counts = analysis.target.areas.roc_auc, analysis.outcome.counts
    assert area == pytest.approx(roc_auc_score(LABELS, list(map(order.index, cells))))
    assert (counts.tp, counts.fp) == (3, 0)


def test_value_labels_name_the_threshold_and_keep_their_codes(tmp_path):
    data = pd.DataFrame({"label": LABELS, "rating": [10, 10, 30, 20, 30, 20, 10, 30]})
    words = {"rating": {10: "low", 20: "middle", 30: "high"}}
    pyreadstat.write_sav(data, tmp_path / "in.sav", variable_value_labels=words)
    report = json_report(analysed(tmp_path / "in.sav", score="rating", threshold="high"))
    assert [report["models"]["rating"][key] for key in ("threshold", "threshold_text")] == [30, "high"]


def test_an_answer_in_the_labels_own_words_is_one_more_model():
    truth, quick = ["sick", "well", "sick", "well"], ["sick", "well", "well", "well"]
    report = evalgui.evaluate(truth, {"quick": quick, "level": [9, 2, 5, 6]}, positive="sick").report()
    assert [model["roc_auc"] for model in report["models"].values()] == [0.75, 0.75]


def test_a_threshold_is_typed_shown_and_saved_as_a_grade(judged, tmp_path):
    analysis = judged(BI_RADS, threshold="4B")
    assert (analysis.outcome.counts.tp, analysis.outcome.counts.fp) == (3, 0)
    assert rule_text(analysis.target, analysis.outcome.threshold, analysis.choices).endswith("≥ 4b.")
    assert command_words(analysis)[-2:] == ["--threshold", "4b"]
    plot = histogram_plot(analysis, ScoreAxis(analysis.target.ranking, "linear"), as_counts=True)
    assert [text for _place, text in plot.x.ticks] == ["2", "3", "4a", "4b", "4c", "5"]
    save_project(analysis, tmp_path / "p.evalgui")
    saved = json.loads((tmp_path / "p.evalgui").read_text())
    assert saved["choices"]["decisions"]["score"]["rule"]["threshold_text"] == "4b"
    assert analyse_project(read_project(tmp_path / "p.evalgui"), None, unwatched).outcome.threshold == 4.2


@pytest.mark.parametrize(("cells", "advice"), [(BI_RADS, "“4a”"), (range(8), "0.5")])
def test_an_unknown_grade_is_no_threshold(judged, cells, advice):
    with pytest.raises(InputError, match=advice) as refused:
        judged(cells, threshold="high")
    assert (refused.value.code, refused.value.option) == ("bad_threshold", "--threshold")


def test_a_grade_means_the_same_in_a_file_that_lacks_other_grades(judged, tmp_path):
    other = tmp_path / "other.csv"
    other.write_text("label,score\n1,4C\n0,4B\n0,4a\n1,5\n")
    counts = judged(BI_RADS, threshold="4b", try_on=other, show_set="other.csv").outcome.counts
    assert (counts.tp, counts.fp) == (2, 1)


@pytest.mark.parametrize(
    ("cells", "listed"),
    [(BI_RADS, "nothing 5 4c 4b 4a 3 2"), (TITRES, "none >100 5 0.7 -inf")],
)
def test_the_table_of_thresholds_is_exported_in_the_files_terms(judged, cells, listed):
    _thresholds, grid = threshold_table(judged(cells), [])
    assert [row[0].exported for row in grid.rows] == listed.split()


def test_grades_are_never_probabilities(judged):
    analysis = judged(["-", "-", "+", "±", "+", "±", "-", "+"] * 2, LABELS * 2)
    assert "few_distinct_scores" not in codes(analysis)
    assert "grades" in str(why_no_probabilities(analysis, analysis.target))
    assert analysis.outcome.main.origin == "youden"


def is_outside_the_ranges(threshold):
    """In TITRES, a row may be anywhere under 0.6 or over 100."""
    return not math.isfinite(threshold) or 0.5999 < threshold < 100.0001


@pytest.mark.parametrize("lower", [False, True])
def test_no_goal_and_no_drag_puts_a_threshold_inside_a_range(judged, lower):
    # The honest cuts, as how many of the rising TITRES lie below them.
    cuts = [slice(None, n) if lower else slice(n, None) for n in (0, 3, 4, 5, 8)]
    for labels in itertools.islice(itertools.permutations(LABELS), 0, None, 4001):
        analysis = judged(TITRES, labels, maximize="accuracy", lower_is_positive=lower)
        best = max(2 * sum(labels[cut]) - len(labels[cut]) + 4 for cut in cuts) / 8
        assert analysis.outcome.value("accuracy") == best
        assert is_outside_the_ranges(analysis.outcome.threshold)
    ranking = analysis.target.ranking
    dragged = [ScoreAxis(ranking, "rank").threshold(place) for place in np.linspace(0, 1, 41)]
    stepped = [ranking.step(threshold, up) for threshold in dragged for up in (False, True)]
    assert all(map(is_outside_the_ranges, dragged + stepped))
    assert {ranking.counts(one).flagged for one in dragged} == {len(LABELS[cut]) for cut in cuts}


@pytest.mark.parametrize(
    ("typed", "lower", "rule", "flagged"),
    [
        ("0.3", False, "≥ 0.6", 5),
        ("160", False, "> 100", 3),
        ("0.3", True, "< 0.6", 3),
        ("160", True, "≤ 100", 5),
    ],
)
def test_a_threshold_typed_inside_a_range_moves_to_its_limit(judged, typed, lower, rule, flagged):
    analysis = judged(TITRES, threshold=typed, lower_is_positive=lower)
    assert rule_text(analysis.target, analysis.outcome.threshold, analysis.choices).endswith(f"{rule}.")
    assert analysis.outcome.counts.flagged == flagged
    assert {"detection_limits", "threshold_at_limit"} <= set(codes(analysis))


def test_a_limit_is_a_threshold(judged):
    analysis = judged(TITRES, threshold=">100")
    assert (analysis.outcome.counts.flagged, command_words(analysis)[-1]) == (3, ">100")
    assert "threshold_at_limit" not in codes(analysis)


def test_ranges_that_overlap_are_refused(judged):
    with pytest.raises(InputError, match="“<5” and “>3”"):
        judged(["<5", ">3", "4", "4"] * 2)


@pytest.mark.parametrize(
    ("cells", "options", "decided"),
    [
        ([*BI_RADS[:7], "NA"], {"threshold": "4b", "review_threshold": "4a"}, "pprrffp-"),
        (
            ["-", "-", "++", "+", "2+", "+", "-", "?"],
            {"threshold": "+", "lower_is_positive": True},
            "ffpfpff-",
        ),
        (TITRES, {"threshold": ">100", "review_threshold": "0.6"}, "ppprrfff"),
        ([0.1, 0.2, 0.7, 9999, 0.9, -1, 0.3, 0.8], {"missing": ["9999", "score=-1"]}, "ppf-f-pf"),
        ([0.1, 0.2, 0.7, "n.d.", 0.9, 9999, 0.3, 0.8], {"missing": ["9999", "N.D."]}, "ppf-f-pf"),
    ],
)
def test_the_rule_as_code_reads_the_files_own_terms(judged, cells, options, decided):
    code, frame = rule_code(judged(cells, **options)), pd.DataFrame({"score": cells})
    database = sqlite3.connect(":memory:")
    frame.to_sql("in", database, index=False)
    in_sql = [(row[-1] or "-")[0] for row in database.execute(code.sql)]
    database.close()
    exec(code.python, {"df": frame})
    assert "".join(in_sql) == "".join(word[0] for word in frame["decision"].fillna("-")) == decided


def test_a_code_among_probabilities_has_a_repair(judged):
    analysis = judged([0.1, 9999, 0.7, -1, 0.9, 0.6, 0.3, 9999])
    (finding,) = analysis.predictions.findings
    assert (finding.message.code, finding.rows.tolist()) == ("missing_code", [1, 3, 7])
    repaired = load_predictions(analysis.predictions.table, finding.repair)
    assert repaired.scores["score"].tolist() == [0.1, 0.7, 0.9, 0.6, 0.3]
    assert "means missing" in str(repaired.findings[0].message)


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([0.2, 3.1, 45.5, 9999, 9999], [9999]),
        ([0.2, 3.1, 45.5, -1], [-1]),
        ([300, 650, 720, -999], [-999]),
        ([0.2, 0.5, 0.9, 99], [99]),
        ([0.2, 3.1, 45.5, 99], []),
        ([2, 40, 3100, 9999], []),
        ([-1, 0, 1, 2, 3], []),
        ([-1, -0.4, 0.2, 0.9, 1], []),
        ([0, 1, 1, 0, -1], []),
        ([0.1, 0.2, 0.3, 57.3], []),
    ],
)
def test_which_values_look_like_codes(scores, expected):
    assert likely_codes(np.array(scores, float)) == expected


def test_skewed_markers_have_no_codes():
    random = np.random.default_rng(0)
    for places, spread in itertools.product((0, 1, 2), (1, 2, 3)):
        assert not any(likely_codes(random.lognormal(1, spread, 60).round(places)) for _ in range(200))


def test_a_missing_value_blanks_a_third_label_but_never_one_of_two(judged):
    cells = [0.1, 0.2, 0.7, -1, 0.9, 0.6, 0.3, 0.8]
    assert judged(cells, [0, 0, 1, 0, 1, -1, 0, 1], missing=-1).predictions.skipped.tolist() == [3, 5]
    assert judged(cells, [-1, -1, 1, -1, 1, 1, -1, 1], missing=-1).predictions.skipped.tolist() == [3]


@pytest.mark.parametrize("is_long", [False, True])
def test_bad_cells_are_counted_and_can_be_left_out(judged, monkeypatch, is_long):
    if is_long:
        monkeypatch.setattr(limits, "MANY_ROWS", 2)
    cells = ["0,1", "haemolysed", "0,7", "<0,05", "see note", "0,6", "haemolysed", "0,8"]
    with pytest.raises(
        InputError, match=r"3 in all\): “haemolysed”, “see note”; the first is in line 3"
    ) as bad:
        judged(cells)
    assert (bad.value.code, bad.value.option) == ("not_a_number", "--skip-bad-cells")
    (left_out,) = judged(cells, skip_bad_cells=True).predictions.left_out
    assert (left_out.rows.tolist(), str(left_out.why)) == ([1, 4, 6], "text in “score” that is no score")


@pytest.mark.parametrize("options", [{"order": "grde=a,b"}, {"missing": "scor=9"}, {"order": "score=a,A"}])
def test_a_slip_in_a_flag_is_refused(judged, options):
    with pytest.raises(InputError):
        judged(range(8), **options)


def test_a_tally_refuses_grades(tmp_path):
    pd.DataFrame({"label": LABELS, "score": BI_RADS}).to_csv(tmp_path / "in.csv", index=False)
    with pytest.raises(InputError, match="plain numbers"):
        evalgui.tally(tmp_path / "in.csv", tmp_path / "in.parquet")
