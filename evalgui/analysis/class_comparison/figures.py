"""One model's figures by class and on average, in the file and in samples that all models share."""

import math
from dataclasses import dataclass, field

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.class_comparison.changes import Decided, flags_of
from evalgui.analysis.comparison.at_thresholds import (
    NOT_REPEATABLE,
    can_repeat,
    thresholded,
)
from evalgui.analysis.comparison.pairs import NO_THRESHOLD
from evalgui.analysis.overview import CLASS_AREAS
from evalgui.analysis.target import NO_SCORES
from evalgui.analysis.uncertainty.class_intervals import drawn_together
from evalgui.analysis.uncertainty.tuning import tuned_by
from evalgui.core.arrays import Floats
from evalgui.core.counts import CELLS, Counts
from evalgui.core.metrics import METRICS
from evalgui.core.uncertainty.averages import AreaSamples, resampled_cells
from evalgui.core.uncertainty.cell_sums import cell_numbers
from evalgui.core.uncertainty.whole_draws import Plan
from evalgui.messages import Message
from evalgui.progress import Progress, in_stages

RATES = ("recall", "precision", "f1", "specificity")
Scope = Decided | str  # or the kind of an average


@dataclass
class Figures:
    """Each array holds the file's own value first, and then that of each bootstrap sample."""

    values: dict[tuple[Scope, str], Floats] = field(default_factory=dict)
    support: dict[Scope, Floats] = field(default_factory=dict)
    reasons: dict[Scope, Message] = field(default_factory=dict)  # why there are no samples, or no value


def rate_figures(model: Analysis, compared: list[Decided], plan: Plan, progress: Progress) -> Figures:
    """Counts are in the file's own mix. A threshold that was tuned on these rows is tuned in each sample."""
    found, pooled = Figures(), np.zeros((len(CELLS), 1 + plan.samples))
    for index, (decided, part) in enumerate(in_stages(compared, progress)):
        cells = np.full_like(pooled, math.nan)
        subject, flags = model.targets[decided.name].subject.for_one_use(), flags_of(model, decided)
        goal = tuned_by(model, decided.name) if decided.at_threshold else None
        if flags is None:
            found.reasons[decided] = NO_THRESHOLD
        else:
            cells[:, 0] = np.bincount(cell_numbers(subject.actual, flags), subject.design.weights, len(CELLS))
            if not decided.at_threshold:
                drawn = resampled_cells(subject.actual, flags, subject.design, plan, part)
                cells[:, 1:] = _cells_of(drawn.tp[:, 1:], drawn.fp[:, 1:])
            elif can_repeat(model, decided.name, [goal]):
                drawn = thresholded(model, subject, goal).resampled_totals(plan, part)
                cells[:, 1:] = _cells_of(drawn.tp, drawn.fp)
            else:
                found.reasons[decided] = NOT_REPEATABLE
        counts = Counts(*cells)
        found.values |= {(decided, key): np.asarray(METRICS[key](counts)) for key in RATES}
        found.support[decided] = np.asarray(counts.positives)
        pooled += cells if index < len(model.targets) else 0
    found.values |= {("micro", key): np.asarray(METRICS[key](Counts(*pooled))) for key in RATES}
    return found


def _cells_of(tp: Floats, fp: Floats) -> list[Floats]:
    """Each argument has two columns: the weight that is flagged, and that of the whole class."""
    return [tp[:, 0], fp[:, 0], tp[:, 1] - tp[:, 0], fp[:, 1] - fp[:, 0]]


def area_figures(model: Analysis, compared: list[Decided], plan: Plan, progress: Progress) -> Figures:
    found, classes = Figures(), model.basis.classes
    assert classes is not None
    if classes.pooled is None:
        nothing = np.full(1 + plan.samples, math.nan)
        subjects: list[Scope] = [*compared, "micro"]
        undefined = {(one, key): nothing for one in subjects for key in CLASS_AREAS}
        return Figures(undefined, dict.fromkeys(compared, nothing), dict.fromkeys(compared, NO_SCORES))
    samples = AreaSamples([subject.sample for subject in classes.subjects], plan)
    for (decided, subject), part in in_stages(list(zip(compared, classes.subjects, strict=True)), progress):
        areas, support = samples.add(drawn_together(classes, subject), None, part)
        found.values |= {(decided, key): np.append(getattr(subject.areas, key), areas[key]) for key in areas}
        found.support[decided] = np.append(subject.ranking.positives.total, support)
    for key, values in samples.pooled().items():
        found.values["micro", key] = np.append(getattr(classes.pooled.areas, key), values)
    return found
