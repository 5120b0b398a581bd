"""Swap sets, against rows picked with pandas."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from evalgui.analysis.analysing import analyse
from evalgui.analysis.comparison.swaps import model_swaps, pin_swaps
from evalgui.cli import run
from evalgui.progress import unwatched
from evalgui.report.chapters import swaps
from evalgui.report.json_report import json_report
from evalgui.views.comparison.swap_table import swap_table
from evalgui.views.grid import Grid
from tests.running import analysed

RANDOM, SIZE = np.random.default_rng(2), 300
ROWS = pd.DataFrame({"label": RANDOM.integers(0, 2, SIZE).astype(float), "w": RANDOM.integers(1, 4, SIZE)})
ROWS["old"] = (RANDOM.normal(size=SIZE) + ROWS.label).round(1)
ROWS["new"] = (RANDOM.normal(size=SIZE) - ROWS.label).round(1)  # lower is positive
ROWS["loan"] = RANDOM.integers(1, 900, SIZE)
ROWS.loc[::5, "label"] = np.nan
ASKED = {"label": "label", "score": ["old", "new"], "threshold": 0.2, "lower_is_positive_for": ["new"]}


def check(analysis, swap, rows, first, second, weights=1):
    """Each total is that of its rows, and leads to just those. `first` and `second` say who is passed."""
    table = swap_table(analysis, [swap])
    labelled, bad, unlabelled = rows.label.notna(), rows.label == 1, rows.label.isna()
    kinds = {1: labelled, 2: bad, 3: rows.label == 0, 6: labelled, 7: bad, 8: unlabelled, 9: unlabelled}
    for line, inside in enumerate([first & second, first & ~second, ~first & second, ~first & ~second]):
        entries = table.grid.rows[line]
        for column, kind in kinds.items():
            each = rows.loan if column in (6, 7, 9) else 1
            assert entries[column].value == pytest.approx(((inside & kind) * weights * each).sum())
            selection = table.rows_at(line, column)
            assert selection.applies(analysis)
            listed = selection.table_rows(analysis, selection.rows(analysis))
            assert sorted(listed) == list(rows.index[inside & kind])
        assert not entries[1].value or entries[4].value == pytest.approx(entries[2].value / entries[1].value)


@pytest.mark.parametrize("weight", [None, "w"])
def test_models_that_point_in_opposite_directions(write, weight):
    analysis = analysed(write(ROWS.to_csv(index=False)), **ASKED, amount="loan", weight=weight)
    check(analysis, *model_swaps(analysis), ROWS, ROWS.old < 0.2, ROWS.new > 0.2, ROWS.w if weight else 1)


def test_models_with_their_own_rows(write):
    rows = ROWS.assign(old=ROWS.old.mask(ROWS.index % 7 == 0), new=ROWS.new.mask(ROWS.index % 11 == 0))
    analysis = analysed(write(rows.to_csv(index=False)), **ASKED, amount="loan", own_rows=True)
    shared = rows.dropna(subset=["old", "new"])
    check(analysis, *model_swaps(analysis), shared, shared.old < 0.2, shared.new > 0.2)


def pinned(analysis, **pins):
    choices = analysis.choices
    for name, threshold in pins.items():
        choices = choices.with_pin(name, threshold)
    return analyse(choices, analysis)


def test_two_pins(write):
    analysis = pinned(analysed(write(ROWS.to_csv(index=False)), **ASKED, amount="loan"), a=1.0, b=0.2)
    check(analysis, *pin_swaps(analysis), ROWS, ROWS.old < 1, ROWS.old < 0.2)
    assert len(pin_swaps(pinned(analysis, c=0.5, d=0.7))) == 3


def test_the_rate_has_wilsons_interval_and_follows_a_prevalence():
    plain, rare = (
        json_report(analysed(ROWS, **ASKED, prevalence=p))["swap_sets"][0]["only_a"] for p in (None, 0.05)
    )
    bad, good = int(plain["positives"]), int(plain["negatives"])
    assert plain["interval"] == pytest.approx(stats.binomtest(bad, bad + good).proportion_ci(method="wilson"))
    share = ROWS.label.mean()
    up, down = bad * 0.05 / share, good * 0.95 / (1 - share)
    assert rare["rate"] == pytest.approx(up / (up + down)) and rare["positives"] == bad
    assert rare["interval"][0] < rare["rate"] < rare["interval"][1]


def test_a_tally_answers_for_pins_and_says_why_not_for_models(write, tmp_path):
    path, tally = write(ROWS.dropna().to_csv(index=False)), tmp_path / "a.tally.parquet"
    flags = ["--label", "label", "--score", "old", "--score", "new", "--amount", "loan"]
    assert run(["tally", str(path), *flags, "-o", str(tally)]) == 0
    counted = pinned(analysed(tally, threshold=0.2, amount="loan"), a=1.0)
    read = pinned(analysed(path, **ASKED, amount="loan"), a=1.0)
    first, second = (swap_table(one, pin_swaps(one)).grid.rows for one in (counted, read))
    assert [[entry.text for entry in row] for row in first] == [
        [entry.text for entry in row] for row in second
    ]
    refused = swap_table(counted, model_swaps(counted))
    assert refused.grid is None and "tally" in refused.notes[0]


def test_a_single_page_has_one_narrow_table(write):
    analysis = pinned(analysed(write(ROWS.to_csv(index=False)), **ASKED, amount="loan"), a=1.0)
    report = replace(analysis.choices.report, sections=("committee",))
    one_page = analyse(replace(analysis.choices, report=report), analysis)
    for one, widths in ((analysis, [10, 10]), (one_page, [7])):
        (section,) = swaps.sections(one, unwatched)
        assert [len(part.headers) for part in section.parts if isinstance(part, Grid)] == widths


def test_a_pin_against_the_thresholds_of_segments():
    rows = ROWS.assign(shop=ROWS.index % 2, old=ROWS.old + ROWS.index % 2)
    analysis = analysed(
        rows, label="label", score="old", amount="loan", threshold_by="shop", maximize="youden"
    )
    common, own = analysis.outcome.threshold, analysis.outcome.segment_rule.thresholds
    analysis, limits = pinned(analysis, a=common), {int(one.segment): one.threshold for one in own}
    check(analysis, *pin_swaps(analysis), rows, rows.old < common, rows.old < rows.shop.map(limits))
