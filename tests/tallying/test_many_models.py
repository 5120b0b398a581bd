"""An opened tally of several models."""

import tracemalloc

import numpy as np
import pyarrow as pa
import pytest

from tests.running import analysed
from tests.tallying.reports import assert_same, report, saved, synthetic


def test_memory_grows_in_step_with_the_number_of_models(tallied, tmp_path):
    random, rows = np.random.default_rng(0), 3000
    shared = {"label": random.random(rows) < 0.3, "amount": random.random(rows), "shop": np.arange(rows) % 2}
    models = {f"m{index}": random.random(rows) for index in range(12)}
    path = saved(pa.table(shared | models), tmp_path / "rows.parquet")

    def bytes_held(count):
        tally = tallied(path, label="label", score=list(models)[:count], by="shop", cost="fn=amount")
        analysed(tally, by="shop", segment="1")  # whatever is imported on first use does not count
        tracemalloc.start()
        try:
            analysis = analysed(tally, by="shop", segment="1")
            assert len(analysis.targets) == count
            return np.array(tracemalloc.get_traced_memory())  # now, and at the most
        finally:
            tracemalloc.stop()

    assert (bytes_held(12) < 5 * bytes_held(3)).all()


@pytest.mark.parametrize("segment", [None, "south"])
def test_each_model_has_its_own_costs_and_weights(tallied, tmp_path, segment):
    path = saved(synthetic(), tmp_path / "rows.parquet")
    options = {"label": "label", "weight": "w", "by": "region", "cost": "fn=amount,fp=3"}
    tally = tallied(path, score=["first", "second"], **options)
    asked = {"score": ["second", "first"], "segment": segment, "minimize": "cost", **options}
    assert_same(report(tally, **asked), report(path, **asked))
