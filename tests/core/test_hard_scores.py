import tracemalloc

import numpy as np
import pandas as pd
import pytest

from evalgui.core.counts import CELLS
from evalgui.core.hard_scores import hard_ranking
from evalgui.core.ranking import Ranking
from evalgui.report.json_report import json_report
from tests.running import analysed


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("index", range(5))  # 0 is never predicted, 3 is never true and 4 is neither
def test_it_ranks_as_scores_of_0_and_1_do(index, is_weighted):
    random = np.random.default_rng(0)
    actual, predicted = random.integers(0, 3, 50), random.integers(1, 4, 50)
    weights = random.random(50) if is_weighted else None
    hard = hard_ranking(actual, predicted, index, weights)
    plain = Ranking.build(actual == index, (predicted == index) * 1.0, weights)
    for cell in CELLS:
        for threshold in (0.0, 0.5, 2.0):
            assert hard.counts(threshold)[cell] == pytest.approx(plain.counts(threshold)[cell])
        assert hard.rows(cell, 0.5).tolist() == plain.rows(cell, 0.5).tolist()
    for own, expected in zip(hard.classes, plain.classes, strict=True):
        assert own.weights_in(slice(0, own.size)) == pytest.approx(expected.weights_in(slice(0, own.size)))


@pytest.fixture
def many_classes(write):
    label = np.arange(40_000) % 400
    return write(
        pd.DataFrame(
            {"label": label, "predicted": np.sort(label), "w": 2, "site": np.arange(len(label)) % 50}
        ).to_csv(index=False)
    )


@pytest.mark.parametrize("options", [{}, {"weight": "w"}, {"cluster": "site"}])
def test_memory_does_not_grow_with_rows_times_classes(many_classes, options):
    tracemalloc.start()
    try:
        assert json_report(analysed(many_classes, **options))["overall"]["accuracy"] > 0
        assert tracemalloc.get_traced_memory()[1] < 4 * 40_000 * 400
    finally:
        tracemalloc.stop()
