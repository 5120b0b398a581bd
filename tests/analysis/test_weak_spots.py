"""The search for weak spots, from a table to the JSON report and the sentences."""

import math

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.stats import hypergeom

import evalgui
from evalgui.analysis.analysing import analyse
from evalgui.analysis.options import Options
from evalgui.core.spots.evidence import fisher_evidence
from evalgui.core.spots.terms import rows_in, term_of
from evalgui.predictions.features.coding import code_columns, other_columns
from evalgui.predictions.filtering import rows_meeting_all
from evalgui.progress import unwatched
from evalgui.report.chapters.weak_spots import add_json
from evalgui.report.json_report import json_report
from evalgui.tables.table import MemoryTable
from evalgui.views.errors.weak_spots import spots_view
from evalgui.views.rows.spot_rows import SpotRows
from tests.running import analysed

SIZE = 6000
ENGLISH = ["parcel", "late", "broken", "price", "refund", "refunded", "Café", "box,", "(help)", "it's"]
CHINESE = ["快递", "太慢", "优惠券", "价格", "客服", "质量", "包装", "，"]


def cases(seed=0):
    random = np.random.default_rng(seed)
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta(random.integers(0, 365, SIZE), "D")
    return pd.DataFrame(
        {
            "channel": random.choice(["web", "shop", "app"], SIZE),
            "goods": random.choice(["gifts", "food", "toys", "books"], SIZE),
            "card": random.choice(["debit", "credit"], SIZE),
            "amount": random.lognormal(5, 1, SIZE).round(2),
            "age": np.where(random.random(SIZE) < 0.08, np.nan, random.integers(18, 90, SIZE)),
            "hour": random.integers(0, 24, SIZE),
            "day": days.strftime("%Y-%m-%d"),
            "note": [" ".join(one) for one in random.choice(ENGLISH, (SIZE, 3))],
            "留言": ["".join(one) for one in random.choice(CHINESE, (SIZE, 4))],
            "label": (random.random(SIZE) < 0.3).astype(int),
        }
    )


def scores(frame, missed=False, flagged=False, seed=1):
    """A twentieth of each class is wrong, and most of the positives in `missed` or negatives in `flagged`."""
    random = np.random.default_rng(seed)
    rate = np.where(np.where(frame.label, missed, flagged), 0.8, 0.05)
    return ((frame.label ^ (random.random(len(frame)) < rate)) + random.random(len(frame))) / 2


def analysis_of(frame, **options):
    options = {"label": "label", "score": "score", "find_failures": True} | options
    return analyse(Options(**options).choices(MemoryTable("t", pa.Table.from_pandas(frame))))


def results_of(frame, **options):
    """Only this chapter of the JSON report, which is quicker than all of it."""
    analysis = analysis_of(frame, **options)
    results = {name: {} for name in analysis.targets}
    add_json(analysis, {"models": results, "per_class": results}, unwatched)
    return results


def result_of(frame, **options):
    return results_of(frame, **options)["score"]


def places(spots):
    return [(spot["error"], *spot["where"]) for spot in spots]


@pytest.mark.parametrize("counts", [(9, 12, 40, 300), (3, 3, 3, 1000), (5300, 50_000, 100_000, 1_000_000)])
def test_the_exact_test_is_fishers(counts):
    errors, size, all_errors, total = counts
    assert fisher_evidence(*counts) == pytest.approx(-hypergeom.logsf(errors - 1, total, all_errors, size))


