"""Crossed, merged and cut segments, shared classes, left-out rows and segments of one class."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.metrics import f1_score, recall_score

import evalgui
from evalgui.analysis.parsing import parse_edges
from evalgui.cli import run
from evalgui.messages import InputError
from evalgui.predictions.segments.merging import Merge, parse_merge
from evalgui.views.score_plots import near_best
from tests.notice_cases import animals, scored, split
from tests.report.test_segments_report import ROLES, assert_like_sklearn, codes, models, payments, report_on
from tests.running import analysed
from tests.tallying.reports import assert_same

pytestmark = pytest.mark.filterwarnings("ignore:Every row counts once")


@pytest.fixture
def report(tmp_path):
    def report_of(frame, roles=ROLES, **options):
        frame.to_csv(tmp_path / "rows.csv", index=False)
        return report_on(tmp_path / "rows.csv", **roles | options)

    return report_of


def said(found, code):
    (message,) = (one["message"] for one in found["split"]["findings"]["score"] if one["code"] == code)
    return message


def assert_segments_are(found, frame, names):
    assert set(found["segments"]) == set(names)
    for name, rows in frame.groupby(names):
        assert_like_sklearn(models(found)[name], rows, None, rows.score >= 0.5, rows.score)


def test_own_edges_crossed_with_a_second_column(report):
    frame = payments()
    frame.loc[:99, "amount"] = 50  # a value at an edge starts the next bin
    found = report(frame, by="amount", edges=[50, 120.5], cross="SHOP")
    bins = pd.cut(frame.amount, [0, 50, 120.5, np.inf], right=False, labels=["<50", "50 – <120.5", "≥120.5"])
    assert_segments_are(found, frame, bins.astype(str) + " × " + frame.shop.fillna("(missing)"))
    assert (found["split"]["column"], found["split"]["cross"]) == ("amount", "shop")
    typed = report(frame, by="amount", edges="50,120.5", cross="shop", segment="<50 x north")
    assert typed["rows"] == ((frame.amount < 50) & (frame.shop == "north")).sum()


def test_a_float32_at_an_edge_is_not_below_it(tmp_path):
    sizes = pa.array([0.7, 0.7, 0.2, 0.2], pa.float32())
    pq.write_table(
        pa.table({"label": [1, 0, 1, 0], "score": [0.9, 0.6, 0.4, 0.1], "size": sizes}),
        tmp_path / "a.parquet",
    )
    assert list(report_on(tmp_path / "a.parquet", **ROLES, by="size", edges=0.7)["segments"]) == [
        "<0.7",
        "≥0.7",
    ]


def test_merged_values_are_one_segment_in_the_place_of_the_first(report):
    frame = payments()
    found = report(frame, by="shop", merge="far=NORTH|东|")
    assert list(found["segments"]) == ["far", "south"]
    assert_segments_are(found, frame, np.where(frame.shop == "south", "south", "far"))


@pytest.mark.parametrize(
    "merge", [Merge("a=b|c", ("<=5", "x|y", "c:\\d")), Merge("早期", ("I", "(missing)"))]
)
def test_a_merge_is_read_back_as_it_is_printed(merge):
    assert parse_merge(str(merge)) == merge


@pytest.mark.parametrize("text", ["-1,0.5,1000", "-1， 0.5 1e3", "-1; 0,5; 1,000"])
def test_edges_as_people_type_them(text):
    assert parse_edges(text) == (-1, 0.5, 1000)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"by": "amount", "edges": "60,40"}, "bad_edges"),
        ({"by": "amount", "edges": "40,many"}, "bad_edges"),
        ({"by": "amount", "edges": "40", "bins": 3}, "edges_not_alone"),
        ({"by": "amount", "edges": "40", "by_each": "values"}, "edges_not_alone"),
        ({"by": "shop", "edges": "40"}, "not_a_number"),
        ({"by": "shop", "merge": "north|south"}, "bad_merge"),
        ({"by": "shop", "merge": "a=north|west"}, "unknown_merged_value"),
        ({"by": "shop", "merge": ["a=north|south", "b=north|东"]}, "merged_twice"),
        ({"by": "shop", "merge": "South=north|东"}, "merged_name_taken"),
        ({"by": "month", "merge": "a=2025-01|2025-02", "by_each": "month"}, "merge_needs_values"),
        ({"by": "shop", "cross": "Shop"}, "crossed_with_itself"),
        ({"by": "shop", "cross": "month", "against_all": "negatives"}, "crossed_and_shared"),
        ({"by": "card", "by_each": "values", "against_all": "negatives"}, "too_many_sharing"),
        ({"cross": "shop"}, "no_split"),
    ],
)
def test_what_cannot_apply_is_refused(report, options, code):
    with pytest.raises(InputError) as refused:
        report(payments(), **options)
    assert refused.value.code == code


def staged():
    frame = payments()
    frame["stage"] = np.where(frame.label, frame.month.str[-1].map("stage {}".format), None)
    frame.loc[::17, "score"] = np.nan
    return frame


@pytest.mark.parametrize("options", [{}, {"weight": "w", "cluster": "card", "cost": "fp=1,fn=amount"}])
@pytest.mark.parametrize("shared", ["negatives", "positives"])
def test_a_group_against_all_controls_equals_a_file_of_just_those_rows(report, options, shared):
    frame = staged()
    if shared == "positives":
        frame["label"] = 1 - frame.label
    found = report(frame, by="stage", against_all=shared, **options)
    assert list(found["segments"]) == ["stage 1", "stage 2", "stage 3", "stage 4"]
    rows = frame[frame.stage.isna() | (frame.stage == "stage 2")]
    alone = report(rows.assign(stage="stage 2"), by="stage", **options)["segments"]["stage 2"]
    for entry in (alone, found["segments"]["stage 2"]):
        del entry["models"]["score"]["psi"], entry["models"]["score"]["psi_floor"]
    assert_same(found["segments"]["stage 2"], alone)
    focused = report(frame, by="stage", against_all=shared, segment="stage 2", **options)
    assert (focused["rows"], focused["rows_skipped"]) == (rows.score.count(), rows.score.isna().sum())
    assert focused["models"]["score"]["counts"] == pytest.approx(alone["models"]["score"]["counts"])


def test_sharing_is_not_offered_where_segments_have_both_classes(report):
    notices = {column: report(staged(), by=column)["notices"] for column in ("stage", "shop", "label")}
    offered = [
        name for name, found in notices.items() if "class_in_one_segment" in (one["code"] for one in found)
    ]
    assert offered == ["stage"]


def test_each_segment_counts_its_left_out_rows_even_if_it_has_no_other(report):
    frame = payments()
    frame.loc[(frame.month == "2025-01") | (frame.index % 50 == 0), "score"] = np.nan
    found = report(frame, by="month", volume=100, bootstrap=100)
    skipped = {name: entry["rows_skipped"] for name, entry in found["segments"].items()}
    assert skipped == frame.score.isna().groupby(frame.month).sum().to_dict()
    assert (found["segments"]["2025-01"]["rows"], models(found)["2025-01"]["roc_auc"]) == (0, None)
    assert found["split"]["psi_baseline"] == "2025-02"
    lost = skipped["2025-01"]
    assert said(found, "segment_loses_rows").startswith(f"In 2025-01, {lost} of {lost} rows")
    with pytest.raises(InputError, match="Segment “2025-01” has no usable row"):
        report(frame, by="month", segment="2025-01")


def test_an_even_loss_names_no_segment(report):
    frame = payments()
    frame.loc[::3, "score"] = np.nan
    assert "segment_loses_rows" not in codes(report(frame, by="shop"))


def test_many_classes_keep_a_segment_that_lost_every_row(report, tmp_path, capsys):
    frame = split("site", north=animals(), south=animals().assign(label=None))
    found = report(frame, {}, by="site")["segments"]
    assert {name: (one["rows"], one["rows_skipped"]) for name, one in found.items()} == {
        "north": (180, 0),
        "south": (0, 180),
    }
    assert run(["report", str(tmp_path / "rows.csv"), "--by", "site"]) == 0
    assert "In “south”, 180 of 180 rows are left out" in capsys.readouterr().out


def test_a_tally_does_not_claim_that_a_segment_lost_nothing(tmp_path):
    staged().to_csv(tmp_path / "rows.csv", index=False)
    flags = ["--label", "label", "--score", "score", "--by", "shop", "--by", "month"]
    assert run(["tally", str(tmp_path / "rows.csv"), *flags, "-o", str(tmp_path / "t.parquet")]) == 0
    found = report_on(tmp_path / "t.parquet", by="shop", cross="month")["segments"]
    direct = report_on(tmp_path / "rows.csv", **ROLES, by="shop", cross="month")["segments"]
    assert {name: one["rows"] for name, one in found.items()} == {
        name: one["rows"] for name, one in direct.items()
    }
    assert {one["rows_skipped"] for one in found.values()} == {None}


def accounts(test_positives):
    def rows(positives, alarms, passed):
        return pd.DataFrame(
            {
                "label": [1] * positives + [0] * (alarms + passed),
                "score": [0.9] * (positives + alarms) + [0.1] * passed,
            }
        )

    return split("account", real=rows(100, 10, 5000), test=rows(test_positives, 287, 13))


@pytest.mark.parametrize(("positives", "is_small"), [(0, False), (2, True)])
def test_accounts_that_raise_most_false_alarms_are_named(report, positives, is_small):
    found = report(accounts(positives), by="account")
    assert said(found, "many_false_alarms").startswith("287 of the 297 false alarms come from “test”")
    assert found["segments"]["test"]["small"] is is_small


def test_a_segment_of_positives_only_is_judged_on_its_recall(report):
    frame = split("site", north=scored(), south=scored(), clinic=scored(100, 0, shift=-1))
    assert "clinic" in said(report(frame, by="site"), "recall_lower")


@pytest.mark.parametrize("seed", range(5))
def test_chance_alone_names_no_segment_for_its_errors(report, seed):
    found = report(payments(seed=seed), by="card", by_each="values", threshold=0.7)
    assert not {"many_false_alarms", "many_misses"} & set(codes(found))


@pytest.mark.parametrize("options", [{}, {"weight": "w", "prevalence": 0.02}])
def test_the_flags_a_day_of_categories_add_up_to_those_of_all_rows(report, options):
    found = report(payments(), by="shop", volume=9000, **options)
    daily = {name: one["metrics"]["flagged_per_day"] for name, one in models(found).items()}
    assert sum(daily.values()) == pytest.approx(found["models"]["score"]["per_day"]["flagged"])
    focused = report(payments(), by="shop", segment="south", volume=9000, **options)["models"]["score"]
    assert focused["per_day"]["flagged"] == pytest.approx(daily["south"])
    assert focused["metrics"]["flagged_per_day"] == pytest.approx(daily["south"])
    low, high = focused["intervals"]["flagged_per_day"]
    assert low < daily["south"] < high < 1.5 * daily["south"]


def test_a_period_has_whole_days_which_a_crossed_column_divides(report):
    frame = payments()
    march = frame[frame.month == "2025-03"]
    periods = models(report(frame, by="month", volume=9000))
    assert periods["2025-03"]["metrics"]["flagged_per_day"] == pytest.approx(
        9000 * (march.score >= 0.5).mean()
    )
    crossed = models(report(frame, by="shop", cross="month", volume=9000))["south × 2025-03"]
    share = ((march.score >= 0.5) & (march.shop == "south")).mean()
    assert crossed["metrics"]["flagged_per_day"] == pytest.approx(9000 * share)


def test_python_gives_a_segment_its_part_of_the_day():
    frame = payments()
    result = evalgui.evaluate(frame.label, frame.score, by=frame.shop, segment="south", volume=9000)
    for threshold in (None, 0.3):
        flagged = (frame.shop == "south") & (frame.score >= (threshold or 0.5))
        assert result.at(threshold).flagged_per_day == pytest.approx(9000 * flagged.mean())


def test_a_segments_rows_with_no_label_have_their_part_of_the_day(write):
    frame = payments()
    frame.loc[(frame.index < 300) | ((frame.shop == "south") & (frame.index < 900)), "label"] = np.nan
    found = analysed(
        write(frame.to_csv(index=False)), **ROLES, by="shop", segment="south", volume=9000
    ).unlabelled_outcome("score")
    rows = frame[frame.label.isna()]
    assert found.per_day(found.flagged) == pytest.approx(
        9000 * ((rows.shop == "south") & (rows.score >= 0.5)).mean()
    )


def test_the_near_best_band_in_a_segment_is_that_of_its_own_rows(write):
    frame = payments()
    frame.loc[frame.shop == "south", "score"] /= 2
    focused = analysed(
        write(frame.to_csv(index=False)),
        **ROLES,
        by="shop",
        segment="south",
        maximize="f1",
        require="recall>=0.7",
    )
    runs, rows = near_best(focused)[1], frame[frame.shop == "south"]
    allowed = [one for one in rows.score.unique() if recall_score(rows.label, rows.score >= one) >= 0.7]
    f1 = {one: f1_score(rows.label, rows.score >= one) for one in allowed}
    shaded = {one for one in rows.score.unique() if any(low <= one <= high for low, high in runs)}
    assert shaded == {one for one in allowed if f1[one] >= 0.99 * max(f1.values())}
    assert focused.outcome.threshold == focused.whole.outcome.threshold > max(shaded)


def test_a_model_with_no_rows_in_the_segment_has_no_daily_figures(report):
    frame = payments()
    frame.loc[frame.shop == "south", "other"] = np.nan
    options = {"own_rows": True, "volume": 100, "cost": "fp=1", "review_threshold": 0.1}
    found = report(frame, score=["score", "other"], by="shop", segment="south", **options)["models"]
    assert found["other"]["per_day"]["flagged"] is None and found["score"]["per_day"]["flagged"] > 0
