"""Each model or label on its own rows must equal that model, or that pair, opened alone."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import evalgui
from evalgui.analysis.analysing import analyse
from evalgui.analysis.overview import Overview
from evalgui.cli import run
from evalgui.messages import InputError
from evalgui.progress import unwatched
from evalgui.report.chapters.example_rows import example_rows
from evalgui.report.exports.decided_rows import save_decided_rows
from evalgui.report.exports.score_code import scores_as_code
from evalgui.report.json_report import json_report
from evalgui.views.comparison.model_pages import findings
from evalgui.views.notices import data_notices
from evalgui.views.rows.selections import CellRows
from tests.models_example import flagged_only_by
from tests.running import analysed

MODELS = ["a", "b", "c"]


def markers(size=300):
    """Three synthetic markers with gaps. Site north has no `c`, and the last row has no marker at all."""
    random = np.random.default_rng(0)
    label = random.integers(0, 2, size)
    rows = pd.DataFrame({"label": label, "site": random.choice(["north", "south"], size)})
    for name, gap, blank in zip(MODELS, (1.0, 1.6, 0.7), (0.1, 0.3, 0.1), strict=True):
        scores = (1 / (1 + np.exp(-random.normal(gap * (label - 0.5))))).round(3)
        rows[name] = np.where(random.random(size) < blank, np.nan, scores)
    rows.loc[rows.site == "north", "c"] = np.nan
    rows.loc[size - 1, MODELS] = np.nan
    return rows.assign(w=random.integers(1, 4, size), ward=random.integers(0, 60, size))


def tags():
    """Two synthetic labels: `x` lacks some scores, and `y` some labels."""
    rows = markers()
    y = rows.label.where(rows.index % 3 > 0).astype("Int64")
    found = {"x": rows.label, "y": y, "x_score": rows.a, "y_score": rows.b}
    return pd.DataFrame(found).join(rows[["w", "ward", "site"]])


ROWS, TAGS = markers(), tags()
DESIGNS = [{}, {"weight": "w"}, {"count": "w"}, {"cluster": "ward"}]


@pytest.fixture
def opened(tmp_path):
    def open_rows(rows, **options):
        rows.to_csv(tmp_path / "in.csv", index=False)
        return analysed(tmp_path / "in.csv", **options)

    return open_rows


def notices_of(analysis):
    return {notice.message.code: notice for notice in data_notices(analysis)}


@pytest.mark.parametrize("design", [*DESIGNS, {"prevalence": 0.1}, {"cost": "fp=1,fn=w"}])
def test_each_model_and_each_pair_equals_itself_opened_alone(opened, design):
    options = {"label": "label", "threshold": 0.5, "bootstrap": 100, **design}
    together = json_report(opened(ROWS, score=MODELS, own_rows=True, **options))
    for name in MODELS:
        alone = json_report(opened(ROWS, score=name, **options))
        assert together["models"][name] == alone["models"][name]
        assert together["models"][name]["rows"] == ROWS[name].count()
    for found in together["comparisons"]:
        pair = [found["a"], found["b"]]
        (alone,) = json_report(opened(ROWS, score=pair, **options))["comparisons"]
        assert found["rows"] == alone["rows"] == len(ROWS[pair].dropna())
        for key in ("difference", "p", "interval"):
            assert found[key] == pytest.approx(alone[key])
        assert found["average_precision"]["difference"] == alone["average_precision"]["difference"]
        for key in ("only_a_right", "only_b_right", "difference", "p"):
            assert found["mcnemar"][key] == alone["mcnemar"][key]
    assert min(one["p_holm"] / one["p"] for one in together["comparisons"]) >= 1
    assert max(one["p_holm"] / one["p"] for one in together["comparisons"]) == pytest.approx(3)


def test_the_totals_are_of_the_rows_that_any_model_has(opened):
    report = json_report(opened(ROWS, score=["c", "a"], own_rows=True, by="site"))
    used = ROWS.dropna(subset=["c", "a"], how="all")
    assert (report["rows"], report["rows_skipped"]) == (len(used), len(ROWS) - len(used))
    assert report["positives"] == used.label.sum()
    for site, rows in used.groupby("site"):
        entry = report["segments"][site]
        assert (entry["rows"], entry["positives"]) == (len(rows), rows.label.sum())
        assert {name: one["rows"] for name, one in entry["models"].items()} == dict(rows[["c", "a"]].count())
    assert report["segments"]["north"]["models"]["c"]["roc_auc"] is None


def test_the_verdict_goes_by_the_shared_rows_where_the_own_aucs_say_the_opposite(opened):
    shared = ROWS.dropna(subset=["a", "b"])
    easy = pd.DataFrame({"label": [0, 1] * 500, "a": [0.001, 0.999] * 500})
    report = json_report(opened(pd.concat([shared, easy]), score=["a", "b"], own_rows=True))
    assert report["models"]["a"]["roc_auc"] > report["models"]["b"]["roc_auc"]
    said, auc = report["verdict"]["message"], roc_auc_score(shared.label, shared.a)
    assert said.index("“b”") < said.index(f"“a” ({auc:.4f})")
    assert f"the {len(shared)} rows that both have" in said


def test_a_pair_that_shares_no_rows_is_undefined_with_a_reason(opened):
    rows = ROWS.assign(a=ROWS.a.where(ROWS.site == "north"))
    with pytest.raises(InputError) as raised:
        opened(rows, score=["a", "c"])
    assert raised.value.option == "--own-rows"
    analysis = opened(rows, score=MODELS, own_rows=True, bootstrap=100)
    report = json_report(analysis)
    apart = report["comparisons"][1]
    assert (apart["rows"], apart["difference"], apart["p"]) == (0, None, None)
    for test in (apart, apart["average_precision"], apart["mcnemar"]):
        assert test["reason"]["code"] == "too_few_shared"
    assert report["comparisons"][0]["p"] is not None
    assert "Shared rows" in findings(analysis, "auc").table.grid.headers


def test_lists_and_exports_are_of_the_right_rows(opened, tmp_path):
    analysis = opened(ROWS, score=MODELS, own_rows=True)
    analysis = analysis.with_thresholds(replace(analysis.choices, target="b"))

    def listed(selection):
        return sorted(selection.table_rows(analysis, selection.rows(analysis)))

    is_positive = ROWS.label == 1
    missed = list(ROWS.index[is_positive & (ROWS.b < 0.5)])
    assert listed(CellRows("fn")) == missed
    assert listed(flagged_only_by("c", "a", "positives")) == list(
        ROWS.index[is_positive & (ROWS.c >= 0.5) & (ROWS.a < 0.5)]
    )
    (section,) = example_rows(analysis, 1000, unwatched)
    assert sorted(row[4].value for row in section.parts[-1].rows) == sorted(ROWS.b[missed])
    save_decided_rows(analysis, tmp_path / "out.csv", unwatched)
    saved = pd.read_csv(tmp_path / "out.csv", keep_default_na=False)
    for name in MODELS:
        wanted = np.select([ROWS[name] >= 0.5, ROWS[name] < 0.5], ["flag", "pass"], "")
        assert list(saved[f"decision_{name}"]) == list(wanted)
    assert not any(score.has_gaps for score in scores_as_code(analysis.predictions, unwatched).values())


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("flags", ["--score c --score a --score b", "tags"])
def test_a_segment_in_which_one_has_no_rows_can_be_reported(tmp_path, capsys, design, flags):
    rows = TAGS.assign(x_score=ROWS.c) if flags == "tags" else ROWS
    rows.to_csv(tmp_path / "in.csv", index=False)
    words = [str(tmp_path / "in.csv"), "--own-rows", "--by", "site", "--bootstrap", "100", "--maximize", "f1"]
    words += [f"--{key}={value}" for key, value in design.items()] + flags.replace("tags", "").split()
    for further in ([], ["--segment", "north"], ["--segment", "north", "--format", "json"]):
        assert run(["report", *words, *further]) == 0, capsys.readouterr().err


@pytest.mark.parametrize("weight", [None, "w"])
def test_labels_have_their_own_rows_and_exact_match_the_complete_ones(opened, weight):
    analysis = opened(TAGS, own_rows=True, weight=weight)
    report, rows = json_report(analysis), TAGS.assign(w=TAGS.w if weight else 1)
    own = {name: rows[[name, f"{name}_score", "w"]].dropna().to_numpy(float).T for name in "xy"}
    for name, (actual, scores, weights) in own.items():
        assert report["per_class"][name]["rows"] == len(actual)
        auc = roc_auc_score(actual, scores, sample_weight=weights)
        assert report["per_class"][name]["roc_auc"] == pytest.approx(auc)
    actual, scores, weights = np.hstack(list(own.values()))
    micro = roc_auc_score(actual, scores, sample_weight=weights)
    assert report["averages"]["micro"]["roc_auc"] == pytest.approx(micro)
    assert report["overall"]["hamming_loss"] == pytest.approx(
        np.average(actual != (scores >= 0.5), weights=weights)
    )
    whole = rows.dropna()
    right = ((whole.x_score >= 0.5) == whole.x) & ((whole.y_score >= 0.5) == whole.y.astype(int))
    assert report["overall"]["accuracy"] == pytest.approx(np.average(right, weights=whole.w))
    assert report["overall"]["complete_rows"] == len(whole)
    assert f"({len(whole)})" in str(Overview(analysis).whole_rows())


def test_labels_are_resampled_together_row_by_row(opened):
    """Two copies of a label are no more evidence than one, even if each lacks another row."""
    rows = ROWS.dropna(subset="a").reset_index()
    copies = pd.DataFrame({"x": rows.label, "y": rows.label, "x_score": rows.a, "y_score": rows.a})

    def width(rows):
        report = json_report(opened(rows, own_rows=True, bootstrap=1000))
        low, high = report["averages"]["macro"]["intervals"]["roc_auc"]
        return high - low

    with_gaps = copies.assign(x_score=copies.x_score[1:], y_score=copies.y_score[:-1])
    assert width(with_gaps) == pytest.approx(width(copies), rel=0.05)


def test_exact_match_is_undefined_where_no_row_has_every_label(opened):
    analysis = opened(TAGS.assign(x_score=TAGS.x_score.where(TAGS.y.isna())), own_rows=True, bootstrap=100)
    exact = Overview(analysis).overall_estimates()["accuracy"]
    assert math.isnan(exact.value)
    assert exact.note == "No row has every label."
    assert json_report(analysis)["overall"]["accuracy"] is None


def test_the_notice_turns_it_on_and_off_and_keeps_the_threshold(opened):
    before = opened(ROWS, score=MODELS, threshold=0.4)
    notice = notices_of(before)["more_rows_alone"]
    assert f"{len(ROWS.dropna())} rows" in str(notice.message)
    assert f"“a” has {ROWS.a.count()}" in str(notice.message)
    after = analyse(notice.repair(before.choices), before)
    assert (after.rows_in_view.size, after.outcome.threshold) == (ROWS.a.count(), 0.4)
    assert "more_rows_alone" not in notices_of(after)
    assert notices_of(after)["own_rows"].repair(after.choices) == before.choices


def test_the_notice_is_quiet_where_little_is_gained(opened):
    full = ROWS.dropna(subset=["a", "b"]).reset_index()
    few, same = full.assign(b=full.b[5:]), full.assign(a=full.a[90:], b=full.b[90:])
    for rows in (few, same):
        assert "more_rows_alone" not in notices_of(opened(rows, score=["a", "b"]))
    assert "own_rows" not in notices_of(opened(same, score=["a", "b"], own_rows=True))


def test_a_joined_file_leaves_out_rows_for_its_own_model_only(opened, tmp_path):
    rows = ROWS.dropna(subset=["a", "b"]).reset_index(names="id")
    rows[["id", "b"]][50:].to_csv(tmp_path / "b.csv", index=False)
    options = {"score": ["a", "b"], "join": tmp_path / "b.csv", "on": "id"}
    assert "more_rows_alone" in notices_of(opened(rows[["id", "label", "a"]], **options))
    analysis = opened(rows[["id", "label", "a"]], own_rows=True, **options)
    assert [analysis.predictions.of(name).size for name in "ab"] == [len(rows), len(rows) - 50]
    assert "every model" not in str(notices_of(analysis)["unscored_rows"].message)


def test_a_tally_refuses_it(tmp_path):
    ROWS[["label", *MODELS]].to_csv(tmp_path / "in.csv", index=False)
    tally = evalgui.tally(tmp_path / "in.csv", tmp_path / "tally.parquet", label="label", score=MODELS)
    with pytest.raises(InputError) as raised:
        analysed(tally, own_rows=True)
    assert raised.value.option == "--own-rows"


def test_python_takes_it_as_a_keyword():
    result, own = evalgui.evaluate(ROWS.label, ROWS[MODELS], own_rows=True), ROWS.dropna(subset="b")
    assert result["b"].roc_auc == pytest.approx(roc_auc_score(own.label, own.b))


def test_a_filter_and_a_set_give_what_the_cut_down_file_gives(opened):
    rows = ROWS.assign(part=np.where(ROWS.index % 3, "train", "test"))
    options = {"label": "label", "score": MODELS, "own_rows": True, "threshold": 0.5}
    cut = json_report(opened(rows[rows.part == "train"], **options))
    test = json_report(opened(rows[rows.part == "test"], **options))
    filtered = json_report(opened(rows, where="part=train", **options))
    with_sets = json_report(opened(rows, sets="part", choose_on="train", **options))
    for key in ("rows", "rows_skipped", "positives", "models", "comparisons"):
        assert filtered[key] == with_sets[key] == cut[key]
    for key in ("rows", "rows_skipped", "positives"):
        assert with_sets["sets"]["test"][key] == test[key]
    for name in MODELS:
        for key in ("rows", "roc_auc", "counts"):
            assert with_sets["sets"]["test"]["models"][name][key] == test["models"][name][key]


@pytest.mark.parametrize("part", [{"where": "site=south"}, {"sets": "site", "choose_on": "south"}])
def test_the_notice_counts_the_rows_in_view(opened, part):
    south = ROWS[ROWS.site == "south"]
    said = str(notices_of(opened(ROWS, score=["a", "b"], **part))["more_rows_alone"].message)
    assert f"only {len(south.dropna(subset=['a', 'b']))} rows" in said
    assert said.endswith(f"has {south.a.count()}.")


def test_no_threshold_is_chosen_on_a_set_in_which_a_model_has_no_rows(opened):
    options = {"score": ["c", "a"], "own_rows": True, "sets": "site"}
    with pytest.raises(InputError, match="“north” has no usable rows for “c”"):
        opened(ROWS, choose_on="north", **options)
    north = json_report(opened(ROWS, choose_on="south", bootstrap=100, **options))["sets"]["north"]
    assert (north["models"]["c"]["rows"], north["models"]["c"]["roc_auc"]) == (0, None)


def test_each_decides_its_own_rows_with_no_label(opened):
    rows = ROWS.assign(label=ROWS.label[60:].astype("Int64"))
    models = json_report(opened(rows, score=MODELS, own_rows=True))["models"]
    for name in MODELS:
        found, scores = models[name]["unlabelled"], ROWS[name][:60]
        assert (found["rows"], found["flagged"]) == (scores.count(), (scores >= 0.5).sum())
    labels = json_report(opened(TAGS, own_rows=True))["per_class"]
    assert labels["y"]["unlabelled"]["rows"] == TAGS.y_score[TAGS.y.isna()].count()
    assert "unlabelled" not in labels["x"]
    assert opened(TAGS, own_rows=True).predictions.rows_lacking_a_label == labels["y"]["unlabelled"]["rows"]


@pytest.mark.parametrize("segment", [{}, {"by": "site", "segment": "south"}])
def test_a_pair_is_corrected_for_missing_labels_as_if_opened_alone(opened, segment):
    rows = markers(3000)
    rows["label"] = rows.label.astype("Int64").where((rows.a > 0.5) | (rows.index % 3 == 0))
    options = {"label": "label", "score": ["a", "b"], "correct_verification": True, **segment}
    (own,), (alone,) = (
        json_report(opened(rows, own_rows=on, **options))["comparisons"] for on in (True, False)
    )
    (as_read,) = json_report(opened(rows, **options | {"correct_verification": False}))["comparisons"]
    assert own["difference"] != pytest.approx(as_read["difference"])
    for key in ("rows", "difference", "p"):
        assert own[key] == pytest.approx(alone[key])
    assert own["mcnemar"]["p"] == pytest.approx(alone["mcnemar"]["p"])


@pytest.mark.parametrize("labelled", [240, 0])
def test_a_row_with_no_label_is_decided_by_each_model_that_has_it(opened, tmp_path, labelled):
    rows = ROWS.assign(label=ROWS.label[:labelled].astype("Int64"))
    options = {"label": "label"} if labelled else {"no_labels": True}
    analysis = opened(rows, score=MODELS, own_rows=True, decide_unlabelled=True, **options)
    assert analysis.predictions.unlabelled.size == len(ROWS[labelled:].dropna(subset=MODELS, how="all"))
    save_decided_rows(analysis, tmp_path / "out.csv", unwatched)
    saved = pd.read_csv(tmp_path / "out.csv")
    for name in MODELS:
        assert list(saved[f"decision_{name}"].notna()) == list(ROWS[name].notna())
    assert list(scores_as_code(analysis.predictions, unwatched)) == MODELS
    assert list(json_report(analysis)["models"]) == MODELS


@pytest.mark.parametrize("own_rows", [True, False])
def test_stacked_models_give_what_a_column_for_each_gives(opened, own_rows):
    wide = ROWS.dropna(subset=MODELS, how="all").reset_index(names="id")
    long = wide.melt(["id", "label", "site"], MODELS, "model", "score").dropna()
    options = {"label": "label", "own_rows": own_rows, "by": "site"}
    wanted = json_report(opened(wide, score=MODELS, **options))
    found = json_report(opened(long, score="score", models_in="model", on="id", **options))
    assert found["rows"] == wanted["rows"]
    for name in MODELS:
        for key in ("rows", "roc_auc", "counts"):
            assert found["models"][name][key] == wanted["models"][name][key]
            assert (
                found["segments"]["south"]["models"][name][key]
                == wanted["segments"]["south"]["models"][name][key]
            )
    for one, other in zip(found["comparisons"], wanted["comparisons"], strict=True):
        assert (one["rows"], one["p"]) == (other["rows"], pytest.approx(other["p"]))
        assert one["mcnemar"] == other["mcnemar"]
    code = "own_rows" if own_rows else "more_rows_alone"
    assert next(one for one in wanted["notices"] if one["code"] == code) in found["notices"]