@pytest.mark.parametrize(
    ("query", "where"),
    [
        ("goods == 'gifts' and channel == 'web'", ["channel=web", "goods=gifts"]),
        (
            "goods == 'toys' and channel == 'app' and card == 'debit'",
            ["channel=app", "goods=toys", "card=debit"],
        ),
        ("amount >= 500", ["amount>=500"]),
        ("age != age", ["age="]),
        ("hour < 3 or hour > 21", ["hour=0|1|2|22|23"]),
        ("'2025-05' <= day < '2025-07'", ["day>=2025-05-01", "day<=2025-06-30"]),
        (r"note.str.contains('\\brefund\\b')", ["note~refund"]),
        ("留言.str.contains('优惠券') and card == 'debit'", ["card=debit", "留言~优惠券"]),
    ],
)
def test_a_planted_spot_is_the_only_finding_and_its_filter_picks_its_rows(query, where):
    frame = cases()
    frame["score"] = scores(frame, frame.eval(query, engine="python"))
    (spot,) = result_of(frame)["failures"]
    assert (spot["error"], spot["where"]) == ("fn", where)
    counts = analysis_of(frame, where=where).outcome.counts
    assert (spot["rows"], spot["errors"]) == (counts.tp + counts.fn, counts.fn)


def test_a_group_that_is_only_worse_than_the_best_is_no_weak_spot():
    sizes, missed = {"phone": 400, "app": 2200, "web": 1400}, {"phone": 388, "app": 1034, "web": 420}
    rows = [(name, 1, float(row >= missed[name])) for name, size in sizes.items() for row in range(size)]
    frame = pd.DataFrame(
        rows + [(name, 0, 0.0) for name in sizes] * 500, columns=["channel", "label", "score"]
    )
    # The app misses 47%: clearly more than the web's 30%, but hardly more than the 45% of all other rows.
    assert places(result_of(frame, threshold=0.5)["failures"]) == [("fn", "channel=phone")]


