"""Tallies made by evalgui 0.1.0 from `synthetic` rows keep their numbers, which are those of the rows."""

from pathlib import Path

import pytest

from tests.tallying.reports import report

FOLDER = Path(__file__).parent


def test_a_coarsened_tally():
    """It holds 600 rows in about 20 groups. The AUC of the rows themselves is 0.925923."""
    found = report(FOLDER / "synthetic_coarsened_format_1.parquet")
    model = found["models"]["first"]
    assert (found["rows"], found["tally"]["coarsened"], model["threshold"]) == (600, True, 0.5)
    assert model["counts"] == {"tp": 156, "fp": 210, "fn": 4, "tn": 230}
    assert model["roc_auc"] == pytest.approx(0.9204261)
    low, high = model["roc_auc_bounds"]
    assert low < 0.925923 < high


def test_a_tally_with_two_models_segments_counts_weights_and_amounts():
    """Lower is positive for the second model, and the costs are fp=2,fn=amount."""
    found = report(FOLDER / "synthetic_models_format_1.parquet")
    first, second = found["models"]["first"], found["models"]["second"]
    assert (first["lower_is_positive"], second["lower_is_positive"]) == (False, True)
    assert (first["roc_auc"], second["roc_auc"]) == pytest.approx((0.8751102, 0.2062291))
    assert first["counts"] == pytest.approx(
        {"tp": 40.104533, "fp": 45.577054, "fn": 5.217508, "tn": 46.001552}
    )
    assert (first["cost"]["total"], second["cost"]["total"]) == pytest.approx((145.36401, 5688.2494))
    segments = found["segments"]
    assert {name: one["rows"] for name, one in segments.items()} == {"north": 16, "south": 21, "东": 23}
    assert segments["东"]["models"]["second"]["roc_auc"] == pytest.approx(0.3105410)
