"""A threshold for each segment, on synthetic rows, against brute force."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest

import evalgui
from evalgui.analysis.command import command_words
from evalgui.analysis.segments.threshold_gain import gains_of
from evalgui.cli import run as main
from evalgui.core.budget import Alternatives, allocate
from evalgui.core.counts import CELLS
from evalgui.messages import InputError
from evalgui.views.curve_plots import curve_markers
from evalgui.views.notices import all_notices
from evalgui.views.rows.row_facts import row_facts
from evalgui.views.rows.selections import CellRows, UnlabelledRows
from evalgui.views.threshold_tables import pin_table
from evalgui.views.uncertainty.methods import methods_text
from tests.running import analysed, cells

ROLES = {"label": "label", "score": "score"}
BY = {**ROLES, "threshold_by": "channel"}
FLAGS = ["--label", "label", "--score", "score", "--threshold-by", "channel"]


def channels(seed=0, size=900, shifts=(0, 2, 4)):
    """Three large channels with tied scores, a tiny one and some blanks."""
    generator = np.random.default_rng(seed)
    code, label = generator.integers(0, 3, size), generator.integers(0, 2, size)
    score = np.round(generator.normal(label * (1 + code), 2) + np.array(shifts)[code])
    rows = pd.DataFrame({"label": label, "score": score, "channel": np.array(["app", "shop", "web"])[code]})
    rows.loc[:9, "channel"], rows.loc[10:14, "channel"] = "post", None
    return rows.assign(w=generator.integers(2, 5, size) / 2, amount=generator.integers(1, 99, size))


@pytest.fixture
def saved(tmp_path):
    def save(rows, name="in.csv"):
        rows.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


@pytest.fixture
def report(tmp_path):
    def run(*words):
        status = main(["report", *map(str, words), "--output", str(tmp_path / "out.json")])
        return json.loads((tmp_path / "out.json").read_text()) | {"status": status}

    return run


def own_of(outcome):
    return {one.segment: one.threshold for one in outcome.segment_rule.thresholds}


def flags(rows, own, common):
    return rows.score >= rows.channel.map(own).fillna(common)


def masks(rows, flagged):
    positive, negative = rows.label == 1, rows.label == 0
    four = flagged & positive, flagged & negative, ~flagged & positive, ~flagged & negative
    return dict(zip(CELLS, four, strict=True))


def counted(rows, own, common):
    return {cell: mask.sum() for cell, mask in masks(rows, flags(rows, own, common)).items()}


@pytest.mark.parametrize("most_pairs", [10**6, 1])
def test_an_allocation_is_the_best_or_within_its_gap(most_pairs):
    gaps = []
    for seed in range(150):
        generator = np.random.default_rng(seed)
        spends = generator.integers(-5, 400, (3, 25)) / (1 if seed % 2 else 7)
        gains = spends + generator.integers(0, 9, (3, 25)) * generator.random()
        budget = generator.uniform(0, spends.max(axis=1).sum())
        found = allocate([Alternatives(*one) for one in zip(spends, gains, strict=True)], budget, most_pairs)
        spent, gained = (np.add.outer(np.add.outer(a, b), c) for a, b, c in (spends, gains))
        if found is None:
            assert spent.min() > budget
            continue
        best, picks = gained[spent <= budget].max(), tuple(found.picks)
        assert spent[picks] <= budget
        assert best - found.gap - 1e-9 <= gained[picks] <= best
        gaps.append(found.gap)
    assert any(gaps) == (most_pairs == 1)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize(
    ("aim", "limit", "most"),
    [("recall", "fpr", 0.1), ("amount_recall", "fpr", 0.03), ("recall", "flagged_share", 0.3)],
)
def test_a_shared_budget_matches_brute_force(saved, seed, lower, aim, limit, most):
    rows, sign = channels(seed), -1 if lower else 1
    asked = {"maximize": aim, "require": f"{limit}<={most}", "weight": "w", "amount": "amount"}
    path = saved(rows.assign(score=sign * rows.score))
    outcome = analysed(path, **BY, **asked, share_budget=True, lower_is_positive=lower).outcome
    gain = (rows.w * rows.label * (rows.amount if aim == "amount_recall" else 1)).to_numpy()
    spend = (rows.w * (1 - rows.label if limit == "fpr" else 1)).to_numpy()
    each = np.array([gain / gain.sum(), spend / spend.sum()])
    large = ["app", "shop", "web"]
    rest = each[:, ~rows.channel.isin(large) & (rows.score >= sign * outcome.threshold)].sum(axis=1)
    options = [
        [each[:, (rows.channel == name) & (rows.score >= at)].sum(axis=1) for at in range(-8, 16)]
        for name in large
    ]
    totals = np.array(list(itertools.product(*options))).sum(axis=1) + rest
    assert outcome.value(aim) == pytest.approx(totals[totals[:, 1] <= most + 1e-12, 0].max(), abs=1e-12)
    assert outcome.value(limit) <= most + 1e-12 and outcome.main.own.gap == 0


def test_each_segment_meets_the_goal_itself_and_the_others_fall_back(saved):
    rows, goal = channels(), {"maximize": "recall", "require": "fpr<=0.2"}
    analysis = analysed(saved(rows), **BY, **goal)
    alone = {
        name: analysed(saved(rows[rows.channel == name], "one.csv"), **ROLES, **goal).outcome.threshold
        for name in ("app", "shop", "web")
    }
    assert own_of(analysis.outcome) == alone and len(set(alone.values())) == 3
    assert analysis.outcome.main.own.fallbacks == {"post": "small", "(missing)": "blank"}
    said = " ".join(str(notice.message) for notice in all_notices(analysis))
    assert "“post”" in said and "no value in “channel”" in said and "unlawful" in said


def test_what_is_about_the_common_threshold_says_so(saved):
    analysis = analysed(saved(channels()), **BY)
    outcome, plain = analysis.outcome, analysed(saved(channels()), **ROLES).outcome
    combined, common = curve_markers(outcome, "roc")
    assert common == curve_markers(plain, "roc")[0]
    assert (combined.x, combined.y) == (outcome.value("fpr"), outcome.value("recall")) != (common.x, common.y)
    assert pin_table(analysis).rows[0][0].text == "common threshold"
    assert "“channel” had thresholds of their own" in methods_text(analysis)


def test_a_daily_limit_is_for_all_segments_together(saved):
    outcome = analysed(
        saved(channels()), **BY, volume=900, maximize="recall", require="flagged_per_day<=200"
    ).outcome
    assert outcome.main.own.is_shared and 180 < outcome.counts.flagged <= 200


def test_approvals_count_each_segments_rows_with_no_label(saved):
    rows = channels()
    rows.loc[700:, "label"] = None
    analysis = analysed(saved(rows), **BY, maximize="recall", require="approval_rate>=0.7", share_budget=True)
    outcome = analysis.outcome
    passed = ~flags(rows, own_of(outcome), outcome.threshold)
    assert 0.7 <= outcome.value("approval_rate") == pytest.approx(passed.mean()) and passed.mean() < 0.72
    assert gains_of(analysis, "score")[1].own.unlabelled[1] == pytest.approx(200)


@pytest.mark.parametrize("common", ["3", "none", "-inf"])
def test_the_rows_behind_each_cell_follow_the_rule(saved, common):
    rows = channels()
    rows.loc[800:, "label"] = None
    analysis = analysed(
        saved(rows), **BY, threshold=common, segment_threshold=["APP=1", "web=6", "post=none"]
    )
    flagged = flags(rows, {"app": 1, "web": 6, "post": np.inf}, float(common.replace("none", "inf")))
    for cell, mask in masks(rows, flagged).items():
        found = CellRows(cell).rows(analysis)
        assert sorted(found) == list(np.flatnonzero(mask)) and analysis.outcome.counts[cell] == mask.sum()
        assert {row_facts(analysis, at)["Decision"] for at in found} == {"Flag" if cell[1] == "p" else "Pass"}
    for band, mask in (("flag", flagged[800:]), ("pass", ~flagged[800:])):
        assert sorted(UnlabelledRows(band).rows(analysis)) == list(np.flatnonzero(mask))
    assert analysis.unlabelled_outcome("score").flagged == flagged[800:].sum()


def test_intervals_segments_and_the_export_are_those_of_the_decisions(saved, report, tmp_path):
    rows = channels()
    path, more = saved(rows), ["--by", "w", "--cost", "fn=amount,fp=9", "--prevalence", "0.2"]
    found = report(path, *FLAGS, "--minimize", "cost", *more)
    model = found["models"]["score"]
    flagged = flags(rows, model["segment_thresholds"], model["threshold"])
    plain = report(
        saved(rows.assign(score=flagged * 1.0), "plain.csv"), *FLAGS[:4], "--threshold", "0.5", *more
    )
    for key in ("recall", "specificity", "precision"):
        assert model["intervals"][key] == pytest.approx(plain["models"]["score"]["intervals"][key])
    assert model["metrics"] == pytest.approx(plain["models"]["score"]["metrics"])
    assert model["roc_auc"] == report(path, *FLAGS[:4])["models"]["score"]["roc_auc"]
    for name, segment in plain["segments"].items():
        wanted = segment["models"]["score"]["counts"]
        assert found["segments"][name]["models"]["score"]["counts"] == pytest.approx(wanted)
        focused = report(path, *FLAGS, "--minimize", "cost", *more, "--segment", name)
        assert focused["models"]["score"]["counts"] == pytest.approx(wanted)
    main(["report", str(path), *FLAGS, "--minimize", "cost", *more, "--output", str(tmp_path / "rows.csv")])
    assert list(pd.read_csv(tmp_path / "rows.csv").decision == "flag") == list(flagged)


def test_thresholds_are_frozen_for_other_sets_where_a_new_segment_falls_back(saved, report):
    rows, later = channels(), channels(1).replace({"shop": "kiosk", "web": "WEB"})
    both = saved(pd.concat([rows.assign(part="a"), later.assign(part="b")]), "both.csv")
    alone = analysed(saved(rows), **BY).outcome
    wanted = counted(later.replace({"WEB": "web"}), own_of(alone), alone.threshold)
    for words in (
        [both, "--sets", "part", "--choose-on", "a"],
        [saved(rows), "--try-on", saved(later, "later.csv"), "--try-as", "b"],
    ):
        found = report(*words, *FLAGS, "--show-set", "b")
        model = found["models"]["score"]
        assert model["counts"] == wanted == found["sets"]["b"]["models"]["score"]["counts"]
        assert model["threshold_by"]["fallbacks"]["kiosk"] == "unseen"
        judged = model["threshold_by"]["against_common"][1]
        assert (judged["set"], judged["by_segment"]["counts"]) == ("b", wanted)
        assert judged["common"]["counts"] == counted(later, {}, alone.threshold)
    with pytest.raises(InputError, match="channel"):
        analysed(saved(rows), **BY, try_on=saved(later[["label", "score"]], "bare.csv"), show_set="bare.csv")


def test_cross_validation_takes_away_a_gain_that_is_only_luck(saved):
    def gains(rows):
        found = gains_of(analysed(saved(rows), **BY, maximize="accuracy"), "score")
        assert [one.judged_on for one in found] == ["chosen", "cross_validated"]
        assert found[1].own.total == pytest.approx(len(rows))
        return [one.own.tp + one.own.tn - one.common.tp - one.common.tn for one in found]

    generator = np.random.default_rng(0)
    noise = channels().assign(score=generator.normal(size=900), channel=generator.integers(0, 10, 900))
    here, held_out = gains(noise)
    assert here > 35 and held_out < here / 2
    assert gains(channels(shifts=(0, 5, 10)))[1] > 50


def test_a_project_keeps_them_and_tells_when_they_move(saved, report, tmp_path):
    rows, project = channels(), tmp_path / "rule.evalgui"
    path = saved(rows)
    then = report(path, *FLAGS, "--maximize", "accuracy")["models"]["score"]
    main(["report", str(path), *FLAGS, "--maximize", "accuracy", "--output", str(project)])
    later = rows.assign(score=rows.score + 2 * (rows.channel == "app"))
    wanted, new = counted(later, then["segment_thresholds"], then["threshold"]), saved(later, "new.csv")
    moved = report(project, "--data", new)
    assert "(app)" in next(one["message"] for one in moved["notices"] if one["code"] == "threshold_moved")
    assert moved["then_and_now"]["results"]["score"]["kept"]["tp"] == wanted["tp"]
    assert report(project, "--data", new, "--keep-threshold")["models"]["score"]["counts"] == wanted
    bare = report(project, "--data", saved(later.drop(columns="label"), "bare.csv"))
    assert bare["models"]["score"]["unlabelled"]["flagged"] == wanted["tp"] + wanted["fp"]
    main(["report", str(project), "--lock", "--output", str(project)])
    assert report(project, "--data", new)["models"]["score"]["counts"] == wanted
    assert main(["report", str(project), "--segment-threshold", "app=9"]) == 2
    assert main(["report", str(project), "--threshold-by", "w"]) == 2


def test_each_model_has_its_own_and_the_command_gives_them_again(saved, report):
    rows = channels().eval("rival = score * 2 + w")
    asked = {"score": ["score", "rival"], "segment_threshold": ["web=7@rival"], "maximize": "f1"}
    analysis = analysed(saved(rows), **BY | asked)
    again = report(*command_words(analysis, full_paths=True)[1:])
    for name in analysis.targets:
        assert tuple(again["models"][name]["counts"].values()) == cells(analysis.outcome_of(name).counts)
    assert own_of(analysis.outcome_of("rival"))["web"] == 7 != own_of(analysis.outcome_of("score"))["web"]


def test_a_tally_and_python_give_what_the_rows_do(saved, report, tmp_path):
    rows, goal = channels(), ["--maximize", "recall", "--require", "fpr<=0.1", "--share-budget"]
    tally = tmp_path / "counts.parquet"
    assert main(["tally", str(saved(rows)), *FLAGS[:4], "--by", "channel", "--output", str(tally)]) == 0
    wanted, found = (
        report(*one, *goal)["models"]["score"] for one in ([saved(rows), *FLAGS], [tally, *FLAGS[4:]])
    )
    assert [found[key] for key in ("counts", "segment_thresholds")] == [
        wanted["counts"],
        wanted["segment_thresholds"],
    ]
    assert sum(found["threshold_by"]["against_common"][1]["by_segment"]["counts"].values()) == pytest.approx(
        900
    )
    result = evalgui.evaluate(
        rows.label,
        rows.score,
        threshold_by=rows.channel,
        share_budget=True,
        maximize="recall",
        require="fpr<=0.1",
    )
    assert result.segment_thresholds == wanted["segment_thresholds"]


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"review_threshold": "1"}, "no_segment_thresholds"),
        ({"require": "recall>=0.5", "guarantee": True}, "no_segment_thresholds"),
        ({"threshold_by": None, "share_budget": True}, "no_threshold_by"),
        ({"segment_threshold": "web"}, "bad_threshold"),
        ({"segment_threshold": "web=high"}, "bad_threshold"),
        ({"segment_threshold": "(missing)=1"}, "bad_threshold"),
    ],
)
def test_what_cannot_apply_is_refused(saved, options, code):
    with pytest.raises(InputError) as refusal:
        analysed(saved(channels()), **BY | options)
    assert refusal.value.code == code
