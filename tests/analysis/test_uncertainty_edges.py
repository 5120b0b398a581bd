"""Awkward little files: every interval is ordered and holds its estimate, or says why there is none."""

import math

import numpy as np
import pytest

import evalgui
from evalgui.analysis.analysing import analyse
from evalgui.analysis.options import Options
from evalgui.progress import unwatched
from evalgui.tables.arrays_table import table_of_arrays
from evalgui.views.uncertainty import topics
from evalgui.views.uncertainty.interval_tables import metric_estimates


def awkward(seed):
    random = np.random.default_rng(seed)

    def one_of(*values):
        return values[random.integers(len(values))]

    size = one_of(2, 3, 6, 40)
    actual = random.random(size) < one_of(0, 0.1, 0.5, 0.5, 0.9, 1)
    noisy = random.normal(size=size) + actual
    scores = one_of(noisy, noisy.round(), actual + noisy / 100, 0 * noisy, np.where(noisy > 1, np.inf, noisy))
    columns = {
        "weight": one_of(None, None, random.lognormal(0, 4, size), np.arange(size) % 3 + (size < 3)),
        "count": one_of(None, None, random.integers(1, 4, size), random.integers(1, 10**9, size)),
        "cluster": one_of(None, None, np.arange(size) % 2, np.arange(size) % 7),
        "amount": random.lognormal(size=size),
    }
    table, names = table_of_arrays({"label": actual, "score": scores, **columns})
    options = Options(
        **{role: role for role in names if role != "amount"},
        lower_is_positive=one_of(False, True),
        prevalence=one_of(None, 0.001, 0.9),
        cost=one_of(None, "fp=1,fn=5", "fp=1,fn=amount"),
        maximize="f1",
        require="recall>=0.5",
        guarantee=one_of(False, False, True),
        partial_auc=one_of("specificity=0.9:1", "recall=0:0.5"),
        bootstrap=100,
    )
    return analyse(options.choices(table))


@pytest.mark.parametrize("seed", range(60))
def test_no_awkward_file_gets_a_wrong_interval(seed):
    analysis = awkward(seed)

    def answer(topic):
        return (computation := topic(analysis)) and computation.work(unwatched)

    found = answer(topics.rates).all()
    for topic in (topics.auc, topics.resampled_areas, topics.resampled_rates):
        found |= answer(topic)
    for estimate in [*answer(topics.areas), *metric_estimates(analysis, analysis.outcome)]:
        limits = estimate.with_interval_from(found).interval
        if limits.exists and not math.isnan(estimate.value):
            slack = 1e-9 * max(abs(estimate.value), 1)
            assert limits.low - slack <= estimate.value <= limits.high + slack, estimate.key
            assert limits.low < limits.high or limits.caveat, estimate.key
    for band in answer(topics.bands).values():
        assert ((band.y >= 0) & (band.y <= 1 + 1e-9)).all()
    if (optimism := answer(topics.optimism)) and optimism.reached:
        low, high = optimism.wander
        assert low <= high or math.isnan(low + high)


def test_a_guaranteed_recall_takes_the_order_statistic_even_where_lower_positives_come_free():
    # Of 100 positives, P(Binomial(100, 0.1) <= 4) is 0.024 and P(<= 5) is 0.058: the 5th lowest.
    labels, scores = [1] * 100 + [0] * 50, [*range(1, 101), *range(-49, 0), 60.5]
    result = evalgui.evaluate(labels, scores, maximize="specificity", require="recall>=0.9", guarantee=True)
    assert result.threshold == 5