def test_every_term_picks_the_same_rows_as_its_conditions(tmp_path):
    random, frame = np.random.default_rng(2), cases()[:600]
    frame["score"] = scores(frame)
    frame["spelt"] = random.choice(["North", " north", "a|b", "NA", "", "x=1", "<30"], 600)
    frame["stage"] = random.choice(["1", "2", "2.0", "X", "?"], 600)
    frame["code"] = random.choice(["01", "1", "002", ""], 600)
    frame["share"] = random.choice([0.1, 0.7, 0.3, np.nan], 600).astype(np.float32)
    frame["ratio"] = random.normal(size=600).round(1).astype(np.float32)
    frame["known"] = random.random(600) < 0.5
    frame["seen"] = pd.to_datetime(frame.day).mask(frame.hour == 3) + pd.to_timedelta(frame.hour, "h")
    frame["month"] = frame.day.str[:7].mask(frame.hour == 1, "soon").mask(frame.hour == 2, "")
    frame["note"] = (frame.note + frame.留言).mask(frame.hour == 5)
    frame.to_csv(tmp_path / "odd.csv", index=False)
    for analysis in (analysis_of(frame), analysed(tmp_path / "odd.csv", label="label", score="score")):
        rows = analysis.predictions
        coded = code_columns(rows, other_columns(rows), unwatched)
        assert not coded.left_out
        for index, feature in enumerate(coded.features):
            for term in range(0, len(feature.terms), 1 + len(feature.terms) // 8):
                spot = (term_of(coded.features, index, term),)
                meets = rows_meeting_all(rows.table, coded.conditions(spot), unwatched)
                own = rows_in(spot, [one.codes for one in coded.features])
                assert np.array_equal(own, np.flatnonzero(meets)), coded.conditions(spot)


def test_ids_and_columns_that_restate_the_results_are_left_out_and_named():
    random, frame = np.random.default_rng(3), cases()
    frame["score"] = scores(frame)
    flagged = frame.score >= 0.5
    restating = {
        "decision": np.where(flagged, "stop", "go"),
        "band": pd.cut(frame.score, 4).astype(str),
        "right": flagged == frame.label,
        "gap": (frame.label - frame.score).abs(),
        "second_reader": frame.label ^ (flagged != frame.label) & (random.random(SIZE) < 0.5),
        "xgb": frame.score + random.normal(0, 0.1, SIZE),
    }
    frame = frame.assign(**restating).iloc[np.argsort(flagged == frame.label, kind="stable")]
    frame = frame.assign(ticket=np.arange(SIZE), key=[f"K{number}" for number in range(SIZE)])
    result = result_of(frame.reset_index(drop=True))
    assert result["failures"] == []
    left_out = dict.fromkeys(restating, "restates") | {"ticket": "id", "key": "id"}
    assert result["failure_search"]["left_out"] == left_out


def test_two_causes_are_two_sentences_ordered_by_errors_or_by_money():
    frame = cases()
    frame["score"] = scores(frame, frame.amount >= 500, frame.goods == "toys")
    assert places(result_of(frame)["failures"]) == [("fp", "goods=toys"), ("fn", "amount>=500")]
    assert places(result_of(frame, cost="fn=20,fp=1")["failures"])[0] == ("fn", "amount>=500")
    frame["loss"] = frame.amount**2
    costly, _cheap = result_of(frame, amount="loss")["failures"]
    inside = frame.query(f"label == 1 and score < 0.5 and {costly['where'][0]}")
    assert (costly["error"], costly["amount"]) == ("fn", pytest.approx(inside.loss.sum()))


def test_a_column_that_goes_with_the_cause_and_a_slope_give_no_further_sentence():
    random, frame = np.random.default_rng(4), cases()
    frame["shelf"] = np.where((frame.goods == "toys") & (random.random(SIZE) < 0.7), "low", "high")
    frame["score"] = scores(frame, frame.goods == "toys", random.random(SIZE) < (frame.hour / 23) ** 4)
    found = places(result_of(frame)["failures"])
    assert sorted(place[1].partition(">")[0] for place in found) == ["goods=toys", "hour"]


def test_one_bad_cluster_or_one_heavy_row_is_no_weak_spot():
    frame = cases().assign(patient=np.arange(SIZE) // 30)
    frame["ward"] = np.where(frame.patient == 7, "east", "west")
    frame["score"] = scores(frame, flagged=frame.patient == 7)
    assert places(result_of(frame.drop(columns="patient"))["failures"]) == [("fp", "ward=east")]
    assert result_of(frame, cluster="patient")["failures"] == []
    frame = cases().assign(score=scores)
    frame["many"] = np.where(frame.index == frame.query("label == 1 and score < 0.5").index[0], 300, 1)
    assert result_of(frame, count="many")["failures"]
    assert result_of(frame, weight="many")["failures"] == []


def test_under_weights_and_clusters_a_spot_is_found_with_its_weighted_rate():
    frame = cases().assign(patient=np.arange(SIZE) // 4, w=1 + np.arange(SIZE) % 5)
    frame["score"] = scores(frame, frame.goods == "toys")
    (spot,) = result_of(frame, weight="w", cluster="patient")["failures"]
    inside = frame.query("label == 1 and goods == 'toys'")
    assert spot["rows"] == len(inside)
    assert spot["rate"] == pytest.approx(np.average(inside.score < 0.5, weights=inside.w))


def test_only_what_another_set_confirms_is_a_failure():
    frame = cases().assign(part=["train", "test"] * (SIZE // 2))
    frame["score"] = scores(frame, frame.goods == "toys", (frame.channel == "app") & (frame.part == "train"))
    result = result_of(frame, sets="part", choose_on="train")
    assert places(result["failures"]) == [("fn", "goods=toys")]
    assert places(result["unconfirmed_failures"]) == [("fp", "channel=app")]
    check, inside = (
        result["failures"][0]["sets"]["test"],
        frame.query("part == 'test' and label == 1 and goods == 'toys'"),
    )
    assert (check["rows"], check["errors"], check["confirmed"]) == (
        len(inside),
        sum(inside.score < 0.5),
        True,
    )


def test_a_model_is_worse_only_where_the_other_does_better():
    frame = cases()
    frame["old"] = scores(frame, frame.goods == "toys", seed=5)
    frame["score"] = scores(frame, frame.goods == "toys", frame.channel == "app")
    models = results_of(frame, score=["score", "old"])
    (spot,) = models["score"]["worse_than"]["old"]
    assert places([spot]) == [("fp", "channel=app")]
    assert spot["other_model_rate"] == pytest.approx(
        (frame.query("label == 0 and channel == 'app'").old >= 0.5).mean()
    )
    assert models["old"]["worse_than"] == {"score": []}


def test_each_class_and_each_label_is_searched():
    random, frame = np.random.default_rng(6), cases()
    truth = random.choice(["cat", "dog", "fox"], SIZE)
    guess = np.where(random.random(SIZE) < 0.1, random.choice(["cat", "dog", "fox"], SIZE), truth)
    guess[(truth == "cat") & (frame.goods == "toys")] = "dog"
    classes = frame.assign(label=truth, guess=guess, animal=np.char.add("a ", truth))
    found = json_report(analysis_of(classes, score=None, predicted="guess"))["per_class"]
    expected = {"cat": [("fn", "goods=toys")], "dog": [("fp", "goods=toys")], "fox": []}
    assert {name: places(one["failures"]) for name, one in found.items()} == expected
    both = classes.assign(old=truth)
    found = results_of(both, score=None, predicted="guess", also_predicted="old")
    assert places(found["cat"]["worse_than"]["old"]) == [("fn", "goods=toys")]
    other = frame.assign(label=frame.label.to_numpy()[::-1])
    frame = frame.assign(
        a=frame.label, b=other.label, pa=scores(frame), pb=scores(other, frame.card == "debit")
    )
    found = json_report(analysis_of(frame.drop(columns="label"), label=["a", "b"], score=["pa", "pb"]))[
        "per_class"
    ]
    assert [places(one["failures"]) for one in found.values()] == [[], [("fn", "card=debit")]]


def test_two_classes_that_are_confused_in_one_place_make_one_sentence():
    random = np.random.default_rng(0)
    label, site = random.integers(0, 3, 3000), random.choice(["north", "south", "west"], 3000)
    seen = np.where((site == "west") & (label == 0), 1, label)
    powers = np.exp(2.5 * np.eye(3)[seen] + random.normal(size=(3000, 3)))
    frame = pd.DataFrame(powers / powers.sum(axis=1, keepdims=True), columns=["p_a", "p_b", "p_c"])
    analysis = analysis_of(frame.assign(label=np.array([*"abc"])[label], site=site), score=list(frame))
    view = spots_view(analysis, None, unwatched)
    (line,) = view.groups[0][1]
    assert line.place == "site = west" and "“a” rows are missed" in line.sentence
    assert "not “b” are false alarms" in line.sentence and len(view.lines) == 2


def test_the_sentence_the_rows_and_the_segment_agree():
    frame = cases()
    inside = frame.eval("goods == 'gifts' and channel == 'web'")
    frame["score"] = scores(frame, inside)
    analysis = analysis_of(frame, class_name="1=fraud", where="card=debit")
    (line,) = spots_view(analysis, "score", unwatched).lines
    frauds = frame[(frame.label == 1) & (frame.card == "debit")]
    missed, own = frauds.score < 0.5, inside[frauds.index]
    assert line.sentence == (
        f"channel = web and goods = gifts: {missed[own].mean():.0%} of the “fraud” rows are missed "
        f"({sum(missed & own)} of {sum(own)}), against {missed[~own].mean():.1%} elsewhere. "
        f"That is {own[missed].mean():.0%} of all misses."
    )
    listed = SpotRows(line.spot.question, line.spot.where)
    worst_first = frauds[missed & own].sort_values("score").index.tolist()
    assert listed.table_rows(analysis, listed.rows(analysis)).tolist() == worst_first
    segments = json_report(analysis_of(frame, by_where=["channel=web", "goods=gifts"]))["segments"]
    sizes = {name: one["rows"] for name, one in segments.items()}
    assert sizes == {"channel=web; goods=gifts": sum(inside), "(the rest)": sum(~inside)}


def test_python_takes_the_columns_to_search():
    frame = cases()
    result = evalgui.evaluate(
        frame.label, scores(frame, frame.goods == "toys"), find_failures=frame[["goods", "hour"]]
    )
    (spot,) = result.report()["models"]["score"]["failures"]
    assert spot["where"] == ["goods=toys"] and math.isclose(spot["p"], 0, abs_tol=1e-9)
