"""The number in the code decides the source data as the window decided the file."""

import math
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import evalgui
from evalgui.report.exports.gap import Gap
from evalgui.report.exports.rule_code import rule_code
from evalgui.report.formats import printed_rule, save_report
from tests.report import engines
from tests.running import analysed


def synthetic(seed, size=60):
    random = np.random.default_rng(seed)
    label = np.arange(size) % 2
    score = (1 / (1 + np.exp(1 - 2 * label + random.normal(0, 1.5, size)))).astype(np.float32)
    return pd.DataFrame({"label": label, "score": score.round(2) if seed % 3 == 0 else score})


def check_on_the_source(source, folder, **options):
    source.to_csv(folder / "in.csv", index=False)
    analysis = analysed(folder / "in.csv", **options)
    save_report(analysis, folder / "out.csv")
    saved = {"decision": pd.read_csv(folder / "out.csv")["decision"].tolist()}
    rule = rule_code(analysis.of_whole_file())
    jobs = [(pa.Table.from_pandas(rows), rule) for rows in (source, pd.read_csv(folder / "in.csv"))]
    for engine in (engines.in_sqlite, engines.in_pandas):
        assert list(engine(jobs)) == [saved, saved]


@pytest.mark.parametrize("seed", range(12))
def test_float32_scores_that_came_through_csv(tmp_path, seed):
    rows = synthetic(seed)
    check_on_the_source(rows, tmp_path, maximize="f1", review_threshold=str(np.sort(rows.score)[5]))
    check_on_the_source(rows.assign(score=-rows.score), tmp_path, maximize="f1", lower_is_positive=True)
    sets = rows.assign(part=["a", "a", "b", "b"] * 15)
    check_on_the_source(sets, tmp_path, maximize="f1", sets="part", choose_on="a")


@pytest.mark.parametrize("seed", range(6))
def test_a_minimum_confidence_and_a_confidence_column(tmp_path, seed):
    shares = np.random.default_rng(seed).dirichlet([1, 1, 1], 30).astype(np.float32)
    rows = pd.DataFrame(shares, columns=["p_a", "p_b", "p_c"]).assign(label=list("abc") * 10)
    check_on_the_source(rows, tmp_path, min_confidence=str(shares[0].max()))
    sure = 1 - np.random.default_rng(seed).random(30).astype(np.float32) / 100
    rows = pd.DataFrame({"label": [0, 0, 1] * 10, "said": [0, 1] * 15, "score": sure})
    threshold = f"{1 - float(str(sure[0])):.10f}"
    check_on_the_source(rows, tmp_path, predicted="said", score_is="confidence", threshold=threshold)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_every_gap_of_dense_scores_of_any_size(kind):
    random = np.random.default_rng(0)
    for _ in range(3000):
        low = kind(random.choice([-1, 1]) * 10 ** random.uniform(-12, 12))
        high = low + abs(np.spacing(low)) * kind(int(10 ** random.uniform(0, 9)))
        passed, flagged = float(str(low)), float(str(high))
        for level in (flagged, (passed + flagged) / 2, math.nextafter(passed, math.inf)):
            if level > passed:
                number = Gap(passed, flagged).number_for(level)
                assert max(passed, float(low)) < number <= min(flagged, float(high))
                assert number == pytest.approx(level, rel=2e-5)


def number_in(path, **options):
    return re.search(r"[<>]= (\S+) THEN 'flag'", printed_rule(analysed(path, **options), "sqlite"))[1]


@pytest.mark.parametrize(
    ("scores", "options", "number"),
    [
        ("0.9 0.2 0.7 0.1", {"threshold": "0.7"}, "0.699999"),
        ("0.9 0.2 0.7 0.1", {"threshold": "0.65"}, "0.65"),
        ("0.9 0.2 0.5 0.1", {}, "0.5"),
        ("0.9 0.699999 0.7 0.1", {"threshold": "0.7"}, "0.6999999"),
        ("0.1 0.9 0.3 0.8", {"threshold": "0.3", "lower_is_positive": True}, "0.300001"),
        ("9 2 7 6", {"maximize": "f1"}, "7"),
        ("2345678 2 1234567 1234566", {"maximize": "f1"}, "1234567"),
    ],
)
def test_the_number_stays_near_the_threshold(write, scores, options, number):
    lines = (f"{row % 2},{score}\n" for row, score in enumerate(scores.split(), 1))
    assert number_in(write("label,score\n" + "".join(lines)), **options) == number


def test_the_gap_is_that_of_all_sets_and_of_rows_with_no_label(write, tmp_path):
    chosen = "label,score,part\n1,0.9,a\n0,0.2,a\n1,0.7,a\n0,0.1,a\n"
    other = "1,0.9,b\n0,0.6999995,b\n"
    assert number_in(write(chosen + ",0.6999995,a\n"), maximize="f1") == "0.6999999"
    assert number_in(write(chosen + other), maximize="f1", sets="part", choose_on="a") == "0.6999999"
    second = write("label,score,part\n" + other, "second.csv")
    assert number_in(write(chosen), maximize="f1", try_on=str(second)) == "0.6999999"


def test_the_rule_of_a_tally_decides_its_source(tmp_path):
    for seed in range(4):
        (rows := synthetic(seed)).to_csv(tmp_path / "in.csv", index=False)
        tally = evalgui.tally(tmp_path / "in.csv", tmp_path / "counts.parquet", label="label", score="score")
        analysis = analysed(tally, maximize="f1")
        (found,) = engines.in_sqlite([(pa.Table.from_pandas(rows), rule_code(analysis))])
        assert found["decision"].count("flag") == analysis.outcome.counts.flagged
