"""Bootstrap samples of averages over classes. All classes are drawn together, row by row."""

import numpy as np

from evalgui.core.arrays import Booleans, Floats, Numbers, ratio
from evalgui.core.counts import CELLS, Counts
from evalgui.core.uncertainty.bootstrap import average_precision_of, roc_auc_of
from evalgui.core.uncertainty.cell_sums import cell_numbers
from evalgui.core.uncertainty.resampling import Resamples, cuts_at, resample_whole, tie_levels
from evalgui.core.uncertainty.sample import Design, Sample
from evalgui.core.uncertainty.whole_draws import Plan, resampled_sums
from evalgui.progress import Progress

# Only the spread of the samples is used, and coarse curves give that.
_STEPS = 128


def resampled_cells(
    actual: Booleans, flagged: Booleans, design: Design, plan: Plan, progress: Progress
) -> Resamples:
    """Resample a decision's cells. The result has three cuts, and the middle one is the decision."""
    batches = resampled_sums(design, cell_numbers(actual, flagged), len(CELLS), plan, progress)
    tp, fp, fn, tn = np.concatenate([sums[0] for (sums,) in batches]).T
    return Resamples(np.column_stack([0 * tp, tp, tp + fn]), np.column_stack([0 * fp, fp, fp + tn]))


class ClassMeans:
    """Macro and weighted means in each sample, over the classes that have a value there."""

    def __init__(self) -> None:
        self._sums: dict[tuple[str, str], Floats] = {}

    def add(self, key: str, values: Floats, support: Floats) -> None:
        defined = ~np.isnan(values)
        for kind, weights in (("macro", defined), ("weighted", defined * support)):
            terms = np.array([np.nan_to_num(values) * weights, weights])
            self._sums[kind, key] = self._sums.get((kind, key), 0) + terms

    def samples(self) -> dict[tuple[str, str], Floats]:
        return {name: ratio(*sums) for name, sums in self._sums.items()}


class ClassSums:
    """The sums over classes that the micro average and the multiclass summaries are made of."""

    def __init__(self) -> None:
        self._sums: Numbers = 0

    def add(self, counts: Counts) -> None:
        actual, predicted = counts.positives, counts.flagged
        terms = [*(counts[cell] for cell in CELLS), actual * predicted, actual**2, predicted**2]
        self._sums = self._sums + np.array(terms)

    @property
    def pooled(self) -> Counts:
        return Counts(*self._sums[:4])

    def agreement(self) -> dict[str, Floats]:
        both, actual, predicted = self._sums[4:]
        total = self.pooled.positives
        beyond_chance = self.pooled.tp * total - both
        spread = np.sqrt(np.maximum((total**2 - actual) * (total**2 - predicted), 0))
        return {"mcc": ratio(beyond_chance, spread), "kappa": ratio(beyond_chance, total**2 - both)}


class AreaSamples:
    """Each class's areas in each sample, and those of all classes pooled."""

    def __init__(self, samples: list[Sample], plan: Plan) -> None:
        self._plan = plan
        step = max(sum(sample.ranking.positives.size for sample in samples) // (32 * _STEPS), 1)
        picks = np.concatenate([sample.ranking.positives.scores[::step] for sample in samples])
        self._shared = tie_levels(np.sort(picks), _STEPS)
        self._pooled: Numbers = 0

    def add(
        self, sample: Sample, prevalence: float | None, progress: Progress
    ) -> tuple[dict[str, Floats], Floats]:
        """Resample one class. Return its areas in each sample, and the weight of its positives there."""
        levels = np.union1d(tie_levels(sample.ranking.positives.scores, _STEPS), self._shared)
        batches = resample_whole(sample, cuts_at(sample.ranking, levels), self._plan, progress)
        flagged = np.concatenate([drawn[:2] for (drawn,) in batches], axis=1)
        shared = [0, *(len(levels) - levels.searchsorted(self._shared[::-1])), -1]
        self._pooled = self._pooled + flagged[:, :, shared]
        return _areas(Resamples(flagged[0], flagged[1]), prevalence), flagged[0, :, -1]

    def pooled(self) -> dict[str, Floats]:
        return _areas(Resamples(*self._pooled), None)


def _areas(drawn: Resamples, prevalence: float | None) -> dict[str, Floats]:
    return {"roc_auc": roc_auc_of(drawn), "average_precision": average_precision_of(drawn, prevalence)}
