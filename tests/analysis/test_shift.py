"""PSI, its bins and what chance gives."""

import numpy as np
import pandas as pd
import pytest

import evalgui
from evalgui.report.json_report import json_report
from evalgui.views.unlabelled import workload_text
from tests.running import analysed


def months(first, second, **options):
    """The second month's entry, and the codes of the findings."""
    scores = np.concatenate([first, second])
    by = np.repeat(["2025-01-01", "2025-02-01"], [len(first), len(second)])
    report = evalgui.evaluate(np.arange(len(scores)) % 2, scores, by=by, **options).report()
    (entry,), (findings,) = (
        report["segments"]["2025-02"]["models"].values(),
        report["split"]["findings"].values(),
    )
    assert next(iter(report["segments"]["2025-01"]["models"].values()))["psi_floor"] is None
    return entry, [one["code"] for one in findings]


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("later", [0.2, 0.8])
def test_a_shift_either_way_from_a_constant_baseline_is_seen(later, lower):
    entry, codes = months(np.full(300, 0.5), np.full(300, later), lower_is_positive=lower)
    assert entry["psi"] == pytest.approx(2 * (1 - 1e-4) * np.log(1e4))
    assert "scores_shift" in codes
    assert months(np.full(300, 0.5), np.full(300, 0.5))[0]["psi"] == 0


def test_scores_that_leave_a_tie_for_the_gap_beside_it_are_a_shift():
    rest = np.linspace(0.5, 1, 200)
    entry, codes = months(np.append(np.zeros(200), rest), np.append(np.full(200, 0.3), rest))
    assert entry["psi"] > 5
    assert "scores_shift" in codes


def test_the_floor_of_large_months_is_a_chi_square():
    random = np.random.default_rng(0)
    entry, _codes = months(random.random(4000), random.random(2000))
    assert entry["psi_floor"] == pytest.approx(16.92 * (1 / 4000 + 1 / 2000), rel=0.05)


def test_small_months_shift_only_beyond_chance():
    random = np.random.default_rng(3)
    found = [months(random.random(60), random.random(60)) for _ in range(20)]
    assert sum(entry["psi"] > 0.25 for entry, _codes in found) >= 10
    assert sum(entry["psi"] > entry["psi_floor"] for entry, _codes in found) <= 3
    assert not any("scores_shift" in codes for _entry, codes in found)
    assert "scores_shift" in months(random.random(60), 0.8 + random.random(60))[1]


def test_counts_lower_the_floor_and_weights_and_clustered_copies_do_not():
    random = np.random.default_rng(0)
    first, second, ten = random.random(200), random.random(200), np.full(400, 10)
    floor = months(first, second)[0]["psi_floor"]
    assert months(first, second, weight=ten)[0]["psi_floor"] == pytest.approx(floor)
    copies = months(first.repeat(10), second.repeat(10), cluster=np.arange(400).repeat(10))
    assert copies[0]["psi_floor"] == pytest.approx(floor)
    assert months(first, second, count=ten)[0]["psi_floor"] == pytest.approx(floor / 10, rel=0.15)


def test_a_few_rows_with_no_label_are_within_chance(write):
    scores = np.append(np.linspace(0, 1, 300), np.linspace(0.15, 1, 12))
    rows = pd.DataFrame({"label": ["0", "1"] * 150 + [""] * 12, "score": scores})
    analysis = analysed(write(rows.to_csv(index=False)))
    found = json_report(analysis)["models"]["score"]["unlabelled"]
    assert 0.25 < found["psi"] < found["psi_floor"]
    assert workload_text(analysis.unlabelled_outcome("score")).endswith("within chance")
