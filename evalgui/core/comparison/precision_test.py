"""The paired bootstrap of average precision: every model is judged on the same samples."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from evalgui.core.arrays import Floats
from evalgui.core.comparison.differences import TOO_LITTLE, Difference, wald, with_holm
from evalgui.core.uncertainty.bootstrap import average_precision_of
from evalgui.core.uncertainty.resampling import curve_cuts, resample_whole
from evalgui.core.uncertainty.sample import Sample
from evalgui.core.uncertainty.whole_draws import Plan
from evalgui.progress import Progress, in_stages, unwatched


def compare_precisions(
    samples: Sequence[Sample],
    values: Sequence[float],
    prevalence: float | None,
    plan: Plan,
    progress: Progress = unwatched,
) -> list[Difference]:
    """Test each pair, in the order of `combinations`. `values` are the models' APs at the `prevalence`."""
    differences = [first - second for first, second in combinations(values, 2)]
    if min(samples[0].cases) < 2 - 1e-9:
        return [Difference(value, reason=TOO_LITTLE) for value in differences]

    def resampled(sample: Sample, part: Progress) -> Floats:
        batches = resample_whole(sample, curve_cuts(sample.ranking), plan, part)
        return np.concatenate([average_precision_of(drawn, prevalence) for (drawn,) in batches])

    found = np.array([resampled(sample, part) for sample, part in in_stages(samples, progress)])
    found = found[:, ~np.isnan(found).any(axis=0)]  # a sample may lack a class
    errors = (float((first - second).std(ddof=1)) for first, second in combinations(found, 2))
    freedom = samples[0].fewest_cases - 1
    pairs = zip(differences, errors, strict=True)
    return with_holm([wald(value, error, plan.confidence, freedom) for value, error in pairs])
